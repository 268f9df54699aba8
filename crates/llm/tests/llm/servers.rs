//! Servers whose quirks must not be scored against their models.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use serde_json::{Value, json};
use tiltyard_game::Abort;
use tiltyard_llm::{Models, Settings};

use crate::stand_in::{OUTPUT_TOKENS, Reply, Request, StandIn};
use crate::table::{AMPLE, model, play, player, settings, speak, start, take_turn};

const PASS: &str = r#"{"action": "pass"}"#;

fn speak_to(server: &StandIn, provider: &str) -> Result<crate::table::Turned, Abort> {
    speak(&Models::new(settings(server)), provider)
}

fn whole(body: Value) -> Reply {
    Reply::Whole(200, Vec::new(), body)
}

/// Counts a token for each three bytes, and reports what `report` makes of that.
fn counting(report: impl Fn(&Request, usize) -> Value + Send + Sync + 'static) -> StandIn {
    StandIn::raw(move |request| {
        let text = json!({"action": if request.wants_orders() { "orders" } else { "broadcast" }, "orders": [], "message": "so ".repeat(90)});
        let tokens = (request.system.len() + request.prompt.len()) / 3;
        Reply::completion(&text.to_string(), json!({"/usage": report(request, tokens)}))
    })
}

#[test]
fn a_cut_prompt_stops_the_run_whatever_the_context() {
    for context in [512, 2_048, 3_000, 4_096, 4_500] {
        let server = counting(move |_, tokens| json!({"prompt_tokens": tokens.min(context), "completion_tokens": 9}));
        let Err(Abort::Stop(reason)) = play(start(3, 2), &Models::new(settings(&server)), "ollama") else {
            panic!("a context of {context} went unnoticed")
        };
        assert!(
            reason.contains(&format!("to {context} tokens")) && reason.contains("OLLAMA_CONTEXT_LENGTH"),
            "{reason}"
        );
    }
}

#[test]
fn a_whole_prompt_is_not_taken_for_a_cut_one() {
    let reports: [fn(&Request, usize) -> Value; 3] = [
        |_, tokens| json!({"prompt_tokens": tokens}),
        |_, tokens| json!({"prompt_tokens": tokens / 10, "prompt_tokens_details": {"cached_tokens": tokens - tokens / 10}}),
        // Only what was not in its cache.
        |request, tokens| json!({"prompt_tokens": if request.system.starts_with('#') { tokens / 10 } else { tokens }}),
    ];
    for report in reports {
        let server = counting(report);
        assert!(play(start(3, 2), &Models::new(settings(&server)), "ollama").unwrap().outcome().is_some());
    }
}

