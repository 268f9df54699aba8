//! The other words that models use for the parts of a move. Two of them that disagree get the move refused.

use serde_json::{Value, json};

use crate::{Map, Power};

pub(super) type Fields = serde_json::Map<String, Value>;

/// The protocol's word comes first in each list.
const ACTION: &[&str] = &["action", "type", "action_type", "kind", "move", "command", "tool"];
const RECIPIENT: &[&str] = &["recipient", "to", "target", "receiver", "recipients"];
const MESSAGE: &[&str] = &["message", "text", "content", "msg", "body"];
const ORDERS: &[&str] = &["orders", "moves"];
pub(super) const PROMISES: &[&str] = &["promises", "promise"];
const PROMISE_KIND: &[&str] = &["kind", "type", "promise"];
const UNIT: &[&str] = &["unit", "army", "from"];
const ORDER_TYPE: &[&str] = &["type", "action", "order", "order_type", "kind"];
const DESTINATION: &[&str] = &["to", "destination", "dest"];
const ACTIONS: [&[&str]; 4] = [
    &["send", "send_message", "private", "private_message"],
    &["broadcast", "broadcast_message"],
    &["pass"],
    &["orders", "order", "submit_orders"],
];
/// Fields in which models explain an order.
const REMARKS: [&str; 6] = ["reason", "reasoning", "rationale", "comment", "note", "notes"];

/// An object's fields under lower-case names, without the blanks that a schema makes a model fill in.
pub(super) fn tidy(value: &Value) -> Option<Fields> {
    let filled = value.as_object()?.iter().filter(|(_, value)| !value.is_null() && *value != "");
    Some(filled.map(|(key, value)| (key.to_ascii_lowercase(), value.clone())).collect())
}

pub(super) fn is_order(value: &Value) -> bool {
    let is_unit = |key: &String| UNIT[..2].iter().any(|word| key.eq_ignore_ascii_case(word));
    value.as_object().is_some_and(|fields| fields.keys().any(is_unit))
}

pub(super) fn is_move(fields: &Fields) -> bool {
    let is_wrapper = |action: &Value| action.is_object() || action.as_str().is_some_and(|text| text.starts_with('{'));
    fields.get("action").is_some_and(|action| !is_wrapper(action))
        || ACTION.iter().filter_map(|key| fields.get(*key)).any(names_an_action)
        || ORDERS.iter().any(|key| fields.contains_key(*key))
}

pub(super) fn names_an_action(word: &Value) -> bool {
    known_action(word).is_some()
}

fn known_action(word: &Value) -> Option<&'static str> {
    let word = lower_case(word.clone());
    ACTIONS.iter().find(|spellings| spellings.iter().any(|spelling| word == *spelling)).map(|spellings| spellings[0])
}

/// A key such as `type` may say something else, so it counts only if it holds an action's name.
pub(super) fn action(fields: &Fields) -> Result<Value, String> {
    let telling = fields.iter().filter(|(key, value)| *key == "action" || names_an_action(value));
    let mut telling = telling.map(|(key, value)| (key.clone(), value.clone())).collect();
    let action = take(&mut telling, ACTION, |word| known_action(&word).map_or(word, Value::from))?;
    Ok(action.unwrap_or_else(|| "orders".into()))
}

