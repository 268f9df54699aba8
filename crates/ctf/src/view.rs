//! What a seat sees, and its JSON form: the contract's `state`.

use std::borrow::Cow;
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tiltyard_game::SetupError;

use crate::{Agent, AgentId, ByTeam, Cell, Config, Position, Rules, SeatSpec, Setup, Size, Team, Whereabouts};

/// Nothing is hidden in this game, so a view is the whole position and whose eyes it is seen through.
#[derive(Clone, Debug)]
pub struct View {
    pub setup: Arc<Setup>,
    pub position: Position,
    /// An index into [`Setup::members`].
    pub you: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct State<'a> {
    tick: u64,
    max_ticks: u64,
    captures_to_win: u64,
    width: u8,
    height: u8,
    grid: Cow<'a, [String]>,
    border: u8,
    you: AgentState<'a>,
    team: Team,
    teammates: Vec<AgentState<'a>>,
    enemies: Vec<AgentState<'a>>,
    flags: ByTeam<FlagState>,
    zones: Zones,
    score: ByTeam<u32>,
    /// Under `ctf-1` the state is the contract's, which has no such field.
    #[serde(default, skip_serializing_if = "Rules::is_first")]
    rules: Rules,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AgentState<'a> {
    id: Cow<'a, AgentId>,
    team: Team,
    /// A frame leaves it to the scene.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Cow<'a, str>>,
    x: Option<u8>,
    y: Option<u8>,
    carrying: bool,
    jailed: bool,
    jail_ticks: u8,
    respawn_in: u8,
    tags: u32,
    captures: u32,
    times_jailed: u32,
    flag_pickups: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FlagState {
    x: u8,
    y: u8,
    carrier: Option<AgentId>,
    home: Cell,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Zones {
    west: Zone,
    east: Zone,
    border: u8,
}

#[derive(Serialize, Deserialize)]
struct Zone {
    home: [Cell; 9],
    jail: [Cell; 4],
    half: String,
}

impl<'a> AgentState<'a> {
    pub fn new(setup: &'a Setup, position: &Position, index: usize) -> Self {
        let (member, agent) = (&setup.members[index], &position.agents()[index]);
        Self {
            id: Cow::Borrowed(&member.id),
            team: member.team,
            name: Some(Cow::Borrowed(&member.name)),
            x: agent.cell().map(|cell| cell.x),
            y: agent.cell().map(|cell| cell.y),
            carrying: position.is_carrying(index),
            jailed: agent.is_jailed(),
            jail_ticks: agent.jail_ticks(),
            respawn_in: agent.respawn_in(),
            tags: agent.tags,
            captures: agent.captures,
            times_jailed: agent.times_jailed,
            flag_pickups: agent.flag_pickups,
        }
    }

    pub fn nameless(self) -> Self {
        Self { name: None, ..self }
    }

    fn to_agent(&self) -> Agent {
        let whereabouts = match self.x.zip(self.y).map(|(x, y)| Cell { x, y }) {
            Some(cell) if self.jailed => Whereabouts::Jailed { cell, served: self.jail_ticks },
            Some(cell) => Whereabouts::Active(cell),
            None => Whereabouts::Returning(self.respawn_in),
        };
        let Self { team, tags, captures, times_jailed, flag_pickups, .. } = *self;
        Agent { team, whereabouts, tags, captures, times_jailed, flag_pickups }
    }
}

impl FlagState {
    pub fn both(setup: &Setup, position: &Position) -> ByTeam<Self> {
        ByTeam::from_fn(|owner| {
            let Cell { x, y } = position.flag_cell(setup, owner);
            let carrier = position.carrier[owner].map(|agent| setup.id(agent.into()).clone());
            Self { x, y, carrier, home: setup.stands[owner] }
        })
    }
}

impl Zones {
    pub fn new(size: Size) -> Self {
        let border = size.border();
        let zone = |team, sign| Zone { home: size.home(team), jail: size.jail(team), half: format!("x{sign}{border}") };
        Self { west: zone(Team::West, '<'), east: zone(Team::East, '>'), border }
    }
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { setup, position, you } = self;
        let (size, team) = (setup.field.size(), setup.members[*you].team);
        let others = |team| {
            let indices = (0..setup.members.len()).filter(|index| index != you && setup.members[*index].team == team);
            indices.map(|index| AgentState::new(setup, position, index)).collect()
        };
        let state = State {
            tick: position.tick,
            max_ticks: setup.max_ticks,
            captures_to_win: setup.captures_to_win,
            width: size.width(),
            height: size.height(),
            grid: Cow::Borrowed(&setup.grid),
            border: size.border(),
            you: AgentState::new(setup, position, *you),
            team,
            teammates: others(team),
            enemies: others(team.other()),
            flags: FlagState::both(setup, position),
            zones: Zones::new(size),
            score: position.score,
            rules: setup.rules,
        };
        state.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for View {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        State::deserialize(deserializer)?.into_view().map_err(D::Error::custom)
    }
}

impl State<'_> {
    /// A state does not tell the order of the seats, so this takes the runner's: West first, each team in id order.
    fn into_view(self) -> Result<View, SetupError> {
        let mut agents: Vec<_> = std::iter::once(&self.you).chain(&self.teammates).chain(&self.enemies).collect();
        agents.sort_by_cached_key(|agent| (agent.team, agent.id.sort_key()));
        let seat = |agent: &&AgentState| SeatSpec {
            id: agent.id.clone().into_owned(),
            team: agent.team,
            name: agent.name.as_deref().map(String::from),
        };
        let setup = Setup::new(&Config {
            rules: self.rules,
            seats: agents.iter().map(seat).collect(),
            max_ticks: self.max_ticks,
            captures_to_win: self.captures_to_win,
            grid: self.grid.to_vec(),
        })?;
        let mut position = Position { tick: self.tick, score: self.score, ..Position::opening(&setup) };
        let mut you = 0;
        for (agent, &index) in agents.iter().zip(&setup.agent_of_seat) {
            position.slots[index] = agent.to_agent();
            if agent.carrying {
                position.carrier[agent.team.other()] = Some(index as u8);
            }
            if agent.id == self.you.id {
                you = index;
            }
        }
        Ok(View { setup: Arc::new(setup), position, you })
    }
}
