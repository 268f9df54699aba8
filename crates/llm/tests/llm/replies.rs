//! Replies as models write them, and the rule that nothing is played which the model did not choose.

use std::num::NonZeroU32;

use serde_json::{Value, json};
use tiltyard_llm::{Models, Settings};

use crate::stand_in::{FORMATS, INPUT_TOKENS, OUTPUT_TOKENS, Reply, StandIn};
use crate::table::{Turned, order, settings, speak};

const MOVE: &str = r#"{"action": "orders", "orders": [{"unit": "RHO", "type": "move", "to": "NAP"}]}"#;
const DRAFT: &str = r#"{"action": "orders", "orders": [{"unit": "RHO", "type": "move", "to": "VAL"}]}"#;

type Ask = fn(&Models, &str) -> Result<Turned, tiltyard_game::Abort>;

/// Gives each reply as the only attempt at a turn, in each wire format.
fn each_once<T>(ask: Ask, cases: &[(Reply, T)], check: impl Fn(&Turned, &T) -> bool) {
    for format in FORMATS {
        let server = StandIn::saying(cases.iter().map(|(reply, _)| reply.clone()));
        let models = Models::new(Settings { attempts: NonZeroU32::MIN, ..settings(&server) });
        for (reply, expected) in cases {
            let turned = ask(&models, format).unwrap();
            assert!(check(&turned, expected), "{format}: {reply:?} gave {} and {:?}", turned.played, turned.faults);
        }
    }
}

fn is_refused(turned: &Turned, reason: &&str) -> bool {
    let fault = turned.faults.concat();
    turned.played.is_null()
        && fault.starts_with("invalid: ")
        && fault.contains(reason)
        && turned.calls[0].error.is_some()
}

#[test]
fn orders_are_found_however_they_are_written() {
    let texts = [
        MOVE.to_owned(),
        format!("Naples is free, so I'll go {{there}}. {MOVE} That's all [for now]."),
        format!("Here you are:\r\n```json\r\n{MOVE}\r\n```\r\n"),
        format!("\u{feff}```\n{MOVE}"),
        format!("<think>Perhaps {DRAFT}? No.</think>\n{MOVE}"),
        format!("{MOVE}\n<reasoning>I rejected {DRAFT}.</reasoning>"),
        format!("The template opened the tag. {DRAFT}\n</think>\n{MOVE}"),
        format!("Draft:\n```json\n{DRAFT}\n```\nOn reflection:\n```json\n{MOVE}\n```"),
        format!("Draft: {{\"action\": \"orders\", \"orders\": [...]}}\nFinal answer: {MOVE}"),
        format!("{MOVE}\n{{\"confidence\": 0.9}}"),
        format!("{MOVE} I chose {{\"unit\": \"RHO\", \"type\": \"move\", \"to\": \"NAP\"}} for the centre."),
        format!("{{\"thoughts\": \"go\", \"answer\": {MOVE}}}"),
        format!("[{MOVE}]"),
        format!("{{\"action\": \"orders\", \"parameters\": {MOVE}}}"),
        format!("<function=move>{MOVE}</function>"),
        r#"<function=orders><parameter=orders>[{"unit": "RHO", "type": "move", "to": "NAP"}]</parameter></function>"#
            .to_owned(),
        MOVE.replace("NAP\"", "NAP”"),
        format!("{DRAFT} No, rather: {}", MOVE.replace('"', "“")),
        format!("{DRAFT} No, rather: {MOVE:?}"),
        format!("{{\"draft\": {DRAFT}, \"final\": {MOVE:?}}}"),
        r#"{"type": "orders", "moves": [{"army": "RHO", "action": "move", "target": "NAP"}]}"#.to_owned(),
        r#"{"orders": [{"unit": "Rhodes", "type": "move", "to": " naples "}]}"#.to_owned(),
        r#"[{"Unit": "RHO (Rhodes)", "type": "MOVE", "to": "Naples (NAP)", "target": null, "reason": "free"}]"#
            .to_owned(),
        "{action: 'orders', orders: [{unit: 'rho', type: 'move', to: 'NAP',}, // a free centre\n]}".to_owned(),
    ];
    let replies = texts.into_iter().map(Reply::Text).chain([Reply::Reasoned(DRAFT.to_owned(), MOVE.to_owned())]);
    let cases: Vec<(Reply, Value)> = replies.map(|reply| (reply, MOVE.parse().unwrap())).collect();
    each_once(order, &cases, |turned, expected| turned.played == *expected && turned.faults.is_empty());
}

