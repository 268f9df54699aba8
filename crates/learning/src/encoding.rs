//! What a game supplies so that it can be learned.

use tiltyard_game::{Described, Game, Illegal, Json, Lineup, Outcome, Seat, SetupError};

use crate::Error;

pub(crate) type ActionOf<E> = <<E as Encoding>::Game as Game>::Action;
pub(crate) type OptionsOf<E> = <<E as Encoding>::Game as Game>::Options;
pub(crate) type ViewOf<E> = <<E as Encoding>::Game as Game>::View;

/// One number for each of a game's [`REWARDS`](Encoding::REWARDS), and then zeros.
pub(crate) type Tallies = [f32; 4];

/// One game's views and actions as numbers. It holds whatever is worked out once from the field or the map.
pub trait Encoding: Clone + Send + Sync + 'static {
    type Game: Described<Options: Send + Sync, Action: Sync> + Sync;

    /// What can be rewarded. The first is `win`.
    const REWARDS: &'static [&'static str];

    fn open(options: &OptionsOf<Self>, lineup: &Lineup) -> Result<Self::Game, SetupError>;

    /// The game that a player at the arena sees, and its seat there.
    fn seen_in(view: ViewOf<Self>) -> Result<(Self::Game, Seat), SetupError>;

    fn new(game: &Self::Game) -> Self;

    /// The encoding of another game with the same options.
    fn renewed(&self, game: &Self::Game) -> Self {
        Self::new(game)
    }

    /// About how many bytes a game with these options holds by its end.
    fn footprint(options: &OptionsOf<Self>, seats: usize) -> u64;

    /// The name of each number in an observation.
    fn features(&self) -> Vec<String>;

    fn shape(&self) -> Shape<'_>;

    /// A learner acts once in each round: a tick, or a year.
    fn round(game: &Self::Game) -> u64;

    /// Whether `seat` will never act again, although the game may go on.
    fn is_out(_game: &Self::Game, _seat: Seat) -> bool {
        false
    }

    /// What `seat` has earned so far. They change only in a step that has events.
    fn tallies(game: &Self::Game, outcome: Option<&Outcome>, seat: Seat) -> Tallies;

    /// Reads the memory that a step and its observations will. Done for many games in a row, the waits for it overlap.
    fn warm(&self, _game: &Self::Game) {}

    /// Fills in an observation, and marks the choices that could make a difference, from what `seat` may know alone.
    fn observe(&self, game: &Self::Game, seat: Seat, observation: &mut [f32], mask: &mut [i8]);

    /// The action for `choices`, which [`Shape::check`] has passed.
    fn action(&self, game: &Self::Game, seat: Seat, choices: &[u16]) -> ActionOf<Self>;

    /// The choices that play as the move `wire` does.
    fn choices(&self, view: &ViewOf<Self>, wire: &Json) -> Result<Vec<u16>, Illegal>;
}

/// The sizes of one seat's arrays.
#[derive(Clone, Copy, Debug)]
pub struct Shape<'a> {
    pub features: usize,
    /// An action is a list of choices, and each has this many to choose from.
    pub choices: &'a [u16],
}

impl Shape<'_> {
    /// A mask has a row of this length for each choice.
    #[inline]
    pub fn widest(self) -> usize {
        self.choices.iter().copied().max().unwrap_or_default().into()
    }

    #[inline]
    pub fn mask_len(self) -> usize {
        self.choices.len() * self.widest()
    }

    /// Copies `count` actions to `checked`, if each choice is in range. `whose` says where an action came from.
    pub(crate) fn check(
        self,
        actions: &[i64],
        count: usize,
        checked: &mut Vec<u16>,
        whose: impl Fn(usize) -> String,
    ) -> Result<(), Error> {
        let each = self.choices.len();
        if actions.len() != count * each {
            return Err(Error::Invalid(format!("the actions need {} numbers, not {}", count * each, actions.len())));
        }
        checked.clear();
        checked.extend(actions.iter().map(|&number| number.try_into().unwrap_or(u16::MAX)));
        let wrong = match *self.choices {
            // This is the one part of a step that threads do not share, and the compiler can vectorise `max`.
            [limit] if checked.iter().copied().max() < Some(limit) => None,
            _ => checked.iter().zip(self.choices.iter().cycle()).position(|(number, limit)| number >= limit),
        };
        let Some(at) = wrong else { return Ok(()) };
        let part = if each == 1 { "the action".to_owned() } else { format!("entry {} of the action", at % each) };
        let (whose, last, found) = (whose(at / each), self.choices[at % each] - 1, actions[at]);
        Err(Error::Invalid(format!("{part} of {whose} must be from 0 to {last}, not {found}")))
    }
}
