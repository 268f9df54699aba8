//! Which games to show, when there is no room for all.

use std::collections::HashMap;

use tiltyard_store::Fixture;

/// Up to `most` of `games`, in the schedule's order, that give every entrant about as many. Results play no part.
pub fn even_selection<T>(mut games: Vec<T>, fixture_of: impl Fn(&T) -> &Fixture, most: usize) -> Vec<T> {
    // A schedule goes through one player's opponents after another's, so its order would favour the first.
    games.sort_by_key(|game| fixture_of(game).position.wrapping_mul(2_654_435_761));
    let mut shown = HashMap::<usize, u32>::new();
    let with_turn = |game: T| {
        let sides = fixture_of(&game).sides.iter();
        (sides.map(|&side| *shown.entry(side).and_modify(|games| *games += 1).or_default()).min(), game)
    };
    let mut turns: Vec<_> = games.into_iter().map(with_turn).collect();
    turns.sort_by_key(|(turn, _)| *turn);
    let mut chosen: Vec<_> = turns.into_iter().take(most).map(|(_, game)| game).collect();
    chosen.sort_by_key(|game| fixture_of(game).position);
    chosen
}
