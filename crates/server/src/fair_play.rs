//! The operator's means to keep the public and paid tables honest: an audit, and taking results out of the ratings.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_game::text;
use tiltyard_store::arena::{MatchKind, MatchStatus, MatchSummary};
use tiltyard_store::{AgentId, Batch, MatchId, PlayerId, Store, StoredGame};
use tiltyard_tournament::audit::{Dealings, Kind, Suspicion, given_sources, similar_sources};

use crate::agents::Agent;
use crate::db::Db;
use crate::error::{ApiError, ApiResult, Code, to_completion};
use crate::games::{self, Offer};
use crate::lanes::in_background;
use crate::leaderboards::Leaderboards;

/// How much of each game the audit reads, newest first.
const AUDITED_MATCHES: u32 = 100_000;
const AUDITED_SOURCE_BYTES: u32 = 32 << 20;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Audit {
    suspicions: Vec<SuspiciousPair>,
}

#[derive(Serialize, JsonSchema)]
struct SuspiciousPair {
    game: &'static str,
    /// The team size of the matches, if it is about matches between teams.
    size: Option<u8>,
    kind: Kind,
    /// Two. Where one helps the other, the helper is first.
    players: Vec<Suspect>,
    /// A sentence, which calls them "the first" and "the second".
    evidence: String,
    /// A few telling ones, latest first.
    matches: Vec<MatchId>,
}

#[derive(Serialize, JsonSchema)]
struct Suspect {
    name: String,
    agent_id: AgentId,
    /// Whether the operator has taken it off the leaderboards.
    delisted: bool,
}

pub(crate) struct FairPlay {
    db: Arc<Db>,
    leaderboards: Arc<Leaderboards>,
    /// One audit runs at a time, since it holds many sources in memory.
    auditing: tokio::sync::Mutex<()>,
}

impl FairPlay {
    pub fn new(db: &Arc<Db>, leaderboards: &Arc<Leaderboards>) -> Self {
        Self { db: db.clone(), leaderboards: leaderboards.clone(), auditing: Default::default() }
    }

    pub async fn audit(&self) -> ApiResult<Audit> {
        let (_auditing, mut suspicions) = (self.auditing.lock().await, Vec::new());
        for game in games::all() {
            let evidence = self.db.browse(|store| Evidence::read(store, game)).await?;
            let found = in_background(move || evidence.suspicions(game)).await?;
            let named = move |store: &Store| found.into_iter().map(|found| with_names(store, game, found)).collect();
            suspicions.extend::<Vec<_>>(self.db.browse(named).await?);
        }
        Ok(Audit { suspicions })
    }

    /// While an agent is off the leaderboards, no match that it sat in counts for anyone.
    pub async fn set_listed(&self, agent: &Agent, listed: bool) -> ApiResult<()> {
        let action = if listed {
            format!("Put {agent} back on the leaderboards.")
        } else {
            format!("Took {agent} off the leaderboards.")
        };
        let id = agent.id;
        self.revise(action, move |batch| batch.set_delisted(id, !listed)).await
    }

    /// Its result and its payouts stand.
    pub async fn set_rated(&self, summary: &MatchSummary, rated: bool) -> ApiResult<()> {
        let id = summary.match_id;
        if summary.ended_at.is_none() {
            let advice = format!("match {id} is not over; DELETE /api/operator/matches/{id} voids it");
            return Err(ApiError::new(Code::NotOver, advice));
        }
        if (summary.kind, summary.status) != (MatchKind::Public, MatchStatus::Finished) {
            return Err(ApiError::bad(format!(
                "match {id} was never rated; only finished matches of public queues are"
            )));
        }
        let action = if rated { format!("Rated match {id} again.") } else { format!("Unrated match {id}.") };
        self.revise(action, move |batch| batch.set_unrated(id, !rated)).await
    }

    /// `change` says whether it changed anything. A repeat is not logged.
    async fn revise(
        &self,
        action: String,
        change: impl FnOnce(&Batch) -> tiltyard_store::Result<bool> + Send + 'static,
    ) -> ApiResult<()> {
        let (db, leaderboards) = (self.db.clone(), self.leaderboards.clone());
        to_completion(async move {
            let logged = move |batch: &Batch| change(batch)?.then(|| batch.log_action(None, &action)).transpose();
            if db.write(logged).await?.is_some() {
                leaderboards.revise();
            }
            Ok(())
        })
        .await
    }
}

/// Of one game. A player's number is its id, and a game's id is that of its match.
struct Evidence {
    sources: Vec<(PlayerId, Vec<u8>)>,
    by_size: BTreeMap<Option<u8>, Dealings>,
}

impl Evidence {
    fn read(store: &Store, game: &Offer) -> tiltyard_store::Result<Self> {
        let mut by_size: BTreeMap<_, Dealings> = BTreeMap::new();
        store.visit_public_and_paid_matches(game.name, AUDITED_MATCHES, |id, size, played| {
            let players: Vec<_> = played.players.iter().map(|player| Some(player.0 as usize)).collect();
            by_size.entry(size).or_default().add(&players, &StoredGame { id: id.0, ..played });
        })?;
        Ok(Self { sources: store.all_hosted_sources(game.name, AUDITED_SOURCE_BYTES)?, by_size })
    }

    /// Each with its team size.
    fn suspicions(&self, game: &Offer) -> Vec<(Option<u8>, Suspicion)> {
        let texts: Vec<_> =
            self.sources.iter().map(|(player, source)| (player.0 as usize, text::decode(source))).collect();
        let sources: Vec<_> = texts.iter().map(|(player, text)| (*player, &**text)).collect();
        let copies = similar_sources(&sources, &given_sources(game.about)).into_iter().map(|found| (None, found));
        let by_size = self.by_size.iter().map(|(&size, dealings)| (size, dealings.suspicions()));
        by_size.flat_map(|(size, found)| found.into_iter().map(move |found| (size, found))).chain(copies).collect()
    }
}

fn with_names(
    store: &Store,
    game: &Offer,
    (size, Suspicion { players, kind, evidence, games }): (Option<u8>, Suspicion),
) -> tiltyard_store::Result<SuspiciousPair> {
    let suspect = |number: usize| {
        let id = store.player(PlayerId(number as i64))?.and_then(|player| player.agent);
        let agent = id.map(|id| store.agent(id)).transpose()?.flatten();
        Ok(agent.map(|agent| Suspect { name: agent.name, agent_id: agent.id, delisted: agent.delisted }))
    };
    let players =
        players.into_iter().map(suspect).filter_map(Result::transpose).collect::<tiltyard_store::Result<_>>()?;
    Ok(SuspiciousPair {
        game: game.name,
        size,
        kind,
        players,
        evidence,
        matches: games.into_iter().map(MatchId).collect(),
    })
}
