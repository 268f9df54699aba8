//! Who plays whom, where and on which seed. A schedule is a function of a position, so it takes no memory per game.

mod tables;

use sha2::{Digest, Sha256};
use tiltyard_store::Fixture;

use self::tables::Patterns;

/// Entrants are numbered by their place in a list of names.
#[derive(Debug)]
pub(crate) struct Schedule {
    names: Vec<String>,
    seed: u64,
    rounds: u32,
    design: Design,
}

#[derive(Debug)]
enum Design {
    /// Each round, each pairing plays one seed from both sides.
    Pairs(Vec<[usize; 2]>),
    /// Each round, a pattern of seats moves once around a circle of entrants, on one seed.
    Rotations { circle: usize, patterns: Patterns },
    /// Each round, the next of these orders turns once through the seats, on one seed.
    Turns(Vec<Vec<usize>>),
    /// Each round, both versions take each seat at each of the tables that a pattern makes of the field.
    Substitutions { field: usize, seats: usize, patterns: Patterns },
    /// Each round, each of these units is played on a seed of its own.
    Units(Vec<Vec<Vec<usize>>>),
}

/// Two groups of this many bots fit among the processes that the sandbox keeps.
const GROUP: usize = 6;

/// An order of play that keeps bots' processes in use, since a new one costs more than a game. In each round, one group
/// of entrants meets another, and games that run together have different players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Precedence {
    round: usize,
    groups: [usize; 2],
    /// How far along its own group an entrant's opponent is.
    shift: usize,
    is_return_game: bool,
}

impl Precedence {
    /// How many fixtures in a row have to be known, to hold all of one group's games in a round.
    pub(crate) fn span(entrants: usize) -> usize {
        2 * GROUP * entrants
    }
}

/// In a comparison, the numbers of the two versions. The field follows them.
pub(crate) const NEW: usize = 0;
pub(crate) const OLD: usize = 1;

impl Schedule {
    /// Pairs for each two entrants of whom at least one is a challenger.
    pub(crate) fn pairs(names: Vec<String>, seed: u64, rounds: u32, is_challenger: impl Fn(usize) -> bool) -> Self {
        let all = (0..names.len()).flat_map(|a| (a + 1..names.len()).map(move |b| [a, b]));
        let design =
            Design::Pairs(all.filter(|pairing| pairing.iter().any(|&entrant| is_challenger(entrant))).collect());
        Self { names, seed, rounds, design }
    }

    /// In each round, each of the first `entrants` takes each seat once. If they are too few, the next one fills in.
    pub(crate) fn rotations(names: Vec<String>, seed: u64, rounds: u32, entrants: usize, seats: usize) -> Self {
        let design = match entrants < seats {
            true => Design::Turns(tables::with_fillers(entrants, seats)),
            false => Design::Rotations { circle: entrants, patterns: Patterns::new(entrants, seats) },
        };
        Self { names, seed, rounds, design }
    }

    /// The two versions meet, and swap places. At a larger table they do so in each two seats, with the next entrant
    /// in the rest.
    pub(crate) fn duel(names: Vec<String>, seed: u64, rounds: u32, seats: usize) -> Self {
        if seats == 2 {
            return Self::pairs(names, seed, rounds, |_| true);
        }
        let table = |new, old| {
            (0..seats)
                .map(|s| {
                    if s == new {
                        NEW
                    } else if s == old {
                        OLD
                    } else {
                        OLD + 1
                    }
                })
                .collect()
        };
        let places = (1..=seats / 2).flat_map(|gap| (0..seats).map(move |first| (first, (first + gap) % seats)));
        let units = places.map(|(first, second)| vec![table(first, second), table(second, first)]).collect();
        Self { names, seed, rounds, design: Design::Units(units) }
    }

