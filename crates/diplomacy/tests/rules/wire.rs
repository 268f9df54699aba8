//! What goes over the wire: views, events, and the errors that bad moves get.

use serde_json::{Value as Json, json};
use tiltyard_diplomacy::{Diplomacy, Options, RULES, View};
use tiltyard_game::{Game, Match, Refusal, Seat, Viewer};

use crate::properties::{play, start};

fn at_orders() -> Match<Diplomacy> {
    start(&Options { negotiation_rounds: 0, ..Options::default() })
}

fn orders(list: Json) -> Json {
    json!({"action": "orders", "orders": list})
}

/// One year with a message of each kind, a miss of each kind, and a capture.
fn eventful_year() -> Match<Diplomacy> {
    let mut game = start(&Options { negotiation_rounds: 1, ..Options::default() });
    let moves = [
        Some(json!({"action": "send", "recipient": 1, "message": "Naples is mine."})),
        Some(json!({"action": "broadcast", "message": "Hello."})),
        None,
        Some(json!({"action": "send", "recipient": 4, "message": "Not for Red."})),
        Some(json!({"action": "pass"})),
        Some(orders(json!([{"unit": "RHO", "type": "move", "to": "NAP"}]))),
        None,
    ];
    moves.iter().for_each(|wire| play(&mut game, wire.as_ref()));
    (0..3).for_each(|_| play(&mut game, Some(&orders(json!([])))));
    game
}

#[test]
fn visible_state_has_exactly_the_fields_of_the_rules() {
    let mut state = json!(eventful_year().turns()[0].view);
    assert_eq!(state["map"].take(), serde_json::from_str::<Json>(include_str!("../../assets/ring.json")).unwrap());
    for list in ["/powers", "/last_year/results", "/your_units"] {
        state.pointer_mut(list).unwrap().as_array_mut().unwrap().truncate(1);
    }
    state["last_year"]["orders"].as_object_mut().unwrap().retain(|seat, _| seat == "0");
    let advance = json!({"unit": "RHO", "type": "move", "to": "NAP"});
    let homes = json!({"RHO": 0, "RAV": 0, "BRE": 1, "BER": 1, "GEN": 2, "GHE": 2, "YOR": 3, "YPR": 3, "VIE": 4, "VAL": 4, "NAP": 0});
    let mut owners = homes.clone();
    ["NAN", "NAR", "NIC"].into_iter().for_each(|centre| owners[centre] = Json::Null);
    let expected = json!({
        "game": "diplomacy", "rules_version": "diplomacy-0.2", "map": null,
        "year": 2, "years_total": 10, "phase": "negotiation", "your_seat": 0, "your_power": "Red",
        "your_units": [{"region": "RHO", "adjacent": ["RAV", "VAL", "NAP"]}], "your_centres": ["RHO", "RAV", "NAP"],
        "your_orders": null, "units": homes, "owners": owners,
        "powers": [{
            "seat": 0, "name": "player 0", "power": "Red", "centres": ["RHO", "RAV", "NAP"],
            "units": ["RHO", "RAV", "NAP"], "eliminated": false, "civil_disorder": false,
        }],
        "messages": [
            {"year": 1, "from": 0, "to": 1, "text": "Naples is mine."},
            {"year": 1, "from": 1, "to": null, "text": "Hello."},
        ],
        "last_year": {
            "year": 1, "orders": {"0": [advance, {"unit": "RAV", "type": "hold"}]},
            "results": [{"seat": 0, "order": advance, "result": "ok", "strength": 1}],
            "built": {"0": ["RHO"]}, "disbanded": {},
        },
        "limits": {
            "win_centres": 8, "negotiation_rounds": 1, "max_missed_orders": 3, "turn_deadline_ms": 10_000,
            "max_message_chars": 280,
        },
        "turn": {"turn": 1, "seat": 0, "phase": "negotiation"},
    });
    assert_eq!(state, expected);
}

