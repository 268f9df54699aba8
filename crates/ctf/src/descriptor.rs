//! Capture the Flag, as the rest of Tiltyard knows it.

use std::time::Duration;

use serde_json::json;
use tiltyard_game::{Described, Descriptor, Game, GameOption, HouseCode, HousePlayer, OptionValue, Teams};

use crate::id::MAX_SAFE_INTEGER;
use crate::{Ctf, MAX_TEAM_SIZE, Options, Size};

const RULES: &str = include_str!("../text/rules.md");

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
        rules: RULES,
        starter_bot: include_str!("../bots/starter.js"),
        bot_prompt,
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
];

const fn house(id: &'static str, note: &'static str, source: &'static str) -> HousePlayer {
    HousePlayer { id, note, code: HouseCode::Script(source) }
}

fn bot_prompt() -> String {
    let rules = RULES.split_once("## On the wire").map_or(RULES, |(for_bots, _)| for_bots);
    format!("{}\n{rules}{}", include_str!("../text/bot-task.md"), include_str!("../text/bot-interface.md"))
}
