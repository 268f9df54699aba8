//! A stored replay, as one onlooker may see it.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use tiltyard_contest::{Contest, Showing};
use tiltyard_game::Replay;
use tiltyard_store::{MatchId, PackedGame, Store};

use crate::archive::Archive;
use crate::error::{ApiError, ApiResult};
use crate::lanes::Lane;
use crate::packed::Packed;
use crate::privacy::{Onlooker, Withheld};
use crate::shelf::Shelf;
use crate::wire;

#[derive(Clone, Debug)]
pub(crate) struct Stored {
    place: Place,
    shown: Shown,
}

#[derive(Clone, Debug)]
enum Shown {
    Without(Withheld),
    InContest(Showing),
}

#[derive(Clone, Copy, Debug)]
enum Place {
    Match(MatchId),
    TournamentGame(i64),
}

impl Stored {
    /// `id` is a match, such as `m7`, a tournament's game, such as `g12`, or a contest's, such as `spring-cup.12`.
    pub async fn named(archive: &Archive, who: &Onlooker, id: &str) -> ApiResult<Self> {
        if let Some((contest, number)) = id.split_once('.') {
            return Self::of_contest(archive, who, contest, number.parse().map_err(|_| no_such_game(number))?).await;
        }
        let Some(number) = id.strip_prefix('g') else { return Self::of_match(archive, who, wire::match_id(id)?).await };
        let game = number.parse().map_err(|_| no_such_game(number))?;
        Ok(Self {
            place: Place::TournamentGame(game),
            shown: Shown::Without(who.withheld_from_tournament_game(&archive.db, game).await?),
        })
    }

    pub async fn of_match(archive: &Archive, who: &Onlooker, id: MatchId) -> ApiResult<Self> {
        let withheld = who.withheld_from_match(&archive.db, &archive.ended_match(id).await?).await?;
        Ok(Self { place: Place::Match(id), shown: Shown::Without(withheld) })
    }

    pub async fn of_contest(archive: &Archive, who: &Onlooker, contest: &str, game: i64) -> ApiResult<Self> {
        let (contest, reader) = (contest.to_owned(), who.as_reader(&archive.db).await?);
        let show = move |store: &Store| Contest::load(store, &contest)?.showing(store, game, reader);
        let showing = archive.db.browse(move |store| Ok(show(store))).await??;
        Ok(Self { place: Place::TournamentGame(game), shown: Shown::InContest(showing) })
    }

    /// For an answer that holds no log and no fault.
    pub fn in_full(id: MatchId) -> Self {
        Self { place: Place::Match(id), shown: Shown::Without(Withheld::default()) }
    }

    pub async fn file(self, archive: &Archive) -> ApiResult<Response> {
        let write = |replay: &Replay, shelf: &Shelf| shelf.pack(|out| out.write_all(replay.to_json().as_bytes()));
        let file = self.answer(archive, "file", &archive.lanes.viewing, write).await?;
        Ok(([(header::CONTENT_TYPE, "application/json"), PRIVATE], file).into_response())
    }

    /// The answer called `name`, which `build` makes only if nobody has had it made lately.
    pub async fn answer(
        self,
        archive: &Archive,
        name: &str,
        lane: &Lane,
        build: impl FnOnce(&Replay, &Shelf) -> ApiResult<Packed> + Send + 'static,
    ) -> ApiResult<Packed> {
        let (name, source) = (format!("{name} of {self:?}"), Self::load(self.place, archive));
        archive.shelf.get(name, lane, source, move |packed, shelf| build(&self.unpack(packed)?, shelf)).await
    }

    async fn load(place: Place, archive: &Archive) -> ApiResult<PackedGame> {
        match place {
            Place::Match(id) => {
                archive.db.read(move |store| store.packed_match(id)).await?.ok_or_else(|| wire::no_such_match(id))
            }
            Place::TournamentGame(id) => {
                archive.db.read(move |store| store.packed_tournament_game(id)).await?.ok_or_else(|| no_such_game(id))
            }
        }
    }

    fn unpack(self, packed: PackedGame) -> ApiResult<Replay> {
        let mut replay = packed.unpack().map_err(ApiError::internal)?;
        match self.shown {
            Shown::Without(withheld) => withheld.take_from(&mut replay),
            Shown::InContest(showing) => showing.apply(&mut replay),
        }
        replay.unmask();
        Ok(replay)
    }
}

/// What a reader gets depends on its key, so no proxy may keep it for the next.
pub(crate) const PRIVATE: (header::HeaderName, &str) = (header::CACHE_CONTROL, "private, no-cache");

fn no_such_game(id: impl std::fmt::Display) -> ApiError {
    ApiError::not_found(format!("there is no tournament game {id}"))
}
