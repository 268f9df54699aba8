//! One tick, in the contract's eight stages.

use crate::position::MAX_AGENTS;
use crate::{Cell, Direction, Event, Position, Setup, Team, Whereabouts};

/// How long a prisoner serves, unless it is rescued.
pub const JAIL_STEPS: u8 = 40;
const RETURN_STEPS: u8 = 3;

/// A direction for each agent, in id order.
pub(crate) type Moves = [Direction; MAX_AGENTS];

impl Position {
    /// Plays one step. The eighth stage, the check for the end, is [`Position::verdict`].
    pub(crate) fn step(&mut self, setup: &Setup, moves: &Moves) -> Vec<Event> {
        let mut step = Step::begin(self, setup);
        step.run_timers();
        step.move_agents(moves);
        step.tag_intruders();
        step.rescue_prisoners();
        step.pick_up_flags();
        step.score_captures();
        step.events
    }
}

/// A set of agents' indices that iterates in id order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AgentSet(u8);

impl AgentSet {
    fn insert(&mut self, agent: usize) {
        self.0 |= 1 << agent;
    }

    fn remove(&mut self, agent: usize) {
        self.0 &= !(1 << agent);
    }

    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Iterator for AgentSet {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let first = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(first)
    }
}

struct Step<'a> {
    position: &'a mut Position,
    setup: &'a Setup,
    /// Active when the step began, and not tagged since. Nobody else moves, tags, rescues or picks up.
    acting: AgentSet,
    /// Out of play when the step began.
    idle: AgentSet,
    /// Those who moved and are now in the other team's half: the only ones who can be tagged, rescue or pick up.
    intruding: AgentSet,
    /// Where each of `acting` stands.
    cells: [Cell; MAX_AGENTS],
    events: Vec<Event>,
}

impl<'a> Step<'a> {
    fn begin(position: &'a mut Position, setup: &'a Setup) -> Self {
        let (mut acting, mut idle) = (AgentSet::default(), AgentSet::default());
        let mut cells = [Cell::default(); MAX_AGENTS];
        for (index, agent) in position.agents().iter().enumerate() {
            if let Whereabouts::Active(cell) = agent.whereabouts {
                acting.insert(index);
                cells[index] = cell;
            } else {
                idle.insert(index);
            }
        }
        position.tick += 1;
        Self { position, setup, acting, idle, intruding: AgentSet::default(), cells, events: Vec::new() }
    }

    fn team(&self, agent: usize) -> Team {
        self.position.slots[agent].team
    }

    fn intruders(&self) -> AgentSet {
        self.intruding.and(self.acting)
    }

    fn run_timers(&mut self) {
        for index in self.idle {
            let agent = &mut self.position.slots[index];
            match &mut agent.whereabouts {
                Whereabouts::Jailed { served, .. } if *served + 1 < JAIL_STEPS => *served += 1,
                Whereabouts::Returning(steps) if *steps > 1 => *steps -= 1,
                _ => {
                    self.events.push(Event::Release { agent: index, automatic: agent.is_jailed() });
                    agent.whereabouts = Whereabouts::Active(self.setup.stands[agent.team]);
                }
            }
        }
    }

    fn move_agents(&mut self, moves: &Moves) {
        let field = &self.setup.field;
        for index in self.acting {
            let target = self.cells[index].towards(moves[index]);
            if field.is_open(target) {
                self.cells[index] = target;
                self.position.slots[index].whereabouts = Whereabouts::Active(target);
            }
            if field.size().is_in_half(self.team(index).other(), self.cells[index]) {
                self.intruding.insert(index);
            }
        }
    }

    /// A defender is at home, so it is never a victim, and one tag cannot affect another.
    /// Agents who swap cells end up adjacent, so swaps need no rule of their own.
    fn tag_intruders(&mut self) {
        for victim in self.intruding {
            let defenders = self.team(victim).other();
            let can_tag = |&defender: &usize| {
                self.team(defender) == defenders
                    && self.cells[defender].distance(self.cells[victim]) <= 1
                    && self.setup.field.size().is_in_half(defenders, self.cells[defender])
                    && self.setup.rules.may_tag(self.cells[defender], self.setup.stands[defenders])
            };
            let Some(tagger) = self.acting.without(self.intruding).find(can_tag) else { continue };
            if self.position.is_carrying(victim) {
                self.position.carrier[defenders] = None;
                self.events.push(Event::Drop { agent: victim });
            }
            let cell = self.setup.jails[defenders][self.setup.members[victim].rank];
            self.position.slots[victim].whereabouts = Whereabouts::Jailed { cell, served: 0 };
            self.position.slots[victim].times_jailed += 1;
            self.position.slots[tagger].tags += 1;
            self.acting.remove(victim);
            self.events.push(Event::Tag { victim, tagger });
        }
    }

    fn rescue_prisoners(&mut self) {
        for team in Team::BOTH {
            let jail = &self.setup.jails[team.other()];
            let is_at_jail = |&agent: &usize| {
                self.team(agent) == team && jail.iter().any(|cell| cell.distance(self.cells[agent]) <= 1)
            };
            let Some(rescuer) = self.intruders().find(is_at_jail) else { continue };
            let mut freed = AgentSet::default();
            for (index, agent) in self.position.agents_mut().iter_mut().enumerate() {
                if agent.team == team && agent.is_jailed() {
                    agent.whereabouts = Whereabouts::Returning(RETURN_STEPS);
                    freed.insert(index);
                }
            }
            if freed != AgentSet::default() {
                self.events.push(Event::Free { rescuer, freed });
            }
        }
    }

    fn pick_up_flags(&mut self) {
        for agent in self.intruders() {
            let owner = self.team(agent).other();
            if self.position.carrier[owner].is_none() && self.cells[agent] == self.setup.stands[owner] {
                self.position.carrier[owner] = Some(agent as u8);
                self.position.slots[agent].flag_pickups += 1;
                self.events.push(Event::Pickup { agent });
            }
        }
    }

    fn score_captures(&mut self) {
        let mut carriers = AgentSet::default();
        Team::BOTH.iter().filter_map(|&owner| self.position.carrier[owner]).for_each(|a| carriers.insert(a.into()));
        for agent in carriers {
            let team = self.team(agent);
            if self.setup.field.size().is_in_half(team, self.cells[agent]) {
                self.position.carrier[team.other()] = None;
                self.position.score[team] += 1;
                self.position.slots[agent].captures += 1;
                self.events.push(Event::Capture { agent, score: self.position.score[team] });
            }
        }
    }
}