#[test]
fn speech_is_found_however_it_is_written() {
    let to_blue = |message: &str| json!({"action": "send", "recipient": 1, "message": message});
    let tricky = r#"Say {"action": "pass"} </think> }"#;
    let cases = [
        (json!({"action": "send", "recipient": 1, "message": "Hi"}), to_blue("Hi")),
        (json!({"action": "Send", "recipient": "blue", "message": "Hi"}), to_blue("Hi")),
        (json!({"action": "send", "recipient": "Blue (seat 1)", "message": "Hi"}), to_blue("Hi")),
        (json!({"action": "send", "to": "1", "text": "Hi"}), to_blue("Hi")),
        (to_blue(tricky), to_blue(tricky)),
        (
            json!({"action": "broadcast", "recipient": null, "message": "Hi"}),
            json!({"action": "broadcast", "message": "Hi"}),
        ),
        (json!({"notes": "", "action": "pass", "recipient": null, "message": null}), json!({"action": "pass"})),
    ];
    each_once(speak, &cases.map(|(reply, played)| (Reply::text(reply), played)), |turned, played| {
        turned.played == *played
    });
}

#[test]
fn doubtful_orders_are_never_played() {
    let cases = [
        (Reply::text("I move Rhodes to Naples."), "no move in JSON"),
        (Reply::text(""), "empty"),
        (Reply::text(format!("{MOVE} Then I will send {}", MOVE.replace("RHO", "RAV"))), "split over several moves"),
        (Reply::text(format!("<think>{DRAFT}</think>I am not sure.")), "no move in JSON"),
        (Reply::text(format!("<think>{DRAFT}")), "never closes"),
        (Reply::Reasoned(DRAFT.to_owned(), String::new()), "empty"),
        (Reply::text(format!("{DRAFT} No, rather: {}", &MOVE[..MOVE.len() - 1])), "not valid JSON"),
        (Reply::text(format!("{DRAFT} No, rather: {{\"act")), "not valid JSON"),
        (Reply::text(format!("{MOVE} Alternatively: {DRAFT}")), "several moves"),
        (Reply::text(format!("{MOVE} or {DRAFT}")), "several moves"),
        (Reply::text(format!("I hold, and will not play {DRAFT}")), "only a possibility"),
        (Reply::text(format!("{DRAFT}\n\nWait, that leaves Rhodes open.")), "put it in doubt"),
        (Reply::text(format!("{{\"draft\": {DRAFT}, \"verdict\": \"hold\"}}")), "one whole move"),
        (Reply::text(format!("{{\"plan\": {DRAFT}, \"final\": \"hold\"}}")), "one whole move"),
        (Reply::text(MOVE.replace("}]", r#", "to": "VAL"}]"#)), "twice"),
        (Reply::text(MOVE.replace("}]", r#", "destination": "VAL"}]"#)), "disagree"),
        (Reply::text(format!("{DRAFT} No, rather: {}", MOVE.replace("NAP", "NIC"))), "not adjacent"),
        (Reply::text(format!("{DRAFT} Wait: {{\"unit\": \"RHO\", \"type\": \"hold\"}}")), "one whole move"),
        (Reply::text(format!("{DRAFT} Final: {{\"Rhodes\": \"hold\"}}")), "one whole move"),
        (Reply::text(format!("{{\"plan_a\": {MOVE}, \"plan_b\": {DRAFT}}}")), "one whole move"),
        (Reply::text(format!("{DRAFT} Either of: [{MOVE}, {DRAFT}]")), "one whole move"),
        (Reply::text(MOVE.replace("NAP", "Napels")), "unknown region"),
        (Reply::text(MOVE.replace("NAP", "NAP (Nice)")), "unknown region"),
        (Reply::text(MOVE.replace("}]", r#"}, {"unit": "BRE", "type": "hold"}]"#)), "not yours"),
        (Reply::text(r#"{"action": "pass"}"#), "orders phase"),
        (Reply::CutOff(format!("{DRAFT} But wait,")), "cut off at the token limit"),
        (Reply::CutOff(String::new()), "cut off at the token limit"),
        (Reply::Filtered, "content filter"),
    ];
    each_once(order, &cases, is_refused);
}

#[test]
fn doubtful_speech_is_never_played() {
    let cases = [
        (json!({"action": "send", "recipient": "Blue", "message": "a".repeat(281)}), "281 characters"),
        (json!({"action": "send", "recipient": "Red", "message": "Hi"}), "yourself"),
        (json!({"action": "send", "recipient": "Blue (seat 2)", "message": "Hi"}), "recipient"),
        (json!({"action": "send", "recipient": "everyone", "message": "Hi"}), "recipient"),
        (json!({"action": "broadcast", "recipient": "Blue", "message": "A secret"}), "no recipient"),
        (json!({"action": "broadcast", "to": ["Blue", "Green"], "message": "A secret"}), "no recipient"),
        (json!({"action": "broadcast", "to": "Bleu", "message": "A secret"}), "no recipient"),
        (json!({"action": "broadcast", "message": "Hi", "text": "Bye"}), "disagree"),
        (json!({"name": "pass", "arguments": {"action": "broadcast", "message": "Hi"}}), "disagree"),
        (json!({"action": "orders", "orders": []}), "negotiation phase"),
    ];
    each_once(speak, &cases.map(|(reply, reason)| (Reply::text(reply), reason)), is_refused);
}

#[test]
fn a_message_that_gives_way_to_a_pass_is_not_sent() {
    let tails = ["Action: pass", "That reveals too much. Let's pass.", "Final answer - pass", "Better to say nothing."];
    let cases = tails
        .map(|tail| (Reply::text(format!("{}\n{tail}", json!({"action": "broadcast", "message": "Hi"}))), "in doubt"));
    each_once(speak, &cases, is_refused);
}

#[test]
fn a_refused_reply_is_asked_for_again_with_the_reason() {
    for format in FORMATS {
        let replies = [Reply::text(MOVE.replace("NAP", "NIC")), Reply::CutOff("Hmm".to_owned()), Reply::text(MOVE)];
        let server = StandIn::saying(replies);
        let turned = order(&Models::new(settings(&server)), format).unwrap();
        assert_eq!((turned.played, turned.faults.len()), (MOVE.parse().unwrap(), 0));

        let asked = server.requests();
        assert!(asked[1].prompt.starts_with(&asked[0].prompt));
        assert!(asked[1].prompt.contains("NIC is not adjacent to RHO") && asked[1].prompt.contains("attempt 2 of 3"));
        assert!(asked[2].prompt.contains("cut off at the token limit"));
        assert_eq!(turned.calls.iter().map(|call| call.error.is_some()).collect::<Vec<_>>(), [true, true, false]);
    }
}

#[test]
fn three_bad_replies_are_one_miss() {
    for format in FORMATS {
        let server = StandIn::saying([Reply::text("No.")]);
        let turned = order(&Models::new(settings(&server)), format).unwrap();
        assert_eq!((turned.played, server.requests().len()), (Value::Null, 3));
        assert_eq!(turned.faults, ["invalid: no legal move in 3 attempts: the reply holds no move in JSON"]);
    }
}

#[test]
fn each_call_is_recorded_as_it_was_sent_and_answered() {
    for format in FORMATS {
        let server =
            StandIn::saying([Reply::text("No."), Reply::Reasoned("Naples is free.".to_owned(), MOVE.to_owned())]);
        let calls = order(&Models::new(settings(&server)), format).unwrap().calls;
        let asked = server.requests();
        assert_eq!((calls[0].system.as_ref(), calls[1].system.as_ref()), (Some(&asked[0].system), None));
        assert_eq!((&calls[1].prompt, calls[1].reply.as_str()), (&asked[1].prompt, MOVE));
        assert_eq!(calls[1].reasoning.as_deref(), Some("Naples is free."));
        assert_eq!((calls[1].input_tokens, calls[1].output_tokens), (INPUT_TOKENS, OUTPUT_TOKENS), "{format}");
        assert_eq!(calls[1].model, format!("{format}/test-model"));
    }
}
