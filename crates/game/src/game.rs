//! The trait that a game's rules implement.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Audience, Checksum, Json, Outcome, Seat, SeatSet, Turn};

/// The rules of a game: no clock, no I/O and no ambient randomness.
///
/// Whatever a player needs is a function of its [`View`](Self::View), so a player cannot learn more than its seat may,
/// and can play at a remote arena from `visible_state` alone.
pub trait Game: Clone + Send + 'static {
    /// The name on the command line and on the wire.
    const NAME: &'static str;
    /// Every version of the rules. There is a new one whenever the same actions could give another game.
    const RULES_VERSIONS: &'static [&'static str];
    const CLOCK: Clock;

    /// What a user may choose. Every field has a default, and unknown fields are refused.
    type Options: Default + Serialize + DeserializeOwned;
    /// All that a game starts from besides its seed, the seating and the version of the rules included. Stored in the replay.
    type Config: Serialize + DeserializeOwned;
    type Action: Clone + Send;
    type Event: Clone + Send;
    /// All that one seat may know. Its JSON form is the protocol's `visible_state`.
    type View: Clone + Serialize + DeserializeOwned + Send;

    fn configure(options: &Self::Options, lineup: &Lineup) -> Result<Self::Config, SetupError>;

    /// The inverse of [`configure`](Self::configure), for a config that [`start`](Self::start) takes.
    fn options(config: &Self::Config) -> Self::Options;

    /// Checks `config`, which may come from a file, and gives the opening position and events.
    fn start(config: &Self::Config, seed: u64) -> Result<(Self, Vec<Self::Event>), SetupError>;

    /// The one of [`RULES_VERSIONS`](Self::RULES_VERSIONS) that its config chose.
    fn rules_version(&self) -> &'static str;

    /// What users call each seat, in seat order: `"w1"`, or `0`.
    fn seat_ids(&self) -> Vec<Json>;

    /// Seats with the same side win and lose together.
    fn side(&self, seat: Seat) -> usize {
        seat.index()
    }

    /// How many turns `seat` has not been given since the rules dropped it for missing too many.
    fn turns_withheld(&self, _seat: Seat) -> u64 {
        0
    }

    /// The seed of one seat's own randomness. By default it gives nothing away about the game's seed.
    fn seat_seed(seed: u64, seat: Seat) -> u64 {
        let digest = Sha256::new().chain_update(seed.to_le_bytes()).chain_update([seat.0]).finalize();
        u64::from_le_bytes(std::array::from_fn(|byte| digest[byte]))
    }

    fn status(&self) -> Status;

    fn view(&self, seat: Seat) -> Self::View;

    fn legal_actions(view: &Self::View) -> Json;

    /// Reads a move's `action` and parameters. The envelope's fields have been taken off (see [`Turn::parse`]).
    fn parse(view: &Self::View, wire: &Json) -> Result<Self::Action, Illegal>;

    /// The inverse of [`parse`](Self::parse): `{"action": ...}` and its parameters.
    fn wire(view: &Self::View, action: &Self::Action) -> Json;

    /// Plays one step. `actions` holds each waiting seat once, in seat order; what `None` means is up to the game.
    fn step(&mut self, actions: &Step<Self>) -> Vec<Self::Event>;

    /// A step as the replay stores it, asked before it is played. By default, a wire action or null for each turn.
    fn record(&self, turns: &[Turn<Self>], actions: &Step<Self>) -> Json {
        let recorded = turns.iter().zip(actions);
        recorded.map(|(turn, (_, action))| action.as_ref().map_or(Json::Null, |a| Self::wire(&turn.view, a))).collect()
    }

    /// The inverse of [`record`](Self::record): one answer for each of `turns`.
    fn recall(&self, turns: &[Turn<Self>], step: &Json) -> Result<Vec<Option<Self::Action>>, Illegal> {
        let wires = step.as_array().filter(|wires| wires.len() == turns.len());
        let wires = wires.ok_or_else(|| Illegal(format!("expected a list of {} action(s)", turns.len())))?;
        let answer = |(turn, wire): (&Turn<Self>, &Json)| (!wire.is_null()).then(|| turn.parse(wire)).transpose();
        turns.iter().zip(wires).map(answer).collect()
    }

    /// Adds all of the state that changes to `checksum`. What it adds is part of the rules version.
    fn digest(&self, checksum: &mut Checksum);

    fn audience(event: &Self::Event) -> Audience;

    /// An event's name and payload on the wire. It may be asked long after the event, so it reads only the setup.
    fn announce(&self, event: &Self::Event) -> (&'static str, Json);

    /// An event in plain sentences, one a line, or `None` if it is not worth telling. It reads only the setup.
    fn narrate(&self, event: &Self::Event) -> Option<String>;

    /// One sentence that says who won and why.
    fn headline(&self) -> String;

    /// What a viewer draws once: the field or the map. Public.
    fn scene(&self) -> impl Serialize;

    /// What a viewer draws for this moment. Public, so it holds no secret.
    fn frame(&self) -> impl Serialize;
}

/// What each waiting seat did in one step.
pub type Step<G> = [(Seat, Option<<G as Game>::Action>)];

/// Who sits down to a game, and on what terms.
#[derive(Clone, Debug)]
pub struct Lineup {
    /// The players' names, in seat order.
    pub names: Vec<String>,
    pub seed: u64,
    /// Each seat's time for a turn, for games that tell their players. The rules never enforce it.
    pub deadlines_ms: Vec<u64>,
}

impl Lineup {
    /// Players who all have the same time for a turn.
    pub fn new(names: Vec<String>, seed: u64, deadline_ms: u64) -> Self {
        Self { deadlines_ms: vec![deadline_ms; names.len()], names, seed }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// The set may be empty: time passes even when nobody can act.
    Waiting(SeatSet),
    Over(Outcome),
}

/// How users name a moment of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    /// By the number of steps already played.
    Tick,
    /// By `turn_id`, for a game that waits on exactly one seat at each step.
    TurnId,
}

impl Clock {
    /// The field that holds a moment in JSON output.
    pub fn key(self) -> &'static str {
        match self {
            Self::Tick => "tick",
            Self::TurnId => "turn_id",
        }
    }

    /// The word for a moment in a sentence.
    pub fn word(self) -> &'static str {
        match self {
            Self::Tick => "tick",
            Self::TurnId => "turn",
        }
    }

    /// The moment at which the step with this index is asked for.
    pub fn moment(self, step: usize) -> usize {
        step + usize::from(self == Self::TurnId)
    }

    /// The inverse of [`moment`](Self::moment).
    pub fn step(self, moment: usize) -> Option<usize> {
        moment.checked_sub(self.moment(0))
    }
}

/// Why a game cannot start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub String);

/// Why a move is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Illegal(pub String);
