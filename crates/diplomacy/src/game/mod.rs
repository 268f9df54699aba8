//! The game, as the runner and the server know it.

mod seen;
#[cfg(test)]
mod tests;
mod verdicts;
mod year;

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value as Json, json};
use tiltyard_game::{Audience, Checksum, Clock, Game, Illegal, Lineup, Seat, SetupError, Status, Step};

use crate::action::{Action, Message};
use crate::event::{Event, Kind};
use crate::map::layout;
use crate::order::Orders;
use crate::position::Position;
use crate::power::{ByPower, Power};
use crate::ranking::Ranking;
use crate::rules::Rules;
use crate::setup::{Options, Setup};
use crate::table::{Phase, Table};
use crate::view::View;
use crate::wire::{self, Reasons};

/// Missing this many order phases in a row puts a power in civil disorder.
pub(crate) const MAX_MISSED_ORDERS: u8 = 3;

/// A game of Diplomacy. Each step is one turn of one power.
#[derive(Clone, Debug)]
pub struct Diplomacy {
    table: Table,
    /// The next place in the year's schedule: see [`Diplomacy::scheduled`].
    slot: usize,
    ranking: Option<Ranking>,
    /// The turns that each power has gone without, in civil disorder.
    withheld: ByPower<u64>,
    // The rest is secret, and leaves only through `view` and private events.
    sealed: ByPower<Option<Orders>>,
    missed_orders: ByPower<u8>,
    messages: Vec<Arc<Message>>,
}

