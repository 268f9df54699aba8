//! Capture the Flag for bots: what `js/adapter/state.js` and `py/state.py` are sent, and the contract's compatibility list.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tiltyard_game::script::{Scripted, Trial};
use tiltyard_game::{Illegal, Json};

use crate::{
    AgentId, Config, Ctf, Direction, ENGINE_JS, Options, Position, Rules, SeatSpec, Setup, Team, View, Whereabouts,
};

const NULL: i32 = -1;

impl Scripted for Ctf {
    const DEADLINE: Duration = Duration::from_millis(150);
    const LATENESS_RETIRES: bool = true;
    const ADAPTER: &'static str = include_str!("../js/adapter/state.js");
    const PYTHON_ADAPTER: &'static str = include_str!("../py/state.py");
    const CHOICES: &'static [&'static str] = &["up", "down", "left", "right", "stay"];
    const LIBRARIES: &'static [(&'static str, &'static str)] = &[("FlagEngine", ENGINE_JS)];
    const SEATS_SHARE_INPUT: bool = true;

    fn setup(view: &View) -> Json {
        json!({"opening": view, "ids": view.setup.members.iter().map(|member| &member.id).collect::<Vec<_>>()})
    }

    fn words(View { setup, position, .. }: &View) -> Option<Vec<i32>> {
        let mut words = Vec::with_capacity(9 + 11 * position.agents().len());
        words.push(position.tick as i32);
        for team in Team::BOTH {
            let (flag, carrier) = (position.flag_cell(setup, team), position.carrier[team]);
            words.extend([position.score[team] as i32, flag.x.into(), flag.y.into(), carrier.map_or(NULL, i32::from)]);
        }
        for (index, agent) in position.agents().iter().enumerate() {
            let status =
                [position.is_carrying(index).into(), agent.is_jailed().into(), agent.jail_ticks(), agent.respawn_in()];
            let counts = [agent.tags, agent.captures, agent.times_jailed, agent.flag_pickups];
            words.push(stamp(status, counts));
            words.extend(agent.cell().map_or([NULL; 2], |cell| [cell.x.into(), cell.y.into()]));
            words.extend(status.map(i32::from));
            words.extend(counts.map(u32::cast_signed));
        }
        Some(words)
    }

    fn choose(_: &View, index: usize) -> Result<Direction, Illegal> {
        Direction::ALL.get(index).copied().ok_or_else(|| Illegal(format!("there is no move number {index}")))
    }

    fn rehearsal(options: &Options) -> (Options, usize) {
        (Options { max_ticks: 200, ..options.clone() }, 4)
    }

    fn trials(options: &Options) -> Vec<Trial<Self>> {
        let trial = |name, runs: &[Option<Vec<View>>]| Trial { name, runs: runs.iter().flatten().cloned().collect() };
        let opening = |table: Table| table.run(|_, _| {});
        let pairs = Table { rules: options.rules, ..Table::default() };
        let on_both_teams = |edit: fn(&Setup, &mut Position)| Team::BOTH.map(|team| Table { team, ..pairs }.run(edit));
        vec![
            trial("both teams", &on_both_teams(|_, _| {})),
            trial("each team size", &[(1, 1), (3, 3), (4, 4), (1, 4)].map(|sizes| opening(Table { sizes, ..pairs }))),
            trial("other field sizes", &[(9, 9), (41, 15)].map(|field| opening(Table { field, ..pairs }))),
            trial("prisoners", &on_both_teams(jail_the_others)),
            trial("null coordinates", &on_both_teams(rescue_the_others)),
            trial("shared cells", &on_both_teams(crowd_the_middle)),
            trial("carried flags", &on_both_teams(take_both_flags)),
            trial("integer ids", &[Table { has_integer_ids: true, ..pairs }.run(take_both_flags)]),
            trial("last tick", &on_both_teams(|setup, position| position.tick = setup.max_ticks - 1)),
        ]
    }
}

