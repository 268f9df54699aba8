//! A view as the protocol's `visible_state`. A server writes one for every turn, so its parts go
//! straight to the serialiser: building them as JSON values first takes several times as long.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use tiltyard_game::Game;

use super::View;
use crate::action::MAX_MESSAGE_CHARS;
use crate::game::{Diplomacy, MAX_MISSED_ORDERS};
use crate::promise::MAX_PROMISES;
use crate::table::Phase;
use crate::wire::{self, Reasons};
use crate::written::Written;

#[derive(Serialize)]
struct Limits {
    win_centres: usize,
    negotiation_rounds: u32,
    max_missed_orders: u8,
    turn_deadline_ms: u64,
    max_message_chars: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_promises: Option<usize>,
}

#[derive(Serialize)]
struct Turn {
    turn: u32,
    seat: usize,
    phase: Phase,
}

#[derive(Serialize)]
struct Army<'a> {
    region: &'a str,
    adjacent: &'a [String],
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (map, table) = (self.map(), &self.table);
        let limits = Limits {
            win_centres: map.win_centres(),
            negotiation_rounds: self.negotiation_rounds(),
            max_missed_orders: MAX_MISSED_ORDERS,
            turn_deadline_ms: self.turn_deadline_ms(),
            max_message_chars: MAX_MESSAGE_CHARS,
            max_promises: self.has_promises().then_some(MAX_PROMISES),
        };
        let turn = table.turn.map(|turn| Turn { turn: turn.number, seat: turn.power.seat(), phase: turn.phase });
        let army = |unit| Army { region: map.id(unit), adjacent: map.adjacent_ids(unit) };
        let mut state = serializer.serialize_map(None)?;
        state.serialize_entry("game", Diplomacy::NAME)?;
        state.serialize_entry("rules_version", &table.setup.rules)?;
        state.serialize_entry("map", map.written())?;
        state.serialize_entry("year", &self.year())?;
        state.serialize_entry("years_total", &self.years_total())?;
        state.serialize_entry("phase", &self.phase())?;
        state.serialize_entry("your_seat", &self.power.seat())?;
        state.serialize_entry("your_power", &self.power)?;
        state.serialize_entry("your_units", &self.units().of(self.power).iter().map(army).collect::<Vec<_>>())?;
        state.serialize_entry("your_centres", &map.ids(self.owners().of(self.power)))?;
        state.serialize_entry("your_orders", &self.sealed.as_ref().map(|orders| orders.wire(map)))?;
        state.serialize_entry("units", &wire::units(map, self.units()))?;
        state.serialize_entry("owners", &wire::owners(map, self.owners()))?;
        state.serialize_entry("powers", &table.powers(true))?;
        state
            .serialize_entry("messages", &self.messages.iter().map(|message| message.wire(map)).collect::<Vec<_>>())?;
        let last_year = || Written::of(&self.last_year().map(|report| report.wire(map, Reasons::Omitted)));
        state.serialize_entry("last_year", table.last_year_as_seen.get_or_init(last_year))?;
        state.serialize_entry("limits", &limits)?;
        state.serialize_entry("turn", &turn)?;
        state.end()
    }
}
