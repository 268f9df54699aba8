//! Reads orders from JSON, and says which one is wrong and why.

use serde_json::{Map as Object, Value};

use super::{Order, Orders};
use crate::map::Map;
use crate::power::Power;
use crate::region::{Holdings, Region};
use crate::wire::{brief, quote, region_field};

/// Why a list of orders was rejected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OrderError(String);

impl Orders {
    /// Reads a list of orders for the armies in `units`. With a `sender`, only that power's may be ordered.
    pub fn read(map: &Map, units: &Holdings, sender: Option<Power>, list: &Value) -> Result<Orders, OrderError> {
        let Some(list) = list.as_array() else {
            return Err(OrderError(format!("\"orders\" must be a list of orders, not {}", brief(list))));
        };
        let mut orders = Orders::default();
        for (index, wire) in list.iter().enumerate() {
            let wrong = |problem| OrderError(format!("order {} {}: {problem}", index + 1, brief(wire)));
            let (unit, order) = read_order(map, units, sender, wire).map_err(wrong)?;
            if orders.given.contains(unit) {
                return Err(wrong(format!("{} is ordered twice; give each unit one order", map.id(unit))));
            }
            orders.set(unit, order);
        }
        Ok(orders)
    }
}

fn read_order(map: &Map, units: &Holdings, sender: Option<Power>, wire: &Value) -> Result<(Region, Order), String> {
    let Some(object) = wire.as_object() else {
        return Err("an order must be an object with \"unit\" and \"type\"".to_owned());
    };
    if let Some(name) = object.keys().find(|name| !["unit", "type", "target", "to"].contains(&name.as_str())) {
        return Err(format!("unknown field {}; the fields are unit, type, target and to", quote(name)));
    }
    let fields = Fields { map, object };
    let unit = fields.region("unit")?.ok_or("\"unit\" is missing")?;
    check_unit(map, units, sender, unit)?;
    let order = fields.order()?;
    let reach = match order {
        Order::Hold => return Ok((unit, order)),
        Order::Move { to } => to,
        Order::Support { target, to } => to.unwrap_or(target),
    };
    if !map.adjacent(unit).contains(reach) {
        let (unit, borders) = (map.id(unit), map.adjacent_ids(unit).join(", "));
        return Err(format!("{} is not adjacent to {unit}, which borders {borders}", map.id(reach)));
    }
    Ok((unit, order))
}

fn check_unit(map: &Map, units: &Holdings, sender: Option<Power>, unit: Region) -> Result<(), String> {
    let id = map.id(unit);
    let yours = |sender| map.ids(units.of(sender)).join(", ");
    match (units.at(unit), sender) {
        (None, None) => Err(format!("there is no unit in {id}")),
        (None, Some(sender)) => Err(format!("there is no unit in {id}; yours are in {}", yours(sender))),
        (Some(owner), Some(sender)) if owner != sender => {
            Err(format!("the unit in {id} is {owner}'s, not yours; yours are in {}", yours(sender)))
        }
        (Some(_), _) => Ok(()),
    }
}

struct Fields<'a> {
    map: &'a Map,
    object: &'a Object<String, Value>,
}

impl Fields<'_> {
    fn order(&self) -> Result<Order, String> {
        let kind = self.object.get("type").ok_or("\"type\" is missing; it is hold, move or support")?;
        let (target, to) = (self.region("target"), self.region("to"));
        match kind.as_str() {
            Some("hold") => match (target?, to?) {
                (None, None) => Ok(Order::Hold),
                _ => Err("a hold takes neither \"to\" nor \"target\"".to_owned()),
            },
            Some("move") => match (target?, to?) {
                (None, Some(to)) => Ok(Order::Move { to }),
                (Some(_), _) => Err("a move takes \"to\", not \"target\"".to_owned()),
                (None, None) => Err("a move needs \"to\", the region to move to".to_owned()),
            },
            Some("support") => {
                let target = target?.ok_or("a support needs \"target\", the region of the unit that it helps")?;
                Ok(Order::Support { target, to: to? })
            }
            _ => Err(format!("unknown type {}; the types are hold, move and support", brief(kind))),
        }
    }

    fn region(&self, name: &str) -> Result<Option<Region>, String> {
        region_field(self.map, self.object, name)
    }
}
