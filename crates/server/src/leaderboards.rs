//! Ratings of the games between agents from the public queues, by the same method as a tournament's.
//!
//! One task fits them in the background, and requests are answered from its latest work.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard_game::Figures;
use tiltyard_store::arena::MatchSummary;
use tiltyard_store::{PlayerId, Store, StoredGame};
use tiltyard_tournament::{Leaderboard, PublicStanding, SeatAdvantage};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout};

use crate::db::{Db, RETRY_PAUSE};
use crate::error::{ApiError, ApiResult};
use crate::games::{self, Offer};
use crate::lanes::in_background;
use crate::{limits, lock};

/// A fit takes time with the cube of its players.
const MOST_RATED: usize = 500;
/// A small board is fitted in less than this, so whoever has just played sees their game on it.
const FRESHNESS_WAIT: Duration = Duration::from_millis(25);

type GameAndSize = (&'static str, Option<u8>);

/// The boards that anyone has asked for since the server started.
pub(crate) struct Leaderboards {
    db: Arc<Db>,
    boards: Mutex<BTreeMap<GameAndSize, watch::Sender<Latest>>>,
    has_work: Notify,
}

#[derive(Default)]
struct Latest {
    board: Option<ApiResult<Arc<Board>>>,
    /// How many of its matches have ended, and how many had when `board` was begun.
    ended: u64,
    fitted: u64,
    /// How often the operator has changed which past matches count.
    revision: u64,
}

impl Latest {
    fn is_fresh(&self) -> bool {
        matches!(self.board, Some(Ok(_))) && self.fitted == self.ended
    }
}

pub(crate) struct Board {
    games: u32,
    standings: Vec<(PlayerId, PublicStanding)>,
    seat_advantages: Vec<SeatAdvantage>,
}

impl Board {
    pub fn standing_of(&self, player: PlayerId) -> Option<PublicStanding> {
        self.standings.iter().find(|(ranked, _)| *ranked == player).map(|(_, row)| row.clone())
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct PageQuery {
    size: Option<u8>,
    limit: Option<u32>,
    offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Leaderboard")]
pub(crate) struct Page {
    game: &'static str,
    size: Option<u8>,
    /// The team sizes that have rated games.
    sizes: Vec<u8>,
    games: u32,
    total: usize,
    standings: Vec<Row>,
    /// Empty in a game whose seats are alike.
    seat_advantages: Vec<SeatAdvantage>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Standing")]
struct Row {
    player_id: PlayerId,
    #[serde(flatten)]
    standing: PublicStanding,
}

impl Leaderboards {
    pub fn new(db: &Arc<Db>) -> Arc<Self> {
        Self { db: db.clone(), boards: Mutex::default(), has_work: Notify::new() }.into()
    }

    /// Takes note of a match that has just been stored with its result.
    pub fn note(&self, ended: &MatchSummary) {
        let boards = lock(&self.boards);
        let board = boards.iter().find(|(key, _)| ended.rated && **key == (&*ended.game, ended.size));
        if let Some((_, latest)) = board {
            latest.send_modify(|latest| latest.ended += 1);
            self.has_work.notify_one();
        }
    }

    /// Counts every board again from its first match. Until that is done, requests wait.
    pub fn revise(&self) {
        for latest in lock(&self.boards).values() {
            latest.send_modify(|latest| (latest.board, latest.revision) = (None, latest.revision + 1));
        }
        self.has_work.notify_one();
    }

    pub async fn page(&self, game: &str, query: PageQuery) -> ApiResult<Page> {
        let game = games::named(game).map_err(games::as_not_found)?;
        let size = game.team_size(query.size)?;
        let board = self.board(game, size).await?;
        let limit = query.limit.unwrap_or(limits::PAGE_ROWS).clamp(1, limits::PAGE_ROWS) as usize;
        Ok(Page {
            game: game.name,
            size,
            sizes: self.rated_sizes(game).await?.into_iter().flatten().collect(),
            games: board.games,
            total: board.standings.len(),
            seat_advantages: board.seat_advantages.clone(),
            standings: board
                .standings
                .iter()
                .skip(query.offset.unwrap_or(0))
                .take(limit)
                .map(|(player_id, standing)| Row { player_id: *player_id, standing: standing.clone() })
                .collect(),
        })
    }

    /// The team sizes that have rated games.
    pub async fn rated_sizes(&self, game: &'static Offer) -> ApiResult<Vec<Option<u8>>> {
        let sizes: Vec<_> = (1..).map_while(|size| game.team_size(Some(size)).ok()).collect();
        self.db
            .read(move |store| {
                let rated = |size| Ok(store.has_rated_matches(game.name, size)?.then_some(size));
                sizes.into_iter().map(rated).filter_map(Result::transpose).collect()
            })
            .await
    }

    /// The latest standings. Only the first fit of a revision is waited for.
    pub async fn board(&self, game: &'static Offer, size: Option<u8>) -> ApiResult<Arc<Board>> {
        let mut latest = lock(&self.boards).entry((game.name, size)).or_default().subscribe();
        if latest.borrow().board.is_none() {
            self.has_work.notify_one();
        }
        let _ = timeout(FRESHNESS_WAIT, latest.wait_for(Latest::is_fresh)).await;
        let latest = latest.wait_for(|latest| latest.board.is_some()).await.map_err(ApiError::internal)?;
        latest.board.clone().expect("it was waited for")
    }

    /// Fits each board that is behind, one at a time, for as long as it is polled.
    pub async fn keep_fitting(&self) {
        let mut all_sums: HashMap<GameAndSize, Sums> = HashMap::new();
        loop {
            self.has_work.notified().await;
            let (started, boards) = (Instant::now(), lock(&self.boards).clone());
            let mut busy = Duration::ZERO;
            for (key, latest) in boards.into_iter().filter(|(_, latest)| !latest.borrow().is_fresh()) {
                let revision = latest.borrow().revision;
                let fitted = latest.borrow().ended;
                let sums = all_sums.remove(&key).filter(|sums| sums.revision == revision);
                let board = match self.fit(key, sums.unwrap_or_else(|| Sums { revision, ..Sums::default() })).await {
                    Ok((board, sums)) => {
                        all_sums.insert(key, sums);
                        Ok(Arc::new(board))
                    }
                    Err(error) => Err(error),
                };
                busy = if board.is_ok() { started.elapsed() } else { RETRY_PAUSE };
                if board.is_err() {
                    self.has_work.notify_one();
                }
                latest.send_modify(|latest| {
                    if latest.revision == revision {
                        (latest.board, latest.fitted) = (Some(board), fitted);
                    }
                });
            }
            // However fast games end, fitting takes at most half of a core.
            sleep(busy).await;
        }
    }

    async fn fit(&self, key: GameAndSize, mut sums: Sums) -> ApiResult<(Board, Sums)> {
        let mut sums = self.db.read(move |store| sums.catch_up(store, key).map(|()| sums)).await?;
        let figures = &games::named(key.0)?.about.figures;
        in_background(move || (sums.board(figures), sums)).await
    }
}

/// What is kept of a board's matches from one fit to the next.
#[derive(Default)]
struct Sums {
    revision: u64,
    /// The id of the first game that is not counted yet.
    next: i64,
    games: u32,
    /// For each player, how many games it has played and the id of the last.
    activity: HashMap<PlayerId, (u32, i64)>,
    /// The players that `leaderboard` counts the games of, with their names.
    rated: HashMap<PlayerId, String>,
    leaderboard: Leaderboard,
}

impl Sums {
    fn catch_up(&mut self, store: &Store, key: GameAndSize) -> tiltyard_store::Result<()> {
        let (mut from, known): (_, HashSet<PlayerId>) = (self.next, self.activity.keys().copied().collect());
        store.visit_rated_games(key, from..=i64::MAX, |game| self.count(&game))?;
        let rated = most_active(&self.activity, MOST_RATED);
        // Past games have to be counted again only when one of their players has come on the board or left it.
        if known.iter().any(|player| rated.contains(player) != self.rated.contains_key(player)) {
            (from, self.leaderboard) = (0, Leaderboard::default());
        }
        let named = |id| Ok((id, store.player(id)?.map(|player| player.name).unwrap_or_default()));
        self.rated = rated.into_iter().map(named).collect::<tiltyard_store::Result<_>>()?;
        store.visit_rated_games(key, from..=self.next - 1, |game| {
            let players = game.players.into_iter().map(|player| self.rated.contains_key(&player).then_some(player));
            self.leaderboard.add(&players.collect::<Vec<_>>(), &game.result);
        })
    }

    fn count(&mut self, game: &StoredGame) {
        (self.next, self.games) = (game.id + 1, self.games + 1);
        for &player in &game.players {
            let (games, latest) = self.activity.entry(player).or_default();
            (*games, *latest) = (*games + 1, game.id);
        }
    }

    fn board(&mut self, figures: &Figures) -> Board {
        let (standings, seat_advantages) = self.leaderboard.public_standings(figures, |player| &self.rated[&player]);
        Board { games: self.games, standings, seat_advantages }
    }
}

/// The players with most games; among equals, those that played last.
fn most_active(activity: &HashMap<PlayerId, (u32, i64)>, most: usize) -> HashSet<PlayerId> {
    let mut players: Vec<_> = activity.iter().collect();
    players.sort_by_key(|&(player, activity)| (std::cmp::Reverse(activity), player));
    players.into_iter().take(most).map(|(&player, _)| player).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_active_players_are_kept() {
        let [regular, early, late] = [1, 2, 3].map(PlayerId);
        let activity = [(regular, (2, 3)), (early, (1, 2)), (late, (1, 4))];
        assert_eq!(most_active(&activity.into(), 2), [regular, late].into());
    }
}