#[test]
fn legal_actions_are_those_of_the_rules() {
    let legal = |game: Match<Diplomacy>| Diplomacy::legal_actions(&game.turns()[0].view);
    let talk = json!([
        {"action": "send", "recipients": [1, 2, 3, 4], "max_message_chars": 280},
        {"action": "broadcast", "max_message_chars": 280},
        {"action": "pass"},
    ]);
    assert_eq!(legal(start(&Options::default())), talk);
    let units =
        json!([{"unit": "RHO", "adjacent": ["RAV", "VAL", "NAP"]}, {"unit": "RAV", "adjacent": ["RHO", "BRE", "NAP"]}]);
    assert_eq!(legal(at_orders()), json!([{"action": "orders", "units": units, "types": ["hold", "move", "support"]}]));
}

#[test]
fn each_viewer_gets_its_own_events_in_order() {
    let game = eventful_year();
    let names = |viewer| game.events_since(0, viewer).into_iter().map(|seen| seen.event).collect::<Vec<_>>().join(" ");
    let story = |message: &str, red: &str, blue: &str| {
        format!(
            "board year_start {message}message action timeout action orders_open {red}orders_submitted \
             {blue}{}orders_revealed adjudication centres_update year_start",
            "orders_submitted ".repeat(4)
        )
    };
    assert_eq!(names(Viewer::Spectator), story("", "", ""));
    assert_eq!(names(Viewer::Seat(Seat(0))), story("message_private ", "action_private ", ""));
    assert_eq!(names(Viewer::Seat(Seat(1))), story("message_private ", "", "timeout_private "));
}

#[test]
fn the_rules_page_names_every_field_of_the_state_and_of_each_event() {
    let game = eventful_year();
    for field in json!(game.turns()[0].view).as_object().unwrap().keys() {
        assert!(RULES.contains(&format!("`{field}`")), "{field}");
    }
    for seen in game.into_events() {
        let row = RULES.lines().rfind(|line| line.starts_with(&format!("| `{}` ", seen.event))).unwrap();
        for field in seen.payload.as_object().unwrap().keys().filter(|&field| field != "year") {
            assert!(row.contains(&format!("`{field}`")), "{field} of {}", seen.event);
        }
    }
}

#[test]
fn a_seat_sees_its_own_sealed_orders() {
    let mut game = at_orders();
    let list = json!([{"unit": "RAV", "type": "move", "to": "NAP"}]);
    play(&mut game, Some(&orders(list.clone())));
    let state = json!(game.game().view(Seat(0)));
    assert_eq!(state["your_orders"], list);
    assert_eq!(json!(serde_json::from_value::<View>(state.clone()).unwrap()), state);
}

fn check_refusals(mut game: Match<Diplomacy>, table: &[(Json, &str)], good: &Json) {
    for (wire, expected) in table {
        let Err(Refusal::Illegal(illegal)) = game.submit(Seat(0), 1, wire) else { panic!("{wire} was not refused") };
        assert!(illegal.0.contains(expected) && illegal.0.len() < 400, "{wire}: {illegal}");
    }
    assert!(game.submit(Seat(0), 1, good).is_ok(), "the turn stays open");
}

#[test]
fn a_bad_message_is_refused_with_its_reason() {
    let send = |recipient: Json, message: Json| json!({"action": "send", "recipient": recipient, "message": message});
    let table = [
        (send(json!(1), json!("x".repeat(281))), "the message has 281 characters; the limit is 280"),
        (json!({"action": "broadcast", "message": "e\u{301}".repeat(141)}), "282 characters"),
        (send(json!(1), json!("")), "the message is empty"),
        (send(json!(1), json!(7)), "\"message\" must be a string, not 7"),
        (json!({"action": "broadcast"}), "\"message\" is missing"),
        (send(json!(0), json!("hi")), "cannot send a message to yourself"),
        (send(json!(5), json!("hi")), "must be a seat's number, not 5; you may write to 1 (Blue), 2 (Green)"),
        (send(json!(-1), json!("hi")), "not -1"),
        (send(json!("Blue"), json!("hi")), "not \"Blue\""),
        (json!({"action": "send", "message": "hi"}), "\"recipient\" is missing"),
        (orders(json!([])), "in the negotiation phase \"action\" must be \"send\", \"broadcast\" or \"pass\""),
        (json!("pass"), "a move must be an object"),
    ];
    check_refusals(start(&Options::default()), &table, &send(json!(1), json!("🕊".repeat(280))));
}

