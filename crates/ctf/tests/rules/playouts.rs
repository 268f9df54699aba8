use rand::Rng;
use tiltyard_ctf::{Ctf, Direction, Options, Team, View};
use tiltyard_game::playout::{self, ChaCha8Rng};
use tiltyard_game::{Game, Lineup, Match, Mismatch, PlayerInfo, PlayerKind, Replay, ReplayError, play_back};

/// Heads for the flag and back, with enough noise for tags and rescues.
pub fn wander(view: &View, rng: &mut ChaCha8Rng) -> Direction {
    let (agent, size) = (view.position.agents()[view.you], view.setup.field.size());
    let Some(cell) = agent.cell().filter(|_| rng.random_bool(0.6)) else {
        return Direction::ALL[rng.random_range(0..5)];
    };
    let has_prisoners = view.position.agents().iter().any(|mate| mate.team == agent.team && mate.is_jailed());
    let goal = match view.position.is_carrying(view.you) {
        true => size.stand(agent.team),
        false if has_prisoners => size.jail(agent.team.other())[3],
        false => size.stand(agent.team.other()),
    };
    let open = Direction::ALL.into_iter().filter(|&direction| view.setup.field.is_open(cell.towards(direction)));
    open.min_by_key(|&direction| cell.towards(direction).distance(goal)).unwrap()
}

#[test]
fn it_keeps_the_promises_of_the_game_trait() {
    for (west_seats, seats) in [(1, 2), (1, 5), (4, 8)] {
        let options = Options {
            west_seats: Some(west_seats),
            width: 11,
            height: 9,
            max_ticks: 60,
            captures_to_win: 2,
            ..Options::default()
        };
        playout::check::<Ctf>(&options, seats, 3, |view, rng| {
            rng.random_bool(0.9).then(|| Ctf::wire(view, &wander(view, rng)))
        });
    }
}

/// A whole 4v4 game in which West paces up and down.
fn long_replay() -> Replay {
    let names: Vec<String> = (0..8).map(|seat| format!("a-model-written-bot-{seat}")).collect();
    let player = |name| PlayerInfo {
        settings: None,
        source_hash: Some("0".repeat(64)),
        runtime: Some("node 20.20.2".into()),
        ..PlayerInfo::new(name, PlayerKind::Bot)
    };
    let players = names.iter().map(player).collect();
    let config = Ctf::configure(&Options::default(), &Lineup::new(names, 7, 150)).unwrap();
    let mut game = Match::<Ctf>::start(&config, 7, players).unwrap();
    while game.outcome().is_none() {
        let west = game.turns().iter().filter(|turn| turn.view.position.agents()[turn.view.you].team == Team::West);
        for seat in west.map(|turn| turn.seat).collect::<Vec<_>>() {
            game.answer(seat, Direction::ALL[game.steps_played() % 2]);
        }
        game.advance();
    }
    game.replay().unwrap()
}

#[test]
fn a_full_length_replay_is_under_30_kb_without_its_annex() {
    let mut replay = long_replay();
    replay.annex = None;
    assert_eq!(replay.steps.len(), 1200);
    assert!(replay.to_json().len() < 30_000, "{} bytes", replay.to_json().len());
}

#[test]
fn verification_names_the_first_step_that_differs() {
    let honest = long_replay();
    let mismatch = |tamper: fn(&mut Replay)| {
        let mut replay = honest.clone();
        tamper(&mut replay);
        play_back::<Ctf>(&replay, |_| ()).err().expect("tampering is caught")
    };
    assert!(matches!(
        mismatch(|r| edit_steps(r, |steps| steps[40] = "rsssssss".into())),
        Mismatch::Step { step: 41, .. }
    ));
    assert!(matches!(mismatch(|r| edit_steps(r, |steps| steps[7] = "sssx".into())), Mismatch::Step { step: 8, .. }));
    assert!(matches!(mismatch(|r| edit_steps(r, |steps| steps.truncate(99))), Mismatch::Step { step: 100, .. }));
    assert!(matches!(
        mismatch(|r| edit_steps(r, |steps| steps.push("ssssssss".into()))),
        Mismatch::Step { step: 1201, .. }
    ));
    assert!(matches!(mismatch(|r| r.seed += 1), Mismatch::Setup(_)));
    assert!(matches!(mismatch(|r| r.config["max_ticks"] = 1300.into()), Mismatch::Ending(_)));
    assert!(matches!(mismatch(|r| r.rules_version = "ctf-9".into()), Mismatch::Rules(_)));
    let forged = Replay::parse(&honest.to_json().replace(r#""winner":null"#, r#""winner":"west""#)).unwrap();
    assert!(matches!(play_back::<Ctf>(&forged, |_| ()).err(), Some(Mismatch::Ending(_))));
}

#[test]
fn a_file_that_is_not_a_whole_replay_says_what_it_is() {
    let text = long_replay().to_json();
    assert!(matches!(Replay::parse(&text[..text.len() / 2]), Err(ReplayError::CutOff(_))));
    assert!(matches!(Replay::parse(&text.replace(r#""version":1"#, r#""version":2"#)), Err(ReplayError::Newer(2))));
    assert!(matches!(Replay::parse(r#"{"seed": 1, "moves": []}"#), Err(ReplayError::Foreign)));
    assert!(matches!(Replay::parse(" \n"), Err(ReplayError::Empty)));
}

fn edit_steps(replay: &mut Replay, edit: impl FnOnce(&mut Vec<tiltyard_game::Json>)) {
    let mut steps = replay.steps.iter().map(Result::unwrap).collect();
    edit(&mut steps);
    replay.steps = steps.into_iter().collect();
}

#[test]
fn the_last_event_gives_the_result() {
    let replay = long_replay();
    let last = play_back::<Ctf>(&replay, |_| ()).unwrap().into_events().pop().unwrap();
    let mut result = replay.outcome().unwrap().result.clone();
    result.as_object_mut().unwrap().shift_remove("agents");
    assert_eq!((last.event.as_str(), last.step, last.payload), ("game_end", 1200, result));
}
