//! The tournament's end of the queue: sends games, and verifies what comes back.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::{Duration, Instant};

use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::pull;
use futures_util::StreamExt;
use tiltyard_game::Replay;
use tiltyard_game::text::{counted, printable, shorten};
use tiltyard_players::{Entrant, GameSpec, Host, Language};
use tiltyard_store::{FinishedGame, PackedReplay};
use tokio::runtime::Runtime;
use tokio::time::timeout;

use super::build::Build;
use super::job::{self, Job};
use super::queue::{BOTS, Failure, JOBS, Queue, Ticket};
use super::roll::Roll;
use super::{SET_ASIDE_HEADER, Server, WORKER_HEADER};
use crate::Error;
use crate::executor::{Delivery, Executor, Fate, Unplayed};
use crate::spec;

/// How often stored results are let go, the workers are counted, and the server is checked for lost games.
const TEND_EVERY: Duration = Duration::from_secs(1);
const WITHDRAW_WITHIN: Duration = Duration::from_secs(3);

/// Games queued beyond what the workers can hold. It is small, so that tournaments which share workers take turns.
const SPARE_GAMES: usize = 16;
/// Games are sent this many at a time, which costs the server less.
const REFILL: usize = 8;

/// Above this, the sources of bots that have no game waiting are forgotten, and sent again with their next.
const KEPT_SOURCE_BYTES: usize = 32 << 20;

/// A blocking front for a [`Session`].
pub(crate) struct Coordinator {
    /// Only `None` while it is dropped, which needs the runtime.
    session: Option<Session>,
    runtime: Runtime,
}

impl Coordinator {
    pub(crate) fn start(
        host: &Host,
        entrants: &[Entrant],
        server: &Server,
        lease: Duration,
        token: String,
    ) -> Result<Self, Error> {
        let runtime = super::runtime()?;
        let session = runtime.block_on(Session::open(host, entrants, server, lease, token))?;
        Ok(Self { session: Some(session), runtime })
    }

    fn parts(&mut self) -> (&Runtime, &mut Session) {
        (&self.runtime, self.session.as_mut().expect("the session lasts until the drop"))
    }
}

impl Executor<FinishedGame> for Coordinator {
    fn has_room(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.room > 0)
    }

    fn submit(&mut self, position: u32, game: GameSpec) -> Result<(), Error> {
        let (runtime, session) = self.parts();
        runtime.block_on(session.submit(position, game))
    }

    fn next(&mut self, patience: Duration, unplayed: Unplayed) -> Option<Delivery<FinishedGame>> {
        let (runtime, session) = self.parts();
        runtime.block_on(session.next(patience, unplayed))
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        let Some(mut session) = self.session.take() else { return };
        // If this fails, the workers play a few games for nothing, and the next run finds their results.
        self.runtime.block_on(async move {
            timeout(WITHDRAW_WITHIN, session.leave()).await.ok();
            drop(session);
        });
    }
}

/// What the server must hold for this tournament.
struct Mailbox {
    queue: Queue,
    tournament: String,
    lease: Duration,
    /// Each bot's hash and packed source.
    bots: HashMap<String, Vec<u8>>,
}

impl Mailbox {
    /// Returns the hashes of those that are new to it.
    fn add_bots(&mut self, entrants: &[Entrant]) -> Result<Vec<String>, Error> {
        let mut new = Vec::new();
        for (name, bot) in entrants.iter().filter_map(|entrant| Some((&entrant.name, entrant.bot()?))) {
            if !self.bots.contains_key(&bot.hash) {
                let (source, what) = (job::pack(bot), format!("the bot {}", printable(name)));
                self.queue.check_size(BOTS, &what, source.len()).map_err(Error::Nats)?;
                self.bots.insert(bot.hash.clone(), source);
                new.push(bot.hash.clone());
            }
        }
        Ok(new)
    }

    /// Safe to repeat, which is how a server that has lost its data is put right.
    async fn set_up(&self) -> Result<pull::Stream, Failure> {
        self.queue.create_streams().await?;
        for (hash, source) in &self.bots {
            self.queue.send_bot(hash, source.clone()).await?;
        }
        self.queue.set_lease(self.lease).await?;
        let results = self.queue.results(&self.tournament).await?;
        Ok(results.stream().max_messages_per_batch(32).expires(Duration::from_secs(5)).messages().await?)
    }
}

