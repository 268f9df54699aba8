//! The pieces of JSON that views, events and frames share.

use serde::{Serialize, Serializer};
use serde_json::Value as Json;
use tiltyard_game::text;

use crate::adjudicate::{Adjudication, Label};
use crate::map::Map;
use crate::order::WireOrder;
use crate::power::Power;
use crate::region::{Holdings, Region};

/// The most characters of someone's mistake that an error repeats.
const QUOTED_CHARS: usize = 100;

/// Someone's text in quotation marks, short and harmless, for an error.
pub(crate) fn quote(words: &str) -> String {
    format!("\"{}\"", text::printable(&text::shorten(words, QUOTED_CHARS)))
}

/// As [`quote`], for JSON.
pub(crate) fn brief(value: &Json) -> String {
    text::printable(&text::shorten(&value.to_string(), QUOTED_CHARS)).into_owned()
}

/// The region in a field, if the field is there and not null.
pub(crate) fn region_field(
    map: &Map,
    fields: &serde_json::Map<String, Json>,
    name: &str,
) -> Result<Option<Region>, String> {
    match fields.get(name) {
        None | Some(Json::Null) => Ok(None),
        Some(Json::String(text)) => map.find(text).map(Some).map_err(|error| error.to_string()),
        Some(other) => Err(format!("\"{name}\" must be a region's id, not {}", brief(other))),
    }
}

/// A JSON object with its entries in this order.
pub(crate) struct Object<K, V>(pub(crate) Vec<(K, V)>);

impl<K: Serialize, V: Serialize> Serialize for Object<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// `{"RHO": 0}` for each army.
pub(crate) fn units(map: &Map, units: &Holdings) -> impl Serialize {
    Object(units.iter().map(|(region, power)| (map.id(region), power.seat())).collect())
}

/// `{"RHO": 0, "NAP": null}` for each centre.
pub(crate) fn owners(map: &Map, owners: &Holdings) -> impl Serialize {
    Object(map.centres().iter().map(|centre| (map.id(centre), owners.at(centre).map(Power::seat))).collect())
}

/// `{"0": ["RHO"]}` for each power that holds anything.
pub(crate) fn regions_by_seat(map: &Map, holdings: &Holdings) -> impl Serialize {
    by_seat(holdings, |power| map.ids(holdings.of(power)))
}

/// `{"0": [order]}`, with a hold for each army that was given no order.
pub(crate) fn orders_by_seat(map: &Map, year: &Adjudication) -> impl Serialize {
    let units = year.units_before();
    by_seat(units, |power| units.of(power).iter().map(|unit| year.order(unit).wire(map, unit)).collect::<Vec<_>>())
}

fn by_seat<V>(holdings: &Holdings, value: impl Fn(Power) -> V) -> Object<usize, V> {
    let holders = Power::ALL.into_iter().filter(|&power| !holdings.of(power).is_empty());
    Object(holders.map(|power| (power.seat(), value(power))).collect())
}

/// Whether each result carries its reason in words.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reasons {
    ById,
    /// For people, who know regions by the names on the map.
    ByName,
    Omitted,
}

/// One result for each army, in map order.
pub(crate) fn results(map: &Map, year: &Adjudication, reasons: Reasons) -> impl Serialize {
    #[derive(Serialize)]
    struct Wire<'a> {
        seat: usize,
        order: WireOrder<'a>,
        result: Label,
        strength: u8,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    }
    let result = |(unit, power): (_, Power)| Wire {
        seat: power.seat(),
        order: year.order(unit).wire(map, unit),
        result: year.reason(unit).label(),
        strength: year.strength(unit),
        reason: match reasons {
            Reasons::ById => Some(year.reason(unit).describe(map)),
            Reasons::ByName => Some(year.reason(unit).words(|region| map.name(region))),
            Reasons::Omitted => None,
        },
    };
    year.units_before().iter().map(result).collect::<Vec<_>>()
}
