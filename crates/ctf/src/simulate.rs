//! Plays a written list of moves: the rules as a filter.

use std::collections::BTreeMap;

use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::json;
use tiltyard_game::{Game, Json, Seat, SetupError, Status, text};

use crate::id::safe_integer;
use crate::seed::seed_from_json;
use crate::{Config, Ctf, Event, Options, Rules, SeatSpec};

/// The input of `ctf simulate`.
#[derive(Deserialize)]
pub struct Script {
    seats: Vec<SeatSpec>,
    #[serde(default)]
    options: Option<EngineOptions>,
    /// One string for each step, with one letter for each seat.
    #[serde(default)]
    moves: Vec<String>,
    /// A case may carry a label or its expected answer.
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

impl Script {
    /// Refuses a field that was meant to change the game.
    fn check_others(&self) -> Result<(), SetupError> {
        const OPTIONS: [&str; 6] = ["seed", "rules", "width", "height", "maxTicks", "capturesToWin"];
        for name in self.others.keys() {
            if let Some(option) = text::nearest(name, OPTIONS) {
                let spelling = if name == option { String::new() } else { format!(", as `{option}`") };
                return Err(SetupError(format!("`{name}` belongs inside `options`{spelling}")));
            } else if let Some(field) = text::nearest(name, ["options", "moves"]) {
                return Err(SetupError(format!("unknown field `{name}`; did you mean `{field}`?")));
            }
        }
        Ok(())
    }
}

/// The options of the contract's `FlagEngine.create`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct EngineOptions {
    seed: Json,
    rules: Option<Rules>,
    width: Option<Count>,
    height: Option<Count>,
    max_ticks: Option<Count>,
    captures_to_win: Option<Count>,
}

struct Count(u64);

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Json::deserialize(deserializer)?;
        let count = safe_integer(&value).and_then(|number| number.try_into().ok());
        count.map(Self).ok_or_else(|| D::Error::custom(format!("expected a positive whole number, not {value}")))
    }
}

/// Every event of the contract's, the first seat's state at the end, and the result if the game is over.
pub fn simulate(script: Script) -> Result<Json, SetupError> {
    script.check_others()?;
    let (given, defaults) = (script.options.unwrap_or_default(), Options::default());
    let or_default = |count: Option<Count>, default| count.map_or(default, |count| count.0);
    let options = Options {
        rules: given.rules.unwrap_or_default(),
        width: or_default(given.width, defaults.width),
        height: or_default(given.height, defaults.height),
        max_ticks: or_default(given.max_ticks, defaults.max_ticks),
        captures_to_win: or_default(given.captures_to_win, defaults.captures_to_win),
        ..defaults
    };
    let seed = seed_from_json(&given.seed).into();
    let (mut game, _) = Ctf::start(&Config::new(script.seats, &options, seed)?, seed)?;
    let mut events = Vec::new();
    for (index, letters) in script.moves.iter().enumerate() {
        let directions =
            game.read_letters(letters).map_err(|illegal| SetupError(format!("moves[{index}]: {illegal}")))?;
        let actions: Vec<_> = Seat::all(directions.len()).zip(directions.into_iter().map(Some)).collect();
        for event in game.step(&actions).into_iter().filter(|event| !matches!(event, Event::End { .. })) {
            let (name, fields) = game.announce(&event);
            let mut event = json!({"tick": game.position().tick, "type": name});
            fields.as_object().into_iter().flatten().for_each(|(key, value)| event[key] = value.clone());
            events.push(event);
        }
    }
    let result = match game.status() {
        Status::Over(outcome) => outcome.result,
        Status::Waiting(_) => Json::Null,
    };
    Ok(json!({"events": events, "state": game.view(Seat(0)), "result": result}))
}
