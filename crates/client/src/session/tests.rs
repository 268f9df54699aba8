use std::num::NonZeroU32;

use super::*;

fn session(games: u32) -> Session {
    let games = NonZeroU32::new(games);
    Session::new(&Plan { game: Some("ctf".to_owned()), stake: None, size: Some(2), table: None, fill: None, games })
}

fn welcome(session: &mut Session, seq: u64, match_id: Option<&str>) -> Json {
    let hello = session.hello("key");
    session.receive(json!({"type": "welcome", "seq": seq, "match_id": match_id})).unwrap();
    hello
}

fn take(session: &mut Session, kind: &str, seq: u64) -> Next {
    session.receive(json!({"type": kind, "seq": seq, "match_id": "m1", "turn_id": 7})).unwrap()
}

fn refuse(session: &mut Session, code: &str) -> Result<Next, Error> {
    session.receive(json!({"type": "error", "code": code, "message": "No.\u{1b}[2J"}))
}

/// A session that has been handed turn 7, as message 2.
fn thinking(games: u32) -> Session {
    let mut session = session(games);
    welcome(&mut session, 0, None);
    assert_eq!(session.outgoing(), Some(json!({"type": "join", "game": "ctf", "size": 2})));
    take(&mut session, "match_start", 1);
    assert!(matches!(take(&mut session, "your_turn", 2), Next::Work(Job::Answer(1, _))));
    session
}

#[test]
fn a_move_without_an_ack_is_sent_again_and_the_player_is_asked_once() {
    let mut session = thinking(1);
    session.answered(1, json!({"action": "up", "turn_id": 99}));
    let sent = session.outgoing();
    assert_eq!(sent, Some(json!({"type": "move", "match_id": "m1", "turn_id": 7, "action": "up"})));
    assert_eq!(session.outgoing(), None);

    assert_eq!(welcome(&mut session, 2, Some("m1"))["after"], 2);
    assert_eq!(take(&mut session, "your_turn", 2), Next::Nothing);
    assert_eq!(session.outgoing(), sent);
}

#[test]
fn an_answer_to_a_closed_turn_is_dropped() {
    let mut session = thinking(1);
    take(&mut session, "turn_closed", 3);
    session.answered(1, json!({"action": "up"}));
    assert_eq!((session.open_turn(), session.outgoing()), (0, None));
}

#[test]
fn a_match_that_ended_meanwhile_counts_before_another_is_joined() {
    for (games, joins_again) in [(1, false), (2, true)] {
        let mut session = thinking(games);
        welcome(&mut session, 4, None);
        assert_eq!(session.outgoing(), None);
        take(&mut session, "event", 3);
        take(&mut session, "match_end", 4);
        assert_eq!(take(&mut session, "match_end", 4), Next::Nothing);
        assert_eq!((session.outgoing().is_some(), session.is_finished()), (joins_again, !joins_again));
    }
}

#[test]
fn a_new_run_takes_up_the_match_in_progress() {
    let mut session = session(1);
    assert_eq!(welcome(&mut session, 90, Some("m1")).get("after"), None);
    assert_eq!(session.outgoing(), None);
    assert!(matches!(take(&mut session, "match_start", 80), Next::Work(_)));
}

#[test]
fn only_a_lasting_refusal_ends_the_session() {
    let mut session = session(1);
    welcome(&mut session, 0, None);
    let join = session.outgoing();
    assert_eq!(refuse(&mut session, "unavailable").unwrap(), Next::TryAgain);
    assert_eq!(session.outgoing(), join);
    assert_eq!(refuse(&mut session, "already_joined").unwrap(), Next::TryAgain);
    assert_eq!([session.outgoing(), session.outgoing()], [Some(json!({"type": "leave"})), join]);
    assert_eq!(refuse(&mut session, "stale_turn").unwrap(), Next::Nothing);
    let error = refuse(&mut session, "insufficient_credits").unwrap_err().to_string();
    assert_eq!(error, r"the arena refused: No.\u{1b}[2J (insufficient_credits)");
}
