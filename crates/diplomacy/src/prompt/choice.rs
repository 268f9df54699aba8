//! From a reply to the move that the model chose.
//!
//! Spelling is forgiven, and meaning is never guessed: a move is played whole or refused whole, and an earlier draft
//! never stands in for a final answer that is broken.

use serde_json::{Map as Object, Value, json};
use tiltyard_game::Game;
use tiltyard_game::prompt::{Choice, Found};

use crate::{Diplomacy, Map, Power, View};

/// Fields in which models explain an order.
const REMARKS: [&str; 6] = ["reason", "reasoning", "rationale", "comment", "note", "notes"];
/// Keys that show a value to have been meant as a move, or as a part of one.
const MOVE_KEYS: [&str; 8] = ["action", "orders", "order", "move", "moves", "unit", "recipient", "message"];
/// A broken value shorter than this ended before it could show what it was.
const TELLING_BYTES: usize = 16;

pub(super) fn read(view: &View, values: Vec<Found>) -> Result<Choice<Diplomacy>, String> {
    let mut fields = last_move(view.map(), values)?;
    let notes = fields.remove("notes").map(|notes| notes.as_str().map_or_else(|| notes.to_string(), str::to_owned));
    let action = Diplomacy::parse(view, &wire(view.map(), fields)?).map_err(|illegal| illegal.0)?;
    Ok(Choice { action, notes: notes.filter(|notes| !notes.trim().is_empty()) })
}

fn last_move(map: &Map, values: Vec<Found>) -> Result<Object<String, Value>, String> {
    let mut last = Err("the reply holds no move in JSON".to_owned());
    for found in values {
        match found {
            Found::Broken { text, why } if looks_like_move(text) => {
                last = Err(format!("the move is not valid JSON: {why}"))
            }
            Found::Broken { .. } => {}
            Found::Value(value) => match as_move(&value) {
                Some(fields) => last = Ok(fields),
                None if is_about_moving(map, &value) && !is_among_orders(&value, &last) => {
                    last = Err("the last JSON in the reply is not one whole move, with its \"action\"".to_owned());
                }
                None => {}
            },
        }
    }
    last
}

fn looks_like_move(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let is_key = |(at, key): (usize, &str)| {
        lower[at + key.len()..].trim_start_matches(['"', '\'', '“', '”', '\\', ' ']).starts_with(':')
    };
    text.len() < TELLING_BYTES || MOVE_KEYS.iter().chain(&["notes"]).any(|key| lower.match_indices(key).any(is_key))
}

/// Whether a value that is no move might still be an afterthought, which puts the move before it in doubt.
fn is_about_moving(map: &Map, value: &Value) -> bool {
    let telling = |key: &str| MOVE_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key)) || map.find(key).is_ok();
    match value {
        Value::Object(fields) => fields.iter().any(|(key, value)| telling(key) || is_about_moving(map, value)),
        Value::Array(items) => items.iter().any(|item| is_about_moving(map, item)),
        _ => false,
    }
}

/// The fields of a move, which may be a bare list of orders or be wrapped, as in `{"answer": MOVE}`.
fn as_move(value: &Value) -> Option<Object<String, Value>> {
    if let Some(items) = value.as_array() {
        let is_orders = items.iter().any(is_order);
        return if is_orders { as_move(&json!({"orders": items})) } else { as_move(only(items.iter())?) };
    }
    let mut fields = tidy(value)?;
    if !is_order(value)
        && (fields.get("action").is_some_and(|action| !action.is_object()) || fields.contains_key("orders"))
    {
        return Some(fields);
    }
    let mut inner = only(fields.iter().filter(|(key, _)| *key != "notes").filter_map(|(_, value)| as_move(value)))?;
    if let Some(notes) = fields.remove("notes") {
        inner.entry("notes").or_insert(notes);
    }
    Some(inner)
}

fn is_order(value: &Value) -> bool {
    value.as_object().is_some_and(|fields| fields.keys().any(|key| key.eq_ignore_ascii_case("unit")))
}

fn is_among_orders(value: &Value, last: &Result<Object<String, Value>, String>) -> bool {
    let orders = last.as_ref().ok().and_then(|fields| fields.get("orders")?.as_array());
    orders.is_some_and(|orders| orders.contains(value))
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// An object's fields under lower-case names, without the blanks that a schema makes a model fill in.
fn tidy(value: &Value) -> Option<Object<String, Value>> {
    let filled = value.as_object()?.iter().filter(|(_, value)| !value.is_null() && *value != "");
    Some(filled.map(|(key, value)| (key.to_ascii_lowercase(), value.clone())).collect())
}

/// The move as the protocol writes it.
fn wire(map: &Map, mut fields: Object<String, Value>) -> Result<Value, String> {
    let action = fields.remove("action").map_or(json!("orders"), lower_case);
    let recipient = fields.remove("recipient").or_else(|| fields.remove("to"));
    if action == "broadcast" && recipient.as_ref().is_some_and(|recipient| power(recipient).is_some()) {
        return Err("a broadcast goes to everyone and has no recipient; to write to one power, use \"send\"".to_owned());
    }
    let orders = fields.remove("orders").map(|orders| match orders {
        Value::Array(orders) => orders.into_iter().map(|order| order_wire(map, order)).collect(),
        other => other,
    });
    let parts = [
        ("action", Some(action)),
        ("recipient", recipient.map(|recipient| power(&recipient).map_or(recipient, |power| power.seat().into()))),
        ("message", fields.remove("message").or_else(|| fields.remove("text"))),
        ("orders", orders),
    ];
    Ok(parts.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
}

fn order_wire(map: &Map, order: Value) -> Value {
    let Some(fields) = tidy(&order) else { return order };
    let field = |(key, value): (String, Value)| {
        let region = value.as_str().and_then(|text| agreed(text, |word| map.find(word).ok()));
        let value =
            if key == "type" { lower_case(value) } else { region.map_or(value, |region| map.id(region).into()) };
        (key, value)
    };
    fields.into_iter().filter(|(key, _)| !REMARKS.contains(&key.as_str())).map(field).collect()
}

/// Reads `1`, `"1"`, `"blue"` or `"Blue (seat 1)"`.
fn power(recipient: &Value) -> Option<Power> {
    let text = recipient.as_str().map_or_else(|| recipient.to_string(), str::to_ascii_lowercase);
    agreed(&text, |word| {
        let by_name = Power::ALL.into_iter().find(|power| power.name().eq_ignore_ascii_case(word));
        by_name.or_else(|| Power::from_seat(word.trim_start_matches("seat ").parse().ok()?))
    })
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
