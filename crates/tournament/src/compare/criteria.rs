//! What a comparison asks, and how sure it must be.

use serde::Serialize;
use serde_json::json;
use tiltyard_game::{Descriptor, Json};
use tiltyard_rating::{Hypotheses, Sprt, expected_score, lead_for_score};

use super::Score;
use crate::Error;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Criteria {
    pub score: Score,
    /// Whether it only asks if the new version is worse.
    pub no_worse: bool,
    /// The smallest difference that matters, in Elo points.
    pub margin: f64,
    /// The chance of calling one of two equals better or worse.
    pub alpha: f64,
    /// The chance of missing a difference as large as the margin.
    pub beta: f64,
}

impl Criteria {
    pub(crate) fn checked(self, game: &Descriptor) -> Result<Self, Error> {
        within("the margin", self.margin, 1.0, 800.0)?;
        within("alpha", self.alpha, 0.000_001, 0.4)?;
        within("beta", self.beta, 0.000_001, 0.4)?;
        match self.score {
            Score::Payout if game.split_pot.is_none() => {
                Err(Error::Usage(format!("{} has no paid tables, and so no payout to score by", game.title)))
            }
            // Of two sides, the higher is the winner.
            Score::Win if game.sides == 2 => Ok(Self { score: Score::Rank, ..self }),
            _ => Ok(self),
        }
    }

    /// What tells one stored comparison from another. The usual criteria keep the key that stores know them by.
    pub(super) fn variant(&self) -> Json {
        match (self.score, self.no_worse) {
            (Score::Rank, false) => json!([self.margin, self.alpha, self.beta]),
            _ => json!([self.margin, self.alpha, self.beta, self.score, self.no_worse]),
        }
    }

    pub(super) fn test(&self, scale: Scale) -> Sprt {
        let hypotheses = Hypotheses { margin: scale.excess(self.margin), alpha: self.alpha, beta: self.beta };
        if self.no_worse { Sprt::no_worse(hypotheses) } else { Sprt::new(hypotheses) }
    }
}

pub(crate) fn within(what: &str, value: f64, least: f64, most: f64) -> Result<(), Error> {
    match (least..=most).contains(&value) {
        true => Ok(()),
        false => Err(Error::Usage(format!("{what} must be from {least} to {most}, not {value}"))),
    }
}

/// Between a lead in Elo points and a unit's mean score. A lead stands for what it adds to a player's share among equals.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// How many equals compete for the share.
    rivals: f64,
    /// How much of that gain shows in a unit's score.
    sensitivity: f64,
}

impl Scale {
    pub(super) fn new(score: Score, sides: usize, has_field: bool) -> Self {
        match score {
            // Against a field, each version plays only half of the games.
            Score::Rank => Self { rivals: 1.0, sensitivity: if has_field { 0.5 } else { 1.0 } },
            Score::Win | Score::Payout => Self { rivals: (sides - 1) as f64, sensitivity: 0.5 },
        }
    }

    pub(super) fn gain(self, lead: f64) -> f64 {
        expected_score(lead - self.odds_against()) - self.par()
    }

    /// How far above one half a `lead` puts the mean score.
    fn excess(self, lead: f64) -> f64 {
        self.sensitivity * self.gain(lead)
    }

    pub(super) fn gain_for(self, mean_score: f64) -> f64 {
        (mean_score - 0.5) / self.sensitivity
    }

    /// It is infinite for a gain that no lead gives.
    pub(super) fn lead_for(self, mean_score: f64) -> f64 {
        let gain = self.gain_for(mean_score);
        (lead_for_score(self.par() + gain.abs()) + self.odds_against()).copysign(gain)
    }

    fn par(self) -> f64 {
        1.0 / (1.0 + self.rivals)
    }

    /// In Elo points.
    fn odds_against(self) -> f64 {
        -lead_for_score(self.par())
    }
}
