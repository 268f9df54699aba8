//! What happens in a game, who may see it, and its form on the wire.

mod narrate;

use std::sync::Arc;

use serde_json::{Value as Json, json};
use tiltyard_game::{Audience, SeatSet};

use crate::action::Message;
use crate::map::Map;
use crate::order::Orders;
use crate::position::Position;
use crate::power::Power;
use crate::promise::Breach;
use crate::ranking::Ranking;
use crate::region::Holdings;
use crate::setup::Setup;
use crate::table::{Phase, YearReport};
use crate::wire::{self, Reasons};

/// Something that happened. It is opaque, so that it reaches viewers only by way of its audience.
#[derive(Clone, Debug)]
pub struct Event {
    pub(crate) year: u32,
    pub(crate) kind: Kind,
}

/// A game keeps hundreds, most of them small, so whatever is large is boxed.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Board,
    YearStart(Box<Position>),
    Message(Arc<Message>),
    Broadcast(Power),
    Pass(Power),
    MissedNegotiation(Power),
    OrdersOpen,
    OwnOrders(Power, Box<Orders>),
    MissedOrders { power: Power, in_a_row: u8 },
    OrdersSubmitted(Power),
    CivilDisorder(Power),
    OrdersRevealed(Arc<YearReport>),
    Adjudication(Arc<YearReport>),
    Verdict { message: Arc<Message>, breaches: Box<[Breach]> },
    Eliminated(Power),
    CentresUpdate { report: Arc<YearReport>, before: Box<Holdings>, owners: Box<Holdings> },
    GameEnd(Box<Ranking>),
}

impl Event {
    pub(crate) fn audience(&self) -> Audience {
        match self.kind {
            Kind::Message(ref message) | Kind::Verdict { ref message, .. } => match message.to {
                Some(to) => Audience::Only(SeatSet::only(message.from.into()).with(to.into())),
                None => Audience::Everyone,
            },
            Kind::OwnOrders(power, _) | Kind::MissedOrders { power, .. } => Audience::Only(SeatSet::only(power.into())),
            Kind::Board
            | Kind::YearStart(_)
            | Kind::Broadcast(_)
            | Kind::Pass(_)
            | Kind::MissedNegotiation(_)
            | Kind::OrdersOpen
            | Kind::OrdersSubmitted(_)
            | Kind::CivilDisorder(_)
            | Kind::OrdersRevealed(_)
            | Kind::Adjudication(_)
            | Kind::Eliminated(_)
            | Kind::CentresUpdate { .. }
            | Kind::GameEnd(_) => Audience::Everyone,
        }
    }

    pub(crate) fn announce(&self, setup: &Setup) -> (&'static str, Json) {
        let (year, map) = (self.year, &*setup.map);
        match &self.kind {
            Kind::Board => ("board", board(setup)),
            Kind::YearStart(position) => {
                let (owners, units) = (wire::owners(map, &position.owners), wire::units(map, &position.units));
                ("year_start", json!({"year": year, "owners": owners, "units": units}))
            }
            Kind::Message(message) if message.to.is_some() => ("message_private", json!(message.wire(map))),
            Kind::Message(message) => ("message", json!(message.wire(map))),
            Kind::Broadcast(power) => ("action", json!({"year": year, "seat": power.seat(), "action": "broadcast"})),
            Kind::Pass(power) => ("action", json!({"year": year, "seat": power.seat(), "action": "pass"})),
            Kind::MissedNegotiation(power) => {
                ("timeout", json!({"year": year, "seat": power.seat(), "phase": Phase::Negotiation}))
            }
            Kind::OrdersOpen => ("orders_open", json!({"year": year})),
            Kind::OwnOrders(power, orders) => (
                "action_private",
                json!({"year": year, "seat": power.seat(), "action": "orders", "orders": orders.wire(map)}),
            ),
            Kind::MissedOrders { power, in_a_row } => (
                "timeout_private",
                json!({"year": year, "seat": power.seat(), "phase": Phase::Orders, "missed": in_a_row}),
            ),
            Kind::OrdersSubmitted(power) => ("orders_submitted", json!({"year": year, "seat": power.seat()})),
            Kind::CivilDisorder(power) => ("civil_disorder", json!({"year": year, "seat": power.seat()})),
            Kind::OrdersRevealed(report) => {
                ("orders_revealed", json!({"year": year, "orders": wire::orders_by_seat(map, report.adjudication())}))
            }
            Kind::Adjudication(report) => ("adjudication", adjudication(map, report)),
            Kind::Verdict { message, breaches } => {
                (if message.to.is_some() { "verdict_private" } else { "verdict" }, verdict(map, message, breaches))
            }
            Kind::Eliminated(power) => {
                ("power_eliminated", json!({"year": year, "seat": power.seat(), "power": power}))
            }
            Kind::CentresUpdate { report, owners, .. } => ("centres_update", centres_update(map, report, owners)),
            Kind::GameEnd(ranking) => ("game_end", ranking.to_json(setup)),
        }
    }
}

fn board(setup: &Setup) -> Json {
    let map = &setup.map;
    let powers = Power::ALL.map(|power| {
        json!({"seat": power.seat(), "name": setup.name(power), "power": power, "homes": map.ids(map.homes().of(power))})
    });
    json!({"map": map.title(), "powers": powers, "win_centres": map.win_centres(), "years_total": setup.years})
}

fn adjudication(map: &Map, report: &YearReport) -> Json {
    let year = report.adjudication();
    let seat = |unit| year.units_before().at(unit).map(Power::seat);
    let moved = year.moves().map(|(from, to)| json!({"seat": seat(from), "from": map.id(from), "to": map.id(to)}));
    let dislodged = year.units_before().all().iter().filter_map(|unit| {
        Some(json!({"seat": seat(unit), "region": map.id(unit), "by": map.id(year.dislodger(unit)?)}))
    });
    json!({
        "year": report.year,
        "results": wire::results(map, year, Reasons::ById),
        "moved": moved.collect::<Json>(),
        "dislodged": dislodged.collect::<Json>(),
    })
}

fn verdict(map: &Map, message: &Message, breaches: &[Breach]) -> Json {
    let breach = |Breach { recipient, region, unit }: &Breach| json!({"to": recipient.seat(), "region": map.id(*region), "unit": unit.map(|unit| map.id(unit))});
    json!({
        "year": message.year,
        "from": message.from.seat(),
        "to": message.to.map(Power::seat),
        "promises": message.promises.iter().map(|pledge| json!(pledge.wire(map))).collect::<Json>(),
        "breaches": breaches.iter().map(breach).collect::<Json>(),
    })
}

fn centres_update(map: &Map, report: &YearReport, owners: &Holdings) -> Json {
    let counts = Power::ALL.into_iter().map(|power| (power.seat().to_string(), owners.of(power).len()));
    json!({
        "year": report.year,
        "owners": wire::owners(map, owners),
        "counts": counts.collect::<Json>(),
        "builds": wire::regions_by_seat(map, report.built()),
        "disbands": wire::regions_by_seat(map, report.disbanded()),
    })
}
