//! An agent's numbered messages. Only the latest few are in memory: older ones are derived again from match logs.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use tiltyard_protocol::{Notice, Numbered, TurnRef, YourTurn};
use tiltyard_store::MatchId;
use tokio::time::Instant;

/// An agent that falls further behind than this costs disk reads, and no memory.
const KEPT: usize = 32;
const USUAL_EVENT_BYTES: usize = 768;

/// A message without its `seq`, so that seats can share it.
#[derive(Clone)]
pub(crate) enum Posted {
    Notice(Arc<Notice<'static>>),
    /// Read as `your_turn` while the turn is open, and as `turn_closed` afterwards.
    Turn {
        match_id: MatchId,
        turn_id: u64,
    },
}

impl From<Notice<'static>> for Posted {
    fn from(notice: Notice<'static>) -> Self {
        Self::Notice(notice.into())
    }
}

impl Posted {
    pub fn render(&self, seq: u64) -> String {
        match *self {
            Self::Notice(ref notice) => numbered(notice, seq, USUAL_EVENT_BYTES),
            Self::Turn { match_id, turn_id } => {
                numbered(&Notice::TurnClosed(TurnRef { match_id: match_id.to_string(), turn_id }), seq, 0)
            }
        }
    }
}

pub(crate) struct OpenTurn {
    pub match_id: MatchId,
    pub deadline: Instant,
    pub turn: tiltyard_catalog::WireTurn,
}

impl OpenTurn {
    fn render(&self, seq: u64) -> String {
        let turn = YourTurn {
            match_id: self.match_id.to_string().into(),
            turn_id: self.turn.turn_id,
            deadline_ms: millis_until(self.deadline),
            legal_actions: Cow::Borrowed(&self.turn.legal_actions),
            visible_state: Cow::Borrowed(&self.turn.visible_state),
        };
        let bytes = turn.legal_actions.get().len() + turn.visible_state.get().len();
        numbered(&Notice::YourTurn(turn), seq, bytes)
    }
}

/// With room for `bytes` from the start, so that a large turn is not copied as it grows.
fn numbered(notice: &Notice, seq: u64, bytes: usize) -> String {
    let mut text = Vec::with_capacity(bytes + 160);
    serde_json::to_writer(&mut text, &Numbered { notice, seq }).expect("a notice is JSON");
    String::from_utf8(text).expect("JSON is UTF-8")
}

pub(crate) fn millis_until(moment: Instant) -> u64 {
    moment.saturating_duration_since(Instant::now()).as_millis() as u64
}

pub(crate) struct Mailbox {
    last_seq: u64,
    recent: VecDeque<Posted>,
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

    pub fn push(&mut self, message: Posted) {
        if self.recent.len() == KEPT {
            self.recent.pop_front();
        }
        self.recent.push_back(message);
        self.last_seq += 1;
    }

    /// Goes on from `seq`, whose message is the last that the store knows of.
    pub fn skip_to(&mut self, seq: u64) {
        if seq != self.last_seq {
            *self = Self::new(seq);
        }
    }

    /// Closes the open turn. If there is a new `turn`, its message is the one that was pushed last.
    pub fn set_turn(&mut self, turn: Option<OpenTurn>) {
        self.open = turn.map(|turn| (self.last_seq, turn));
    }

    pub fn is_open(&self, match_id: MatchId, turn_id: u64) -> bool {
        self.open.as_ref().is_some_and(|(_, open)| (open.match_id, open.turn.turn_id) == (match_id, turn_id))
    }

    /// Whether the message `seq` is a turn that is open.
    pub fn is_open_at(&self, seq: u64) -> bool {
        self.open.as_ref().is_some_and(|(open, _)| *open == seq)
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
        let render = |(seq, message): (u64, &Posted)| match &self.open {
            Some((open, turn)) if *open == seq => turn.render(seq),
            _ => message.render(seq),
        };
        Some((after + 1..).zip(self.recent.iter().skip(skipped as usize)).map(render).collect())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use tiltyard_game::json;

    use super::*;

    fn read(mailbox: &Mailbox, after: u64) -> Vec<Value> {
        mailbox.after(after).unwrap().iter().map(|text| serde_json::from_str(text).unwrap()).collect()
    }

    #[test]
    fn a_turn_keeps_its_seq_when_it_closes() {
        let (match_id, turn_id) = (MatchId(7), 3);
        let mut mailbox = Mailbox::new(10);
        mailbox.push(Posted::Turn { match_id, turn_id });
        let (legal_actions, visible_state) = (json::to_raw(&[0]), json::to_raw(&1));
        let turn = tiltyard_catalog::WireTurn { seat: tiltyard_game::Seat(0), turn_id, legal_actions, visible_state };
        mailbox.set_turn(Some(OpenTurn { match_id, deadline: Instant::now(), turn }));
        let open = json!({
            "type": "your_turn", "seq": 11, "match_id": "m7", "turn_id": 3, "deadline_ms": 0, "legal_actions": [0], "visible_state": 1,
        });
        assert_eq!(read(&mailbox, 10), [open]);
        assert!(mailbox.reminder(10).is_none() && mailbox.reminder(11).is_some());

        mailbox.set_turn(None);
        assert_eq!(read(&mailbox, 10), [json!({"type": "turn_closed", "seq": 11, "match_id": "m7", "turn_id": 3})]);
        assert!(mailbox.reminder(11).is_none());
    }

    #[test]
    fn unread_messages_do_not_pile_up() {
        let mut mailbox = Mailbox::new(0);
        (1..=1000).for_each(|turn_id| mailbox.push(Posted::Turn { match_id: MatchId(1), turn_id }));
        assert_eq!(mailbox.recent.len(), KEPT);
        assert!(mailbox.after(0).is_none());
        assert_eq!(
            read(&mailbox, 999),
            [json!({"type": "turn_closed", "match_id": "m1", "turn_id": 1000, "seq": 1000})]
        );
    }
}
