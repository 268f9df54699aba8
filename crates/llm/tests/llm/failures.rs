//! Providers that fail, and who pays for it.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use serde_json::json;
use tiltyard_game::{Abort, Ending};
use tiltyard_llm::{Models, Settings};

use crate::stand_in::{FORMATS, Reply, StandIn};
use crate::table::{model, play, settings, speak, start, take_turn};

const PASS: &str = r#"{"action": "pass"}"#;

#[test]
fn passing_failures_are_retried_and_cost_the_model_nothing() {
    let failures = [
        Reply::Error(429, "Slow down"),
        Reply::Error(500, "Oops"),
        Reply::Error(529, "Overloaded"),
        Reply::Error(408, "Timed out"),
        Reply::Raw(502, "text/html", "<h1>Bad gateway</h1>".to_owned()),
        Reply::Raw(200, "text/html", "<h1>Sign in</h1>".to_owned()),
        Reply::Raw(200, "application/json", "{\"choices\": [".to_owned()),
        Reply::Raw(200, "application/json", "{}".to_owned()),
        Reply::Raw(200, "application/json", json!({"error": {"code": 503, "message": "Upstream"}}).to_string()),
        Reply::Broken,
    ];
    for format in FORMATS {
        let server = StandIn::saying(failures.iter().flat_map(|failure| [failure.clone(), Reply::text(PASS)]));
        let models = Models::new(settings(&server));
        for failure in &failures {
            let turned = speak(&models, format).unwrap();
            assert_eq!((turned.played, turned.calls.len()), (json!({"action": "pass"}), 1), "{format}: {failure:?}");
        }
        assert_eq!(server.requests().len(), 2 * failures.len());
    }
}

#[test]
fn backoff_doubles() {
    let server = StandIn::saying([Reply::Error(503, "Busy")]);
    let backoff = Duration::from_millis(20);
    speak(&Models::new(Settings { backoff, retries: 3, ..settings(&server) }), "openai").unwrap_err();
    let asked = server.requests();
    assert_eq!(asked.len(), 4);
    for (pair, factor) in asked.windows(2).zip([1, 2, 4]) {
        assert!(pair[1].at - pair[0].at >= backoff * factor);
    }
}

#[test]
fn retry_after_is_honoured_and_is_not_the_models_time() {
    std::thread::scope(|scope| {
        for format in FORMATS {
            scope.spawn(move || {
                let server = StandIn::saying([Reply::RateLimit("3"), Reply::text(PASS)]);
                let player =
                    crate::table::player(Models::new(settings(&server)), model(format), Duration::from_millis(2900));
                assert_eq!(take_turn(&start(1, 1), player).unwrap().played, json!({"action": "pass"}));
                let asked = server.requests();
                assert!(asked[1].at - asked[0].at >= Duration::from_secs(3));
            });
        }
    });
}

