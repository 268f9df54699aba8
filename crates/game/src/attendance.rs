//! How many of its turns each seat lost, and which sides have forfeited for it.

use serde::{Deserialize, Serialize};

use crate::{Fault, FaultKind, Game, Match, Mismatch, PlayerKind, Replay, Seat, Turn, play_back};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attendance {
    pub turns: u64,
    /// The turns in which it made no move. Every turn after it was retired is one of them.
    pub lost: u64,
    /// Whether its side lost more than half of its turns. The outcome stands, but ratings put the side last.
    pub forfeit: bool,
}

impl Attendance {
    pub(crate) fn count(&mut self, is_lost: bool) {
        self.turns += 1;
        self.lost += u64::from(is_lost);
    }

    /// Completes the counts of the turns that `game` gave each seat.
    pub(crate) fn close<G: Game>(mut seats: Vec<Self>, game: &G) -> Vec<Self> {
        for (seat, attendance) in Seat::all(seats.len()).zip(&mut seats) {
            // A person who is dropped for silence has had no fault.
            let withheld = if attendance.lost > 0 { game.turns_withheld(seat) } else { 0 };
            attendance.turns += withheld;
            attendance.lost += withheld;
        }
        let numbered = || Seat::all(seats.len()).zip(&seats);
        let close = |(seat, attendance): (Seat, &Self)| {
            let side = numbered().filter(|(other, _)| game.side(*other) == game.side(seat));
            let (turns, lost) = side.fold((0, 0), |(turns, lost), (_, own)| (turns + own.turns, lost + own.lost));
            Self { forfeit: 2 * lost > turns, ..*attendance }
        };
        numbered().map(close).collect()
    }

    /// Works it out from the faults, for a replay that was written without it.
    pub fn recover<G: Game>(replay: &Replay) -> Result<Vec<Self>, Mismatch> {
        let mut seats = vec![Self::default(); replay.seats.len()];
        let ended = play_back::<G>(replay, |game| {
            for (turn, could_be_missed) in game.turns().iter().zip(could_be_missed(game, replay)) {
                seats[turn.seat.index()].count(could_be_missed && has_fault(replay, turn.seat, game.steps_played()));
            }
        })?;
        Ok(Self::close(seats, ended.game()))
    }
}

/// For each open turn, whether the replay's step is what a miss would have left.
fn could_be_missed<G: Game>(game: &Match<G>, replay: &Replay) -> Vec<bool> {
    let (rules, turns) = (game.game(), game.turns());
    let Some(Ok(step)) = replay.steps.get(game.steps_played()) else { return Vec::new() };
    let actions = rules.recall(turns, &step).unwrap_or_default();
    let without = |absent: &Turn<G>| {
        let answer = |(turn, action): (&Turn<G>, &Option<G::Action>)| {
            (turn.seat, action.clone().filter(|_| turn.seat != absent.seat))
        };
        rules.record(turns, &turns.iter().zip(&actions).map(answer).collect::<Vec<_>>()) == step
    };
    turns.iter().map(without).collect()
}

/// Whether a fault struck `seat` at `step`, or had retired it by then.
fn has_fault(replay: &Replay, seat: Seat, step: usize) -> bool {
    let Some(annex) = replay.annex.as_ref().and_then(|annex| annex.seats.get(seat.index())) else { return false };
    // A program's debug print was a fault of this kind too, though it cost no move.
    let is_program = replay.seats[seat.index()].player.kind == PlayerKind::Exec;
    let is_costly = |fault: &Fault| !(is_program && fault.kind == FaultKind::Invalid);
    let first = annex.faults.partition_point(|moment| moment.step < step);
    let mut now = annex.faults[first..].iter().take_while(|moment| moment.step == step);
    let was_timed = annex.micros.get(step).is_some_and(Option::is_some);
    let is_retired = first > 0 && !was_timed && replay.seats[seat.index()].player.kind != PlayerKind::Remote;
    is_retired || now.any(|moment| is_costly(&replay.faults[moment.fault]))
}
