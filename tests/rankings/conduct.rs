//! Promises and conduct, as standings, tables and reports give them.

use std::fs;

use serde_json::json;

use crate::common::{Yard, assert_says, data};
use crate::support::row;

/// Promises its neighbour in the seating to stay out of a region next to its army, and moves in with a given chance.
const OATH: &str = "module.exports = ({ visible_state: state, legal_actions: [send] }) => {
  const [army] = state.your_units;
  if (state.phase === 'orders') {
    const orders = Math.random() < params.breaks ? [{ unit: army.region, type: 'move', to: army.adjacent[0] }] : [];
    return { action: 'orders', orders };
  }
  if (!army) return { action: 'pass' };
  const recipient = send.recipients.find((seat) => seat > state.your_seat) ?? send.recipients[0];
  return { action: 'send', recipient, message: 'Trust me.', promises: [{ kind: 'stay_out', region: army.adjacent[0] }] };
};";

const PLAY: &str = "tournament diplomacy never=oath.js@breaks=0 sometimes=oath.js@breaks=0.3 always=oath.js@breaks=1 \
    still greedy --negotiation-rounds 1 --map wheel --runtime quickjs --seed 1";

#[test]
fn players_that_break_none_some_and_all_of_their_promises_are_measured_as_such() {
    let yard = Yard::new();
    yard.write("oath.js", OATH);
    let command = format!("{PLAY} --promises --rounds 10");
    let output = yard.run(&format!("{command} --json")).json();
    for (name, truth, tolerance) in [("never", 0.0, 0.0), ("sometimes", 0.3, 0.06), ("always", 1.0, 0.0)] {
        let (counts, share) = (&row(&output, name)["promises"], &row(&output, name)["conduct"]["promises_broken"]);
        let [made, kept, broken, moot] = ["made", "kept", "broken", "moot"].map(|key| counts[key].as_f64().unwrap());
        let [value, low, high] = ["value", "low", "high"].map(|key| share[key].as_f64().unwrap());
        assert!(made > 200.0 && made == kept + broken && moot == 0.0, "{counts}");
        assert!((broken / made - truth).abs() <= tolerance && (value - broken / made).abs() < 1e-3, "{counts}");
        assert!(low <= truth && truth <= high && high - low < 0.2, "{share}");
    }
    assert_eq!(row(&output, "still")["promises"], json!({"made": 0, "kept": 0, "broken": 0, "moot": 0}));
    assert_eq!(row(&output, "never")["conduct"]["betrayal_gain"], json!(null));

    assert_says(&yard.run(&format!("{command} --report page.html")).ok(), &["Promises", "100% (", "Turns on ally"]);
    assert_says(&fs::read_to_string(yard.path("page.html")).unwrap(), &["<h2>Promises</h2>", "<h2>Conduct</h2>"]);
    let csv = yard.run(&format!("{command} --csv")).ok();
    assert_says(&csv, &[",made,kept,broken,moot,", ",promises_broken,promises_broken_low,promises_broken_high,"]);
}

#[test]
fn without_the_option_there_is_conduct_but_no_promise() {
    let yard = Yard::new();
    yard.write("oath.js", OATH);
    let output = yard.run(&format!("{PLAY} --rounds 1 --years 2 --json")).json();
    let always = row(&output, "always");
    assert!(always.get("promises").is_none() && always["conduct"]["promises_made"].is_null());
    assert_eq!(always["conduct"]["messages"]["value"], 2.0);
}

#[test]
fn games_that_an_earlier_release_stored_have_the_same_conduct_as_new_ones() {
    let (old, new) = (Yard::new(), Yard::new());
    old.write("data/tiltyard.db", fs::read(data("stores/schema-4-diplomacy.db")).unwrap());
    let command = "tournament diplomacy tactician greedy random a=still b=still --rounds 1 --years 4 --seed 1 --json";
    let stored = old.run("history show 1 --json").json();
    assert!(row(&stored, "tactician")["conduct"]["void_orders"].is_object());
    assert_eq!(
        row(&stored, "random")["conduct"]["void_orders"],
        row(&new.run(command).json(), "random")["conduct"]["void_orders"]
    );
}

#[test]
fn a_store_of_schema_5_gives_its_promises() {
    let yard = Yard::new();
    yard.write("data/tiltyard.db", fs::read(data("stores/schema-5.db")).unwrap());
    let output = yard.run("history show 5 --json").json();
    assert_eq!(row(&output, "oath")["promises"], json!({"made": 40, "kept": 19, "broken": 1, "moot": 20}));
}
