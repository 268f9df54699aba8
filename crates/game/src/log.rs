//! A seat's log, within a bound.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogLine {
    pub step: usize,
    pub text: String,
}

/// Keeps the start of a long log and its end, which is where a traceback is.
#[derive(Clone, Debug, Default)]
pub struct Log {
    start: Vec<LogLine>,
    end: VecDeque<LogLine>,
    /// Of every line so far.
    written_bytes: usize,
    end_bytes: usize,
    /// The step of the first line that was dropped.
    gap: Option<usize>,
}

impl Log {
    /// The most that is kept, counting a line break for each line.
    pub const BYTES: usize = 64 * 1024;
    pub const LINE_CHARS: usize = 2_000;
    /// Starts the last line from a player that keeps less than this, and has stopped writing.
    const FULL: &str = "(the log is full";
    const GAP: &str = "(the log is too long, so its middle is left out)";

    pub fn push(&mut self, step: usize, line: &str) {
        let line = LogLine { step, text: text::shorten(line, Self::LINE_CHARS).into_owned() };
        self.written_bytes += line.bytes();
        if self.written_bytes <= Self::BYTES / 2 {
            return self.start.push(line);
        }
        self.end_bytes += line.bytes();
        self.end.push_back(line);
        while self.written_bytes > Self::BYTES
            && self.end_bytes > Self::BYTES / 2
            && let Some(dropped) = self.end.pop_front()
        {
            self.end_bytes -= dropped.bytes();
            self.gap.get_or_insert(dropped.step);
        }
    }

    pub fn is_cut(&self) -> bool {
        self.gap.is_some() || self.latest().next().is_some_and(|line| line.text.starts_with(Self::FULL))
    }

    /// Newest first.
    pub fn latest(&self) -> impl Iterator<Item = &LogLine> {
        self.start.iter().chain(&self.end).rev()
    }

    /// With a line of ours in the place of what was dropped.
    pub fn into_lines(self) -> Vec<LogLine> {
        let gap = self.gap.map(|step| LogLine { step, text: Self::GAP.into() });
        self.start.into_iter().chain(gap).chain(self.end).collect()
    }
}

impl LogLine {
    fn bytes(&self) -> usize {
        self.text.len() + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_log_keeps_its_start_and_its_end() {
        let mut log = Log::default();
        (0..50_000).for_each(|step| log.push(step, &format!("line {step}")));
        let lines = log.into_lines();
        assert_eq!([&lines[0].text, &lines[lines.len() - 1].text], ["line 0", "line 49999"]);
        assert_eq!(lines.iter().filter(|line| line.text == Log::GAP).count(), 1);
        assert!(lines.is_sorted_by_key(|line| line.step));
        assert!(lines.iter().filter(|line| line.text != Log::GAP).map(LogLine::bytes).sum::<usize>() <= Log::BYTES);
    }

    #[test]
    fn a_flood_of_empty_lines_reaches_the_cap_too() {
        let mut log = Log::default();
        (0..Log::BYTES).for_each(|_| log.push(0, ""));
        assert!(!log.is_cut());
        (0..Log::BYTES).for_each(|_| log.push(0, ""));
        assert_eq!(log.into_lines().len(), Log::BYTES + 1);
    }
}
