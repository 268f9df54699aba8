//! The house players. Each sees only its [`View`], and plays the same way whenever its seat's seed is the same.

mod diplomat;
mod greedy;
mod random;
mod tactician;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_game::{Abort, HouseCode, HousePlayer, Notes, Place, Player, Turn};

use crate::action::Action;
use crate::game::Diplomacy;
use crate::power::ByPower;
use crate::region::{Region, RegionSet};
use crate::table::Phase;
use crate::view::View;

/// Changes whenever a house player would play differently, so that stored results are not mistaken for current ones.
const VERSION: u32 = 1;

type Dice = ChaCha8Rng;

#[derive(Clone, Copy)]
enum Style {
    Random,
    Greedy,
    Tactician,
    Diplomat,
}

pub(crate) const PLAYERS: [HousePlayer; 4] = [
    described("random", "Gives legal orders at random."),
    described("greedy", "Heads for the nearest centre that it lacks."),
    described("tactician", "Searches its orders against the likely replies."),
    described("diplomat", "A tactician that makes deals, and mostly keeps them."),
];
const STYLES: [Style; PLAYERS.len()] = [Style::Random, Style::Greedy, Style::Tactician, Style::Diplomat];

const fn described(id: &'static str, note: &'static str) -> HousePlayer {
    HousePlayer { id, note, code: HouseCode::BuiltIn { version: VERSION } }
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

struct House {
    style: Style,
    seats: ByPower<SeatState>,
}

#[derive(Default)]
struct SeatState {
    seed: u64,
    diplomat: diplomat::Diplomat,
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
            (_, Phase::Negotiation | Phase::Over) => Action::Pass,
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
