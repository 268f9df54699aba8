//! Bringing matches to life: new ones, and those that a stopped server left. Both start from what is in the store.

use std::sync::Arc;

use tiltyard_game::{PlayerInfo, PlayerKind, Seat, json};
use tiltyard_players::{Entrant, Host};
use tiltyard_store::MatchId;
use tiltyard_store::arena::{MatchKind, MatchRecord, MatchSummary, NewMatch, NewSeat, SeatKind};

use super::locals::Locals;
use super::record::{Record, Setup, Unplayable};
use super::task::{Halt, TableTask};
use super::{Table, Tables};
use crate::agents::{Activity, Agent};
use crate::error::{ApiResult, blocking};
use crate::games::Offer;
use crate::room::Reservation;

/// A match that is about to be stored.
pub(crate) struct Plan {
    pub game: &'static Offer,
    pub kind: MatchKind,
    /// The seats of the first team. The rest are the second's.
    pub size: Option<u8>,
    pub stake: i64,
    pub seats: Vec<Occupant>,
    pub setup: Setup,
}

#[derive(Clone)]
pub(crate) enum Occupant {
    Agent { agent: Arc<Agent>, bot: Option<Entrant> },
    Local(SeatKind, Entrant),
    Person(String),
}

impl Occupant {
    fn agent(&self) -> Option<Arc<Agent>> {
        if let Self::Agent { agent, .. } = self { Some(agent.clone()) } else { None }
    }

    fn entrant(&self) -> Option<&Entrant> {
        match self {
            Self::Agent { bot, .. } => bot.as_ref(),
            Self::Local(_, entrant) => Some(entrant),
            Self::Person(_) => None,
        }
    }

    /// Blocks if the sandbox has yet to find its runtime.
    fn describe(&self, host: &Host) -> (SeatKind, PlayerInfo) {
        // If there is no runtime, the match is void at its first step, and the operator is told why.
        let run = |bot: &Entrant| host.describe(bot).unwrap_or_else(|_| PlayerInfo::new(&bot.name, bot.kind()));
        match self {
            Self::Agent { agent, bot: None } => (SeatKind::Agent, PlayerInfo::new(&agent.name, PlayerKind::Remote)),
            Self::Agent { agent, bot: Some(bot) } => {
                (SeatKind::Hosted, PlayerInfo { name: agent.name.clone(), ..run(bot) })
            }
            Self::Local(kind, entrant) => (*kind, run(entrant)),
            Self::Person(name) => (SeatKind::Person, PlayerInfo::new(name, PlayerKind::Human)),
        }
    }
}

impl Plan {
    fn into_stored(mut self, host: &Host) -> NewMatch {
        let mut seats = Vec::new();
        for occupant in &self.seats {
            let (kind, player) = occupant.describe(host);
            seats.push(NewSeat { name: player.name.clone(), kind, agent: occupant.agent().map(|agent| agent.id) });
            self.setup.players.push(player);
        }
        let players = json::to_string(&self.seats.iter().map(Occupant::entrant).collect::<Vec<_>>());
        let Self { game, kind, size, stake, setup, .. } = self;
        NewMatch { game: game.name.into(), kind, size, stake, seats, setup: json::to_string(&setup), players }
    }
}

type Agents = Vec<Option<Arc<Agent>>>;

impl Tables {
    /// Its agents have paid and left their queue, so it starts however long the store takes.
    pub async fn open_for_agents(self: &Arc<Self>, plan: Plan) -> ApiResult<()> {
        let (agents, new) = self.describe(vec![plan]).await?;
        let to_store = new.clone();
        let summaries = self.db.insist(move |batch| batch.create_series(&to_store)).await;
        self.start_stored(summaries, &new, agents, None).await;
        Ok(())
    }

    /// Stores and starts matches that are played one after another, by the same players.
    pub async fn open_series(self: &Arc<Self>, plans: Vec<Plan>) -> ApiResult<Vec<MatchId>> {
        // An agent's bot has had its room since it joined.
        let locals = plans.iter().flat_map(|plan| &plan.seats).filter(|occupant| occupant.agent().is_none());
        let room = self.room.reserve(locals.filter_map(Occupant::entrant), None)?;
        let gathered = plans[0].setup.gathered.clone();
        let (agents, new) = self.describe(plans).await?;
        let to_store = new.clone();
        let summaries = self.db.write(move |batch| {
            let summaries = batch.create_series(&to_store)?;
            gathered.map_or(Ok(()), |from| batch.start_gathering(&from.gathering, summaries[0].match_id))?;
            Ok(summaries)
        });
        Ok(self.start_stored(summaries.await?, &new, agents, Some(room)).await)
    }

