//! What a key may do at an exhibition that is being played.

use serde::Serialize;
use tiltyard_game::{Seat, SeatSet};
use tokio::sync::watch;

use super::{Gatherings, load};
use crate::error::{ApiError, ApiResult, Code};
use crate::table::Table;

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub(crate) struct Access {
    /// The people's seats that it plays.
    #[serde(serialize_with = "as_list")]
    pub seats: SeatSet,
    /// Whether it started the game, and so may pace and stop it.
    pub is_host: bool,
}

fn as_list<S: serde::Serializer>(seats: &SeatSet, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(seats.iter())
}

/// A key's access, for a connection that outlasts one request: a seat can pass to another key meanwhile.
pub(crate) struct Pass {
    pub access: Access,
    key: String,
    reseatings: watch::Receiver<()>,
}

impl Gatherings {
    /// Fails unless the key may do something.
    pub async fn access(&self, table: &Table, key: Option<&str>) -> ApiResult<Access> {
        let key = key.unwrap_or_default();
        let is_host = table.is_started_by(key);
        let seats = match &table.gathered {
            Some(from) => {
                let held = load(&self.db, &from.gathering).await?.0.held_by(key);
                table.people.iter().filter(|seat| held.contains(Seat(from.places[seat.index()]))).collect()
            }
            None if is_host => table.people,
            None => SeatSet::EMPTY,
        };
        if !is_host && seats.is_empty() {
            return Err(ApiError::new(Code::Unauthorized, "that needs the key of the exhibition, or of a seat in it"));
        }
        Ok(Access { seats, is_host })
    }

    pub async fn pass(&self, table: &Table, key: Option<&str>) -> ApiResult<Pass> {
        let reseatings = self.reseatings.subscribe();
        Ok(Pass { access: self.access(table, key).await?, key: key.unwrap_or_default().into(), reseatings })
    }

    /// Whether the pass's key still has the same access. It reads the store only if some seat has changed hands.
    pub async fn honours(&self, pass: &mut Pass, table: &Table) -> bool {
        let is_in_doubt = pass.reseatings.borrow_and_update().has_changed();
        !is_in_doubt || self.access(table, Some(&pass.key)).await.is_ok_and(|access| access == pass.access)
    }
}

impl Pass {
    /// Returns when [`Gatherings::honours`] may have another answer.
    pub async fn doubted(&self) {
        let _ = self.reseatings.clone().changed().await;
    }
}
