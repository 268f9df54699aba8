//! `play`: one call that makes an agent's move, waits for its next turn, and says in words what is new.
//!
//! Nothing is kept between calls. `after` says both what the agent has read and which turn it answers, so a call that is
//! repeated, whether its answer was lost or the server has restarted, plays nothing twice and leaves nothing out.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Map;
use tiltyard_game::Json;
use tiltyard_protocol::{Briefing, Move, Notice, Play, TurnRef};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::news::News;
use super::{Activity, Agent, Reader, Transport};
use crate::archive::Archive;
use crate::error::{ApiError, ApiResult, Code};
use crate::games::{self, Offer};
use crate::rates::Rates;
use crate::table::{Playbacks, Tables};
use crate::{limits, wire};

pub(crate) struct Briefings {
    pub rates: Arc<Rates>,
    pub tables: Arc<Tables>,
    pub playbacks: Arc<Playbacks>,
    pub archive: Arc<Archive>,
    pub shutdown: CancellationToken,
}

impl Briefings {
    pub async fn play(&self, agent: Arc<Agent>, play: Play) -> ApiResult<Briefing> {
        let Play { after, wait_ms, action, mut parameters } = play;
        let until = Instant::now() + wait_ms.map_or(Duration::MAX, Duration::from_millis).min(limits::MODELS_WAIT);
        let (is_at_turn, last_seq) = {
            let mailbox = &agent.state().mailbox;
            (after.is_some_and(|seq| mailbox.is_open_at(seq)), mailbox.last_seq())
        };
        if action.is_none() || !is_at_turn {
            self.rates.message(agent.id)?;
        }
        if after > Some(last_seq) {
            return Err(ApiError::bad(
                "no answer has given you that `after`; leave it out to be told your match again",
            ));
        }
        parameters.retain(|name, value| !value.is_null() && !matches!(name.as_str(), "api_key" | "type"));
        let mut was_late = false;
        if let Some(action) = &action {
            parameters.insert("action".into(), action.as_str().into());
            was_late = self.make_move(&agent, after, parameters).await?;
        } else if let Some(name) = parameters.keys().next() {
            return Err(ApiError::bad(format!("`{name}` is no field of `play`, unless it goes with an `action`")));
        }

        // An agent that asks without answering its turn has lost track of it, and is shown it again in full.
        let is_reminded = is_at_turn && action.is_none();
        let mut reader = Reader::open(agent, Transport::Poll, after.map(|seq| seq - u64::from(is_reminded)));
        let mut news = News::new(reader.after(), is_reminded, was_late);
        let mut game = None;
        loop {
            let is_idle = matches!(reader.agent().state().activity, Activity::Idle);
            let messages = reader.fetch(&self.playbacks).await?;
            for message in &messages {
                let notice = read(message)?;
                let game = match game {
                    Some(game) => game,
                    None => *game.insert(self.game_of(notice.match_id()).await?),
                };
                if let Some(briefing) = news.add(game, &notice, last_seq)? {
                    return Ok(briefing);
                }
            }
            if messages.is_empty() && is_idle {
                return Ok(news.idle());
            }
            if messages.is_empty() && !reader.wait(until, &self.shutdown).await? {
                break;
            }
        }
        Ok(news.waiting(matches!(reader.agent().state().activity, Activity::Playing(_))))
    }

    /// Returns whether the move came too late. That is no error, since the agent then needs the news more than ever.
    async fn make_move(&self, agent: &Arc<Agent>, after: Option<u64>, fields: Map<String, Json>) -> ApiResult<bool> {
        let TurnRef { match_id, turn_id } = self.turn_at(agent, after).await?.ok_or_else(|| {
            ApiError::bad(
                "an `action` needs the `after` that came with your turn; call without either to see your turn",
            )
        })?;
        let fields = match self.game_of(&match_id).await?.kind.briefer() {
            Some(briefer) => briefer.wire(fields.into()).map_err(|why| ApiError::new(Code::IllegalMove, why))?,
            None => fields.into(),
        };
        match self.tables.play(agent, Move { match_id, turn_id, action: wire::read(&fields)? }).await {
            Err(error) if error.code == Code::StaleTurn => Ok(true),
            played => played.map(|_| false),
        }
    }

    /// The turn, open or closed, that the agent's message `seq` is.
    async fn turn_at(&self, agent: &Arc<Agent>, seq: Option<u64>) -> ApiResult<Option<TurnRef>> {
        let Some(seq @ 1..) = seq else { return Ok(None) };
        let recent = agent.state().mailbox.after(seq - 1);
        let messages = match recent {
            Some(messages) => messages,
            None => self.playbacks.past_messages(agent.id, seq..=seq).await?,
        };
        Ok(match messages.first().map(|message| read(message)).transpose()? {
            Some(Notice::YourTurn(turn)) => Some(TurnRef { match_id: turn.match_id.into(), turn_id: turn.turn_id }),
            Some(Notice::TurnClosed(turn)) => Some(turn),
            _ => None,
        })
    }

    async fn game_of(&self, match_id: &str) -> ApiResult<&'static Offer> {
        games::named(&self.archive.match_summary(wire::match_id(match_id)?).await?.game)
    }
}

fn read(message: &str) -> ApiResult<Notice<'static>> {
    let notice = serde_json::from_str(message).and_then(|message| Notice::read(&message));
    notice.map_err(ApiError::internal)?.ok_or_else(|| ApiError::internal("a mailbox holds what is no notice"))
}
