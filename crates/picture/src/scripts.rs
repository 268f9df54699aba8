//! Scripts that run from right to left, for a pen that draws one letter after another.

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_bidi_mirroring::get_mirrored;
use unicode_joining_type::JoiningType::{DualJoining, JoinCausing, LeftJoining, RightJoining, Transparent};
use unicode_joining_type::get_joining_type;
use unicode_normalization::UnicodeNormalization;

/// Each Arabic letter's shapes, in Unicode's order: alone, last in a word, first, and in the middle.
static SHAPES: LazyLock<HashMap<char, Vec<char>>> = LazyLock::new(|| {
    let mut shapes: HashMap<char, Vec<char>> = HashMap::new();
    for shape in ('\u{fe80}'..='\u{fef4}').chain('\u{fb50}'..='\u{fbff}') {
        if let [letter] = shape.nfkc().collect::<Vec<_>>()[..] {
            shapes.entry(letter).or_default().push(shape);
        }
    }
    shapes
});

/// Gives each Arabic letter the shape that joins it to its neighbours.
pub(crate) fn joined(text: &str) -> impl Iterator<Item = char> {
    let is_letter = |letter: &char| get_joining_type(*letter) != Transparent;
    let reaches_on = |letter| matches!(get_joining_type(letter), DualJoining | LeftJoining | JoinCausing);
    let reaches_back = |letter| matches!(get_joining_type(letter), DualJoining | RightJoining | JoinCausing);
    text.char_indices().map(move |(at, letter)| {
        let Some(shapes) = SHAPES.get(&letter) else { return letter };
        let to_previous = reaches_back(letter) && text[..at].chars().rfind(is_letter).is_some_and(reaches_on);
        let to_next = reaches_on(letter) && text[at..].chars().skip(1).find(is_letter).is_some_and(reaches_back);
        shapes.get(usize::from(to_previous) + 2 * usize::from(to_next)).copied().unwrap_or(letter)
    })
}

/// The letters of one line, from its left end. The line as a whole runs as English does, since names stand in English
/// sentences.
pub(crate) fn from_the_left(line: &str) -> Vec<char> {
    let plain: String = line.chars().map(for_ordering).collect();
    let levels = ParagraphBidiInfo::new(&plain, Some(Level::ltr())).reordered_levels_per_char(0..plain.len());
    let letters: Vec<char> = line.chars().collect();
    let drawn = |at: usize| get_mirrored(letters[at]).filter(|_| levels[at].is_rtl()).unwrap_or(letters[at]);
    ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(drawn).collect()
}

/// Keeps a name from turning the rest of its line round. After an Arabic letter, a score of 3-1 would read 1-3.
fn for_ordering(letter: char) -> char {
    use BidiClass::{AL, FSI, LRE, LRI, LRO, PDF, PDI, RLE, RLI, RLO};
    const HEBREW_ALEF: char = '\u{5d0}';
    match bidi_class(letter) {
        AL => HEBREW_ALEF,
        LRE | RLE | LRO | RLO | PDF | LRI | RLI | FSI | PDI => ' ',
        _ => letter,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_turned_round_and_its_sentence_is_not() {
        for (line, drawn) in [
            ("", ""),
            ("Zoë (龍) wins", "Zoë (龍) wins"),
            ("\u{5d0}\u{5d1} wins 2-0", "\u{5d1}\u{5d0} wins 2-0"),
            ("East (\u{645}\u{62f}) 3-1", "East (\u{62f}\u{645}) 3-1"),
            ("a\u{202e} wins", "a\u{202e} wins"),
            ("\u{5d0}(\u{5d1})12\u{5d2}", "\u{5d2}12(\u{5d1})\u{5d0}"),
        ] {
            assert_eq!(String::from_iter(from_the_left(line)), drawn);
        }
    }

    #[test]
    fn arabic_letters_join() {
        for (word, shaped) in [
            // Muhammad: first, middle, middle and last.
            ("\u{645}\u{62d}\u{645}\u{62f}", "\u{fee3}\u{fea4}\u{fee4}\u{feaa}"),
            // Nothing joins on after a dal, and a vowel mark breaks no join.
            ("\u{62f}\u{628}\u{64e}\u{628} a", "\u{fea9}\u{fe91}\u{64e}\u{fe90} a"),
            // Persian's peh and yeh.
            ("\u{67e}\u{6cc}", "\u{fb58}\u{fbfd}"),
        ] {
            assert_eq!(String::from_iter(joined(word)), shaped);
        }
    }
}
