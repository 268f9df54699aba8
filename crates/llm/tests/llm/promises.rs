//! Formal promises, as models make them and are told of them.

use serde_json::json;
use tiltyard_diplomacy::Options;
use tiltyard_llm::Models;

use crate::stand_in::{FORMATS, Reply, StandIn};
use crate::table::{AMPLE, model, play, player, settings, start_with, take_turn};

fn options() -> Options {
    Options { years: 2, negotiation_rounds: 1, promises: true, ..Options::default() }
}

#[test]
fn promises_are_read_however_they_are_spelt() {
    let (peace, stay_out) = (json!({"kind": "peace"}), json!({"kind": "stay_out", "region": "NAP"}));
    let cases = [
        (json!([peace, stay_out]), json!([peace, stay_out])),
        (json!("Peace"), json!([peace])),
        (json!({"type": "Stay out", "region": "nap", "reason": "It is theirs."}), json!([stay_out])),
        (json!([{"kind": "support", "target": "RHO", "to": null}]), json!([{"kind": "support", "target": "RHO"}])),
        (json!([]), json!(null)),
    ];
    let reply = |promises| Reply::text(json!({"action": "broadcast", "message": "So.", "promises": promises}));
    let server = StandIn::saying(cases.iter().map(|(said, _)| reply(said)));
    let models = Models::new(settings(&server));
    for (said, played) in &cases {
        let turned = take_turn(&start_with(&options()), player(models.clone(), model(FORMATS[0]), AMPLE)).unwrap();
        assert_eq!((&turned.played["promises"], turned.faults), (played, vec![]), "{said}");
    }
}

#[test]
fn only_the_two_powers_are_told_of_a_promise_and_its_verdict() {
    let server = StandIn::start(|request| match (request.power(), request.wants_orders()) {
        ("Red", false) => Reply::text(json!({"action": "send", "recipient": "Blue", "message": "Yours.",
            "promises": [{"kind": "stay_out", "region": "NAP"}]})),
        ("Red", true) => Reply::text(json!([{"unit": "RAV", "type": "support", "target": "RHO"}])),
        _ => request.idle(),
    });
    play(start_with(&options()), &Models::new(settings(&server)), FORMATS[0]).unwrap();
    let requests = server.requests();
    assert!(requests[0].system.contains("## Promises") && requests[0].schema["properties"]["promises"].is_object());
    assert!(requests[1].prompt.contains("This year's promises:\n- Red promised you to stay out of NAP.\n"));
    assert!(requests[11].prompt.contains(
        "- Red has kept 1 and broken 0.\n\nLast year's promises:\n- Red promised you to stay out of NAP: kept.\n"
    ));
    for request in &requests {
        let is_party = ["Red", "Blue"].contains(&request.power());
        assert!(is_party || !request.prompt.contains("stay out"), "{}", request.prompt);
    }
}
