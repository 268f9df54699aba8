//! The seats that one program plays in one game.
//!
//! They start out together in one child, which is cheap. When that child is lost, each seat gets a new child to itself
//! and is rebuilt there by replaying its earlier requests. A seat is blamed only for what it is known to have done: if
//! a teammate or an earlier game could be the cause, the request is put again to the seat on its own.
//! In a language without contexts, each seat has a new child to itself from the start.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use crate::process::{Process, SLEEP_LIMIT, Trouble};
use crate::reply::{Outcome, Served};
use crate::wire::{self, Input, Seats};
use crate::{Answer, Error, MEMORY_CAP, Program, Reply, Sandbox, explain};

/// How many times something else may end a seat's child during one request before the game is given up.
const KILLS_BORNE: usize = 2;
/// A replayed request was in time once already, so it gets this many times its deadline.
const REPLAY_PATIENCE: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deadlines {
    pub load: Duration,
    pub turn: Duration,
}

/// One program's seats in one game, numbered from zero in the order that they were loaded.
pub struct Session {
    sandbox: Sandbox,
    program: Arc<Program>,
    deadlines: Deadlines,
    /// How many deadlines a move may take before its seat is retired.
    patience: u32,
    params: String,
    shared: Option<Process>,
    seats: Vec<Seat>,
    /// Every request so far. The last one is the open one.
    history: Vec<Request>,
}

struct Request {
    kind: i32,
    seats: Seats,
    input: Input,
}

struct Seat {
    home: Home,
    /// All of its answers so far, to tell whether a rebuilt seat is the same one.
    answers: DefaultHasher,
    slept: Duration,
    /// What it has made of the open request.
    reply: Reply,
}

enum Home {
    Shared,
    Alone(Box<Process>),
    /// To be rebuilt when it is next asked.
    Lost,
    Retired,
}

impl Session {
    /// `deadlines` are the game's own. A slower runtime stretches them.
    pub fn open(sandbox: &Sandbox, program: Arc<Program>, deadlines: Deadlines) -> Result<Self, Error> {
        let stretch = |deadline: Duration, times| deadline.min(Duration::from_secs(u32::MAX.into())) * times;
        let times = sandbox.runtime(program.language())?.allowance();
        Ok(Self {
            sandbox: sandbox.clone(),
            shared: program.language().has_contexts().then(|| sandbox.lease(&program)).transpose()?,
            program,
            deadlines: Deadlines { load: stretch(deadlines.load, times), turn: stretch(deadlines.turn, times) },
            patience: 1,
            params: "{}".into(),
            seats: Vec::new(),
            history: Vec::new(),
        })
    }

    /// Lets a move that ends within twice its deadline cost only that turn.
    pub fn forgive_lateness(&mut self) {
        self.patience = 2;
    }

    /// Gives the seats that are loaded from now on this JSON object as their global `params`.
    pub fn set_params(&mut self, params: String) {
        self.params = params;
    }

    /// The deadlines in force on this runtime.
    pub fn deadlines(&self) -> Deadlines {
        self.deadlines
    }

    /// Adds a seat, and runs the bot's file in it. `seed` starts its random numbers; `setup` is JSON for the adapter.
    pub fn load(&mut self, seed: u32, setup: String) -> Result<Reply, Error> {
        let seat = self.seats.len();
        if seat == wire::MAX_SEATS {
            return Err(Error(format!("one bot can play at most {} seats of a game", wire::MAX_SEATS)));
        }
        let home = if self.shared.is_some() { Home::Shared } else { Home::Lost };
        self.seats.push(Seat { home, answers: DefaultHasher::new(), slept: Duration::ZERO, reply: Reply::default() });
        let input = Input { words: vec![seed.cast_signed()], text: format!("[{setup},{}]", self.params) };
        self.begin(Request { kind: wire::LOAD, seats: Seats::only(seat), input });
        Ok(self.replies()?.next().unwrap_or_default().1)
    }

    /// Puts one input to each of `seats`, without waiting. [`replies`](Self::replies) must be the next call.
    pub fn ask(&mut self, seats: impl IntoIterator<Item = usize>, input: Input) {
        let seats = seats.into_iter().filter(|&seat| seat < self.seats.len()).collect();
        self.begin(Request { kind: wire::TURN, seats, input });
    }

