//! A tournament without an end, whose entrants come and go: each game is planned when there is room to play it.

mod rungs;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use sha2::{Digest, Sha256};
use tiltyard_players::{Entrant, GameSpec, shuffle_seats};
use tiltyard_store::{AgentId, FinishedGame, Fixture};

use self::rungs::Rungs;
pub use self::rungs::{Backlog, Climber};
use crate::executor::{Delivery, Executor, Fate};
use crate::run::start_executor;
use crate::{Error, Played, RunContext, Terms, draw_seed};

/// How often it looks for new entries.
const PATIENCE: Duration = Duration::from_millis(200);
/// After a game that could not be played, so that a machine in trouble is not asked again at once.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);

/// Where a ladder's players come from.
pub trait Entries {
    fn news(&mut self) -> Result<News, Error>;
    /// Whether a stored game between these entries is still rated.
    fn counts(&self, sides: &[usize]) -> bool;
    /// It is asked for each game, so that no source is held between games.
    fn entrant(&self, entry: usize) -> Result<Entrant, Error>;
    /// After each game, with the reason if it could not be played, and whenever the backlog may have changed.
    fn report(&mut self, backlog: Backlog, ended: Option<Result<(), String>>) -> Result<(), Error>;
}

pub enum News {
    None,
    /// Who plays from now on. There may be new trials in the store too.
    Field(Vec<Climber>),
    /// The ladder stops. Its unplayed fixtures stay in the store.
    Stop,
}

pub struct Ladder {
    /// Its seed is not used: each game's is drawn, and is a secret until the game has ended.
    pub terms: Terms,
    /// The tournament that holds its fixtures.
    pub id: i64,
    /// The entry that takes the seats which there are too few players for.
    pub filler: usize,
    /// A player in each language that the workers must have.
    pub samples: Vec<Entrant>,
}

impl Ladder {
    /// Plays until the entries say stop, or the host is stopped.
    pub fn run(self, entries: &mut dyn Entries, context: RunContext) -> Result<(), Error> {
        let token = context.store.tournament_token(self.id)?;
        let slots = match context.played {
            Played::Here { jobs } => jobs.unwrap_or(1),
            Played::ByWorkers { .. } => usize::MAX,
        };
        let executor = start_executor(&context, &self.samples, slots, token.clone())?;
        let rungs = Rungs::new(self.terms.sides(), self.filler);
        Climb { ladder: self, entries, context, executor, token, slots, rungs, unplayed: BTreeMap::new() }.run()
    }
}

struct Unplayed {
    fixture: Fixture,
    trial_of: Option<AgentId>,
    /// Set once it is with the executor.
    game: Option<GameSpec>,
}

struct Climb<'a, 'b> {
    ladder: Ladder,
    entries: &'a mut dyn Entries,
    context: RunContext<'b>,
    executor: Box<dyn Executor<FinishedGame>>,
    token: String,
    slots: usize,
    rungs: Rungs,
    unplayed: BTreeMap<u32, Unplayed>,
}

impl Climb<'_, '_> {
    fn run(mut self) -> Result<(), Error> {
        let (mut has_changed, mut ended) = (false, None);
        while !self.context.host.is_stopped() {
            match self.entries.news()? {
                News::Stop => break,
                News::Field(field) => has_changed = self.take_field(&field).map(|()| true)?,
                News::None => {}
            }
            // A ladder that rests has nothing to plan until something changes.
            if has_changed || ended.is_some() || !self.unplayed.is_empty() {
                while self.has_room() && self.start_next()? {}
                self.entries.report(self.rungs.backlog(), ended.take())?;
                has_changed = !self.executor.has_room();
            }
            let delivery = self.executor.next(PATIENCE, &|position| self.unplayed.get(&position)?.game.clone());
            // The same signal may have reached a player's process, so a game that ends now is not to be trusted.
            if let Some(delivery) = delivery.filter(|_| !self.context.host.is_stopped()) {
                ended = self.record(delivery)?;
            }
        }
        Ok(())
    }

    fn take_field(&mut self, field: &[Climber]) -> Result<(), Error> {
        let (store, new) = (self.context.store, self.rungs.set_field(field));
        let ids: Vec<_> = new.iter().map(|&entry| entry as i64).collect();
        store.visit_contest_games(self.ladder.id, Some(&ids), u32::MAX, |game| {
            if let (Some(id), None, true) = (game.id, game.trial_of, self.entries.counts(&game.fixture.sides)) {
                self.rungs.recall(&new, &game.fixture.sides, &store.game(id)?.result);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        for game in store.unplayed_games(self.ladder.id)? {
            let (fixture, trial_of) = (game.fixture, game.trial_of);
            self.unplayed.entry(fixture.position).or_insert(Unplayed { fixture, trial_of, game: None });
        }
        Ok(())
    }

    fn under_way(&self) -> impl Iterator<Item = &Unplayed> {
        self.unplayed.values().filter(|unplayed| unplayed.game.is_some())
    }

    fn has_room(&self) -> bool {
        self.executor.has_room() && self.under_way().count() < self.slots
    }

    /// Starts a stored fixture, or else a new one. Returns whether there was any.
    fn start_next(&mut self) -> Result<bool, Error> {
        // However many trials are asked for, they leave room for rated games.
        let has_room_for_trial = self.under_way().filter(|it| it.trial_of.is_some()).count() < (self.slots / 4).max(1);
        let is_ready = |it: &&Unplayed| it.game.is_none() && (it.trial_of.is_none() || has_room_for_trial);
        let (fixture, trial_of) = match self.unplayed.values().find(is_ready) {
            Some(stored) => (stored.fixture.clone(), stored.trial_of),
            None => {
                let Some(table) = self.rungs.plan((self.slots / 2).max(1)) else { return Ok(false) };
                let (id, seed) = (self.ladder.id, draw_seed(self.ladder.terms.game.about()));
                let sides = shuffle_seats(table, seed);
                (self.context.writer.write(move |batch| batch.extend_ladder(id, seed, sides, None))?, None)
            }
        };
        let entrants = fixture.sides.iter().map(|&entry| self.entries.entrant(entry)).collect::<Result<Vec<_>, _>>()?;
        let game = self.ladder.terms.spec(fixture.seed, entrants.iter());
        self.rungs.begin(fixture.position, &fixture.sides, trial_of);
        self.executor.submit(fixture.position, game.clone())?;
        self.unplayed.insert(fixture.position, Unplayed { fixture, trial_of, game: Some(game) });
        Ok(true)
    }

    fn record(
        &mut self,
        Delivery { position, fate }: Delivery<FinishedGame>,
    ) -> Result<Option<Result<(), String>>, Error> {
        let Some(Unplayed { fixture, trial_of, .. }) = self.unplayed.remove(&position) else { return Ok(None) };
        let (id, writer, sides) = (self.ladder.id, self.context.writer, fixture.sides.clone());
        let result = match fate {
            Fate::Played(game) => {
                let key = Sha256::digest(format!("{} {position}", self.token)).into();
                Ok(writer.write(move |batch| batch.save_game(id, position, &key, game))?)
            }
            Fate::SetAside(reason) | Fate::Stopped(reason) | Fate::Failed(reason) => {
                writer.write(move |batch| batch.drop_from_ladder(id, &fixture))?;
                std::thread::sleep(PAUSE_AFTER_FAILURE);
                Err(reason)
            }
        };
        self.rungs.hear(position, &sides, trial_of, result.as_ref().ok());
        Ok(Some(result.map(drop)))
    }
}
