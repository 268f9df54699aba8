//! Reads promises from JSON, and says which one is wrong and why.

use serde_json::Value as Json;

use super::{MAX_PROMISES, Promise};
use crate::map::Map;
use crate::region::{Region, RegionSet};
use crate::view::View;
use crate::wire::{self, brief, quote};

impl Promise {
    /// The promises of a move that `view`'s power makes.
    pub(crate) fn read_list(view: &View, list: &Json) -> Result<Vec<Promise>, String> {
        let list = list.as_array().ok_or_else(|| format!("\"promises\" must be a list, not {}", brief(list)))?;
        if list.len() > MAX_PROMISES {
            return Err(format!("the message has {} promises; the limit is {MAX_PROMISES}", list.len()));
        }
        let mut promises = Vec::new();
        for (index, wire) in list.iter().enumerate() {
            let wrong = |problem| format!("promise {} {}: {problem}", index + 1, brief(wire));
            let promise = Promise::read(view.map(), wire).map_err(wrong)?;
            promise.check(view).map_err(wrong)?;
            if promises.contains(&promise) {
                return Err(wrong("it is in the message twice".to_owned()));
            }
            promises.push(promise);
        }
        Ok(promises)
    }

    pub(crate) fn read(map: &Map, wire: &Json) -> Result<Promise, String> {
        const KINDS: &str = "peace, stay_out or support";
        let fields = wire.as_object().ok_or_else(|| format!("a promise is an object whose \"kind\" is {KINDS}"))?;
        let region = |name| wire::region_field(map, fields, name);
        let needed = |name| region(name)?.ok_or_else(|| format!("\"{name}\" is missing"));
        let kind = fields.get("kind").ok_or_else(|| format!("\"kind\" is missing; it is {KINDS}"))?;
        let (promise, own_fields): (_, &[&str]) = match kind.as_str() {
            Some("peace") => (Promise::Peace, &["kind"]),
            Some("stay_out") => (Promise::StayOut { region: needed("region")? }, &["kind", "region"]),
            Some("support") => {
                (Promise::Support { target: needed("target")?, to: region("to")? }, &["kind", "target", "to"])
            }
            _ => return Err(format!("unknown kind {}; a promise is {KINDS}", brief(kind))),
        };
        match fields.iter().find(|(name, value)| !value.is_null() && !own_fields.contains(&name.as_str())) {
            Some((name, _)) => Err(format!("unknown field {}; this kind has {}", quote(name), own_fields.join(", "))),
            None => Ok(promise),
        }
    }

    /// Why `view`'s power may not make this promise, if it may not.
    pub fn check(self, view: &View) -> Result<(), String> {
        let (Promise::Support { target, to }, map) = (self, view.map()) else { return Ok(()) };
        let place = to.unwrap_or(target);
        if view.units().at(target).is_none() {
            Err(format!("there is no army in {} to support", map.id(target)))
        } else if to.is_some_and(|to| !map.adjacent(target).contains(to)) {
            Err(format!("the army in {} cannot move to {}, which it does not border", map.id(target), map.id(place)))
        } else if supporters(map, view.units().of(view.power()), target, to).is_empty() {
            Err(format!("you cannot give that support, since you have no army to spare next to {}", map.id(place)))
        } else {
            Ok(())
        }
    }
}

/// Those of `armies` that could give this support.
pub(crate) fn supporters(map: &Map, armies: RegionSet, target: Region, to: Option<Region>) -> RegionSet {
    (armies & map.adjacent(to.unwrap_or(target))).without(target)
}
