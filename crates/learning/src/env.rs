//! One place in a batch: a game after a game, with its house players and its learners' rewards.

use std::sync::Arc;

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_game::Seat;

use crate::batch::Outputs;
use crate::encoding::{ActionOf, Encoding};
use crate::episode::Episode;
use crate::house::House;
use crate::terms::{Role, Terms};
use crate::{Error, Interrupt};

/// No game has more.
const MOST_LEARNERS: usize = 8;

pub(crate) struct Env<E: Encoding> {
    pub episode: Episode<E>,
    house: House<E>,
    /// The last seed that the user gave, and how many games have followed the one that had it.
    seeds: (u64, u64),
    /// The sum of each learner's rewards so far.
    paid: [f32; MOST_LEARNERS],
    may_owe: bool,
}

impl<E: Encoding> Env<E> {
    /// It must be [`reset`](Self::reset) before it is played.
    pub fn new(episode: Episode<E>, house: House<E>) -> Self {
        Self { episode, house, seeds: (0, 0), paid: Default::default(), may_owe: false }
    }

    /// Begins the game that has `seed`, or else the next of those that follow from the last seed.
    pub fn reset(&mut self, terms: &Arc<Terms<E>>, seed: Option<u64>, interrupt: Interrupt) -> Result<(), Error> {
        self.seeds = seed.map_or((self.seeds.0, self.seeds.1 + 1), |seed| (seed, 0));
        let seed = seed.unwrap_or_else(|| {
            let mut dice = ChaCha8Rng::seed_from_u64(self.seeds.0);
            dice.set_stream(self.seeds.1);
            dice.next_u32().into()
        });
        self.episode.restart(terms, seed)?;
        for (learner, &seat) in terms.learners.iter().enumerate() {
            self.paid[learner] = self.earnings(terms, seat).0;
        }
        self.house.sit_down(terms, &self.episode.game, seed, interrupt)
    }

    /// Plays a round, in which each learner makes its part of `choices`. Once all are out, the house plays to the end.
    pub fn step(&mut self, terms: &Terms<E>, choices: &[u16], interrupt: Interrupt) -> Result<(), Error> {
        let (round, each) = (E::round(&self.episode.game), self.episode.encoding.shape().choices.len());
        loop {
            let act =
                |game: &_, encoding: &E, seat, learner| encoding.action(game, seat, &choices[learner * each..][..each]);
            self.play(terms, act, interrupt)?;
            let game = &self.episode.game;
            let is_for_learners = E::round(game) != round && terms.learners.iter().any(|&seat| !E::is_out(game, seat));
            if is_for_learners || self.episode.outcome().is_some() {
                return Ok(());
            }
        }
    }

    /// Plays `action` for the learner whose turn it is, and then the house's turns up to a learner's.
    pub fn take_turn(&mut self, terms: &Terms<E>, action: &ActionOf<E>, interrupt: Interrupt) -> Result<(), Error> {
        self.play(terms, |_, _, _, _| action.clone(), interrupt)?;
        self.await_learner(terms, interrupt)
    }

    pub fn await_learner(&mut self, terms: &Terms<E>, interrupt: Interrupt) -> Result<(), Error> {
        while self.episode.outcome().is_none() && self.learner_to_act(terms).is_none() {
            self.play(terms, |_, _, _, _| unreachable!("no learner has a turn"), interrupt)?;
        }
        Ok(())
    }

    pub fn learner_to_act(&self, terms: &Terms<E>) -> Option<Seat> {
        terms.learners.iter().copied().find(|&seat| self.episode.waiting().contains(seat))
    }

    fn play(
        &mut self,
        terms: &Terms<E>,
        act: impl Fn(&E::Game, &E, Seat, usize) -> ActionOf<E>,
        interrupt: Interrupt,
    ) -> Result<(), Error> {
        self.may_owe |= self.episode.play(|game, encoding, step| {
            for (seat, action) in step.iter_mut() {
                if let Role::Learner(learner) = terms.roles[seat.index()] {
                    *action = Some(act(game, encoding, *seat, learner));
                }
            }
            self.house.answer(game, step, interrupt)
        })?;
        Ok(())
    }

    /// The sum of the rewards that `seat` has earned, and its share of the win.
    fn earnings(&self, terms: &Terms<E>, seat: Seat) -> (f32, f32) {
        let tallies = E::tallies(&self.episode.game, self.episode.outcome(), seat);
        (tallies.iter().zip(terms.weights).map(|(tally, weight)| tally * weight).sum(), tallies[0])
    }

    /// Writes what the learners see, and what they have earned since the last report.
    pub fn report(&mut self, terms: &Terms<E>, outputs: Outputs) {
        let Episode { game, encoding, .. } = &self.episode;
        let (features, mask_len) = (encoding.shape().features, encoding.shape().mask_len());
        let is_over = self.episode.outcome().is_some();
        let may_owe = std::mem::take(&mut self.may_owe) || is_over;
        outputs.terminated[0] = is_over;
        for (learner, &seat) in terms.learners.iter().enumerate() {
            let observation = &mut outputs.observations[learner * features..][..features];
            encoding.observe(game, seat, observation, &mut outputs.masks[learner * mask_len..][..mask_len]);
            let (earned, win) = if may_owe { self.earnings(terms, seat) } else { (self.paid[learner], 0.0) };
            outputs.rewards[learner] = earned - std::mem::replace(&mut self.paid[learner], earned);
            outputs.wins[learner] = win;
            outputs.eliminated[learner] = E::is_out(game, seat);
        }
    }
}