#[test]
fn a_wait_of_hours_is_a_spent_quota() {
    let server = StandIn::saying([Reply::RateLimit("7200")]);
    assert!(matches!(speak(&Models::new(settings(&server)), "openai"), Err(Abort::Stop(_))));
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn an_outage_voids_the_game_and_is_nobodys_fault() {
    for format in FORMATS {
        let server =
            StandIn::start(|request| if request.wants_orders() { Reply::Error(503, "Down") } else { request.idle() });
        let replay = play(start(1, 1), &Models::new(settings(&server)), format).unwrap();
        assert!(format!("{:?}", replay.ending).contains("HTTP 503: Down"));
        assert!(!matches!(replay.ending, Ending::Outcome(_)));
        assert!(replay.faults.is_empty());
        assert_eq!(server.requests().len(), 5 + 1 + Settings::DEFAULT_RETRIES as usize);
    }
}

#[test]
fn lasting_failures_are_named_by_the_preflight_and_stop_a_run() {
    for format in FORMATS {
        let variable = format!("{}_API_KEY", format.to_uppercase());
        for (reply, words) in [
            (Reply::WrongKey, format!("refused the key; check {variable}")),
            (Reply::UnknownModel, "unknown model".to_owned()),
            (Reply::NoCredit, "out of credit".to_owned()),
        ] {
            let server = StandIn::raw(move |_| reply.clone());
            let models = Models::new(settings(&server));
            let error = models.preflight(&model(format)).unwrap_err().to_string();
            assert!(error.contains(&words) && !error.contains("secret-"), "{error}");
            assert_eq!(speak(&models, format).unwrap_err(), Abort::Stop(error));
            assert_eq!((server.probes(), server.requests().len()), (1, 0));
        }
    }
}

#[test]
fn a_preflight_is_made_once() {
    let server = StandIn::saying([Reply::text(PASS)]);
    let models = Models::new(settings(&server));
    (0..3).for_each(|_| models.clone().preflight(&model("openai")).unwrap());
    assert_eq!(server.probes(), 1);
}

#[test]
fn a_preflight_leaves_room_for_thinking() {
    let server = StandIn::raw(|request| match request.body["thinking"]["budget_tokens"].as_u64() {
        Some(budget) if request.body["max_tokens"].as_u64() > Some(budget) => Reply::text("OK"),
        _ => Reply::Error(400, "max_tokens must be greater than thinking.budget_tokens"),
    });
    Models::new(settings(&server)).preflight(&"anthropic/claude-sonnet-4-5-high".parse().unwrap()).unwrap();
}

#[test]
fn each_provider_gets_its_own_key_and_no_key_comes_back() {
    for format in FORMATS {
        let server = StandIn::start(|request| {
            let text = json!({"action": "broadcast", "message": request.key}).to_string();
            Reply::Reasoned(request.key.clone(), text)
        });
        let replay = play(start(1, 1), &Models::new(settings(&server)), format).unwrap();
        assert_eq!(server.requests()[0].key, format!("secret-{}_API_KEY", format.to_uppercase()));
        let stored = serde_json::to_string(&replay).unwrap();
        assert!(stored.contains("[key]") && !stored.contains("secret-"));
    }
}

#[test]
fn a_key_does_not_follow_a_redirect() {
    let elsewhere = StandIn::saying([Reply::text(PASS)]);
    let server = StandIn::saying([Reply::Redirect(format!("{}/v1/messages", elsewhere.url))]);
    assert!(speak(&Models::new(settings(&server)), "anthropic").unwrap_err().to_string().contains("HTTP 307"));
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_server_without_schemas_is_asked_in_words_from_then_on() {
    for format in FORMATS {
        let server =
            StandIn::start(
                |request| if request.schema.is_null() { request.idle() } else { Reply::Error(400, "No schemas") },
            );
        let models = Models::new(settings(&server));
        (0..2).for_each(|_| assert_eq!(speak(&models, format).unwrap().played, json!({"action": "pass"})));
        assert_eq!(
            server.requests().iter().map(|request| request.schema.is_null()).collect::<Vec<_>>(),
            [false, true, true]
        );
    }
}

#[test]
fn a_prompt_that_does_not_fit_voids_the_game_and_says_so() {
    let server = StandIn::saying([Reply::Error(400, "request exceeds the available context size\x1b[2J")]);
    let Err(Abort::Void(reason)) = speak(&Models::new(settings(&server)), "llamacpp") else { panic!("not voided") };
    assert!(reason.contains("context size") && !reason.contains('\x1b'), "{reason}");
}

#[test]
fn a_slow_model_misses_its_turn() {
    for format in FORMATS {
        let server = StandIn::saying([Reply::never()]);
        let player = crate::table::player(Models::new(settings(&server)), model(format), Duration::from_millis(50));
        let turned = take_turn(&start(1, 1), player).unwrap();
        assert_eq!(turned.faults, ["timeout: no legal move within the deadline of 50 ms"]);
        assert!(turned.played.is_null() && turned.calls[0].late);
    }
}

#[test]
fn attempts_share_one_deadline() {
    let server = StandIn::saying([Reply::text("No.").after(Duration::from_millis(200))]);
    let player = crate::table::player(Models::new(settings(&server)), model("openai"), Duration::from_millis(390));
    let turned = take_turn(&start(1, 1), player).unwrap();
    assert!(turned.faults[0].starts_with("timeout") && turned.calls.len() <= 2, "{:?}", turned.faults);
}

#[test]
fn a_call_that_hangs_in_an_outage_is_not_the_models_miss() {
    let is_down = AtomicBool::new(false);
    let server = StandIn::raw(move |request| match (request.is_probe(), is_down.swap(true, SeqCst)) {
        (true, false) => Reply::text("OK"),
        (true, true) => Reply::Error(503, "Down"),
        (false, _) => Reply::never(),
    });
    let player = crate::table::player(Models::new(settings(&server)), model("openai"), Duration::from_millis(50));
    assert!(matches!(take_turn(&start(1, 1), player), Err(Abort::Void(_))));
}

#[test]
fn by_the_clock_a_turn_ends_with_the_arenas_deadline() {
    let refused = AtomicBool::new(false);
    let server =
        StandIn::start(move |request| if refused.swap(true, SeqCst) { request.idle() } else { Reply::RateLimit("20") });
    let player = crate::table::player(Models::new(settings(&server)), model("openai"), Duration::from_millis(300));
    let turned = take_turn(&start(1, 1), player.by_the_clock()).unwrap();
    assert_eq!(turned.faults, ["timeout: no legal move within the deadline of 300 ms"]);
    // Had it waited out the provider, it would have asked again.
    assert!(server.requests().len() <= 1 && turned.played.is_null());
}
