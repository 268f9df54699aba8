//! What the host and the guests are shown of a gathering.

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_game::Seat;
use tiltyard_store::MatchId;

use super::guest_list::Place;
use super::{Gatherings, load};
use crate::error::{ApiResult, blocking};
use crate::games::Options;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Gathering {
    game: String,
    /// In a game of teams, how many of the seats are the first team's.
    size: Option<u8>,
    #[schemars(with = "serde_json::Value")]
    options: Options,
    games: usize,
    seats: Vec<GatheringSeat>,
    is_host: bool,
    /// The seats that the caller's key plays.
    #[schemars(with = "Vec<u8>")]
    held: Vec<Seat>,
    /// The seat that the caller's invitation opens.
    #[schemars(with = "Option<u8>")]
    invited: Option<Seat>,
    /// Once it has started, the game that is being played, or else the last one.
    match_id: Option<MatchId>,
    is_over: bool,
    /// For the host: where other devices reach this server, if they can.
    origin: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct GatheringSeat {
    #[schemars(extend("enum" = ["bot", "person", "agent"]))]
    kind: &'static str,
    name: Option<String>,
    arrived: bool,
    /// For the host: the code that an agent joins by.
    table: Option<String>,
}

impl Gatherings {
    /// `secret` is the host's key, a seat's key or an invitation.
    pub async fn view(&self, id: &str, secret: &str) -> ApiResult<Gathering> {
        let (list, first_match) = load(&self.db, id).await?;
        let (is_host, held) = (list.is_host(secret), list.held_by(secret));
        let invited = (!is_host && held.is_empty()).then(|| list.invited_by(secret)).transpose()?;
        let (mut played, mut open) = (None, None);
        if let Some(first) = first_match {
            open = self.tables.series_in_progress(first).await.ok().map(|table| table.id);
            played = self.db.read(move |store| store.match_summary(first)).await?;
        }
        let seat = |(index, place): (usize, &Place)| {
            let (kind, name, arrived) = match place {
                Place::Bot { name } => ("bot", Some(name.clone()), true),
                Place::Person { name, holder, .. } => ("person", name.clone(), holder.is_some()),
                Place::Agent { table } => {
                    let name = self.lobby.at_open_seat(table).map(|agent| agent.name.clone());
                    ("agent", name.clone(), name.is_some())
                }
            };
            match (&played, place) {
                // A house player may have filled it.
                (Some(first), Place::Agent { .. } | Place::Person { name: None, .. }) => {
                    GatheringSeat { kind, name: Some(first.seats[index].name.clone()), arrived: true, table: None }
                }
                _ => GatheringSeat { kind, name, arrived, table: place.table().filter(|_| is_host).map(String::from) },
            }
        };
        let seats = list.places.iter().enumerate().map(seat).collect();
        let last = played.and_then(|first| first.series?.matches.pop());
        let settings = self.settings.clone();
        Ok(Gathering {
            seats,
            is_host,
            held: held.iter().collect(),
            invited,
            match_id: open.or(last),
            is_over: last.is_some() && open.is_none(),
            origin: if is_host { blocking(move || settings.public_origin()).await? } else { None },
            game: list.game,
            size: list.size,
            options: list.options,
            games: list.games,
        })
    }
}
