//! Nim: two players take sticks from a heap in turn. Under `nim-1` whoever takes the last wins, and under `nim-2` loses.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tiltyard_game::script::Scripted;
use tiltyard_game::*;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Rules {
    #[default]
    #[serde(rename = "nim-1")]
    LastWins,
    #[serde(rename = "nim-2")]
    LastLoses,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Heap {
    rules: Rules,
    sticks: u64,
}

impl Default for Heap {
    fn default() -> Self {
        Self { rules: Rules::default(), sticks: 21 }
    }
}

#[derive(Clone)]
pub struct Nim {
    heap: Heap,
    to_move: u8,
}

impl Game for Nim {
    const NAME: &'static str = "nim";
    const RULES_VERSIONS: &'static [&'static str] = &["nim-1", "nim-2"];
    const CLOCK: Clock = Clock::TurnId;

    type Options = Heap;
    type Config = Heap;
    type View = Heap;
    type Action = u64;
    /// How many were taken.
    type Event = u64;

    fn configure(options: &Heap, _: &Lineup) -> Result<Heap, SetupError> {
        Ok(options.clone())
    }

    fn options(heap: &Heap) -> Heap {
        heap.clone()
    }

    fn start(heap: &Heap, _: u64) -> Result<(Self, Vec<u64>), SetupError> {
        match heap.sticks {
            1..=99 => Ok((Self { heap: heap.clone(), to_move: 0 }, Vec::new())),
            _ => Err(SetupError("a heap has 1 to 99 sticks".into())),
        }
    }

    fn rules_version(&self) -> &'static str {
        Self::RULES_VERSIONS[self.heap.rules as usize]
    }

    fn seat_ids(&self) -> Vec<Json> {
        vec![json!(0), json!(1)]
    }

    fn status(&self) -> Status {
        if self.heap.sticks > 0 {
            return Status::Waiting(SeatSet::only(Seat(self.to_move)));
        }
        let winner = self.to_move ^ u8::from(self.heap.rules == Rules::LastWins);
        let placings = [0, 1].map(|seat| Placing { rank: 1 + u8::from(seat != winner), score: 0 }).into();
        Status::Over(Outcome { reason: "empty".into(), placings, result: json!({"winner": winner}) })
    }

    fn view(&self, _: Seat) -> Heap {
        self.heap.clone()
    }

    fn legal_actions(heap: &Heap) -> Json {
        (1..=heap.sticks.min(3)).map(|count| Self::wire(heap, &count)).collect()
    }

    fn parse(heap: &Heap, wire: &Json) -> Result<u64, Illegal> {
        let count = wire["count"].as_u64().filter(|count| (1..=heap.sticks.min(3)).contains(count));
        count.ok_or_else(|| Illegal("take 1 to 3 of the sticks that are left".into()))
    }

    fn wire(_: &Heap, count: &u64) -> Json {
        json!({"action": "take", "count": count})
    }

    fn step(&mut self, actions: &Step<Self>) -> Vec<u64> {
        let count = actions[0].1.unwrap_or(1);
        (self.heap.sticks, self.to_move) = (self.heap.sticks - count, 1 - self.to_move);
        vec![count]
    }

    fn digest(&self, checksum: &mut Checksum) {
        checksum.add(self.heap.sticks);
    }

    fn audience(_: &u64) -> Audience {
        Audience::Everyone
    }

    fn announce(&self, count: &u64) -> (&'static str, Json) {
        ("taken", json!(count))
    }

    fn narrate(&self, count: &u64) -> Option<String> {
        Some(format!("{count} taken."))
    }

    fn headline(&self) -> String {
        format!("{} sticks are left.", self.heap.sticks)
    }

    fn scene(&self) -> impl Serialize {}

    fn frame(&self) -> impl Serialize {
        self.heap.sticks
    }
}

impl Scripted for Nim {
    const DEADLINE: Duration = Duration::from_secs(5);

    fn rehearsal(_: &Heap) -> (Heap, usize) {
        (Heap::default(), 2)
    }
}

const TIMID: &str = "module.exports = (turn) => turn.legal_actions[0];";
const PERFECT: &str = "module.exports = ({ visible_state: { rules, sticks } }) =>
    ({ action: 'take', count: (sticks - (rules === 'nim-2')) % 4 || 1 });";

impl Described for Nim {
    const DESCRIPTOR: &'static Descriptor = &Descriptor {
        name: Self::NAME,
        title: "Nim",
        rules_versions: Self::RULES_VERSIONS,
        options: &[GameOption {
            name: "sticks",
            aliases: &[],
            help: "The size of the heap",
            value: OptionValue::Number { default: 21, range: 1..=99, most_on_a_server: Some(50) },
        }],
        check_for_server: |_| Ok(()),
        sides: 2,
        teams: None,
        real_time: false,
        default_deadline: Self::DEADLINE,
        has_secret_seed: false,
        split_pot: None,
        house_players: &[
            HousePlayer { id: "timid", note: "Takes one.", code: HouseCode::Script(TIMID) },
            HousePlayer { id: "perfect", note: "Leaves a multiple of four.", code: HouseCode::Script(PERFECT) },
        ],
        default_house: "timid",
        rules: "# Nim",
        bot_file: "# The bot file",
        starter_bot: TIMID,
        python_starter_bot: None,
        bot_prompt: |_| Ok("Write a bot for Nim.".into()),
        baseline: None,
        figures: tiltyard_game::Figures::NONE,
        json_line: |_, outcome| outcome.result.clone(),
    };
}
