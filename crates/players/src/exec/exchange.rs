//! One turn: the question, and everything that a program writes until the turn closes.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use tiltyard_game::{FaultKind, Game, Json, Notes, Turn, json};
use tiltyard_protocol::{Code, Notice, Refusal};

use super::lines::Line;
use super::process::LINE_BYTES;
use super::seat::{GLANCE, Running};
use crate::TRIES;
use crate::wire_player::your_turn;

/// The most that a program may write to standard output in one turn.
const TURN_BYTES: u64 = 16 << 20;
/// How long a program that has closed its output is given to exit, so that the fault can say how it did.
const LAST_BREATH: Duration = Duration::from_secs(1);
/// The longest wait without a look at whether the program still lives.
const HEARTBEAT: Duration = Duration::from_millis(50);

pub(super) enum Reply<A> {
    Action(A),
    /// The program lives on, and its fault has been reported.
    Missed,
    /// It is gone or must be stopped. The words follow "the program".
    Ended(String),
}

pub(super) struct Exchange<'a, G: Game> {
    program: &'a mut Running,
    turn: &'a Turn<G>,
    deadline: Duration,
    notes: &'a mut Notes,
    /// When the turn's clock started, less any time that was free.
    opened: Instant,
    is_asked: bool,
    bytes_before: u64,
    illegal_moves: u32,
    /// What was wrong with the last line that was passed over, in case it was meant as the move.
    stray: Option<String>,
}

impl<'a, G: Game> Exchange<'a, G> {
    pub(super) fn new(program: &'a mut Running, turn: &'a Turn<G>, deadline: Duration, notes: &'a mut Notes) -> Self {
        let (opened, bytes_before) = (Instant::now(), program.process.output.bytes_read);
        Self { program, turn, deadline, notes, opened, is_asked: false, bytes_before, illegal_moves: 0, stray: None }
    }

    pub(super) fn run(mut self) -> io::Result<Reply<G::Action>> {
        let mut patience = Duration::ZERO;
        let reply = loop {
            // Both are noted before the pipes are read, so that what was written by then is seen by then.
            let (has_caught_up, is_overdue) = (self.program.process.input.unread() == 0, self.time_left().is_zero());
            self.wait(patience)?;
            if let Some(reply) = self.read_lines() {
                break reply;
            }
            if let Some(how) = self.ending()? {
                break Reply::Ended(how);
            }
            if is_overdue && (self.is_asked || !has_caught_up) {
                break self.miss();
            }
            if !self.is_asked && (has_caught_up || !self.program.is_behind) {
                self.ask();
            }
            patience = self.time_left().min(if self.is_ready() { HEARTBEAT } else { GLANCE });
        };
        self.notes.time(self.turn.seat, self.opened.elapsed());
        Ok(reply)
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_sub(self.opened.elapsed())
    }

    /// Whether the program is neither starting up nor busy with an earlier turn.
    fn is_ready(&self) -> bool {
        self.program.has_started && !self.program.is_behind
    }

    /// Waiting for a program to be ready comes out of its allowance first.
    fn wait(&mut self, patience: Duration) -> io::Result<()> {
        let was_ready = self.is_ready();
        self.program.pump(patience)?;
        if !was_ready {
            let free = self.opened.elapsed().min(self.program.allowance);
            self.program.allowance -= free;
            self.opened += free;
        }
        Ok(())
    }

    fn ask(&mut self) {
        (self.program.is_behind, self.is_asked, self.opened) = (false, true, Instant::now());
        self.program.send(&Notice::YourTurn(your_turn(self.turn, self.deadline)));
    }

    fn read_lines(&mut self) -> Option<Reply<G::Action>> {
        while let Some(line) = self.program.process.output.lines.pop() {
            let reply = self.read_move(&line).and_then(|wire| self.judge(&wire));
            if reply.is_some() {
                return reply;
            }
        }
        None
    }

