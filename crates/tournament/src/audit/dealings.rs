//! Finds players that lose to one other, or support it, far more than their play elsewhere explains.

use std::collections::{BTreeMap, HashSet};

use tiltyard_store::StoredGame;

use super::chance::{Count, Quirks, rate};
use super::strengths::{Pairing, Strengths};
use super::{Kind, Suspicion};

/// The chance that the list of an honest field is not empty. It is divided among all that is tested.
const FALSE_ALARMS: f64 = 0.05;
const FEWEST_GAMES: u32 = 5;
const TELLING_GAMES: usize = 5;
/// A pair with less [`Count::excess`] is not worth the exact test.
const LEAST_EXCESS: f64 = 2.0;
/// The search for feeders ends once this many of the likeliest pairs have been cleared.
const MOST_CLEARED: usize = 3;
/// The size of quirks is judged from this many of the pairs with most games.
const PAIRS_FOR_QUIRKS: usize = 2000;

/// In a game, a player serves another if at least one of its orders in this many supports it, and at least so many do.
const SERVING_ONE_IN: u32 = 10;
const FEWEST_SERVING_ORDERS: u32 = 3;
/// Honest allies are allowed to serve each other in this share of their games, even if they serve nobody else.
const HONEST_SERVICE: f64 = 0.04;
/// They are also allowed what one pair in this many does, in a field that makes many deals.
const ALLIES_ONE_IN: usize = 25;
const SERVICE_QUIRKS: f64 = 0.6;

/// What the players of one game have done to each other. It keeps sums, and a fingerprint for each game.
#[derive(Default)]
pub struct Dealings {
    /// Each pair is here in both orders.
    pairs: BTreeMap<[usize; 2], Meetings>,
    seen: HashSet<i64>,
}

/// What the first of a pair did in its games against the second.
#[derive(Default)]
struct Meetings {
    losses: Occasions,
    draws: u32,
    /// Of the games in which their scores differed.
    outscored: Occasions,
    services: Occasions,
    orders: u64,
    supports: u64,
}

/// What losing means. Stalemates and tie-breaks make places far quirkier than scores, but a game can be thrown by either.
#[derive(Clone, Copy)]
enum Yardstick {
    Place,
    Score,
}

impl Meetings {
    /// With the draws that are among the games.
    fn losses_by(&self, yardstick: Yardstick) -> (&Occasions, u32) {
        match yardstick {
            Yardstick::Place => (&self.losses, self.draws),
            Yardstick::Score => (&self.outscored, 0),
        }
    }
}

/// The games in which something could happen, and those in which it did.
#[derive(Default)]
struct Occasions {
    games: u32,
    hits: u32,
    latest: Vec<i64>,
}

impl Occasions {
    fn add(&mut self, game: i64, is_hit: bool) {
        self.games += 1;
        if is_hit {
            self.hits += 1;
            self.latest.insert(0, game);
            self.latest.truncate(TELLING_GAMES);
        }
    }

    /// It is drawn towards 0, so that a game or two excuse little.
    fn share(&self) -> f64 {
        f64::from(self.hits) / f64::from(self.games + FEWEST_GAMES)
    }

    fn is_tested(&self) -> bool {
        self.games >= FEWEST_GAMES
    }
}