struct Session {
    host: Host,
    mailbox: Mailbox,
    /// `None` once it has failed, until the mailbox is set up again.
    results: Option<pull::Stream>,
    /// Results that are still on the server. They are let go together, which wakes it less often.
    delivered: Vec<Message>,
    /// How many more games may be sent now.
    room: usize,
    waiting_for: BTreeSet<u32>,
    /// Games that a killed run had already sent.
    inherited: HashSet<u32>,
    /// Games that the server did not have at the last look.
    unseen: Vec<u32>,
    roll: Roll,
    tended: Instant,
}

impl Session {
    async fn open(
        host: &Host,
        entrants: &[Entrant],
        server: &Server,
        lease: Duration,
        tournament: String,
    ) -> Result<Self, Error> {
        let mut build = Build::of(host)?;
        if entrants.iter().any(|entrant| entrant.language() == Some(Language::Python)) {
            build = build.with_python(host);
        }
        let queue = Queue::open(server, "tiltyard tournament", build.fingerprint()).await?;
        let failed = |error| Error::Nats(format!("cannot set up the queue at {}: {error}", server.address));
        queue.create_streams().await.map_err(failed)?;
        let mut mailbox = Mailbox { queue, tournament, lease, bots: HashMap::new() };
        mailbox.add_bots(entrants)?;
        Ok(Self {
            host: host.clone(),
            results: Some(mailbox.set_up().await.map_err(failed)?),
            delivered: Vec::new(),
            room: SPARE_GAMES,
            waiting_for: BTreeSet::new(),
            inherited: mailbox.queue.under_way(&mailbox.tournament).await.map_err(failed)?,
            unseen: Vec::new(),
            roll: Roll::start(&mailbox.queue, build, server).await.map_err(failed)?,
            mailbox,
            tended: Instant::now(),
        })
    }

    async fn submit(&mut self, position: u32, game: GameSpec) -> Result<(), Error> {
        self.waiting_for.insert(position);
        self.room = self.room.saturating_sub(1);
        // A ladder's bots come as it runs.
        for hash in self.mailbox.add_bots(&game.entrants)? {
            if self.mailbox.queue.send_bot(&hash, self.mailbox.bots[&hash].clone()).await.is_err() {
                self.results = None;
            }
        }
        if self.inherited.remove(&position) {
            return Ok(());
        }
        let (what, job) = (spec::describe(&game), encode(game));
        let queue = &self.mailbox.queue;
        queue.check_size(JOBS, &what, job.len()).map_err(Error::Nats)?;
        // A game that is not sent is found missing, and sent again.
        queue.send_job(&self.ticket(position), job).await.ok();
        Ok(())
    }

    async fn next(&mut self, patience: Duration, unplayed: Unplayed<'_>) -> Option<Delivery<FinishedGame>> {
        self.roll.take_answers();
        if self.tended.elapsed() >= TEND_EVERY {
            self.tend(unplayed).await;
            self.tended = Instant::now();
        }
        let delivery = self.receive(patience, unplayed).await;
        let room = (2 * self.roll.slots() + SPARE_GAMES).saturating_sub(self.waiting_for.len());
        self.room = if room >= REFILL { room } else { 0 };
        delivery
    }

    async fn receive(&mut self, patience: Duration, unplayed: Unplayed<'_>) -> Option<Delivery<FinishedGame>> {
        let Some(results) = &mut self.results else {
            tokio::time::sleep(patience).await;
            return None;
        };
        let Some(Ok(message)) = timeout(patience, results.next()).await.ok()? else {
            self.results = None;
            return None;
        };
        let position = Ticket::of(&message.subject).map(|ticket| ticket.position);
        let delivery =
            position.and_then(|position| Some(Delivery { position, fate: self.judge(&unplayed(position)?, &message) }));
        if let Some(position) = position {
            self.waiting_for.remove(&position);
            // If the run has yet to reach this game, its result is let go, and it has to be sent like any other.
            self.inherited.remove(&position);
        }
        self.delivered.push(message);
        delivery
    }

