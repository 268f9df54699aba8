//! Capture the Flag as a [`Game`].

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
use tiltyard_game::{
    Audience, Checksum, Clock, Game, Illegal, Json, Lineup, Seat, SetupError, Status, Step, Turn, text,
};

use crate::config::field_seed;
use crate::seed::{Mulberry32, to_uint32};
use crate::step::Moves;
use crate::view::{AgentState, FlagState, Zones};
use crate::{Agent, ByTeam, Config, Direction, Event, Field, Options, Position, Rules, Setup, Team, View};

#[derive(Clone, Debug)]
pub struct Ctf {
    setup: Arc<Setup>,
    position: Position,
}

#[derive(Serialize)]
struct Frame<'a> {
    tick: u64,
    /// In seat order.
    agents: Vec<AgentState<'a>>,
    flags: ByTeam<FlagState>,
    score: ByTeam<u32>,
}

impl Ctf {
    /// As [`configure`](Game::configure) and then [`start`](Game::start), which would make the field again to check it.
    pub fn open(options: &Options, lineup: &Lineup) -> Result<Self, SetupError> {
        let setup = Setup::new(&Config::for_lineup(options, lineup)?)?;
        Ok(Self { position: Position::opening(&setup), setup: Arc::new(setup) })
    }

    /// The game that `view` shows, to be played on from there.
    pub fn seen_in(View { setup, position, .. }: View) -> Result<Self, SetupError> {
        let marks = setup.grid.concat();
        if !marks.bytes().eq(marks.bytes().rev()) {
            return Err(SetupError("the grid does not look the same when turned half a circle".into()));
        }
        let is_astray = |agent: &Agent| agent.cell().is_some_and(|cell| !setup.field.is_open(cell));
        match position.agents().iter().position(is_astray) {
            Some(agent) => Err(SetupError(format!("{} stands in a wall or off the field", setup.id(agent)))),
            None => Ok(Self { setup, position }),
        }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Reads one step's letters, one for each seat.
    pub(crate) fn read_letters(&self, letters: &str) -> Result<Vec<Direction>, Illegal> {
        let (seats, found) = (self.setup.members.len(), letters.chars().count());
        if found != seats {
            return Err(Illegal(format!("expected one letter for each of the {seats} seats, but found {found}")));
        }
        let unknown = |letter| Illegal(format!("{letter:?} is not a move: the letters are u, d, l, r and s"));
        letters.chars().map(|letter| Direction::from_letter(letter).ok_or_else(|| unknown(letter))).collect()
    }
}

impl Game for Ctf {
    const NAME: &'static str = "ctf";
    const RULES_VERSIONS: &'static [&'static str] = Rules::NAMES;
    const CLOCK: Clock = Clock::Tick;

    type Options = Options;
    type Config = Config;
    type Action = Direction;
    type Event = Event;
    type View = View;

    fn configure(options: &Options, lineup: &Lineup) -> Result<Config, SetupError> {
        Config::for_lineup(options, lineup)
    }

    fn options(Config { rules, seats, max_ticks, captures_to_win, grid }: &Config) -> Options {
        Options {
            rules: *rules,
            west_seats: Some(seats.iter().filter(|seat| seat.team == Team::West).count()),
            width: grid.first().map_or(0, String::len) as u64,
            height: grid.len() as u64,
            max_ticks: *max_ticks,
            captures_to_win: *captures_to_win,
        }
    }

    fn start(config: &Config, seed: u64) -> Result<(Self, Vec<Event>), SetupError> {
        let setup = Setup::new(config)?;
        if setup.field != Field::generate(field_seed(seed), setup.field.size()) {
            return Err(SetupError(format!("the grid is not the field for seed {seed}")));
        }
        Ok((Self { position: Position::opening(&setup), setup: Arc::new(setup) }, Vec::new()))
    }

