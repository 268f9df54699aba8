//! The map, the armies and their orders.

use super::{HEIGHT, Position, Region, Ruling, Scene};
use crate::canvas::{Canvas, Point, Shape};
use crate::lettering::Pen;
use crate::theme::{Colour, GOLD, INK, LAND, MUTED, PAGE, POWERS, REALMS, SHALLOWS, UNCLAIMED, WALL};

const MARGIN: f32 = 60.0;
const MAX_RADIUS: f32 = 40.0;
const MIN_RADIUS: f32 = 14.0;
/// The width of a region's label, in radii.
const LABEL_ROOM: f32 = 2.4;

pub(super) struct Board<'a> {
    scene: &'a Scene,
    /// Of a region. Everything else on the map is sized by it.
    radius: f32,
}

impl<'a> Board<'a> {
    pub(super) fn new(scene: &'a Scene) -> Board<'a> {
        let regions = &scene.map.regions;
        let gaps =
            (0..regions.len()).flat_map(|a| (0..a).map(move |b| (middle(&regions[a]) - middle(&regions[b])).length()));
        Board { scene, radius: (0.39 * gaps.fold(f32::MAX, f32::min)).clamp(MIN_RADIUS, MAX_RADIUS) }
    }

    /// Ground under every region, and a road along every border.
    pub(super) fn draw_land(&self, canvas: &mut Canvas) {
        let regions = &self.scene.map.regions;
        let borders = regions
            .iter()
            .flat_map(|region| region.adj.iter().filter(|&other| *other > region.id).map(move |other| (region, other)));
        let roads: Vec<_> = borders.map(|(region, other)| Shape::line([middle(region), self.middle(other)])).collect();
        for (spread, colour) in [(1.36, SHALLOWS), (1.18, LAND)] {
            regions.iter().for_each(|region| canvas.fill(&Shape::circle(middle(region), spread * self.radius), colour));
            roads.iter().for_each(|road| canvas.stroke(road, 2.0 * (spread - 0.85) * self.radius, colour));
        }
        roads.iter().for_each(|road| canvas.stroke(road, 2.0, WALL));
    }

    pub(super) fn draw_regions(&self, canvas: &mut Canvas, position: &Position) {
        for region in &self.scene.map.regions {
            let (at, owner) = (middle(region), position.owners.get(&region.id).copied().flatten());
            let outline = Shape::circle(at, self.radius);
            if region.centre {
                canvas.fill(&outline, owner.map_or(UNCLAIMED, |seat| REALMS[seat]));
                self.draw_deed(canvas, at + Point::on_dial(0.11) * self.radius, owner);
            } else {
                canvas.fill(&outline, LAND);
                canvas.dots(&outline, 2.0, WALL);
            }
            let pen = self.pen(if region.centre { INK } else { MUTED }).centred().within(LABEL_ROOM * self.radius);
            pen.write(canvas, at.shifted(0.0, 0.5 * self.radius), self.label(region));
        }
    }

    fn pen(&self, colour: Colour) -> Pen {
        Pen::new((0.31 * self.radius).max(9.0), colour)
    }

    /// Its name, or its id where the name would not fit.
    pub(super) fn label(&self, region: &'a Region) -> &'a str {
        if self.pen(INK).width(&region.name) > LABEL_ROOM * self.radius { &region.id } else { &region.name }
    }

    /// A centre's mark: its owner's initial, or a star while nobody owns it.
    fn draw_deed(&self, canvas: &mut Canvas, at: Point, owner: Option<usize>) {
        let radius = (0.24 * self.radius).max(6.0);
        canvas.fill(&Shape::circle(at, radius), PAGE);
        match owner {
            Some(seat) => Pen::new(1.25 * radius, POWERS[seat]).centred().write(canvas, at, self.scene.initial(seat)),
            None => canvas.fill(&Shape::star(at, 0.75 * radius), GOLD),
        }
    }

    pub(super) fn draw_armies(&self, canvas: &mut Canvas, position: &Position) {
        for (region, &seat) in &position.units {
            self.scene.draw_shield(canvas, self.post(region), self.shield(), seat);
        }
    }

    pub(super) fn draw_orders(&self, canvas: &mut Canvas, rulings: &[Ruling]) {
        for Ruling { seat, order, result } in rulings {
            let (from, succeeded) = (self.post(&order.unit), result == "ok");
            match (&order.target, &order.to) {
                (None, Some(to)) => {
                    let (from, to) = self.lane(from, self.post(to));
                    // A bounce stops at the border, which also keeps two that meet head-on apart.
                    let end = if succeeded { to.towards(from, 1.2 * self.shield()) } else { from + (to - from) * 0.66 };
                    draw_move(canvas, from, end, succeeded, POWERS[*seat]);
                }
                (Some(target), to) => {
                    let (from, end) = match to {
                        Some(to) => (from, self.lane_middle(self.post(target), self.post(to))),
                        None => {
                            let (from, target) = self.lane(from, self.post(target));
                            (from, target.towards(from, 1.6 * self.shield()))
                        }
                    };
                    let end =
                        if succeeded { end } else { from.towards(end, (end - from).length().min(1.5 * self.radius)) };
                    draw_support(canvas, from, end, succeeded, POWERS[*seat]);
                }
                (None, None) => {}
            }
        }
        self.draw_march(canvas, rulings, 0.0);
    }

    /// The armies `progress` of the way through their moves. Those that bounce go out and come back.
    pub(super) fn draw_march(&self, canvas: &mut Canvas, rulings: &[Ruling], progress: f32) {
        for Ruling { seat, order, result } in rulings {
            let from = self.post(&order.unit);
            let to = order.to.as_ref().filter(|_| order.target.is_none()).map_or(from, |to| self.post(to));
            let at = from + (to - from) * if result == "ok" { progress } else { progress * (1.0 - progress) };
            let is_dislodged = result == "dislodged";
            let radius = self.shield() * if is_dislodged { 1.0 - 0.8 * progress } else { 1.0 };
            self.scene.draw_shield(canvas, at, radius, *seat);
            if is_dislodged {
                draw_cross(canvas, at, radius, INK);
            }
        }
    }

    /// Moves keep to the right.
    fn lane(&self, from: Point, to: Point) -> (Point, Point) {
        let aside = (from.towards(to, 0.14 * self.radius) - from).turned_right();
        (from + aside, to + aside)
    }

    fn lane_middle(&self, from: Point, to: Point) -> Point {
        let (from, to) = self.lane(from, to);
        from + (to - from) * 0.45
    }

    fn shield(&self) -> f32 {
        (0.38 * self.radius).max(7.0)
    }

    /// Where a region's army stands, above its name.
    fn post(&self, id: &str) -> Point {
        self.middle(id).shifted(0.0, -0.2 * self.radius)
    }

    fn middle(&self, id: &str) -> Point {
        self.scene.map.regions.iter().find(|region| region.id == id).map_or(Point::new(0.0, 0.0), middle)
    }
}

fn middle(region: &Region) -> Point {
    (Point::new(region.x, region.y) * (HEIGHT - 2.0 * MARGIN)).shifted(MARGIN, MARGIN)
}

/// An arrow, or a line that ends in a bar.
pub(super) fn draw_move(canvas: &mut Canvas, from: Point, tip: Point, succeeded: bool, colour: Colour) {
    let neck = if succeeded { tip.towards(from, 12.0) } else { tip };
    let wing = (tip.towards(from, 7.0) - tip).turned_right();
    let head = Shape::line(if succeeded {
        vec![neck + wing, tip, neck - wing, neck + wing]
    } else {
        vec![tip + wing, tip - wing]
    });
    let shaft = Shape::line([from, neck]);
    for (width, colour) in [(7.0, PAGE), (3.5, colour)] {
        canvas.stroke(&shaft, width, colour);
        canvas.stroke(&head, width, colour);
    }
    if succeeded {
        canvas.fill(&head, colour);
    }
}

/// A dotted line that ends in a ring, or in a cross.
pub(super) fn draw_support(canvas: &mut Canvas, from: Point, end: Point, counted: bool, colour: Colour) {
    let line = Shape::line([from, end]);
    canvas.stroke(&line, 6.0, PAGE);
    canvas.dots(&line, 3.0, colour);
    if counted {
        canvas.badge(&Shape::circle(end, 6.0), colour, PAGE);
        canvas.fill(&Shape::circle(end, 3.0), PAGE);
    } else {
        draw_cross(canvas, end, 5.0, colour);
    }
}

pub(super) fn draw_cross(canvas: &mut Canvas, at: Point, radius: f32, colour: Colour) {
    let arms = [radius, -radius].map(|rise| Shape::line([at.shifted(-radius, rise), at.shifted(radius, -rise)]));
    for (width, colour) in [(6.0, PAGE), (3.0, colour)] {
        arms.iter().for_each(|arm| canvas.stroke(arm, width, colour));
    }
}
