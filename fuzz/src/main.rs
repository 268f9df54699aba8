//! Feeds arbitrary text to the parser that `PARSER` names. Any panic is a bug, and so is
//! memory out of proportion to the text. `fuzz/run` drives it.

#![no_main]

use std::alloc::System;
use std::sync::LazyLock;

use cap::Cap;
use serde_json::json;
use tiltyard_diplomacy::{Diplomacy, Options, View, house};
use tiltyard_game::{Described, Game, Lineup, Match, Notes, Place, PlayerInfo, PlayerKind, Replay, Seat, Turn, json, text};

static PARSER: LazyLock<fn(&str)> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("replays") => replay,
    Ok("orders") => orders,
    Ok("messages") => tiltyard_server::fuzz_message,
    Ok("replies") => model_reply,
    Ok("states") => visible_state,
    Ok("scripts") => script,
    other => panic!("PARSER is {other:?}"),
});

#[global_allocator]
static MEMORY: Cap<System> = Cap::new(System, usize::MAX);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    MEMORY.set_limit(MEMORY.allocated() + (8 << 20) + 10 * bytes.len()).expect("it is above what is in use");
    PARSER(&text::decode(bytes));
});

/// Diplomacy at Red's first turn, which is its orders if there are no rounds of talk.
fn opening(negotiation_rounds: u32) -> Match<Diplomacy> {
    let lineup = Lineup::new(vec!["player".into(); 5], 1, 1_000);
    let config = Diplomacy::configure(&Options { negotiation_rounds, ..Options::default() }, &lineup).unwrap();
    Match::start(&config, 1, vec![PlayerInfo::new("player", PlayerKind::Remote); 5]).unwrap()
}

fn replay(text: &str) {
    let Ok(replay) = Replay::parse(text) else { return };
    replay.fault_report();
    if let Ok(timeline) = tiltyard_catalog::timeline(&replay) {
        serde_json::to_writer(std::io::sink(), &timeline).expect("a sound replay has frames");
        Replay::parse(&replay.to_json()).expect("a sound replay reads back");
    }
}

/// A move that is accepted must also play, and come back from a replay.
fn orders(text: &str) {
    let Ok(wire) = json::parse_small(text) else { return };
    for mut game in [opening(0), opening(1)] {
        if game.submit(Seat(0), 1, &wire).is_ok() {
            (0..5).for_each(|_| game.advance());
            tiltyard_catalog::timeline(&game.void("enough")).expect("an accepted move replays");
        }
    }
}

fn model_reply(text: &str) {
    static VIEWS: LazyLock<[View; 2]> = LazyLock::new(|| [0, 1].map(|rounds| opening(rounds).turns()[0].view.clone()));
    VIEWS.iter().for_each(|view| tiltyard_llm::fuzz_reply(Diplomacy::PROMPTER.unwrap(), view, text));
    drop(tiltyard_players::paste::bot_in(text));
}

/// What `connect` reads from an arena that it has no reason to trust.
fn visible_state(text: &str) {
    if let Ok(view) = json::parse::<tiltyard_ctf::View>(text) {
        json!(view);
    }
    let Ok(view) = json::parse::<View>(text) else { return };
    json!([json!(view), Diplomacy::legal_actions(&view)]);
    for mut player in ["diplomat", "strategist"].map(|name| house::player(name).unwrap()) {
        let (seat, notes) = (Seat(0), &mut Notes::default());
        player.join(&[Place { seat, seed: 1, view: view.clone() }], notes).unwrap();
        player.answer(&[&Turn { seat, id: 1, view: view.clone() }], notes).unwrap();
    }
}

fn script(text: &str) {
    if let Ok(script) = json::parse(text) {
        let _ = tiltyard_ctf::simulate(script);
    }
}