    /// Each version takes the same seats against the same opponents, on the same seed.
    pub(crate) fn against_field(names: Vec<String>, seed: u64, rounds: u32, seats: usize) -> Self {
        let field = names.len() - 2;
        let design = if seats == 2 {
            let unit =
                |opponent| vec![vec![NEW, opponent], vec![OLD, opponent], vec![opponent, NEW], vec![opponent, OLD]];
            Design::Units((2..names.len()).map(unit).collect())
        } else {
            Design::Substitutions { field, seats, patterns: Patterns::new(field.max(seats - 1), seats - 1) }
        };
        Self { names, seed, rounds, design }
    }

    pub(crate) fn rounds(&self) -> u32 {
        self.rounds
    }

    pub(crate) fn games_per_unit(&self) -> usize {
        match &self.design {
            Design::Pairs(_) | Design::Substitutions { .. } => 2,
            Design::Rotations { circle, .. } => *circle,
            Design::Turns(orders) => orders[0].len(),
            Design::Units(units) => units[0].len(),
        }
    }

    pub(crate) fn units_per_round(&self) -> usize {
        match &self.design {
            Design::Pairs(pairings) => pairings.len(),
            Design::Rotations { .. } | Design::Turns(_) => 1,
            Design::Substitutions { field, seats, .. } => field * seats,
            Design::Units(units) => units.len(),
        }
    }

    pub(crate) fn games(&self) -> u64 {
        (self.games_per_unit() * self.units_per_round()) as u64 * u64::from(self.rounds)
    }

    pub(crate) fn fixture(&self, position: u32) -> Fixture {
        let (unit, game) = (position as usize / self.games_per_unit(), position as usize % self.games_per_unit());
        let (round, index) = (unit / self.units_per_round(), unit % self.units_per_round());
        let (sides, seed) = match &self.design {
            Design::Pairs(pairings) => {
                let [a, b] = pairings[index];
                (if game == 0 { vec![a, b] } else { vec![b, a] }, self.seed_for(round, &[a, b]))
            }
            Design::Rotations { circle, patterns } => {
                let seated = patterns.of(round).into_iter().map(|offset| (offset + game) % circle);
                (seated.collect(), self.seed_for(round, &[]))
            }
            Design::Turns(orders) => {
                let mut seated = orders[round % orders.len()].clone();
                seated.rotate_right(game);
                (seated, self.seed_for(round, &[]))
            }
            Design::Substitutions { field, seats, patterns } => {
                let opponent = |offset| 2 + (offset + index / seats) % field;
                let mut seated: Vec<usize> = patterns.of(round).into_iter().map(opponent).collect();
                seated.insert(index % seats, [NEW, OLD][game]);
                (seated, self.seed_for(unit, &[]))
            }
            Design::Units(units) => (units[index][game].clone(), self.seed_for(unit, &[])),
        };
        Fixture { position, unit: unit as u32, seed, sides }
    }

    pub(crate) fn precedence(&self, fixture: &Fixture) -> Precedence {
        let (Design::Pairs(pairings), &[home, away]) = (&self.design, &fixture.sides[..]) else {
            return Precedence::default();
        };
        let (a, b) = (home.min(away), home.max(away));
        let round = fixture.unit as usize / pairings.len();
        Precedence { round, groups: [a / GROUP, b / GROUP], shift: (b - a) % GROUP, is_return_game: home > away }
    }

    fn seed_for(&self, count: usize, entrants: &[usize]) -> u64 {
        seed_for(self.seed, count, entrants.iter().map(|&entrant| self.names[entrant].as_str()).collect())
    }
}

/// The seed of the unit that `names` play after `count` others. It does not depend on who else entered, so that stored
/// games can be used again. Each pairing has seeds of its own, because intervals take pairs to be independent.
pub(crate) fn seed_for(seed: u64, count: usize, mut names: Vec<&str>) -> u64 {
    names.sort_unstable();
    let digest = Sha256::digest(tiltyard_game::json::to_string(&(seed, count, names)));
    // Capture the Flag uses 32 bits of a seed.
    u32::from_le_bytes(std::array::from_fn(|byte| digest[byte])).into()
}

#[cfg(test)]
mod coverage;
#[cfg(test)]
mod tests;
