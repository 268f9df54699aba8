//! Checking bots without letting a slow one hold up the rest. Nearly every check ends within a moment, so each gets
//! that first, and only one that needs longer starts again in a line of its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tiltyard_players::{Bot, Check, Host};

use crate::agents::Agent;
use crate::error::{ApiError, ApiResult};
use crate::games::Offer;
use crate::lanes::Lane;
use crate::limits;

pub(crate) struct Checks {
    host: Host,
    quick: Lane,
    slow: Lane,
}

impl Checks {
    pub fn new(host: &Host) -> Self {
        Self {
            host: host.clone(),
            quick: Lane::new("checking other bots", 2, limits::WAITING_CHECKS),
            slow: Lane::new("checking other slow bots", 1, limits::WAITING_SLOW_CHECKS),
        }
    }

    /// `owner` is `None` for a bot that was pasted into the site.
    pub async fn check(&self, game: &'static Offer, bot: Bot, owner: Option<&Agent>) -> ApiResult<Check> {
        let bot = Arc::new(bot);
        let check = self.check_in(&self.quick, limits::QUICK_CHECK, game, bot.clone()).await?;
        if !check.cut_short {
            return Ok(check);
        }
        // One place in the line for each agent, so that they take turns.
        let _place = match owner {
            Some(owner) => Some(owner.slow_check.lock().await),
            None => None,
        };
        let time = if game.about.real_time { limits::REAL_TIME_CHECK } else { limits::TURN_BASED_CHECK };
        self.check_in(&self.slow, time, game, bot).await
    }

    async fn check_in(&self, lane: &Lane, time: Duration, game: &'static Offer, bot: Arc<Bot>) -> ApiResult<Check> {
        let host = self.host.clone();
        let check = move || host.until(Instant::now() + time).check(game.kind, &bot).map_err(ApiError::internal);
        lane.turn().await?.run(check).await
    }
}
