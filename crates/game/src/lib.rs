//! What every Tiltyard game shares.
//!
//! A [`Game`] is pure rules. A [`Match`] referees one game without any I/O, so that the blocking [`run`] loop and the
//! server's tasks can both drive it. [`Player`]s act on their own views alone. The [`Replay`] is the one record of a
//! game, and [`play_back`] derives everything else from it.

mod annex;
mod attendance;
pub mod briefing;
mod checksum;
mod descriptor;
mod fault;
mod figures;
pub mod files;
mod game;
pub mod json;
pub mod lending;
mod log;
mod model_call;
mod model_settings;
mod notes;
mod outcome;
mod past;
mod playback;
mod player;
#[doc(hidden)]
pub mod playout;
pub mod prompt;
mod referee;
mod replay;
mod runner;
pub mod script;
mod seat;
mod secrecy;
mod steps;
pub mod text;
mod turn;

pub use annex::{Annex, FaultMoment, RecordedCall, SeatAnnex};
pub use attendance::Attendance;
pub use checksum::Checksum;
pub use descriptor::*;
pub use fault::{Fault, FaultKind};
pub use figures::{DataTable, Deeds, Figures, Measure, PromiseDeeds, Summary, Supports, UnequalSeats};
pub use game::{Clock, Game, Illegal, Lineup, SetupError, Status, Step};
pub use json::Json;
pub use log::{Log, LogLine};
pub use model_call::*;
pub use model_settings::ModelSettings;
pub use notes::Notes;
pub use outcome::{Outcome, Placing};
pub use past::Past;
pub use playback::{Mismatch, play_back, resume};
pub use player::{Abort, Place, Player, PlayerInfo, PlayerKind};
pub use referee::{Match, Refusal, SeenEvent, Submitted};
pub use replay::{Ending, Replay, ReplayError, SeatRecord};
pub use runner::{Assignment, Driver, run, run_from};
pub use seat::{Audience, Seat, SeatSet, Viewer};
pub use steps::Steps;
pub use turn::Turn;
