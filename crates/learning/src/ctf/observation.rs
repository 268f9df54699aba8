//! What an agent sees, as numbers from -1 to 1. `docs/python.md` says what each means.

use tiltyard_ctf::{Agent, Cell, JAIL_STEPS, MAX_TEAM_SIZE, Position, Setup, Size, Team, Whereabouts};

use super::lead;
use super::terrain::{GOALS, SIDE, SIGHT, Terrain, WALL};

const GAME: [&str; 6] = ["time_left", "own_score", "enemy_score", "pickup_lead", "tag_lead", "rank"];
const AGENT: [&str; 6] = ["x", "y", "half", "active", "carrying", "wait"];
/// For each agent but the observer, after its [`AGENT`].
const OFFSET: [&str; 4] = ["dx", "dy", "near_dx", "near_dy"];
const ROUTE: [&str; 5] = ["steps", "up", "down", "left", "right"];
const OTHER: usize = AGENT.len() + OFFSET.len();
/// The offset in cells at which `near_dx` and `near_dy` reach 1.
const NEAR: f32 = 4.0;

/// The numbers for each row of walls, by its bits.
const WALL_ROWS: [[f32; SIDE]; 1 << SIDE] = {
    let (mut rows, mut at) = ([[0.0; SIDE]; 1 << SIDE], 0);
    while at < SIDE << SIDE {
        rows[at / SIDE][at % SIDE] = ((at / SIDE) >> (at % SIDE) & 1) as f32;
        at += 1;
    }
    rows
};

/// Turns the positions of one game into observations.
#[derive(Clone)]
pub(super) struct Observer {
    terrain: Terrain,
    size: Size,
    /// The size of the larger team, which an observation has room for on both sides.
    team_size: usize,
    middle: [f32; 2],
    /// One over the distance from the middle to each edge.
    scale: [f32; 2],
    per_step: f32,
    per_tick: f32,
    per_capture: f32,
}

impl Observer {
    pub fn new(setup: &Setup) -> Self {
        let size = setup.field.size();
        let count = |team| setup.members.iter().filter(|member| member.team == team).count();
        let middle = [size.width(), size.height()].map(|length| f32::from(length / 2));
        Self {
            terrain: Terrain::new(&setup.field),
            size,
            team_size: count(Team::West).max(count(Team::East)),
            middle,
            scale: middle.map(f32::recip),
            per_step: 0.5 / (middle[0] + middle[1]),
            per_tick: 1.0 / setup.max_ticks as f32,
            per_capture: 1.0 / setup.captures_to_win as f32,
        }
    }

    #[inline]
    pub fn length(&self) -> usize {
        GAME.len() + AGENT.len() + GOALS.len() * ROUTE.len() + SIDE * SIDE + (2 * self.team_size - 1) * OTHER
    }

    pub fn names(&self) -> Vec<String> {
        let group =
            |title: &str, parts: &[&str]| parts.iter().map(|part| format!("{title}.{part}")).collect::<Vec<_>>();
        let offsets = || -(SIGHT as i32)..=SIGHT as i32;
        let numbered = |title, count| (0..count).map(move |number| format!("{title}_{number}"));
        let mut names = GAME.map(String::from).to_vec();
        names.extend(group("you", &AGENT));
        names.extend(GOALS.iter().flat_map(|goal| group(goal, &ROUTE)));
        names.extend(offsets().flat_map(|dy| offsets().map(move |dx| format!("wall.{dx}.{dy}"))));
        let others = numbered("teammate", self.team_size - 1).chain(numbered("enemy", self.team_size));
        names.extend(others.flat_map(|other| group(&other, &[&AGENT[..], &OFFSET].concat())));
        names
    }

    /// Reads the terrain that [`write`](Self::write) will.
    #[inline]
    pub fn warm(&self, position: &Position) -> u32 {
        let beside = |agent: &Agent| self.terrain.around(self.cell(agent, agent.team)).1;
        position.agents().iter().flat_map(beside).fold(0, |all, spot| all | spot.walls)
    }

