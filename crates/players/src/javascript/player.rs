//! Plays all of one bot's seats in one game, in the sandbox.

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use tiltyard_game::script::Scripted;
use tiltyard_game::{Abort, FaultKind, Illegal, Notes, Place, Player, Seat, Turn, json};
use tiltyard_protocol::Notice;
use tiltyard_sandbox::memory::{self, KillWatch};
use tiltyard_sandbox::{self as sandbox, Answer, Deadlines, Input, Program, Reply, Sandbox, Session};

use crate::Bot;
use crate::wire_player::your_turn;

pub struct JavaScriptPlayer<G> {
    sandbox: Sandbox,
    bot: Arc<Bot>,
    deadline: Duration,
    session: Option<Session>,
    /// The game's seat for each of the session's.
    seats: Vec<Seat>,
    /// Whether the first of the open turns have been sent already.
    is_prompted: bool,
    kills: KillWatch,
    game: PhantomData<fn(G)>,
}

impl<G: Scripted> JavaScriptPlayer<G> {
    /// `deadline` is the time for one move on V8. By default it is the game's own.
    pub fn new(sandbox: Sandbox, bot: Arc<Bot>, deadline: Option<Duration>) -> Self {
        let deadline = deadline.unwrap_or(G::DEADLINE);
        let kills = KillWatch::start();
        Self { sandbox, bot, deadline, session: None, seats: Vec::new(), is_prompted: false, kills, game: PhantomData }
    }

    /// Where memory has run out, playing the game again would end the same way, but other games can go on.
    fn failure(&self) -> impl Fn(sandbox::Error) -> Abort + Copy + use<G> {
        let kills = self.kills;
        move |error| match kills.has_seen_a_kill() {
            true => Abort::Void(format!("the system ran out of its {} MB of memory: {error}", memory::total() >> 20)),
            false => host(error),
        }
    }

    /// The time for one move on the runtime in use, once the player has joined.
    pub(super) fn deadline(&self) -> Duration {
        self.session.as_ref().map_or(self.deadline, |session| session.deadlines().turn)
    }

    /// The turns that go to the sandbox together.
    fn batches<'a>(turns: &'a [&'a Turn<G>]) -> impl Iterator<Item = &'a [&'a Turn<G>]> {
        turns.chunks(if G::SEATS_SHARE_INPUT { turns.len().max(1) } else { 1 })
    }

    fn send(&mut self, batch: &[&Turn<G>]) -> Result<(), Abort> {
        let (words, text) = match G::words(&batch[0].view) {
            Some(words) => (words, String::new()),
            None => (Vec::new(), json::to_string(&Notice::YourTurn(your_turn(batch[0], self.deadline())))),
        };
        let seats = batch.iter().filter_map(|turn| self.seats.iter().position(|&seat| seat == turn.seat));
        self.session.as_mut().ok_or_else(not_joined)?.ask(seats, Input { words, text });
        Ok(())
    }
}

impl<G: Scripted> Player<G> for JavaScriptPlayer<G> {
    fn join(&mut self, places: &[Place<G>], notes: &mut Notes) -> Result<(), Abort> {
        let program = Program {
            file_name: self.bot.file_name.to_string(),
            source: self.bot.text.to_string(),
            adapter: G::ADAPTER,
            choices: G::CHOICES,
            libraries: G::LIBRARIES,
        };
        let failure = self.failure();
        let deadlines = Deadlines { load: G::LOAD_DEADLINE, turn: self.deadline };
        let session = self.session.insert(Session::open(&self.sandbox, Arc::new(program), deadlines).map_err(failure)?);
        if !G::LATENESS_RETIRES {
            session.forgive_lateness();
        }
        self.seats = places.iter().map(|place| place.seat).collect();
        for place in places {
            let reply = session.load(place.seed as u32, G::setup(&place.view).to_string()).map_err(failure)?;
            // Loading is not a move, so its time is not noted as one.
            note(place.seat, Reply { used: None, ..reply }, notes);
        }
        Ok(())
    }

    fn prompt(&mut self, turns: &[&Turn<G>]) -> Result<(), Abort> {
        if let Some(first) = Self::batches(turns).next() {
            self.send(first)?;
            self.is_prompted = true;
        }
        Ok(())
    }

    fn answer(&mut self, turns: &[&Turn<G>], notes: &mut Notes) -> Result<Vec<Option<G::Action>>, Abort> {
        let (mut actions, failure) = (vec![None; turns.len()], self.failure());
        for batch in Self::batches(turns) {
            if !std::mem::take(&mut self.is_prompted) {
                self.send(batch)?;
            }
            for (index, reply) in self.session.as_mut().ok_or_else(not_joined)?.replies().map_err(failure)? {
                let seat = self.seats[index];
                let Some(at) = turns.iter().position(|turn| turn.seat == seat) else { continue };
                match note(seat, reply, notes).map(|answer| read(turns[at], answer)).transpose() {
                    Ok(action) => actions[at] = action,
                    Err(why) => {
                        notes.fault(
                            seat,
                            FaultKind::Invalid,
                            format!("{} made an illegal move: {why}", self.bot.file_name),
                        );
                    }
                }
            }
        }
        Ok(actions)
    }
}

/// Notes all of a reply but its answer.
fn note(seat: Seat, Reply { answer, faults, log, used }: Reply, notes: &mut Notes) -> Option<Answer> {
    log.lines().for_each(|line| notes.log(seat, line));
    if let Some(used) = used {
        notes.time(seat, used);
    }
    for fault in faults {
        let kind = match fault.kind {
            sandbox::FaultKind::Load => FaultKind::Load,
            sandbox::FaultKind::Timeout => FaultKind::Timeout,
            sandbox::FaultKind::Memory => FaultKind::Memory,
            sandbox::FaultKind::Crash => FaultKind::Crash,
            sandbox::FaultKind::Exception => FaultKind::Exception,
            sandbox::FaultKind::Invalid => FaultKind::Invalid,
        };
        notes.fault(seat, kind, fault.message);
    }
    answer
}

fn read<G: Scripted>(turn: &Turn<G>, answer: Answer) -> Result<G::Action, Illegal> {
    match answer {
        Answer::Choice(index) => G::choose(&turn.view, index),
        Answer::Json(json) => turn.parse(&serde_json::from_str(&json).map_err(|error| Illegal(error.to_string()))?),
    }
}

pub(super) fn host(error: sandbox::Error) -> Abort {
    Abort::Host(error.to_string())
}

fn not_joined() -> Abort {
    Abort::Host("a bot was asked to move before it had joined the game".into())
}
