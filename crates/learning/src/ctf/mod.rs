//! Capture the Flag for learners. Each sees the field as West does, so East's is turned half a circle.

mod observation;
mod terrain;

use tiltyard_ctf::{Agent, Ctf, Direction, Options, Position, Team, View};
use tiltyard_game::{Game, Illegal, Json, Lineup, Outcome, Seat, SetupError};

use self::observation::Observer;
use crate::encoding::{Encoding, Shape, Tallies};

#[derive(Clone)]
pub struct CtfEncoding(Observer);

impl Encoding for CtfEncoding {
    type Game = Ctf;

    const REWARDS: &'static [&'static str] = &["win", "capture", "pickup", "tag"];

    fn open(options: &Options, lineup: &Lineup) -> Result<Ctf, SetupError> {
        Ctf::open(options, lineup)
    }

    fn seen_in(view: View) -> Result<(Ctf, Seat), SetupError> {
        let seat = view.setup.members[view.you].seat;
        Ok((Ctf::seen_in(view)?, seat))
    }

    fn new(game: &Ctf) -> Self {
        Self(Observer::new(game.setup()))
    }

    fn footprint(options: &Options, seats: usize) -> u64 {
        2048 + 14 * (options.width + 4) * (options.height + 4) + 4 * seats as u64 * options.max_ticks
    }

    fn features(&self) -> Vec<String> {
        self.0.names()
    }

    #[inline]
    fn shape(&self) -> Shape<'_> {
        Shape { features: self.0.length(), choices: const { &[Direction::ALL.len() as u16] } }
    }

    fn round(game: &Ctf) -> u64 {
        game.position().tick
    }

    /// Each is the team's lead, so the two teams' rewards add up to nothing.
    fn tallies(game: &Ctf, outcome: Option<&Outcome>, seat: Seat) -> Tallies {
        let win = outcome.map_or(0.0, |outcome| {
            let own = outcome.placings[seat.index()].rank;
            outcome
                .placings
                .iter()
                .find(|other| other.rank != own)
                .map_or(0.0, |other| f32::from(other.rank) - f32::from(own))
        });
        let lead = |count| lead(game.position(), Team::BOTH[game.side(seat)], count) as f32;
        [win, lead(|agent| agent.captures), lead(|agent| agent.flag_pickups), lead(|agent| agent.tags)]
    }

    #[inline]
    fn warm(&self, game: &Ctf) {
        let cells = game.position().agents().iter().filter_map(Agent::cell);
        let open = cells.filter(|&cell| game.setup().field.is_open(cell)).count();
        std::hint::black_box((self.0.warm(game.position()), open, game.side(Seat(0))));
    }

    /// Nothing is hidden, so the position is every seat's view, and borrowing it spares a count of references.
    #[inline]
    fn observe(&self, game: &Ctf, seat: Seat, observation: &mut [f32], mask: &mut [i8]) {
        self.0.write(game.position(), game.setup().agent_of_seat[seat.index()], observation, mask);
    }

    #[inline]
    fn action(&self, game: &Ctf, seat: Seat, choices: &[u16]) -> Direction {
        turned(Direction::ALL[usize::from(choices[0])], Team::BOTH[game.side(seat)])
    }

    fn choices(&self, view: &View, wire: &Json) -> Result<Vec<u16>, Illegal> {
        Ok(vec![turned(Ctf::parse(view, wire)?, view.setup.members[view.you].team) as u16])
    }
}

/// From the field's directions to those that `team` sees, and back.
#[inline]
fn turned(direction: Direction, team: Team) -> Direction {
    use Direction::{Down, Left, Right, Stay, Up};
    match team {
        Team::West => direction,
        Team::East => [Down, Up, Right, Left, Stay][direction as usize],
    }
}

/// How far `team` is ahead in a count.
#[inline]
fn lead(position: &Position, team: Team, count: fn(&Agent) -> u32) -> i64 {
    position.agents().iter().map(|agent| i64::from(count(agent)) * if agent.team == team { 1 } else { -1 }).sum()
}
