//! What anyone may look up: matches, replays and players.

use serde::{Deserialize, Serialize};
use serde_json::Map;
use tiltyard_game::json::{self, Json};
use tiltyard_store::arena::{AgentId, MatchFilter, MatchId, MatchSummary, PlayerRecord};
use tiltyard_tournament::Standing;

use crate::error::{ApiError, ApiResult, Code};
use crate::table::Setup;
use crate::{Arena, games, limits, wire};

const DEFAULT_ROWS: u32 = 50;

#[derive(Deserialize)]
pub(crate) struct MatchQuery {
    status: Option<Stage>,
    game: Option<String>,
    player: Option<String>,
    limit: Option<u32>,
    before: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Live,
    #[serde(alias = "finished")]
    Over,
}

#[derive(Serialize)]
pub(crate) struct MatchPage {
    matches: Vec<MatchSummary>,
    /// The `before` of the next page.
    next: Option<MatchId>,
}

#[derive(Serialize)]
pub(crate) struct MatchDetails {
    #[serde(flatten)]
    summary: MatchSummary,
    options: Map<String, Json>,
    deadline_ms: Option<u64>,
    /// In digits, because JavaScript would round the number.
    seed: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Player {
    name: String,
    agent_id: Option<AgentId>,
    created_at: Option<i64>,
    records: Vec<PlayerRecord>,
    ratings: Vec<Rating>,
    winnings: i64,
}

#[derive(Serialize)]
struct Rating {
    game: &'static str,
    size: Option<u8>,
    #[serde(flatten)]
    standing: Standing,
}

impl Arena {
    pub(crate) async fn match_page(&self, query: MatchQuery) -> ApiResult<MatchPage> {
        let not_an_id = || ApiError::bad("`before` is a match's id, such as the `next` of the page before");
        let before = query.before.map(|id| MatchId::parse(&id).ok_or_else(not_an_id)).transpose()?;
        let game = query.game.map(|game| games::named(&game).map(|_| game)).transpose()?;
        let limit = query.limit.unwrap_or(DEFAULT_ROWS).clamp(1, limits::PAGE_ROWS);
        let over = query.status.map(|stage| stage == Stage::Over);
        let mut matches = self
            .browse(move |store| {
                let agent = query.player.as_deref().map(|id_or_name| store.find_agent(id_or_name));
                let player = agent.transpose()?.flatten().map(|agent| agent.name).or(query.player);
                store.list_matches(&MatchFilter { over, game, player, before }, limit + 1)
            })
            .await?;
        let has_more = matches.len() > limit as usize;
        matches.truncate(limit as usize);
        Ok(MatchPage { next: matches.last().filter(|_| has_more).map(|last| last.match_id), matches })
    }

    pub(crate) async fn match_summary(&self, id: MatchId) -> ApiResult<MatchSummary> {
        self.read(move |store| store.match_summary(id)).await?.ok_or_else(|| wire::no_such_match(id))
    }

    pub(crate) async fn match_details(&self, id: MatchId) -> ApiResult<MatchDetails> {
        let summary = self.match_summary(id).await?;
        let setup = self.read(move |store| store.match_setup(id)).await?;
        let setup = setup.and_then(|setup| json::parse::<Setup>(&setup).ok());
        let seed_is_known =
            summary.ended_at.is_some() || games::named(&summary.game).is_ok_and(|game| game.shows_seed());
        Ok(MatchDetails {
            seed: setup.as_ref().filter(|_| seed_is_known).map(|setup| setup.seed.to_string()),
            deadline_ms: setup.as_ref().map(|setup| setup.deadline_ms),
            options: setup.map(|setup| setup.options).unwrap_or_default(),
            summary,
        })
    }

    /// A match that has ended, and so can be looked back on.
    pub(crate) async fn ended_match(&self, id: MatchId) -> ApiResult<MatchSummary> {
        let summary = self.match_summary(id).await?;
        match (summary.ended_at, &summary.replay) {
            (None, _) => Err(ApiError::new(Code::NotOver, format!("match {id} is not over, so it has no replay yet"))),
            (_, None) => Err(ApiError::not_found(format!("match {id} could not be restored, so it has no replay"))),
            _ => Ok(summary),
        }
    }

    pub(crate) async fn player(&self, id_or_name: String) -> ApiResult<Player> {
        let unknown = ApiError::not_found(format!("nobody called `{id_or_name}` has played here"));
        let found = self.browse(move |store| {
            let agent = store.find_agent(&id_or_name)?;
            let (agent_id, created_at) = agent.as_ref().map(|agent| (agent.id, agent.created_at)).unzip();
            let name = agent.map_or(id_or_name, |agent| agent.name);
            let filter = MatchFilter { player: Some(name.clone()), ..MatchFilter::default() };
            if agent_id.is_none() && store.list_matches(&filter, 1)?.is_empty() {
                return Ok(None);
            }
            let records = store.player_records(&name, agent_id)?;
            let winnings = agent_id.map_or(Ok(0), |agent| store.winnings(agent))?;
            Ok(Some(Player { name, agent_id, created_at, records, ratings: Vec::new(), winnings }))
        });
        let mut player = found.await?.ok_or(unknown)?;
        for record in player.records.iter().filter(|_| player.agent_id.is_some()) {
            let game = games::named(&record.game)?;
            for size in self.rated_sizes(game).await? {
                let board = self.board(game, size).await?;
                let row = board.standings.iter().find(|row| row.name == player.name).cloned();
                player.ratings.extend(row.map(|standing| Rating { game: game.name, size, standing }));
            }
        }
        Ok(player)
    }
}