impl Dealings {
    /// `players` has one for each seat, or `None` for someone who is not looked into. Add games in the order that they ended.
    pub fn add(&mut self, players: &[Option<usize>], game: &StoredGame) {
        let result = &game.result;
        if result.void || result.fingerprint.is_some_and(|fingerprint| !self.seen.insert(fingerprint)) {
            return;
        }
        // A player with several seats is known by its first.
        let is_first = |&(seat, _): &(usize, _)| !players[..seat].contains(&players[seat]);
        let seats = players.iter().zip(&result.seats).enumerate().filter(is_first);
        let seats: Vec<_> = seats.filter_map(|(seat, (player, own))| Some(((*player)?, seat, own))).collect();
        for &(first, _, own) in &seats {
            for &(second, seat, theirs) in seats.iter().filter(|(.., theirs)| theirs.side != own.side) {
                let (meetings, order) =
                    (self.pairs.entry([first, second]).or_default(), own.place().cmp(&theirs.place()));
                meetings.losses.add(game.id, order.is_gt());
                meetings.draws += u32::from(order.is_eq());
                if own.score != theirs.score {
                    meetings.outscored.add(game.id, own.score < theirs.score);
                }
                if let Some(supports) = &own.supports {
                    let given = supports.given.get(seat).copied().unwrap_or(0);
                    let serves = given >= FEWEST_SERVING_ORDERS.max(supports.orders.div_ceil(SERVING_ONE_IN));
                    meetings.services.add(game.id, serves);
                    meetings.orders += u64::from(supports.orders);
                    meetings.supports += u64::from(given);
                }
            }
        }
    }

    pub fn suspicions(&self) -> Vec<Suspicion> {
        let tests = self
            .pairs
            .values()
            .flat_map(|pair| [&pair.losses, &pair.outscored, &pair.services])
            .filter(|test| test.is_tested());
        let level = FALSE_ALARMS / tests.count().max(1) as f64;
        let mut found = self.feeding(Yardstick::Place, level);
        for feeder in self.feeding(Yardstick::Score, level) {
            if found.iter().all(|known| known.players != feeder.players) {
                found.push(feeder);
            }
        }
        found.extend(self.supporting(level));
        found
    }

    /// Takes the oddest pair out, and asks what the rest foretell of it. A pair that is flagged stays out, so that it casts
    /// no suspicion on its players' other opponents.
    fn feeding(&self, yardstick: Yardstick, level: f64) -> Vec<Suspicion> {
        let mut ids: Vec<usize> = self.pairs.keys().map(|&[first, _]| first).collect();
        ids.dedup();
        let pairing = |(players, pair): (&[usize; 2], &Meetings)| {
            let (losses, draws) = pair.losses_by(yardstick);
            Pairing {
                players: players.map(|id| ids.partition_point(|&other| other < id)),
                losses: f64::from(losses.hits) + f64::from(draws) / 2.0,
                games: losses.games.into(),
            }
        };
        let mut field: Vec<_> = self.pairs.iter().filter(|([first, second], _)| first < second).map(pairing).collect();
        field.retain(|pairing| pairing.games > 0.0);
        field.sort_by(|a, b| b.games.total_cmp(&a.games));

        let (mut found, mut cleared) = (Vec::new(), Vec::new());
        while cleared.len() < MOST_CLEARED
            && let Some((index, suspect)) = oddest(ids.len(), &field, &cleared)
        {
            let taken = field.remove(index);
            let rest = Strengths::fit(ids.len(), &field);
            let quirks = Quirks::seen_in(field.iter().take(PAIRS_FOR_QUIRKS).map(|pairing| rest.look_back(pairing)));
            let count = rest.foretell(&suspect);
            if quirks.chance_of(count) <= level {
                found.push(self.feeder(suspect.players.map(|index| ids[index]), yardstick, rate(count.expected)));
            } else {
                field.insert(index, taken);
                cleared.push(taken.players);
            }
        }
        found
    }

    fn feeder(&self, players: [usize; 2], yardstick: Yardstick, expected: f64) -> Suspicion {
        let (Occasions { games, hits, latest }, draws) = self.pairs[&players].losses_by(yardstick);
        let level = if draws > 0 { format!(" and level with it in {draws}") } else { String::new() };
        let finding = match yardstick {
            Yardstick::Place => format!("In {games} games the first finished below the second in {hits}{level}"),
            Yardstick::Score => {
                format!("In {games} games with unequal scores the first had less than the second in {hits}")
            }
        };
        let evidence =
            format!("{finding}, where their results against others suggest about {:.0}.", expected * f64::from(*games));
        Suspicion { players, kind: Kind::Feeding, evidence, games: latest.clone() }
    }

