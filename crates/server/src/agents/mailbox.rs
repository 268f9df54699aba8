//! An agent's numbered messages. Only the latest few are in memory: older ones are derived again from match logs.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::Serialize;
use tiltyard_game::json;
use tiltyard_store::arena::MatchId;
use tokio::time::Instant;

/// An agent that falls further behind than this costs disk reads, and no memory.
const KEPT: usize = 48;

/// A message without its `seq`, so that seats can share it.
#[derive(Clone)]
pub(crate) enum Letter {
    /// A JSON object.
    Plain(Arc<str>),
    /// Read as `your_turn` while the turn is open, and as `turn_closed` afterwards.
    Turn { match_id: MatchId, turn_id: u64 },
}

impl Letter {
    pub fn plain(message: &impl Serialize) -> Self {
        Self::Plain(json::to_string(message).into())
    }

    pub fn render(&self, seq: u64) -> String {
        match self {
            Self::Plain(object) => format!(r#"{},"seq":{seq}}}"#, &object[..object.len() - 1]),
            Self::Turn { match_id, turn_id } => {
                format!(r#"{{"type":"turn_closed","seq":{seq},"match_id":"{match_id}","turn_id":{turn_id}}}"#)
            }
        }
    }
}

pub(crate) struct OpenTurn {
    pub match_id: MatchId,
    pub turn_id: u64,
    pub deadline: Instant,
    /// The JSON fields `legal_actions` and `visible_state`, without braces.
    pub fields: String,
}

impl OpenTurn {
    fn render(&self, seq: u64) -> String {
        let Self { match_id, turn_id, fields, .. } = self;
        let left = millis_until(self.deadline);
        let head = format!(r#""seq":{seq},"match_id":"{match_id}","turn_id":{turn_id},"deadline_ms":{left},"#);
        [r#"{"type":"your_turn","#, &head, fields, "}"].concat()
    }
}

pub(crate) fn millis_until(moment: Instant) -> u64 {
    moment.saturating_duration_since(Instant::now()).as_millis() as u64
}

pub(crate) struct Mailbox {
    last_seq: u64,
    recent: VecDeque<Letter>,
    /// With its `seq`.
    open: Option<(u64, OpenTurn)>,
}

impl Mailbox {
    pub fn new(last_seq: u64) -> Self {
        Self { last_seq, recent: VecDeque::new(), open: None }
    }

    pub fn last_seq(&self) -> u64 {
        self.last_seq
    }

    pub fn push(&mut self, letter: Letter) {
        if self.recent.len() == KEPT {
            self.recent.pop_front();
        }
        self.recent.push_back(letter);
        self.last_seq += 1;
    }

    /// Goes on from `seq`, whose message is the last that the store knows of.
    pub fn skip_to(&mut self, seq: u64) {
        if seq != self.last_seq {
            *self = Self::new(seq);
        }
    }

    /// Closes the open turn. If there is a new `turn`, its letter is the one that was pushed last.
    pub fn set_turn(&mut self, turn: Option<OpenTurn>) {
        self.open = turn.map(|turn| (self.last_seq, turn));
    }

    pub fn is_open(&self, match_id: MatchId, turn_id: u64) -> bool {
        self.open.as_ref().is_some_and(|(_, turn)| (turn.match_id, turn.turn_id) == (match_id, turn_id))
    }

    /// The open turn again, for an agent that saw it before it reconnected.
    pub fn reminder(&self, after: u64) -> Option<String> {
        self.open.as_ref().filter(|(seq, _)| *seq <= after).map(|(seq, turn)| turn.render(*seq))
    }

    /// The `seq` of the latest message that is no longer in memory.
    pub fn forgotten(&self) -> u64 {
        self.last_seq - self.recent.len() as u64
    }

    /// The messages after `after`, or `None` if the first of them is forgotten.
    pub fn after(&self, after: u64) -> Option<Vec<String>> {
        let skipped = after.checked_sub(self.forgotten())?;
        let render = |(seq, letter): (u64, &Letter)| match &self.open {
            Some((open, turn)) if *open == seq => turn.render(seq),
            _ => letter.render(seq),
        };
        Some((after + 1..).zip(self.recent.iter().skip(skipped as usize)).map(render).collect())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn read(mailbox: &Mailbox, after: u64) -> Vec<Value> {
        mailbox.after(after).unwrap().iter().map(|text| serde_json::from_str(text).unwrap()).collect()
    }

    #[test]
    fn a_turn_keeps_its_seq_when_it_closes() {
        let (match_id, turn_id) = (MatchId(7), 3);
        let mut mailbox = Mailbox::new(10);
        mailbox.push(Letter::Turn { match_id, turn_id });
        mailbox.set_turn(Some(OpenTurn { match_id, turn_id, deadline: Instant::now(), fields: r#""a":1"#.into() }));
        let open = json!({"type": "your_turn", "seq": 11, "match_id": "m7", "turn_id": 3, "deadline_ms": 0, "a": 1});
        assert_eq!(read(&mailbox, 10), [open]);
        assert!(mailbox.reminder(10).is_none() && mailbox.reminder(11).is_some());

        mailbox.set_turn(None);
        assert_eq!(read(&mailbox, 10), [json!({"type": "turn_closed", "seq": 11, "match_id": "m7", "turn_id": 3})]);
        assert!(mailbox.reminder(11).is_none());
    }

    #[test]
    fn unread_messages_do_not_pile_up() {
        let mut mailbox = Mailbox::new(0);
        (1..=1000).for_each(|number| mailbox.push(Letter::plain(&json!({"number": number}))));
        assert_eq!(mailbox.recent.len(), KEPT);
        assert!(mailbox.after(0).is_none());
        assert_eq!(read(&mailbox, 999), [json!({"number": 1000, "seq": 1000})]);
    }
}
