//! The adjudicator as a filter: a position and its orders in JSON, and what comes of them.

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tiltyard_game::Illegal;

use crate::adjudicate::adjudicate;
use crate::map::Map;
use crate::order::Orders;
use crate::power::Power;
use crate::region::{Holdings, Region};
use crate::wire::brief;

/// The input of `diplomacy adjudicate`.
#[derive(Deserialize)]
#[serde(expecting = "an object with \"units\" and \"orders\"")]
pub struct Board {
    units: serde_json::Map<String, Json>,
    orders: Json,
}

impl Board {
    /// Each army's result and its reason, and where the armies then stand.
    pub fn resolve(&self, map: &Map) -> Result<Json, Illegal> {
        let units = self.read_units(map).map_err(|problem| Illegal(format!("units: {problem}")))?;
        let orders = Orders::read(map, &units, None, &self.orders).map_err(|error| Illegal(error.to_string()))?;
        let year = adjudicate(&units, &orders);
        let reasons = || units.all().iter().map(|unit| (map.id(unit), year.reason(unit)));
        Ok(json!({
            "results": reasons().map(|(id, reason)| (id, json!(reason.label()))).collect::<Json>(),
            "units": year.units_after().iter().map(|(region, power)| (map.id(region), power.seat())).collect::<Json>(),
            "reasons": reasons().map(|(id, why)| (id, format!("{}: {}", why.label(), why.describe(map)))).collect::<Json>(),
        }))
    }

    fn read_units(&self, map: &Map) -> Result<Holdings, String> {
        let mut armies: Vec<(Region, Power)> = Vec::new();
        for (spelling, seat) in &self.units {
            let region = map.find(spelling).map_err(|unknown| unknown.to_string())?;
            let id = map.id(region);
            let Some(power) = Power::ALL.into_iter().find(|power| *seat == power.seat()) else {
                return Err(format!("the unit in {id} must belong to a seat from 0 to 4, not {}", brief(seat)));
            };
            if armies.iter().any(|&(taken, _)| taken == region) {
                return Err(format!("{id} is listed twice; a region holds one unit"));
            }
            armies.push((region, power));
        }
        Ok(armies.into_iter().collect())
    }
}
