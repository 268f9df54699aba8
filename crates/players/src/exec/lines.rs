//! Splits a stream into lines of bounded length.

use std::collections::VecDeque;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub(super) text: String,
    /// Whether the line passed the limit, and `text` is only its start.
    pub(super) is_cut: bool,
}

/// Blank lines are dropped, as are byte-order marks and the space at the end of a line.
pub(super) struct Lines {
    limit: usize,
    partial: Vec<u8>,
    /// Whether the rest of a line that was cut is still coming.
    skipping: bool,
    ready: VecDeque<Line>,
}

impl Lines {
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, partial: Vec::new(), skipping: false, ready: VecDeque::new() }
    }

    pub(super) fn feed(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let content = piece.strip_suffix(b"\n");
            if !self.skipping {
                self.partial.extend_from_slice(content.unwrap_or(piece));
                self.skipping = self.partial.len() > self.limit;
                if self.skipping || content.is_some() {
                    self.flush();
                }
            }
            self.skipping &= content.is_none();
        }
    }

    /// Ends the line in progress, as at the end of the stream.
    pub(super) fn flush(&mut self) {
        let is_cut = self.partial.len() > self.limit;
        self.partial.truncate(self.limit);
        let text = tiltyard_game::text::without_bom(&String::from_utf8_lossy(&self.partial)).trim_end().to_owned();
        self.partial.clear();
        if is_cut || !text.is_empty() {
            self.ready.push_back(Line { text, is_cut });
        }
    }

    pub(super) fn pop(&mut self) -> Option<Line> {
        self.ready.pop_front()
    }

    /// Whether something has been written that no line break has ended.
    pub(super) fn is_mid_line(&self) -> bool {
        !self.partial.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_the_same_however_the_stream_is_chunked() {
        let stream = "\u{feff}a\r\n\n \n12345678\n123456789 and on\né\nlast".as_bytes();
        for chunk in 1..=stream.len() {
            let mut lines = Lines::new(8);
            stream.chunks(chunk).for_each(|bytes| lines.feed(bytes));
            assert!(lines.is_mid_line());
            lines.flush();
            let read: Vec<_> = std::iter::from_fn(|| lines.pop()).collect();
            let read: Vec<_> = read.iter().map(|line| (line.text.as_str(), line.is_cut)).collect();
            assert_eq!(read, [("a", false), ("12345678", false), ("12345678", true), ("é", false), ("last", false)]);
        }
    }
}