    fn supporting(&self, level: f64) -> Vec<Suspicion> {
        let mut shares: Vec<f64> = self.pairs.values().map(|pair| pair.services.share()).collect();
        let mean = shares.iter().sum::<f64>() / shares.len() as f64;
        shares.sort_by(|a, b| b.total_cmp(a));
        let of_allies =
            shares.get(shares.len().div_ceil(ALLIES_ONE_IN)).map_or(0.0, |&share| share).max(HONEST_SERVICE);
        let suspicion = |(&players, pair): (&[usize; 2], &Meetings)| {
            let Meetings { services: Occasions { games, hits, latest }, orders, supports, .. } = pair;
            let is_odd = |usual: f64| {
                let expected = (usual / (1.0 - usual)).ln();
                let count = Count { hits: (*hits).into(), games: (*games).into(), expected, variance: 0.0 };
                count.excess() >= LEAST_EXCESS && Quirks::of_size(SERVICE_QUIRKS).chance_of(count) <= level
            };
            (is_odd(of_allies) && is_odd(self.usual_service(players, mean))).then(|| {
                let most = self.others_served(players).map(|services| services.hits).max().unwrap_or(0);
                let returned = self.pairs[&[players[1], players[0]]].supports;
                let evidence = format!(
                    "The first spent at least a tenth of its orders on supporting the second in {hits} of their {games} \
                     games, and on any other player in at most {most}; in all, {supports} of its {orders} orders supported \
                     the second, which gave {returned} back."
                );
                Suspicion { players, kind: Kind::Supporting, evidence, games: latest.clone() }
            })
        };
        self.pairs.iter().filter(|(_, pair)| pair.services.is_tested()).filter_map(suspicion).collect()
    }

    /// The share of their games in which the first could honestly serve the second. A generous player has other
    /// favourites, a persuasive one is served by others too, and an ally is served in return.
    fn usual_service(&self, [giver, taker]: [usize; 2], mean: f64) -> f64 {
        let favourites = self.others_served([giver, taker]).map(Occasions::share);
        let favourite = favourites.fold(0.0, f64::max);
        let mut received = Occasions::default();
        for (other, _) in self.opponents(taker).filter(|&(other, _)| other != giver) {
            received.hits += self.pairs[&[other, taker]].services.hits;
            received.games += self.pairs[&[other, taker]].services.games;
        }
        let returned = self.pairs[&[taker, giver]].services.share();
        // The two add up: the odds for its next favourite grow by how much more than the `mean` the second is served.
        let odds = favourite / (1.0 - favourite) * (received.share() / mean).max(1.0);
        [odds / (1.0 + odds), received.share(), returned / 2.0].into_iter().fold(HONEST_SERVICE, f64::max)
    }

    fn others_served(&self, [giver, taker]: [usize; 2]) -> impl Iterator<Item = &Occasions> {
        self.opponents(giver).filter(move |&(other, _)| other != taker).map(|(_, pair)| &pair.services)
    }

    fn opponents(&self, player: usize) -> impl Iterator<Item = (usize, &Meetings)> {
        self.pairs.range([player, 0]..=[player, usize::MAX]).map(|(&[_, other], pair)| (other, pair))
    }
}

/// The pairing that departs most from the rest of the field, by its index and with the loser first.
fn oddest(players: usize, field: &[Pairing], cleared: &[[usize; 2]]) -> Option<(usize, Pairing)> {
    let fit = Strengths::fit(players, field);
    let is_open = |pairing: &Pairing| pairing.games >= FEWEST_GAMES.into() && !cleared.contains(&pairing.players);
    let open = field.iter().enumerate().filter(|(_, pairing)| is_open(pairing));
    let excesses = open.map(|(index, pairing)| (index, fit.look_back(pairing).excess()));
    let (index, excess) = excesses.max_by(|(_, a), (_, b)| a.abs().total_cmp(&b.abs()))?;
    (excess.abs() >= LEAST_EXCESS).then(|| (index, if excess > 0.0 { field[index] } else { field[index].reversed() }))
}
