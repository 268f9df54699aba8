use std::num::NonZeroU32;

use serde_json::json;

use super::*;

fn session(games: u32) -> Session {
    let games = NonZeroU32::new(games);
    Session::new(&Plan { join: Join { game: Some("ctf".to_owned()), size: Some(2), ..Join::default() }, games })
}

fn welcome(session: &mut Session, seq: u64, match_id: Option<&str>) -> Json {
    let hello = json!(session.hello("key"));
    let welcome = Welcome {
        agent_id: "agt_1".into(),
        name: "ada".into(),
        balance: 0,
        protocol: 1,
        seq,
        match_id: match_id.map(Into::into),
        queue: None,
    };
    session.receive(&json!(Reply::Welcome(welcome))).unwrap();
    hello
}

fn take(session: &mut Session, kind: &str, seq: u64) -> Next {
    let with_the_fields_of_any_kind = json!({
        "type": kind, "seq": seq, "match_id": "m1", "turn_id": 7, "game": "ctf", "seat": 0, "stake": 0, "players": [],
        "deadline_ms": 1, "legal_actions": [], "visible_state": {}, "event": "tag", "payload": {},
        "ranking": [], "payout": 0, "result": null,
    });
    session.receive(&with_the_fields_of_any_kind).unwrap()
}

fn outgoing(session: &mut Session) -> Option<Json> {
    session.outgoing().map(|request| json!(request))
}

fn refuse(session: &mut Session, code: &str) -> Result<Next, Error> {
    session.receive(&json!({"type": "error", "code": code, "message": "No.\u{1b}[2J"}))
}

/// A session that has been handed turn 7, as message 2.
fn thinking(games: u32) -> Session {
    let mut session = session(games);
    welcome(&mut session, 0, None);
    assert_eq!(outgoing(&mut session), Some(json!({"type": "join", "game": "ctf", "size": 2})));
    take(&mut session, "match_start", 1);
    assert!(matches!(take(&mut session, "your_turn", 2), Next::Work(Job::Turn(1, _))));
    session
}

#[test]
fn a_move_without_an_ack_is_sent_again_and_the_player_is_asked_once() {
    let mut session = thinking(1);
    session.answered(1, json!({"action": "up"}));
    let sent = outgoing(&mut session);
    assert_eq!(sent, Some(json!({"type": "move", "match_id": "m1", "turn_id": 7, "action": "up"})));
    assert_eq!(outgoing(&mut session), None);

    assert_eq!(welcome(&mut session, 2, Some("m1"))["after"], 2);
    assert!(matches!(take(&mut session, "your_turn", 2), Next::Nothing));
    assert_eq!(outgoing(&mut session), sent);
}

#[test]
fn an_answer_to_a_closed_turn_is_dropped() {
    let mut session = thinking(1);
    take(&mut session, "turn_closed", 3);
    session.answered(1, json!({"action": "up"}));
    assert_eq!((session.open_turn(), outgoing(&mut session)), (0, None));
}

#[test]
fn a_match_that_ended_meanwhile_counts_before_another_is_joined() {
    for (games, joins_again) in [(1, false), (2, true)] {
        let mut session = thinking(games);
        welcome(&mut session, 4, None);
        assert_eq!(outgoing(&mut session), None);
        take(&mut session, "event", 3);
        take(&mut session, "match_end", 4);
        assert!(matches!(take(&mut session, "match_end", 4), Next::Nothing));
        assert_eq!((outgoing(&mut session).is_some(), session.is_finished()), (joins_again, !joins_again));
    }
}

#[test]
fn a_new_run_takes_up_the_match_in_progress() {
    let mut session = session(1);
    assert_eq!(welcome(&mut session, 90, Some("m1")).get("after"), None);
    assert_eq!(outgoing(&mut session), None);
    assert!(matches!(take(&mut session, "match_start", 80), Next::Work(_)));
}

#[test]
fn only_a_lasting_refusal_ends_the_session() {
    let mut session = session(1);
    welcome(&mut session, 0, None);
    let join = outgoing(&mut session);
    assert!(matches!(refuse(&mut session, "unavailable").unwrap(), Next::TryAgain));
    assert_eq!(outgoing(&mut session), join);
    assert!(matches!(refuse(&mut session, "already_joined").unwrap(), Next::TryAgain));
    assert_eq!([outgoing(&mut session), outgoing(&mut session)], [Some(json!({"type": "leave"})), join]);
    assert!(matches!(refuse(&mut session, "stale_turn").unwrap(), Next::Nothing));
    let error = refuse(&mut session, "insufficient_credits").unwrap_err().to_string();
    assert_eq!(error, r"the arena refused: No.\u{1b}[2J (insufficient_credits)");
}

#[test]
fn a_later_versions_messages_are_passed_over_and_a_broken_one_is_named() {
    let mut session = thinking(1);
    for unknown in [json!({"type": "news"}), json!({"type": "news", "seq": 3})] {
        assert!(matches!(session.receive(&unknown), Ok(Next::Nothing)));
    }
    assert_eq!(json!(session.hello("key"))["after"], 3);
    assert!(session.receive(&json!({"type": "your_turn", "seq": 4})).unwrap_err().to_string().contains("match_id"));
}
