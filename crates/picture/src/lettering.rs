//! Text, in fonts that are built in: Figtree for Western European letters, and GNU Unifont's bitmaps for all others.

use std::cell::RefCell;
use std::sync::LazyLock;

use tiny_skia::{PathBuilder, Rect};
use ttf_parser::{Face, OutlineBuilder};
use unifont_bitmap::Unifont;

use crate::canvas::{Canvas, Point, Shape};
use crate::scripts;
use crate::theme::Colour;

static FONT: LazyLock<Face> = LazyLock::new(|| {
    Face::parse(include_bytes!("../assets/figtree-semibold.ttf"), 0).expect("the built-in font is valid")
});

thread_local! {
    /// It unpacks each page of letters when that is first needed.
    static BITMAPS: RefCell<Unifont> = RefCell::new(Unifont::open());
}

/// A bitmap's rows, of which this many are above the baseline.
const BITMAP_ROWS: f32 = 16.0;
const BITMAP_ASCENT: f32 = 14.0;
/// Text that is too long keeps this many letters of its end, which is often all that tells two names apart.
const KEPT_AT_END: usize = 6;
/// Half the height of a capital, as a share of the size.
const HALF_CAPITAL: f32 = 0.35;
const LINE_HEIGHT: f32 = 1.35;

/// A way of writing. Text is placed by the middle of its capitals, and never runs wider than its room.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    size: f32,
    colour: Colour,
    room: f32,
    /// The share of the text that lies left of its point.
    anchor: f32,
}

impl Pen {
    pub(crate) fn new(size: f32, colour: Colour) -> Pen {
        Pen { size, colour, room: f32::MAX, anchor: 0.0 }
    }

    pub(crate) fn centred(self) -> Pen {
        Pen { anchor: 0.5, ..self }
    }

    pub(crate) fn ranged_right(self) -> Pen {
        Pen { anchor: 1.0, ..self }
    }

    pub(crate) fn within(self, room: f32) -> Pen {
        Pen { room, ..self }
    }

    pub(crate) fn write(self, canvas: &mut Canvas, at: Point, text: &str) {
        let text = self.fitted(text);
        let origin = at.shifted(-self.anchor * self.width(&text), HALF_CAPITAL * self.size);
        let origin = Point::new(origin.x.round(), origin.y.round());
        let mut outline = Outline { path: PathBuilder::new(), origin, scale: self.scale() };
        for letter in scripts::from_the_left(&text) {
            match FONT.glyph_index(letter) {
                Some(glyph) => drop(FONT.outline_glyph(glyph, &mut outline)),
                None => outline.add_bitmap(letter, self.dot()),
            }
            outline.origin.x += self.advance(letter);
        }
        canvas.fill(&Shape(outline.path.finish()), self.colour);
    }

    /// Writes `text` downwards from `at`, broken at its own line breaks and between words, in at most `most` lines.
    pub(crate) fn write_lines(self, canvas: &mut Canvas, at: Point, most: usize, text: &str) {
        for (index, line) in self.wrapped(text, most).iter().enumerate() {
            self.write(canvas, at.shifted(0.0, index as f32 * LINE_HEIGHT * self.size), line);
        }
    }

    fn wrapped(self, text: &str, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for (index, word) in text.lines().flat_map(|line| line.split_whitespace().enumerate()) {
            let is_full = lines.len() == most;
            match lines.last_mut() {
                Some(line) if is_full || (index > 0 && self.width(&format!("{line} {word}")) <= self.room) => {
                    line.extend([" ", word]);
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }

    fn fitted(self, text: &str) -> String {
        let letters: Vec<char> = scripts::joined(text).collect();
        if self.width(text) <= self.room {
            return String::from_iter(letters);
        }
        let end = self.fitting(letters.iter().rev().take(KEPT_AT_END), self.room / 3.0);
        let end = String::from_iter(['…'].iter().chain(&letters[letters.len() - end..]));
        let start = self.fitting(letters.iter(), self.room - self.width(&end));
        String::from_iter(&letters[..start]) + &end
    }

    /// How many of `letters` fit in `room`.
    fn fitting<'a>(self, letters: impl Iterator<Item = &'a char>, mut room: f32) -> usize {
        let fits = |&&letter: &&char| {
            room -= self.advance(letter);
            room >= 0.0
        };
        letters.take_while(fits).count()
    }

    pub(crate) fn width(self, text: &str) -> f32 {
        scripts::joined(text).map(|letter| self.advance(letter)).sum()
    }

    fn advance(self, letter: char) -> f32 {
        match FONT.glyph_index(letter) {
            Some(glyph) => f32::from(FONT.glyph_hor_advance(glyph).unwrap_or(0)) * self.scale(),
            None => {
                self.dot() * BITMAPS.with_borrow_mut(|font| font.load_bitmap(letter.into()).get_dimensions::<f32>().0)
            }
        }
    }

    /// The side of a bitmap's dot. At about its own size, a bitmap is sharpest on whole pixels.
    fn dot(self) -> f32 {
        if (13.0..20.0).contains(&self.size) { 1.0 } else { self.size / BITMAP_ROWS }
    }

    fn scale(self) -> f32 {
        self.size / f32::from(FONT.units_per_em())
    }
}

/// Takes outlines in the font's units, where y points up.
struct Outline {
    path: PathBuilder,
    origin: Point,
    scale: f32,
}

impl Outline {
    fn add_bitmap(&mut self, letter: char, dot: f32) {
        BITMAPS.with_borrow_mut(|font| {
            let bitmap = font.load_bitmap(letter.into());
            let (width, height) = bitmap.get_dimensions::<usize>();
            for bit in (0..width * height).filter(|bit| bitmap.get_bytes()[bit / 8] & (0x80 >> (bit % 8)) != 0) {
                let corner = self.origin + Point::new((bit % width) as f32, (bit / width) as f32 - BITMAP_ASCENT) * dot;
                Rect::from_xywh(corner.x, corner.y, dot, dot).into_iter().for_each(|dot| self.path.push_rect(dot));
            }
        });
    }

    fn place(&self, x: f32, y: f32) -> Point {
        self.origin + Point::new(x, -y) * self.scale
    }
}

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (control, to) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(control.x, control.y, to.x, to.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, to) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theme::INK;

    #[test]
    fn text_keeps_to_its_room() {
        let pen = Pen::new(14.0, INK).within(80.0);
        assert_eq!(pen.fitted("Zoë"), "Zoë");
        for long in ["a very long name indeed", &"龍\u{1b}".repeat(500)] {
            assert!(pen.fitted(long).contains('…') && pen.width(&pen.fitted(long)) <= 80.0);
        }
        assert_ne!(pen.fitted("a very long name, v1"), pen.fitted("a very long name, v2"));
        assert_eq!(pen.wrapped("a b\nsomething wrapped and more", 3), ["a b", "something", "wrapped and more"]);
    }
}
