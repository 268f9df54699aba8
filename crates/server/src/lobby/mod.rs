//! Queues. An agent's ticket is on disk, with its stake reserved, before it is in one.

mod open_seats;
mod stints;
mod terms;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard_game::json;
use tiltyard_players::{Entrant, shuffle_seats};

use tiltyard_protocol::{Join, Queued, Reply};
use tiltyard_store::AgentId;
use tiltyard_store::arena::{MatchKind, SeatKind, Ticket};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use self::stints::Stint;
pub(crate) use self::stints::{Renewals, Returning, end_match};
pub(crate) use self::terms::Terms;
use crate::agents::{Accounts, Activity, Agent, wrong_key};
use crate::bots::Bots;
use crate::db::Db;
use crate::error::{ApiError, ApiResult, Code, to_completion};
use crate::games::{self, Offer};
use crate::rates::Rates;
use crate::room::Reservation;
use crate::table::{Occupant, Plan, Setup, Tables};
use crate::{Settings, limits, lock};

/// A `join`, as its ticket stores it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    terms: Terms,
    /// Whether to start at once, with house players in the empty seats.
    fill: bool,
    bot: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stint: Option<Stint>,
}

impl Request {
    pub fn reply(&self) -> Reply {
        let Terms { game, stake, size, table, .. } = self.terms.clone();
        Reply::Queued(Queued { game, stake, size, table, games: self.stint.map(|stint| stint.left) })
    }

    /// Whether both come from the same `join`.
    fn repeats(&self, other: &Self) -> bool {
        let games = |request: &Self| request.stint.map(|stint| stint.games);
        (&self.terms, self.fill, &self.bot, games(self)) == (&other.terms, other.fill, &other.bot, games(other))
    }

    /// How long it keeps its place while its agent is away. A hosted bot needs nobody, but a table's code expires.
    fn patience(&self, settings: &Settings) -> Duration {
        match (&self.bot, &self.terms.table) {
            (None, _) => settings.queue_timeout,
            (Some(_), Some(_)) => limits::TABLE_LIFETIME,
            (Some(_), None) => Duration::MAX,
        }
    }
}

struct Waiter {
    agent: Arc<Agent>,
    bot: Option<Entrant>,
}

/// An agent's [`Activity`] changes to or from `Queued` only under this lock.
#[derive(Default)]
pub(crate) struct Queues(Mutex<HashMap<Terms, Vec<Waiter>>>);

#[derive(Serialize, JsonSchema)]
pub(crate) struct Queue {
    game: String,
    size: Option<u8>,
    stake: i64,
    waiting: usize,
    seats: usize,
}

impl Queues {
    pub fn public_queues(&self) -> Vec<Queue> {
        let describe = |(terms, waiters): (&Terms, &Vec<Waiter>)| {
            let Terms { game, stake, size, table: None, .. } = terms.clone() else { return None };
            Some(Queue { seats: games::named(&game).ok()?.seats(size), game, size, stake, waiting: waiters.len() })
        };
        let mut queues: Vec<_> = lock(&self.0).iter().filter_map(describe).collect();
        queues.sort_by(|a, b| (&a.game, a.size, a.stake).cmp(&(&b.game, b.size, b.stake)));
        queues
    }

    pub fn waiting(&self) -> Vec<Arc<Agent>> {
        lock(&self.0).values().flatten().map(|waiter| waiter.agent.clone()).collect()
    }

    /// Adds `waiter`, and returns the agents of a match if that makes one.
    fn add(&self, request: &Arc<Request>, waiter: Waiter, seats: usize) -> Option<Vec<Waiter>> {
        let mut queues = lock(&self.0);
        // Those in a public queue asked for a rated game, so `fill` does not take them along.
        let is_alone = request.fill && request.terms.table.is_none();
        let mut party = if is_alone { Vec::new() } else { queues.remove(&request.terms).unwrap_or_default() };
        waiter.agent.state().activity = Activity::Queued(request.clone());
        party.push(waiter);
        if party.len() < seats && !request.fill {
            queues.insert(request.terms.clone(), party);
            return None;
        }
        party.iter().for_each(|waiter| waiter.agent.state().activity = Activity::Seating(request.clone()));
        Some(party)
    }

    /// Returns whether the agent was in a queue.
    fn remove(&self, agent: &Agent) -> bool {
        let mut queues = lock(&self.0);
        let mut state = agent.state();
        let (Activity::Queued(request) | Activity::Returning(request)) = &state.activity else { return false };
        let mut rest = queues.remove(&request.terms).unwrap_or_default();
        rest.retain(|waiter| waiter.agent.id != agent.id);
        if !rest.is_empty() {
            queues.insert(request.terms.clone(), rest);
        }
        state.become_idle();
        true
    }
}

pub(crate) struct Lobby {
    pub queues: Queues,
    settings: Arc<Settings>,
    db: Arc<Db>,
    rates: Arc<Rates>,
    accounts: Arc<Accounts>,
    bots: Arc<Bots>,
    tables: Arc<Tables>,
    hosted_seats: Arc<Semaphore>,
}

