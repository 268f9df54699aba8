//! The three endings, and the order in which the powers finish.

use serde_json::{Value as Json, json};
use tiltyard_game::{Outcome, Placing, text};

use crate::position::Position;
use crate::power::{ByPower, Power};
use crate::setup::Setup;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ending {
    LastStanding,
    Majority,
    Years,
}

impl Ending {
    fn word(self) -> &'static str {
        match self {
            Ending::LastStanding => "last_standing",
            Ending::Majority => "majority",
            Ending::Years => "years",
        }
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ranking {
    ending: Ending,
    year: u32,
    centres: ByPower<usize>,
    armies: ByPower<usize>,
}

impl Ranking {
    /// The final ranking, if the game is over once `year` has been resolved to `position`.
    pub(crate) fn after(year: u32, position: &Position, setup: &Setup) -> Option<Ranking> {
        let centres = ByPower::from_fn(|power| position.owners.of(power).len());
        let ending = if position.living().count() == 1 {
            Ending::LastStanding
        } else if centres.0.iter().any(|&count| count >= setup.map.win_centres()) {
            Ending::Majority
        } else if year >= setup.years {
            Ending::Years
        } else {
            return None;
        };
        Some(Ranking { ending, year, centres, armies: ByPower::from_fn(|power| position.units.of(power).len()) })
    }

    /// Whatever the ending, the winners are those with the most centres.
    fn winners(&self) -> impl Iterator<Item = Power> {
        Power::ALL.into_iter().filter(|&power| self.rank(power) == 1)
    }

    fn rank(&self, power: Power) -> u8 {
        if self.centres.0.iter().all(|&count| count <= self.centres[power]) {
            return 1;
        }
        let merit = |power| (self.centres[power], self.armies[power]);
        1 + power.others().filter(|&other| merit(other) > merit(power)).count() as u8
    }

    pub(crate) fn outcome(&self, setup: &Setup) -> Outcome {
        let placing = |power| Placing { rank: self.rank(power), score: self.centres[power] as u64 };
        Outcome {
            reason: self.ending.word().into(),
            placings: Power::ALL.map(placing).into(),
            result: self.to_json(setup),
        }
    }

    pub(crate) fn to_json(self, setup: &Setup) -> Json {
        let mut powers = Power::ALL;
        powers.sort_by_key(|&power| self.rank(power));
        let ranking = powers.map(|power| {
            json!({
                "seat": power.seat(),
                "name": setup.name(power),
                "power": power,
                "rank": self.rank(power),
                "score": self.centres[power],
                "armies": self.armies[power],
            })
        });
        let winners: Vec<_> = self.winners().map(Power::seat).collect();
        json!({"reason": self.ending.word(), "year": self.year, "winners": winners, "ranking": ranking})
    }

    pub(crate) fn headline(&self, setup: &Setup) -> String {
        let mut titles: Vec<_> = self.winners().map(|power| setup.title(power)).collect();
        let last = titles.pop().unwrap_or_default();
        let (year, most) = (self.year, self.centres.0.into_iter().max().unwrap_or(0));
        let (centres, years) = (text::counted(most, "centre"), text::counted(year, "year"));
        match self.ending {
            Ending::LastStanding => format!("{last} wins in year {year} as the last power standing."),
            Ending::Majority => {
                format!("{last} wins in year {year} with {most} of the {} centres.", setup.map.centres().len())
            }
            Ending::Years if titles.is_empty() => format!("{last} wins with the most centres, {most}, after {years}."),
            Ending::Years => {
                format!("{} and {last} share the win with {centres} each after {years}.", titles.join(", "))
            }
        }
    }
}
