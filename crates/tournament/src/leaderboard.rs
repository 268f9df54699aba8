//! Ranks the players of games that are independent of each other, such as an arena's.

use std::collections::HashMap;

use crate::Standing;
use crate::result::SideResult;
use crate::standings::{Candidate, Tally};

/// One seat of a finished game.
#[derive(Clone, Copy, Debug)]
pub struct Seated<'a> {
    pub name: &'a str,
    /// Seats with the same team played together.
    pub team: Option<usize>,
    /// 1 is best.
    pub rank: u8,
    pub faults: u64,
    pub forfeit: bool,
}

/// Keeps its sums, so that a new game costs only the fit.
#[derive(Default)]
pub struct Leaderboard {
    ids: HashMap<String, usize>,
    tally: Tally,
}

impl Leaderboard {
    /// Games with the same `fingerprint` are identical, and count once towards the ratings.
    pub fn add<'a>(&mut self, seats: impl IntoIterator<Item = Seated<'a>>, fingerprint: Option<i64>) {
        let mut sides: Vec<(usize, Option<usize>, SideResult)> = Vec::new();
        for Seated { name, team, rank, faults, forfeit } in seats {
            let next = self.ids.len();
            let id = *self.ids.entry(name.to_owned()).or_insert(next);
            match sides.iter_mut().find(|side| team.is_some() && (side.0, side.1) == (id, team)) {
                Some((.., side)) => side.faults += faults,
                None => sides.push((id, team, SideResult { rank, faults, forfeit, ..SideResult::default() })),
            }
        }
        self.tally.add_mixed_game(&sides, fingerprint);
    }

    /// The time grows with the cube of the number of players.
    pub fn standings(&mut self) -> Vec<Standing> {
        let rows = self.ids.iter().map(|(name, &id)| Candidate { id, name, price: None });
        let fit = self.tally.fit();
        self.tally.rank(&fit, rows).into_iter().map(|(_, standing)| standing).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seat(name: &str, team: Option<usize>, rank: u8) -> Seated<'_> {
        Seated { name, team, rank, faults: 1, forfeit: false }
    }

    fn after(times: usize, game: &[Seated], fingerprint: Option<i64>) -> Vec<Standing> {
        let mut board = Leaderboard::default();
        (0..times).for_each(|_| board.add(game.iter().copied(), fingerprint));
        board.standings()
    }

    fn summary(rows: &[Standing]) -> Vec<(&str, usize, [u64; 4], bool)> {
        rows.iter()
            .map(|r| (r.name.as_str(), r.rank, [r.wins, r.draws, r.losses, r.faults], r.level_with_next))
            .collect()
    }

    #[test]
    fn equal_ratings_share_a_rank_and_a_shared_first_place_is_a_draw() {
        let game = [seat("c", None, 3), seat("b", None, 1), seat("a", None, 1)];
        assert_eq!(
            summary(&after(20, &game, None)),
            [("a", 1, [0, 20, 0, 20], true), ("b", 1, [0, 20, 0, 20], false), ("c", 3, [0, 0, 20, 20], false)]
        );
    }

    #[test]
    fn teammates_win_together_and_a_player_in_two_seats_plays_one_game() {
        let game = [seat("a", Some(0), 1), seat("b", Some(0), 1), seat("c", Some(1), 2), seat("c", Some(1), 2)];
        assert_eq!(
            summary(&after(1, &game, None)),
            [("a", 1, [1, 0, 0, 1], true), ("b", 1, [1, 0, 0, 1], true), ("c", 3, [0, 0, 1, 2], false)]
        );
    }

    #[test]
    fn forfeits_are_last_and_level_whatever_the_result_was() {
        let forfeit = |name, rank| Seated { forfeit: true, ..seat(name, None, rank) };
        let rows = after(1, &[forfeit("a", 1), forfeit("b", 2), seat("c", None, 3)], None);
        assert_eq!(
            summary(&rows),
            [("c", 1, [1, 0, 0, 1], true), ("a", 2, [0, 0, 1, 1], true), ("b", 2, [0, 0, 1, 1], false)]
        );
        assert_eq!(rows.iter().map(|row| row.forfeits).collect::<Vec<_>>(), [0, 1, 1]);
        assert!(after(1, &[forfeit("a", 1), forfeit("b", 2)], None).iter().all(|row| row.draws == 1));
    }

    #[test]
    fn a_repeated_game_is_recorded_but_is_no_new_evidence() {
        for teams in [[None, None], [Some(0), Some(1)]] {
            let game = [seat("a", teams[0], 1), seat("b", teams[1], 2)];
            let (once, often) = (&after(1, &game, Some(7))[0], &after(50, &game, Some(7))[0]);
            assert_eq!((often.wins, often.rating, often.low), (50, once.rating, once.low));
        }
    }

    #[test]
    fn no_games_give_no_rows() {
        assert_eq!(after(0, &[], None), []);
    }
}