impl Lobby {
    pub fn new(
        settings: &Arc<Settings>,
        accounts: &Arc<Accounts>,
        bots: &Arc<Bots>,
        tables: &Arc<Tables>,
    ) -> Arc<Self> {
        Arc::new(Self {
            queues: Queues::default(),
            settings: settings.clone(),
            db: accounts.db.clone(),
            rates: accounts.rates.clone(),
            accounts: accounts.clone(),
            bots: bots.clone(),
            tables: tables.clone(),
            hosted_seats: Semaphore::new(limits::HOSTED_SEATS).into(),
        })
    }

    pub async fn join(self: &Arc<Self>, agent: Arc<Agent>, join: Join) -> ApiResult<Reply> {
        self.rates.message(agent.id)?;
        let (terms, stint) = (self.terms(&join).await?, Stint::new(join.games));
        let request = Request { terms, fill: join.fill.is_some(), bot: join.bot, stint };
        if request.fill && request.terms.stake > 0 {
            return Err(ApiError::bad("house players do not sit at paid tables; leave out `fill` or `stake`"));
        }
        let lobby = self.clone();
        to_completion(async move { lobby.reserve_and_enqueue(agent, request).await }).await
    }

    async fn reserve_and_enqueue(self: &Arc<Self>, agent: Arc<Agent>, request: Request) -> ApiResult<Reply> {
        let _desk = agent.desk.lock().await;
        let reply = request.reply();
        let busy = |doing: &str| Err(ApiError::new(Code::AlreadyJoined, format!("you are already {doing}")));
        let (activity, is_revoked) = {
            let state = agent.state();
            (state.activity.clone(), state.revoked)
        };
        match activity {
            _ if is_revoked => return Err(wrong_key()),
            Activity::Idle => {}
            Activity::Queued(earlier) | Activity::Returning(earlier) if earlier.repeats(&request) => {
                return Ok(earlier.reply());
            }
            Activity::Queued(_) | Activity::Returning(_) => return busy("in another queue; send `leave` first"),
            Activity::Seating(_) => return busy("in a match that is about to start"),
            Activity::Playing(id) => return busy(&format!("in match {id}")),
        }
        if let Some(table) = request.terms.open_seat() {
            if request.fill {
                return Err(ApiError::bad("that table's host fills its other seats; leave out `fill`"));
            }
            if request.stint.is_some() {
                return Err(ApiError::bad("that seat is for one match; leave out `games`"));
            }
            if let Some(other) = self.at_open_seat(table) {
                return Err(ApiError::new(Code::Forbidden, format!("`{}` has taken that seat", other.name)));
            }
        }
        let game = games::named(&request.terms.game)?;
        let bot = self.hosted_seat(agent.id, game, &request).await?;
        let (id, stake, stored) = (agent.id, request.terms.stake, json::to_string(&request));
        if !self.db.write(move |batch| batch.reserve(id, stake, &stored)).await? {
            let balance = self.accounts.balance(id).await?;
            let message = format!("the stake is {stake}, but your balance is {balance}; the operator grants credits");
            return Err(ApiError::new(Code::InsufficientCredits, message));
        }
        self.enqueue(agent.clone(), game, request, bot);
        Ok(reply)
    }

    async fn hosted_seat(&self, agent: AgentId, game: &'static Offer, request: &Request) -> ApiResult<Hosting> {
        let bot = match &request.bot {
            Some(id) => Some(self.bots.hosted(agent, game, id).await?),
            None => None,
        };
        let house = request.fill.then(|| Entrant::default_house(game.about)).filter(|house| house.bot().is_some());
        let reserve = || -> ApiResult<_> {
            let seat = self.hosted_seats.clone().try_acquire_owned().map_err(|_| {
                let message =
                    format!("the server runs bots for at most {} agents at once; try later", limits::HOSTED_SEATS);
                ApiError::new(Code::RateLimited, message)
            })?;
            let queue = (!request.fill).then(|| (&request.terms, game.seats(request.terms.size)));
            Ok((seat, self.tables.room.reserve(bot.iter().chain(&house), queue)?))
        };
        let room = (bot.is_some() || house.is_some()).then(reserve).transpose()?;
        Ok(Hosting { bot, room })
    }

    fn enqueue(self: &Arc<Self>, agent: Arc<Agent>, game: &'static Offer, request: Request, hosting: Hosting) {
        let Hosting { bot, room } = hosting;
        {
            let mut state = agent.state();
            state.before_match = state.mailbox.last_seq();
            state.hosting = room;
        }
        let request = Arc::new(request);
        let seats = if request.terms.open_seat().is_some() { usize::MAX } else { game.seats(request.terms.size) };
        if let Some(party) = self.queues.add(&request, Waiter { agent, bot }, seats) {
            let (tables, plan) = (self.tables.clone(), self.plan(game, &request.terms, party));
            tokio::spawn(async move { tables.open_for_agents(plan).await });
        }
    }

