//! One child process, and the watch that is kept on it from outside.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};

use crate::memory::{self, KillWatch};
use crate::meter::Meter;
use crate::reply::Served;
use crate::wire::{self, Input, SLICE, Seats};
use crate::{Clock, ENGINE_ROOM, MEMORY_CAP, confine, cores};

/// How long a seat may sleep in a game, which costs it no CPU time.
pub(crate) const SLEEP_LIMIT: Duration = Duration::from_secs(10);
/// How often a child that has not answered is looked at.
const NAP: Duration = Duration::from_millis(20);
const START_LIMIT: Duration = Duration::from_secs(30);
/// A child that is filling its memory gets this much longer, so that its fault names the real cause.
const HOARDING_GRACE: Duration = Duration::from_secs(2);
/// And this much while it gains a step in each stride, since some machines are slow to hand out memory.
const GROWING_GRACE: Duration = Duration::from_secs(6);
const GROWING_STEP: u64 = 2 << 20;
const GROWING_STRIDE: Duration = Duration::from_millis(100);
/// How far a reading of the CPU clock can exceed what the last request took, since it moves in ticks.
const CLOCK_ERROR: Duration = Duration::from_millis(20);
const MAX_REPLY_BYTES: usize = 16 << 20;
const KEPT_STDERR_BYTES: usize = 16 << 10;
/// What the engines and their allocators say, in lower case, as they run out of memory.
const OUT_OF_MEMORY: [&str; 7] =
    ["out of memory", " oom", "bad_alloc", "allocation fail", "invalid size", "invalid table size", "enomem"];

/// Why a child gave no reply. It is of no more use afterwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Trouble {
    Overran,
    Slept,
    OutOfMemory,
    /// It crashed, or broke the protocol.
    Crashed,
    /// Something else on this machine ended it.
    Killed,
}

pub(crate) struct Process {
    child: Child,
    requests: PipeWriter,
    /// Held so that writing to a dead child cannot raise `SIGPIPE`.
    _requests_reader: PipeReader,
    replies: PipeReader,
    stderr: PipeReader,
    last_words: Vec<u8>,
    outbox: Vec<u8>,
    inbox: Vec<u8>,
    sent: Instant,
    owes_reply: bool,
    slept: Duration,
    /// Its growth at its last step in this request, and the time that it had used by then.
    last_step: Option<(u64, Duration)>,
    clock: Clock,
    meter: Option<Meter>,
    /// The last reading of the CPU clock, and when it was taken.
    reading: (Duration, Instant),
    size_at_start: u64,
    kills: KillWatch,
    /// After this, nobody waits for its replies.
    pub give_up_at: Option<Instant>,
    /// Whether the bot can reach the code that times it.
    pub may_understate: bool,
}

impl Process {
    /// The child dies with the calling thread: see `Pool`.
    pub fn spawn(mut command: Command, clock: Clock) -> io::Result<Self> {
        let (requests_reader, requests) = io::pipe()?;
        let (replies, replies_writer) = io::pipe()?;
        let (stderr, stderr_writer) = io::pipe()?;
        // Neither side may ever block on the other's standard error, nor we on a child that has stopped reading.
        for end in [requests.as_fd(), stderr.as_fd(), stderr_writer.as_fd()] {
            rustix::io::ioctl_fionbio(end, true)?;
        }
        // In a group of its own, the child does not take the terminal's Ctrl-C for a crash.
        command.stdin(requests_reader.try_clone()?).stdout(replies_writer).stderr(stderr_writer).process_group(0);
        let now = Instant::now();
        Ok(Self {
            child: command.spawn()?,
            requests,
            _requests_reader: requests_reader,
            replies,
            stderr,
            last_words: Vec::new(),
            outbox: Vec::new(),
            inbox: Vec::new(),
            sent: now,
            owes_reply: true,
            slept: Duration::ZERO,
            last_step: None,
            clock,
            meter: None,
            reading: (Duration::ZERO, now),
            size_at_start: 0,
            kills: KillWatch::start(),
            give_up_at: None,
            may_understate: false,
        })
    }

