//! The random-playout suite that every game's tests join with one call.

use rand::SeedableRng;
pub use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::{Game, Json, Lineup, Match, PlayerInfo, PlayerKind, Refusal, Replay, Submitted, json, play_back};

/// Plays `games` seeded games in which `choose` gives each wire move, or `None` for a miss.
///
/// # Panics
/// If the game breaks a promise of the [`Game`] trait.
pub fn check<G: Game>(
    options: &G::Options,
    seats: usize,
    games: u64,
    mut choose: impl FnMut(&G::View, &mut ChaCha8Rng) -> Option<Json>,
) {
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
    assert_eq!(again.into_events(), game.into_events());
}
