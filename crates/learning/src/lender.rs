//! A `tiltyard lend` process, which runs the players that need a sandbox.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use tiltyard_game::lending::{Answer, Moves, Request};
use tiltyard_game::{Json, Notes, PlayerInfo, json};

use crate::{Error, Interrupt};

/// The longest wait without a look at whether to stop.
const PATIENCE: Duration = Duration::from_millis(50);

pub(crate) struct Lender {
    child: Child,
    line: BufReader<UnixStream>,
    players: Vec<Option<PlayerInfo>>,
}

impl Lender {
    pub fn start(binary: &Path, game: &str, lent: Vec<Option<String>>, interrupt: Interrupt) -> Result<Self, Error> {
        let mut lender = Self::spawn(binary, game).map_err(|cause| {
            Error::Failed(format!("cannot start {} for the house players: {cause}", binary.display()))
        })?;
        lender.send(&Request::Seat(lent))?;
        match lender.receive(interrupt)? {
            Answer::Players(players) => lender.players = players,
            Answer::Failure(why) => return Err(Error::Invalid(why)),
            Answer::Moves(..) => return Err(lost("it answered out of turn")),
        }
        Ok(lender)
    }

    fn spawn(binary: &Path, game: &str) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(PATIENCE))?;
        let (input, output) = (OwnedFd::from(theirs.try_clone()?), OwnedFd::from(theirs));
        // In a group of its own, it outlives a Ctrl-C that the user's program handles.
        let child = Command::new(binary).args(["lend", game]).stdin(input).stdout(output).process_group(0).spawn()?;
        Ok(Self { child, line: BufReader::new(ours), players: Vec::new() })
    }

    pub fn players(&self) -> &[Option<PlayerInfo>] {
        &self.players
    }

    pub fn begin(&mut self, options: Json, seed: u64, players: Vec<PlayerInfo>) -> Result<(), Error> {
        self.send(&Request::Start { options, seed, players })
    }

    /// Its players' moves in the step in which the others make `moves`.
    pub fn step(&mut self, moves: Moves, interrupt: Interrupt) -> Result<(Moves, Notes), Error> {
        self.send(&Request::Step(moves))?;
        match self.receive(interrupt)? {
            Answer::Moves(moves, notes) => Ok((moves, notes)),
            Answer::Failure(why) => Err(lost(why)),
            Answer::Players(_) => Err(lost("it answered out of turn")),
        }
    }

    fn send(&mut self, request: &Request) -> Result<(), Error> {
        self.line.get_mut().write_all((json::to_string(request) + "\n").as_bytes()).map_err(lost)
    }

    fn receive(&mut self, interrupt: Interrupt) -> Result<Answer, Error> {
        let mut line = Vec::new();
        loop {
            match self.line.read_until(b'\n', &mut line) {
                Ok(_) if line.ends_with(b"\n") => return serde_json::from_slice(&line).map_err(lost),
                Ok(_) => return Err(lost("it has ended")),
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(lost(error)),
                Err(_) if interrupt() => return Err(Error::Interrupted),
                Err(_) => {}
            }
        }
    }
}

impl Drop for Lender {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn lost(cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!("the process that runs the house players failed: {cause}"))
}
