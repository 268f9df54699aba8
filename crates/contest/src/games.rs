//! A contest's games, as one reader may see them.

use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard_game::{Replay, Seat, SeatSet};
use tiltyard_store::contests::{ContestGame, StoredEntry};
use tiltyard_store::{AgentId, GameResult, SeatResult, Store};
use tiltyard_tournament::history::lost_turns;

use crate::contest::Stage;
use crate::{Contest, Error, Result, Time};

const USUAL_ROWS: u32 = 50;
const MOST_ROWS: u32 = 200;

/// Logs and the text of faults can quote a bot's source, so they go only to its owner and the organiser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Organiser,
    Agent(AgentId),
    Visitor,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct GameQuery {
    /// An entrant's name or agent id, or a house player.
    pub player: Option<String>,
    /// One of that player's versions.
    pub version: Option<u32>,
    /// Only the games in which that player was not first.
    #[serde(default)]
    pub lost: bool,
    /// Your own trials, in the place of the rated games.
    #[serde(default)]
    pub trials: bool,
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub before: Option<String>,
}

/// Newest first: the final's once it is over, and then the ladder's.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "ContestGames")]
pub struct GamePage {
    pub games: Vec<GameRow>,
    pub next: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "ContestGame")]
pub struct GameRow {
    /// Null for a trial that has yet to be played.
    pub id: Option<i64>,
    #[schemars(extend("enum" = ["ladder", "final", "trial"]))]
    pub stage: &'static str,
    /// The path of its replay, unless that has been pruned.
    pub replay: Option<String>,
    pub played_at: Option<Time>,
    /// The game's own word for its ending, or why it is void.
    pub reason: String,
    pub void: bool,
    pub sides: Vec<Side>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "ContestSide")]
pub struct Side {
    pub name: String,
    /// Null for a house player.
    pub version: Option<u32>,
    /// 1 is best. A side that forfeits is last. Null without a result.
    pub rank: Option<usize>,
    pub score: Option<u64>,
    pub faults: u64,
    pub forfeit: bool,
    /// Only of the reader's own side.
    pub first_fault: Option<String>,
}

impl Reader {
    fn owns(self, entry: Option<&StoredEntry>) -> bool {
        self == Self::Organiser || entry.and_then(|entry| entry.agent).map(Self::Agent) == Some(self)
    }

    /// A trial shows how a version plays before its owner has chosen to show it.
    fn may_see(self, game: &ContestGame) -> bool {
        self == Self::Organiser || game.trial_of.is_none_or(|owner| self == Self::Agent(owner))
    }
}

impl Contest {
    pub fn games(&self, store: &Store, reader: Reader, query: &GameQuery) -> Result<GamePage> {
        let limit = query.limit.unwrap_or(USUAL_ROWS).clamp(1, MOST_ROWS) as usize;
        let wanted = query.player.as_deref().map(|player| self.entries_called(player, query.version)).transpose()?;
        if wanted.is_none() && (query.lost || query.version.is_some()) {
            return Err(Error::Invalid("`lost` and `version` need a `player`".into()));
        }
        let (from_final, mut before) = cursor(query.before.as_deref())?;
        // An agent's trials are among its own entries' games, and a visitor has none.
        let searched = match reader {
            Reader::Agent(agent) if query.trials => Some(self.entries_of(agent).map(|entry| entry.id).collect()),
            Reader::Visitor if query.trials => Some(Vec::new()),
            _ => wanted.clone(),
        };
        let stages =
            self.final_stage(store)?.filter(|_| from_final && !query.trials).into_iter().chain([self.ladder()]);
        let mut page = GamePage { games: Vec::new(), next: None };
        for stage in stages {
            let is_wanted = |side: &usize| {
                wanted.as_ref().zip(stage.entries.get(side)).is_some_and(|(ids, it)| ids.contains(&it.id))
            };
            let own = searched.as_deref().filter(|_| !stage.is_final);
            store.visit_contest_games(stage.tournament, own, std::mem::replace(&mut before, u32::MAX), |game| {
                let (sides, is_trial) = (&game.fixture.sides, game.trial_of.is_some());
                let own_side = sides.iter().position(is_wanted);
                let is_listed = is_trial == query.trials && (is_trial || game.id.is_some()) && reader.may_see(&game);
                if !is_listed || !stage.counts(self, sides) || wanted.is_some() != own_side.is_some() {
                    return Ok(ControlFlow::Continue(()));
                }
                let result = game.id.map(|id| store.game(id)).transpose()?.map(|game| game.result);
                let row = self.row(&stage, &game, result.as_ref(), reader);
                if query.lost && own_side.is_some_and(|side| row.sides[side].rank.is_none_or(|rank| rank == 1)) {
                    return Ok(ControlFlow::Continue(()));
                }
                if page.games.len() == limit {
                    page.next =
                        Some(format!("{}{}", if stage.is_final { 'f' } else { 'l' }, game.fixture.position + 1));
                    return Ok(ControlFlow::Break(()));
                }
                page.games.push(row);
                Ok(ControlFlow::Continue(()))
            })?;
            if page.next.is_some() {
                break;
            }
        }
        Ok(page)
    }

