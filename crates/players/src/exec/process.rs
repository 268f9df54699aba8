//! A running program and its three pipes. Nothing here blocks for longer than it is told to.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};

use super::lines::Lines;
use super::secrets::WITHHELD;
use super::watchdog::Watchdog;
use crate::Program;
use crate::program::Snapshot;

/// The longest line that is read from standard output.
pub(super) const LINE_BYTES: usize = 1 << 20;
const LOG_LINE_BYTES: usize = 8 << 10;
/// A pipe's usual capacity, so that one read takes all that is waiting.
const CHUNK_BYTES: usize = 64 << 10;

pub(super) struct Process {
    child: Child,
    // Dropped after `Process::drop` has run.
    _watchdog: Watchdog,
    pub(super) input: Input,
    pub(super) output: Output,
    pub(super) errors: Output,
    status: Option<ExitStatus>,
}

impl Process {
    pub(super) fn start(program: &Program, snapshot: Option<&Snapshot>, seed: u64) -> io::Result<Self> {
        let watchdog = Watchdog::start()?;
        let (input, stdin) = Input::new()?;
        let (output, stdout) = Output::new(LINE_BYTES)?;
        let (errors, stderr) = Output::new(LOG_LINE_BYTES)?;
        let mut command = match snapshot.and_then(|snapshot| snapshot.enclosure.as_ref()) {
            Some(enclosure) => {
                // The shell may start no process, so it becomes the program.
                let mut command = shell(&format!("exec env {}", program.command.trim_start_matches("exec ")));
                enclosure.apply_to(&mut command);
                command
            }
            None => shell(&program.command),
        };
        if let Some(snapshot) = snapshot {
            command.current_dir(&snapshot.folder);
        }
        watchdog.watch(&mut command);
        let child = command
            .env("TILTYARD_SEED", seed.to_string())
            .env("TILTYARD_PARAMS", program.params.to_json())
            // Without it, a Python program that forgets to flush never answers.
            .env("PYTHONUNBUFFERED", "1")
            .stdin(stdin)
            .stdout(stdout)
            .stderr(stderr)
            .spawn()?;
        Ok(Self { child, _watchdog: watchdog, input, output, errors, status: None })
    }

    /// Waits up to `patience` for a pipe to be ready, then moves what can be moved.
    pub(super) fn pump(&mut self, patience: Duration) -> io::Result<()> {
        let readers = [&self.output.pipe, &self.errors.pipe].into_iter().flatten();
        let writer = self.input.pipe.iter().filter(|_| !self.input.queue.is_empty());
        let mut pipes: Vec<_> = readers.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        pipes.extend(writer.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
        match poll(&mut pipes, Some(&Timespec::try_from(patience).map_err(io::Error::other)?)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        // The exit is noted first and the log is read last, so that neither an answer nor its log line is missed.
        self.status = self.child.try_wait()?;
        self.input.flush();
        self.output.read()?;
        self.errors.read()?;
        if self.status.is_some() {
            self.output.lines.flush();
            self.errors.lines.flush();
        }
        Ok(())
    }

    /// How the program ended, if it had by the last [`pump`](Self::pump).
    pub(super) fn status(&self) -> Option<ExitStatus> {
        self.status
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(crate) fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script]);
    WITHHELD.iter().for_each(|key| _ = command.env_remove(key));
    command
}

/// The program's standard input.
pub(super) struct Input {
    pipe: Option<PipeWriter>,
    /// Our own copy of the program's end, which tells how much it has yet to read.
    far_end: PipeReader,
    /// What did not fit in the pipe.
    queue: VecDeque<u8>,
    sent: u64,
    is_ending: bool,
}

impl Input {
    fn new() -> io::Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        ioctl_fionbio(&writer, true)?;
        let far_end = reader.try_clone()?;
        Ok((Self { pipe: Some(writer), far_end, queue: VecDeque::new(), sent: 0, is_ending: false }, reader))
    }

    pub(super) fn send(&mut self, line: &str) {
        self.queue.extend(line.as_bytes());
        self.queue.push_back(b'\n');
        self.sent += line.len() as u64 + 1;
        self.flush();
    }

    /// Closes the pipe once all that was sent has gone into it.
    pub(super) fn end(&mut self) {
        self.is_ending = true;
        self.flush();
    }

    pub(super) fn unread(&self) -> u64 {
        self.queue.len() as u64 + ioctl_fionread(&self.far_end).unwrap_or(0)
    }

    pub(super) fn was_ever_read(&self) -> bool {
        self.unread() < self.sent
    }

    /// A write can fail only for want of room, since `far_end` keeps the pipe open.
    fn flush(&mut self) {
        while let Some(pipe) = self.pipe.as_mut().filter(|_| !self.queue.is_empty()) {
            let Ok(written @ 1..) = pipe.write(self.queue.as_slices().0) else { return };
            self.queue.drain(..written);
        }
        if self.is_ending {
            self.pipe = None;
        }
    }
}

/// The program's standard output or standard error.
pub(super) struct Output {
    pipe: Option<PipeReader>,
    chunk: Box<[u8]>,
    pub(super) lines: Lines,
    pub(super) bytes_read: u64,
}

impl Output {
    fn new(line_bytes: usize) -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        ioctl_fionbio(&reader, true)?;
        let chunk = vec![0; CHUNK_BYTES].into();
        Ok((Self { pipe: Some(reader), chunk, lines: Lines::new(line_bytes), bytes_read: 0 }, writer))
    }

    pub(super) fn is_closed(&self) -> bool {
        self.pipe.is_none()
    }

    fn read(&mut self) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else { return Ok(()) };
        match pipe.read(&mut self.chunk) {
            Ok(0) => {
                self.lines.flush();
                self.pipe = None;
            }
            Ok(count) => {
                self.lines.feed(&self.chunk[..count]);
                self.bytes_read += count as u64;
            }
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
