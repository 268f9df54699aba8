//! A match in progress: a state machine without I/O.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::notes::Note;
use crate::turn::action_fields;
use crate::{
    Annex, Attendance, Audience, Checksum, Ending, Fault, FaultMoment, Game, Illegal, Json, Log, Notes, Outcome, Place,
    PlayerInfo, PlayerKind, RecordedCall, Replay, Seat, SeatAnnex, SeatRecord, SeatSet, SetupError, Status, Steps,
    Turn, Viewer, fault,
};

/// Referees one game: opens turns, takes answers, and writes the replay as it goes.
///
/// Whoever drives it owns the clock: [`advance`](Self::advance) when [`is_ready`](Self::is_ready), or at the deadline.
#[derive(Clone)]
pub struct Match<G: Game> {
    game: G,
    seed: u64,
    /// As text, which takes a tenth of the memory of a tree.
    config: Arc<str>,
    seats: Vec<SeatRecord>,
    outcome: Option<Outcome>,
    turns: Vec<Turn<G>>,
    /// One for each open turn.
    answers: Vec<(Seat, Option<G::Action>)>,
    next_turn_id: u64,
    /// Who sent which move for each turn, so that a repeat is known for one.
    receipts: HashMap<u64, Receipt>,
    /// Each event, with the number of steps played when it happened.
    events: Vec<(usize, G::Event)>,
    /// Without the first of them, if those have been forgotten.
    steps: Steps,
    checksum: Checksum,
    checksums: Vec<u32>,
    faults: Vec<Fault>,
    attendance: Vec<Attendance>,
    logs: Vec<Log>,
    /// Without the logs.
    annex: Annex,
}

/// An event that has passed the audience test for its viewer. Transports send only these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SeenEvent {
    /// The number of steps played when it happened.
    #[serde(default)]
    pub step: usize,
    pub event: String,
    pub payload: Json,
    /// The event in plain sentences, if it is worth telling.
    #[serde(default)]
    pub text: Option<String>,
    /// The only seats that could see it at the time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub private_to: Option<Vec<Seat>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Submitted {
    Accepted,
    /// This very move was accepted before, and nothing has changed.
    Repeated,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("that turn is closed")]
    Stale,
    #[error("that is not an open turn of yours")]
    NotYourTurn,
    /// The turn stays open.
    #[error(transparent)]
    Illegal(#[from] Illegal),
}

#[derive(Clone, PartialEq)]
struct Receipt {
    seat: Seat,
    /// Whatever the order of its fields. A sender who contrives a clash gains only an `ack` for a move that is not played.
    move_hash: u64,
}

impl Receipt {
    fn new(seat: Seat, wire: &Json) -> Self {
        let mut hasher = DefaultHasher::new();
        action_fields(wire).hash(&mut hasher);
        Self { seat, move_hash: hasher.finish() }
    }
}

impl<G: Game> Match<G> {
    /// Starts a game with one of `players` in each seat.
    pub fn start(config: &G::Config, seed: u64, players: Vec<PlayerInfo>) -> Result<Self, SetupError> {
        let (game, opening) = G::start(config, seed)?;
        let ids = game.seat_ids();
        if ids.len() != players.len() {
            return Err(SetupError(format!("the game has {} seats, but {} players", ids.len(), players.len())));
        }
        let mut checksum = Checksum::START;
        checksum.add(seed);
        let mut started = Self {
            game,
            seed,
            config: serde_json::to_string(config).map_err(|error| SetupError(error.to_string()))?.into(),
            attendance: vec![Attendance::default(); ids.len()],
            logs: vec![Log::default(); ids.len()],
            annex: Annex { seats: vec![SeatAnnex::default(); ids.len()], past_steps: None },
            seats: ids.into_iter().zip(players).map(|(id, player)| SeatRecord { id, player }).collect(),
            outcome: None,
            turns: Vec::new(),
            answers: Vec::new(),
            next_turn_id: 1,
            receipts: HashMap::new(),
            events: opening.into_iter().map(|event| (0, event)).collect(),
            steps: Steps::default(),
            checksum,
            checksums: Vec::new(),
            faults: Vec::new(),
        };
        started.open_turns();
        Ok(started)
    }

    /// The whole position, secrets included. Players get [`turns`](Self::turns) instead.
    pub fn game(&self) -> &G {
        &self.game
    }

    pub fn seats(&self) -> &[SeatRecord] {
        &self.seats
    }

    /// What the player of `seats` needs in order to [`join`](crate::Player::join).
    pub fn places(&self, seats: SeatSet) -> Vec<Place<G>> {
        let place = |seat| Place { seat, seed: G::seat_seed(self.seed, seat), view: self.game.view(seat) };
        Seat::all(self.seats.len()).filter(|&seat| seats.contains(seat)).map(place).collect()
    }