    /// Waits for the seats that were last asked, and gives each with its reply.
    pub fn replies(&mut self) -> Result<impl Iterator<Item = (usize, Reply)>, Error> {
        let asked = self.history.last().map(|request| request.seats).unwrap_or_default();
        self.check_time()?;
        let mut waiting = asked;
        self.collect_shared(&mut waiting);
        for seat in waiting.iter() {
            self.collect_alone(seat)?;
        }
        Ok(asked.iter().map(|seat| (seat, std::mem::take(&mut self.seats[seat].reply))))
    }

    fn check_time(&self) -> Result<(), Error> {
        if self.sandbox.is_out_of_time() { Err(Error("its time is up".into())) } else { Ok(()) }
    }

    fn begin(&mut self, request: Request) {
        let seats = request.seats;
        self.history.push(request);
        self.send_shared(seats);
    }

    fn sharing(&self, seats: Seats) -> Seats {
        seats.iter().filter(|&seat| matches!(self.seats[seat].home, Home::Shared)).collect()
    }

    fn send_shared(&mut self, seats: Seats) {
        let seats = self.sharing(seats);
        if let (Some(process), Some(request), 1..) = (&mut self.shared, self.history.last(), seats.len()) {
            process.send(request.kind, seats, &request.input);
        }
    }

    /// Settles as many of `waiting` as the shared child can be trusted for, and takes them off.
    fn collect_shared(&mut self, waiting: &mut Seats) {
        let (deadline, cutoff) = (self.deadline(), self.cutoff());
        while let asked = self.sharing(*waiting)
            && let (Some(first), Some(process)) = (asked.iter().next(), &mut self.shared)
        {
            // Among several, only a reply tells which seat was slow, so a late one is worth waiting for.
            let limit = if asked.len() == 1 { cutoff } else { cutoff * 2 };
            let received = process.receive(asked.len(), limit);
            // Near the cap, the collector's work on what others hold can make any seat late.
            let is_crowded = || process.growth() > MEMORY_CAP / 2;
            let is_doubtful = |served: &Served| match &served.outcome {
                Outcome::Thrown(thrown) if thrown.is_failed_allocation() => true,
                _ => served.used > deadline && is_crowded(),
            };
            match received {
                Ok(served) if !served.iter().any(is_doubtful) => {
                    for (seat, served) in asked.iter().zip(served) {
                        self.settle(seat, served);
                        waiting.remove(seat);
                    }
                    self.send_shared(*waiting);
                }
                Err(trouble @ (Trouble::Overran | Trouble::Slept)) if asked.len() == 1 && !is_crowded() => {
                    self.retire(first, &trouble);
                    self.scatter();
                }
                _ => self.scatter(),
            }
        }
    }

    /// Gives the shared child up.
    fn scatter(&mut self) {
        self.shared = None;
        for seat in self.seats.iter_mut().filter(|seat| matches!(seat.home, Home::Shared)) {
            seat.home = Home::Lost;
        }
    }

    /// Settles the open request for a seat in a child of its own, where whatever happens is its own doing.
    fn collect_alone(&mut self, seat: usize) -> Result<(), Error> {
        for _ in 0..=KILLS_BORNE {
            self.check_time()?;
            let process = match std::mem::replace(&mut self.seats[seat].home, Home::Retired) {
                Home::Retired => return Ok(()),
                Home::Alone(process) => Ok(process),
                Home::Lost | Home::Shared => self.rebuild(seat)?,
            };
            let (open, cutoff) = (&self.history[self.history.len() - 1], self.cutoff());
            let was_rebuilt = process.is_ok();
            match process.and_then(|mut process| Ok((exchange(&mut process, seat, open, cutoff)?, process))) {
                Err(Trouble::Killed) => {
                    self.seats[seat].home = Home::Lost;
                    continue;
                }
                Ok((served, process)) => {
                    self.seats[seat].home = Home::Alone(process);
                    self.settle(seat, served);
                }
                Err(trouble) if was_rebuilt => self.retire(seat, &trouble),
                Err(_) => self.seats[seat].reply.faults.push(explain::not_rebuilt(&self.program)),
            }
            return Ok(());
        }
        Err(Error(format!("something else on this machine keeps ending the process of {}", self.program.file_name)))
    }

