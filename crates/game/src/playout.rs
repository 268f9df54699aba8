//! The random-playout suite that every game's tests join with one call.

use rand::SeedableRng;
pub use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::{
    Described, Descriptor, Game, Json, Lineup, Match, OptionValue, PlayerInfo, PlayerKind, Refusal, Replay, Submitted,
    json, play_back, resume,
};

/// Plays `games` seeded games in which `choose` gives each wire move, or `None` for a miss.
///
/// # Panics
/// If the game breaks a promise of the [`Game`] trait, or differs from its descriptor.
pub fn check<G: Described>(
    options: &G::Options,
    seats: usize,
    games: u64,
    mut choose: impl FnMut(&G::View, &mut ChaCha8Rng) -> Option<Json>,
) {
    check_descriptor::<G>();
    for seed in 0..games {
        let names: Vec<String> = (0..seats).map(|seat| format!("player {seat}")).collect();
        let players = names.iter().map(|name| PlayerInfo::new(name, PlayerKind::Remote)).collect();
        let config = G::configure(options, &Lineup::new(names, seed, 1_000)).expect("valid options");
        let mut game = Match::<G>::start(&config, seed, players).expect("a valid setup");
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut frames = vec![json!(game.game().frame())];
        while game.outcome().is_none() {
            let turns: Vec<_> = game.turns().iter().map(|turn| (turn.seat, turn.id, turn.view.clone())).collect();
            for (seat, id, view) in turns {
                let Some(wire) = choose(&view, &mut rng) else { continue };
                check_round_trips::<G>(&view, &wire);
                assert!(matches!(game.submit(seat, id, &json!({"action": 7})), Err(Refusal::Illegal(_))));
                assert_eq!(game.submit(seat, id + 100, &wire), Err(Refusal::NotYourTurn));
                assert_eq!(game.submit(seat, id, &wire), Ok(Submitted::Accepted), "seed {seed}: {wire}");
                assert_eq!(game.submit(seat, id, &wire), Ok(Submitted::Repeated));
                assert_eq!(game.submit(seat, id, &json!({"action": 7})), Err(Refusal::Stale));
            }
            game.advance();
            frames.push(json!(game.game().frame()));
        }
        check_replay(game, &frames);
    }
}

/// A player at a remote arena has only the JSON of its view, and must come to the same action.
fn check_round_trips<G: Game>(view: &G::View, wire: &Json) {
    let remote: G::View = json::from_value(&json!(view)).expect("a view reads back");
    assert_eq!(json!(remote), json!(view));
    assert_eq!(G::legal_actions(&remote), G::legal_actions(view));
    let normal = G::wire(view, &G::parse(view, wire).expect("a legal move"));
    assert_eq!(G::wire(&remote, &G::parse(&remote, &normal).expect("a move reads back")), normal);
}

fn check_replay<G: Game>(game: Match<G>, frames: &[Json]) {
    let replay = game.replay().expect("the game is over");
    assert!(!replay.outcome().expect("an outcome").winners().is_empty(), "somebody has rank 1");
    let stored = Replay::parse(&replay.to_json()).expect("a replay reads back");
    assert_eq!(stored, replay);
    let mut frames_again = Vec::new();
    let again = play_back::<G>(&stored, |game| frames_again.push(json!(game.game().frame()))).expect("it verifies");
    assert_eq!(frames_again, frames);
    check_resuming::<G>(&stored);
    assert_eq!(again.into_events(), game.into_events());
}

/// A game that is taken up halfway ends as it did, and leaves the game that it was cloned from alone.
fn check_resuming<G: Game>(replay: &Replay) {
    let half = replay.steps.len() / 2;
    let original = resume::<G>(replay, half).expect("it resumes");
    let (mut clone, frame) = (original.clone(), json!(original.game().frame()));
    replay.steps.iter().skip(half).try_for_each(|step| clone.advance_recorded(&step?)).expect("it plays on");
    assert_eq!((clone.outcome(), clone.last_checksum()), (replay.outcome(), replay.checksums.last().copied()));
    assert_eq!((original.steps_played(), json!(original.game().frame())), (half, frame));
}

fn check_descriptor<G: Described>() {
    let about = G::DESCRIPTOR;
    let lineup = Lineup::new(vec!["player".into(); about.sides], 1, 1_000);
    let start = |name: &str, value: Json| {
        let config = G::configure(&json::from_value(&json!({name: value})).ok()?, &lineup).ok()?;
        Some(G::start(&config, lineup.seed).ok()?.0)
    };
    assert_eq!((about.name, about.rules_versions), (G::NAME, G::RULES_VERSIONS));
    for &version in about.rules_versions {
        assert_eq!(start(Descriptor::RULES_OPTION, json!(version)).map(|game| game.rules_version()), Some(version));
    }
    for option in about.options {
        let OptionValue::Number { default, range, .. } = &option.value else { continue };
        assert_eq!(json!(G::Options::default())[option.name], *default, "{}", option.name);
        let edges = [range.start().wrapping_sub(1), *range.start(), *range.end(), range.end() + 1];
        assert_eq!(
            edges.map(|edge| start(option.name, json!(edge)).is_some()),
            [false, true, true, false],
            "{}",
            option.name
        );
    }
    assert!(about.house_player(about.default_house).is_some());
}
