//! The players that the server runs itself: house players, and bots in the sandbox. They think on another thread, while
//! the table goes on taking everyone else's moves.

use std::sync::Arc;

use tiltyard_catalog::LiveMatch;
use tiltyard_game::{Abort, Notes, Seat, SeatSet, json};
use tiltyard_players::{Entrant, Host, LocalPlayers};
use tiltyard_store::arena::MatchRecord;
use tokio::task::{JoinError, JoinHandle, spawn_blocking};

use super::Tables;
use super::record::{LocalMoves, Record, Unplayable};

/// Why the match cannot go on.
type Failure = String;
type Thought = Result<(Box<dyn LocalPlayers>, LocalMoves), Failure>;

pub(super) struct Locals {
    /// Whether they all compute on the thread that asks them, rather than wait for a process.
    are_built_in: bool,
    state: State,
}

enum State {
    /// The match has none, or they have failed or left.
    Absent,
    Unstarted(Box<MatchRecord>, Vec<Option<Entrant>>),
    Thinking(JoinHandle<Result<Thought, JoinError>>),
    Ready(Box<dyn LocalPlayers>, LocalMoves),
}

impl Locals {
    /// Starts nobody yet.
    pub fn new(stored: MatchRecord) -> Result<Self, Unplayable> {
        let entrants: Vec<Option<Entrant>> =
            json::parse(stored.players.as_deref().unwrap_or_default()).map_err(|_| "its players are damaged")?;
        let are_built_in = entrants.iter().flatten().all(|entrant| entrant.bot().is_none());
        let has_any = entrants.iter().any(Option::is_some);
        Ok(Self {
            are_built_in,
            state: if has_any { State::Unstarted(stored.into(), entrants) } else { State::Absent },
        })
    }

    /// Who they are, until they have been started.
    pub fn unstarted(&self) -> impl Iterator<Item = &Entrant> {
        let entrants = if let State::Unstarted(_, entrants) = &self.state { &entrants[..] } else { &[] };
        entrants.iter().flatten()
    }

    pub fn are_thinking(&self) -> bool {
        matches!(self.state, State::Thinking(_))
    }

    /// Sets them thinking about the open step.
    pub fn begin(&mut self, tables: &Arc<Tables>, live: &dyn LiveMatch) {
        self.state = match std::mem::replace(&mut self.state, State::Absent) {
            State::Unstarted(stored, entrants) => {
                let host = tables.host.clone();
                self.think(tables, move || start(&host, &stored, &entrants))
            }
            State::Ready(mut players, moves) => match players.brief(live) {
                true => self.think(tables, move || play(players)),
                false => State::Ready(players, moves),
            },
            other => other,
        };
    }

    fn think(&self, tables: &Arc<Tables>, work: impl FnOnce() -> Thought + Send + 'static) -> State {
        let (tables, needs_core) = (tables.clone(), self.are_built_in);
        State::Thinking(tokio::spawn(async move {
            let _core = if needs_core { tables.cores.acquire().await.ok() } else { None };
            spawn_blocking(work).await
        }))
    }

    /// Returns once they have answered. It never returns unless they are thinking.
    pub async fn finish(&mut self) -> Result<(), Failure> {
        let State::Thinking(task) = &mut self.state else { return std::future::pending().await };
        let finished = task.await.flatten();
        self.state = State::Absent;
        let (players, moves) = finished.map_err(|_| "one of the server's players failed")??;
        self.state = State::Ready(players, moves);
        Ok(())
    }

    /// What they chose for the open step.
    pub fn take_moves(&mut self) -> LocalMoves {
        if let State::Ready(_, moves) = &mut self.state { std::mem::take(moves) } else { LocalMoves::default() }
    }

    /// Tells them how the match ended, and gives their last notes.
    pub fn leave(&mut self, live: &dyn LiveMatch) -> impl Future<Output = Notes> + use<> {
        let mut players = match std::mem::replace(&mut self.state, State::Absent) {
            State::Ready(players, _) => Some(players),
            _ => None,
        };
        players.as_mut().map(|players| players.brief(live));
        async move {
            let Some(mut players) = players else { return Notes::default() };
            let leave = move || {
                let mut notes = Notes::default();
                players.leave(&mut notes);
                notes
            };
            spawn_blocking(leave).await.unwrap_or_default()
        }
    }
}

/// Asks them each past step again, to give them back their memory, and then the open one. The logged moves stand,
/// whatever they answer now.
fn start(host: &Host, stored: &MatchRecord, entrants: &[Option<Entrant>]) -> Thought {
    let opening = Record::open(stored, SeatSet::EMPTY)?;
    let seats: Vec<_> =
        Seat::all(entrants.len()).zip(entrants).filter_map(|(seat, entrant)| Some((seat, entrant.as_ref()?))).collect();
    let deadline = opening.game.bot_deadline(opening.setup.deadline_ms);
    let mut players = host.local_players(opening.game.kind, &seats, deadline).map_err(failed)?;
    let recall = |live: &dyn LiveMatch| {
        players.brief(live);
        players.play(&mut Notes::default()).map(drop).map_err(failed)
    };
    let now = Record::replay(stored, SeatSet::EMPTY, recall)
        .map_err(|reason| format!("it could not be restored: {reason}"))?;
    players.brief(&*now.live);
    play(players)
}

fn play(mut players: Box<dyn LocalPlayers>) -> Thought {
    let mut notes = Notes::default();
    let moves = players.play(&mut notes).map_err(failed)?;
    Ok((players, LocalMoves { moves, notes }))
}

/// The cause may name files on this machine, so only the operator is told it.
fn failed(abort: Abort) -> Failure {
    tracing::error!("a match is void because a player could not be run: {abort}");
    match abort {
        Abort::Void(_) => "the server ran out of memory for one of its players".into(),
        _ => "the server could not run one of its players".into(),
    }
}
