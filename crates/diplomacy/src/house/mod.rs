//! The house players. Each sees only its [`View`], and plays the same way whenever its seat's seed is the same.

mod diplomat;
mod greedy;
mod random;
mod search;
mod strategist;
mod tactician;
mod talk;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_game::{Abort, HouseCode, HousePlayer, Notes, Place, Player, Turn};

use self::strategist::Strategist;
#[doc(hidden)]
pub use self::strategist::fit_outlook;
use crate::action::Action;
use crate::game::Diplomacy;
use crate::order::Orders;
use crate::power::ByPower;
use crate::region::{Region, RegionSet};
use crate::table::Phase;
use crate::view::View;

type Dice = ChaCha8Rng;

#[derive(Clone, Copy)]
enum Style {
    Random,
    Greedy,
    Tactician,
    Diplomat,
    Strategist { has_scruples: bool },
    Still,
}

pub(crate) const PLAYERS: [HousePlayer; 6] = [
    described("random", 1, "Gives legal orders at random."),
    described("greedy", 1, "Heads for the nearest centre that it lacks."),
    described("tactician", 1, "Searches its orders against the likely replies."),
    described("diplomat", 3, "A tactician that makes deals, and mostly keeps them."),
    described("strategist", 2, "Plays for the whole game, mixes its plans, and learns whom to trust."),
    described("still", 1, "Says nothing, and holds."),
];
const STYLES: [Style; PLAYERS.len()] = [
    Style::Random,
    Style::Greedy,
    Style::Tactician,
    Style::Diplomat,
    Style::Strategist { has_scruples: true },
    Style::Still,
];

/// `version` changes whenever it would play differently, so that stored results are not mistaken for current ones.
const fn described(id: &'static str, version: u32, note: &'static str) -> HousePlayer {
    HousePlayer { id, note, code: HouseCode::BuiltIn { version } }
}

/// The names of the house players.
pub fn names() -> impl Iterator<Item = &'static str> {
    PLAYERS.into_iter().map(|player| player.id)
}

/// A new house player, for any number of seats of one game. Its seats share nothing.
pub fn player(name: &str) -> Option<Box<dyn Player<Diplomacy>>> {
    let (_, style) = names().zip(STYLES).find(|(known, _)| *known == name)?;
    Some(Box::new(House { style, seats: ByPower::default() }))
}

/// A strategist that makes deals only to break them, which the benchmark sets against the house players.
#[doc(hidden)]
pub fn traitor() -> Box<dyn Player<Diplomacy>> {
    Box::new(House { style: Style::Strategist { has_scruples: false }, seats: ByPower::default() })
}

struct House {
    style: Style,
    seats: ByPower<SeatState>,
}

#[derive(Default)]
struct SeatState {
    seed: u64,
    diplomat: diplomat::Diplomat,
    strategist: Option<Strategist>,
}

impl Player<Diplomacy> for House {
    fn join(&mut self, places: &[Place<Diplomacy>], _notes: &mut Notes) -> Result<(), Abort> {
        for place in places {
            self.seats[place.view.power()].seed = place.seed;
        }
        Ok(())
    }

    fn answer(&mut self, turns: &[&Turn<Diplomacy>], _notes: &mut Notes) -> Result<Vec<Option<Action>>, Abort> {
        Ok(turns.iter().map(|turn| Some(self.act(&turn.view))).collect())
    }
}

impl House {
    fn act(&mut self, view: &View) -> Action {
        let seat = &mut self.seats[view.power()];
        let dice = &mut dice_for(seat.seed, view);
        let (map, position, power) = (view.map(), &view.table.position, view.power());
        match (self.style, view.phase()) {
            (Style::Diplomat, _) => seat.diplomat.act(view, dice),
            (Style::Strategist { has_scruples }, _) => {
                seat.strategist.get_or_insert_with(|| Strategist::new(has_scruples, view)).act(view, dice)
            }
            (_, Phase::Negotiation | Phase::Over) => Action::Pass,
            (Style::Still, _) => Action::Orders(Orders::default()),
            (Style::Random, _) => Action::Orders(random::orders(map, view.units(), view.units().of(power), dice)),
            (Style::Tactician, _) => Action::Orders(tactician::orders(view, dice)),
            (Style::Greedy, _) => Action::Orders(greedy::orders(map, position, power, dice)),
        }
    }
}

/// Fresh dice for each turn, so that a game that is taken up again after a restart rolls the same numbers.
fn dice_for(seed: u64, view: &View) -> Dice {
    let mut dice = Dice::seed_from_u64(seed);
    dice.set_stream(u64::from(view.year()) << 32 | u64::from(view.round().unwrap_or(0)));
    dice
}

fn pick(regions: RegionSet, dice: &mut Dice) -> Option<Region> {
    let count = regions.len() as u32;
    if count == 0 { None } else { regions.iter().nth(dice.random_range(0..count) as usize) }
}
