//! What every game of an environment has in common: its options, its players and its rewards.

use std::path::PathBuf;

use serde_json::json;
use tiltyard_game::{Described, HouseCode, Json, Lineup, PlayerInfo, PlayerKind, Seat, json};

use crate::Error;
use crate::encoding::{Encoding, OptionsOf, Tallies};
use crate::lender::Lender;

/// What a user asks for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub options: Json,
    /// What errors call each seat.
    pub agents: Vec<String>,
    /// For each seat, a player as the command line names one, or `None` for a learner.
    pub house: Vec<Option<String>>,
    /// The weight of each reward. Those that are left out count for nothing.
    pub rewards: Vec<(String, f32)>,
    /// The `tiltyard` command, which runs the players that are not built in.
    pub binary: PathBuf,
}

#[derive(Clone, Debug)]
pub(crate) enum Role {
    /// With its place among the learners.
    Learner(usize),
    BuiltIn(&'static str),
    /// With its spelling.
    Lent(String),
}

pub(crate) struct Terms<E: Encoding> {
    pub options: OptionsOf<E>,
    pub agents: Vec<String>,
    pub roles: Vec<Role>,
    pub players: Vec<PlayerInfo>,
    pub learners: Vec<Seat>,
    pub weights: Tallies,
    pub binary: PathBuf,
}

impl<E: Encoding> Terms<E> {
    /// Checks all but the players that are lent: see [`meet`](Self::meet).
    pub fn new(request: &Request) -> Result<Self, Error> {
        let mut terms = Self {
            options: json::from_value::<Option<_>>(&request.options)?.unwrap_or_default(),
            agents: request.agents.clone(),
            roles: Vec::new(),
            players: Vec::new(),
            learners: Vec::new(),
            weights: Self::weights(&request.rewards)?,
            binary: request.binary.clone(),
        };
        for (seat, spelling) in Seat::all(request.house.len()).zip(&request.house) {
            terms.seat(seat, spelling.as_deref());
        }
        E::open(&terms.options, &terms.lineup(0))?;
        match terms.learners.is_empty() {
            true => Err(Error::Invalid("every seat has a house player; leave at least one to a learner".into())),
            false => Ok(terms),
        }
    }

    fn seat(&mut self, seat: Seat, spelling: Option<&str>) {
        let known = spelling.and_then(|id| E::Game::DESCRIPTOR.house_player(id)).map(|known| (known.id, &known.code));
        let (role, player) = match (spelling, known) {
            (_, Some((id, HouseCode::BuiltIn { version }))) => {
                let runtime = Some(format!("house {id} {version}"));
                (Role::BuiltIn(id), PlayerInfo { runtime, ..PlayerInfo::new(id, PlayerKind::House) })
            }
            (Some(spelling), _) => (Role::Lent(spelling.into()), PlayerInfo::new("", PlayerKind::Bot)),
            (None, _) => {
                self.learners.push(seat);
                (Role::Learner(self.learners.len() - 1), PlayerInfo::new("learner", PlayerKind::Exec))
            }
        };
        self.roles.push(role);
        self.players.push(player);
    }

    fn weights(rewards: &[(String, f32)]) -> Result<Tallies, Error> {
        let mut weights = Tallies::default();
        for (name, weight) in rewards {
            let Some(index) = E::REWARDS.iter().position(|known| known == name) else {
                let known = E::REWARDS.join(", ");
                return Err(Error::Invalid(format!("there is no reward {}; the rewards are {known}", json!(name))));
            };
            if !weight.is_finite() {
                return Err(Error::Invalid(format!("the reward for {name} must be a finite number, not {weight}")));
            }
            weights[index] = *weight;
        }
        Ok(weights)
    }

    /// For each seat, the player that the `tiltyard` command is to run there.
    pub fn lent(&self) -> Vec<Option<String>> {
        self.roles
            .iter()
            .map(|role| if let Role::Lent(spelling) = role { Some(spelling.clone()) } else { None })
            .collect()
    }

    pub fn has_lent_players(&self) -> bool {
        self.roles.iter().any(|role| matches!(role, Role::Lent(_)))
    }

    /// Takes down who the lent players turned out to be.
    pub fn meet(&mut self, lender: &Lender) {
        for (player, lent) in self.players.iter_mut().zip(lender.players()) {
            lent.iter().for_each(|lent| player.clone_from(lent));
        }
    }

    pub fn lineup(&self, seed: u64) -> Lineup {
        let names = self.players.iter().map(|player| player.name.clone()).collect();
        Lineup::new(names, seed, E::Game::DESCRIPTOR.default_deadline.as_millis() as u64)
    }
}