    async fn describe(&self, plans: Vec<Plan>) -> ApiResult<(Vec<Agents>, Arc<[NewMatch]>)> {
        let agents = plans.iter().map(|plan| plan.seats.iter().map(Occupant::agent).collect()).collect();
        let host = self.host.clone();
        Ok((agents, blocking(move || plans.into_iter().map(|plan| plan.into_stored(&host)).collect()).await?))
    }

    async fn start_stored(
        self: &Arc<Self>,
        summaries: Vec<MatchSummary>,
        new: &[NewMatch],
        agents: Vec<Agents>,
        room: Option<Arc<Reservation>>,
    ) -> Vec<MatchId> {
        let ids = summaries.iter().map(|summary| summary.match_id).collect();
        for ((summary, new), agents) in summaries.into_iter().zip(new.iter()).zip(agents) {
            let (setup, players) = (new.setup.clone(), Some(new.players.clone()));
            let stored = MatchRecord { summary, setup, players, log: String::new(), parts: 0, told: Vec::new() };
            if let Some((task, table)) = self.prepare(stored, agents).await {
                self.launch(task, table, room.clone());
            }
        }
        ids
    }

    /// Carries on every match that had not ended, or voids it. Returns how many go on.
    pub async fn restore(self: &Arc<Self>) -> ApiResult<usize> {
        let mut restored = Vec::new();
        for id in self.db.read(|store| store.open_matches()).await? {
            let stored = self.archive.stored_match(id).await?;
            let mut agents = Vec::new();
            for seat in &stored.summary.seats {
                agents.push(match seat.agent_id {
                    Some(agent) => Some(self.accounts.find(agent.to_string()).await?),
                    None => None,
                });
            }
            restored.extend(self.prepare(stored, agents).await);
        }
        let count = restored.len();
        // Only now, so that no clock runs while other matches are being read.
        for (mut task, table) in restored {
            if task.record.has_started {
                task.deliver();
            }
            // It plays on even if there is no room for it any more.
            let room = self.room.reserve(task.locals.unstarted(), None).ok();
            self.launch(task, table, room);
        }
        Ok(count)
    }

    /// Plays back `stored` and seats its agents. If that fails, the match is voided.
    async fn prepare(self: &Arc<Self>, stored: MatchRecord, agents: Agents) -> Option<(TableTask, Table)> {
        let id = stored.summary.match_id;
        let loaded = blocking(move || load(stored)).await.unwrap_or_else(|_| Err("playing it back failed".into()));
        let (mut record, locals, parts) = match loaded {
            Ok(loaded) => loaded,
            Err(reason) => {
                self.void_unplayable(id, &agents, format!("it could not be restored: {reason}")).await;
                return None;
            }
        };
        for (agent, messages) in agents.iter().zip(&mut record.outbox) {
            let Some(agent) = agent else { continue };
            let mut state = agent.state();
            (state.activity, state.before_match) = (Activity::Playing(id), state.mailbox.last_seq());
            std::mem::take(messages).into_iter().for_each(|message| state.mailbox.push(message));
        }
        Some(TableTask::new(self.clone(), (record, locals, parts), agents))
    }

    fn launch(self: &Arc<Self>, mut task: TableTask, table: Table, room: Option<Arc<Reservation>>) {
        let (tables, id, agents, presence) = (self.clone(), table.id, task.agents.clone(), task.presence());
        let previous = previous_in_series(&task.record.summary).and_then(|id| self.get(id));
        self.change_open(|open| open.insert(id, Arc::new(table)));
        let playing = tokio::spawn(async move {
            match task.play(previous).await {
                Ok(()) => task.end(None).await,
                // A service manager may stop bots' processes along with the server, which is no reason to give up.
                Err(Halt::Void(reason)) if !task.tables.shutdown.is_cancelled() => task.end(Some(reason)).await,
                Err(_) => {}
            }
        });
        // A bug in one match costs that match alone, and nobody's stake.
        tokio::spawn(async move {
            if playing.await.is_err_and(|error| error.is_panic()) {
                tables.void_unplayable(id, &agents, "the server failed while running it".into()).await;
            }
            tables.change_open(|open| open.remove(&id));
            drop((presence, room));
        });
    }
}

fn load(stored: MatchRecord) -> Result<(Record, Locals, u32), Unplayable> {
    let agents = stored.summary.seats.iter().filter(|seat| seat.agent_id.is_some());
    let record = Record::replay(&stored, agents.map(|seat| Seat(seat.seat)).collect(), |_| Ok(()))?;
    if stored.parts > 0 && record.told != stored.told {
        return Err("its log does not give the messages that were sent".into());
    }
    let parts = stored.parts;
    Ok((record, Locals::new(stored)?, parts))
}

fn previous_in_series(summary: &MatchSummary) -> Option<MatchId> {
    let series = summary.series.as_ref()?;
    series.matches.get(series.index.checked_sub(1)?).copied()
}
