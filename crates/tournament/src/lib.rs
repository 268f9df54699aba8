//! Tournaments: fair schedules, played here or on other machines, stored, and rated.
//!
//! A [`Tournament`], a [`Comparison`] or a [`Tuning`] admits its entrants and starts a run. There, a scheduler plans
//! fixtures, which are stored first. The run takes from the store each game that it has, and hands the others to an
//! executor: this machine's threads, or workers behind [`nats`]. Standings are then read from the store, by [`history`].

mod adaptive;
mod admission;
pub mod audit;
mod circle;
mod compare;
mod conduct;
mod definition;
mod error;
mod executor;
pub mod history;
mod ladder;
mod leaderboard;
mod local;
mod measures;
pub mod nats;
mod output;
mod ranking;
mod run;
mod schedule;
mod scheduler;
mod selection;
mod series;
mod shares;
mod spec;
mod standings;
mod tournament;
mod tune;

pub use admission::require_loading;
pub use compare::{Comparison, Conclusion, Criteria, Score, Verdict};
pub use conduct::{Conduct, ConductSums, PromiseCounts, Rate};
pub use definition::{Format, Invalid};
pub use error::Error;
pub use ladder::{Backlog, Climber, Entries, Ladder, News};
pub use leaderboard::{Leaderboard, PublicStanding};
pub use output::{ConductTable, Grid, never_a_formula, page};
pub use ranking::{Ranking, Rated};
pub use run::{Played, Progress, Run, RunContext, SetAside};
pub use selection::even_selection;
pub use series::play_series;
pub use shares::{Share, Shares, Wins};
pub use spec::{Terms, draw_seed};
pub use standings::{ModelFigures, Record, SeatAdvantage, Standing};
pub use tournament::{Pairing, Tournament};
pub use tune::{Choice, ParamRange, Tuned, Tuning};
