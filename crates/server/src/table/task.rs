//! The task that runs one match: it takes moves, keeps the clock, and tells nobody anything before it is on disk.

use std::sync::Arc;
use std::time::Duration;

use tiltyard_game::{FaultKind, Json, Refusal, Seat, SeatSet, Submitted, Viewer, json};
use tiltyard_store::arena::{MatchStatus, SeatKind};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep, sleep_until};

use super::locals::Locals;
use super::people::Keyboard;
use super::record::Record;
use super::view::{BotNotes, Look, PersonsTurn, Pictures, Sight, Waiting};
use super::{Mover, Request, Table, Tables};
use crate::agents::{Agent, OpenTurn, millis_until};

/// For people to find their keys before the first tick.
const COUNTDOWN: Duration = Duration::from_secs(3);
/// Between the games of a series, for the result to be seen.
const INTERVAL: Duration = Duration::from_secs(2);
/// The quickest tick that a person is asked to keep up with.
const LEAST_TICK_MS: u64 = 50;
/// Where nobody waits on each step, this much play shares a commit.
const UNATTENDED_COMMITS: Duration = Duration::from_millis(25);
/// A viewer that comes late catches up in parts, and holds only one while it reads.
const EVENTS_A_LOOK: usize = 64;

/// Why play stopped before the game's end.
pub(super) enum Halt {
    Void(String),
    /// The match goes on after the restart.
    Shutdown,
}

pub(super) struct TableTask {
    pub tables: Arc<Tables>,
    pub record: Record,
    pub agents: Vec<Option<Arc<Agent>>>,
    requests: mpsc::Receiver<Request>,
    changes: Arc<watch::Sender<()>>,
    pub locals: Locals,
    keyboard: Option<Box<Keyboard>>,
    pictures: Pictures,
    /// The seats that a step waits for, until its deadline.
    awaited: SeatSet,
    /// The seats whose agents have been given an open turn.
    asked: SeatSet,
    /// Set once the open step has been announced.
    deadline: Option<Instant>,
    /// No step is played before either of these.
    starts: Instant,
    paced: Instant,
    saved: Saved,
    verdicts: Vec<Verdict>,
    looks: Vec<(Sight, usize, oneshot::Sender<Look>)>,
}

type Verdict = (oneshot::Sender<Result<(), Refusal>>, Result<(), Refusal>);

/// How much of the log is on disk.
struct Saved {
    parts: u32,
    at: Instant,
}

impl TableTask {
    /// `record` holds just what is stored, in `parts` parts.
    pub fn new(
        tables: Arc<Tables>,
        (record, locals, parts): (Record, Locals, u32),
        agents: Vec<Option<Arc<Agent>>>,
    ) -> (Self, Table) {
        let ((sender, requests), (changes, watcher)) = (mpsc::channel(32), watch::channel(()));
        let (people, real_time, now) = (record.seats_of(SeatKind::Person), record.game.about.real_time, Instant::now());
        let table = Table {
            id: record.summary.match_id,
            people,
            gathered: record.setup.gathered.clone(),
            open_bots: record.open_bots(),
            real_time,
            agents: record.summary.seats.iter().map(|seat| seat.agent_id).collect(),
            series: record.summary.series.as_ref().map(|series| series.matches.clone()).unwrap_or_default(),
            key_hash: record.setup.key_hash.clone(),
            requests: sender,
            changes: watcher,
        };
        let task = Self {
            tables,
            agents,
            requests,
            changes: Arc::new(changes),
            locals,
            keyboard: (real_time && !people.is_empty()).then(Box::default),
            pictures: Pictures::default(),
            awaited: record.seats_of(SeatKind::Agent).iter().chain(people.iter().filter(|_| !real_time)).collect(),
            asked: SeatSet::EMPTY,
            deadline: None,
            starts: now,
            paced: now,
            saved: Saved { parts, at: now },
            verdicts: Vec::new(),
            looks: Vec::new(),
            record,
        };
        (task, table)
    }

    /// While any of these is held, viewers take the match to be going on.
    pub fn presence(&self) -> impl Send + use<> {
        self.changes.clone()
    }

    /// Plays until the game is over. Its last step is saved with the result, by the caller.
    pub async fn play(&mut self, previous: Option<Arc<Table>>) -> Result<(), Halt> {
        if self.record.summary.status == MatchStatus::Waiting {
            self.wait_for(previous).await?;
        }
        if !self.record.has_started {
            self.record.start();
        }
        self.starts = Instant::now() + if self.keyboard.is_some() { COUNTDOWN } else { Duration::ZERO };
        self.open_step();
        while self.record.live.outcome().is_none() {
            if !self.can_save_later() {
                self.publish().await;
            }
            self.wait().await?;
            if self.due().is_some_and(|due| due <= Instant::now()) {
                self.step()?;
            }
        }
        Ok(())
    }

