//! The whole round robin against the workload bots is a benchmark. This is what it rests on.

use crate::common::Yard;

#[test]
fn warden_beats_a_raider_and_a_defender_and_concedes_no_capture() {
    let yard = Yard::new();
    for (opponent, size) in [("typed", 2), ("dice", 4)] {
        let teams = format!("--west warden --east @/bots/workload/{opponent}.js --size {size}");
        let games = yard.run(&format!("match ctf {teams} --seed 1 --swap --jobs 2 --json")).json_lines();
        assert_eq!(games.len(), 2);
        for (game, (ours, theirs)) in games.iter().zip([("west", "east"), ("east", "west")]) {
            assert!(game["result"]["winner"] == ours && game["result"]["score"][theirs] == 0, "{}", game["result"]);
            assert_eq!(game["faults"], serde_json::json!([]));
        }
    }
}

#[test]
fn warden_passes_the_compatibility_check() {
    Yard::new().run(&format!("bot check {}/crates/ctf/bots/warden.js", env!("CARGO_MANIFEST_DIR"))).ok();
}
