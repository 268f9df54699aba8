//! Text, in a font that is built in. It covers Western European letters, and draws a box for any other.

use std::sync::LazyLock;

use tiny_skia::PathBuilder;
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use crate::canvas::{Canvas, Point, Shape};
use crate::theme::Colour;

static FONT: LazyLock<Face> = LazyLock::new(|| {
    Face::parse(include_bytes!("../assets/figtree-semibold.ttf"), 0).expect("the built-in font is valid")
});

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
        for letter in text.chars() {
            FONT.outline_glyph(glyph(letter), &mut outline);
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
        if self.width(text) <= self.room {
            return text.to_owned();
        }
        let mut room = self.room - self.advance('…');
        let fits = |&letter: &char| {
            room -= self.advance(letter);
            room >= 0.0
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }

    fn width(self, text: &str) -> f32 {
        text.chars().map(|letter| self.advance(letter)).sum()
    }

    fn advance(self, letter: char) -> f32 {
        f32::from(FONT.glyph_hor_advance(glyph(letter)).unwrap_or(0)) * self.scale()
    }

    fn scale(self) -> f32 {
        self.size / f32::from(FONT.units_per_em())
    }
}

fn glyph(letter: char) -> GlyphId {
    FONT.glyph_index(letter).unwrap_or_default()
}

/// Takes outlines in the font's units, where y points up.
struct Outline {
    path: PathBuilder,
    origin: Point,
    scale: f32,
}

impl Outline {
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
            assert!(pen.fitted(long).ends_with('…') && pen.width(&pen.fitted(long)) <= 80.0);
        }
        assert_eq!(pen.wrapped("a b\nsomething wrapped and more", 3), ["a b", "something", "wrapped and more"]);
    }
}
