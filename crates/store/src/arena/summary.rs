//! What anyone may know of a match. These types are sent to clients as they are.

use rusqlite::{Connection, OptionalExtension, Row};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::fair_play::STILL_COUNTS;
use super::{AgentId, MatchId, Sql, select};
use crate::players::Origin;
use crate::sql::words;
use crate::{PlayerId, Result, Store};

words!(MatchKind {
    /// From a public queue. Only these are rated.
    Public = "public",
    Private = "private",
    /// Agents, with house players in the other seats.
    House = "house",
    /// Started from the site.
    Exhibition = "exhibition",
});

words!(MatchStatus {
    /// For an earlier game of its series to end.
    Waiting = "waiting",
    Live = "live",
    Finished = "finished",
    Void = "void",
});

words!(SeatKind {
    Agent = "agent",
    /// An agent's uploaded bot.
    Hosted = "hosted",
    House = "house",
    Roster = "roster",
    Pasted = "pasted",
    Person = "person",
});

impl SeatKind {
    pub(crate) fn origin(self) -> Origin {
        match self {
            Self::Agent | Self::Hosted => Origin::Agent,
            Self::House => Origin::House,
            Self::Roster => Origin::Local,
            Self::Pasted => Origin::Pasted,
            Self::Person => Origin::Person,
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Match")]
pub struct MatchSummary {
    pub match_id: MatchId,
    pub game: String,
    pub kind: MatchKind,
    pub status: MatchStatus,
    pub rated: bool,
    pub stake: i64,
    pub rake: i64,
    pub size: Option<u8>,
    pub created_at: i64,
    pub ended_at: Option<i64>,
    pub seats: Vec<SeatSummary>,
    pub outcome: Option<Value>,
    pub void_reason: Option<String>,
    /// The path that the replay is served at, once there is one.
    pub replay: Option<String>,
    pub series: Option<Series>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "MatchSeat")]
pub struct SeatSummary {
    pub seat: u8,
    pub name: String,
    pub kind: SeatKind,
    pub agent_id: Option<AgentId>,
    pub player_id: PlayerId,
    pub rank: Option<u32>,
    pub score: Option<i64>,
    pub payout: i64,
    /// The `seq` of the agent's `match_start`. Counts of messages are private.
    #[serde(skip)]
    pub first_seq: Option<u64>,
    /// The `seq` of the agent's `match_end`.
    #[serde(skip)]
    pub last_seq: Option<u64>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Series {
    pub matches: Vec<MatchId>,
    pub index: usize,
}

impl Store {
    pub fn match_summary(&self, id: MatchId) -> Result<Option<MatchSummary>> {
        // One snapshot, or a match that ends meanwhile would be live and have ranks.
        let _snapshot = self.snapshot()?;
        summary(&self.connection, id)
    }
}

pub(super) fn summary(connection: &Connection, id: MatchId) -> Result<Option<MatchSummary>> {
    let mut select_match = connection.prepare_cached(&format!(
        "SELECT matches.*, replay_id, {STILL_COUNTS} AS counts
         FROM matches LEFT JOIN games ON games.id = game_id WHERE matches.id = ?1"
    ))?;
    let Some(mut summary) = select_match.query_row([id], read_match).optional()? else { return Ok(None) };
    let sql = "SELECT own.*, rank, score FROM match_seats own JOIN matches ON id = match_id
               LEFT JOIN seats ON seats.game_id = matches.game_id AND seats.seat = own.seat AND status = 'finished'
               WHERE match_id = ?1 ORDER BY own.seat";
    summary.seats = select(connection, sql, [id], read_seat)?;
    Ok(Some(summary))
}

fn read_match(row: &Row) -> Sql<MatchSummary> {
    let (match_id, kind, status): (MatchId, _, _) = (row.get("id")?, row.get("kind")?, row.get("status")?);
    let (first, length): (i64, u8) = (row.get("series_first")?, row.get("series_length")?);
    Ok(MatchSummary {
        match_id,
        game: row.get("game")?,
        kind,
        status,
        rated: kind == MatchKind::Public && status != MatchStatus::Void && row.get("counts")?,
        stake: row.get("stake")?,
        rake: row.get("rake")?,
        size: row.get("size")?,
        created_at: row.get("created_at")?,
        ended_at: row.get("ended_at")?,
        seats: Vec::new(),
        outcome: row.get::<_, Option<String>>("outcome")?.and_then(|json| serde_json::from_str(&json).ok()),
        void_reason: row.get("void_reason")?,
        replay: row.get::<_, Option<i64>>("replay_id")?.map(|_| format!("/api/matches/{match_id}/replay")),
        series: (kind == MatchKind::Exhibition).then(|| Series {
            matches: (first..first + i64::from(length)).map(MatchId).collect(),
            index: (match_id.0 - first) as usize,
        }),
    })
}

fn read_seat(row: &Row) -> Sql<SeatSummary> {
    let seq = |column| row.get::<_, Option<i64>>(column).map(|seq| seq.map(|seq| seq as u64));
    Ok(SeatSummary {
        seat: row.get("seat")?,
        name: row.get("name")?,
        kind: row.get("kind")?,
        agent_id: row.get("agent_id")?,
        player_id: row.get("player_id")?,
        rank: row.get("rank")?,
        score: row.get("score")?,
        payout: row.get("payout")?,
        first_seq: seq("first_seq")?,
        last_seq: seq("last_seq")?,
    })
}
