use serde_json::json;

use crate::common::{Yard, assert_says, vectors};

#[test]
fn the_conformance_vectors_pass() {
    let answers =
        Yard::new().run("diplomacy adjudicate --map old-ring @/vectors/diplomacy-adjudication.jsonl").json_lines();
    let cases = vectors("diplomacy-adjudication");
    assert_eq!(answers.len(), cases.len());
    for (answer, case) in answers.iter().zip(cases) {
        assert_eq!(json!({"results": answer["results"], "units": answer["units"]}), case["expect"], "{}", case["name"]);
    }
}

#[test]
fn each_result_comes_with_its_reason() {
    let board = json!({"units": {"rhodes": 0, "MAR": 1, "MIR": 1}, "orders": [
        {"unit": "RHO", "type": "move", "to": "NAP"},
        {"unit": "MAR", "type": "move", "to": "NAP"},
        {"unit": "MIR", "type": "support", "target": "MAR", "to": "NAP"},
    ]});
    let answer = Yard::new().feed("diplomacy adjudicate", board.to_string()).json();
    assert_eq!(answer["reasons"]["RHO"], "bounced: MAR also moved there with strength 2");
}

#[test]
fn a_bad_line_is_named_and_the_rest_are_still_answered() {
    let table = [
        (r#"{"units": {"RHOO": 0}, "orders": []}"#, r#"units: unknown region "RHOO"; the nearest name is RHO"#),
        (r#"{"units": {"RHO": 5}, "orders": []}"#, "a seat from 0 to 4, not 5"),
        (r#"{"units": {"RHO": 0, "Rhodes": 1}, "orders": []}"#, "RHO is listed twice"),
        (r#"{"units": {}, "orders": [{"unit": "RHO", "type": "hold"}]}"#, "there is no unit in RHO"),
        (r#"{"units": {}}"#, "missing field `orders`"),
        ("7", "expected an object with"),
    ];
    for (line, expected) in table {
        let input = format!("{line}\n{}\n", json!({"units": {"RHO": 0}, "orders": []}));
        let ran = Yard::new().feed("diplomacy adjudicate", input).fails(1, &["line 1", expected]);
        assert_says(ran.stdout.lines().nth(1).unwrap(), &[r#""results":{"RHO":"ok"}"#]);
    }
}
