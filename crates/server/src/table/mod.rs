//! Matches in progress. Each is one task, a [`task::TableTask`], which others reach through a [`Table`].

mod ending;
mod locals;
mod notices;
mod opening;
mod people;
mod playbacks;
mod record;
mod task;
mod view;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tiltyard_game::{Json, Refusal, Seat, SeatSet};
use tiltyard_players::Host;
use tiltyard_protocol::{Move, Reply, TurnRef};
use tiltyard_store::arena::MatchSummary;
use tiltyard_store::{AgentId, MatchId};
use tokio::sync::{Semaphore, mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

pub(crate) use self::opening::{Occupant, Plan};
pub(crate) use self::people::Hold;
pub(crate) use self::playbacks::Playbacks;
pub(crate) use self::record::{Gathered, Setup};
use self::view::Look;
pub(crate) use self::view::{PersonsTurn, Sight, Waiting};
use crate::agents::{Accounts, Agent};
use crate::archive::Archive;
use crate::db::Db;
use crate::error::{ApiError, ApiResult, Code};
use crate::leaderboards::Leaderboards;
use crate::lobby::Returning;
use crate::metrics::Metrics;
use crate::room::Room;
use crate::{keys, lock, wire};

/// A table's task answers each of these only once all that it has decided is on disk.
enum Request {
    Move { mover: Mover, turn_id: u64, action: Arc<Json>, reply: oneshot::Sender<Result<(), Refusal>> },
    Look { sight: Sight, cursor: usize, reply: oneshot::Sender<Look> },
    Hold(Hold),
    Pace(u64),
    Stop(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) enum Mover {
    Seat(Seat),
    /// Whichever of these people the turn is for.
    People(SeatSet),
}

pub(crate) struct Table {
    pub id: MatchId,
    pub people: SeatSet,
    pub gathered: Option<Gathered>,
    /// The bots whose faults and logs its starter may read as they come.
    pub open_bots: SeatSet,
    real_time: bool,
    agents: Vec<Option<AgentId>>,
    /// Empty unless it is an exhibition.
    series: Vec<MatchId>,
    key_hash: Option<String>,
    requests: mpsc::Sender<Request>,
    /// Marked after each commit, and closed once the match has ended.
    changes: watch::Receiver<()>,
}

impl Table {
    /// `None` if the match ended first.
    pub async fn submit(&self, mover: Mover, turn_id: u64, action: Arc<Json>) -> Option<ApiResult<()>> {
        let (reply, verdict) = oneshot::channel();
        self.requests.send(Request::Move { mover, turn_id, action, reply }).await.ok()?;
        Some(verdict.await.ok()?.map_err(ApiError::from))
    }

    /// The match as far as `sight` reaches, with the events from `cursor` on. `None` before it starts and after it ends.
    pub async fn look(&self, sight: Sight, cursor: usize) -> Option<Look> {
        let (reply, look) = oneshot::channel();
        self.requests.send(Request::Look { sight, cursor, reply }).await.ok()?;
        look.await.ok()
    }

    /// `people` are the seats that the sender plays.
    pub async fn hold(&self, hold: Hold, people: SeatSet) -> ApiResult<()> {
        hold.check(if self.real_time { people } else { SeatSet::EMPTY })?;
        let _ = self.requests.send(Request::Hold(hold)).await;
        Ok(())
    }

    pub async fn set_pace(&self, pace_ms: u64) {
        let _ = self.requests.send(Request::Pace(pace_ms)).await;
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.clone()
    }

    async fn ended(&self) {
        let mut changes = self.changes();
        while changes.changed().await.is_ok() {}
    }

    /// Whether `key` is the one that starting this exhibition gave.
    pub fn is_started_by(&self, key: &str) -> bool {
        self.key_hash == Some(keys::digest(key))
    }

    pub fn over(id: MatchId) -> ApiError {
        ApiError::new(Code::StaleTurn, format!("match {id} is over"))
    }
}

/// The matches that have not ended.
pub(crate) struct Tables {
    open: Mutex<HashMap<MatchId, Arc<Table>>>,
    pub room: Room,
    pub returning: Returning,
    /// One for each core, so that built-in players cannot crowd out the threads that take agents' moves.
    cores: Semaphore,
    /// Matches that end together would otherwise each hold a log, a replay, a thread and a compressor.
    endings: Semaphore,
    host: Host,
    db: Arc<Db>,
    archive: Arc<Archive>,
    accounts: Arc<Accounts>,
    playbacks: Arc<Playbacks>,
    leaderboards: Arc<Leaderboards>,
    metrics: Arc<Metrics>,
    shutdown: CancellationToken,
}

impl Tables {
    pub fn new(
        accounts: &Arc<Accounts>,
        playbacks: &Arc<Playbacks>,
        leaderboards: &Arc<Leaderboards>,
        metrics: &Arc<Metrics>,
        host: Host,
        shutdown: &CancellationToken,
    ) -> Arc<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Arc::new(Self {
            open: Mutex::default(),
            room: Room::default(),
            returning: Returning::default(),
            cores: Semaphore::new(cores),
            endings: Semaphore::new(cores),
            host,
            db: accounts.db.clone(),
            archive: playbacks.archive.clone(),
            accounts: accounts.clone(),
            playbacks: playbacks.clone(),
            leaderboards: leaderboards.clone(),
            metrics: metrics.clone(),
            shutdown: shutdown.clone(),
        })
    }

    fn get(&self, id: MatchId) -> Option<Arc<Table>> {
        lock(&self.open).get(&id).cloned()
    }

    fn change_open<T>(&self, change: impl FnOnce(&mut HashMap<MatchId, Arc<Table>>) -> T) {
        let mut open = lock(&self.open);
        change(&mut open);
        self.db.expect_moves_from(open.len());
    }

    pub fn count(&self) -> usize {
        lock(&self.open).len()
    }

    pub fn exhibitions(&self) -> usize {
        lock(&self.open).values().filter(|table| !table.series.is_empty()).count()
    }

    /// What is left of `table`'s series, in order.
    pub fn series(&self, table: &Arc<Table>) -> Vec<Arc<Table>> {
        if table.series.is_empty() {
            vec![table.clone()]
        } else {
            table.series.iter().filter_map(|&id| self.get(id)).collect()
        }
    }

    pub async fn play(&self, agent: &Agent, Move { match_id, turn_id, action }: Move) -> ApiResult<Reply> {
        let match_id = wire::match_id(&match_id).map_err(|error| self.accounts.unreadable(agent, error))?;
        if !agent.is_first_answer(match_id, turn_id) {
            self.accounts.rates.message(agent.id)?;
        }
        let action = wire::action(action)?;
        if let Some(table) = self.get(match_id) {
            let seat = seat_of(agent.id, match_id, table.agents.iter().copied())?;
            if let Some(verdict) = table.submit(Mover::Seat(seat), turn_id, action.clone()).await {
                return verdict.map(|()| ack(match_id, turn_id));
            }
        }
        self.playbacks.judge_late_move(agent.id, match_id, turn_id, action).await?;
        Ok(ack(match_id, turn_id))
    }

    pub async fn unless_over(&self, id: MatchId) -> ApiResult<Option<Arc<Table>>> {
        match self.get(id) {
            Some(table) => Ok(Some(table)),
            None => match (self.archive.match_summary(id).await?, self.get(id)) {
                (MatchSummary { ended_at: None, .. }, None) => Err(unattended(id)),
                (_, table) => Ok(table),
            },
        }
    }

    pub async fn in_progress(&self, id: MatchId) -> ApiResult<Arc<Table>> {
        self.unless_over(id).await?.ok_or_else(|| Table::over(id))
    }

    /// The first game of `id`'s series that has not ended, which is a later one between games.
    pub async fn series_in_progress(&self, id: MatchId) -> ApiResult<Arc<Table>> {
        if let Some(table) = self.unless_over(id).await? {
            return Ok(table);
        }
        let series = self.archive.match_summary(id).await?.series;
        series.iter().flat_map(|series| &series.matches).find_map(|&id| self.get(id)).ok_or_else(|| Table::over(id))
    }

    /// Voids `table`'s match, and the rest of its series.
    pub async fn stop_series(&self, table: &Arc<Table>, reason: &'static str) {
        // From the last, so that the end of one does not start the next.
        for table in self.series(table).iter().rev() {
            let _ = table.requests.send(Request::Stop(reason)).await;
            table.ended().await;
        }
    }
}

pub(crate) fn ack(match_id: MatchId, turn_id: u64) -> Reply {
    Reply::Ack(TurnRef { match_id: match_id.to_string(), turn_id })
}

fn seat_of(agent: AgentId, id: MatchId, mut agents: impl Iterator<Item = Option<AgentId>>) -> ApiResult<Seat> {
    let seat = agents.position(|seated| seated == Some(agent));
    seat.map(|seat| Seat(seat as u8)).ok_or_else(|| ApiError::not_found(format!("you have no seat in match {id}")))
}

/// For a match that has not ended, at a moment when it has no task.
fn unattended(id: MatchId) -> ApiError {
    ApiError::new(Code::Unavailable, format!("match {id} is starting or the server is stopping; try again"))
}
