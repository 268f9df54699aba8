//! The part of a game that never changes, checked.

use tiltyard_game::{Seat, SetupError, json};

use crate::id::MAX_SAFE_INTEGER;
use crate::{AgentId, ByTeam, Cell, Config, Field, MAX_TEAM_SIZE, Team};

#[derive(Debug)]
#[non_exhaustive]
pub struct Setup {
    pub field: Field,
    /// [`Field::rows`], made once.
    pub grid: Vec<String>,
    pub rules: crate::Rules,
    pub max_ticks: u64,
    pub captures_to_win: u64,
    /// In id order, which settles every tie. An agent's index here is its index in a [`Position`](crate::Position).
    pub members: Vec<Member>,
    /// The index in `members` of each seat's agent.
    pub agent_of_seat: Vec<usize>,
    pub(crate) stands: ByTeam<Cell>,
    pub(crate) jails: ByTeam<[Cell; MAX_TEAM_SIZE]>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    pub id: AgentId,
    pub team: Team,
    pub name: String,
    pub seat: Seat,
    /// Its place in its own team's id order, which picks its starting cell and its cell in jail.
    pub(crate) rank: usize,
}

impl Setup {
    pub(crate) fn new(config: &Config) -> Result<Self, SetupError> {
        let field = Field::from_rows(&config.grid)?;
        let members = members(config)?;
        let mut agent_of_seat: Vec<usize> = (0..members.len()).collect();
        agent_of_seat.sort_by_key(|&agent| members[agent].seat);
        Ok(Self {
            grid: config.grid.clone(),
            rules: config.rules,
            max_ticks: limit("the tick limit", config.max_ticks)?,
            captures_to_win: limit("the number of captures to win", config.captures_to_win)?,
            members,
            agent_of_seat,
            stands: ByTeam::from_fn(|team| field.size().stand(team)),
            jails: ByTeam::from_fn(|team| field.size().jail(team)),
            field,
        })
    }

    pub(crate) fn id(&self, agent: usize) -> &AgentId {
        &self.members[agent].id
    }
}

fn limit(name: &str, value: u64) -> Result<u64, SetupError> {
    match value {
        1..=MAX_SAFE_INTEGER => Ok(value),
        _ => Err(SetupError(format!("{name} must be from 1 to {MAX_SAFE_INTEGER}, not {value}"))),
    }
}

fn members(config: &Config) -> Result<Vec<Member>, SetupError> {
    for team in Team::BOTH {
        let size = config.seats.iter().filter(|seat| seat.team == team).count();
        if !(1..=MAX_TEAM_SIZE).contains(&size) {
            return Err(SetupError(format!("{team} has {size} seats, but a team has 1 to {MAX_TEAM_SIZE}")));
        }
    }
    let mut seats: Vec<_> = Seat::all(config.seats.len()).zip(&config.seats).collect();
    seats.sort_by_cached_key(|(_, spec)| spec.id.sort_key());
    if let Some(pair) = seats.windows(2).find(|pair| pair[0].1.id.sort_key() == pair[1].1.id.sort_key()) {
        let [first, second] =
            [pair[0], pair[1]].map(|(seat, spec)| format!("{} (seats[{}])", json::to_string(&spec.id), seat.0));
        return Err(SetupError(format!("the ids {first} and {second} collide: ids must differ as strings")));
    }
    let mut seated = ByTeam::<usize>::default();
    let members = seats.into_iter().map(|(seat, spec)| {
        let rank = seated[spec.team];
        seated[spec.team] += 1;
        let name = spec.name.clone().unwrap_or_else(|| spec.id.to_string());
        Member { id: spec.id.clone(), team: spec.team, name, seat, rank }
    });
    Ok(members.collect())
}
