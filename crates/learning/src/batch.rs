//! Many games that are stepped together, into arrays that the caller owns.

use std::sync::Arc;

use tiltyard_game::{Game, Json};

use crate::crew::Crew;
use crate::encoding::Encoding;
use crate::env::Env;
use crate::episode::Episode;
use crate::house::House;
use crate::lender::Lender;
use crate::terms::{Request, Terms};
use crate::{Error, Interrupt, State};

const MOST_THREADS: usize = 1024;
/// Running out of memory would abort the interpreter.
const MOST_BYTES: u64 = 8 << 30;
/// Each game with lent players has processes of its own.
const MOST_LENDERS: usize = 128;
/// How many games a thread takes at a time, unless a house player has to think in each.
const GAMES_IN_A_JOB: usize = 32;

/// A row for each game, and in that (but for `terminated`) a row for each learner.
pub struct Outputs<'a> {
    pub observations: &'a mut [f32],
    pub masks: &'a mut [i8],
    pub rewards: &'a mut [f32],
    /// The part of the rewards that is called `win`, before it is weighted.
    pub wins: &'a mut [f32],
    pub eliminated: &'a mut [bool],
    pub terminated: &'a mut [bool],
}

impl<'a> Outputs<'a> {
    fn lengths(&self) -> [usize; 6] {
        let Self { observations, masks, rewards, wins, eliminated, terminated } = self;
        [observations.len(), masks.len(), rewards.len(), wins.len(), eliminated.len(), terminated.len()]
    }

    /// Splits off the rows of the first `games`, each of which has these lengths.
    fn take(&mut self, games: usize, row: &[usize; 6]) -> Self {
        fn front<'a, T>(rest: &mut &'a mut [T], length: usize) -> &'a mut [T] {
            rest.split_off_mut(..length).expect("the lengths have been checked")
        }
        Self {
            observations: front(&mut self.observations, games * row[0]),
            masks: front(&mut self.masks, games * row[1]),
            rewards: front(&mut self.rewards, games * row[2]),
            wins: front(&mut self.wins, games * row[3]),
            eliminated: front(&mut self.eliminated, games * row[4]),
            terminated: front(&mut self.terminated, games * row[5]),
        }
    }
}

/// What a reset does with one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restart {
    Seed(u64),
    /// Goes on to the next of the games that follow from the last seed.
    Next,
    Keep,
}

/// Games that share nothing, so that the number of threads changes no result.
///
/// After an error other than [`Error::Invalid`], some games may have moved and others not, so all must be reset.
pub trait Batch: Send {
    fn reset(&mut self, restarts: &[Restart], outputs: Outputs, interrupt: Interrupt) -> Result<(), Error>;

    /// Plays a round of each game. One that is over is reset instead, and its actions are ignored.
    fn step(&mut self, actions: &[i64], outputs: Outputs, interrupt: Interrupt) -> Result<(), Error>;

    /// In a batch of one game whose seats take turns: plays any move of a learner's, and goes on to a learner's turn.
    fn take_turn(&mut self, wire: Option<&Json>, outputs: Outputs, interrupt: Interrupt) -> Result<(), Error>;

    /// A copy of one game, without its house players.
    fn state(&self, game: usize) -> Option<Box<dyn State>>;
}

impl dyn Batch {
    pub fn new<E: Encoding>(
        request: &Request,
        games: usize,
        threads: usize,
        interrupt: Interrupt,
    ) -> Result<Box<dyn Batch>, Error> {
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Error::Invalid(format!("threads must be from 1 to {MOST_THREADS}, not {threads}")));
        }
        let mut terms = Terms::<E>::new(request)?;
        let mut lender = None;
        if terms.has_lent_players() {
            if games > MOST_LENDERS {
                return Err(Error::Invalid(format!(
                    "these house players need processes for each game, so there can be at most {MOST_LENDERS} games, \
                     not {games}"
                )));
            }
            let started = lender.insert(Lender::start(&terms.binary, E::Game::NAME, terms.lent(), interrupt)?);
            terms.meet(started);
        }
        let terms = Arc::new(terms);
        let episode = Episode::new(&terms, 0)?;
        let (shape, learners) = (episode.encoding.shape(), terms.learners.len());
        let row = [learners * shape.features, learners * shape.mask_len(), learners, learners, learners, 1];
        let most = MOST_BYTES / (E::footprint(&terms.options, terms.roles.len()) + (4 * row[0] + row[1]) as u64);
        if !(1..=most).contains(&(games as u64)) {
            return Err(Error::Invalid(format!(
                "with these options the number of games must be from 1 to {most}, which fill {} GiB, not {games}",
                MOST_BYTES >> 30
            )));
        }
        let envs = (0..games).map(|_| Env::new(episode.clone(), House::new(lender.take()))).collect();
        Ok(Box::new(Games { terms, envs, row, crew: Crew::new(threads), choices: Vec::new(), needs_reset: true }))
    }
}

