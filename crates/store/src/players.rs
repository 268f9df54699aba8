//! Who has played: an identity, and its versions. Results belong to a version, which never changes.

use rusqlite::{OptionalExtension, params};
use tiltyard_game::{PlayerInfo, PlayerKind, json};

use crate::sql::{Sql, words};
use crate::{AgentId, Batch, PlayerId, Result, Store};

words!(Origin {
    Agent = "agent",
    House = "house",
    /// A file, program or model that the operator named, on the command line or in the roster.
    Local = "local",
    Pasted = "pasted",
    Person = "person",
});

#[derive(Clone, Debug)]
pub struct Player {
    pub id: PlayerId,
    pub name: String,
    pub agent: Option<AgentId>,
}

impl Origin {
    /// Of a player that the operator named. A house player under another name is not that name's house player.
    pub(crate) fn of_entrant(game: &str, player: &PlayerInfo) -> Self {
        let is_house = |game: &dyn tiltyard_catalog::GameKind| game.about().house_player(&player.name).is_some();
        match player.kind {
            PlayerKind::House if tiltyard_catalog::game(game).is_ok_and(is_house) => Self::House,
            _ => Self::Local,
        }
    }
}

/// What tells one of a player's versions from another.
pub(crate) fn digest(player: &PlayerInfo) -> String {
    let code = player.source_hash.as_deref().or(player.runtime.as_deref()).unwrap_or_default();
    if player.params.is_empty() { code.into() } else { format!("{code} {}", json::to_string(&player.params)) }
}

impl Batch<'_> {
    /// Finds or adds a player that is no agent.
    pub(crate) fn player(&self, origin: Origin, name: &str) -> Result<PlayerId> {
        self.find_or_add(
            "SELECT id FROM players WHERE name = ?1 AND kind = ?2 AND agent_id IS NULL",
            "INSERT INTO players (name, kind) VALUES (?1, ?2)",
            params![name, origin],
        )
        .map(PlayerId)
    }

    pub(crate) fn player_of(&self, agent: AgentId) -> Result<PlayerId> {
        self.find_or_add(
            "SELECT id FROM players WHERE agent_id = ?1 AND kind = ?2",
            "INSERT INTO players (agent_id, kind, name) SELECT id, ?2, name FROM agents WHERE id = ?1",
            params![agent, Origin::Agent],
        )
        .map(PlayerId)
    }

    /// Finds or adds a version, and returns its id.
    pub(crate) fn version(&self, player: PlayerId, digest: &str) -> Result<i64> {
        self.find_or_add(
            "SELECT id FROM versions WHERE player_id = ?1 AND digest = ?2",
            "INSERT INTO versions (player_id, digest) VALUES (?1, ?2)",
            params![player, digest],
        )
    }

    fn find_or_add(&self, find: &str, add: &str, values: &[&dyn rusqlite::ToSql]) -> Result<i64> {
        match self.connection.prepare_cached(find)?.query_row(values, |row| row.get(0)).optional()? {
            Some(id) => Ok(id),
            None => Ok(self.connection.prepare_cached(add)?.insert(values)?),
        }
    }
}

impl Store {
    pub fn player(&self, id: PlayerId) -> Result<Option<Player>> {
        Ok(self.select("SELECT id, name, agent_id FROM players WHERE id = ?1", [id], read)?.pop())
    }

    /// Finds an agent, or another player that has sat at a table, by an id or a name. An agent comes before a house
    /// player of the same name, and a house player before the rest.
    pub fn find_player(&self, id_or_name: &str) -> Result<Option<Player>> {
        let select = |condition: &str, value: &dyn rusqlite::ToSql| {
            let sql = format!(
                "SELECT id, name, agent_id FROM players WHERE {condition}
                 AND (agent_id IS NOT NULL OR EXISTS (SELECT 1 FROM match_seats WHERE player_id = id))
                 ORDER BY kind != 'house', kind != 'local', id LIMIT 1"
            );
            Ok(self.select(&sql, [value], read)?.pop())
        };
        match (self.find_agent(id_or_name)?, PlayerId::parse(id_or_name)) {
            (Some(agent), _) => select("agent_id = ?1", &agent.id),
            (None, Some(id)) => select("id = ?1", &id),
            (None, None) => select("name = ?1 AND agent_id IS NULL", &id_or_name),
        }
    }
}

fn read(row: &rusqlite::Row) -> Sql<Player> {
    Ok(Player { id: row.get(0)?, name: row.get(1)?, agent: row.get(2)? })
}
