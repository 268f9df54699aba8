//! Ranks the players of games that are independent of each other, such as an arena's.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_game::Figures;
use tiltyard_rating::Fit;
use tiltyard_store::{GameResult, PlayerId};

use crate::standings::{Candidate, Tally};
use crate::{SeatAdvantage, Standing};

/// More than sit at any one table with a player.
const OPPONENTS_TO_BE_RANKED: usize = 5;

/// A row of a board on which anyone may play.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PublicStanding {
    #[serde(flatten)]
    pub standing: Standing,
    /// Whether it has yet to meet five different opponents who play. Such rows come after all others.
    pub provisional: bool,
}

/// Keeps its sums, so that a new game costs only the fit.
#[derive(Default)]
pub struct Leaderboard {
    /// The tally's number for each player.
    numbers: HashMap<PlayerId, usize>,
    tally: Tally,
    /// Whom each player has met in a game that neither forfeited.
    opponents: HashMap<PlayerId, HashSet<PlayerId>>,
    /// Who has finished ahead of someone that did not forfeit. An account that only stands still never does.
    contenders: HashSet<PlayerId>,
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

        let seats = players.iter().zip(&game.seats).filter(|(_, seat)| !seat.forfeit && !game.void);
        let present: Vec<_> = seats.filter_map(|(player, seat)| Some(((*player)?, seat))).collect();
        for &(player, own) in &present {
            for &(other, theirs) in
                present.iter().filter(|&&(other, theirs)| other != player && theirs.side != own.side)
            {
                self.opponents.entry(player).or_default().insert(other);
                self.contenders.extend((own.rank < theirs.rank).then_some(player));
            }
        }
    }

    /// The time grows with the cube of the number of players.
    pub fn standings<'a>(
        &mut self,
        figures: &Figures,
        name_of: impl Fn(PlayerId) -> &'a str,
    ) -> (Vec<(PlayerId, Standing)>, Vec<SeatAdvantage>) {
        let fit = self.tally.fit();
        (self.rank(&fit, figures, &name_of, |_| true), self.tally.advantages(&fit, figures))
    }

    /// As [`standings`](Self::standings), where a player may have brought its own opponents.
    pub fn public_standings<'a>(
        &mut self,
        figures: &Figures,
        name_of: impl Fn(PlayerId) -> &'a str,
    ) -> (Vec<(PlayerId, PublicStanding)>, Vec<SeatAdvantage>) {
        let (fit, mut rows) = (self.tally.fit(), Vec::new());
        for provisional in [false, true] {
            let above = rows.len();
            for (player, mut standing) in
                self.rank(&fit, figures, &name_of, |player| self.is_provisional(player) == provisional)
            {
                standing.rank += above;
                rows.push((player, PublicStanding { standing, provisional }));
            }
        }
        (rows, self.tally.advantages(&fit, figures))
    }

    fn is_provisional(&self, player: PlayerId) -> bool {
        self.opponents.get(&player).map_or(0, |met| met.intersection(&self.contenders).count()) < OPPONENTS_TO_BE_RANKED
    }

    fn rank<'a>(
        &self,
        fit: &Fit,
        figures: &Figures,
        name_of: impl Fn(PlayerId) -> &'a str,
        is_listed: impl Fn(PlayerId) -> bool,
    ) -> Vec<(PlayerId, Standing)> {
        let listed = self.numbers.iter().filter(|(player, _)| is_listed(**player));
        let players: HashMap<_, _> = listed.map(|(&player, &id)| (id, player)).collect();
        let rows =
            players.iter().map(|(&id, &player)| Candidate { id, name: name_of(player), price: None, credit: None });
        self.tally.rank(fit, figures, rows).into_iter().map(|(id, standing)| (players[&id], standing)).collect()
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

    #[test]
    fn opponents_who_forfeit_or_never_beat_anyone_leave_a_player_provisional_and_below_the_rest() {
        let mut board = Leaderboard::default();
        let mut beats = |winner, loser, forfeit| {
            let seat =
                |side, forfeit| tiltyard_store::SeatResult { side, rank: side + 1, forfeit, ..Default::default() };
            let game = GameResult { seats: vec![seat(0, false), seat(1, forfeit)], ..GameResult::default() };
            board.add(&[Some(PlayerId(winner)), Some(PlayerId(loser))], &game);
        };
        // Six honest players all meet, and each beats someone.
        (0..6).flat_map(|loser| (0..loser).map(move |winner| (winner, loser))).for_each(|(a, b)| beats(a, b, false));
        beats(5, 4, false);
        // One farms accounts that stand still, and another has only had forfeits from the honest.
        (0..100).for_each(|game| beats(10, 20 + game % 8, false));
        (0..6).for_each(|loser| beats(11, loser, true));
        let (rows, _) = board.public_standings(&Figures::NONE, |_| "");
        let ranked: Vec<_> = rows.iter().take_while(|(_, row)| !row.provisional).map(|(player, _)| player.0).collect();
        assert_eq!((ranked.len(), ranked.iter().max()), (6, Some(&5)));
        assert!(rows[6..].iter().all(|(_, row)| row.provisional && row.standing.rank > 6));
        assert!(rows[6].1.standing.rating > rows[0].1.standing.rating);
    }
}