    #[inline]
    pub fn write(&self, position: &Position, you: usize, mut rest: &mut [f32], mask: &mut [i8]) {
        let agents = position.agents();
        let team = agents[you].team;
        *next::<{ GAME.len() }>(&mut rest) = [
            unit(1.0 - position.tick as f32 * self.per_tick),
            unit(position.score[team] as f32 * self.per_capture),
            unit(position.score[team.other()] as f32 * self.per_capture),
            lead(position, team, |agent| agent.flag_pickups).signum() as f32,
            lead(position, team, |agent| agent.tags).signum() as f32,
            agents[..you].iter().filter(|agent| agent.team == team).count() as f32 / (MAX_TEAM_SIZE - 1) as f32,
        ];
        let here = self.cell(&agents[you], team);
        *next(&mut rest) = self.agent(position, you, here);

        let (spot, beside) = self.terrain.around(here);
        let is_open = beside.map(|next| i32::from(next.steps[0] != WALL));
        for (goal, steps) in spot.steps.into_iter().enumerate() {
            let gain = |way: usize| ((i32::from(steps) - i32::from(beside[way].steps[goal])) * is_open[way]) as f32;
            let distance = unit(f32::from(steps) * self.per_step);
            *next::<{ ROUTE.len() }>(&mut rest) = [distance, gain(0), gain(1), gain(2), gain(3)];
        }
        for row in 0..SIDE {
            *next(&mut rest) = WALL_ROWS[(spot.walls as usize >> (row * SIDE)) % WALL_ROWS.len()];
        }
        let [up, down, left, right] = is_open.map(|is_open| is_open as i8 & i8::from(agents[you].is_active()));
        mask.copy_from_slice(&[up, down, left, right, 1]);

        let (slots, _) = rest.as_chunks_mut::<OTHER>();
        let (mut teammates, mut enemies) = (0..self.team_size - 1, self.team_size - 1..slots.len());
        for (index, agent) in agents.iter().enumerate().filter(|(index, _)| *index != you) {
            let Some(slot) = (if agent.team == team { teammates.next() } else { enemies.next() }) else { continue };
            let (cell, mut rest) = (self.cell(agent, team), &mut slots[slot][..]);
            *next(&mut rest) = self.agent(position, index, cell);
            *next(&mut rest) = self.offset(here, cell);
        }
        teammates.chain(enemies).for_each(|vacant| slots[vacant].fill(0.0));
    }

    /// Where `team` sees `agent`. One on its way back from a rescue is shown where it will appear.
    #[inline]
    fn cell(&self, agent: &Agent, team: Team) -> Cell {
        let cell = agent.cell().unwrap_or_else(|| self.size.stand(agent.team));
        if team == Team::West { cell } else { self.size.mirror(cell) }
    }

    #[inline]
    fn agent(&self, position: &Position, index: usize, cell: Cell) -> [f32; AGENT.len()] {
        let (x, y) = (f32::from(cell.x) - self.middle[0], f32::from(cell.y) - self.middle[1]);
        let wait = match position.agents()[index].whereabouts {
            Whereabouts::Active(_) => 0,
            Whereabouts::Jailed { served, .. } => JAIL_STEPS.saturating_sub(served).max(1),
            Whereabouts::Returning(steps) => steps.clamp(1, JAIL_STEPS),
        };
        let (is_carrying, wait_share) = (position.is_carrying(index), f32::from(wait) / f32::from(JAIL_STEPS));
        [
            unit(x * self.scale[0]),
            unit(y * self.scale[1]),
            unit(x),
            f32::from(wait == 0),
            is_carrying.into(),
            wait_share,
        ]
    }

    #[inline]
    fn offset(&self, from: Cell, to: Cell) -> [f32; OFFSET.len()] {
        let (dx, dy) = (f32::from(to.x) - f32::from(from.x), f32::from(to.y) - f32::from(from.y));
        [dx * 0.5 * self.scale[0], dy * 0.5 * self.scale[1], dx / NEAR, dy / NEAR].map(unit)
    }
}

#[inline]
fn next<'a, const N: usize>(rest: &mut &'a mut [f32]) -> &'a mut [f32; N] {
    let (first, after) = std::mem::take(rest).split_first_chunk_mut().expect("an observation has room for it");
    *rest = after;
    first
}

#[inline]
fn unit(number: f32) -> f32 {
    number.clamp(-1.0, 1.0)
}