    fn plan(&self, game: &'static Offer, terms: &Terms, party: Vec<Waiter>) -> Plan {
        let count = game.seats(terms.size);
        let kind = match terms.table {
            _ if party.len() < count => MatchKind::House,
            Some(_) => MatchKind::Private,
            None => MatchKind::Public,
        };
        let agents = party.into_iter().map(|Waiter { agent, bot }| Occupant::Agent { agent, bot });
        let house = std::iter::repeat_with(|| Occupant::Local(SeatKind::House, Entrant::default_house(game.about)));
        let mut seats: Vec<_> = agents.chain(house).take(count).collect();
        let seed = tiltyard_tournament::draw_seed(game.about);
        // Friends choose their teams by the order in which they join.
        if terms.size.is_none() || kind == MatchKind::Public {
            seats = shuffle_seats(seats, seed);
        }
        let deadline_ms = terms.deadline_ms.or(self.settings.turn_deadline_ms).unwrap_or(game.deadline_ms);
        let setup = Setup { rake_bps: self.settings.rake_bps, ..Setup::new(game, seed, &terms.options, deadline_ms) };
        Plan { game, kind, size: terms.size, stake: terms.stake, seats, setup }
    }

    pub async fn leave(self: &Arc<Self>, agent: Arc<Agent>) -> ApiResult<Reply> {
        self.rates.message(agent.id)?;
        let lobby = self.clone();
        to_completion(async move {
            lobby.dequeue(&agent).await;
            if !matches!(agent.state().activity, Activity::Idle) {
                if lobby.end_stint(&agent).await? {
                    lobby.dequeue(&agent).await;
                } else if matches!(agent.state().activity, Activity::Seating(_) | Activity::Playing(_)) {
                    return Err(ApiError::new(Code::AlreadyJoined, "your match has started, and cannot be left"));
                }
            }
            Ok(Reply::Left { balance: lobby.accounts.balance(agent.id).await? })
        })
        .await
    }

    /// Takes the agent out of its queue, if it is in one, and releases its stake.
    pub async fn dequeue(&self, agent: &Agent) {
        let _desk = agent.desk.lock().await;
        self.release(agent).await;
    }

    /// As [`dequeue`](Self::dequeue), for whoever holds the agent's desk.
    async fn release(&self, agent: &Agent) {
        if self.queues.remove(agent) {
            let id = agent.id;
            self.db.insist(move |batch| batch.release(id)).await;
        }
    }

    /// Runs for as long as it is polled.
    pub async fn keep_dequeuing_the_absent(&self) {
        loop {
            tokio::time::sleep(self.settings.queue_timeout.min(Duration::from_secs(1))).await;
            let waiting = self.queues.waiting();
            let absent = waiting.iter().filter(|agent| {
                let activity = agent.state().activity.clone();
                matches!(activity, Activity::Queued(request) if agent.absence() >= request.patience(&self.settings))
            });
            futures_util::future::join_all(absent.map(|agent| self.dequeue(agent))).await;
        }
    }

    /// Revokes the agent's key, and takes it out of its queue. A match that it is playing goes on without it.
    /// `action` is for the operator's log.
    pub async fn expel(self: &Arc<Self>, agent: Arc<Agent>, action: Option<String>) -> ApiResult<Reply> {
        let lobby = self.clone();
        to_completion(async move {
            lobby.accounts.revoke_key(&agent, action).await?;
            lobby.dequeue(&agent).await;
            Ok(Reply::Revoked)
        })
        .await
    }

    /// Puts agents back in the queues that they were in when the server stopped.
    pub async fn restore(self: &Arc<Self>) -> ApiResult<()> {
        for ticket in self.db.read(|store| store.queued_tickets()).await? {
            if let Err(error) = self.restore_ticket(&ticket).await {
                tracing::warn!("{} has left its queue: {}", ticket.agent, error.message);
                self.db.write(move |batch| batch.release(ticket.agent)).await?;
            }
        }
        Ok(())
    }

    async fn restore_ticket(self: &Arc<Self>, ticket: &Ticket) -> ApiResult<()> {
        let agent = self.accounts.find(ticket.agent.to_string()).await?;
        // A restored match may have ended already, and that hands its agents back by itself.
        if !matches!(agent.state().activity, Activity::Idle) {
            return Ok(());
        }
        match self.enqueue_with_ticket(&agent, json::parse(&ticket.request).map_err(ApiError::bad)?).await {
            Err(error) if self.return_later(&agent, ticket, &error) => Ok(()),
            outcome => outcome,
        }
    }

    async fn enqueue_with_ticket(self: &Arc<Self>, agent: &Arc<Agent>, request: Request) -> ApiResult<()> {
        if agent.state().revoked {
            return Err(wrong_key());
        }
        let game = games::named(&request.terms.game)?;
        let hosting = self.hosted_seat(agent.id, game, &request).await?;
        self.enqueue(agent.clone(), game, request, hosting);
        Ok(())
    }
}

/// The JavaScript that the server runs on an agent's account.
struct Hosting {
    /// The upload that plays its seat.
    bot: Option<Entrant>,
    /// For that bot's process, or that of the house players that it asked for.
    room: Option<(OwnedSemaphorePermit, Arc<Reservation>)>,
}
