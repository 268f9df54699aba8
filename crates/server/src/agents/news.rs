//! An agent's messages from one turn to its next, as one short text.

use tiltyard_game::briefing::Shown;
use tiltyard_game::prompt::quote;
use tiltyard_protocol::{Briefing, Event, MatchEnd, MatchStart, Notice, Placing, Progress, YourTurn};

use crate::error::{ApiError, ApiResult};
use crate::games::Offer;

/// Room for the longest name.
const NAME_BYTES: usize = 256;

pub(super) struct News {
    lines: Vec<String>,
    /// Of the last message that was added.
    seq: u64,
    shown: Shown,
    /// The last `seq` up to which the agent had been shown every turn. An answer without a turn goes no further, so
    /// that the next call makes up for what is missing.
    complete_until: u64,
}

impl News {
    pub fn new(after: u64, is_reminded: bool, was_late: bool) -> Self {
        let late = was_late.then(|| "That move was not played: its turn had closed, or already had a move.".into());
        let shown = if is_reminded { Shown::Nothing } else { Shown::EveryTurn };
        Self { lines: Vec::from_iter(late), seq: after, shown, complete_until: after }
    }

    /// Takes the next message, and gives the answer if that completes it. The agent's latest message was `last_seq`.
    pub fn add(&mut self, game: &Offer, notice: &Notice, last_seq: u64) -> ApiResult<Option<Briefing>> {
        self.seq += 1;
        match notice {
            Notice::MatchStart(MatchStart { match_id, seat, stake, .. }) => {
                let stake = if *stake > 0 { format!(", for a stake of {stake}") } else { String::new() };
                self.lines
                    .push(format!("Match {match_id} of {} starts. You have seat {seat}{stake}.", game.about.title));
                self.shown = Shown::Nothing;
            }
            Notice::TurnClosed(_) => self.shown = self.shown.min(Shown::SomeTurns),
            Notice::Event(event) => self.lines.extend(tell(game, event)?),
            Notice::YourTurn(turn) => return self.turn(game, turn).map(Some),
            Notice::MatchEnd(end) => return Ok(Some(self.end(end, self.seq < last_seq))),
        }
        if self.shown == Shown::EveryTurn {
            self.complete_until = self.seq;
        }
        Ok(None)
    }

    pub fn waiting(mut self, is_playing: bool) -> Briefing {
        let why = if is_playing { "It is not your turn yet" } else { "Your match has not started yet" };
        self.seq = self.complete_until;
        self.answer(Progress::Waiting, format!("{why}. Call play with after={} and no action.", self.seq))
    }

    pub fn idle(mut self) -> Briefing {
        self.answer(Progress::Over, "You are in no match or queue. Call join, and then play.".into())
    }

    fn turn(&mut self, game: &Offer, turn: &YourTurn) -> ApiResult<Briefing> {
        let YourTurn { legal_actions, visible_state, deadline_ms, .. } = turn;
        let choices = match game.kind.briefer() {
            Some(briefer) => briefer.turn(visible_state.get(), self.shown).map_err(ApiError::internal)?,
            None => format!("visible_state: {visible_state}\nlegal_actions: {legal_actions}"),
        };
        let time =
            if *deadline_ms < 10_000 { format!("{deadline_ms} ms") } else { format!("{} s", deadline_ms / 1_000) };
        let next = format!("{choices}\n\nWithin {time}, call play with after={} and your action.", self.seq);
        Ok(self.answer(Progress::YourTurn, next))
    }

    fn end(&mut self, MatchEnd { match_id, ranking, payout, replay, void, .. }: &MatchEnd, is_old: bool) -> Briefing {
        let place = |Placing { rank, name, seat, score, .. }: &Placing| {
            format!("{rank}. Seat {seat}, {}: {score}", quote(name, NAME_BYTES))
        };
        let void = void.as_ref().map(|reason| format!(", and void: {reason}")).unwrap_or_default();
        let mut lines = vec![format!("Match {match_id} is over{void}.")];
        lines.extend(ranking.iter().map(place));
        lines.extend((*payout > 0).then(|| format!("Your payout is {payout}.")));
        lines.extend(replay.as_ref().map(|path| format!("The replay is at {path}.")));
        lines.extend(
            is_old.then(|| format!("You have a later match. Call play with after={} and no action.", self.seq)),
        );
        self.answer(if is_old { Progress::Waiting } else { Progress::Over }, lines.join("\n"))
    }

    fn answer(&mut self, status: Progress, ending: String) -> Briefing {
        let text = if self.lines.is_empty() { ending } else { format!("{}\n\n{ending}", self.lines.join("\n")) };
        Briefing { text, after: self.seq, status }
    }
}

fn tell(game: &Offer, Event { event, payload, text, .. }: &Event) -> ApiResult<Option<String>> {
    let (Some(text), Some(briefer)) = (text, game.kind.briefer()) else { return Ok(text.as_deref().map(String::from)) };
    Ok(briefer.event(event, &serde_json::from_str(payload.get()).map_err(ApiError::internal)?, text))
}