    /// A replay counts only if it is of the game that was sent, and its moves lead to its outcome.
    fn judge(&self, game: &GameSpec, message: &Message) -> Fate<FinishedGame> {
        let header = |name| message.headers.as_ref()?.get(name).map(|value| value.as_str());
        let verdict = || {
            if header(SET_ASIDE_HEADER).is_some() {
                return Err(String::from_utf8_lossy(&message.payload).into_owned());
            }
            let packed = PackedReplay::from_bytes(message.payload.to_vec());
            let text = packed.unpack().ok().and_then(|bytes| String::from_utf8(bytes).ok());
            let replay =
                Replay::parse(&text.ok_or("its result is not a replay")?).map_err(|error| error.to_string())?;
            self.verify(game, &replay).map_err(|cause| format!("its replay does not verify: {cause}"))?;
            Ok(Fate::Played(spec::finish(replay, Some(packed))))
        };
        verdict().unwrap_or_else(|reason| {
            let reason = format!("{reason} (worker {})", header(WORKER_HEADER).unwrap_or("unknown"));
            Fate::SetAside(printable(&shorten(&reason, 1000)).into_owned())
        })
    }

    fn verify(&self, spec: &GameSpec, replay: &Replay) -> Result<(), String> {
        let game = tiltyard_catalog::game(&spec.game).map_err(|error| error.to_string())?;
        let players = spec.entrants.iter().map(|entrant| self.host.describe(entrant)).collect::<Result<_, _>>();
        let asked = game.open(&spec.options, &spec.lineup(game), players.map_err(|error| error.to_string())?);
        let asked = asked.map_err(|error| error.0)?.void("");
        if (&replay.game, replay.seed, &replay.seats, &replay.config)
            != (&asked.game, asked.seed, &asked.seats, &asked.config)
            || replay.masked != spec.masked
        {
            return Err("it is of another game".into());
        }
        replay.outcome().ok_or("it has no outcome")?;
        game.play_back(replay, &mut |_| ()).map(drop).map_err(|mismatch| mismatch.to_string())
    }

    async fn tend(&mut self, unplayed: Unplayed<'_>) {
        self.roll.call(&self.mailbox.queue).await;
        if !self.mailbox.queue.is_connected() {
            return;
        }
        self.let_results_go().await;
        if self.mailbox.bots.values().map(Vec::len).sum::<usize>() > KEPT_SOURCE_BYTES {
            let games = self.waiting_for.iter().filter_map(|&position| unplayed(position));
            let needed: HashSet<_> =
                games.flat_map(|game| game.entrants).filter_map(|it| Some(it.bot()?.hash.clone())).collect();
            self.mailbox.bots.retain(|hash, _| needed.contains(hash));
        }
        if let (Err(error), true) = (self.resend_lost_games(unplayed).await, self.mailbox.queue.is_connected()) {
            tracing::warn!("the NATS server cannot keep the queue ({error}); trying again");
            self.results = None;
        }
    }

    /// Only for when the run has stored every delivery, or has no more use for them.
    async fn let_results_go(&mut self) {
        for result in self.delivered.drain(..) {
            // If this is lost the result comes again, and is not news.
            result.ack().await.ok();
        }
    }

    async fn leave(&mut self) -> Result<(), Failure> {
        self.let_results_go().await;
        self.mailbox.queue.withdraw(&self.mailbox.tournament).await
    }

    /// JetStream brings back the games of a worker that is lost. This is for games that the server itself lacks:
    /// sent as it went down, or kept in a folder that it was restarted without.
    async fn resend_lost_games(&mut self, unplayed: Unplayed<'_>) -> Result<(), Failure> {
        if self.results.is_none() {
            self.results = Some(self.mailbox.set_up().await?);
        }
        let under_way = self.mailbox.queue.under_way(&self.mailbox.tournament).await?;
        let absent = self.waiting_for.iter().filter(|position| !under_way.contains(position));
        // A game that was sent a moment ago may not show yet, so it must be absent twice.
        let (lost, unseen): (Vec<u32>, Vec<u32>) = absent.partition(|position| self.unseen.contains(position));
        self.unseen = unseen;
        if !lost.is_empty() {
            tracing::warn!("sending again {} that the NATS server does not have", counted(lost.len(), "game"));
            self.results = Some(self.mailbox.set_up().await?);
        }
        for (position, game) in lost.into_iter().filter_map(|position| Some((position, unplayed(position)?))) {
            self.mailbox.queue.send_job(&self.ticket(position), encode(game)).await?;
        }
        Ok(())
    }

    fn ticket(&self, position: u32) -> Ticket {
        Ticket { tournament: self.mailbox.tournament.clone(), position }
    }
}

fn encode(game: GameSpec) -> Vec<u8> {
    Job::encode(game).expect("only players that workers run are admitted")
}
