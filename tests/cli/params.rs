use serde_json::{Value, json};

use crate::common::Yard;

const WALKER: &str = "module.exports = () => params.way ?? 'stay';\n";
const ONE_TICK: &str = "--size 1 --max-ticks 1 --json";

#[test]
fn each_variant_of_a_bot_gets_its_own_values_and_name() {
    let yard = Yard::new();
    yard.write("walker.js", WALKER);
    for runtime in ["node", "quickjs"] {
        let teams = "--west walker.js@way=up,walker.js --east south=walker.js@way=down,walker.js@way=left";
        let played = yard.run(&format!("match ctf {teams} --max-ticks 1 --json --runtime {runtime} --replay g.json"));
        assert_eq!(played.json()["moves"][0], "usdl");
        let replay: Value = serde_json::from_str(&yard.read("g.json")).unwrap();
        let seats = replay["seats"].as_array().unwrap().iter().map(|seat| json!([seat["name"], seat["params"]]));
        let expected = json!([
            ["walker@way=up", {"way": "up"}],
            ["walker", null],
            ["south", {"way": "down"}],
            ["walker@way=left", {"way": "left"}],
        ]);
        assert_eq!(seats.collect::<Value>(), expected);
    }
}

#[test]
fn a_program_finds_its_parameters_in_its_environment() {
    let yard = Yard::new();
    yard.write("echo.sh", r#"while read line; do echo "$TILTYARD_PARAMS"; done"#);
    let played = yard.run(&format!("match ctf --west 'exec:sh echo.sh@action=up' --east still {ONE_TICK}")).json();
    assert_eq!(played["moves"][0], "us");
}

#[test]
fn games_are_reused_only_for_the_same_values() {
    let yard = Yard::new();
    yard.write("walker.js", WALKER);
    let played = |way| {
        yard.run(&format!("tournament ctf w=walker.js@way={way} still --rounds 1 {ONE_TICK}")).json()["played"].clone()
    };
    assert_eq!(["up", "down", "up"].map(played), [2, 2, 0]);
}

#[test]
fn an_unknown_parameter_is_named_before_any_game() {
    let yard = Yard::new();
    yard.write("walker.js", WALKER);
    yard.run("match ctf --west walker.js@wya=up --east still").fails(2, &["no parameter wya", "did you mean way?"]);
    yard.run("tournament ctf walker.js@depth=2 still rusher").fails(2, &["walker: it has no parameter depth"]);
    yard.run("match ctf --west rusher@depth=2 --east still").fails(2, &["rusher: it has no parameter depth"]);
    yard.run("compare diplomacy tactician@depth=2 greedy").fails(2, &["only bots and programs"]);
    assert!(!yard.path("data/tiltyard.db").exists());
}
