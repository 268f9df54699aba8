//! What anyone may look up: matches, replays and players.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Map;
use tiltyard_game::json::{self, Json};
use tiltyard_store::arena::{MatchFilter, MatchRecord, MatchSummary};
use tiltyard_store::{AgentId, MatchId, PlayerId, Store, StoredGame};
use tiltyard_tournament::{Conduct, ConductSums, PromiseCounts, PublicStanding, Record};

use crate::db::Db;
use crate::error::{ApiError, ApiResult, Code};
use crate::lanes::Lanes;
use crate::leaderboards::Leaderboards;
use crate::shelf::Shelf;
use crate::table::Setup;
use crate::{games, limits, wire};

const DEFAULT_ROWS: u32 = 50;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct MatchQuery {
    status: Option<Stage>,
    game: Option<String>,
    /// A player's id or name.
    player: Option<String>,
    limit: Option<u32>,
    /// The `next` of the page before.
    before: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum Stage {
    Live,
    #[serde(alias = "finished")]
    Over,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct MatchPage {
    matches: Vec<MatchSummary>,
    /// The `before` of the next page.
    next: Option<MatchId>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct MatchDetails {
    #[serde(flatten)]
    summary: MatchSummary,
    options: Map<String, Json>,
    deadline_ms: Option<u64>,
    /// In digits, because JavaScript would round the number.
    seed: Option<String>,
    /// Where its people were invited, if they were.
    gathering: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Player {
    name: String,
    player_id: PlayerId,
    agent_id: Option<AgentId>,
    created_at: Option<i64>,
    /// Whether the operator has taken it off the leaderboards.
    delisted: bool,
    records: Vec<PlayerRecord>,
    ratings: Vec<Rating>,
    /// Payouts less stakes.
    winnings: i64,
}

/// How a player has done in its finished matches of one game.
#[derive(Serialize, JsonSchema)]
struct PlayerRecord {
    game: String,
    games: u64,
    #[serde(flatten)]
    record: Record,
    #[serde(skip_serializing_if = "Option::is_none")]
    promises: Option<PromiseCounts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conduct: Option<Box<Conduct>>,
}

#[derive(Serialize, JsonSchema)]
struct Rating {
    game: &'static str,
    size: Option<u8>,
    #[serde(flatten)]
    standing: PublicStanding,
}

pub(crate) struct Archive {
    pub db: Arc<Db>,
    pub lanes: Lanes,
    pub shelf: Arc<Shelf>,
    leaderboards: Arc<Leaderboards>,
}

impl Archive {
    pub fn new(db: &Arc<Db>, leaderboards: &Arc<Leaderboards>) -> Arc<Self> {
        Self { db: db.clone(), lanes: Lanes::default(), shelf: Arc::default(), leaderboards: leaderboards.clone() }
            .into()
    }

    /// All that is stored of a match, secrets included.
    pub async fn stored_match(&self, id: MatchId) -> ApiResult<MatchRecord> {
        self.db.read(move |store| store.match_record(id)).await?.ok_or_else(|| wire::no_such_match(id))
    }

    pub async fn match_page(&self, query: MatchQuery) -> ApiResult<MatchPage> {
        let not_an_id = || ApiError::bad("`before` is a match's id, such as the `next` of the page before");
        let before = query.before.map(|id| MatchId::parse(&id).ok_or_else(not_an_id)).transpose()?;
        let game = query.game.map(|game| games::named(&game).map(|_| game)).transpose()?;
        let limit = query.limit.unwrap_or(DEFAULT_ROWS).clamp(1, limits::PAGE_ROWS);
        let over = query.status.map(|stage| stage == Stage::Over);
        let mut matches = self
            .db
            .browse(move |store| {
                let player = match query.player.map(|id_or_name| store.find_player(&id_or_name)).transpose()? {
                    Some(None) => return Ok(Vec::new()),
                    found => found.flatten().map(|player| player.id),
                };
                store.list_matches(&MatchFilter { over, game, player, before }, limit + 1)
            })
            .await?;
        let has_more = matches.len() > limit as usize;
        matches.truncate(limit as usize);
        Ok(MatchPage { next: matches.last().filter(|_| has_more).map(|last| last.match_id), matches })
    }

    pub async fn match_summary(&self, id: MatchId) -> ApiResult<MatchSummary> {
        self.db.read(move |store| store.match_summary(id)).await?.ok_or_else(|| wire::no_such_match(id))
    }

    pub async fn match_details(&self, id: MatchId) -> ApiResult<MatchDetails> {
        let summary = self.match_summary(id).await?;
        let setup = self.db.read(move |store| store.match_setup(id)).await?;
        let setup = setup.and_then(|setup| json::parse::<Setup>(&setup).ok());
        let seed_is_known =
            summary.ended_at.is_some() || games::named(&summary.game).is_ok_and(|game| !game.has_secrets());
        Ok(MatchDetails {
            seed: setup.as_ref().filter(|_| seed_is_known).map(|setup| setup.seed.to_string()),
            gathering: setup.as_ref().and_then(|setup| Some(setup.gathered.as_ref()?.gathering.clone())),
            deadline_ms: setup.as_ref().map(|setup| setup.deadline_ms),
            options: setup.map(|setup| setup.options).unwrap_or_default(),
            summary,
        })
    }

    /// A match that has ended, and so can be looked back on.
    pub async fn ended_match(&self, id: MatchId) -> ApiResult<MatchSummary> {
        let summary = self.match_summary(id).await?;
        match (summary.ended_at, &summary.replay) {
            (None, _) => Err(ApiError::new(Code::NotOver, format!("match {id} is not over, so it has no replay yet"))),
            (_, None) => Err(ApiError::not_found(format!("match {id} could not be restored, so it has no replay"))),
            _ => Ok(summary),
        }
    }

    pub async fn player(&self, id_or_name: String) -> ApiResult<Player> {
        let unknown = ApiError::not_found(format!("nobody called `{id_or_name}` has played here"));
        let found = self.db.browse(move |store| {
            let Some(player) = store.find_player(&id_or_name)? else { return Ok(None) };
            let agent = player.agent.map(|agent| store.agent(agent)).transpose()?.flatten();
            Ok(Some(Player {
                name: player.name,
                player_id: player.id,
                agent_id: player.agent,
                created_at: agent.as_ref().map(|agent| agent.created_at),
                delisted: agent.is_some_and(|agent| agent.delisted),
                records: records(store, player.id)?,
                ratings: Vec::new(),
                winnings: player.agent.map_or(Ok(0), |agent| store.winnings(agent))?,
            }))
        });
        let mut player = found.await?.ok_or(unknown)?;
        for record in player.records.iter().filter(|_| player.agent_id.is_some()) {
            let game = games::named(&record.game)?;
            for size in self.leaderboards.rated_sizes(game).await? {
                let standing = self.leaderboards.board(game, size).await?.standing_of(player.player_id);
                player.ratings.extend(standing.map(|standing| Rating { game: game.name, size, standing }));
            }
        }
        Ok(player)
    }
}

/// A player that had several seats in a match is counted once, by its best.
fn records(store: &Store, player: PlayerId) -> tiltyard_store::Result<Vec<PlayerRecord>> {
    let (mut records, mut seen) = (BTreeMap::<String, (Record, ConductSums)>::new(), HashSet::new());
    store.visit_matches_of(player, |name, StoredGame { players, result, .. }| {
        let own = || players.iter().zip(&result.seats).filter(|(seated, _)| **seated == player).map(|(_, seat)| seat);
        if let Some(best) = own().min_by_key(|seat| seat.place()) {
            let (record, sums) = records.entry(name).or_default();
            let is_repeat = result.fingerprint.is_some_and(|fingerprint| !seen.insert(fingerprint));
            record.add_game(&result, best);
            sums.add_game(&own().filter_map(|seat| seat.deeds.as_ref()).collect::<Vec<_>>(), is_repeat);
        }
    })?;
    let whole = |(game, (record, sums)): (String, (Record, ConductSums))| PlayerRecord {
        game,
        games: record.games(),
        record,
        promises: sums.promises(),
        conduct: sums.conduct(),
    };
    Ok(records.into_iter().map(whole).collect())
}