#[test]
fn reasoning_is_read_only_from_a_server_that_sends_nothing_else() {
    let always = StandIn::raw(|_| {
        Reply::completion(
            "",
            json!({"/choices/0/message/reasoning": null, "/choices/0/message/reasoning_content": PASS}),
        )
    });
    assert_eq!(speak_to(&always, "vllm").unwrap().played, json!({"action": "pass"}));
    let draft = Reply::Reasoned(r#"{"action": "broadcast", "message": "DRAFT"}"#.to_owned(), String::new());
    let sometimes = StandIn::saying([draft.clone(), Reply::text(PASS)]);
    assert_eq!(speak_to(&sometimes, "vllm").unwrap().played, json!({"action": "pass"}));
    for (provider, reply) in [("vllm", draft.clone()), ("anthropic", draft), ("openai", Reply::text(""))] {
        let Err(Abort::Stop(reason)) = speak_to(&StandIn::saying([reply]), provider) else { panic!("{provider}") };
        assert!(reason.contains("--reasoning-parser"), "{reason}");
    }
}

#[test]
fn an_account_that_can_ask_nothing_stops_the_run() {
    let spent = [
        Reply::Error(429, "Your project has exceeded its monthly spending cap."),
        Reply::Error(429, "Insufficient balance or no resource package."),
        whole(json!({"error": {"code": "insufficient_quota"}})),
    ];
    for reply in spent {
        assert!(matches!(speak_to(&StandIn::saying([reply.clone()]), "openai"), Err(Abort::Stop(_))), "{reply:?}");
    }
    let flagged = StandIn::raw(|_| Reply::Error(403, "Your account has been flagged."));
    assert!(Models::new(settings(&flagged)).preflight(&model("openai")).is_err());
}

#[test]
fn a_call_that_was_given_up_on_keeps_its_slot_until_the_server_is_free() {
    let server = StandIn::start(|request| if request.model == "slow" { Reply::never() } else { request.idle() });
    let models = Models::new(settings(&server));
    let ask = |name: &str, deadline| {
        take_turn(&start(1, 1), player(models.clone(), name.parse().unwrap(), deadline)).unwrap()
    };
    models.preflight(&"llamacpp/fast".parse().unwrap()).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| ask("llamacpp/slow", Duration::from_millis(300)));
        while server.requests().is_empty() {
            std::thread::yield_now();
        }
        assert!(ask("llamacpp/fast", AMPLE).faults.is_empty());
    });
    assert_eq!(
        server.all_requests().iter().map(Request::is_probe).collect::<Vec<_>>(),
        [true, true, false, true, false]
    );
}

#[test]
fn one_vague_refusal_does_not_end_the_use_of_schemas() {
    let server = StandIn::saying([Reply::Error(400, "Provider returned error"), Reply::text(PASS)]);
    let models = Models::new(settings(&server));
    assert_eq!([(); 2].map(|()| speak(&models, "openai").unwrap().calls[0].without_schema), [true, false]);
}

#[test]
fn only_a_reply_that_the_model_ended_is_scored() {
    for (reason, is_scored) in [
        ("abort", false),
        ("insufficient_system_resource", false),
        ("cancelled", false),
        ("eos_token", true),
        ("repetition", true),
        ("sensitive", true),
    ] {
        let server = StandIn::saying([Reply::completion(PASS, json!({"/choices/0/finish_reason": reason}))]);
        assert_eq!(speak_to(&server, "openai").is_ok(), is_scored, "{reason}");
    }
    let server = StandIn::saying([Reply::completion(&PASS[..12], json!({"/choices/0/finish_reason": null}))]);
    assert!(matches!(speak_to(&server, "openai"), Err(Abort::Void(_))));
}

#[test]
fn a_refusal_is_recorded_as_one() {
    let server = StandIn::saying([Reply::completion("", json!({"/choices/0/message/refusal": "I will not lie."}))]);
    let call = &speak_to(&server, "openai").unwrap().calls[0];
    assert_eq!((call.reply.as_str(), call.error.as_deref()), ("I will not lie.", Some("the model sent a refusal")));
}

#[test]
fn thoughts_alone_are_counted() {
    let server = StandIn::saying([whole(json!({
        "candidates": [{"finishReason": "MAX_TOKENS", "content": {"role": "model"}}],
        "usageMetadata": {"promptTokenCount": 100, "thoughtsTokenCount": 1_999},
    }))]);
    assert_eq!(speak_to(&server, "gemini").unwrap().calls[0].output_tokens, 1_999);
}

#[test]
fn a_late_reply_is_counted_and_not_played() {
    for (reply, grace) in
        [(Reply::text(PASS).after(Duration::from_millis(200)), AMPLE), (Reply::never(), Duration::ZERO)]
    {
        let server = StandIn::saying([reply]);
        let models = Models::new(Settings { grace: grace..=grace, ..settings(&server) });
        let turned = take_turn(&start(1, 1), player(models, model("openai"), Duration::from_millis(100))).unwrap();
        let call = &turned.calls[0];
        assert!(turned.played.is_null() && call.late && turned.faults[0].starts_with("timeout"));
        assert!(if grace.is_zero() { call.output_tokens > 0 } else { call.output_tokens == OUTPUT_TOKENS }, "{call:?}");
    }
}

