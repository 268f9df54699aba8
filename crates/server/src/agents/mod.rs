//! Agents, whichever transport they use: who they are, what they are doing, and what they have been told.

mod briefings;
mod mailbox;
mod news;
mod reader;

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tiltyard_protocol::{Registration, Reply, Welcome};
use tiltyard_store::arena::{self as stored, KeyHash};
use tiltyard_store::{AgentId, Batch, MatchId};
use tokio::sync::{OwnedSemaphorePermit, watch};
use tokio::time::Instant;

pub(crate) use self::briefings::Briefings;
use self::mailbox::Mailbox;
pub(crate) use self::mailbox::{OpenTurn, Posted, millis_until};
pub(crate) use self::reader::{Dismissal, Polls, Reader, Transport, within_poll_bytes};
use crate::contests::EntryLine;
use crate::db::Db;
use crate::error::{ApiError, ApiResult, Code, to_completion};
use crate::lobby::Request;
use crate::rates::Rates;
use crate::room::Reservation;
use crate::{keys, lock, wire};

/// An agent that does nothing for this long is dropped from memory, to be read from the store when it returns.
const IDLE_IN_MEMORY: Duration = Duration::from_secs(300);

pub(crate) struct Agent {
    pub id: AgentId,
    pub name: String,
    /// Held through a `join` or a `leave`, so that those of one agent happen one at a time.
    pub desk: tokio::sync::Mutex<()>,
    /// Held while one of its uploads waits for a long check, or has one.
    pub slow_check: tokio::sync::Mutex<()>,
    pub entry_line: EntryLine,
    state: Mutex<State>,
    changed: watch::Sender<()>,
}

pub(crate) struct State {
    pub activity: Activity,
    pub mailbox: Mailbox,
    /// The `seq` just before the start of its latest match, or of the one that it is queued for.
    pub before_match: u64,
    /// Held while the server is to run JavaScript on its account.
    pub hosting: Option<(OwnedSemaphorePermit, Arc<Reservation>)>,
    /// Why it has lost its place in a queue, for the socket that is waiting there.
    pub turned_away: Option<ApiError>,
    key_hash: KeyHash,
    pub revoked: bool,
    /// The last turn that it has tried to answer.
    answered: Option<(MatchId, u64)>,
    readers: reader::Readers,
    last_seen: Instant,
}

#[derive(Clone)]
pub(crate) enum Activity {
    Idle,
    Queued(Arc<Request>),
    /// It has left the queue for a match that is not on disk yet.
    Seating(Arc<Request>),
    Playing(MatchId),
    /// Its hosted bot has a ticket for another match, and is on its way back to the queue.
    Returning(Arc<Request>),
}

impl Agent {
    fn new(stored: stored::Agent) -> Self {
        let state = State {
            activity: Activity::Idle,
            mailbox: Mailbox::new(stored.last_seq),
            before_match: stored.last_seq,
            hosting: None,
            turned_away: None,
            key_hash: stored.key_hash,
            revoked: stored.revoked,
            answered: None,
            readers: reader::Readers::default(),
            last_seen: Instant::now(),
        };
        let (desk, slow_check, entry_line, changed) = Default::default();
        Self { id: stored.id, name: stored.name, desk, slow_check, entry_line, state: Mutex::new(state), changed }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Changes the state, and wakes the agent's connections to look at it.
    pub fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.changed.send_replace(());
    }

    /// How long it has had no connection and made no request.
    pub fn absence(&self) -> Duration {
        let state = self.state();
        if state.readers.any() { Duration::ZERO } else { state.last_seen.elapsed() }
    }

    /// Whether this is its first try at its open turn. A game may go at any speed, so that is never over the rate.
    pub fn is_first_answer(&self, match_id: MatchId, turn_id: u64) -> bool {
        let mut state = self.state();
        let turn = (match_id, turn_id);
        state.mailbox.is_open(match_id, turn_id) && state.answered.replace(turn) != Some(turn)
    }
}

impl std::fmt::Display for Agent {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} ({})", self.name, self.id)
    }
}

impl State {
    fn accepts(&self, key_hash: &KeyHash) -> bool {
        !self.revoked && self.key_hash == *key_hash
    }

    pub fn become_idle(&mut self) {
        self.activity = Activity::Idle;
        self.hosting = None;
    }
}

/// Registering agents, and knowing them by their keys.
pub(crate) struct Accounts {
    pub db: Arc<Db>,
    pub rates: Arc<Rates>,
    in_memory: Mutex<InMemory>,
    /// Held while a key changes, so that the store and memory see the changes in one order.
    changing_key: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct InMemory {
    /// There is never more than one [`Agent`] for an id.
    agents: HashMap<AgentId, Arc<Agent>>,
    /// Whose each key is or was. The agent itself knows whether it still works.
    owners: HashMap<KeyHash, AgentId>,
}

impl Accounts {
    pub fn new(db: &Arc<Db>, rates: &Arc<Rates>) -> Arc<Self> {
        let (in_memory, changing_key) = Default::default();
        Self { db: db.clone(), rates: rates.clone(), in_memory, changing_key }.into()
    }