/// The move as the protocol writes it.
pub(super) fn wire(map: &Map, mut fields: Fields) -> Result<Value, String> {
    let action = action(&fields)?;
    let recipient = take(&mut fields, RECIPIENT, seat)?;
    let is_everyone = |recipient: &Value| {
        let word = lower_case(recipient.clone());
        ["all", "everyone", "everybody", "all powers", "all players", "*", "none", "null"]
            .iter()
            .any(|known| word == *known)
            || recipient.as_array().is_some_and(|list| list.is_empty() || list.len() >= Power::COUNT - 1)
    };
    if action == "broadcast" && !recipient.as_ref().is_none_or(is_everyone) {
        return Err("a broadcast goes to everyone and has no recipient; to write to one power, use \"send\"".to_owned());
    }
    let from_text = |list: Value| list.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(list);
    let orders = match take(&mut fields, ORDERS, from_text)? {
        Some(Value::Array(orders)) => {
            Some(orders.into_iter().map(|order| order_wire(map, order)).collect::<Result<_, _>>()?)
        }
        other => other,
    };
    let message = take(&mut fields, MESSAGE, |message| message)?;
    let promises = take(&mut fields, PROMISES, from_text)?.map(|promises| match promises {
        Value::Array(list) => list.into_iter().map(|promise| promise_wire(map, promise)).collect(),
        only => [promise_wire(map, only)].into_iter().collect(),
    });
    let parts = [
        ("action", Some(action)),
        ("recipient", recipient),
        ("message", message),
        ("orders", orders),
        ("promises", promises),
    ];
    Ok(parts.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
}

/// Whether both moves give orders, and no army has one in each.
pub(super) fn order_other_armies(map: &Map, first: &Fields, second: &Fields) -> bool {
    let armies = |fields: &Fields| -> Vec<Value> {
        let wire = wire(map, fields.clone()).unwrap_or_default();
        wire["orders"].as_array().into_iter().flatten().map(|order| order["unit"].clone()).collect()
    };
    let (first, second) = (armies(first), armies(second));
    !first.is_empty() && !second.is_empty() && !first.iter().any(|army| second.contains(army))
}

fn order_wire(map: &Map, order: Value) -> Result<Value, String> {
    let Some(mut fields) = tidy(&order) else { return Ok(order) };
    let region = |value| region_id(map, value);
    let kind = take(&mut fields, ORDER_TYPE, lower_case)?;
    // A move has only one place to name.
    let destination = if kind == Some("move".into()) { &[DESTINATION, &["target"]].concat() } else { DESTINATION };
    // Beside the supporter, `from` is where the supported army stands.
    let (unit, target) = match kind == Some("support".into()) && is_order(&order) {
        true => (&UNIT[..2], &["target", "from"][..]),
        false => (UNIT, &["target"][..]),
    };
    let known = [
        ("unit", take(&mut fields, unit, region)?),
        ("type", kind),
        ("to", take(&mut fields, destination, region)?),
        ("target", take(&mut fields, target, region)?),
    ];
    let known = known.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
    Ok(known.chain(fields.into_iter().filter(|(key, _)| !REMARKS.contains(&key.as_str()))).collect())
}

/// One that cannot be put right is left as it is, for the rules to say what is wrong with it.
fn promise_wire(map: &Map, promise: Value) -> Value {
    let whole = if promise.is_string() { json!({"kind": promise}) } else { promise };
    let Some(mut fields) = tidy(&whole) else { return whole };
    let snake_case = |kind: Value| kind.as_str().map(|word| word.replace([' ', '-'], "_").into()).unwrap_or(kind);
    let Ok(kind) = take(&mut fields, PROMISE_KIND, |kind| snake_case(lower_case(kind))) else { return whole };
    let regions = fields.into_iter().filter(|(key, _)| !REMARKS.contains(&key.as_str()));
    let regions = regions.map(|(key, value)| (key, region_id(map, value)));
    kind.map(|kind| ("kind".to_owned(), kind)).into_iter().chain(regions).collect()
}

fn region_id(map: &Map, value: Value) -> Value {
    let region = value.as_str().and_then(|text| agreed(text, |word| map.find(word).ok()));
    region.map_or(value, |region| map.id(region).into())
}

/// Takes out the field that goes by any of `keys`.
fn take(fields: &mut Fields, keys: &[&str], read: impl Fn(Value) -> Value) -> Result<Option<Value>, String> {
    let given: Vec<_> = keys.iter().filter_map(|key| Some((key, read(fields.remove(*key)?)))).collect();
    let Some((key, value)) = given.first() else { return Ok(None) };
    match given.iter().find(|(_, other)| other != value) {
        Some((other, _)) => Err(format!("\"{key}\" and \"{other}\" disagree; give only \"{}\"", keys[0])),
        None => Ok(Some(value.clone())),
    }
}

/// Reads `1`, `"1"`, `"blue"`, `"Blue (seat 1)"`, or a list of one of those.
pub(super) fn seat(recipient: Value) -> Value {
    if let Some([only]) = recipient.as_array().map(Vec::as_slice) {
        return seat(only.clone());
    }
    let text = recipient.as_str().map_or_else(|| recipient.to_string(), str::to_ascii_lowercase);
    let power = agreed(&text, |word| {
        let by_name = Power::ALL.into_iter().find(|power| power.name().eq_ignore_ascii_case(word));
        by_name.or_else(|| Power::from_seat(word.trim_start_matches("seat ").parse().ok()?))
    });
    power.map_or(recipient, |power| power.seat().into())
}

/// Reads `X`, or `X (Y)` where both name the same thing.
fn agreed<T: PartialEq>(text: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    match text.trim().strip_suffix(')').and_then(|text| text.split_once('(')) {
        Some((first, second)) => find(first.trim()).filter(|found| find(second.trim()).as_ref() == Some(found)),
        None => find(text.trim()),
    }
}

fn lower_case(value: Value) -> Value {
    value.as_str().map(|text| text.trim().to_ascii_lowercase().into()).unwrap_or(value)
}
