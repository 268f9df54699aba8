//! `tactician`: forecasts what the others will order, then searches for its own best reply, one year deep.

use rand::Rng;

use super::Dice;
use super::search::{Board, Effort, Judge, Search, Terms};
use crate::order::Orders;
use crate::power::Power;
use crate::region::Holdings;
use crate::view::View;

const FORECAST: Effort = Effort { growth_rounds: 4, scenarios_per_reply: 3, variations_per_army: 8, iterations: 12 };
/// How many sets of replies the final search tries each plan against.
const SCENARIOS: usize = 24;
/// The share of a rival's replies that are taken to be greedy, since not every rival thinks ahead.
const GREEDY_SHARE: f64 = 0.35;

pub(super) fn orders(view: &View, dice: &mut Dice) -> Orders {
    let search = search(view);
    let scenarios = scenarios(&search, dice);
    search.best_reply(view.power(), &Terms::default(), &scenarios, dice).orders
}

pub(super) fn search(view: &View) -> Search<'_, Material> {
    Search { board: Board::of(view), judge: Material }
}

/// Likely orders for the whole board.
pub(super) fn scenarios(search: &Search<Material>, dice: &mut Dice) -> Vec<Orders> {
    let (board, mixes) = (&search.board, search.mixes(&FORECAST, dice));
    let mut scenarios = vec![Orders::default(); SCENARIOS];
    for scenario in &mut scenarios {
        for mix in &mixes {
            let plan = if dice.random_bool(GREEDY_SHARE) { &board.greedy(mix.power, dice) } else { mix.draw(dice) };
            scenario.copy_from(plan, board.armies(mix.power));
        }
    }
    scenarios
}

/// Judges a position in centres, by what a power has and what is within a move of it.
pub(super) struct Material;

impl Judge for Material {
    fn worth(&self, board: &Board, moved: Holdings, power: Power) -> f32 {
        worth(&board.after(moved), power)
    }
}

const WIN: f32 = 16.0;
const ARMY: f32 = 0.8;
/// For each centre of the strongest rival.
const LEADING_RIVAL: f32 = -0.3;
/// For each empty centre that the power lacks and has an army beside.
const OPEN_PRIZE: f32 = 0.3;
/// For each defended centre that it lacks and has an army beside.
const GUARDED_PRIZE: f32 = 0.1;
/// For each of its empty centres that a rival has an army beside.
const EXPOSED_CENTRE: f32 = -0.3;
/// For each move between one of its armies and the nearest centre that it lacks.
const MARCH: f32 = -0.08;
/// Keeps an army with nowhere to go from outweighing everything else.
const LONGEST_MARCH: u8 = 8;

fn worth(Board { map, position, years_left, .. }: &Board, power: Power) -> f32 {
    let owned = position.owners.of(power);
    let rivals = || power.others().map(|rival| position.owners.of(rival).len());
    let (centres, rival_centres) = (owned.len(), rivals().max().unwrap_or(0));
    let standing = centres as f32 + LEADING_RIVAL * rival_centres as f32;
    if *years_left == 0 || centres.max(rival_centres) >= map.win_centres() {
        let sharers = 1 + rivals().filter(|&count| count == centres).count();
        return standing + if centres >= rival_centres { WIN / sharers as f32 } else { 0.0 };
    }

    let (own, occupied) = (position.units.of(power), position.units.all());
    let wanted = map.centres() - owned;
    let prizes = map.around(own) & wanted;
    let exposed = (owned - own) & map.around(occupied - own);
    let marches: u32 = own.iter().map(|unit| u32::from(map.distance(unit, wanted).min(LONGEST_MARCH))).sum();
    standing
        + ARMY * own.len() as f32
        + OPEN_PRIZE * (prizes - occupied).len() as f32
        + GUARDED_PRIZE * (prizes & occupied).len() as f32
        + EXPOSED_CENTRE * exposed.len() as f32
        + MARCH * marches as f32
}
