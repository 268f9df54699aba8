//! What a power may do with its turn.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::map::Map;
use crate::order::Orders;
use crate::power::Power;
use crate::promise::{MAX_PROMISES, Pledge, Promise};
use crate::table::Phase;
use crate::view::View;
use crate::wire::brief;
use crate::written::{MessageText, Written};

/// The longest message, in Unicode scalar values.
pub const MAX_MESSAGE_CHARS: usize = 280;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Send { recipient: Power, message: Arc<str>, promises: Vec<Promise> },
    Broadcast { message: Arc<str>, promises: Vec<Promise> },
    Pass,
    Orders(Orders),
}

/// Something that a power said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub year: u32,
    pub from: Power,
    /// `None` for a broadcast.
    pub to: Option<Power>,
    pub text: MessageText,
    pub promises: Vec<Pledge>,
}

impl Message {
    pub(crate) fn is_seen_by(&self, power: Power) -> bool {
        self.from == power || self.to.is_none_or(|to| to == power)
    }

    pub(crate) fn wire(&self, map: &Map) -> impl Serialize {
        #[derive(Serialize)]
        struct Wire<'a, Pledge> {
            year: u32,
            from: usize,
            to: Option<usize>,
            text: &'a Written,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            promises: Vec<Pledge>,
        }
        let promises = self.promises.iter().map(|pledge| pledge.wire(map)).collect();
        Wire { year: self.year, from: self.from.seat(), to: self.to.map(Power::seat), text: &self.text.json, promises }
    }
}

impl Action {
    /// A private message that promises nothing.
    pub fn send(recipient: Power, message: impl Into<Arc<str>>) -> Action {
        Action::Send { recipient, message: message.into(), promises: Vec::new() }
    }

    /// A message to all that promises nothing.
    pub fn broadcast(message: impl Into<Arc<str>>) -> Action {
        Action::Broadcast { message: message.into(), promises: Vec::new() }
    }

    /// The protocol's `legal_actions`, which is empty unless it is the viewer's turn.
    pub(crate) fn legal(view: &View) -> Json {
        match view.own_phase() {
            Some(Phase::Negotiation) => {
                let recipients: Vec<_> = view.recipients().map(Power::seat).collect();
                let mut send = json!({"action": "send", "recipients": recipients});
                let mut broadcast = json!({"action": "broadcast"});
                for speech in [&mut send, &mut broadcast] {
                    speech["max_message_chars"] = MAX_MESSAGE_CHARS.into();
                    if view.has_promises() {
                        speech["max_promises"] = MAX_PROMISES.into();
                    }
                }
                // `json!` would copy each.
                Json::from([send, broadcast, json!({"action": "pass"})])
            }
            Some(Phase::Orders) => {
                let army = |unit| json!({"unit": view.map().id(unit), "adjacent": view.map().adjacent_ids(unit)});
                let units: Json = view.units().of(view.power()).iter().map(army).collect();
                json!([{"action": "orders", "units": units, "types": ["hold", "move", "support"]}])
            }
            Some(Phase::Over) | None => json!([]),
        }
    }

    pub(crate) fn read(view: &View, wire: &Json) -> Result<Action, String> {
        let (phase, choices) = match view.own_phase() {
            Some(Phase::Negotiation) => ("negotiation", "\"send\", \"broadcast\" or \"pass\""),
            Some(Phase::Orders) => ("orders", "\"orders\""),
            Some(Phase::Over) | None => return Err("it is not your turn".to_owned()),
        };
        let Some(action) = wire.get("action") else {
            return Err(format!("a move must be an object whose \"action\" is {choices}, not {}", brief(wire)));
        };
        match (view.phase(), action.as_str()) {
            (Phase::Negotiation, Some("pass")) => Ok(Action::Pass),
            (Phase::Negotiation, Some("broadcast")) => {
                Ok(Action::Broadcast { message: read_message(wire)?, promises: read_promises(view, wire)? })
            }
            (Phase::Negotiation, Some("send")) => Ok(Action::Send {
                recipient: read_recipient(view, wire)?,
                message: read_message(wire)?,
                promises: read_promises(view, wire)?,
            }),
            (Phase::Orders, Some("orders")) => {
                let list = wire.get("orders").ok_or("\"orders\" is missing; an empty list holds every unit")?;
                let orders = Orders::read(view.map(), view.units(), Some(view.power()), list);
                orders.map(Action::Orders).map_err(|error| error.to_string())
            }
            _ => Err(format!("in the {phase} phase \"action\" must be {choices}, not {}", brief(action))),
        }
    }

    pub(crate) fn to_json(&self, view: &View) -> Json {
        let with_promises = |mut wire: Json, promises: &[Promise]| {
            if !promises.is_empty() {
                wire["promises"] = promises.iter().map(|promise| json!(promise.wire(view.map()))).collect();
            }
            wire
        };
        match self {
            Action::Send { recipient, message, promises } => {
                with_promises(json!({"action": "send", "recipient": recipient.seat(), "message": message}), promises)
            }
            Action::Broadcast { message, promises } => {
                with_promises(json!({"action": "broadcast", "message": message}), promises)
            }
            Action::Pass => json!({"action": "pass"}),
            Action::Orders(orders) => json!({"action": "orders", "orders": orders.wire(view.map())}),
        }
    }
}

fn read_message(wire: &Json) -> Result<Arc<str>, String> {
    let message = wire.get("message").ok_or("\"message\" is missing")?;
    let text = message.as_str().ok_or_else(|| format!("\"message\" must be a string, not {}", brief(message)))?;
    match text.chars().count() {
        0 => Err("the message is empty; to say nothing, pass".to_owned()),
        1..=MAX_MESSAGE_CHARS => Ok(text.into()),
        length => Err(format!("the message has {length} characters; the limit is {MAX_MESSAGE_CHARS}")),
    }
}

fn read_promises(view: &View, wire: &Json) -> Result<Vec<Promise>, String> {
    let list = wire.get("promises").filter(|list| view.has_promises() && !list.is_null());
    list.map_or(Ok(Vec::new()), |list| Promise::read_list(view, list))
}

fn read_recipient(view: &View, wire: &Json) -> Result<Power, String> {
    let recipient = wire.get("recipient");
    let power = recipient.and_then(Json::as_u64).and_then(|seat| Power::from_seat(seat.try_into().ok()?));
    let problem = match (recipient, power) {
        (None, _) => "\"recipient\" is missing".to_owned(),
        (Some(other), None) => format!("\"recipient\" must be a seat's number, not {}", brief(other)),
        (_, Some(power)) if power == view.power() => {
            format!("you cannot send a message to yourself (recipient {} is your own seat)", power.seat())
        }
        (_, Some(power)) if view.is_eliminated(power) => format!("recipient {} ({power}) is eliminated", power.seat()),
        (_, Some(power)) => return Ok(power),
    };
    let choices: Vec<_> = view.recipients().map(|power| format!("{} ({power})", power.seat())).collect();
    Err(format!("{problem}; you may write to {}", choices.join(", ")))
}