    fn can_save_later(&self) -> bool {
        let is_unattended =
            self.pace().is_zero() && self.awaited.is_empty() && self.verdicts.is_empty() && self.looks.is_empty();
        is_unattended && self.saved.parts > 0 && self.saved.at.elapsed() < UNATTENDED_COMMITS
    }

    /// Waits for the game before it in its series.
    async fn wait_for(&mut self, previous: Option<Arc<Table>>) -> Result<(), Halt> {
        let interval = if self.record.setup.pace_ms == 0 { Duration::ZERO } else { INTERVAL };
        let mut its_turn = std::pin::pin!(async {
            if let Some(previous) = previous {
                previous.ended().await;
            }
            sleep(interval).await;
        });
        loop {
            tokio::select! {
                () = &mut its_turn => break,
                Some(request) = self.requests.recv() => match request {
                    Request::Move { reply, .. } => drop(reply.send(Err(Refusal::NotYourTurn))),
                    Request::Look { .. } => {}
                    request => self.take(request).await?,
                },
            }
        }
        if self.tables.shutdown.is_cancelled() {
            return Err(Halt::Shutdown);
        }
        let id = self.record.summary.match_id;
        self.tables.db.insist(move |batch| batch.begin_match(id)).await;
        Ok(())
    }

    /// Waits for anything to happen, and takes every request that has arrived by then: a move that came in time
    /// counts, however late the server gets to it.
    async fn wait(&mut self) -> Result<(), Halt> {
        let due = self.due();
        if due.is_none_or(|due| due > Instant::now()) {
            tokio::select! {
                biased;
                thought = self.locals.finish() => thought.map_err(Halt::Void)?,
                Some(request) = self.requests.recv() => self.take(request).await?,
                () = sleep_until(due.unwrap_or(self.starts)), if due.is_some() => {}
            }
        }
        for _ in 0..self.requests.len() {
            if let Ok(request) = self.requests.try_recv() {
                self.take(request).await?;
            }
        }
        Ok(())
    }

    /// When the open step is to be played, or `None` while the server's own players are thinking.
    fn due(&self) -> Option<Instant> {
        let earliest = self.starts.max(self.paced);
        (!self.locals.are_thinking()).then(|| earliest.max(self.running_deadline().unwrap_or(earliest)))
    }

    fn running_deadline(&self) -> Option<Instant> {
        self.deadline.filter(|_| self.record.live.waiting().iter().any(|seat| self.awaited.contains(seat)))
    }

    async fn take(&mut self, request: Request) -> Result<(), Halt> {
        match request {
            Request::Move { mover, turn_id, action, reply } => {
                let verdict = self.judge(mover, turn_id, &action);
                self.tables.metrics.moves.add(usize::from(verdict == Ok(Submitted::Accepted)));
                self.verdicts.push((reply, verdict.map(drop)));
            }
            Request::Look { sight, cursor, reply } => self.looks.push((sight, cursor, reply)),
            Request::Hold(hold) => self.keyboard.as_mut().map_or((), |keyboard| keyboard.change(hold, Instant::now())),
            Request::Pace(pace_ms) => {
                self.record.setup.pace_ms = pace_ms;
                self.paced = self.paced.min(Instant::now() + self.pace());
                let (id, setup) = (self.record.summary.match_id, json::to_string(&self.record.setup));
                self.tables.db.insist(move |batch| batch.replace_setup(id, &setup)).await;
                self.changes.send_replace(());
            }
            Request::Stop(reason) => return Err(Halt::Void(reason.into())),
        }
        Ok(())
    }

    fn judge(&mut self, mover: Mover, turn_id: u64, action: &Json) -> Result<Submitted, Refusal> {
        match mover {
            Mover::Seat(seat) if self.awaited.contains(seat) => self.record.submit(seat, turn_id, action),
            // Its uploaded bot plays for it.
            Mover::Seat(_) => Err(Refusal::NotYourTurn),
            Mover::People(people) => {
                let verdicts = people.iter().map(|seat| self.record.submit(seat, turn_id, action));
                let relevance = |verdict: &Result<_, _>| match verdict {
                    Err(Refusal::NotYourTurn) => 0,
                    Err(Refusal::Stale) => 1,
                    _ => 2,
                };
                verdicts.max_by_key(relevance).unwrap_or(Err(Refusal::NotYourTurn))
            }
        }
    }