    pub fn steps_played(&self) -> usize {
        self.checksums.len()
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// Every seat's faults so far. Like the logs, they can quote a bot's source and its secrets.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    pub fn log(&self, seat: Seat) -> &Log {
        &self.logs[seat.index()]
    }

    /// The turns of the open step, answered or not, in seat order.
    pub fn turns(&self) -> &[Turn<G>] {
        &self.turns
    }

    /// The seats that have yet to answer.
    pub fn waiting(&self) -> SeatSet {
        self.answers.iter().filter(|(_, action)| action.is_none()).map(|(seat, _)| *seat).collect()
    }

    /// Whether the game goes on and waits for nobody.
    pub fn is_ready(&self) -> bool {
        self.outcome.is_none() && self.waiting().is_empty()
    }

    /// Takes a move from the wire.
    pub fn submit(&mut self, seat: Seat, turn_id: u64, wire: &Json) -> Result<Submitted, Refusal> {
        let receipt = Receipt::new(seat, wire);
        if self.receipts.get(&turn_id) == Some(&receipt) {
            return Ok(Submitted::Repeated);
        }
        let Some(turn) = self.turns.iter().find(|turn| turn.id == turn_id) else {
            let was_opened = (1..self.next_turn_id).contains(&turn_id);
            return Err(if was_opened { Refusal::Stale } else { Refusal::NotYourTurn });
        };
        if turn.seat != seat {
            return Err(Refusal::NotYourTurn);
        }
        if !self.waiting().contains(seat) {
            return Err(Refusal::Stale);
        }
        let action = turn.parse(wire)?;
        self.answer(seat, action);
        self.receipts.insert(turn_id, receipt);
        Ok(Submitted::Accepted)
    }

    /// Takes an action that was chosen for `seat`'s open turn.
    pub fn answer(&mut self, seat: Seat, action: G::Action) {
        if let Some((_, answer)) = self.answers.iter_mut().find(|(asked, _)| *asked == seat) {
            *answer = Some(action);
        }
    }

    /// Files players' reports under the open step, and empties `notes`.
    pub fn file(&mut self, notes: &mut Notes) {
        let step = self.steps_played();
        for (seat, note) in notes.0.drain(..) {
            let Some(annex) = self.annex.seats.get_mut(seat.index()) else { continue };
            match note {
                Note::Fault { kind, message } => {
                    let moment =
                        FaultMoment { step, fault: fault::tally(&mut self.faults, seat, step, kind, &message) };
                    if annex.faults.last() != Some(&moment) {
                        annex.faults.push(moment);
                    }
                }
                Note::Log(line) => self.logs[seat.index()].push(step, &line),
                Note::Micros(micros) => annex.time(step, micros),
                Note::Call(call) => annex.calls.push(RecordedCall { step, call: *call }),
            }
        }
    }

    /// Plays the open step. Seats that have not answered miss their turn. After the end it does nothing.
    pub fn advance(&mut self) {
        if self.outcome.is_some() {
            return;
        }
        for (seat, answer) in &self.answers {
            // A person who holds no key is resting.
            let is_person = self.seats[seat.index()].player.kind == PlayerKind::Human;
            self.attendance[seat.index()].count(answer.is_none() && !is_person);
        }
        self.play_step();
    }

    fn play_step(&mut self) {
        let recorded = self.game.record(&self.turns, &self.answers);
        let events = self.game.step(&self.answers);
        let text = self.steps.push(&recorded);
        self.checksum.add_bytes(recorded.as_str().unwrap_or(text).as_bytes());
        self.game.digest(&mut self.checksum);
        self.checksums.push(self.checksum.short());
        let played = self.steps_played();
        self.events.extend(events.into_iter().map(|event| (played, event)));
        self.open_turns();
    }

    /// Frees the steps so far, for an owner that keeps the moves elsewhere. This match can then give no replay.
    pub fn forget_steps(&mut self) {
        self.steps = Steps::default();
    }

    /// Plays a step as a replay stores it.
    pub(crate) fn advance_recorded(&mut self, step: &Json) -> Result<(), Illegal> {
        self.answer_as_recorded(step).map(|()| self.advance())
    }

    /// Plays a step of an earlier game. The turns that count as lost are those that this game's players `missed`.
    pub(crate) fn advance_past(&mut self, step: &Json, missed: SeatSet) -> Result<(), Illegal> {
        self.answer_as_recorded(step)?;
        self.turns.iter().for_each(|turn| self.attendance[turn.seat.index()].count(missed.contains(turn.seat)));
        self.play_step();
        self.annex.past_steps = Some(self.steps_played());
        Ok(())
    }