    /// A new child, in which the seat has been through all of its requests but the open one.
    fn rebuild(&mut self, seat: usize) -> Result<Result<Box<Process>, Trouble>, Error> {
        let mut process = Box::new(self.sandbox.lease_unused(&self.program)?);
        let mut answers = DefaultHasher::new();
        for request in self.history[..self.history.len() - 1].iter().filter(|request| request.seats.contains(seat)) {
            match exchange(&mut process, seat, request, self.deadline_for(request) * REPLAY_PATIENCE) {
                Ok(served) if request.kind == wire::LOAD && served.outcome != Outcome::Loaded => {
                    return Ok(Err(Trouble::Crashed));
                }
                Ok(served) => digest(&served.outcome, &mut answers),
                Err(trouble) => return Ok(Err(trouble)),
            }
        }
        let seat = &mut self.seats[seat];
        if answers.finish() != seat.answers.finish() {
            seat.reply.faults.push(explain::rebuilt_differently(&self.program));
            seat.answers = answers;
        }
        Ok(Ok(process))
    }

    /// Judges what a seat made of the open request.
    fn settle(&mut self, index: usize, Served { outcome, log, used, slept }: Served) {
        let (is_loading, deadline, cutoff) = (self.is_loading(), self.deadline(), self.cutoff());
        let seat = &mut self.seats[index];
        seat.reply.log = log;
        seat.reply.used = Some(used);
        // A single nap may be no more than the child waking up.
        seat.slept += if slept > self.deadlines.turn.min(Duration::from_millis(100)) { slept } else { Duration::ZERO };
        if outcome == Outcome::OutOfMemory {
            return self.retire(index, &Trouble::OutOfMemory);
        } else if used > cutoff {
            return self.retire(index, &Trouble::Overran);
        } else if seat.slept > SLEEP_LIMIT.max(deadline) {
            return self.retire(index, &Trouble::Slept);
        }
        digest(&outcome, &mut seat.answers);
        match outcome {
            Outcome::Exited(exit) => {
                seat.reply.faults.push(explain::exited(&self.program, &exit, is_loading));
                seat.home = Home::Retired;
            }
            _ if used > deadline => seat.reply.faults.push(explain::late(&self.program, deadline)),
            Outcome::Loaded if is_loading => {}
            other if is_loading => {
                seat.reply.faults.push(explain::failed_load(&self.program, &other));
                seat.home = Home::Retired;
            }
            Outcome::Choice(choice) if choice < self.program.choices.len() => {
                seat.reply.answer = Some(Answer::Choice(choice));
            }
            Outcome::Json(json) => seat.reply.answer = Some(Answer::Json(json)),
            other => seat.reply.faults.push(explain::failed_turn(&self.program, &other)),
        }
    }

    fn retire(&mut self, index: usize, trouble: &Trouble) {
        let cutoff = self.cutoff();
        let fault = explain::retired(&self.program, trouble, cutoff, self.is_loading());
        let seat = &mut self.seats[index];
        seat.home = Home::Retired;
        // That it was rebuilt differently on the way here no longer matters.
        seat.reply.faults = vec![fault];
        if *trouble == Trouble::Overran {
            seat.reply.used.get_or_insert(cutoff);
        }
    }

    fn is_loading(&self) -> bool {
        self.history.last().is_some_and(|request| request.kind == wire::LOAD)
    }

    /// The deadline of the open request.
    fn deadline(&self) -> Duration {
        self.history.last().map_or(self.deadlines.turn, |request| self.deadline_for(request))
    }

    /// The time after which the open request retires a seat.
    fn cutoff(&self) -> Duration {
        if self.is_loading() { self.deadline() } else { self.deadline() * self.patience }
    }

    fn deadline_for(&self, request: &Request) -> Duration {
        if request.kind == wire::LOAD { self.deadlines.load } else { self.deadlines.turn }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let alone = self.seats.drain(..).filter_map(|seat| match seat.home {
            Home::Alone(process) => Some(*process),
            _ => None,
        });
        // A child that still owes a reply would give it to the next game.
        for process in alone.chain(self.shared.take()).filter(Process::is_idle) {
            self.sandbox.give_back(process, &self.program);
        }
    }
}

fn exchange(process: &mut Process, seat: usize, request: &Request, limit: Duration) -> Result<Served, Trouble> {
    process.send(request.kind, Seats::only(seat), &request.input);
    process.receive(1, limit)?.pop().ok_or(Trouble::Crashed)
}

/// Only what the game can see counts: the wording of a fault does not.
fn digest(outcome: &Outcome, answers: &mut DefaultHasher) {
    match outcome {
        Outcome::Choice(choice) => choice.hash(answers),
        Outcome::Json(json) => json.hash(answers),
        _ => usize::MAX.hash(answers),
    }
}