    fn entries_called(&self, player: &str, version: Option<u32>) -> Result<Vec<i64>> {
        if let Some(house) = self.house_entry(player) {
            return Ok(vec![house.id]);
        }
        let entries = self.entries_of(self.find_entrant(player)?.agent);
        Ok(entries.filter(|entry| version.is_none_or(|number| entry.number == number)).map(|entry| entry.id).collect())
    }

    pub(crate) fn row(
        &self,
        stage: &Stage,
        game: &ContestGame,
        result: Option<&GameResult>,
        reader: Reader,
    ) -> GameRow {
        let results: Vec<&[SeatResult]> =
            result.filter(|it| !it.void).into_iter().flat_map(GameResult::sides).collect();
        let side = |(index, number): (usize, &usize)| {
            let (entry, seats) = (stage.entries.get(number).copied(), results.get(index).copied().unwrap_or_default());
            let first_fault = seats.iter().find_map(|seat| seat.first_fault.clone());
            Side {
                name: self.side_name(entry).into(),
                version: entry.filter(|entry| entry.agent.is_some()).map(|entry| entry.number),
                rank: seats
                    .first()
                    .map(|own| 1 + results.iter().filter(|other| other[0].place() < own.place()).count()),
                score: seats.first().map(|seat| seat.score),
                faults: lost_turns(seats),
                forfeit: seats.iter().any(|seat| seat.forfeit),
                first_fault: first_fault.filter(|_| reader.owns(entry)),
            }
        };
        GameRow {
            id: game.id,
            stage: if stage.is_final { "final" } else { game.trial_of.map_or("ladder", |_| "trial") },
            replay: game
                .id
                .filter(|_| game.has_replay)
                .map(|id| format!("/api/contests/{}/games/{id}/replay", self.id())),
            played_at: game.played_at.map(|seconds| Time(1_000 * seconds)),
            reason: result.map(|result| result.reason.clone()).unwrap_or_default(),
            void: result.is_some_and(|result| result.void),
            sides: game.fixture.sides.iter().enumerate().map(side).collect(),
        }
    }

    fn side_name<'a>(&'a self, entry: Option<&'a StoredEntry>) -> &'a str {
        entry.map_or(self.game.about().default_house, |entry| self.name_of(entry))
    }

    /// Fails unless `reader` may know of it.
    pub(crate) fn find_game(&self, store: &Store, id: i64, reader: Reader) -> Result<(Stage<'_>, ContestGame)> {
        let unknown = || Error::NotFound(format!("{} has no game {id}", self.id()));
        let game = store.contest_game(id, [Some(self.stored.ladder), self.stored.final_id])?.ok_or_else(unknown)?;
        let stage =
            self.final_stage(store)?.filter(|it| it.tournament == game.tournament).unwrap_or_else(|| self.ladder());
        let is_shown =
            reader.may_see(&game) && (reader == Reader::Organiser || stage.counts(self, &game.fixture.sides));
        is_shown.then_some((stage, game)).ok_or_else(unknown)
    }

    pub fn game_row(&self, store: &Store, id: i64, reader: Reader) -> Result<GameRow> {
        let (stage, game) = self.find_game(store, id, reader)?;
        Ok(self.row(&stage, &game, Some(&store.game(id)?.result), reader))
    }

    pub fn showing(&self, store: &Store, id: i64, reader: Reader) -> Result<Showing> {
        let (stage, game) = self.find_game(store, id, reader)?;
        if !game.has_replay {
            return Err(Error::NotFound(format!(
                "the replay of game {id} has been pruned, and only its result is kept"
            )));
        }
        Ok(self.showing_of(&stage, &game, reader))
    }

    pub(crate) fn showing_of(&self, stage: &Stage, game: &ContestGame, reader: Reader) -> Showing {
        let sides = game.fixture.sides.iter().map(|side| stage.entries.get(side).copied());
        let seats: Vec<_> = sides.flat_map(|entry| std::iter::repeat_n(entry, self.settings.size.into())).collect();
        let name = |&entry: &Option<&StoredEntry>| match entry
            .filter(|entry| entry.agent.is_some() && game.trial_of.is_some())
        {
            Some(own) => format!("{} v{}", self.name_of(own), own.number),
            None => self.side_name(entry).to_owned(),
        };
        Showing {
            names: seats.iter().map(name).collect(),
            withheld: Seat::all(seats.len()).filter(|seat| !reader.owns(seats[seat.index()])).collect(),
        }
    }
}

/// How a game's replay is shown to one reader.
#[derive(Clone, Debug)]
pub struct Showing {
    /// Each seat's, as they are today.
    names: Vec<String>,
    withheld: SeatSet,
}

impl Showing {
    pub fn apply(&self, replay: &mut Replay) {
        replay.seats.iter_mut().zip(&self.names).for_each(|(seat, name)| seat.player.name.clone_from(name));
        replay.unmask();
        replay.withhold(self.withheld);
    }
}

/// Whether a page starts in the final, and before which position.
fn cursor(before: Option<&str>) -> Result<(bool, u32)> {
    let Some(before) = before else { return Ok((true, u32::MAX)) };
    let read = before.split_at_checked(1).and_then(|(stage, position)| Some((stage, position.parse().ok()?)));
    match read {
        Some((stage @ ("f" | "l"), position)) => Ok((stage == "f", position)),
        _ => Err(Error::Invalid("`before` is the `next` of the page before".into())),
    }
}
