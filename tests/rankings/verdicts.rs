//! What must not sway a rating or a verdict: broken players, repeated games and names.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::common::{Yard, assert_says};
use crate::support::{SMALL, column, row};

fn yard_with_broken_bots() -> Yard {
    let yard = Yard::new();
    yard.write("broken.js", "module.exports = () => { throw new Error('broken'); };");
    yard.write("retired.js", "module.exports = ({ tick }) => { while (tick > 1); return 'stay'; };");
    yard.write("halting.js", "module.exports = ({ tick }) => (tick % 2 ? 'stay' : 'nonsense');");
    yard.write("still.js", "module.exports = () => 'stay';");
    yard
}

#[test]
fn a_side_that_loses_more_than_half_its_turns_is_last_whatever_the_result() {
    let yard = yard_with_broken_bots();
    let output = yard.run(&format!("tournament ctf broken.js retired.js halting.js {SMALL} --rounds 1 --json")).json();
    let record =
        |name| ["wins", "draws", "losses", "faults", "forfeits"].map(|figure| row(&output, name)[figure].clone());
    assert_eq!(record("halting"), [4, 0, 0, 80, 0]);
    assert_eq!(record("broken"), [0, 2, 2, 160, 4]);
    assert_eq!(record("retired"), [0, 2, 2, 152, 4]);
    let games = yard.run("history games 1 --json").json_lines();
    assert!(games.iter().all(|game| game["sides"][0]["rank"] == 1 && game["sides"][1]["rank"] == 1));
    assert_says(&yard.run(&format!("match ctf --west broken.js --east still.js {SMALL}")).ok(), &["draw", "forfeit"]);
}

#[test]
fn the_turns_that_civil_disorder_takes_away_are_lost_too() {
    let yard = Yard::new();
    let hold = "phase === 'orders' ? { action: 'orders', orders: [] } : { action: 'pass' }";
    yard.write("hold.js", format!("module.exports = ({{ visible_state: {{ phase }} }}) => {hold};"));
    yard.write(
        "tired.js",
        format!("module.exports = ({{ visible_state: {{ phase, year }} }}) => year > 4 ? null : {hold};"),
    );
    yard.run("match diplomacy tired.js hold.js hold.js hold.js hold.js --replay game.json").ok();
    let replay: Value = yard.read("game.json").parse().unwrap();
    let seat = replay["faults"][0]["seat"].as_u64().unwrap() as usize;
    assert_eq!(replay["attendance"][seat], json!({"turns": 30, "lost": 18, "forfeit": true}));
}

#[test]
fn a_broken_player_is_worse_and_draws_alone_decide_nothing() {
    let yard = yard_with_broken_bots();
    let compare = |players: &str| yard.run(&format!("compare ctf {players} --size 1 --max-ticks 5 --json")).json();
    assert_eq!(compare("broken.js still.js")["verdict"], "worse");
    for players in ["still.js guard", "broken.js other=broken.js"] {
        let answer = compare(players);
        assert_eq!((&answer["verdict"], &answer["decided"]), (&json!("undecided"), &json!(0)));
        assert_says(answer["sentence"].as_str().unwrap(), &["No game was decided"]);
    }
}

/// Each army goes where a sum of the year, its place and `habit` says.
fn without_dice(habit: usize) -> String {
    format!(
        "module.exports = ({{ visible_state: {{ phase, year, units, map, your_seat }} }}) => {{
           if (phase !== 'orders') return {{ action: 'pass' }};
           const own = map.regions.filter(({{ id }}) => units[id] === your_seat);
           const move = ({{ id, adj }}, index) => ({{ unit: id, type: 'move', to: adj[({habit} * year + index) % adj.length] }});
           return {{ action: 'orders', orders: own.map(move) }};
         }};"
    )
}

const QUICK: &str = "--years 3 --negotiation-rounds 0 --runtime quickjs --json";

fn yard_without_dice() -> Yard {
    let yard = Yard::new();
    (0..5).for_each(|habit| yard.write(&format!("{habit}.js"), without_dice(habit)));
    yard
}

#[test]
fn names_do_not_change_a_diplomacy_ranking() {
    let (yard, mut names, mut rng) = (yard_without_dice(), ["a", "b", "c", "d", "e"], ChaCha8Rng::seed_from_u64(1));
    let mut rank = |_| {
        names.shuffle(&mut rng);
        let entrants: Vec<_> = names.iter().enumerate().map(|(habit, name)| format!("{name}={habit}.js")).collect();
        let output = yard.run(&format!("tournament diplomacy {} --rounds 2 {QUICK}", entrants.join(" "))).json();
        assert_eq!(column(&output, "faults"), [0; 5]);
        names.map(|name| ["rating", "low", "high"].map(|figure| row(&output, name)[figure].clone()))
    };
    let rankings: Vec<_> = (0..4).map(&mut rank).collect();
    assert!(rankings.iter().all(|ranking| *ranking == rankings[0]), "{rankings:?}");
}

#[test]
fn identical_games_count_once() {
    let yard = yard_without_dice();
    let answer = yard.run(&format!("compare diplomacy 0.js 1.js --field 2.js {QUICK}")).json();
    assert_says(answer["sentence"].as_str().unwrap(), &["after 10 different games"]);

    let entrants = "0.js 1.js 2.js 3.js 4.js";
    let [all, more] =
        [24, 30].map(|rounds| yard.run(&format!("tournament diplomacy {entrants} --rounds {rounds} {QUICK}")).json());
    assert_eq!(json!([all["repeats"], more["repeats"], more["games"]]), json!([0, 30, 150]));
    assert_eq!(column(&all, "low"), column(&more, "low"));
}