    /// The move on a line. Anything else, such as a debug print, goes to the log and costs nothing.
    fn read_move(&mut self, line: &Line) -> Option<Json> {
        let is_object = !line.is_cut && line.text.trim_start().starts_with('{');
        let is_move = |wire: &Json| wire.get("action").is_some() && wire.get("type").is_none_or(|kind| kind == "move");
        let problem = match is_object.then(|| json::parse_small(&json::well_formed(&line.text))) {
            Some(Ok(wire)) if is_move(&wire) => return Some(wire),
            _ if line.is_cut => format!("was cut off at the limit of {} MiB ({LINE_BYTES} bytes)", LINE_BYTES >> 20),
            Some(Err(error)) => format!("is not valid JSON ({})", error.within_line()),
            _ => "is not a move with an \"action\"".to_owned(),
        };
        let shown = self.program.log_stray(&line.text);
        if is_object || line.is_cut {
            self.program.log_stray(&format!("(the line above was passed over, since it {problem})"));
        }
        self.stray = Some(format!("its last line on standard output {problem}: {shown}"));
        None
    }

    fn judge(&mut self, wire: &Json) -> Option<Reply<G::Action>> {
        let named = wire.get("turn_id").filter(|id| !id.is_null());
        if named.is_some_and(|id| id.as_u64().is_none_or(|id| id > self.turn.id)) {
            return self
                .refuse(Code::NotYourTurn, "a move's \"turn_id\" must be that of the open turn, or be left out");
        }
        if !self.is_asked || named.is_some_and(|id| id != self.turn.id) {
            // A late answer has already been reported, as a timeout.
            if !self.program.is_behind && named.is_none() {
                self.program.log_stray("(a move came when no turn was open; answer each your_turn once, and no event)");
            }
            return None;
        }
        self.program.has_started = true;
        match self.turn.parse(wire) {
            Ok(action) => Some(Reply::Action(action)),
            Err(illegal) => {
                // The refusal quotes the start of what is wrong, so a key has to go before it is cut short.
                let harmless = json::parse(&self.program.secrets.redact(&wire.to_string())).ok();
                let illegal = harmless.and_then(|wire| self.turn.parse(&wire).err()).unwrap_or(illegal);
                self.refuse(Code::IllegalMove, &illegal.0)
            }
        }
    }

    /// Tells the program what is wrong, and leaves the turn open.
    fn refuse(&mut self, code: Code, message: &str) -> Option<Reply<G::Action>> {
        self.notes.fault(self.turn.seat, FaultKind::Invalid, message);
        self.illegal_moves += 1;
        if self.illegal_moves == TRIES {
            return Some(Reply::Missed);
        }
        let error = Refusal { code, message: message.into(), turn_id: Some(self.turn.id) };
        self.program.process.input.send(&json::to_string(&tiltyard_protocol::Reply::Error(error)));
        None
    }

    fn miss(&mut self) -> Reply<G::Action> {
        let hint = match (self.program.has_started, self.program.process.output.lines.is_mid_line()) {
            (false, _) => "the program has not read its standard input",
            (true, true) => "end each move with a line break",
            (true, false) => {
                self.stray.as_deref().unwrap_or("answer sooner, and flush standard output after each move")
            }
        };
        if self.illegal_moves == 0 {
            let message = format!("no answer within the deadline of {} ms: {hint}", self.deadline.as_millis());
            self.notes.fault(self.turn.seat, FaultKind::Timeout, message);
        }
        Reply::Missed
    }

    /// Why the program can give no more answers, if that is so.
    fn ending(&mut self) -> io::Result<Option<String>> {
        if self.program.process.output.bytes_read - self.bytes_before > TURN_BYTES {
            return Ok(Some(format!("was stopped for writing over {} MiB in one turn", TURN_BYTES >> 20)));
        }
        let (is_mute, since) = (self.program.process.output.is_closed(), Instant::now());
        while is_mute && self.program.process.status().is_none() && since.elapsed() < LAST_BREATH {
            self.program.pump(GLANCE)?;
        }
        Ok(match self.program.process.status().map(|status| (status.code(), status.signal())) {
            // A shell reports its child's death by signal 9 as status 137.
            Some((Some(137), _) | (_, Some(9))) if self.program.kills.has_seen_a_kill() => {
                Some("was killed by the system, which ran out of memory".to_owned())
            }
            Some((Some(code), _)) => Some(format!("exited with status {code}")),
            Some((None, signal)) => Some(format!("was killed by signal {}", signal.unwrap_or_default())),
            None => is_mute.then(|| "closed its standard output".to_owned()),
        })
    }
}
