//! An agent's side of the protocol, without I/O. It outlives any one connection.

use serde::Deserialize;
use tiltyard_game::{Json, text};
use tiltyard_protocol::{Code, Hello, Join, Move, Notice, Refusal, Reply, Request, TurnRef, Welcome, YourTurn};

use crate::worker::Job;
use crate::{Error, Message, Plan};

pub(crate) struct Session {
    join: Join,
    games_left: Option<u32>,
    /// The last `seq` taken, once the place in the agent's messages is known.
    seen: Option<u64>,
    /// The arena's last `seq` when it welcomed this connection. Until then, messages are history.
    latest: u64,
    standing: Standing,
    turn: Option<OpenTurn>,
    turns_opened: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Standing {
    Greeting,
    /// In a queue that an earlier run joined on other terms.
    Misplaced,
    Idle,
    Joined,
    Playing,
}

struct OpenTurn {
    number: u64,
    id: TurnRef,
    answer: Option<Move>,
    is_sent: bool,
}

/// What a message asks of whoever drives the session.
#[derive(Debug)]
pub(crate) enum Next {
    Nothing,
    Work(Job),
    /// Pause, and then send [`Session::outgoing`].
    TryAgain,
}

impl Session {
    pub fn new(plan: &Plan) -> Self {
        let games_left = plan.games.map(u32::from);
        Self {
            join: plan.join.clone(),
            games_left,
            seen: None,
            latest: 0,
            standing: Standing::Greeting,
            turn: None,
            turns_opened: 0,
        }
    }

    /// The first message of a new connection.
    pub fn hello(&mut self, key: &str) -> Request {
        self.standing = Standing::Greeting;
        Request::Hello(Hello { api_key: Some(key.into()), after: self.seen })
    }

    pub fn is_welcomed(&self) -> bool {
        self.standing != Standing::Greeting
    }

    pub fn is_waiting_for_a_match(&self) -> bool {
        self.standing == Standing::Joined
    }

    pub fn is_finished(&self) -> bool {
        self.games_left == Some(0)
    }

    /// The number of the turn that is still worth thinking about, or 0.
    pub fn open_turn(&self) -> u64 {
        self.turn.as_ref().map_or(0, |turn| turn.number)
    }

    /// A message of a type that we do not know is passed over.
    pub fn receive(&mut self, message: &Json) -> Result<Next, Error> {
        let unreadable =
            |error: serde_json::Error| Error::Protocol(text::printable(&text::shorten(&error.to_string(), 200)).into());
        let Some(seq) = message["seq"].as_u64().filter(|_| message["type"] != "welcome") else {
            return self.take_reply(Reply::deserialize(message).map_err(unreadable)?);
        };
        let is_repeat = self.seen >= Some(seq);
        self.seen = self.seen.max(Some(seq));
        Ok(match Notice::read(message).map_err(unreadable)? {
            // An open turn comes again after each reconnection.
            Some(Notice::YourTurn(turn)) => self.your_turn(turn),
            Some(notice) if !is_repeat => self.take_notice(notice, seq),
            _ => Next::Nothing,
        })
    }

    fn take_reply(&mut self, reply: Reply) -> Result<Next, Error> {
        match &reply {
            Reply::Welcome(welcome) => self.welcome(welcome),
            Reply::Queued(_) => {}
            Reply::Error(refusal) => return self.error(refusal),
            Reply::Ack(id) => return Ok(self.close_turn(id)),
            Reply::Left { .. } | Reply::Revoked | Reply::Unknown => return Ok(Next::Nothing),
        }
        Ok(Next::Work(Job::Hear(Message::Reply(reply))))
    }

    fn take_notice(&mut self, notice: Notice<'static>, seq: u64) -> Next {
        match &notice {
            Notice::MatchStart(_) => self.standing = Standing::Playing,
            Notice::MatchEnd(_) => {
                (self.standing, self.turn) = (Standing::Idle, None);
                self.games_left = self.games_left.map(|left| left.saturating_sub(1));
            }
            Notice::TurnClosed(id) => return self.close_turn(id),
            Notice::Event(_) | Notice::YourTurn(_) => {}
        }
        Next::Work(Job::Hear(Message::Notice(notice, seq)))
    }

    fn close_turn(&mut self, id: &TurnRef) -> Next {
        self.turn.take_if(|turn| turn.id == *id);
        Next::Nothing
    }

    /// Takes the player's answer to the turn with this number, if that is still open.
    pub fn answered(&mut self, number: u64, action: Json) {
        if let (Some(turn), Json::Object(action)) = (self.turn.as_mut().filter(|turn| turn.number == number), action) {
            turn.answer = Some(Move { match_id: turn.id.match_id.clone(), turn_id: turn.id.turn_id, action });
        }
    }

    /// The next message that is due.
    pub fn outgoing(&mut self) -> Option<Request> {
        let is_up_to_date = self.seen.is_some_and(|seen| seen >= self.latest);
        match self.standing {
            Standing::Misplaced => {
                self.standing = Standing::Idle;
                Some(Request::Leave)
            }
            Standing::Idle if is_up_to_date && !self.is_finished() => {
                self.standing = Standing::Joined;
                Some(Request::Join(self.join.clone()))
            }
            Standing::Playing => {
                let turn = self.turn.as_mut().filter(|turn| turn.answer.is_some() && !turn.is_sent)?;
                turn.is_sent = true;
                turn.answer.clone().map(Request::Move)
            }
            _ => None,
        }
    }

    fn welcome(&mut self, welcome: &Welcome) {
        self.latest = welcome.seq;
        self.standing = if welcome.match_id.is_none() { Standing::Idle } else { Standing::Playing };
        // An arena that was restored from a backup counts from an earlier `seq`.
        let from_now_on = (self.standing == Standing::Idle).then_some(self.latest);
        self.seen = self.seen.map(|seen| seen.min(self.latest)).or(from_now_on);
    }

    fn your_turn(&mut self, message: YourTurn<'static>) -> Next {
        let id = TurnRef { match_id: message.match_id.to_string(), turn_id: message.turn_id };
        if let Some(turn) = self.turn.as_mut().filter(|turn| turn.id == id) {
            // The player is asked once: a second answer could differ, and a model's would cost again.
            turn.is_sent = false;
            return Next::Nothing;
        }
        self.turns_opened += 1;
        self.turn = Some(OpenTurn { number: self.turns_opened, id, answer: None, is_sent: false });
        Next::Work(Job::Turn(self.turns_opened, message))
    }

    fn error(&mut self, refusal: &Refusal) -> Result<Next, Error> {
        let error = Error::refused(refusal);
        match (refusal.code, self.standing) {
            (Code::Unavailable | Code::RateLimited, standing) => {
                self.standing = if standing == Standing::Joined { Standing::Idle } else { standing };
                self.turn.iter_mut().for_each(|turn| turn.is_sent = false);
                Ok(Next::TryAgain)
            }
            // Our `join` crossed the start of the match that it asks for.
            (Code::AlreadyJoined, Standing::Playing) => Ok(Next::Nothing),
            (Code::AlreadyJoined, _) => {
                self.standing = Standing::Misplaced;
                Ok(Next::TryAgain)
            }
            (Code::Unauthorized, _) => Err(error),
            (Code::IllegalMove | Code::StaleTurn | Code::NotYourTurn, _) | (_, Standing::Playing) => {
                tracing::warn!("{error}");
                Ok(Next::Nothing)
            }
            _ => Err(error),
        }
    }
}

#[cfg(test)]
mod tests;
