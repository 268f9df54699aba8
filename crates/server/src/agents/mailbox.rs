//! An agent's numbered messages. Only the latest few are in memory: older ones are derived again from match logs.

use std::collections::VecDeque;
use std::fmt::Write;
use std::sync::Arc;

use tiltyard_catalog::KeptTurn;
use tiltyard_game::json;
use tiltyard_protocol::{Notice, TurnRef};
use tiltyard_store::MatchId;
use tokio::time::Instant;

/// An agent that falls further behind than this costs disk reads, and no memory.
const KEPT: usize = 32;
const SEQ_BYTES: usize = 32;
/// Room for most turns from the start, so that one is not copied as it grows.
const USUAL_TURN_BYTES: usize = 40 << 10;

/// A message without its `seq`, so that seats can share it.
#[derive(Clone)]
pub(crate) enum Posted {
    /// As JSON.
    Notice(Arc<str>),
    /// Read as `your_turn` while the turn is open, and as `turn_closed` afterwards.
    Turn { match_id: MatchId, turn_id: u64 },
}

impl From<Notice<'_>> for Posted {
    fn from(notice: Notice) -> Self {
        Self::Notice(json::to_string(&notice).into())
    }
}

impl Posted {
    pub fn render(&self, seq: u64) -> String {
        let notice = match *self {
            Self::Notice(ref notice) => {
                let mut text = String::with_capacity(notice.len() + SEQ_BYTES);
                text.push_str(notice);
                text
            }
            Self::Turn { match_id, turn_id } => {
                json::to_string(&Notice::TurnClosed(TurnRef { match_id: match_id.to_string(), turn_id }))
            }
        };
        numbered(notice, seq)
    }
}

pub(crate) struct OpenTurn {
    pub match_id: MatchId,
    pub deadline: Instant,
    pub turn: Box<dyn KeptTurn>,
}

impl OpenTurn {
    /// By hand, since a [`YourTurn`](tiltyard_protocol::YourTurn) would have its large parts copied and read again.
    fn render(&self, seq: u64) -> String {
        let (match_id, turn_id, deadline_ms) = (self.match_id, self.turn.id(), millis_until(self.deadline));
        let mut text = Vec::with_capacity(USUAL_TURN_BYTES);
        let head =
            format!(r#"{{"type":"your_turn","match_id":"{match_id}","turn_id":{turn_id},"deadline_ms":{deadline_ms}"#);
        text.extend(head.as_bytes());
        text.extend(br#","legal_actions":"#);
        self.turn.write_legal_actions(&mut text);
        text.extend(br#","visible_state":"#);
        self.turn.write_visible_state(&mut text);
        text.push(b'}');
        numbered(String::from_utf8(text).expect("JSON is UTF-8"), seq)
    }
}

/// Makes the JSON of a notice that of a [`Numbered`](tiltyard_protocol::Numbered).
fn numbered(mut notice: String, seq: u64) -> String {
    notice.pop();
    write!(notice, r#","seq":{seq}}}"#).expect("writing to memory cannot fail");
    notice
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
        self.open.as_ref().is_some_and(|(_, open)| (open.match_id, open.turn.id()) == (match_id, turn_id))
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
    use std::borrow::Cow;

    use serde_json::{Value, json};
    use tiltyard_protocol::{Numbered, YourTurn};

    use super::*;

    struct ThirdTurn;

    impl KeptTurn for ThirdTurn {
        fn id(&self) -> u64 {
            3
        }

        fn write_legal_actions(&self, out: &mut Vec<u8>) {
            out.extend(b"[0]");
        }

        fn write_visible_state(&self, out: &mut Vec<u8>) {
            out.push(b'1');
        }
    }

    #[test]
    fn messages_read_as_the_protocol_writes_them() {
        let written = |notice: &Notice| json::to_string(&Numbered { notice, seq: 9 });
        let closed = Notice::TurnClosed(TurnRef { match_id: "m1".into(), turn_id: 2 });
        assert_eq!(Posted::from(closed.clone()).render(9), written(&closed));

        let open = OpenTurn { match_id: MatchId(1), deadline: Instant::now(), turn: Box::new(ThirdTurn) };
        let [legal_actions, visible_state] = [json::to_raw(&[0]), json::to_raw(&1)].map(Cow::Owned);
        let turn = YourTurn { match_id: "m1".into(), turn_id: 3, deadline_ms: 0, legal_actions, visible_state };
        assert_eq!(open.render(9), written(&Notice::YourTurn(turn)));
    }

    fn read(mailbox: &Mailbox, after: u64) -> Vec<Value> {
        mailbox.after(after).unwrap().iter().map(|text| serde_json::from_str(text).unwrap()).collect()
    }

    #[test]
    fn a_turn_keeps_its_seq_when_it_closes() {
        let (match_id, turn_id) = (MatchId(7), 3);
        let mut mailbox = Mailbox::new(10);
        mailbox.push(Posted::Turn { match_id, turn_id });
        mailbox.set_turn(Some(OpenTurn { match_id, deadline: Instant::now(), turn: Box::new(ThirdTurn) }));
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
