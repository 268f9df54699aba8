//! Ratings with intervals, and sequential tests: numbers in, numbers out.
//!
//! ```
//! use tiltyard_rating::{Finish, Results};
//!
//! let finish = |entrant, rank| Finish { entrant, rank, seat: 0 };
//! let beats = |winner, loser| vec![finish(winner, 1), finish(loser, 2)];
//! let mut results = Results::default();
//! for _ in 0..10 {
//!     results.add_unit(vec![beats(0, 1), beats(0, 1)]);
//! }
//! let lead = results.fit().difference(0, 1).unwrap();
//! assert!(lead.low > 0.0 && lead.high.is_finite());
//! ```

mod fit;
mod interval;
mod layout;
mod likelihood;
mod matrix;
mod pairings;
mod ratio;
mod results;
mod samples;
mod scores;
mod slope;
mod sprt;

pub use fit::{AVERAGE_RATING, Fit, Leads, Strengths, UNRATED};
pub use interval::Estimate;
pub use ratio::Ratio;
pub use results::{Finish, Results};
pub use scores::Scores;
pub use sprt::{Hypotheses, Sprt, Verdict};

/// Strengths are natural logarithms of odds. On the Elo scale, 400 points are odds of ten to one.
const ELO_PER_UNIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The average score, from 0 to 1, of a player who is `lead` Elo points stronger than its opponent.
pub fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead / ELO_PER_UNIT).exp())
}

/// The inverse of [`expected_score`]. It is infinite for a score of 0 or 1.
pub fn lead_for_score(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    ELO_PER_UNIT * (score / (1.0 - score)).ln()
}
