//! The part of a game that changes.

use tiltyard_game::Checksum;

use crate::{ByTeam, Cell, MAX_TEAM_SIZE, Setup, Team};

pub(crate) const MAX_AGENTS: usize = 2 * MAX_TEAM_SIZE;

/// Small and `Copy`, so that a seat's view costs next to nothing. Agents are indexed as in [`Setup::members`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub tick: u64,
    pub score: ByTeam<u32>,
    /// The agent that holds each team's flag.
    pub carrier: ByTeam<Option<u8>>,
    pub(crate) slots: [Agent; MAX_AGENTS],
    pub(crate) agent_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agent {
    pub team: Team,
    pub whereabouts: Whereabouts,
    pub tags: u32,
    pub captures: u32,
    pub times_jailed: u32,
    pub flag_pickups: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whereabouts {
    Active(Cell),
    Jailed {
        cell: Cell,
        served: u8,
    },
    /// Rescued, and off the field for this many more steps.
    Returning(u8),
}

impl Agent {
    pub(crate) fn new(team: Team, cell: Cell) -> Self {
        Self { team, whereabouts: Whereabouts::Active(cell), tags: 0, captures: 0, times_jailed: 0, flag_pickups: 0 }
    }

    #[inline]
    pub fn cell(&self) -> Option<Cell> {
        match self.whereabouts {
            Whereabouts::Active(cell) | Whereabouts::Jailed { cell, .. } => Some(cell),
            Whereabouts::Returning(_) => None,
        }
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        matches!(self.whereabouts, Whereabouts::Active(_))
    }

    pub fn is_jailed(&self) -> bool {
        matches!(self.whereabouts, Whereabouts::Jailed { .. })
    }

    /// The contract's `jailTicks`.
    pub fn jail_ticks(&self) -> u8 {
        if let Whereabouts::Jailed { served, .. } = self.whereabouts { served } else { 0 }
    }

    /// The contract's `respawnIn`.
    pub fn respawn_in(&self) -> u8 {
        if let Whereabouts::Returning(steps) = self.whereabouts { steps } else { 0 }
    }
}

impl Position {
    pub(crate) fn opening(setup: &Setup) -> Self {
        let starts = ByTeam::from_fn(|team| setup.field.size().starting_cells(team));
        let mut slots = [Agent::new(Team::West, Cell::default()); MAX_AGENTS];
        for (slot, member) in slots.iter_mut().zip(&setup.members) {
            *slot = Agent::new(member.team, starts[member.team][member.rank]);
        }
        Self { tick: 0, score: ByTeam::default(), carrier: ByTeam::default(), slots, agent_count: setup.members.len() }
    }

    /// In id order.
    #[inline]
    pub fn agents(&self) -> &[Agent] {
        &self.slots[..self.agent_count]
    }

    pub fn agents_mut(&mut self) -> &mut [Agent] {
        &mut self.slots[..self.agent_count]
    }

    #[inline]
    pub fn is_carrying(&self, agent: usize) -> bool {
        self.carrier[self.slots[agent].team.other()] == Some(agent as u8)
    }

    /// Where `owner`'s flag is: with its carrier, or on its stand.
    pub fn flag_cell(&self, setup: &Setup, owner: Team) -> Cell {
        self.carrier[owner].and_then(|agent| self.slots[usize::from(agent)].cell()).unwrap_or(setup.stands[owner])
    }

    pub(crate) fn team_tags(&self) -> ByTeam<u32> {
        ByTeam::from_fn(|team| self.agents().iter().filter(|agent| agent.team == team).map(|agent| agent.tags).sum())
    }

    pub(crate) fn digest(&self, checksum: &mut Checksum) {
        for (index, agent) in self.agents().iter().enumerate() {
            let Cell { x, y } = agent.cell().unwrap_or_default();
            let flags = u8::from(agent.is_jailed()) | u8::from(self.is_carrying(index)) << 1;
            checksum.add_bytes(&[x, y, flags, agent.jail_ticks(), agent.respawn_in()]);
            // A count grows by a few at most in a step, so its low byte shows any difference as it arises.
            checksum.add_bytes(&[agent.tags, agent.captures, agent.times_jailed, agent.flag_pickups].map(|n| n as u8));
        }
    }
}
