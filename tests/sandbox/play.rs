//! What bots are given, what users are told, and that a busy machine changes neither.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::{Value, json};
use tiltyard_ctf::{Ctf, Direction, Options};
use tiltyard_game::{Game, Lineup, Match, PlayerInfo, PlayerKind, json};

use crate::IDLE;
use crate::common::{Yard, assert_says};

/// Moves by a hash of its whole state, mostly towards the other side, and then spoils the state.
const HASHER: &str = "module.exports = (state) => {
  const hash = [...JSON.stringify(state)].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65521, 0);
  const onwards = (state.team === 'west') !== state.you.carrying ? 'right' : 'left';
  const spoil = (object) => { for (const key in object) object[key] = typeof object[key] === 'object' ? spoil(object[key]) : 0 };
  spoil(state);
  return ['up', 'down', 'left', 'right'][hash % 6] ?? onwards;
};";

const PYTHON_HASHER: &str = "import json
def spoil(value):
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, (dict, list)): spoil(inner)
    value.clear()
def move(state):
    hash = 0
    for letter in json.dumps(state, separators=(',', ':')).encode(): hash = (hash * 31 + letter) % 65521
    onwards = 'right' if (state['team'] == 'west') != state['you']['carrying'] else 'left'
    spoil(state)
    return ['up', 'down', 'left', 'right', onwards, onwards][hash % 6]
";

fn hashers_move(state: &Value) -> Direction {
    let hash = json::to_string(state).bytes().fold(0, |sum, byte| (sum * 31 + usize::from(byte)) % 65521);
    let is_eastward = (state["team"] == "west") != (state["you"]["carrying"] == true);
    let onwards = if is_eastward { Direction::Right } else { Direction::Left };
    Direction::ALL[..4].get(hash % 6).copied().unwrap_or(onwards)
}

#[test]
fn the_state_that_a_bot_gets_is_the_engines_own_key_for_key() {
    let options = Options {
        west_seats: Some(4),
        width: 11,
        height: 9,
        max_ticks: 300,
        captures_to_win: 50,
        ..Options::default()
    };
    let config = Ctf::configure(&options, &Lineup::new(vec!["hasher".into(); 7], 3, 0));
    let players = vec![PlayerInfo::new("hasher", PlayerKind::Bot); 7];
    let mut game = Match::<Ctf>::start(&config.unwrap(), 3, players).unwrap();
    let mut seen = String::new();
    while game.outcome().is_none() {
        let states: Vec<_> = game.turns().iter().map(|turn| (turn.seat, json!(turn.view))).collect();
        for (seat, state) in states {
            game.answer(seat, hashers_move(&state));
            seen += &state.to_string();
        }
        game.advance();
    }
    assert_says(&seen, &["\"x\":null", "\"jailed\":true", "\"carrying\":true", "\"captures\":1"]);

    let yard = Yard::new();
    yard.write("hasher.js", HASHER);
    yard.write("hasher.py", PYTHON_HASHER);
    for (file, runtime) in [("hasher.js", "node"), ("hasher.js", "quickjs"), ("hasher.py", "auto")] {
        let [west, east] = [4, 3].map(|size| vec![file; size].join(","));
        let options = format!("--width 11 --height 9 --max-ticks 300 --captures-to-win 50 --runtime {runtime}");
        let played = yard.run(&format!("match ctf --west {west} --east {east} --seed 3 {options} --json")).json();
        assert_eq!(played["moves"], json!(game.replay().unwrap().steps), "{runtime}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn eight_jobs_beside_busy_loops_give_the_same_moves_and_faults_as_one() {
    let yard = Yard::new();
    // It throws now and then, and one seat hangs. Its long moves are well in time, but not if they wait for a core.
    yard.write(
        "moody.js",
        "module.exports = ({ tick, you }) => {
          if (Math.random() < 0.05) throw new Error('not now');
          while (you.id === 'w2' && tick === 12);
          for (let i = 0, sum = 0; tick === 5 && i < 1e7; i++) sum += i;
          return ['up', 'down', 'left', 'right'][Math.floor(Math.random() * 4)];
        };",
    );
    let games = |jobs| {
        let sides = "--west moody.js --east @/bots/workload/dice.js";
        yard.run(&format!("match ctf {sides} --seed 1 --games 8 --max-ticks 30 --jobs {jobs} --json")).ok()
    };
    let alone = games(1);
    assert_says(&alone, &["\"timeout\"", "\"exception\""]);

    struct Stop<'a>(&'a AtomicBool);
    impl Drop for Stop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
    let stopped = AtomicBool::new(false);
    let crowded = thread::scope(|scope| {
        let _stop = Stop(&stopped);
        for _ in 0..2 {
            scope.spawn(|| {
                while !stopped.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        games(8)
    });
    assert_eq!(crowded, alone);
}

#[test]
fn the_normal_output_names_the_seat_the_cause_the_line_and_the_mend() {
    let ran = Yard::new().run(&format!("match ctf --west {IDLE} --east @/bots/troubled/needs-require.js --size 1"));
    assert_says(&ran.ok(), &["e1", "needs-require.js:1", "require is not defined", "remove `require`"]);
}

#[test]
fn a_bot_that_wins_without_loading_is_said_to_have_failed() {
    let yard = Yard::new();
    yard.write("charger.js", "module.exports = () => 'left';");
    let said = yard.run("match ctf --west @/bots/troubled/cut-short.js --east charger.js --size 1 --seed 1").ok();
    let result = said.lines().find(|line| line.contains("West") && line.contains("tags")).unwrap_or_default();
    assert!(result.contains("failed to load"), "{said}");
}

#[test]
fn a_diplomacy_bot_gets_the_turn_and_returns_action_fields() {
    let yard = Yard::new();
    yard.write(
        "talker.js",
        "module.exports = (turn) => {
          if (turn.type !== 'your_turn' || !turn.visible_state || turn.legal_actions.length === 0) return null;
          if (!self.hasErred) return (self.hasErred = { action: 'surrender' });
          return JSON.stringify(turn.legal_actions).includes('\"orders\"') ? { action: 'orders', orders: [] } : { action: 'pass' };
        };",
    );
    for runtime in ["node", "quickjs"] {
        let players = "talker.js talker.js random random random";
        let game = yard.run(&format!("match diplomacy {players} --years 2 --seed 1 --runtime {runtime} --json")).json();
        let faults = game["faults"].as_array().unwrap();
        assert_eq!(faults.len(), 2, "{faults:?}");
        for fault in faults {
            assert_eq!((&fault["kind"], &fault["count"]), (&json!("invalid"), &json!(1)));
            assert_says(fault["message"].as_str().unwrap(), &["talker.js", "surrender"]);
        }
    }
}
