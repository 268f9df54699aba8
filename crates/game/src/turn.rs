//! A request for one seat's action.

use std::borrow::Cow;

use crate::{Game, Illegal, Json, Seat};

/// The fields of a `move` message that say nothing about the action.
const ENVELOPE: [&str; 3] = ["type", "match_id", "turn_id"];

/// One seat's turn, with all that the seat may know.
#[derive(Clone)]
pub struct Turn<G: Game> {
    pub seat: Seat,
    /// Unique within the match, counted from 1.
    pub id: u64,
    pub view: G::View,
}

impl<G: Game> Turn<G> {
    /// Reads a move, with or without its envelope.
    pub fn parse(&self, wire: &Json) -> Result<G::Action, Illegal> {
        G::parse(&self.view, &action_fields(wire))
    }
}

/// A move without its envelope.
pub(crate) fn action_fields(wire: &Json) -> Cow<'_, Json> {
    let is_envelope = |key: &String| ENVELOPE.contains(&key.as_str());
    match wire.as_object().filter(|fields| fields.keys().any(is_envelope)) {
        Some(fields) => Cow::Owned(fields.clone().into_iter().filter(|(key, _)| !is_envelope(key)).collect()),
        None => Cow::Borrowed(wire),
    }
}
