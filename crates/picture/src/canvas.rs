//! The few shapes that the pictures are made of.

use std::f32::consts::TAU;
use std::ops::{Add, Mul, Sub};

use serde::Deserialize;
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};

use crate::theme::Colour;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(crate) struct Point {
    pub(crate) x: f32,
    pub(crate) y: f32,
}

impl Point {
    pub(crate) const fn new(x: f32, y: f32) -> Point {
        Point { x, y }
    }

    /// At distance one from the origin, this share of a full turn clockwise from straight up.
    pub(crate) fn on_dial(turns: f32) -> Point {
        Point::new((turns * TAU).sin(), -(turns * TAU).cos())
    }

    pub(crate) fn shifted(self, x: f32, y: f32) -> Point {
        self + Point::new(x, y)
    }

    pub(crate) fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    /// The point `distance` from here in the direction of `other`.
    pub(crate) fn towards(self, other: Point, distance: f32) -> Point {
        self + (other - self) * (distance / (other - self).length().max(f32::EPSILON))
    }

    pub(crate) fn turned_right(self) -> Point {
        Point::new(-self.y, self.x)
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        self + other * -1.0
    }
}

impl Mul<f32> for Point {
    type Output = Point;

    fn mul(self, factor: f32) -> Point {
        Point::new(self.x * factor, self.y * factor)
    }
}

/// An outline. One with no extent draws nothing.
pub(crate) struct Shape(pub(crate) Option<Path>);

impl Shape {
    pub(crate) fn circle(centre: Point, radius: f32) -> Shape {
        Shape(PathBuilder::from_circle(centre.x, centre.y, radius))
    }

    pub(crate) fn rectangle(corner: Point, width: f32, height: f32, rounding: f32) -> Shape {
        let corners = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)].map(|(x, y)| corner.shifted(x, y));
        let mut path = PathBuilder::new();
        path.move_to(corner.x, corner.y + rounding);
        for (index, &at) in corners.iter().enumerate() {
            let [from, to] = [3, 1].map(|step| at.towards(corners[(index + step) % 4], rounding));
            path.line_to(from.x, from.y);
            path.quad_to(at.x, at.y, to.x, to.y);
        }
        path.close();
        Shape(path.finish())
    }

    pub(crate) fn square(centre: Point, radius: f32, rounding: f32) -> Shape {
        Shape::rectangle(centre.shifted(-radius, -radius), 2.0 * radius, 2.0 * radius, rounding)
    }

    /// Straight lines through `points`. Filling it closes it.
    pub(crate) fn line(points: impl IntoIterator<Item = Point>) -> Shape {
        let mut path = PathBuilder::new();
        for Point { x, y } in points {
            if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        Shape(path.finish())
    }

    pub(crate) fn star(centre: Point, radius: f32) -> Shape {
        let reach = |point: u8| if point.is_multiple_of(2) { radius } else { radius * 0.45 };
        Shape::line((0..=10).map(|point| centre + Point::on_dial(f32::from(point) / 10.0) * reach(point)))
    }

    pub(crate) fn shield(centre: Point, radius: f32) -> Shape {
        let mut path = PathBuilder::new();
        path.move_to(-0.88, -0.92);
        path.line_to(0.88, -0.92);
        path.line_to(0.88, 0.0);
        path.quad_to(0.88, 0.7, 0.0, 1.08);
        path.quad_to(-0.88, 0.7, -0.88, 0.0);
        path.close();
        Shape(
            path.finish()
                .and_then(|path| path.transform(Transform::from_row(radius, 0.0, 0.0, radius, centre.x, centre.y))),
        )
    }
}

#[derive(Clone)]
pub(crate) struct Canvas(Pixmap);

impl Canvas {
    pub(crate) fn new(width: f32, height: f32, background: Colour) -> Canvas {
        let mut pixmap = Pixmap::new(width as u32, height as u32).expect("every layout has a width and a height");
        pixmap.fill(skia(background));
        Canvas(pixmap)
    }

    pub(crate) fn width(&self) -> usize {
        self.0.width() as usize
    }

    /// Row by row, as red, green, blue and alpha.
    pub(crate) fn pixels(&self) -> &[[u8; 4]] {
        self.0.data().as_chunks().0
    }

    pub(crate) fn fill(&mut self, shape: &Shape, colour: Colour) {
        if let Some(path) = &shape.0 {
            self.0.fill_path(path, &paint(colour), FillRule::Winding, Transform::identity(), None);
        }
    }

    pub(crate) fn stroke(&mut self, shape: &Shape, width: f32, colour: Colour) {
        self.trace(shape, width, None, colour);
    }

    pub(crate) fn dots(&mut self, shape: &Shape, width: f32, colour: Colour) {
        self.trace(shape, width, StrokeDash::new(vec![0.3 * width, 1.9 * width], 0.0), colour);
    }

    /// Fills `shape`, with a rim round it that sets it off from whatever is behind.
    pub(crate) fn badge(&mut self, shape: &Shape, colour: Colour, rim: Colour) {
        self.stroke(shape, 3.0, rim);
        self.fill(shape, colour);
    }

    fn trace(&mut self, shape: &Shape, width: f32, dash: Option<StrokeDash>, colour: Colour) {
        let stroke = Stroke { width, dash, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = &shape.0 {
            self.0.stroke_path(path, &paint(colour), &stroke, Transform::identity(), None);
        }
    }
}

fn skia(colour: Colour) -> Color {
    let [red, green, blue] = colour.channels();
    Color::from_rgba8(red, green, blue, u8::MAX)
}

fn paint(colour: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(skia(colour));
    paint
}
