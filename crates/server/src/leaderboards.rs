//! Ratings of the games between agents from the public queues, by the same method as a tournament's.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tiltyard_store::arena::RatedSeat;
use tiltyard_tournament::{Seated, Standing, leaderboard};
use tokio::sync::Mutex;

use crate::error::{ApiResult, blocking};
use crate::games::{self, Offer};
use crate::{Arena, limits};

/// A fit takes time with the cube of its players.
const MOST_RATED: usize = 500;

/// The last fit for each game and team size. The lock also keeps fits to one at a time.
#[derive(Default)]
pub(crate) struct Leaderboards(Mutex<HashMap<GameAndSize, Arc<Board>>>);

type GameAndSize = (&'static str, Option<u8>);

pub(crate) struct Board {
    games: u32,
    pub standings: Vec<Standing>,
}

#[derive(Deserialize)]
pub(crate) struct PageQuery {
    size: Option<u8>,
    limit: Option<u32>,
    offset: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct Page {
    game: &'static str,
    size: Option<u8>,
    /// The team sizes that have rated games.
    sizes: Vec<u8>,
    games: u32,
    total: usize,
    standings: Vec<Standing>,
}

impl Arena {
    pub(crate) async fn leaderboard_page(&self, game: &str, query: PageQuery) -> ApiResult<Page> {
        let game = games::named(game).map_err(games::as_not_found)?;
        let size = game.team_size(query.size)?;
        let counts = self.read(|store| store.rated_counts(game.name)).await?;
        let games = counts.iter().find(|(rated, _)| *rated == size).map_or(0, |(_, games)| *games);
        let board = self.board(game, size, games).await?;
        let limit = query.limit.unwrap_or(limits::PAGE_ROWS).clamp(1, limits::PAGE_ROWS) as usize;
        Ok(Page {
            game: game.name,
            size,
            sizes: counts.iter().filter_map(|(size, _)| *size).collect(),
            games: board.games,
            total: board.standings.len(),
            standings: board.standings.iter().skip(query.offset.unwrap_or(0)).take(limit).cloned().collect(),
        })
    }

    /// The standings after at least `games` games.
    pub(crate) async fn board(&self, game: &'static Offer, size: Option<u8>, games: u32) -> ApiResult<Arc<Board>> {
        let mut boards = self.leaderboards.0.lock().await;
        if let Some(board) = boards.get(&(game.name, size)).filter(|board| board.games >= games) {
            return Ok(board.clone());
        }
        let seats = self.read(move |store| store.rated_seats(game.name, size)).await?;
        let board = Arc::new(blocking(move || fit(&seats)).await?);
        boards.insert((game.name, size), board.clone());
        Ok(board)
    }
}

fn fit(seats: &[RatedSeat]) -> Board {
    let rated = most_active(seats, MOST_RATED);
    let games: Vec<_> = seats.chunk_by(|a, b| a.match_id == b.match_id).collect();
    let seated = |seat: &RatedSeat| Seated {
        name: seat.name.clone(),
        team: seat.team.map(usize::from),
        rank: seat.rank as u8,
        faults: seat.faults.into(),
    };
    let among_rated =
        games.iter().map(|game| game.iter().filter(|seat| rated.contains(&*seat.name)).map(seated).collect());
    let has_opponents =
        |game: &Vec<Seated>| game.iter().skip(1).any(|seat| seat.team.is_none() || seat.team != game[0].team);
    Board { games: games.len() as u32, standings: leaderboard(among_rated.filter(has_opponents)) }
}

/// The names with most games; among equals, those that played last.
fn most_active(seats: &[RatedSeat], most: usize) -> HashSet<&str> {
    let mut activity: HashMap<&str, (usize, usize)> = HashMap::new();
    for (position, seat) in seats.iter().enumerate() {
        let (games, latest) = activity.entry(&seat.name).or_default();
        (*games, *latest) = (*games + 1, position);
    }
    let mut names: Vec<_> = activity.into_iter().collect();
    names.sort_by_key(|&(_, activity)| std::cmp::Reverse(activity));
    names.into_iter().take(most).map(|(name, _)| name).collect()
}

#[cfg(test)]
mod tests {
    use tiltyard_store::arena::MatchId;

    use super::*;

    #[test]
    fn the_most_active_players_are_kept() {
        let seat = |name: &str| RatedSeat { match_id: MatchId(1), name: name.into(), team: None, rank: 1, faults: 0 };
        let seats = ["regular", "early", "regular", "late"].map(seat);
        assert_eq!(most_active(&seats, 2), HashSet::from(["regular", "late"]));
    }
}
