//! Capture the Flag, as the rest of Tiltyard knows it.

use std::time::Duration;

use serde_json::json;
use tiltyard_game::{
    Described, Descriptor, Figures, Game, GameOption, HouseCode, HousePlayer, Json, Measure, OptionValue, Replay, Seat,
    SetupError, Summary, Teams, json,
};

use crate::id::MAX_SAFE_INTEGER;
use crate::{Ctf, MAX_TEAM_SIZE, Options, Rules, Size};

const RULES: &str = include_str!("../text/rules.md");
const BOT_FILE: &str = include_str!("../text/bot-interface.md");

impl Described for Ctf {
    const DESCRIPTOR: &'static Descriptor = &Descriptor {
        name: Self::NAME,
        title: "Capture the Flag",
        rules_versions: Self::RULES_VERSIONS,
        options: OPTIONS,
        check_for_server: |_| Ok(()),
        sides: 2,
        teams: Some(Teams {
            names: ["west", "east"],
            max_size: MAX_TEAM_SIZE as u8,
            default_size: 2,
            first_size_field: "west_seats",
        }),
        real_time: true,
        default_deadline: Duration::from_secs(1),
        // The field, which everyone sees, gives it away.
        has_secret_seed: false,
        split_pot: None,
        house_players: HOUSE_PLAYERS,
        default_house: "squad",
        baseline: Some("still"),
        rules: RULES,
        bot_file: BOT_FILE,
        starter_bot: include_str!("../bots/starter.js"),
        python_starter_bot: Some(include_str!("../bots/starter.py")),
        bot_prompt,
        figures: FIGURES,
        json_line: |replay, outcome| json!({"seed": replay.seed, "result": outcome.result, "moves": replay.steps, "faults": replay.fault_report()}),
    };
}

const OPTIONS: &[GameOption] = &[
    GameOption {
        name: "width",
        aliases: &[],
        help: "The field's width, an odd number",
        value: OptionValue::Number {
            default: Size::DEFAULT.width() as u64,
            range: Size::SIDES,
            most_on_a_server: None,
        },
    },
    GameOption {
        name: "height",
        aliases: &[],
        help: "The field's height, an odd number",
        value: OptionValue::Number {
            default: Size::DEFAULT.height() as u64,
            range: Size::SIDES,
            most_on_a_server: None,
        },
    },
    GameOption {
        name: "max_ticks",
        aliases: &["maxTicks"],
        help: "The tick at which time runs out",
        value: OptionValue::Number {
            default: Options::USUAL_TICKS,
            range: 1..=Options::MOST_TICKS,
            most_on_a_server: Some(10_000),
        },
    },
    GameOption {
        name: "captures_to_win",
        aliases: &["capturesToWin"],
        help: "How many captures end the game",
        value: OptionValue::Number {
            default: Options::USUAL_CAPTURES,
            range: 1..=MAX_SAFE_INTEGER,
            most_on_a_server: None,
        },
    },
];

const HOUSE_PLAYERS: &[HousePlayer] = &[
    house("rusher", "Runs for the flag by the shortest safe route.", include_str!("../bots/rusher.js")),
    house("guard", "Stays at home and cuts off intruders.", include_str!("../bots/guard.js")),
    house("squad", "Shares out defending, raiding and rescuing.", include_str!("../bots/squad.js")),
    house("warden", "Keeps its flag safe, and traps intruders. Hard to beat.", include_str!("../bots/warden.js")),
    house("still", "Never moves.", include_str!("../bots/still.js")),
];

const fn house(id: &'static str, note: &'static str, source: &'static str) -> HousePlayer {
    HousePlayer { id, note, code: HouseCode::Script(source) }
}

const FIGURES: Figures = Figures {
    measures: &[
        Measure {
            name: "captures",
            heading: "Captures",
            meaning: "for and against",
            summary: Summary::ForAndAgainst,
            of: |replay, seat| team_total(replay, seat, "captures"),
        },
        Measure {
            name: "tags",
            heading: "Tags",
            meaning: "for and against",
            summary: Summary::ForAndAgainst,
            of: |replay, seat| team_total(replay, seat, "tags"),
        },
        Measure {
            name: "clock",
            heading: "Clock",
            meaning: "the share of games that ran out of time",
            summary: Summary::Share,
            of: |replay, _| {
                let scores = replay.outcome().into_iter().flat_map(|end| &end.placings).map(|placing| placing.score);
                (scores.max() < replay.config["captures_to_win"].as_u64()).into()
            },
        },
    ],
    when_scoreless: |rules| {
        Some(if rules == Rules::First.name() {
            "Most games ended without a capture, so tags decided them. Under ctf-1 a bot that sits on its flag cannot \
             lose it; under --rules ctf-2 it can."
        } else {
            "Most games ended without a capture, so pickups and tags decided them."
        })
    },
    data: crate::data::TABLES,
    turning_points: &["pickup", "capture", "tag"],
    ..Figures::NONE
};

fn team_total(replay: &Replay, seat: Seat, count: &str) -> u64 {
    let team = &replay.config["seats"][seat.index()]["team"];
    let agents = replay.outcome().and_then(|end| end.result["agents"].as_array()).into_iter().flatten();
    agents.filter(|agent| agent["team"] == *team).filter_map(|agent| agent[count].as_u64()).fold(0, u64::saturating_add)
}

/// It leaves out the wire, and a later version of the rules that the bot will not meet.
fn bot_prompt(options: &Json) -> Result<String, SetupError> {
    let Options { rules, .. } = json::from_value(options).map_err(|error| SetupError(error.to_string()))?;
    let (end, choice) = match rules {
        Rules::First => ("## The ctf-2 rules", ""),
        Rules::Second => {
            ("## On the wire", "Your bot will play under `ctf-2`, whose two changes come at the end of the rules.\n")
        }
    };
    let task = include_str!("../text/bot-task.md");
    Ok(format!("{task}{choice}\n{}{BOT_FILE}", RULES.split(end).next().unwrap_or(RULES)))
}
