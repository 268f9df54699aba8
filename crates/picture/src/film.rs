//! Turns pictures into a small GIF: one palette, and in each frame only the pixels that changed.

use std::collections::HashMap;

use gif::{DisposalMethod, Encoder, EncodingError, Extension, Frame, Repeat};

use crate::canvas::Canvas;
use crate::theme::Colour;

/// A comment near the start of the file.
pub(crate) const SIGNATURE: &[u8] = b"Drawn by Tiltyard";
/// The palette's entry for "as in the frame before".
const UNCHANGED: u8 = 0;
/// A colour within this squared distance of one in the palette does not get an entry of its own.
const CLOSE_ENOUGH: i32 = 22 * 22;
/// Pictures are compared this many pixels at a time, since most of each is like the last.
const RUN: usize = 32;

pub(crate) struct Film {
    palette: Palette,
    frames: Vec<Frame<'static>>,
    last: Option<Canvas>,
}

impl Film {
    pub(crate) fn new(exact: &[&[Colour]]) -> Film {
        let colours = [[0; 3]].into_iter().chain(exact.concat().into_iter().map(Colour::channels)).collect();
        Film { palette: Palette { colours, known: HashMap::new() }, frames: Vec::new(), last: None }
    }

    /// Shows `picture`, which is as large as every other, for `hundredths` of a second.
    pub(crate) fn add(&mut self, picture: Canvas, hundredths: u16) {
        let (width, pixels) = (picture.width(), picture.pixels());
        let before = self.last.as_ref().map(Canvas::pixels);
        let mut indices = vec![UNCHANGED; pixels.len()];
        let (mut left, mut top, mut right, mut bottom) = (width, usize::MAX, 0, 0);
        for start in (0..pixels.len()).step_by(RUN) {
            let run = start..pixels.len().min(start + RUN);
            if before.is_some_and(|before| before[run.clone()] == pixels[run.clone()]) {
                continue;
            }
            for at in run.filter(|&at| before.is_none_or(|before| before[at] != pixels[at])) {
                indices[at] = self.palette.index(pixels[at]);
                (left, right) = (left.min(at % width), right.max(at % width + 1));
                (top, bottom) = (top.min(at / width), at / width + 1);
            }
        }
        match self.frames.last_mut() {
            Some(frame) if bottom == 0 => frame.delay = frame.delay.saturating_add(hundredths),
            _ => {
                let rows: Vec<_> = indices.chunks(width).take(bottom).skip(top).map(|row| &row[left..right]).collect();
                self.frames.push(frame(&rows, left, top, hundredths));
            }
        }
        self.last = Some(picture);
    }

    pub(crate) fn encode(self) -> Result<Vec<u8>, EncodingError> {
        let (width, height) = self.frames.first().map_or((1, 1), |frame| (frame.width, frame.height));
        let mut encoder = Encoder::new(Vec::new(), width, height, self.palette.colours.as_flattened())?;
        encoder.set_repeat(Repeat::Infinite)?;
        encoder.write_raw_extension(Extension::Comment.into(), &[SIGNATURE])?;
        self.frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
        encoder.into_inner()
    }
}

/// Compressed at once, so that a long game does not hold hundreds of whole pictures.
fn frame(rows: &[&[u8]], left: usize, top: usize, delay: u16) -> Frame<'static> {
    let mut frame = Frame {
        delay,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        left: left as u16,
        top: top as u16,
        width: rows.first().map_or(0, |row| row.len()) as u16,
        height: rows.len() as u16,
        buffer: rows.concat().into(),
        ..Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}

/// Grows as colours are met. The pictures are flat colours with soft edges, so it needs no dithering.
struct Palette {
    colours: Vec<[u8; 3]>,
    known: HashMap<[u8; 4], u8>,
}

impl Palette {
    fn index(&mut self, pixel: [u8; 4]) -> u8 {
        *self.known.entry(pixel).or_insert_with(|| {
            let distance = |colour: &[u8; 3]| -> i32 {
                colour.iter().zip(pixel).map(|(&a, b)| i32::from(a.abs_diff(b)).pow(2)).sum()
            };
            let nearest = self.colours.iter().map(distance).zip(0..=u8::MAX).skip(1).min();
            match (nearest, u8::try_from(self.colours.len())) {
                (Some((distance, index)), Ok(_)) if distance <= CLOSE_ENOUGH => index,
                (_, Ok(next)) => {
                    self.colours.push([pixel[0], pixel[1], pixel[2]]);
                    next
                }
                (nearest, Err(_)) => nearest.map_or(UNCHANGED, |(_, index)| index),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::{Point, Shape};
    use crate::theme::{GOLD, PAGE};

    #[test]
    fn a_frame_holds_only_what_changed_and_a_repeat_only_adds_time() {
        let blank = Canvas::new(40.0, 30.0, PAGE);
        let mut marked = blank.clone();
        marked.fill(&Shape::rectangle(Point::new(33.0, 7.0), 3.0, 2.0, 0.0), GOLD);
        let mut film = Film::new(&[&[PAGE, GOLD]]);
        [blank, marked.clone(), marked].into_iter().for_each(|picture| film.add(picture, 10));

        let bytes = film.encode().unwrap();
        let frames = gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(Result::unwrap);
        let frames: Vec<_> =
            frames.map(|f| ([f.left, f.top, f.width, f.height], f.delay, f.buffer.into_owned())).collect();
        assert_eq!(frames, [([0, 0, 40, 30], 10, vec![1; 1200]), ([33, 7, 3, 2], 20, vec![2; 6])]);
    }

    #[test]
    fn a_full_palette_gives_the_nearest_colour() {
        let mut palette = Film::new(&[]).palette;
        let indices: Vec<_> =
            (0..512u32).map(|n| palette.index([n % 8, n / 8 % 8, n / 64, 7].map(|c| c as u8 * 32))).collect();
        assert_eq!(palette.colours.len(), 256);
        assert!(!indices.contains(&UNCHANGED));
    }
}
