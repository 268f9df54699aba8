//! What the other powers would order this year, in each of the manners in which they might play.

use rand::Rng;

use super::outlook::{Outlook, decay};
use crate::house::search::{Board, Effort, Rated, Search, Terms, draw};
use crate::house::{Dice, tactician};
use crate::order::Orders;
use crate::power::{ByPower, Power};
use crate::view::View;

pub(super) const SCENARIOS: usize = 72;

/// A search is swayed by its own rolls, so it takes several to see all that a rival might come up with.
const TACTICAL_FORECASTS: usize = 4;
const FARSIGHTED_EFFORT: Effort =
    Effort { growth_rounds: 3, scenarios_per_reply: 3, variations_per_army: 5, iterations: 8 };
const REPLY_STARTS: usize = 4;
const REPLY_VARIATIONS_PER_ARMY: usize = 8;
/// A tactical reply that is this many centres worse than the best is about a third as likely.
const REPLY_SPREAD: f32 = 0.1;
/// How far a partner is taken to count on this seat's word.
const TRUST_IN_THIS_SEAT: f32 = 0.7;
/// A gain in centres that amounts to the game, and how much of a partner's trust is left when a breach would bring it.
const TEMPTATION: (f32, f32) = (4.0, 0.2);

#[derive(Clone, Copy)]
pub(super) enum Manner {
    /// It makes the best reply that it can see, one year deep.
    Tactical,
    /// It plays to win the game, and mixes its plans as if everyone did.
    Farsighted,
    Greedy,
    Still,
}

pub(super) const MANNERS: [Manner; 4] = [Manner::Tactical, Manner::Farsighted, Manner::Greedy, Manner::Still];

pub(super) struct Guesses {
    /// [`SCENARIOS`] for each of [`MANNERS`].
    pub(super) by_manner: [Vec<Orders>; MANNERS.len()],
    /// What a tactical power expects of the others.
    expected: Vec<Orders>,
}

impl Guesses {
    pub(super) fn new(view: &View, search: &Search<Outlook>, dice: &mut Dice) -> Guesses {
        let board = &search.board;
        let forecasts = [(); TACTICAL_FORECASTS].map(|()| tactician::scenarios(&tactician::search(view), dice));
        let by_manner = MANNERS.map(|manner| match manner {
            Manner::Tactical => tactical_scenarios(view, &forecasts, dice),
            Manner::Farsighted => search.forecast(&FARSIGHTED_EFFORT, SCENARIOS, dice),
            Manner::Greedy => (0..SCENARIOS).map(|_| board.scenario(|power| board.greedy(power, dice))).collect(),
            Manner::Still => vec![Orders::default(); SCENARIOS],
        });
        let [expected, ..] = forecasts;
        Guesses { by_manner, expected }
    }

    /// Has `partner` keep to `owed` as far as it is trusted, in the belief that this seat will keep to `promised`.
    pub(super) fn allow_for(
        &mut self,
        view: &View,
        partner: Power,
        owed: &Terms,
        promised: &Terms,
        trust: f32,
        dice: &mut Dice,
    ) {
        let (board, mut expected) = (Board::of(view), self.expected.clone());
        promised.bind_some(&mut expected, board.armies(view.power()), TRUST_IN_THIS_SEAT, dice);
        let [loyal, selfish] = [owed, &Terms::default()].map(|terms| replies(view, partner, terms, &expected, dice));
        let trust = if selfish[0].worth - loyal[0].worth > TEMPTATION.0 { trust * TEMPTATION.1 } else { trust };
        let [tactical, others @ ..] = &mut self.by_manner;
        for scenario in tactical {
            let replies = if dice.random::<f32>() < trust { &loyal } else { &selfish };
            *scenario = board.overlaid(*scenario, partner, &favour(replies, REPLY_SPREAD, dice));
        }
        for scenarios in others {
            owed.bind_some(scenarios, board.armies(partner), trust, dice);
        }
    }
}

/// Each rival replies to one of `forecasts`.
fn tactical_scenarios(view: &View, forecasts: &[Vec<Orders>], dice: &mut Dice) -> Vec<Orders> {
    let mut pools = ByPower::<Vec<_>>::default();
    let board = Board::of(view);
    for rival in board.active().filter(|&power| power != view.power()) {
        pools[rival].extend(forecasts.iter().map(|expected| replies(view, rival, &Terms::default(), expected, dice)));
    }
    let mut plan_of = |power: Power, index: usize| {
        let forecast = dice.random_range(0..forecasts.len() as u32) as usize;
        let expected = &forecasts[forecast];
        pools[power]
            .get(forecast)
            .map_or(expected[index % expected.len()], |replies| favour(replies, REPLY_SPREAD, dice))
    };
    (0..SCENARIOS).map(|index| board.scenario(|power| plan_of(power, index))).collect()
}

fn replies(view: &View, rival: Power, terms: &Terms, expected: &[Orders], dice: &mut Dice) -> Vec<Rated> {
    let tries = REPLY_VARIATIONS_PER_ARMY * view.units().of(rival).len();
    tactician::search(view).shortlist(rival, terms, &expected[..REPLY_STARTS], expected, tries, dice)
}

/// One of `plans`, which are best first. Each `spread` that a plan is behind leaves it about a third as likely.
pub(super) fn favour(plans: &[Rated], spread: f32, dice: &mut Dice) -> Orders {
    let weights: Vec<_> = plans.iter().map(|plan| decay((plans[0].worth - plan.worth) / spread)).collect();
    plans[draw(&weights, dice)].orders
}