    fn answer_as_recorded(&mut self, step: &Json) -> Result<(), Illegal> {
        if self.outcome.is_some() {
            return Err(Illegal("the game was already over".into()));
        }
        let actions = self.game.recall(&self.turns, step)?;
        for ((_, answer), action) in self.answers.iter_mut().zip(actions) {
            *answer = action;
        }
        Ok(())
    }

    fn open_turns(&mut self) {
        self.turns.clear();
        self.answers.clear();
        match self.game.status() {
            Status::Over(outcome) => self.outcome = Some(outcome),
            Status::Waiting(seats) => {
                for seat in seats.iter() {
                    self.turns.push(Turn { seat, id: self.next_turn_id, view: self.game.view(seat) });
                    self.answers.push((seat, None));
                    self.next_turn_id += 1;
                }
            }
        }
    }

    /// A cursor for [`events_since`](Self::events_since). It counts private events too, so never send it to a viewer.
    pub fn event_cursor(&self) -> usize {
        self.events.len()
    }

    /// Who may see the event at `cursor`, which is below [`event_cursor`](Self::event_cursor).
    pub fn audience_at(&self, cursor: usize) -> Audience {
        G::audience(&self.events[cursor].1)
    }

    /// The events from `cursor` on that `viewer` may see while the game goes on.
    pub fn events_since(&self, cursor: usize, viewer: Viewer) -> Vec<SeenEvent> {
        self.events_in(cursor..self.events.len(), viewer)
    }

    /// As [`events_since`](Self::events_since), between two cursors.
    pub fn events_in(&self, cursors: Range<usize>, viewer: Viewer) -> Vec<SeenEvent> {
        let visible = self
            .events
            .get(cursors)
            .unwrap_or_default()
            .iter()
            .filter(|(_, event)| G::audience(event).includes(viewer));
        visible.map(|logged| self.reveal(logged)).collect()
    }

    /// Every event, private ones included. It ends the match, so nothing can be played with that knowledge.
    pub fn into_events(self) -> Vec<SeenEvent> {
        self.events.iter().map(|logged| self.reveal(logged)).collect()
    }

    fn reveal(&self, (step, event): &(usize, G::Event)) -> SeenEvent {
        let (name, payload) = self.game.announce(event);
        let private_to = match G::audience(event) {
            Audience::Everyone => None,
            Audience::Only(seats) => Some(seats.iter().collect()),
        };
        SeenEvent { step: *step, event: name.into(), payload, text: self.game.narrate(event), private_to }
    }

    pub(crate) fn last_checksum(&self) -> Option<u32> {
        self.checksums.last().copied()
    }

    /// The replay of a game that has ended, or `None` while it goes on.
    pub fn replay(&self) -> Option<Replay> {
        self.outcome.clone().map(|outcome| self.replay_with(Ending::Outcome(outcome)))
    }

    /// The replay of the steps so far, for a game that is given up.
    pub fn void(&self, reason: impl Into<String>) -> Replay {
        self.replay_with(Ending::Voided(reason.into()))
    }

    fn replay_with(&self, ending: Ending) -> Replay {
        assert_eq!(self.steps.len(), self.steps_played(), "a match that has forgotten steps has no replay");
        // In seat order within a step, whichever player happened to answer first.
        let mut order: Vec<usize> = (0..self.faults.len()).collect();
        order.sort_by_key(|&index| (self.faults[index].step, self.faults[index].seat));
        let mut annex = self.annex.clone();
        for moment in annex.seats.iter_mut().flat_map(|seat| &mut seat.faults) {
            moment.fault = order.iter().position(|&index| index == moment.fault).unwrap_or_default();
        }
        for (seat, log) in annex.seats.iter_mut().zip(&self.logs) {
            (seat.logs_cut, seat.logs) = (log.is_cut(), log.clone().into_lines());
        }
        Replay {
            format: Replay::FORMAT.into(),
            version: Replay::VERSION,
            game: G::NAME.into(),
            rules_version: self.game.rules_version().into(),
            clock: G::CLOCK,
            seed: self.seed,
            seats: self.seats.clone(),
            masked: false,
            config: serde_json::from_str(&self.config).expect("it was written as JSON"),
            ending,
            faults: order.iter().map(|&index| self.faults[index].clone()).collect(),
            attendance: Attendance::close(self.attendance.clone(), &self.game),
            steps: self.steps.clone(),
            checksums: self.checksums.clone(),
            annex: Some(annex),
        }
    }
}
