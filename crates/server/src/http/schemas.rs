//! JSON schemas of what clients send and get, derived from the types that read and write it.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};
use tiltyard_protocol::Play;

use crate::games::{self, Options};
use crate::limits;

pub(super) fn of_responses() -> SchemaSettings {
    SchemaSettings::draft2020_12().for_serialize().with_transform(RecursiveTransform(drop_rust_formats))
}

pub(super) fn of_requests() -> SchemaSettings {
    let settings = of_responses().for_deserialize();
    settings.with_transform(RecursiveTransform(drop_nulls)).with_transform(RecursiveTransform(describe_games))
}

/// The schema of a request, which refers to no other.
pub(super) fn alone<T: JsonSchema>() -> Value {
    let settings = of_requests().with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.ensure_object().entry("properties").or_insert_with(|| json!({}));
    schema.to_value()
}

/// `Play`, with the fields of every game's moves. Many clients pass on as text what their tool does not declare.
pub(super) fn of_play() -> Value {
    let mut schema = alone::<Play>();
    for fields in games::all().iter().filter_map(|game| Some(game.kind.briefer()?.move_fields())) {
        for (name, field) in fields.as_object().into_iter().flatten() {
            schema["properties"][name] = field.clone();
        }
    }
    schema
}

/// `uint8` and its kin mean nothing to other languages, and strict validators refuse them.
fn drop_rust_formats(schema: &mut Schema) {
    schema.remove("format");
}

/// A field may be left out, so a client need not be told of null. Some models' tools take only one type.
fn drop_nulls(schema: &mut Schema) {
    for (keyword, null) in [("type", json!("null")), ("enum", Value::Null)] {
        schema
            .get_mut(keyword)
            .and_then(Value::as_array_mut)
            .into_iter()
            .for_each(|all| all.retain(|one| *one != null));
    }
    if let Some([only]) = schema.get("type").and_then(Value::as_array).map(Vec::as_slice) {
        schema.insert("type".into(), only.clone());
    }
}

/// Fills in what only the catalog knows: the games' names, team sizes and options.
fn describe_games(schema: &mut Schema) {
    let Some(properties) = schema.get_mut("properties") else { return };
    if let Some(game) = properties.get_mut("game") {
        game["enum"] = games::all().iter().map(|game| game.name).collect();
    }
    if let Some(size) = properties.get_mut("size") {
        let most = games::all().iter().map(|game| game.about.max_team_size()).max();
        (size["minimum"], size["maximum"]) = (1.into(), most.into());
    }
    if let Some(options) = properties.get_mut("options") {
        options["properties"] = options_of_all_games().into();
    }
}

/// It has no `default`s, since a client that filled them in would send one game's options to another.
fn options_of_all_games() -> Options {
    let mut all = Options::new();
    for game in games::all() {
        for (name, mut schema) in game.options_schema() {
            let default = schema.as_object_mut().and_then(|schema| schema.shift_remove("default")).unwrap_or_default();
            let help = format!("{} in {}, by default {default}.", text(&schema["description"]), game.name);
            match all.get(&name) {
                // Only its type holds for both games.
                Some(other) => {
                    schema = json!({"type": schema["type"], "description": format!("{} {help}", text(&other["description"]))})
                }
                None => schema["description"] = help.into(),
            }
            all.insert(name, schema);
        }
    }
    let (least, most) = limits::DEADLINE_MS.into_inner();
    let help = "The time for a turn, in milliseconds.";
    all.insert(
        "deadline_ms".into(),
        json!({"type": "integer", "description": help, "minimum": least, "maximum": most}),
    );
    all
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