    fn rules_version(&self) -> &'static str {
        self.setup.rules.name()
    }

    fn seat_ids(&self) -> Vec<Json> {
        self.setup.agent_of_seat.iter().map(|&agent| json!(self.setup.id(agent))).collect()
    }

    #[inline]
    fn side(&self, seat: Seat) -> usize {
        self.setup.members[self.setup.agent_of_seat[seat.index()]].team as usize
    }

    /// The contract's `seatSeed ^ 0x9e3779b9`: the seed of the bot's `Math.random`.
    fn seat_seed(seed: u64, seat: Seat) -> u64 {
        let offset = (u32::from(seat.0) + 1).wrapping_mul(Mulberry32::GOLDEN_RATIO).cast_signed();
        (to_uint32(seed as f64 + f64::from(offset)) ^ Mulberry32::GOLDEN_RATIO).into()
    }

    fn status(&self) -> Status {
        if let Some(verdict) = self.position.verdict(&self.setup) {
            return Status::Over(verdict.outcome(&self.position, &self.setup));
        }
        let agents = self.setup.members.iter().zip(self.position.agents());
        Status::Waiting(agents.filter(|(_, agent)| agent.is_active()).map(|(member, _)| member.seat).collect())
    }

    fn view(&self, seat: Seat) -> View {
        View { setup: self.setup.clone(), position: self.position, you: self.setup.agent_of_seat[seat.index()] }
    }

    fn legal_actions(view: &View) -> Json {
        Direction::ALL.iter().map(|direction| Self::wire(view, direction)).collect()
    }

    fn parse(_: &View, wire: &Json) -> Result<Direction, Illegal> {
        wire["action"].as_str().and_then(Direction::from_name).ok_or_else(|| {
            let found = wire.get("action").map_or_else(|| "missing".into(), Json::to_string);
            Illegal(format!("`action` is {}, but must be up, down, left, right or stay", text::shorten(&found, 60)))
        })
    }

    fn wire(_: &View, direction: &Direction) -> Json {
        json!({"action": direction.name()})
    }

    fn step(&mut self, actions: &Step<Self>) -> Vec<Event> {
        if self.position.verdict(&self.setup).is_some() {
            return Vec::new();
        }
        let mut moves = Moves::default();
        for &(seat, direction) in actions {
            moves[self.setup.agent_of_seat[seat.index()]] = direction.unwrap_or_default();
        }
        let mut events = self.position.step(&self.setup, &moves);
        if let Some(verdict) = self.position.verdict(&self.setup) {
            events.push(Event::End { verdict, tick: self.position.tick, score: self.position.score });
        }
        events
    }

    fn record(&self, _: &[Turn<Self>], actions: &Step<Self>) -> Json {
        let action_of = |seat| actions.iter().find(|(asked, _)| *asked == seat).and_then(|(_, action)| *action);
        Seat::all(self.setup.members.len())
            .map(|s| action_of(s).unwrap_or_default().letter())
            .collect::<String>()
            .into()
    }

    fn recall(&self, turns: &[Turn<Self>], step: &Json) -> Result<Vec<Option<Direction>>, Illegal> {
        let directions =
            self.read_letters(step.as_str().ok_or_else(|| Illegal("expected a string of letters".into()))?)?;
        let moved_unasked =
            |seat: &Seat| directions[seat.index()] != Direction::Stay && turns.iter().all(|turn| turn.seat != *seat);
        if let Some(seat) = Seat::all(directions.len()).find(moved_unasked) {
            return Err(Illegal(format!("{} moves while out of play", self.setup.id(self.view(seat).you))));
        }
        Ok(turns.iter().map(|turn| Some(directions[turn.seat.index()])).collect())
    }

    fn digest(&self, checksum: &mut Checksum) {
        self.position.digest(checksum);
    }

    fn audience(_: &Event) -> Audience {
        Audience::Everyone
    }

    fn announce(&self, event: &Event) -> (&'static str, Json) {
        event.announce(&self.setup)
    }

    fn narrate(&self, event: &Event) -> Option<String> {
        event.narrate(&self.setup)
    }

    fn headline(&self) -> String {
        let Position { tick, score, .. } = self.position;
        match self.position.verdict(&self.setup) {
            Some(verdict) => verdict.headline(&self.position, &self.setup),
            None => format!("West {}, East {} at tick {tick}.", score.west, score.east),
        }
    }

    fn scene(&self) -> impl Serialize {
        let (setup, size) = (&self.setup, self.setup.field.size());
        json!({
            "width": size.width(), "height": size.height(), "grid": setup.grid, "border": size.border(),
            "zones": Zones::new(size), "maxTicks": setup.max_ticks, "capturesToWin": setup.captures_to_win,
            "rules": setup.rules,
            "names": setup.agent_of_seat.iter().map(|&agent| &*setup.members[agent].name).collect::<Json>(),
        })
    }

    fn frame(&self) -> impl Serialize {
        let Self { setup, position } = self;
        let agents =
            setup.agent_of_seat.iter().map(|&index| AgentState::new(setup, position, index).nameless()).collect();
        Frame { tick: position.tick, agents, flags: FlagState::both(setup, position), score: position.score }
    }
}