    /// Waits for the engine to start, and then caps its memory. An error holds what the child said.
    pub fn boot(&mut self) -> Result<(), String> {
        memory::offer_first(&self.child);
        self.read_reply(START_LIMIT).map_err(|_| self.last_words())?;
        self.meter = Meter::open(self.child.id());
        if let Some(size) = self.meter.as_ref().and_then(Meter::size) {
            self.size_at_start = size;
            let limit = size + MEMORY_CAP + ENGINE_ROOM;
            confine::cap_memory(&self.child, limit).map_err(|error| format!("cannot cap its memory: {error}"))?;
        }
        Ok(())
    }

    /// Clears the last game away. `program` is empty if the child has it already.
    pub fn start_game(&mut self, program: String) -> Result<(), String> {
        self.give_up_at = None;
        cores::bring_along(&self.child);
        self.send(wire::START, Seats::default(), &Input { words: Vec::new(), text: program });
        self.read_reply(START_LIMIT).map_err(|_| self.last_words())?;
        self.read_cpu_clock();
        Ok(())
    }

    /// Whatever goes wrong here, the next [`receive`](Self::receive) finds out.
    pub fn send(&mut self, kind: i32, seats: Seats, input: &Input) {
        wire::encode(&mut self.outbox, &[kind, seats.0.into()], &input.words, &input.text);
        self.sent = Instant::now();
        self.owes_reply = true;
        self.flush();
    }

    /// Waits until the child has served between one and `asked` seats, or has used more than `limit`.
    pub fn receive(&mut self, asked: usize, limit: Duration) -> Result<Vec<Served>, Trouble> {
        let length = self.read_reply(limit + SLICE)?;
        let mut seats = Served::parse(&self.inbox[..length]).filter(|seats| seats.len() <= asked).unwrap_or_default();
        let last = seats.last_mut().ok_or(Trouble::Crashed)?;
        last.slept = self.slept;
        // Less than a slice of CPU time is ever left unread, and a quick exchange costs no reading.
        if self.clock == Clock::Cpu && self.reading.1.elapsed() >= SLICE {
            let cpu = self.read_cpu_clock();
            // The clock of a thread that is still running lags by up to a scheduler tick, so short times stay as they are.
            last.used = last.used.min(cpu.unwrap_or(Duration::MAX).max(SLICE));
            if self.may_understate {
                last.used = last.used.max(cpu.unwrap_or_default().saturating_sub(CLOCK_ERROR));
            }
        }
        Ok(seats)
    }

    /// How many bytes the child has gained since it started, garbage included.
    pub fn growth(&self) -> u64 {
        self.meter.as_ref().and_then(Meter::size).unwrap_or(0).saturating_sub(self.size_at_start)
    }

    pub fn is_idle(&self) -> bool {
        !self.owes_reply
    }

    pub fn is_metered(&self) -> bool {
        self.meter.is_some()
    }

    fn flush(&mut self) {
        if let Ok(count) = self.requests.write(&self.outbox) {
            self.outbox.drain(..count);
        }
    }

    /// Fills the inbox with one message, and gives its length.
    fn read_reply(&mut self, limit: Duration) -> Result<usize, Trouble> {
        (self.slept, self.last_step) = (Duration::ZERO, None);
        let mut filled = 0;
        loop {
            let length = wire::length(&self.inbox[..filled]).unwrap_or(wire::HEADER_BYTES);
            if filled >= length {
                self.owes_reply = false;
                return Ok(filled);
            } else if length > MAX_REPLY_BYTES {
                return Err(Trouble::Crashed);
            }
            if self.inbox.len() < length {
                self.inbox.resize(length.max(4096), 0);
            }
            self.wait_until_readable(limit)?;
            match self.replies.read(&mut self.inbox[filled..]) {
                Ok(count @ 1..) => filled += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                _ => return Err(self.cause_of_death()),
            }
        }
    }

