//! Who is invited to a gathering, and whose key plays each seat.
//!
//! An invitation is not a seat's key. It is traded for one, and trading it again takes the seat from the earlier
//! holder, who sees that. So nobody who has seen a link, as the host has, can read a seat's secrets unnoticed.

use serde::{Deserialize, Serialize};
use tiltyard_game::{Seat, SeatSet, text};

use crate::error::{ApiError, ApiResult, Code};
use crate::games::Options;
use crate::{keys, wire};

/// Older ones are refused like any wrong link.
const REPLACED_KEPT: usize = 16;

/// As it is stored. Keys and people's invitations are here only as their digests.
#[derive(Serialize, Deserialize)]
pub(super) struct GuestList {
    pub version: u32,
    pub game: String,
    pub size: Option<u8>,
    pub options: Options,
    pub games: usize,
    pub host: String,
    /// In the order of the first game's seats.
    pub places: Vec<Place>,
    pub replaced: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Place {
    Bot {
        name: String,
    },
    Person {
        name: Option<String>,
        invitation: String,
        holder: Option<String>,
    },
    /// `table` is the code that the agent joins by.
    Agent {
        table: String,
    },
}

impl Place {
    /// Gives its invitation too.
    pub fn for_person(name: Option<String>, holder: Option<String>) -> (Self, String) {
        let invitation = keys::new_key("tyi");
        (Self::Person { name, invitation: keys::digest(&invitation), holder }, invitation)
    }

    pub fn for_agent(gathering: &str) -> (Self, String) {
        let table = format!("{gathering}-{}", keys::new_table_code());
        (Self::Agent { table: table.clone() }, table)
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Bot { name } => Some(name),
            Self::Person { name, .. } => name.as_deref(),
            Self::Agent { .. } => None,
        }
    }

    pub fn table(&self) -> Option<&str> {
        if let Self::Agent { table } = self { Some(table) } else { None }
    }
}

impl GuestList {
    pub const VERSION: u32 = 1;

    pub fn is_host(&self, key: &str) -> bool {
        self.host == keys::digest(key)
    }

    pub fn check_host(&self, key: Option<&str>) -> ApiResult<()> {
        let not_the_host = || ApiError::new(Code::Unauthorized, "only the host can do that");
        key.is_some_and(|key| self.is_host(key)).then_some(()).ok_or_else(not_the_host)
    }

    pub fn held_by(&self, key: &str) -> SeatSet {
        let digest = Some(keys::digest(key));
        self.seats(|place| matches!(place, Place::Person { holder, .. } if *holder == digest))
    }

    pub fn invited_by(&self, code: &str) -> ApiResult<Seat> {
        let digest = keys::digest(code);
        let invited = self.seats(|place| matches!(place, Place::Person { invitation, .. } if *invitation == digest));
        let problem = match self.replaced.contains(&digest) {
            true => "the host has replaced this invitation; ask for the new link",
            false => "this link opens no seat here; check that you have all of it, or ask the host for a new one",
        };
        invited.iter().next().ok_or_else(|| ApiError::new(Code::Unauthorized, problem))
    }

    fn seats(&self, is_wanted: impl Fn(&Place) -> bool) -> SeatSet {
        Seat::all(self.places.len()).filter(|seat| is_wanted(&self.places[seat.index()])).collect()
    }

    /// Gives `seat` to `key`. Without a `new_name`, it keeps the one that it has.
    pub fn seat(&mut self, seat: Seat, key: &str, new_name: Option<&str>) -> ApiResult<()> {
        let chosen = wire::name(new_name.or(self.places[seat.index()].name()).unwrap_or_default())?;
        let fold = |name: &str| text::composed(&name.to_lowercase());
        let namesakes = self.seats(|place| place.name().map(fold) == Some(fold(&chosen)));
        if new_name.is_some() && namesakes.iter().any(|other| other != seat) {
            return Err(ApiError::new(
                Code::NameTaken,
                format!("another seat has the name `{chosen}`; choose your own"),
            ));
        }
        if let Place::Person { name, holder, .. } = &mut self.places[seat.index()] {
            (*name, *holder) = (Some(chosen), Some(keys::digest(key)));
        }
        Ok(())
    }

    /// Ends the seat's invitation and its holder's key, and gives a new invitation. A game that has started keeps
    /// its names and its agents.
    pub fn invite_again(&mut self, gathering: &str, seat: Seat, has_started: bool) -> ApiResult<String> {
        let (place, code) = match self.places.get(seat.index()) {
            Some(Place::Person { name, invitation, .. }) => {
                self.replaced.insert(0, invitation.clone());
                self.replaced.truncate(REPLACED_KEPT);
                Place::for_person(name.clone().filter(|_| has_started), None)
            }
            Some(Place::Agent { .. }) if !has_started => Place::for_agent(gathering),
            _ => return Err(ApiError::bad(format!("seat {} has no invitation to replace", seat.0))),
        };
        self.places[seat.index()] = place;
        Ok(code)
    }
}
