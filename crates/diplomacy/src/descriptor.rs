//! Diplomacy, as the rest of Tiltyard knows it.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde_json::json;
use tiltyard_game::briefing::Briefer;
use tiltyard_game::prompt::Prompter;
use tiltyard_game::{
    Described, Descriptor, Figures, Game, GameOption, Json, Measure, OptionValue, Outcome, Player, Replay, SetupError,
    Summary, UnequalSeats, json,
};

use crate::prompt::{Prompts, this_game};
use crate::{Diplomacy, Map, Options, Power, RULES, house, split_pot};

/// Each turn's state holds every message so far, so a game's traffic grows with the square of this.
const MOST_ROUNDS_ON_A_SERVER: u64 = 200;

const BOT_FILE: &str = include_str!("../assets/bot-file.md");

impl Described for Diplomacy {
    const DESCRIPTOR: &'static Descriptor = &Descriptor {
        name: Self::NAME,
        title: "Diplomacy",
        rules_versions: Self::RULES_VERSIONS,
        options: OPTIONS,
        check_for_server,
        sides: Power::COUNT,
        teams: None,
        real_time: false,
        default_deadline: Duration::from_secs(10),
        // It would give away the house players' dice.
        has_secret_seed: true,
        split_pot: Some(split_pot),
        house_players: &house::PLAYERS,
        default_house: "diplomat",
        baseline: Some("still"),
        rules: concat!(
            include_str!("../assets/rules.md"),
            "\n",
            include_str!("../assets/promises.md"),
            "\n",
            include_str!("../assets/promises-wire.md"),
        ),
        bot_file: BOT_FILE,
        starter_bot: include_str!("../assets/starter.js"),
        python_starter_bot: Some(include_str!("../assets/starter.py")),
        bot_prompt,
        figures: FIGURES,
        json_line,
    };
    const PROMPTER: Option<&'static dyn Prompter<Self>> = Some(&Prompts);
    const BRIEFER: Option<&'static dyn Briefer> = Some(&Prompts);

    fn built_in_player(id: &str) -> Option<Box<dyn Player<Self>>> {
        house::player(id)
    }
}

const OPTIONS: &[GameOption] = &[
    GameOption {
        name: "years",
        aliases: &[],
        help: "The last year",
        value: number(Options::USUAL_YEARS, Options::YEARS),
    },
    GameOption {
        name: "negotiation_rounds",
        aliases: &["rounds"],
        help: "How many turns to talk each power has in a year",
        value: number(Options::USUAL_ROUNDS, Options::NEGOTIATION_ROUNDS),
    },
    GameOption {
        name: "promises",
        aliases: &[],
        help: "Let messages carry formal promises, which are judged when orders are revealed",
        value: OptionValue::Switch,
    },
    GameOption {
        name: "map",
        aliases: &[],
        help: "The map",
        value: OptionValue::Document {
            built_in: Map::BUILT_IN,
            when_unrecorded: "old-ring",
            read: |text| Map::read(text).map(|map| json!(map)),
        },
    },
];

const FIGURES: Figures = Figures {
    measures: &[
        Measure {
            name: "centres",
            heading: "Centres",
            meaning: "the mean at the end",
            summary: Summary::Mean,
            of: |replay, seat| {
                replay.outcome().and_then(|end| end.placings.get(seat.index())).map_or(0, |own| own.score)
            },
        },
        Measure {
            name: "clock",
            heading: "Clock",
            meaning: "the share of games that nobody won outright",
            summary: Summary::Share,
            of: |replay, _| replay.outcome().is_some_and(|end| end.reason == "years").into(),
        },
    ],
    unequal_seats: Some(UnequalSeats { names: &Power::NAMES, board: |replay| replay.config["map"].to_string() }),
    dealings: crate::deeds::count,
    data: crate::data::TABLES,
    turning_points: &["centres_update", "power_eliminated", "civil_disorder"],
    ..Figures::NONE
};

const fn number(default: u32, range: RangeInclusive<u32>) -> OptionValue {
    let range = *range.start() as u64..=*range.end() as u64;
    OptionValue::Number { default: default as u64, range, most_on_a_server: None }
}

fn check_for_server(options: &Json) -> Result<(), String> {
    let [years, rounds] = ["years", "negotiation_rounds"].map(|name| options[name].as_u64().unwrap_or(0));
    match years.saturating_mul(rounds) {
        ..=MOST_ROUNDS_ON_A_SERVER => Ok(()),
        _ => Err(format!("`years` times `negotiation_rounds` is at most {MOST_ROUNDS_ON_A_SERVER}")),
    }
}

fn bot_prompt(options: &Json) -> Result<String, SetupError> {
    let Options { years, negotiation_rounds, promises, map, .. } =
        json::from_value(options).map_err(|error| SetupError(error.to_string()))?;
    let (task, game) = (include_str!("../assets/bot-prompt.md"), this_game(&map, years, negotiation_rounds, promises));
    let regions: Vec<String> = json!(map)["regions"].as_array().into_iter().flatten().map(Json::to_string).collect();
    let rules = if promises { Diplomacy::DESCRIPTOR.rules } else { RULES };
    Ok(format!(
        "{task}\n{BOT_FILE}\n{rules}\n## Your bot's games\n\n{game} Its regions are:\n\n```json\n[\n{}\n]\n```\n",
        regions.join(",\n")
    ))
}

fn json_line(replay: &Replay, Outcome { result, .. }: &Outcome) -> Json {
    json!({
        "seed": replay.seed, "reason": result["reason"], "year": result["year"], "winners": result["winners"],
        "faults": replay.fault_report(), "ranking": result["ranking"],
    })
}