    fn step(&mut self) -> Result<(), Halt> {
        // Agents' sockets are being closed, which must not cost them a turn.
        if self.tables.shutdown.is_cancelled() {
            return Err(Halt::Shutdown);
        }
        let mut local = self.locals.take_moves();
        for seat in self.record.live.waiting().iter() {
            match (self.record.summary.seats[seat.index()].kind, &mut self.keyboard) {
                (SeatKind::Agent, _) => {
                    let message = format!("no move came within {} ms", self.record.setup.deadline_ms);
                    local.notes.fault(seat, FaultKind::Timeout, message);
                    self.tables.metrics.missed_deadlines.add(1);
                }
                (SeatKind::Person, Some(keyboard)) => {
                    local.moves.extend(keyboard.take(seat, Instant::now()).map(|action| (seat, action)))
                }
                _ => {}
            }
        }
        self.record.step(local);
        // The log has them, and the replay is made from that.
        self.record.live.forget_steps();
        self.open_step();
        Ok(())
    }

    fn open_step(&mut self) {
        let (now, pace) = (Instant::now(), self.pace());
        // From when the last step was due, if it was about on time, so that a fixed pace does not drift.
        self.paced = if now < self.paced + pace { self.paced.min(now) } else { now } + pace;
        self.deadline = None;
        if self.record.live.outcome().is_none() {
            self.locals.begin(&self.tables, &*self.record.live);
        }
    }

    fn pace(&self) -> Duration {
        Duration::from_millis(self.record.setup.pace_ms.max(if self.keyboard.is_some() { LEAST_TICK_MS } else { 0 }))
    }

    /// Saves what is new in the log, and only then lets it be known.
    async fn publish(&mut self) {
        if !self.record.unsaved.is_empty() {
            let (id, part) = (self.record.summary.match_id, self.saved.parts);
            let (lines, told) = (std::mem::take(&mut self.record.unsaved), self.record.told.clone());
            self.tables.db.insist(move |batch| batch.append_log(id, part, &lines, &told)).await;
            self.saved = Saved { parts: part + 1, at: Instant::now() };
            self.changes.send_replace(());
        }
        self.deliver();
        self.answer_moves();
        for (sight, cursor, reply) in std::mem::take(&mut self.looks) {
            let _ = reply.send(self.look(sight, cursor));
        }
    }

    /// Hands agents their messages. If the step is new, that starts its clock.
    pub fn deliver(&mut self) {
        let is_new = self.deadline.is_none();
        let time = Duration::from_millis(self.record.setup.deadline_ms);
        let deadline = *self.deadline.get_or_insert_with(|| Instant::now() + time);
        let (was_asked, match_id) = (self.asked, self.record.summary.match_id);
        self.asked = self.record.live.waiting().iter().filter(|&seat| self.awaited.contains(seat)).collect();
        for (seat, agent) in Seat::all(self.agents.len()).zip(&self.agents) {
            let Some(agent) = agent else { continue };
            let messages = std::mem::take(&mut self.record.outbox[seat.index()]);
            let is_asked = self.asked.contains(seat);
            let turn = (is_new && is_asked).then(|| self.record.live.keep_turn(seat)).flatten();
            let turn = turn.map(|turn| OpenTurn { match_id, deadline, turn });
            if messages.is_empty() && turn.is_none() && is_asked == was_asked.contains(seat) {
                continue;
            }
            agent.update(|state| {
                messages.into_iter().for_each(|message| state.mailbox.push(message));
                state.mailbox.set_turn(turn);
            });
        }
    }

    pub fn answer_moves(&mut self) {
        self.verdicts.drain(..).for_each(|(reply, verdict)| drop(reply.send(verdict)));
    }

    fn look(&mut self, Sight { viewer, bots }: Sight, cursor: usize) -> Look {
        let live = &*self.record.live;
        let ((scene, frame), deadline_ms) = (self.pictures.of(live), self.running_deadline().map(millis_until));
        let turn = match viewer {
            Viewer::Seat(seat) if self.asked.contains(seat) => live.turn(seat),
            _ => None,
        };
        let waiting = Waiting {
            seats: live.waiting().iter().collect(),
            deadline_ms,
            starts_in_ms: millis_until(self.starts),
            pace_ms: self.pace().as_millis() as u64,
        };
        let until = live.event_cursor().min(cursor + EVENTS_A_LOOK);
        let (events, turn) =
            (live.events_in(cursor..until, viewer), turn.map(|turn| PersonsTurn::new(turn, deadline_ms.unwrap_or(0))));
        let notes = bots.iter().map(|seat| BotNotes::of(live, seat)).collect();
        Look { scene, events, cursor: until, has_more: until < live.event_cursor(), frame, waiting, turn, notes }
    }
}
