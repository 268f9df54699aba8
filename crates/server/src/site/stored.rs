//! A stored replay, as one onlooker may see it.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use tiltyard_game::Replay;
use tiltyard_store::MatchId;
use tiltyard_store::PackedGame;

use crate::archive::Archive;
use crate::error::{ApiError, ApiResult};
use crate::lanes::Lane;
use crate::packed::Packed;
use crate::privacy::{Onlooker, Withheld};
use crate::shelf::Shelf;
use crate::wire;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stored {
    place: Place,
    withheld: Withheld,
}

#[derive(Clone, Copy, Debug)]
enum Place {
    Match(MatchId),
    TournamentGame(i64),
}

impl Stored {
    /// `id` is a match, such as `m7`, or a tournament's game, such as `g12`.
    pub async fn named(archive: &Archive, who: &Onlooker, id: &str) -> ApiResult<Self> {
        let Some(number) = id.strip_prefix('g') else { return Self::of_match(archive, who, wire::match_id(id)?).await };
        let game = number.parse().map_err(|_| no_such_game(number))?;
        Ok(Self {
            place: Place::TournamentGame(game),
            withheld: who.withheld_from_tournament_game(&archive.db, game).await?,
        })
    }

    pub async fn of_match(archive: &Archive, who: &Onlooker, id: MatchId) -> ApiResult<Self> {
        let withheld = who.withheld_from_match(&archive.db, &archive.ended_match(id).await?).await?;
        Ok(Self { place: Place::Match(id), withheld })
    }

    /// For an answer that holds no log and no fault.
    pub fn in_full(id: MatchId) -> Self {
        Self { place: Place::Match(id), withheld: Withheld::default() }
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
        let build = move |packed, shelf: &Shelf| build(&self.unpack(packed)?, shelf);
        archive.shelf.get(format!("{name} of {self:?}"), lane, self.load(archive), build).await
    }

    async fn load(self, archive: &Archive) -> ApiResult<PackedGame> {
        match self.place {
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
        self.withheld.take_from(&mut replay);
        Ok(replay)
    }
}

/// What a reader gets depends on its key, so no proxy may keep it for the next.
pub(super) const PRIVATE: (header::HeaderName, &str) = (header::CACHE_CONTROL, "private, no-cache");

fn no_such_game(id: impl std::fmt::Display) -> ApiError {
    ApiError::not_found(format!("there is no tournament game {id}"))
}
