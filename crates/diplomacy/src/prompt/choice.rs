//! From a reply to the move that the model chose.
//!
//! Spelling is forgiven, and meaning is never guessed: a move is played whole or refused whole, and an earlier draft
//! never stands in for a final answer that is broken.

use serde_json::{Value, json};
use tiltyard_game::Game;
use tiltyard_game::prompt::{Choice, Found};

use super::doubt::Surroundings;
use super::spelling::{self, Fields};
use crate::{Diplomacy, Map, View};

/// Keys that show a value to have been meant as a move, or as a part of one.
const MOVE_KEYS: [&str; 11] =
    ["action", "orders", "order", "move", "moves", "unit", "army", "recipient", "message", "type", "text"];
/// A move under a key that holds one of these is not the answer.
#[rustfmt::skip]
const DRAFT_KEYS: [&str; 12] = [
    "draft", "think", "thought", "reason", "analysis", "note", "scratch", "reject", "alternat", "consider", "example",
    "previous",
];
/// Words under a key that holds one of these may overrule a move beside them.
const ANSWER_KEYS: [&str; 4] = ["final", "answer", "decision", "choice"];
const ARGUMENT_KEYS: [&str; 6] = ["arguments", "parameters", "params", "args", "input", "action_input"];
/// A broken value shorter than this ended before it could show what it was.
const TELLING_BYTES: usize = 16;

pub(super) fn read(view: &View, parts: Vec<Found>) -> Result<Choice<Diplomacy>, String> {
    let mut fields = chosen_move(view.map(), &parts)?;
    fields.retain(|key, _| view.has_promises() || !spelling::PROMISES.contains(&key.as_str()));
    let notes = fields.remove("notes").map(|notes| notes.as_str().map_or_else(|| notes.to_string(), str::to_owned));
    let action = Diplomacy::parse(view, &spelling::wire(view.map(), fields)?).map_err(|illegal| illegal.0)?;
    Ok(Choice { action, notes: notes.filter(|notes| !notes.trim().is_empty()) })
}

/// The last move, unless what stands around it puts it in doubt.
fn chosen_move(map: &Map, parts: &[Found]) -> Result<Fields, String> {
    let (mut last, mut at, mut has_rival) = (Err("the reply holds no move in JSON".to_owned()), 0, false);
    for (index, part) in parts.iter().enumerate() {
        match part {
            Found::Broken { text, why } if looks_like_move(text) => {
                last = Err(format!("the move is not valid JSON: {why}"));
            }
            Found::Broken { .. } | Found::Words(_) => {}
            Found::Value(value) => match as_move(value) {
                Some(fields) => {
                    let earlier = last.ok().filter(|earlier| *earlier != fields);
                    (has_rival, at) = (has_rival || earlier.is_some(), index);
                    last = match earlier {
                        Some(earlier) if spelling::order_other_armies(map, &earlier, &fields) => {
                            Err("the orders are split over several moves; give them all in one list".to_owned())
                        }
                        _ => Ok(fields),
                    };
                }
                None if is_about_moving(map, value) && !is_among_orders(value, &last) => {
                    last = Err("the last JSON in the reply is not one whole move, with its \"action\"".to_owned());
                }
                None => {}
            },
        }
    }
    let fields = last?;
    let mut before: Vec<&str> = parts[..at].iter().rev().map_while(words).collect();
    before.reverse();
    let after: Vec<&str> = parts[at..].iter().filter_map(words).collect();
    let is_pass = spelling::action(&fields).is_ok_and(|action| action == "pass");
    Surroundings { before: &before.join(" "), after: &after.join(" "), has_rival, is_pass }.check()?;
    Ok(fields)
}

fn words<'a>(part: &Found<'a>) -> Option<&'a str> {
    if let Found::Words(words) = part { Some(words) } else { None }
}

fn looks_like_move(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let is_key = |(at, key): (usize, &str)| {
        lower[at + key.len()..].trim_start_matches(['"', '\'', '“', '”', '’', '\\', ' ']).starts_with([':', '：'])
    };
    text.len() < TELLING_BYTES
        || text.starts_with('<')
        || MOVE_KEYS.iter().chain(&["notes"]).any(|key| lower.match_indices(key).any(is_key))
}

/// Whether a value that is no move might still be an afterthought, which puts the move before it in doubt.
fn is_about_moving(map: &Map, value: &Value) -> bool {
    let telling = |key: &str| {
        let key = key.to_ascii_lowercase();
        MOVE_KEYS.contains(&key.as_str()) || ANSWER_KEYS.iter().any(|word| key.contains(word)) || map.find(&key).is_ok()
    };
    match value {
        Value::Object(fields) => fields.iter().any(|(key, value)| telling(key) || is_about_moving(map, value)),
        Value::Array(items) => items.iter().any(|item| is_about_moving(map, item)),
        _ => false,
    }
}

/// The fields of a move, which may be a bare list of orders, a tool's call, or wrapped as in `{"answer": MOVE}`.
fn as_move(value: &Value) -> Option<Fields> {
    match value {
        Value::String(text) => as_move(&serde_json::from_str(text).ok().filter(|inner: &Value| !inner.is_string())?),
        Value::Array(items) if items.iter().any(spelling::is_order) => as_move(&json!({"orders": items})),
        Value::Array(items) => as_move(only(items.iter())?),
        _ => {
            let fields = spelling::tidy(value).filter(|_| !spelling::is_order(value))?;
            as_call(&fields).or_else(|| if spelling::is_move(&fields) { flatten(fields) } else { unwrap(fields) })
        }
    }
}

/// A call of a tool that is named after an action, as in `{"name": "pass", "arguments": {}}`.
fn as_call(call: &Fields) -> Option<Fields> {
    let name = call.get("name").filter(|name| spelling::names_an_action(name))?;
    let arguments = ARGUMENT_KEYS.iter().find_map(|key| call.get(*key))?;
    let inner = arguments.as_str().and_then(|text| serde_json::from_str(text).ok());
    let mut fields = spelling::tidy(inner.as_ref().unwrap_or(arguments))?;
    // Under a second key, so that a name and an action that disagree are refused.
    fields.insert("tool".to_owned(), name.clone());
    Some(fields)
}

/// A move whose details are one level down, as in `{"action": "send", "parameters": {...}}`.
fn flatten(mut fields: Fields) -> Option<Fields> {
    let inner = ARGUMENT_KEYS.iter().find_map(|key| spelling::tidy(fields.get(*key)?)).unwrap_or_default();
    let agrees = inner.into_iter().all(|(key, value)| *fields.entry(key).or_insert(value.clone()) == value);
    agrees.then_some(fields)
}

fn unwrap(mut wrapper: Fields) -> Option<Fields> {
    let holds = |key: &str, words: &[&str]| words.iter().any(|word| key.contains(word));
    let answers = wrapper.iter().filter(|(key, _)| !holds(key, &DRAFT_KEYS));
    let candidates = answers.filter_map(|(key, value)| match as_move(value) {
        None if !holds(key, &ANSWER_KEYS) => None,
        inner => Some(inner),
    });
    let mut inner = only(candidates)??;
    if let Some(notes) = wrapper.remove("notes") {
        inner.entry("notes").or_insert(notes);
    }
    Some(inner)
}

fn is_among_orders(value: &Value, last: &Result<Fields, String>) -> bool {
    last.as_ref().is_ok_and(|fields| fields.values().filter_map(Value::as_array).any(|orders| orders.contains(value)))
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
