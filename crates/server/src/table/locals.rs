//! The players that the server runs itself: house players, and bots in the sandbox. Everything here blocks.

use tiltyard_catalog::{Entrant, Host, LiveMatch, LocalPlayer, WireTurn};
use tiltyard_game::{Abort, Notes, Seat, SeatSet, json};
use tiltyard_store::arena::MatchRecord;

use super::record::{Answers, Record, Unplayable};

pub(super) struct Locals {
    seats: SeatSet,
    /// Whether they all compute on the calling thread, rather than wait for a process.
    pub are_built_in: bool,
    /// What they are started from, on their first turn.
    unstarted: Option<MatchRecord>,
    pub entrants: Vec<Option<Entrant>>,
    players: Vec<(SeatSet, Box<dyn LocalPlayer>)>,
}

impl Locals {
    /// Starts nobody yet.
    pub fn new(stored: MatchRecord) -> Result<Self, Unplayable> {
        let entrants: Vec<Option<Entrant>> =
            json::parse(stored.players.as_deref().unwrap_or_default()).map_err(|_| "its players are damaged")?;
        let seats: SeatSet = Seat::all(entrants.len()).filter(|seat| entrants[seat.index()].is_some()).collect();
        let are_built_in = entrants.iter().flatten().all(|entrant| entrant.bot().is_none());
        Ok(Self {
            seats,
            are_built_in,
            unstarted: (!seats.is_empty()).then_some(stored),
            entrants,
            players: Vec::new(),
        })
    }

    /// Their answers to `turns`, or why the match cannot go on.
    pub fn answer(&mut self, host: &Host, turns: &[WireTurn]) -> Result<Answers, String> {
        let mut notes = Notes::default();
        if let Some(stored) = self.unstarted.take() {
            notes = self.start(host, &stored)?;
        }
        self.ask(turns, notes).map_err(failed)
    }

    /// Returns what loading them gave to note.
    fn start(&mut self, host: &Host, stored: &MatchRecord) -> Result<Notes, String> {
        let (opening, mut notes) = (Record::open(stored, SeatSet::EMPTY)?, Notes::default());
        for (entrant, seats) in by_player(&std::mem::take(&mut self.entrants)) {
            let deadline = Some(opening.game.bot_deadline(opening.setup.deadline_ms));
            let mut player = opening.game.kind.local_player(host, entrant, deadline).map_err(failed)?;
            player.join(&opening.live.places(seats), &mut notes).map_err(failed)?;
            self.players.push((seats, player));
        }
        let now = Record::replay(stored, SeatSet::EMPTY, |live| self.recall(live))
            .map_err(|reason| format!("it could not be restored: {reason}"))?;
        // The first step's entry has the notes from the first time that they loaded.
        Ok(if now.live.steps_played() == 0 { notes } else { Notes::default() })
    }

    /// Asks a past step again, to give the players back their memory. The logged moves stand, whatever they answer now.
    fn recall(&mut self, live: &dyn LiveMatch) -> Result<(), Unplayable> {
        self.ask(&self.turns(live), Notes::default()).map(drop).map_err(failed)
    }

    /// Their turns in the open step.
    pub fn turns(&self, live: &dyn LiveMatch) -> Vec<WireTurn> {
        self.seats.iter().filter_map(|seat| live.turn(seat)).collect()
    }

    /// Whether they have work to do even without a turn.
    pub fn must_start(&self) -> bool {
        self.unstarted.is_some()
    }

    fn ask(&mut self, turns: &[WireTurn], notes: Notes) -> Result<Answers, Abort> {
        let mut answers = Answers { moves: Vec::new(), notes };
        for (seats, player) in &mut self.players {
            let own: Vec<_> = turns.iter().filter(|turn| seats.contains(turn.seat)).cloned().collect();
            let moves = own.iter().zip(player.answer(&own, &mut answers.notes)?);
            answers.moves.extend(moves.filter_map(|(turn, action)| Some((turn.seat, action?))));
        }
        Ok(answers)
    }
}

/// The seats of one bot go to one player, and so share a process.
fn by_player(entrants: &[Option<Entrant>]) -> Vec<(&Entrant, SeatSet)> {
    let mut players: Vec<(&Entrant, SeatSet)> = Vec::new();
    for (seat, entrant) in Seat::all(entrants.len()).zip(entrants) {
        let Some(entrant) = entrant else { continue };
        match players.iter_mut().find(|(other, _)| entrant.bot().is_some() && *other == entrant) {
            Some((_, seats)) => *seats = seats.with(seat),
            None => players.push((entrant, SeatSet::only(seat))),
        }
    }
    players
}

/// The cause may name files on this machine, so only the operator is told it.
fn failed(abort: Abort) -> String {
    tracing::error!("a match is void because a player could not be run: {abort}");
    match abort {
        Abort::Void(_) => "the server ran out of memory for one of its players".into(),
        _ => "the server could not run one of its players".into(),
    }
}
