//! Checking bots without letting a slow one hold up the rest. Nearly every check ends within a moment, so each gets
//! that first, and only one that needs longer starts again in a line of its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tiltyard_game::Json;
use tiltyard_players::{Bot, Check, Host, Language};

use crate::agents::Agent;
use crate::error::{ApiError, ApiResult};
use crate::games::Offer;
use crate::lanes::Lane;
use crate::limits;

pub(crate) struct Checks {
    host: Host,
    quick: Lane,
    patient: Lane,
    slow: Lane,
}

impl Checks {
    pub fn new(host: &Host) -> Self {
        Self {
            host: host.clone(),
            quick: Lane::new("checking other bots", 2, limits::WAITING_CHECKS),
            patient: Lane::new("checking other bots", 2, limits::WAITING_CHECKS),
            slow: Lane::new("checking other slow bots", 1, limits::WAITING_SLOW_CHECKS),
        }
    }

    /// `owner` is `None` for a bot that was pasted into the site.
    pub async fn check(&self, game: &'static Offer, bot: Bot, owner: Option<&Agent>) -> ApiResult<Check> {
        let exam = Arc::new(Exam { host: self.host.clone(), game, bot: bot.into(), options: Json::Null });
        let (lane, time) = match exam.bot.language() {
            Language::JavaScript => (&self.quick, limits::QUICK_CHECK),
            Language::Python => (&self.patient, limits::PATIENT_CHECK),
        };
        let check = lane.turn().await?.run(exam.within(time)).await?;
        if !check.cut_short {
            return Ok(check);
        }
        // One place in the line for each agent, so that they take turns.
        let _place = match owner {
            Some(owner) => Some(owner.slow_check.lock().await),
            None => None,
        };
        self.slow.turn().await?.run(exam.in_full()).await
    }

    /// Under a contest's options. It waits however long the line is, since its deadline may pass meanwhile.
    pub async fn check_entry(&self, game: &'static Offer, bot: Bot, options: Json) -> ApiResult<Check> {
        let exam = Arc::new(Exam { host: self.host.clone(), game, bot: bot.into(), options });
        let check = self.patient.turn_at_last().await?.run(exam.within(limits::PATIENT_CHECK)).await?;
        if check.cut_short { self.slow.turn_at_last().await?.run(exam.in_full()).await } else { Ok(check) }
    }
}

struct Exam {
    host: Host,
    game: &'static Offer,
    bot: Arc<Bot>,
    options: Json,
}

impl Exam {
    /// The time counts from when it is called.
    fn within(self: &Arc<Self>, time: Duration) -> impl FnOnce() -> ApiResult<Check> + use<> {
        let exam = self.clone();
        move || {
            let host = exam.host.until(Instant::now() + time);
            host.check_with(exam.game.kind, &exam.bot, &exam.options).map_err(ApiError::internal)
        }
    }

    fn in_full(self: &Arc<Self>) -> impl FnOnce() -> ApiResult<Check> + use<> {
        self.within(if self.game.about.real_time { limits::REAL_TIME_CHECK } else { limits::TURN_BASED_CHECK })
    }
}