impl Game for Diplomacy {
    const NAME: &'static str = "diplomacy";
    const RULES_VERSIONS: &'static [&'static str] = Rules::NAMES;
    const CLOCK: Clock = Clock::TurnId;

    type Options = Options;
    type Config = Setup;
    type Action = Action;
    type Event = Event;
    type View = View;

    fn configure(options: &Options, lineup: &Lineup) -> Result<Setup, SetupError> {
        Setup::new(options, lineup)
    }

    fn options(&Setup { rules, years, negotiation_rounds, promises, ref map, .. }: &Setup) -> Options {
        Options { rules, years, negotiation_rounds, promises, map: map.clone() }
    }

    fn start(setup: &Setup, _seed: u64) -> Result<(Diplomacy, Vec<Event>), SetupError> {
        setup.check()?;
        Ok(Diplomacy::from_position(setup, Position::opening(&setup.map)))
    }

    fn rules_version(&self) -> &'static str {
        self.table.setup.rules.name()
    }

    fn seat_ids(&self) -> Vec<Json> {
        Power::ALL.map(|power| power.seat().into()).into()
    }

    fn turns_withheld(&self, seat: Seat) -> u64 {
        self.withheld[Power::ALL[seat.index()]]
    }

    fn status(&self) -> Status {
        match self.ranking {
            Some(ranking) => Status::Over(ranking.outcome(&self.table.setup)),
            None => Status::Waiting(self.power_to_act().map(Seat::from).into_iter().collect()),
        }
    }

    fn view(&self, seat: Seat) -> View {
        let power = Power::ALL[seat.index()];
        let messages = self.messages.iter().filter(|message| message.is_seen_by(power)).cloned().collect();
        View { table: self.table.clone(), power, sealed: self.sealed[power], messages }
    }

    fn legal_actions(view: &View) -> Json {
        Action::legal(view)
    }

    fn parse(view: &View, wire: &Json) -> Result<Action, Illegal> {
        Action::read(view, wire).map_err(Illegal)
    }

    fn wire(view: &View, action: &Action) -> Json {
        action.to_json(view)
    }

    fn step(&mut self, actions: &Step<Self>) -> Vec<Event> {
        let mut events = Vec::new();
        if let Some(turn) = self.table.turn {
            let action = actions.iter().find(|(seat, _)| *seat == turn.power.into()).and_then(|(_, a)| a.as_ref());
            match turn.phase {
                Phase::Negotiation => self.speak(turn.power, action, &mut events),
                Phase::Orders | Phase::Over => self.seal(turn.power, action, &mut events),
            }
            self.open_next_turn(&mut events);
        }
        events
    }

    /// Messages and orders are left out, because the referee adds each action itself.
    fn digest(&self, checksum: &mut Checksum) {
        let table = &self.table;
        checksum.add(table.year);
        checksum.add(table.turn.map_or(0, |turn| turn.number));
        for power in Power::ALL {
            checksum.add(table.position.units.of(power).bits());
            checksum.add(table.position.owners.of(power).bits());
            checksum.add_bytes(&[self.missed_orders[power], table.civil_disorder[power].into()]);
        }
    }

    fn audience(event: &Event) -> Audience {
        event.audience()
    }

    fn announce(&self, event: &Event) -> (&'static str, Json) {
        event.announce(&self.table.setup)
    }

    fn narrate(&self, event: &Event) -> Option<String> {
        event.narrate(&self.table.setup)
    }

    fn headline(&self) -> String {
        match self.ranking {
            Some(ranking) => ranking.headline(&self.table.setup),
            None => format!("The game is undecided in year {}.", self.table.year),
        }
    }

    fn scene(&self) -> impl Serialize {
        let setup = &self.table.setup;
        let mut map = json!(setup.map);
        for (index, [x, y]) in layout(&setup.map).into_iter().enumerate() {
            map["regions"][index]["x"] = x.into();
            map["regions"][index]["y"] = y.into();
        }
        let mut scene = json!({
            "map": map,
            "powers": Power::ALL.map(|power| json!({"seat": power.seat(), "name": setup.name(power), "power": power})),
            "years_total": setup.years,
            "win_centres": setup.map.win_centres(),
            "negotiation_rounds": setup.negotiation_rounds,
        });
        if setup.promises {
            scene["promises"] = true.into();
        }
        scene
    }

    fn frame(&self) -> impl Serialize {
        let (table, map) = (&self.table, self.table.map());
        let sealing = table.turn.filter(|turn| turn.phase == Phase::Orders);
        let has_submitted =
            |&power: &Power| sealing.is_some_and(|turn| power < turn.power) && table.takes_turns(power, Phase::Orders);
        json!({
            "year": table.year,
            "phase": table.phase(),
            "seat": table.turn.map(|turn| turn.power.seat()),
            "units": wire::units(map, &table.position.units),
            "owners": wire::owners(map, &table.position.owners),
            "powers": table.powers(false),
            "submitted": Power::ALL.into_iter().filter(has_submitted).map(Power::seat).collect::<Json>(),
            "last_year": table.last_year.as_ref().map(|report| report.wire(map, Reasons::ByName)),
        })
    }
}

impl Diplomacy {
    /// Opens year 1 on `position`.
    pub(crate) fn from_position(setup: &Setup, position: Position) -> (Diplomacy, Vec<Event>) {
        let table = Table {
            setup: Arc::new(setup.clone()),
            year: 0,
            turn: None,
            position,
            civil_disorder: ByPower::default(),
            last_year: None,
            last_year_as_seen: Arc::default(),
        };
        let (withheld, sealed, missed_orders, messages) = Default::default();
        let mut game = Diplomacy { table, slot: 0, ranking: None, withheld, sealed, missed_orders, messages };
        let mut events = vec![game.event(Kind::Board)];
        game.begin_year(&mut events);
        game.open_next_turn(&mut events);
        (game, events)
    }

    pub(crate) fn power_to_act(&self) -> Option<Power> {
        self.table.turn.map(|turn| turn.power)
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    /// Private ones included.
    pub(crate) fn messages(&self) -> &[Arc<Message>] {
        &self.messages
    }

    fn event(&self, kind: Kind) -> Event {
        Event { year: self.table.year, kind }
    }
}
