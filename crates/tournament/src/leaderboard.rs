//! Ranks the players of games that are independent of each other, such as an arena's.

use std::collections::HashMap;

use tiltyard_game::Figures;
use tiltyard_store::{GameResult, PlayerId};

use crate::standings::{Candidate, Tally};
use crate::{SeatAdvantage, Standing};

/// Keeps its sums, so that a new game costs only the fit.
#[derive(Default)]
pub struct Leaderboard {
    /// The tally's number for each player.
    numbers: HashMap<PlayerId, usize>,
    tally: Tally,
}

impl Leaderboard {
    /// `players` has one for each seat, or `None` for someone who is not on this board.
    pub fn add(&mut self, players: &[Option<PlayerId>], game: &GameResult) {
        let sides = || players.iter().zip(&game.seats).filter_map(|(player, seat)| player.map(|_| seat.side));
        if sides().min() == sides().max() {
            return;
        }
        for &player in players.iter().flatten() {
            let next = self.numbers.len();
            self.numbers.entry(player).or_insert(next);
        }
        self.tally.add_game(|seat| Some(self.numbers[players.get(seat)?.as_ref()?]), game);
        self.tally.close_unit();
    }

    /// The time grows with the cube of the number of players.
    pub fn standings<'a>(
        &mut self,
        figures: &Figures,
        name_of: impl Fn(PlayerId) -> &'a str,
    ) -> (Vec<(PlayerId, Standing)>, Vec<SeatAdvantage>) {
        let rows = self.numbers.iter().map(|(&player, &id)| Candidate {
            id,
            name: name_of(player),
            price: None,
            credit: None,
        });
        let players: HashMap<_, _> = self.numbers.iter().map(|(&player, &id)| (id, player)).collect();
        let fit = self.tally.fit();
        let rows = self.tally.rank(&fit, figures, rows).into_iter().map(|(id, standing)| (players[&id], standing));
        (rows.collect(), self.tally.advantages(&fit, figures))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 3] = ["a", "b", "c"];

    /// A name, its team if it has one, and how it did.
    type Seated = (&'static str, Option<u8>, tiltyard_store::SeatResult);

    fn seat(name: &'static str, team: Option<u8>, rank: u8) -> Seated {
        (name, team, tiltyard_store::SeatResult { rank, lost_turns: 1, ..Default::default() })
    }

    fn after(times: usize, game: &[Seated], fingerprint: Option<i64>) -> Vec<Standing> {
        let player = |(name, ..): &Seated| NAMES.iter().position(|known| known == name).map(|id| PlayerId(id as i64));
        let seat = |(index, (_, team, seat)): (u8, &Seated)| tiltyard_store::SeatResult {
            side: team.unwrap_or(index),
            ..seat.clone()
        };
        let result = GameResult { seats: (0..).zip(game).map(seat).collect(), fingerprint, ..GameResult::default() };
        let mut board = Leaderboard::default();
        (0..times).for_each(|_| board.add(&game.iter().map(player).collect::<Vec<_>>(), &result));
        board.standings(&Figures::NONE, |id| NAMES[id.0 as usize]).0.into_iter().map(|(_, row)| row).collect()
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
        let forfeit =
            |name, rank| (name, None, tiltyard_store::SeatResult { forfeit: true, ..seat(name, None, rank).2 });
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