    pub fn knows(&self, key: &str) -> bool {
        let hash = keys::hash(key);
        self.get(&hash).is_some_and(|agent| agent.state().accepts(&hash))
    }

    fn get(&self, key: &KeyHash) -> Option<Arc<Agent>> {
        let known = lock(&self.in_memory);
        known.agents.get(known.owners.get(key)?).cloned()
    }

    fn adopt(&self, stored: stored::Agent) -> Arc<Agent> {
        let mut known = lock(&self.in_memory);
        known.owners.insert(stored.key_hash, stored.id);
        known.agents.entry(stored.id).or_insert_with(|| Arc::new(Agent::new(stored))).clone()
    }

    /// Queues, matches and connections each hold their agents, so those are kept.
    pub fn sweep(&self) {
        let InMemory { agents, owners } = &mut *lock(&self.in_memory);
        agents.retain(|_, agent| Arc::strong_count(agent) > 1 || agent.absence() < IDLE_IN_MEMORY);
        owners.retain(|_, id| agents.contains_key(id));
    }

    /// Stops the agent's key from working. `action` is for the operator's log.
    pub async fn revoke_key(&self, agent: &Agent, action: Option<String>) -> ApiResult<()> {
        let (id, _changing) = (agent.id, self.changing_key.lock().await);
        let revoke = move |batch: &Batch| {
            batch.revoke_key(id)?;
            action.map_or(Ok(()), |action| batch.log_action(None, &action))
        };
        self.db.write(revoke).await?;
        agent.update(|state| state.revoked = true);
        Ok(())
    }

    /// Gives the agent a new key, for the operator. It keeps its place in a queue or a match.
    pub async fn replace_key(self: &Arc<Self>, agent: Arc<Agent>) -> ApiResult<String> {
        let accounts = self.clone();
        to_completion(async move {
            let _changing = accounts.changing_key.lock().await;
            let key = keys::new_key("tya");
            let (id, hash, action) = (agent.id, keys::hash(&key), format!("Replaced the key of {agent}."));
            accounts
                .db
                .write(move |batch| batch.replace_key(id, &hash).and_then(|()| batch.log_action_on(id, &action)))
                .await?;
            // Having been seen, it stays in memory to refuse a request that has just found the old key in the store.
            agent.update(|state| (state.key_hash, state.revoked, state.last_seen) = (hash, false, Instant::now()));
            Ok(key)
        })
        .await
    }

    pub async fn register(&self, sender: IpAddr, name: &str) -> ApiResult<Registration> {
        let name = wire::name(name)?;
        self.rates.registration(sender)?;
        let api_key = keys::new_key("tya");
        let (stored_name, hash) = (name.clone(), keys::hash(&api_key));
        match self.db.write(move |batch| batch.register(&stored_name, &hash)).await? {
            Some(agent_id) => Ok(Registration { agent_id: agent_id.to_string(), name, api_key }),
            None => Err(ApiError::new(Code::NameTaken, format!("the name `{name}` is taken; choose another"))),
        }
    }

    pub async fn authenticate(&self, key: &str) -> ApiResult<Arc<Agent>> {
        let hash = keys::hash(key);
        let agent = match self.get(&hash) {
            Some(agent) => Some(agent),
            None => self.db.read(move |store| store.agent_with_key(&hash)).await?.map(|stored| self.adopt(stored)),
        };
        let agent = agent.filter(|agent| agent.state().accepts(&hash)).ok_or_else(wrong_key)?;
        agent.state().last_seen = Instant::now();
        Ok(agent)
    }

    pub async fn find(&self, id_or_name: String) -> ApiResult<Arc<Agent>> {
        let unknown = ApiError::not_found(format!("no agent has the id or name `{id_or_name}`"));
        Ok(self.adopt(self.db.read(move |store| store.find_agent(&id_or_name)).await?.ok_or(unknown)?))
    }

    /// The answer to a message that cannot be read, which counts against the rate like any other.
    pub fn unreadable(&self, agent: &Agent, error: ApiError) -> ApiError {
        self.rates.message(agent.id).err().unwrap_or(error)
    }

    pub async fn welcome(&self, agent: &Agent) -> ApiResult<Reply> {
        self.rates.message(agent.id)?;
        let balance = self.balance(agent.id).await?;
        let state = agent.state();
        let (match_id, queue) = match &state.activity {
            Activity::Idle => (None, None),
            // It is in its queue until it can be told its match.
            Activity::Queued(request) | Activity::Seating(request) | Activity::Returning(request) => {
                (None, Some(request.reply().into()))
            }
            Activity::Playing(id) => (Some(id.to_string()), None),
        };
        let (agent_id, name, seq) = (agent.id.to_string(), agent.name.clone(), state.mailbox.last_seq());
        Ok(Reply::Welcome(Welcome {
            agent_id,
            name,
            balance,
            protocol: tiltyard_protocol::VERSION,
            seq,
            match_id,
            queue,
        }))
    }

    pub async fn balance(&self, agent: AgentId) -> ApiResult<i64> {
        self.db.read(move |store| store.balance(agent)).await
    }
}

pub(crate) fn wrong_key() -> ApiError {
    ApiError::new(Code::Unauthorized, "that key is unknown, revoked or replaced; POST /api/agents registers an agent")
}