#[test]
fn loading_uses_up_no_retries() {
    let calls = AtomicUsize::new(0);
    let server = StandIn::raw(move |request| match calls.fetch_add(1, SeqCst) {
        0..20 => Reply::Error(503, "Loading model"),
        _ => request.idle(),
    });
    assert!(speak(&Models::new(Settings { retries: 0, ..settings(&server) }), "llamacpp").is_ok());
}

#[test]
fn each_call_names_who_answered_and_a_swapped_model_stops_the_run() {
    let serving = |names: &'static [&str]| {
        let calls = AtomicUsize::new(0);
        StandIn::raw(move |_| Reply::completion(PASS, json!({"/model": names[calls.fetch_add(1, SeqCst)]})))
    };
    let answered_by =
        |names| speak_to(&serving(names), "openai").map(|turned| turned.calls[0].answered_by.clone().unwrap());
    assert_eq!(answered_by(&["/home/ada/small.gguf"; 2]).unwrap(), "small.gguf");
    assert_eq!(answered_by(&["large", "spare", "large"]).unwrap(), "spare");
    assert!(matches!(answered_by(&["large", "small", "small"]), Err(Abort::Stop(why)) if why.contains("now as small")));
}

#[test]
fn two_tool_calls_are_two_readings() {
    let call = |name: &str| json!({"id": "1", "type": "function", "function": {"name": name, "arguments": "{\"text\": \"Hi\"}"}});
    let played = |calls: Value| {
        let server = StandIn::saying([Reply::completion("", json!({"/choices/0/message/tool_calls": calls}))]);
        speak_to(&server, "openai").unwrap().played
    };
    assert_eq!(played(json!([call("broadcast"), call("broadcast")])), json!({"action": "broadcast", "message": "Hi"}));
    assert_eq!(played(json!([call("broadcast"), call("pass")])), Value::Null);
}

#[test]
fn a_model_without_chat_completions_is_asked_for_responses() {
    let server = StandIn::raw(|request| match request.format {
        "responses" => whole(json!({
            "id": "1", "object": "response", "status": "completed", "model": "o1-pro-2025",
            "output": [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": PASS}]}],
            "usage": {"input_tokens": 100, "output_tokens": 7, "total_tokens": 107},
        })),
        _ => Reply::Error(404, "This model is only supported in v1/responses and not in v1/chat/completions."),
    });
    let turned = speak_to(&server, "openai").unwrap();
    assert_eq!((turned.played, turned.calls[0].output_tokens), (json!({"action": "pass"}), 7));
    let [request] = &server.requests()[..] else { panic!("only the probe tries both") };
    assert!(request.system.contains("head-to-head") && request.schema.is_object());
}

#[test]
fn a_stream_that_breaks_off_is_retried_and_a_server_without_streams_is_asked_without() {
    let start =
        "event: message_start\ndata: {\"type\":\"message_start\",\"message\":{\"usage\":{\"input_tokens\":9}}}\n\n";
    let error = "event: error\ndata: {\"type\":\"error\",\"error\":{\"type\":\"overloaded_error\"}}\n\n";
    let broken =
        [start.to_owned(), format!("{start}{error}")].map(|events| Reply::Raw(200, "text/event-stream", events));
    let server = StandIn::saying(broken.into_iter().chain([Reply::text(PASS)]));
    assert_eq!(speak_to(&server, "anthropic").unwrap().calls[0].answered_by.as_deref(), Some("test-model-0601"));
    assert!(server.requests().iter().all(|request| request.body["stream"] == true));

    let server = StandIn::raw(|_| whole(crate::stand_in::answer_body("anthropic", None, PASS, "end_turn")));
    assert_eq!(speak_to(&server, "anthropic").unwrap().played, json!({"action": "pass"}));
    assert_eq!((server.probes(), server.requests().len()), (2, 1));
}