struct Games<E: Encoding> {
    terms: Arc<Terms<E>>,
    envs: Vec<Env<E>>,
    /// The [`Outputs::lengths`] of one game.
    row: [usize; 6],
    crew: Crew,
    choices: Vec<u16>,
    needs_reset: bool,
}

impl<E: Encoding> Games<E> {
    fn require_reset(&self) -> Result<(), Error> {
        match self.needs_reset {
            true => {
                Err(Error::Invalid("call reset() first, and again after a step that failed or was interrupted".into()))
            }
            false => Ok(()),
        }
    }

    /// Does `work` on each game, with its index, and then reports on it.
    fn each(
        &mut self,
        mut outputs: Outputs,
        interrupt: Interrupt,
        work: impl Fn(&mut Env<E>, &Arc<Terms<E>>, usize, Interrupt) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let Self { terms, envs, row, crew, .. } = self;
        if outputs.lengths() != row.map(|length| length * envs.len()) {
            return Err(Error::Invalid("an array that the environment writes to has been resized".into()));
        }
        let (terms, row) = (&*terms, &*row);
        let size = if terms.learners.len() == terms.roles.len() { GAMES_IN_A_JOB } else { 1 };
        let jobs =
            envs.chunks_mut(size).enumerate().map(|(job, envs)| (job * size, outputs.take(envs.len(), row), envs));
        let do_job = |(first, mut outputs, envs): (usize, Outputs, &mut [Env<E>]), interrupt: Interrupt| {
            envs.iter().for_each(|env| env.episode.warm());
            for (index, env) in (first..).zip(envs) {
                work(env, terms, index, interrupt)?;
                env.report(terms, outputs.take(1, row));
            }
            Ok(())
        };
        let done = crew.run(jobs, do_job, interrupt);
        self.needs_reset = done.is_err();
        done
    }
}

impl<E: Encoding> Batch for Games<E> {
    fn reset(&mut self, restarts: &[Restart], outputs: Outputs, interrupt: Interrupt) -> Result<(), Error> {
        if restarts.len() != self.envs.len() {
            return Err(Error::Invalid(format!("there are {} games, but {} seeds", self.envs.len(), restarts.len())));
        }
        if restarts.contains(&Restart::Keep) && self.needs_reset {
            return Err(Error::Invalid("reset every game before you reset only some".into()));
        }
        self.each(outputs, interrupt, |env, terms, index, interrupt| match restarts[index] {
            Restart::Seed(seed) => env.reset(terms, Some(seed), interrupt),
            Restart::Next => env.reset(terms, None, interrupt),
            Restart::Keep => Ok(()),
        })
    }

    fn step(&mut self, actions: &[i64], outputs: Outputs, interrupt: Interrupt) -> Result<(), Error> {
        self.require_reset()?;
        let (shape, learners) = (self.envs[0].episode.encoding.shape(), self.terms.learners.len());
        let whose =
            |index: usize| match (&self.terms.agents[self.terms.learners[index % learners].index()], self.envs.len()) {
                (agent, 1) => agent.clone(),
                (agent, _) => format!("{agent} in game {}", index / learners),
            };
        shape.check(actions, self.envs.len() * learners, &mut self.choices, whose)?;
        let (each, choices) = (learners * shape.choices.len(), std::mem::take(&mut self.choices));
        let done = self.each(outputs, interrupt, |env, terms, index, interrupt| match env.episode.outcome() {
            Some(_) => env.reset(terms, None, interrupt),
            None => env.step(terms, &choices[index * each..][..each], interrupt),
        });
        self.choices = choices;
        done
    }

    fn take_turn(&mut self, wire: Option<&Json>, outputs: Outputs, interrupt: Interrupt) -> Result<(), Error> {
        self.require_reset()?;
        let [env] = &self.envs[..] else { return Err(Error::Invalid("only a batch of one game takes turns".into())) };
        let Some(wire) = wire else {
            return self.each(outputs, interrupt, |env, terms, _, interrupt| env.await_learner(terms, interrupt));
        };
        let seat = env.learner_to_act(&self.terms).ok_or_else(|| Error::Invalid("it is no learner's turn".into()))?;
        let action = E::Game::parse(&env.episode.game.view(seat), wire)?;
        self.each(outputs, interrupt, |env, terms, _, interrupt| env.take_turn(terms, &action, interrupt))
    }

    fn state(&self, game: usize) -> Option<Box<dyn State>> {
        Some(Box::new(self.envs.get(game)?.episode.clone()))
    }
}
