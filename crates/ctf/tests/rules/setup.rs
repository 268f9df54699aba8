use serde_json::json;
use tiltyard_game::{Json, json};

fn simulate(script: &Json) -> Result<Json, String> {
    tiltyard_ctf::simulate(json::from_value(script).map_err(|error| error.to_string())?).map_err(|error| error.0)
}

#[test]
fn bad_setups_name_the_cause() {
    let seat = |id: Json, team| json!({"id": id, "team": team});
    let pair = json!([seat(json!("w"), "west"), seat(json!("e"), "east")]);
    let against_east = |ids: &[Json]| json!({"seats": ids.iter().map(|id| seat(id.clone(), "west")).chain([pair[1].clone()]).collect::<Vec<_>>()});
    let table = [
        (json!({"seats": pair, "options": {"width": 32}}), "width must be an odd number from 9 to 201, not 32"),
        (json!({"seats": pair, "options": {"height": 7}}), "height must be an odd number"),
        (json!({"seats": pair, "options": {"width": 203}}), "not 203"),
        (json!({"seats": pair, "options": {"width": -9}}), "options.width: expected a positive whole number"),
        (json!({"seats": pair, "options": {"maxTicks": 0}}), "the tick limit must be from 1"),
        (json!({"seats": pair, "options": {"max_ticks": 5}}), "unknown field `max_ticks`"),
        (json!({"seats": pair, "moves": ["ud", "u"]}), "moves[1]: expected one letter for each of the 2 seats"),
        (json!({"seats": pair, "moves": ["ux"]}), "moves[0]: 'x' is not a move"),
        (against_east(&[1, 2, 3, 4, 5].map(Json::from)), "West has 5 seats"),
        (against_east(&[]), "West has 0 seats"),
        (against_east(&[json!(1), json!("1")]), r#"the ids 1 (seats[0]) and "1" (seats[1]) collide"#),
        (against_east(&[json!("")]), "seats[0].id: an id is a string that is not empty"),
        (against_east(&[json!(1.5)]), "not 1.5"),
        (against_east(&[json!(1_u64 << 53)]), "safe integer"),
    ];
    for (script, words) in table {
        let error = simulate(&script).unwrap_err();
        assert!(error.contains(words), "{error:?} should say {words:?}");
    }
}

#[test]
fn options_and_names_have_defaults() {
    let answer = simulate(&json!({"seats": [{"id": 0, "team": "west"}, {"id": 3.0, "team": "east"}]})).unwrap();
    let state = &answer["state"];
    assert_eq!([&state["width"], &state["height"], &state["maxTicks"], &state["capturesToWin"]], [33, 21, 1200, 3]);
    assert_eq!((&state["you"]["name"], &state["enemies"][0]["id"]), (&json!("0"), &json!(3)));
}