#[test]
fn a_bad_order_is_refused_by_number_with_its_reason() {
    let second = |order: Json| orders(json!([{"unit": "RAV", "type": "hold"}, order]));
    let to = |to: Json| second(json!({"unit": "RHO", "type": "move", "to": to}));
    let table = [
        (
            second(json!({"unit": " rav", "type": "hold"})),
            r#"order 2 {"unit":" rav","type":"hold"}: RAV is ordered twice"#,
        ),
        (to(json!("NPA")), "unknown region \"NPA\"; the nearest name is NAP (Naples)"),
        (to(json!("Napels")), "NAP (Naples)"),
        (to(json!("Valence")), "VAL (Valencia)"),
        (to(json!("\u{1b}[2J".repeat(9_999))), "unknown region \"\\u{1b}[2J"),
        (to(json!("MAR")), "MAR is not adjacent to RHO, which borders RAV, VAL, NAP"),
        (to(json!("RHO")), "RHO is not adjacent to RHO"),
        (to(json!(null)), "a move needs \"to\""),
        (to(json!(3)), "\"to\" must be a region's id, not 3"),
        (second(json!({"unit": "BRE", "type": "hold"})), "the unit in BRE is Blue's, not yours; yours are in RHO, RAV"),
        (second(json!({"unit": "NAP", "type": "hold"})), "there is no unit in NAP"),
        (second(json!({"unit": "RHO", "type": "convoy"})), "unknown type \"convoy\""),
        (second(json!({"unit": "RHO", "type": "hold", "via": "NAP"})), "unknown field \"via\""),
        (second(json!({"unit": "RHO", "type": "hold", "to": "NAP"})), "a hold takes neither"),
        (second(json!({"unit": "RHO", "type": "move", "target": "NAP"})), "a move takes \"to\", not \"target\""),
        (second(json!({"unit": "RHO", "type": "support", "to": "NAP"})), "a support needs \"target\""),
        (second(json!({"unit": "RHO", "type": "support", "target": "BRE"})), "BRE is not adjacent to RHO"),
        (second(json!({"unit": "RHO", "type": "support", "target": "RAV", "to": "BRE"})), "BRE is not adjacent"),
        (second(json!({"unit": "RHO"})), "\"type\" is missing"),
        (second(json!({"type": "hold"})), "\"unit\" is missing"),
        (second(json!("RHO - NAP")), "an order must be an object"),
        (orders(json!({})), "must be a list"),
        (json!({"action": "orders"}), "\"orders\" is missing"),
        (json!({"action": "pass"}), "in the orders phase \"action\" must be \"orders\", not \"pass\""),
    ];
    check_refusals(at_orders(), &table, &orders(json!([])));
}

#[test]
fn regions_may_be_spelled_loosely() {
    let view = at_orders().turns()[0].view.clone();
    let loose = json!([
        {"unit": " ravenna ", "type": "support", "target": "Rho", "to": null},
        {"unit": "rho", "type": "move", "to": "NAPLES"},
    ]);
    let exact =
        json!([{"unit": "RHO", "type": "move", "to": "NAP"}, {"unit": "RAV", "type": "support", "target": "RHO"}]);
    assert_eq!(Diplomacy::wire(&view, &Diplomacy::parse(&view, &orders(loose)).unwrap()), orders(exact));
}
