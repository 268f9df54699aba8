//! What an agent asks to play, and private tables.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Map;
use tiltyard_game::json::{self, Json};
use tiltyard_protocol::{Join, OpenTable};
use tiltyard_store::arena::MAX_CREDITS;

use super::Lobby;
use crate::agents::Agent;
use crate::error::{ApiError, ApiResult};
use crate::games::{self, Offer};
use crate::{gatherings, keys, limits};

/// Agents that ask for the same terms wait in the same queue. Tickets and private tables store this as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Table", description = "The terms of a private table.")]
pub(crate) struct Terms {
    pub game: String,
    pub stake: i64,
    pub size: Option<u8>,
    /// The rest is chosen only at a private table.
    pub table: Option<String>,
    pub deadline_ms: Option<u64>,
    pub options: Map<String, Json>,
}

impl Terms {
    fn public(game: &Offer, stake: Option<u64>, size: Option<u8>) -> ApiResult<Self> {
        let stake = i64::try_from(stake.unwrap_or(0)).ok().filter(|&stake| stake <= MAX_CREDITS);
        let stake = stake.ok_or_else(|| ApiError::bad(format!("`stake` is at most {MAX_CREDITS}")))?;
        if stake > 0 && game.about.split_pot.is_none() {
            return Err(ApiError::bad(format!("{} has no paid tables; leave `stake` out", game.name)));
        }
        let size = game.team_size(size)?;
        Ok(Self { game: game.name.into(), stake, size, table: None, deadline_ms: None, options: Map::new() })
    }

    /// The table's code, if it is one seat of a gathering.
    pub(super) fn open_seat(&self) -> Option<&str> {
        self.table.as_deref().filter(|code| gatherings::of_table(code).is_some())
    }

    /// What `join` says of a private table must be true, and it must state any stake, so that nobody stakes more than it meant to.
    fn confirm(&self, join: &Join) -> ApiResult<()> {
        let differs = |field: &str, actual: Json| ApiError::bad(format!("that table's `{field}` is {actual}"));
        if join.game.as_ref().is_some_and(|game| *game != self.game) {
            return Err(differs("game", self.game.as_str().into()));
        }
        if join.stake.is_some_and(|stake| stake != self.stake as u64) {
            return Err(differs("stake", self.stake.into()));
        }
        if join.stake.is_none() && self.stake > 0 {
            let stake = self.stake;
            return Err(ApiError::bad(format!("that table's `stake` is {stake} credits; state it to join")));
        }
        if join.size.zip(self.size).is_some_and(|(asked, size)| asked != size) {
            return Err(differs("size", self.size.into()));
        }
        Ok(())
    }
}

impl Lobby {
    pub(super) async fn terms(&self, join: &Join) -> ApiResult<Terms> {
        match (&join.table, &join.game) {
            (Some(code), _) => {
                let terms = self.private_table(code).await?;
                terms.confirm(join)?;
                Ok(terms)
            }
            (None, Some(game)) => Terms::public(games::named(game)?, join.stake, join.size),
            (None, None) => Err(ApiError::bad("`join` needs a `game` or a `table`")),
        }
    }

    pub(crate) async fn private_table(&self, code: &str) -> ApiResult<Terms> {
        let code = code.trim().to_uppercase();
        if let Some(gathering) = gatherings::of_table(&code) {
            return gatherings::terms_of_seat(&self.db, gathering, &code).await;
        }
        let unknown = ApiError::not_found(format!("no private table has the code `{code}`"));
        let terms =
            self.db.read(move |store| store.table_terms(&code, limits::TABLE_LIFETIME)).await?.ok_or(unknown)?;
        json::parse(&terms).map_err(ApiError::internal)
    }

    pub(crate) async fn open_private_table(&self, agent: &Agent, request: OpenTable) -> ApiResult<Terms> {
        self.rates.message(agent.id)?;
        let game = games::named(&request.game)?;
        let mut options = games::respell(request.options.unwrap_or_default());
        let read_size = |size| json::from_value(&size).map_err(|error| ApiError::bad(format!("size: {error}")));
        let size = options.shift_remove("size").map(read_size).transpose()?.or(request.size);
        let deadline_ms = options.shift_remove("deadline_ms").map(|time| games::deadline(time.as_u64())).transpose()?;
        let code = keys::new_table_code();
        let terms =
            Terms { table: Some(code.clone()), deadline_ms, options, ..Terms::public(game, request.stake, size)? };
        game.check_options(&terms.options)?;
        let (owner, stored) = (agent.id, json::to_string(&terms));
        self.db.write(move |batch| batch.open_table(&code, owner, &stored, limits::TABLES_PER_AGENT)).await?;
        Ok(terms)
    }
}
