//! A model as a player.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tiltyard_game::prompt::{Choice, Prompter, quote};
use tiltyard_game::{Abort, FaultKind, Game, ModelCall, Notes, Place, Player, Seat, Turn, text};

use crate::client::{Ending, Question};
use crate::{Models, Profile, reply};

const REFUSED_REPLY_BYTES: usize = 500;
const REASON_BYTES: usize = 500;

/// Asks a model for each move, and asks again with the reason when a reply cannot be played.
pub struct ModelPlayer<G: Game> {
    prompter: &'static dyn Prompter<G>,
    models: Models,
    profile: Arc<Profile>,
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

impl<G: Game> ModelPlayer<G> {
    /// `deadline` is the model's own time for a turn, over all its attempts. Waiting for the provider comes on top.
    pub fn new(prompter: &'static dyn Prompter<G>, models: Models, profile: Arc<Profile>, deadline: Duration) -> Self {
        Self { prompter, models, profile, deadline, by_the_clock: false, seats: Vec::new() }
    }

    /// Gives a turn up when its deadline has passed, whatever took the time. Remote arenas do not wait.
    #[must_use]
    pub fn by_the_clock(self) -> Self {
        Self { by_the_clock: true, ..self }
    }

    fn choose(&mut self, seat: Seat, view: &G::View, notes: &mut Notes) -> Result<Result<G::Action, Miss>, Abort> {
        let memory = self.seats.iter_mut().find(|memory| memory.seat == seat);
        let memory =
            memory.ok_or_else(|| Abort::Host(format!("{} was asked to move before it joined", self.profile.model)))?;
        let deadline = self.deadline;
        let until = Instant::now().checked_add(deadline).filter(|_| self.by_the_clock);
        let (turn, attempts) = (self.prompter.turn(view, &memory.notes), self.models.settings().attempts.get());
        let (mut again, mut used, mut attempt) = (String::new(), Duration::ZERO, 1);
        let choice = loop {
            let question = Question {
                system: memory.rules.clone(),
                prompt: format!("{turn}{again}"),
                schema: Some(self.prompter.schema(view)),
                max_tokens: None,
                time: deadline.saturating_sub(used),
                until,
            };
            let answer = self.models.ask(&self.profile, &question)?;
            let (choice, ending) =
                (answer.finished().and_then(|reply| read(self.prompter, view, reply)), answer.ending);
            used += answer.time;
            if let Err(reason) = &choice {
                again = second_chance(&answer.text, reason, attempt + 1, attempts);
            }
            let mut call = answer.record(&self.profile.model, question, choice.as_ref().err().cloned());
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
        let mend = if ending == Ending::CutOff { " (--llm-max-tokens or max_tokens sets it)" } else { "" };
        Self(FaultKind::Invalid, format!("no legal move in {}: {reason}{mend}", text::counted(attempts, "attempt")))
    }
}

impl<G: Game> Player<G> for ModelPlayer<G> {
    fn join(&mut self, places: &[Place<G>], _: &mut Notes) -> Result<(), Abort> {
        self.seats.extend(places.iter().map(|place| Memory {
            seat: place.seat,
            rules: self.models.system_prompt(&self.profile, &self.prompter.rules(&place.view)),
            rules_recorded: false,
            notes: String::new(),
        }));
        Ok(())
    }

    fn answer(&mut self, turns: &[&Turn<G>], notes: &mut Notes) -> Result<Vec<Option<G::Action>>, Abort> {
        let play = |turn: &&Turn<G>| {
            let choice = self.choose(turn.seat, &turn.view, notes)?;
            Ok(choice.map_err(|Miss(kind, message)| notes.fault(turn.seat, kind, message)).ok())
        };
        turns.iter().map(play).collect()
    }

    /// All its memory is the notes in its seat's replies, so nothing is paid for twice.
    fn recall(&mut self, turn: &Turn<G>, calls: &[&ModelCall], notes: &mut Notes) -> bool {
        let played = calls.iter().filter(|call| call.error.is_none());
        let kept = played.filter_map(|call| read(self.prompter, &turn.view, &call.reply).ok()?.notes).next_back();
        if let Some((memory, kept)) = self.seats.iter_mut().find(|memory| memory.seat == turn.seat).zip(kept) {
            memory.notes = kept;
        }
        calls.iter().for_each(|&call| notes.call(turn.seat, call.clone()));
        true
    }
}

fn read<G: Game>(prompter: &dyn Prompter<G>, view: &G::View, reply: &str) -> Result<Choice<G>, String> {
    if reply.trim().is_empty() {
        return Err("the reply is empty".into());
    }
    prompter.read(view, reply::parts(reply)?)
}

/// What follows the turn's prompt when a reply has been refused.
fn second_chance(reply: &str, reason: &str, attempt: u32, attempts: u32) -> String {
    // Half of the room, since quoting may double it.
    let ending = &reply[reply.ceil_char_boundary(reply.len().saturating_sub(REFUSED_REPLY_BYTES / 2))..];
    format!(
        "\n\n# Your last reply was not played\n\nIt ended: {}\nThe reason: {}\n\n\
         This is attempt {attempt} of {attempts}. Reply briefly, and end with one legal move in JSON.",
        quote(ending, REFUSED_REPLY_BYTES),
        quote(&reason.replace('"', "'"), REASON_BYTES),
    )
}

/// Reads `reply` as a move, for the fuzzer.
#[cfg(fuzzing)]
pub fn fuzz_reply<G: Game>(prompter: &dyn Prompter<G>, view: &G::View, reply: &str) {
    let _ = (read(prompter, view, reply), reply::without_reasoning(reply));
}
