//! The pieces of JSON that views, events and frames share.

use serde_json::{Value as Json, json};
use tiltyard_game::text;

use crate::adjudicate::Adjudication;
use crate::map::Map;
use crate::power::Power;
use crate::region::Holdings;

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

/// `{"RHO": 0}` for each army.
pub(crate) fn units(map: &Map, units: &Holdings) -> Json {
    units.iter().map(|(region, power)| (map.id(region), power.seat())).collect()
}

/// `{"RHO": 0, "NAP": null}` for each centre.
pub(crate) fn owners(map: &Map, owners: &Holdings) -> Json {
    map.centres().iter().map(|centre| (map.id(centre), owners.at(centre).map(Power::seat))).collect()
}

/// `{"0": ["RHO"]}` for each power that holds anything.
pub(crate) fn regions_by_seat(map: &Map, holdings: &Holdings) -> Json {
    by_seat(holdings, |power| json!(map.ids(holdings.of(power))))
}

/// `{"0": [order]}`, with a hold for each army that was given no order.
pub(crate) fn orders_by_seat(map: &Map, year: &Adjudication) -> Json {
    let units = year.units_before();
    by_seat(units, |power| units.of(power).iter().map(|unit| json!(year.order(unit).wire(map, unit))).collect())
}

fn by_seat(holdings: &Holdings, value: impl Fn(Power) -> Json) -> Json {
    let holders = Power::ALL.into_iter().filter(|&power| !holdings.of(power).is_empty());
    holders.map(|power| (power.seat().to_string(), value(power))).collect()
}

/// Whether each result carries its reason in words.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reasons {
    Given,
    Omitted,
}

/// One result for each army, in map order.
pub(crate) fn results(map: &Map, year: &Adjudication, reasons: Reasons) -> Json {
    let result = |(unit, power): (_, Power)| {
        let reason = year.reason(unit);
        let mut result = json!({
            "seat": power.seat(),
            "order": year.order(unit).wire(map, unit),
            "result": reason.label(),
            "strength": year.strength(unit),
        });
        if reasons == Reasons::Given {
            result["reason"] = reason.describe(map).into();
        }
        result
    };
    year.units_before().iter().map(result).collect()
}
