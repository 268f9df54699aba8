//! The shapes of a move, for providers that can hold a reply to a JSON schema.
//!
//! They say nothing of the position. So providers compile each one once, and whether a move is legal stays the model's
//! own work, with or without a schema.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::{Phase, Power, View};

pub(super) fn for_turn(view: &View) -> &'static Value {
    static NEGOTIATION: LazyLock<Value> = LazyLock::new(|| object(speech()));
    static WITH_PROMISES: LazyLock<Value> = LazyLock::new(with_promises);
    static ORDERS: LazyLock<Value> = LazyLock::new(orders);
    match view.phase() {
        Phase::Orders => &ORDERS,
        _ if view.has_promises() => &WITH_PROMISES,
        _ => &NEGOTIATION,
    }
}

fn speech() -> Value {
    json!({
        "notes": text(),
        "action": one_of(&["send", "broadcast", "pass"]),
        "recipient": or_null(one_of(&Power::ALL.map(Power::name))),
        "message": or_null(text()),
    })
}

fn with_promises() -> Value {
    let promise = json!({"anyOf": [
        object(json!({"kind": one_of(&["peace"])})),
        object(json!({"kind": one_of(&["stay_out"]), "region": text()})),
        object(json!({"kind": one_of(&["support"]), "target": text(), "to": or_null(text())})),
    ]});
    let mut fields = speech();
    fields["promises"] = json!({"type": "array", "items": promise});
    object(fields)
}

fn orders() -> Value {
    let order = json!({"anyOf": [
        object(json!({"unit": text(), "type": one_of(&["hold"])})),
        object(json!({"unit": text(), "type": one_of(&["move"]), "to": text()})),
        object(json!({"unit": text(), "type": one_of(&["support"]), "target": text(), "to": or_null(text())})),
    ]});
    object(json!({"notes": text(), "action": one_of(&["orders"]), "orders": {"type": "array", "items": order}}))
}

/// OpenAI's strict mode takes an object only if it is closed and all its fields are required.
fn object(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn text() -> Value {
    json!({"type": "string"})
}

fn one_of(words: &[&str]) -> Value {
    json!({"type": "string", "enum": words})
}

fn or_null(schema: Value) -> Value {
    json!({"anyOf": [schema, {"type": "null"}]})
}
