//! One seat's program from its start to its end: what it is told, and what its failures cost.

use std::borrow::Cow;
use std::io;
use std::time::{Duration, Instant};

use serde_json::json;
use tiltyard_game::{FaultKind, Game, Json, Log, Notes, Seat, SeenEvent, Turn, json, text};
use tiltyard_protocol::{Event, LOCAL_MATCH, Notice, Numbered};
use tiltyard_sandbox::memory::KillWatch;

use super::exchange::{Exchange, Reply};
use super::process::Process;
use super::secrets::Secrets;
use crate::Program;
use crate::program::Snapshot;

/// The time in one game that a program may spend starting, or catching up after a late answer, free of charge.
const ALLOWANCE: Duration = Duration::from_secs(10);
/// The most that a program may leave unread.
const UNREAD_BYTES: u64 = 16 << 20;
/// How often to look for what no pipe announces: an exit, or input being read.
pub(super) const GLANCE: Duration = Duration::from_millis(2);

pub(super) struct ProgramSeat {
    pub(super) seat: Seat,
    deadline: Duration,
    state: State,
}

enum State {
    Running(Box<Running>),
    NeverStarted,
    /// Each turn that this costs is counted as the same fault.
    Ended(String),
}

/// A live process, and where the conversation with it stands.
pub(super) struct Running {
    pub(super) process: Process,
    seat: Seat,
    pub(super) secrets: Secrets,
    /// Whether it has shown any sign of running: it has read something, or answered.
    pub(super) has_started: bool,
    /// Whether its last turn closed without an answer, which may still be on its way.
    pub(super) is_behind: bool,
    pub(super) allowance: Duration,
    /// The last line of its log, which often says why it ended.
    last_words: String,
    /// What it has logged since its last turn ended.
    log: Log,
    seq: u64,
    is_confined: bool,
    pub(super) kills: KillWatch,
}

impl ProgramSeat {
    pub(super) fn start(
        program: &Program,
        snapshot: Option<&Snapshot>,
        seat: Seat,
        seed: u64,
        deadline: Duration,
    ) -> io::Result<Self> {
        let running = Running {
            process: Process::start(program, snapshot, seed)?,
            seat,
            has_started: false,
            is_behind: false,
            allowance: ALLOWANCE,
            last_words: String::new(),
            log: Log::default(),
            secrets: Secrets::of(&program.command),
            seq: 0,
            is_confined: snapshot.is_some_and(|snapshot| snapshot.enclosure.is_some()),
            kills: KillWatch::start(),
        };
        Ok(Self { seat, deadline, state: State::Running(Box::new(running)) })
    }

    pub(super) fn tell(&mut self, event: &SeenEvent) {
        if let State::Running(program) = &mut self.state {
            program.tell(&event.event, &event.payload, event.text.as_deref());
        }
    }

    pub(super) fn ask<G: Game>(&mut self, turn: &Turn<G>, notes: &mut Notes) -> io::Result<Option<G::Action>> {
        if let State::Running(program) = &mut self.state {
            let reply = match program.process.input.unread() {
                0..=UNREAD_BYTES => Exchange::new(program, turn, self.deadline, notes).run()?,
                _ => Reply::Ended(format!("was stopped for leaving over {} MiB of input unread", UNREAD_BYTES >> 20)),
            };
            program.file_log(notes);
            match reply {
                Reply::Action(action) => return Ok(Some(action)),
                Reply::Missed => program.fall_behind(turn.id),
                Reply::Ended(how) if program.has_started => self.state = State::Ended(program.obituary(&how)),
                Reply::Ended(how) => {
                    notes.fault(
                        self.seat,
                        FaultKind::Load,
                        program.obituary(&format!("{how} before it read anything")),
                    );
                    self.state = State::NeverStarted;
                }
            }
        }
        if let State::Ended(message) = &self.state {
            notes.fault(self.seat, FaultKind::Crash, message);
        }
        Ok(None)
    }

    pub(super) fn end_input(&mut self) {
        if let State::Running(program) = &mut self.state {
            program.process.input.end();
        }
    }

    /// Gives the program `until` to exit, keeps the rest of its log, and kills whatever is left of it.
    pub(super) fn finish(self, until: Instant, notes: &mut Notes) {
        let State::Running(mut program) = self.state else { return };
        while program.pump(GLANCE).is_ok() && program.process.status().is_none() && Instant::now() < until {
            while program.process.output.lines.pop().is_some() {}
        }
        program.file_log(notes);
    }
}

impl Running {
    /// Sends one of the protocol's numbered messages.
    pub(super) fn send(&mut self, notice: &Notice) {
        self.seq += 1;
        self.process.input.send(&json::to_string(&Numbered { notice, seq: self.seq }));
    }

    fn tell(&mut self, event: &str, payload: &Json, text: Option<&str>) {
        let (event, payload, text) = (event.into(), Cow::Owned(json::to_raw(payload)), text.map(Cow::from));
        self.send(&Notice::Event(Event { match_id: LOCAL_MATCH.into(), event, payload, text }));
    }

    /// The event doubles as a marker: whatever the program wrote before reading it belongs to a closed turn.
    fn fall_behind(&mut self, turn_id: u64) {
        if !std::mem::replace(&mut self.is_behind, true) {
            self.tell("turn_closed", &json!({"turn_id": turn_id}), None);
        }
    }

    /// Moves bytes both ways, and logs what came on standard error.
    pub(super) fn pump(&mut self, patience: Duration) -> io::Result<()> {
        self.process.pump(patience)?;
        self.has_started = self.has_started || self.process.input.was_ever_read();
        while let Some(line) = self.process.errors.lines.pop() {
            let line = self.secrets.redact(&line.text);
            self.log.push(0, &line);
            if is_last_word(&line) {
                self.last_words = line.into_owned();
            }
        }
        Ok(())
    }

    /// Logs a line of standard output that is no move. Returns it as it may be shown.
    pub(super) fn log_stray(&mut self, line: &str) -> String {
        let line = self.secrets.redact(line);
        self.log.push(0, &line);
        text::shorten(&line, 100).into_owned()
    }

    fn file_log(&mut self, notes: &mut Notes) {
        std::mem::take(&mut self.log).into_lines().into_iter().for_each(|line| notes.log(self.seat, line.text));
    }

    fn obituary(&self, how: &str) -> String {
        let program = if self.is_confined { "the confined program" } else { "the program" };
        match self.last_words.trim() {
            "" => format!("{program} {how}"),
            words => format!("{program} {how}; its log ends: {}", text::shorten(words, 300)),
        }
    }
}

/// Node follows an error with its stack, its fields and its own version, and Rust with a hint. None says what went wrong.
fn is_last_word(line: &str) -> bool {
    let is_trailer = ["Node.js v", "note: run with `RUST_BACKTRACE"].iter().any(|start| line.starts_with(start));
    !is_trailer && !line.starts_with([' ', '\t', '}']) && !line.is_empty()
}
