//! A model in one seat of a game of Diplomacy.

mod choice;
mod prompt;
mod quote;
mod schema;

use std::sync::Arc;
use std::time::{Duration, Instant};

use tiltyard_diplomacy::{Action, Diplomacy, View};
use tiltyard_game::{Abort, FaultKind, Notes, Place, Player, Seat, Turn, text};

use crate::client::{Ending, Question};
use crate::{Model, Models};

/// Asks a model for each move, and asks again with the reason when a reply cannot be played.
pub struct DiplomacyPlayer {
    models: Models,
    model: Model,
    deadline: Duration,
    by_the_clock: bool,
    /// Seats share nothing, even when one player has several.
    seats: Vec<Memory>,
}

/// All that a seat carries from turn to turn.
struct Memory {
    seat: Seat,
    rules: Arc<str>,
    rules_recorded: bool,
    notes: String,
}

/// Why a turn was missed.
struct Miss(FaultKind, String);

impl DiplomacyPlayer {
    /// `deadline` is the model's own time for a turn, over all its attempts. Waiting for the provider comes on top.
    pub fn new(models: Models, model: Model, deadline: Duration) -> Self {
        Self { models, model, deadline, by_the_clock: false, seats: Vec::new() }
    }

    /// Gives a turn up when the deadline in its view has passed, whatever took the time. Remote arenas do not wait.
    #[must_use]
    pub fn by_the_clock(self) -> Self {
        Self { by_the_clock: true, ..self }
    }

    fn choose(&mut self, seat: Seat, view: &View, notes: &mut Notes) -> Result<Result<Action, Miss>, Abort> {
        let memory = self.seats.iter_mut().find(|memory| memory.seat == seat);
        let memory = memory.ok_or_else(|| Abort::Host(format!("{} was asked to move before it joined", self.model)))?;
        let deadline = if self.by_the_clock { Duration::from_millis(view.turn_deadline_ms()) } else { self.deadline };
        let until = Instant::now().checked_add(deadline).filter(|_| self.by_the_clock);
        let (turn, attempts) = (prompt::turn(view, &memory.notes), self.models.settings().attempts.get());
        let (mut again, mut used, mut attempt) = (String::new(), Duration::ZERO, 1);
        let choice = loop {
            let question = Question {
                system: memory.rules.clone(),
                prompt: format!("{turn}{again}"),
                schema: Some(schema::for_phase(view.phase())),
                time: deadline.saturating_sub(used),
                until,
            };
            let answer = self.models.ask(&self.model, &question)?;
            let (choice, ending) = (answer.finished().and_then(|reply| choice::read(view, reply)), answer.ending);
            used += answer.time;
            if let Err(reason) = &choice {
                again = prompt::again(&answer.text, reason, attempt + 1, attempts);
            }
            let mut call = answer.record(&self.model, question, choice.as_ref().err().cloned());
            call.system = (!std::mem::replace(&mut memory.rules_recorded, true)).then(|| memory.rules.to_string());
            notes.call(seat, call);
            match choice {
                Ok(choice) => break Ok(choice),
                Err(_) if ending == Ending::Late || used >= deadline => break Err(Miss::late(deadline)),
                Err(reason) if attempt == attempts => break Err(Miss::unplayable(attempts, &reason, ending)),
                Err(_) => attempt += 1,
            }
        };
        notes.time(seat, used);
        Ok(choice.map(|choice| {
            if let Some(kept) = choice.notes {
                memory.notes = kept;
            }
            choice.action
        }))
    }
}

impl Miss {
    fn late(deadline: Duration) -> Self {
        Self(FaultKind::Timeout, format!("no legal move within the deadline of {} ms", deadline.as_millis()))
    }

    fn unplayable(attempts: u32, reason: &str, ending: Ending) -> Self {
        let mend = if ending == Ending::CutOff { " (--llm-max-tokens sets it)" } else { "" };
        Self(FaultKind::Invalid, format!("no legal move in {}: {reason}{mend}", text::counted(attempts, "attempt")))
    }
}

impl Player<Diplomacy> for DiplomacyPlayer {
    fn join(&mut self, places: &[Place<Diplomacy>], _: &mut Notes) -> Result<(), Abort> {
        self.seats.extend(places.iter().map(|place| Memory {
            seat: place.seat,
            rules: prompt::rules(place.view.map()).into(),
            rules_recorded: false,
            notes: String::new(),
        }));
        Ok(())
    }

    fn answer(&mut self, turns: &[&Turn<Diplomacy>], notes: &mut Notes) -> Result<Vec<Option<Action>>, Abort> {
        let play = |turn: &&Turn<Diplomacy>| {
            let choice = self.choose(turn.seat, &turn.view, notes)?;
            Ok(choice.map_err(|Miss(kind, message)| notes.fault(turn.seat, kind, message)).ok())
        };
        turns.iter().map(play).collect()
    }
}

/// Reads `reply` as a move, for the fuzzer.
#[cfg(fuzzing)]
pub fn fuzz_reply(view: &tiltyard_diplomacy::View, reply: &str) {
    let _ = (choice::read(view, reply), crate::reply::after_reasoning(reply));
}
