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
fn under_the_second_rules_warden_beats_every_camper() {
    let campers = ["hedge", "fence", "wall", "pouncer", "sentry"].map(|name| format!("@/bots/campers/{name}.js"));
    for (camper, size) in
        campers.iter().map(String::as_str).chain(["still"]).flat_map(|camper| [(camper, 2), (camper, 4)])
    {
        let game = Yard::new()
            .run(&format!("match ctf --west warden --east {camper} --size {size} --seed 1 --rules ctf-2 --json"))
            .json();
        assert!(
            game["result"]["winner"] == "west" && game["faults"] == serde_json::json!([]),
            "{camper}: {}",
            game["result"]
        );
    }
}

#[test]
fn warden_passes_the_compatibility_check() {
    for rules in ["ctf-1", "ctf-2"] {
        Yard::new().run(&format!("bot check warden --rules {rules}")).ok();
    }
}
