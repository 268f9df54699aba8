//! An agent's side of the protocol, without I/O. It outlives any one connection.

use serde_json::json;
use tiltyard_game::Json;

use crate::worker::Job;
use crate::{Error, Plan};

pub(crate) struct Session {
    join: Json,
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
    /// A `move` for this turn, without its action.
    envelope: Json,
    answer: Option<Json>,
    is_sent: bool,
}

/// What a message asks of whoever drives the session.
#[derive(Debug, PartialEq)]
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
            join: json!(plan),
            games_left,
            seen: None,
            latest: 0,
            standing: Standing::Greeting,
            turn: None,
            turns_opened: 0,
        }
    }

    /// The first message of a new connection.
    pub fn hello(&mut self, key: &str) -> Json {
        self.standing = Standing::Greeting;
        let mut hello = json!({"type": "hello", "api_key": key});
        if let Some(seen) = self.seen {
            hello["after"] = seen.into();
        }
        hello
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

    pub fn receive(&mut self, message: Json) -> Result<Next, Error> {
        let kind = message["type"].as_str().unwrap_or_default();
        if let (false, Some(seq)) = (kind == "welcome", message["seq"].as_u64()) {
            // An open turn comes again after each reconnection.
            if self.seen.is_some_and(|seen| seq <= seen) && kind != "your_turn" {
                return Ok(Next::Nothing);
            }
            self.seen = self.seen.max(Some(seq));
        }
        match kind {
            "welcome" => self.welcome(&message),
            "queued" | "event" => {}
            "match_start" => self.standing = Standing::Playing,
            "match_end" => {
                (self.standing, self.turn) = (Standing::Idle, None);
                self.games_left = self.games_left.map(|left| left.saturating_sub(1));
            }
            "your_turn" => return Ok(self.your_turn(message)),
            "error" => return self.error(&message),
            "turn_closed" | "ack" => {
                self.turn.take_if(|turn| turn.envelope == envelope(&message));
                return Ok(Next::Nothing);
            }
            _ => return Ok(Next::Nothing),
        }
        Ok(Next::Work(Job::Hear(message)))
    }

    /// Takes the player's answer to the turn with this number, if that is still open.
    pub fn answered(&mut self, number: u64, action: Json) {
        if let (Some(turn), Json::Object(mut fields)) =
            (self.turn.as_mut().filter(|turn| turn.number == number), action)
        {
            fields.extend(turn.envelope.as_object().cloned().unwrap_or_default());
            turn.answer = Some(Json::Object(fields));
        }
    }

    /// The next message that is due.
    pub fn outgoing(&mut self) -> Option<Json> {
        let is_up_to_date = self.seen.is_some_and(|seen| seen >= self.latest);
        match self.standing {
            Standing::Misplaced => {
                self.standing = Standing::Idle;
                Some(json!({"type": "leave"}))
            }
            Standing::Idle if is_up_to_date && !self.is_finished() => {
                self.standing = Standing::Joined;
                Some(self.join.clone())
            }
            Standing::Playing => {
                let turn = self.turn.as_mut().filter(|turn| turn.answer.is_some() && !turn.is_sent)?;
                turn.is_sent = true;
                turn.answer.clone()
            }
            _ => None,
        }
    }

    fn welcome(&mut self, welcome: &Json) {
        self.latest = welcome["seq"].as_u64().unwrap_or(0);
        self.standing = if welcome["match_id"].is_null() { Standing::Idle } else { Standing::Playing };
        // An arena that was restored from a backup counts from an earlier `seq`.
        let from_now_on = (self.standing == Standing::Idle).then_some(self.latest);
        self.seen = self.seen.map(|seen| seen.min(self.latest)).or(from_now_on);
    }

    fn your_turn(&mut self, message: Json) -> Next {
        let envelope = envelope(&message);
        if let Some(turn) = self.turn.as_mut().filter(|turn| turn.envelope == envelope) {
            // The player is asked once: a second answer could differ, and a model's would cost again.
            turn.is_sent = false;
            return Next::Nothing;
        }
        self.turns_opened += 1;
        self.turn = Some(OpenTurn { number: self.turns_opened, envelope, answer: None, is_sent: false });
        Next::Work(Job::Answer(self.turns_opened, message))
    }

    fn error(&mut self, message: &Json) -> Result<Next, Error> {
        let error = Error::refused(message);
        match (message["code"].as_str().unwrap_or_default(), self.standing) {
            ("unavailable" | "rate_limited", standing) => {
                self.standing = if standing == Standing::Joined { Standing::Idle } else { standing };
                self.turn.iter_mut().for_each(|turn| turn.is_sent = false);
                Ok(Next::TryAgain)
            }
            // Our `join` crossed the start of the match that it asks for.
            ("already_joined", Standing::Playing) => Ok(Next::Nothing),
            ("already_joined", _) => {
                self.standing = Standing::Misplaced;
                Ok(Next::TryAgain)
            }
            ("unauthorized", _) => Err(error),
            ("illegal_move" | "stale_turn" | "not_your_turn", _) | (_, Standing::Playing) => {
                tracing::warn!("{error}");
                Ok(Next::Nothing)
            }
            _ => Err(error),
        }
    }
}

fn envelope(message: &Json) -> Json {
    json!({"type": "move", "match_id": message["match_id"], "turn_id": message["turn_id"]})
}

#[cfg(test)]
mod tests;
