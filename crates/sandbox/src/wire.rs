//! The pipe protocol, which `js/node/host.js`, `py/host.py` and the QuickJS child all serve.
//!
//! A message is two 32-bit counts, that many 32-bit words, and that many bytes of UTF-8, all in this machine's byte
//! order. A child sends an empty message once it has started, and then exactly one reply to each request.
//!
//! | Request | Words | Text | Reply |
//! | --- | --- | --- | --- |
//! | [`START`] | kind, 0 | The program, the first time | Empty. The last game's seats are gone |
//! | [`LOAD`] | kind, seats, seed | A list of the adapter's setup and the bot's `params` | As for `TURN` |
//! | [`TURN`] | kind, seats, the input's words | The input's text | For each seat served: its microseconds, and its choice or [`REPORT`] |
//!
//! Each `REPORT` has a line of JSON in the reply's text. A child serves the seats in order, and stops early once
//! [`SLICE`] has passed. So only the last seat of a reply can have been slow, and the parent, which reads the child's
//! CPU clock between exchanges, can charge each seat without paying for a round trip for each.

use std::time::Duration;

pub(crate) const START: i32 = 0;
pub(crate) const LOAD: i32 = 1;
pub(crate) const TURN: i32 = 2;
pub(crate) const REPORT: i32 = -1;
pub(crate) const SLICE: Duration = Duration::from_millis(2);
pub(crate) const MAX_SEATS: usize = 16;
pub(crate) const HEADER_BYTES: usize = 8;

/// What a game's adapter builds a state from. Words cost a bot's process far less to read than text does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub words: Vec<i32>,
    pub text: String,
}

/// Some of a session's seats, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Seats(pub u16);

impl Seats {
    pub fn only(seat: usize) -> Self {
        Self(1 << seat)
    }

    pub fn contains(self, seat: usize) -> bool {
        self.0 >> seat & 1 == 1
    }

    pub fn remove(&mut self, seat: usize) {
        self.0 &= !(1 << seat);
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..(u16::BITS - self.0.leading_zeros()) as usize).filter(move |&seat| self.contains(seat))
    }
}

impl FromIterator<usize> for Seats {
    fn from_iter<I: IntoIterator<Item = usize>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |bits, seat| bits | 1 << seat))
    }
}

/// Writes a message whose words are `head` and then `tail` over whatever `bytes` held.
pub(crate) fn encode(bytes: &mut Vec<u8>, head: &[i32], tail: &[i32], text: &str) {
    bytes.clear();
    for words in [&[(head.len() + tail.len()) as i32, text.len() as i32], head, tail] {
        bytes.extend(words.iter().flat_map(|word| word.to_ne_bytes()));
    }
    bytes.extend(text.as_bytes());
}

/// The length of the message that `bytes` starts with, once they hold its header.
pub(crate) fn length(bytes: &[u8]) -> Option<usize> {
    let (word_bytes, text_bytes) = sizes(bytes)?;
    Some(HEADER_BYTES.saturating_add(word_bytes).saturating_add(text_bytes))
}

/// The words and text of exactly one message.
pub(crate) fn decode(bytes: &[u8]) -> Option<(impl Iterator<Item = i32>, &str)> {
    let (word_bytes, text_bytes) = sizes(bytes)?;
    let (words, text) = bytes[HEADER_BYTES..].split_at_checked(word_bytes)?;
    let text = str::from_utf8(text).ok().filter(|text| text.len() == text_bytes)?;
    Some((words.as_chunks().0.iter().map(|word| i32::from_ne_bytes(*word)), text))
}

fn sizes(bytes: &[u8]) -> Option<(usize, usize)> {
    let [words, text] = *bytes.as_chunks().0.first_chunk()?;
    Some(((u32::from_ne_bytes(words) as usize).saturating_mul(4), u32::from_ne_bytes(text) as usize))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_decodes_whole_or_not_at_all() {
        let mut bytes = Vec::new();
        encode(&mut bytes, &[TURN, 5], &[-7], "é");
        let (words, text) = decode(&bytes).unwrap();
        assert_eq!((words.collect::<Vec<_>>(), text), (vec![TURN, 5, -7], "é"));
        assert_eq!(length(&bytes), Some(bytes.len()));
        assert!((0..bytes.len()).all(|cut| decode(&bytes[..cut]).is_none()));
        assert!(decode(&[&bytes[..], b"x"].concat()).is_none());
        assert!(decode(&[0xff; 16]).is_none());
    }
}
