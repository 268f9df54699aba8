//! Reads a `visible_state`, as a player at a remote arena receives it. Fields that repeat others are passed over.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;

use super::View;
use crate::action::Message;
use crate::adjudicate::adjudicate;
use crate::map::Map;
use crate::order::Orders;
use crate::position::{Adjustments, Position};
use crate::power::{ByPower, Power};
use crate::promise::{Pledge, Promise, Verdict};
use crate::region::Holdings;
use crate::setup::Setup;
use crate::table::{OpenTurn, Phase, Table, YearReport};

type Error = Box<dyn std::error::Error>;

#[derive(Deserialize)]
pub(super) struct WireView {
    map: Arc<Map>,
    year: u32,
    #[serde(default)]
    rules_version: crate::Rules,
    years_total: u32,
    your_seat: BySeat,
    your_orders: Option<Json>,
    units: BTreeMap<String, Option<BySeat>>,
    owners: BTreeMap<String, Option<BySeat>>,
    powers: [WirePower; Power::COUNT],
    messages: Vec<WireMessage>,
    last_year: Option<WireYear>,
    limits: WireLimits,
    turn: Option<WireTurn>,
}

/// A power that is written as its seat.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "usize")]
struct BySeat(Power);

impl TryFrom<usize> for BySeat {
    type Error = String;

    fn try_from(seat: usize) -> Result<BySeat, String> {
        Power::from_seat(seat).map(BySeat).ok_or_else(|| format!("there is no seat {seat}"))
    }
}

#[derive(Deserialize)]
struct WirePower {
    name: String,
    civil_disorder: bool,
}

#[derive(Deserialize)]
struct WireMessage {
    year: u32,
    from: BySeat,
    to: Option<BySeat>,
    text: String,
    #[serde(default)]
    promises: Vec<WirePledge>,
}

#[derive(Deserialize)]
struct WirePledge {
    #[serde(default)]
    verdicts: BTreeMap<String, Verdict>,
    #[serde(flatten)]
    promise: Json,
}

#[derive(Deserialize)]
struct WireYear {
    year: u32,
    results: Vec<WireResult>,
    built: BTreeMap<String, Vec<String>>,
    disbanded: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct WireResult {
    seat: BySeat,
    order: Json,
}

#[derive(Deserialize)]
struct WireLimits {
    negotiation_rounds: u32,
    turn_deadline_ms: u64,
    max_promises: Option<u32>,
}

#[derive(Deserialize)]
struct WireTurn {
    turn: u32,
    seat: BySeat,
    phase: Phase,
}

impl TryFrom<WireView> for View {
    type Error = Error;

    fn try_from(wire: WireView) -> Result<View, Error> {
        let (map, power) = (&wire.map, wire.your_seat.0);
        let position = Position { units: by_region(map, &wire.units)?, owners: by_region(map, &wire.owners)? };
        let sealed = wire.your_orders.map(|list| Orders::read(map, &position.units, Some(power), &list)).transpose()?;
        let messages =
            wire.messages.into_iter().map(|message| message.read(map).map(Arc::new)).collect::<Result<_, _>>()?;
        let table = Table {
            year: wire.year,
            turn: wire.turn.map(|turn| OpenTurn { number: turn.turn, power: turn.seat.0, phase: turn.phase }),
            position,
            civil_disorder: ByPower::from_fn(|power| wire.powers[power.seat()].civil_disorder),
            last_year: wire.last_year.map(|year| year.into_report(map)).transpose()?.map(Arc::new),
            last_year_as_seen: Arc::default(),
            setup: Arc::new(Setup {
                rules: wire.rules_version,
                names: wire.powers.map(|power| power.name),
                years: wire.years_total,
                negotiation_rounds: wire.limits.negotiation_rounds,
                promises: wire.limits.max_promises.is_some(),
                turn_deadline_ms: wire.limits.turn_deadline_ms,
                seat_deadlines_ms: None,
                map: wire.map,
            }),
        };
        Ok(View { table, power, sealed, messages })
    }
}

impl WireMessage {
    fn read(self, map: &Map) -> Result<Message, Error> {
        let pledge = |wire: &WirePledge| {
            let verdicts = ByPower::from_fn(|power| wire.verdicts.get(&power.seat().to_string()).copied());
            Ok(Pledge { promise: Promise::read(map, &wire.promise)?, verdicts })
        };
        let promises = self.promises.iter().map(pledge).collect::<Result<_, Error>>()?;
        Ok(Message {
            year: self.year,
            from: self.from.0,
            to: self.to.map(|to| to.0),
            text: self.text.as_str().into(),
            promises,
        })
    }
}

impl WireYear {
    /// The results list every army with its order, so adjudicating them again recovers the reasons.
    fn into_report(self, map: &Map) -> Result<YearReport, Error> {
        let army = |result: &WireResult| Ok((map.find(result.order["unit"].as_str().unwrap_or(""))?, result.seat.0));
        let units = self.results.iter().map(army).collect::<Result<Holdings, Error>>()?;
        let orders = Orders::read(map, &units, None, &self.results.into_iter().map(|result| result.order).collect())?;
        let adjustments = Adjustments { built: by_seat(map, &self.built)?, disbanded: by_seat(map, &self.disbanded)? };
        Ok(YearReport { year: self.year, adjudication: adjudicate(&units, &orders), adjustments })
    }
}

fn by_region(map: &Map, holders: &BTreeMap<String, Option<BySeat>>) -> Result<Holdings, Error> {
    let held = holders.iter().filter_map(|(id, holder)| Some((id, (*holder)?.0)));
    held.map(|(id, power)| Ok((map.find(id)?, power))).collect()
}

fn by_seat(map: &Map, lists: &BTreeMap<String, Vec<String>>) -> Result<Holdings, Error> {
    let held = lists.iter().flat_map(|(seat, ids)| ids.iter().map(move |id| (seat, id)));
    held.map(|(seat, id)| Ok((map.find(id)?, BySeat::try_from(seat.parse::<usize>()?)?.0))).collect()
}
