//! Other people's text: decoding it, and keeping it harmless.

use std::borrow::Cow;

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

/// The longest name of a player. A longer one in a stored replay is shortened for display.
pub const NAME_CHARS: usize = 200;

/// Decodes as a browser would: a byte-order mark selects UTF-8 or UTF-16, and bad bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A line of a stream, without the byte-order mark that the stream, or a part that was joined to it, may begin with.
pub fn without_bom(line: &str) -> &str {
    line.trim_start_matches('\u{feff}')
}

/// `text` on one line, with whatever could drive a terminal or reorder the line shown as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_harmful = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_harmful) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_harmful(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    Cow::Owned(safe)
}

/// At most `limit` characters of `text`, and an ellipsis if it had more.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// `name` in the one form (NFC) that all its equal spellings share: "ë" may be typed as one character or as two.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// Which of `known` was probably meant by `typed`, if any is close.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = shorten(typed, NAME_CHARS).to_lowercase();
    let distances = known.into_iter().map(|known| (strsim::osa_distance(&known.to_lowercase(), &typed), known));
    distances.min().filter(|(distance, _)| *distance <= 2).map(|(_, known)| known)
}

/// "1 tag", "2 tags".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// The SHA-256 of `bytes`, in hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_select_the_encoding() {
        for bytes in [&b"\xef\xbb\xbf\xc3\xa9"[..], b"\xff\xfe\xe9\x00", b"\xfe\xff\x00\xe9", b"\xc3\xa9"] {
            assert_eq!(decode(bytes), "é");
        }
        assert_eq!(decode(b"caf\xe9"), "caf\u{fffd}");
    }

    #[test]
    fn escape_codes_are_shown_and_not_sent() {
        assert_eq!(printable("a\x1b[2J\n\u{9b}\u{202e}é"), r"a\u{1b}[2J\n\u{9b}\u{202e}é");
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!((shorten("ééé", 2), shorten("ééé", 3)), ("éé…".into(), "ééé".into()));
    }
}
