//! Plays all of one bot's seats in one game, in the sandbox.

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use tiltyard_game::script::Scripted;
use tiltyard_game::{Abort, FaultKind, Illegal, Notes, Place, Player, Seat, Turn, json};
use tiltyard_protocol::{Code, Notice, Refusal};
use tiltyard_sandbox::memory::{self, KillWatch};
use tiltyard_sandbox::{self as sandbox, Answer, Deadlines, Input, Program, Reply, Sandbox, Session};

use crate::wire_player::your_turn;
use crate::{Bot, Language, TRIES};

pub struct BotPlayer<G> {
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

impl<G: Scripted> BotPlayer<G> {
    /// `deadline` is the time for one move, which QuickJS stretches. By default it is the game's own.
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
        let input = match G::words(&batch[0].view) {
            Some(words) => Input { words, text: String::new() },
            None => text_input(&Notice::YourTurn(your_turn(batch[0], self.deadline()))),
        };
        self.ask(batch, input)
    }

    fn ask(&mut self, batch: &[&Turn<G>], input: Input) -> Result<(), Abort> {
        let seats = batch.iter().filter_map(|turn| self.seats.iter().position(|&seat| seat == turn.seat));
        self.session.as_mut().ok_or_else(not_joined)?.ask(seats, input);
        Ok(())
    }

    /// The answer to a turn of a bot that is given `your_turn`. As for any agent, the turn stays open after an illegal
    /// move: the bot is called again with the error, and its tries share the deadline.
    fn answer_with_tries(&mut self, turn: &Turn<G>, notes: &mut Notes) -> Result<Option<G::Action>, Abort> {
        let (deadline, failure) = (self.deadline(), self.failure());
        let (mut total, mut refused, mut action) = (None, Vec::new(), None);
        while let Some((_, reply)) = self.next_reply(failure)? {
            total = reply.used.map(|used| used + total.unwrap_or_default()).or(total);
            let left = deadline.saturating_sub(total.unwrap_or_default());
            let why = match note(turn.seat, Reply { used: None, ..reply }, notes).map(|answer| read(turn, answer)) {
                Some(Ok(_)) if left.is_zero() && !refused.is_empty() => {
                    let millis = deadline.as_millis();
                    let message = format!("{} mended its move after the deadline of {millis} ms", self.bot.file_name);
                    notes.fault(turn.seat, FaultKind::Timeout, message);
                    break;
                }
                Some(Err(why)) => why,
                settled => {
                    action = settled.and_then(Result::ok);
                    break;
                }
            };
            // A bot that does not read the error repeats itself, and that is one mistake.
            if !refused.contains(&why.0) {
                note_illegal(&self.bot, turn.seat, &why, notes);
            }
            refused.push(why.0.clone());
            if refused.len() == TRIES as usize || left.is_zero() {
                break;
            }
            let error = Refusal { code: Code::IllegalMove, message: why.0, turn_id: Some(turn.id) };
            let mut again = serde_json::json!(Notice::YourTurn(your_turn(turn, left)));
            again["error"] = serde_json::json!(error);
            self.ask(&[turn], text_input(&again))?;
        }
        total.into_iter().for_each(|total| notes.time(turn.seat, total));
        Ok(action)
    }

    fn next_reply(&mut self, failure: impl Fn(sandbox::Error) -> Abort) -> Result<Option<(usize, Reply)>, Abort> {
        Ok(self.session.as_mut().ok_or_else(not_joined)?.replies().map_err(failure)?.next())
    }
}

fn text_input(message: &impl serde::Serialize) -> Input {
    Input { words: Vec::new(), text: json::to_string(message) }
}

impl<G: Scripted> Player<G> for BotPlayer<G> {
    fn join(&mut self, places: &[Place<G>], notes: &mut Notes) -> Result<(), Abort> {
        let program = Program {
            file_name: self.bot.file_name.to_string(),
            source: self.bot.text.to_string(),
            adapter: match self.bot.language() {
                Language::JavaScript => G::ADAPTER,
                Language::Python => G::PYTHON_ADAPTER,
            },
            choices: G::CHOICES,
            libraries: G::LIBRARIES,
            inherited_libraries: G::INHERITED_LIBRARIES,
        };
        let failure = self.failure();
        let deadlines = Deadlines { load: G::LOAD_DEADLINE, turn: self.deadline };
        let session = self.session.insert(Session::open(&self.sandbox, Arc::new(program), deadlines).map_err(failure)?);
        session.set_params(self.bot.params.to_json());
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
        for (number, batch) in Self::batches(turns).enumerate() {
            if !std::mem::take(&mut self.is_prompted) {
                self.send(batch)?;
            }
            if let ([turn], true) = (batch, G::TURN_STAYS_OPEN) {
                actions[number] = self.answer_with_tries(turn, notes)?;
                continue;
            }
            for (index, reply) in self.session.as_mut().ok_or_else(not_joined)?.replies().map_err(failure)? {
                let seat = self.seats[index];
                let Some(at) = turns.iter().position(|turn| turn.seat == seat) else { continue };
                match note(seat, reply, notes).map(|answer| read(turns[at], answer)).transpose() {
                    Ok(action) => actions[at] = action,
                    Err(why) => note_illegal(&self.bot, seat, &why, notes),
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

fn note_illegal(bot: &Bot, seat: Seat, why: &Illegal, notes: &mut Notes) {
    notes.fault(seat, FaultKind::Invalid, format!("{} made an illegal move: {why}", bot.file_name));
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
