//! Bringing matches to life: new ones, and those that a stopped server left. Both start from what is in the store.

use std::sync::Arc;

use tiltyard_catalog::{Entrant, Host};
use tiltyard_game::{PlayerInfo, PlayerKind, Seat, json};
use tiltyard_store::arena::{MatchId, MatchKind, MatchRecord, MatchSummary, NewMatch, NewSeat, SeatKind};

use super::Table;
use super::dealer::{Dealer, Halt};
use super::locals::Locals;
use super::record::{Record, Setup, Unplayable};
use crate::agents::{Activity, Agent};
use crate::error::{ApiResult, blocking};
use crate::games::Offer;
use crate::room::Reservation;
use crate::{Arena, lock, wire};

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
        for (index, occupant) in (0..).zip(&self.seats) {
            let (kind, player) = occupant.describe(host);
            let (team, agent) = (self.size.map(|size| u8::from(index >= size)), occupant.agent().map(|agent| agent.id));
            seats.push(NewSeat { name: player.name.clone(), kind, team, agent });
            self.setup.players.push(player);
        }
        let players = json::to_string(&self.seats.iter().map(Occupant::entrant).collect::<Vec<_>>());
        let Self { game, kind, size, stake, setup, .. } = self;
        NewMatch { game: game.name.into(), kind, size, stake, seats, setup: json::to_string(&setup), players }
    }
}

type Agents = Vec<Option<Arc<Agent>>>;

impl Arena {
    /// Its agents have paid and left their queue, so it starts however long the store takes.
    pub(crate) async fn open_table_of_agents(self: &Arc<Self>, plan: Plan) -> ApiResult<()> {
        let (agents, new) = self.describe(vec![plan]).await?;
        let to_store = new.clone();
        let summaries = self.db.insist(move |batch| batch.create_series(&to_store)).await;
        self.start_stored(summaries, &new, agents, None).await;
        Ok(())
    }

    /// Stores and starts matches that are played one after another, by the same players.
    pub(crate) async fn open_series(self: &Arc<Self>, plans: Vec<Plan>) -> ApiResult<Vec<MatchId>> {
        let room = self.room.reserve(plans.iter().flat_map(|plan| &plan.seats).filter_map(Occupant::entrant), None)?;
        let (agents, new) = self.describe(plans).await?;
        let to_store = new.clone();
        let summaries = self.db.write(move |batch| batch.create_series(&to_store)).await?;
        Ok(self.start_stored(summaries, &new, agents, Some(room)).await)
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
            if let Some((dealer, table)) = self.prepare(stored, agents).await {
                self.launch(dealer, table, room.clone());
            }
        }
        ids
    }

    /// Carries on every match that had not ended, or voids it. Returns how many go on.
    pub(crate) async fn restore_tables(self: &Arc<Self>) -> ApiResult<usize> {
        let mut restored = Vec::new();
        for id in self.read(|store| store.open_matches()).await? {
            let stored = self.stored_match(id).await?;
            let mut agents = Vec::new();
            for seat in &stored.summary.seats {
                agents.push(match seat.agent_id {
                    Some(agent) => Some(self.find_agent(agent.to_string()).await?),
                    None => None,
                });
            }
            restored.extend(self.prepare(stored, agents).await);
        }
        let count = restored.len();
        // Only now, so that no clock runs while other matches are being read.
        for (mut dealer, table) in restored {
            if !dealer.record.log.is_empty() {
                dealer.deliver();
            }
            // It plays on even if there is no room for it any more.
            let room = self.room.reserve(dealer.unstarted_players(), None).ok();
            self.launch(dealer, table, room);
        }
        Ok(count)
    }

    pub(super) async fn stored_match(&self, id: MatchId) -> ApiResult<MatchRecord> {
        self.read(move |store| store.match_record(id)).await?.ok_or_else(|| wire::no_such_match(id))
    }

    /// Plays back `stored` and seats its agents. If that fails, the match is voided.
    async fn prepare(self: &Arc<Self>, stored: MatchRecord, agents: Agents) -> Option<(Dealer, Table)> {
        let id = stored.summary.match_id;
        let loaded = blocking(move || load(stored)).await.unwrap_or_else(|_| Err("playing it back failed".into()));
        let (mut record, locals, parts) = match loaded {
            Ok(loaded) => loaded,
            Err(reason) => {
                self.void_unplayable(id, &agents, format!("it could not be restored: {reason}")).await;
                return None;
            }
        };
        for (agent, letters) in agents.iter().zip(&mut record.outbox) {
            let Some(agent) = agent else { continue };
            let mut state = agent.state();
            (state.activity, state.before_match) = (Activity::Playing(id), state.mailbox.last_seq());
            std::mem::take(letters).into_iter().for_each(|letter| state.mailbox.push(letter));
        }
        Some(Dealer::new(self.clone(), (record, locals, parts), agents))
    }

    fn launch(self: &Arc<Self>, mut dealer: Dealer, table: Table, room: Option<Arc<Reservation>>) {
        let (arena, id, agents, presence) = (self.clone(), table.id, dealer.agents.clone(), dealer.presence());
        let previous = previous_in_series(&dealer.record.summary).and_then(|id| self.tables.get(id));
        lock(&self.tables.0).insert(id, Arc::new(table));
        let playing = tokio::spawn(async move {
            match dealer.play(previous).await {
                Ok(()) => dealer.end(None).await,
                // A service manager may stop bots' processes along with the server, which is no reason to give up.
                Err(Halt::Void(reason)) if !dealer.arena.is_stopping() => dealer.end(Some(reason)).await,
                Err(_) => {}
            }
        });
        // A bug in one match costs that match alone, and nobody's stake.
        tokio::spawn(async move {
            if playing.await.is_err_and(|error| error.is_panic()) {
                arena.void_unplayable(id, &agents, "the server failed while running it".into()).await;
            }
            lock(&arena.tables.0).remove(&id);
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
