//! Checking bots without letting a slow one hold up the rest. Nearly every check ends within a moment, so each gets
//! that first, and only one that needs longer starts again in a line of its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tiltyard_game::Json;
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
        self.check_with(game, bot, Json::Null, owner).await
    }

    /// As [`check`](Self::check), under these options of the game's.
    pub async fn check_with(
        &self,
        game: &'static Offer,
        bot: Bot,
        options: Json,
        owner: Option<&Agent>,
    ) -> ApiResult<Check> {
        let (bot, options) = (Arc::new(bot), Arc::new(options));
        let check_within = |time: Duration| {
            let (host, bot, options) = (self.host.clone(), bot.clone(), options.clone());
            move || host.until(Instant::now() + time).check_with(game.kind, &bot, &options).map_err(ApiError::internal)
        };
        let check = self.quick.turn().await?.run(check_within(limits::QUICK_CHECK)).await?;
        if !check.cut_short {
            return Ok(check);
        }
        // One place in the line for each agent, so that they take turns.
        let _place = match owner {
            Some(owner) => Some(owner.slow_check.lock().await),
            None => None,
        };
        let time = if game.about.real_time { limits::REAL_TIME_CHECK } else { limits::TURN_BASED_CHECK };
        self.slow.turn().await?.run(check_within(time)).await
    }
}