/// Changes whenever anything about an agent does, other than its cell. Counts only grow, so their sum stands for them.
fn stamp([carrying, jailed, jail_ticks, respawn_in]: [u8; 4], counts: [u32; 4]) -> i32 {
    let total = counts.into_iter().fold(0, u32::wrapping_add) % (1 << 20);
    let status = u32::from(jail_ticks) << 4 | u32::from(respawn_in << 2 | jailed << 1 | carrying);
    (total << 10 | status).cast_signed()
}

/// A game to try a bot in. The bot is the first agent of its team.
#[derive(Clone, Copy)]
struct Table {
    rules: Rules,
    team: Team,
    sizes: (usize, usize),
    field: (u64, u64),
    has_integer_ids: bool,
}

impl Default for Table {
    fn default() -> Self {
        let Options { rules, width, height, .. } = Options::default();
        Self { rules, team: Team::West, sizes: (2, 2), field: (width, height), has_integer_ids: false }
    }
}

impl Table {
    /// The opening, from which many bots set themselves up, and then a later position that `edit` makes of it.
    fn run(self, edit: impl Fn(&Setup, &mut Position)) -> Option<Vec<View>> {
        let options = Options { rules: self.rules, width: self.field.0, height: self.field.1, ..Options::default() };
        let setup = Arc::new(Setup::new(&Config::new(self.seats(), &options, 1).ok()?).ok()?);
        let you = setup.members.iter().position(|member| member.team == self.team)?;
        let opening = Position::opening(&setup);
        let mut later = Position { tick: 60, ..opening };
        edit(&setup, &mut later);
        Some([opening, later].map(|position| View { setup: setup.clone(), position, you }).into())
    }

    fn seats(self) -> Vec<SeatSpec> {
        let team = |team, letter, size| (1..=size).map(move |number| (team, format!("{letter}{number}")));
        let seats = team(Team::West, 'w', self.sizes.0).chain(team(Team::East, 'e', self.sizes.1)).zip(0..);
        let id = |text, number| if self.has_integer_ids { AgentId::Integer(number) } else { AgentId::Text(text) };
        seats.map(|((team, text), number)| SeatSpec { id: id(text, number), team, name: None }).collect()
    }
}

/// Jails all but the first agent of each team.
fn jail_the_others(setup: &Setup, position: &mut Position) {
    for (member, agent) in setup.members.iter().zip(position.agents_mut()) {
        if member.rank == 0 {
            agent.tags = 1;
        } else {
            agent.whereabouts = Whereabouts::Jailed { cell: setup.jails[member.team.other()][member.rank], served: 7 };
            agent.times_jailed = 1;
        }
    }
}

fn rescue_the_others(setup: &Setup, position: &mut Position) {
    jail_the_others(setup, position);
    for agent in position.agents_mut().iter_mut().filter(|agent| agent.is_jailed()) {
        agent.whereabouts = Whereabouts::Returning(2);
    }
}

/// Puts everyone on the middle cell, which is always open and where nobody can be tagged.
fn crowd_the_middle(setup: &Setup, position: &mut Position) {
    let middle = crate::Cell { x: setup.field.size().border(), ..setup.stands.west };
    position.agents_mut().iter_mut().for_each(|agent| agent.whereabouts = Whereabouts::Active(middle));
}

/// Gives each flag to the first agent of the other team, on the border.
fn take_both_flags(setup: &Setup, position: &mut Position) {
    let opening = *position;
    crowd_the_middle(setup, position);
    for (index, member) in setup.members.iter().enumerate() {
        if member.rank == 0 {
            position.slots[index].flag_pickups = 1;
            position.carrier[member.team.other()] = Some(index as u8);
        } else {
            position.slots[index] = opening.slots[index];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choices_stand_in_the_order_of_directions() {
        assert_eq!(Ctf::CHOICES, Direction::ALL.map(Direction::name));
    }

    #[test]
    fn every_trial_is_set_up_and_asks_only_an_active_agent() {
        let trials = Ctf::trials(&Options::default());
        assert_eq!(trials.iter().map(|trial| trial.runs.len()).collect::<Vec<_>>(), [2, 4, 2, 2, 2, 2, 2, 1, 2]);
        let mut views = trials.iter().flat_map(|trial| trial.runs.iter().flatten());
        assert!(views.all(|view| view.position.agents()[view.you].is_active()));
    }
}