    fn wait_until_readable(&mut self, limit: Duration) -> Result<(), Trouble> {
        const TIMEOUT: Timespec = Timespec { tv_sec: 0, tv_nsec: NAP.as_nanos() as _ };
        let mut overran = false;
        loop {
            let mut ends = [PollFd::new(&self.replies, PollFlags::IN), PollFd::new(&self.requests, PollFlags::OUT)];
            let watched = if self.outbox.is_empty() { 1 } else { 2 };
            let ready =
                poll(&mut ends[..watched], Some(if overran { &Timespec { tv_sec: 0, tv_nsec: 0 } } else { &TIMEOUT }));
            match ready {
                _ if !ends[0].revents().is_empty() => return Ok(()),
                // The verdict waits for one more look at the pipe, in case it was this thread that was held up.
                _ if overran => return Err(Trouble::Overran),
                Ok(0) => overran = self.has_overrun(limit)?,
                _ => self.flush(),
            }
        }
    }

    /// Looks at a child that has been silent for another nap.
    fn has_overrun(&mut self, limit: Duration) -> Result<bool, Trouble> {
        if self.give_up_at.is_some_and(|at| at <= Instant::now()) {
            return Err(Trouble::Killed);
        }
        let used = match self.meter.as_ref().filter(|_| self.clock == Clock::Cpu) {
            Some(meter) => {
                // Counted in naps, so that neither a busy machine nor a suspended one looks like a sleeping bot.
                self.slept += if meter.is_asleep() { NAP } else { Duration::ZERO };
                meter.cpu().unwrap_or_default().saturating_sub(self.reading.0)
            }
            None => self.sent.elapsed(),
        };
        if self.slept > SLEEP_LIMIT.max(limit) {
            return Err(Trouble::Slept);
        }
        Ok(used > limit + self.grace(used))
    }

    /// The extra time of a child that has used `used` on this request, and may be filling its memory.
    fn grace(&mut self, used: Duration) -> Duration {
        let growth = self.growth();
        let (size, at) = self.last_step.get_or_insert((growth, Duration::ZERO));
        if growth >= *size + GROWING_STEP {
            (*size, *at) = (growth, used);
        }
        if !at.is_zero() && used.saturating_sub(*at) < GROWING_STRIDE {
            GROWING_GRACE
        } else if growth >= MEMORY_CAP / 8 {
            HOARDING_GRACE
        } else {
            Duration::ZERO
        }
    }

    /// The CPU time used since the last reading.
    fn read_cpu_clock(&mut self) -> Option<Duration> {
        let cpu = self.meter.as_ref()?.cpu()?;
        let (before, _) = std::mem::replace(&mut self.reading, (cpu, Instant::now()));
        Some(cpu.saturating_sub(before))
    }

    /// Called once the child has closed its end of the pipe.
    fn cause_of_death(&mut self) -> Trouble {
        let (was_alive, said) = (self.is_alive(), self.last_words().to_lowercase());
        let signal = self.child.wait().ok().and_then(|status| status.signal()).and_then(Signal::from_named_raw);
        match signal {
            _ if OUT_OF_MEMORY.iter().any(|words| said.contains(words)) => Trouble::OutOfMemory,
            _ if was_alive => Trouble::Crashed,
            Some(Signal::KILL) if self.kills.has_seen_a_kill() => {
                memory::report_kill();
                Trouble::Killed
            }
            Some(Signal::KILL | Signal::TERM | Signal::INT | Signal::HUP) => Trouble::Killed,
            _ => Trouble::Crashed,
        }
    }

    /// Stops the child, unless it is dying already. Without this, our own signal would pass for somebody else's.
    fn is_alive(&self) -> bool {
        let (pid, either) = (Pid::from_child(&self.child), WaitIdOptions::EXITED | WaitIdOptions::STOPPED);
        let change =
            kill_process(pid, Signal::STOP).and_then(|()| waitid(WaitId::Pid(pid), either | WaitIdOptions::NOWAIT));
        change.is_ok_and(|change| change.is_some_and(|change| change.stopped()))
    }

    /// Ends the child, and gives what it wrote to standard error.
    fn last_words(&mut self) -> String {
        self.end();
        // The pipe does not block, so this ends in an error as soon as it is empty.
        let _ = (&self.stderr).take(KEPT_STDERR_BYTES as u64).read_to_end(&mut self.last_words);
        match String::from_utf8_lossy(&self.last_words).trim() {
            "" => self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string()),
            said => said.to_owned(),
        }
    }

    fn end(&mut self) {
        // Both fail only if the child is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
