//! Exhibitions with open seats. The host invites people and agents, sees them arrive, and starts the game.

mod access;
mod guest_list;
mod view;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard_game::{Seat, json};
use tiltyard_players::Entrant;
use tiltyard_protocol::Fill;
use tiltyard_store::MatchId;
use tiltyard_store::arena::SeatKind;
use tokio::sync::{Mutex, watch};

pub(crate) use self::access::Pass;
use self::guest_list::{GuestList, Place};
pub(crate) use self::view::Gathering;
use crate::db::Db;
use crate::error::{ApiError, ApiResult, Code};
use crate::exhibitions::{Arrivals, Exhibition, Exhibitions, Invitee};
use crate::lobby::{Lobby, Terms};
use crate::privacy::Onlooker;
use crate::table::{Occupant, Tables};
use crate::{Settings, games, keys, limits};

#[derive(Serialize, JsonSchema)]
pub(crate) struct Invited {
    gathering: String,
    /// The host's. It plays each `person`'s seat, and is the exhibition's key once that starts.
    key: String,
    /// For each seat: a person's invitation, an agent's table code, or null.
    invitations: Vec<Option<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Arrival {
    invitation: String,
    /// It may be left out for a seat that has one, and is fixed once the game has started.
    name: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Seated {
    seat: u8,
    key: String,
}

pub(crate) struct Gatherings {
    settings: Arc<Settings>,
    db: Arc<Db>,
    exhibitions: Arc<Exhibitions>,
    lobby: Arc<Lobby>,
    tables: Arc<Tables>,
    /// Held from reading a guest list until its change is stored.
    changing: Mutex<()>,
    /// Marked whenever a seat changes hands.
    reseatings: watch::Sender<()>,
}

impl Gatherings {
    pub fn new(
        settings: &Arc<Settings>,
        db: &Arc<Db>,
        exhibitions: &Arc<Exhibitions>,
        lobby: &Arc<Lobby>,
        tables: &Arc<Tables>,
    ) -> Arc<Self> {
        Arc::new(Self {
            settings: settings.clone(),
            db: db.clone(),
            exhibitions: exhibitions.clone(),
            lobby: lobby.clone(),
            tables: tables.clone(),
            changing: Mutex::default(),
            reseatings: watch::Sender::new(()),
        })
    }

    pub async fn open(&self, exhibition: Exhibition, who: &Onlooker) -> ApiResult<Invited> {
        self.exhibitions.admit(&exhibition, who).await?;
        let (id, key, stored) = (keys::new_table_code(), keys::new_key("tyx"), json::to_string(&exhibition));
        let host = keys::digest(&key);
        // Planned with stand-ins, so that whatever is wrong with it is said before anyone is invited.
        let open: Vec<_> = exhibition.seats.iter().map(|seat| seat.open).collect();
        let occupants = open.iter().map(|open| open.map(|_| Occupant::Person(String::new()))).collect();
        let stand_ins = Arrivals { gathering: id.clone(), occupants };
        let plans = self.exhibitions.plan(exhibition, host.clone(), Some(stand_ins)).await?;
        let first = &plans[0];
        let with_code = |(place, code)| (place, Some(code));
        let place = |(occupant, open): (&Occupant, Option<Invitee>)| match (open, occupant) {
            (Some(Invitee::Guest), _) => with_code(Place::for_person(None, None)),
            (Some(Invitee::Agent), _) | (_, Occupant::Agent { .. }) => with_code(Place::for_agent(&id)),
            (None, Occupant::Person(name)) => with_code(Place::for_person(Some(name.clone()), Some(host.clone()))),
            (None, Occupant::Local(_, entrant)) => (Place::Bot { name: entrant.name.clone() }, None),
        };
        let (places, invitations) = first.seats.iter().zip(open).map(place).unzip();
        let list = GuestList {
            version: GuestList::VERSION,
            game: first.game.name.into(),
            size: first.size,
            options: first.game.complete(&first.setup.options),
            games: plans.len(),
            host,
            places,
            replaced: Vec::new(),
        };
        check_secrecy(&list, &key)?;
        let (gathering, list) = (id.clone(), json::to_string(&list));
        let (lifetime, most) = (limits::TABLE_LIFETIME, limits::GATHERINGS);
        if !self.db.write(move |batch| batch.open_gathering(&id, &list, &stored, lifetime, most)).await? {
            return Err(ApiError::new(Code::RateLimited, format!("at most {most} games may wait for their guests")));
        }
        Ok(Invited { gathering, key, invitations })
    }

    /// Trades an invitation for its seat. A `key` that is already known here takes the seat, in the place of a new one.
    pub async fn arrive(&self, id: &str, arrival: Arrival, key: Option<&str>) -> ApiResult<Seated> {
        let _changing = self.changing.lock().await;
        let (mut list, first_match) = load(&self.db, id).await?;
        let seat = list.invited_by(&arrival.invitation)?;
        if let Some(first) = first_match {
            self.tables.series_in_progress(first).await?;
            if list.places[seat.index()].name().is_none() {
                return Err(ApiError::new(Code::Forbidden, "the game has started, with a house player in this seat"));
            }
        }
        let known = key.filter(|key| list.is_host(key) || !list.held_by(key).is_empty());
        let key = known.map_or_else(|| keys::new_key("tys"), String::from);
        list.seat(seat, &key, arrival.name.as_deref().filter(|_| first_match.is_none()))?;
        check_secrecy(&list, &key)?;
        self.save(id, &list).await?;
        Ok(Seated { seat: seat.0, key })
    }

    /// Gives the seat's new invitation.
    pub async fn invite_again(&self, id: &str, seat: Seat, key: Option<&str>) -> ApiResult<String> {
        let _changing = self.changing.lock().await;
        let (mut list, first_match) = load(&self.db, id).await?;
        list.check_host(key)?;
        let old_table = list.places.get(seat.index()).and_then(Place::table).map(String::from);
        let code = list.invite_again(id, seat, first_match.is_some())?;
        self.save(id, &list).await?;
        self.lobby.clear_open_seats(old_table.as_deref()).await;
        Ok(code)
    }

    /// Starting it again only gives the same first match.
    pub async fn start(&self, id: &str, fill: Option<Fill>, key: Option<&str>) -> ApiResult<MatchId> {
        let _changing = self.changing.lock().await;
        let (list, first_match) = load(&self.db, id).await?;
        list.check_host(key)?;
        if let Some(first) = first_match {
            return Ok(first);
        }
        let (game, gathering) = (games::named(&list.game)?, id.to_owned());
        let exhibition = self.db.read(move |store| store.gathering_exhibition(&gathering)).await?;
        let exhibition = json::parse(&exhibition.unwrap_or_default()).map_err(ApiError::internal)?;
        let tables = || list.places.iter().filter_map(Place::table);
        let agents = self.lobby.call_from_open_seats(tables());
        let occupant = |(seat, place): (usize, &Place)| {
            let arrived = match place {
                Place::Bot { .. } => return Ok(None),
                Place::Person { name, .. } => name.clone().map(Occupant::Person),
                Place::Agent { table } => agents.occupant(table),
            };
            let house = || fill.map(|Fill::House| Occupant::Local(SeatKind::House, Entrant::default_house(game.about)));
            let empty =
                || ApiError::bad(format!("nobody has come to seat {seat}; wait, or send `\"fill\": \"house\"`"));
            arrived.or_else(house).map(Some).ok_or_else(empty)
        };
        let occupants = list.places.iter().enumerate().map(occupant).collect::<ApiResult<_>>()?;
        let arrivals = Arrivals { gathering: id.into(), occupants };
        let plans = self.exhibitions.plan(exhibition, list.host.clone(), Some(arrivals)).await?;
        let matches = self.exhibitions.open(plans).await?;
        agents.seated();
        self.lobby.clear_open_seats(tables()).await;
        Ok(matches[0])
    }

    pub async fn call_off(&self, id: &str, key: Option<&str>) -> ApiResult<()> {
        let _changing = self.changing.lock().await;
        let (list, first_match) = load(&self.db, id).await?;
        list.check_host(key)?;
        if let Some(first) = first_match {
            return Err(ApiError::bad(format!("it has started as match {first}; stop that instead")));
        }
        let id = id.to_owned();
        self.db.write(move |batch| batch.delete_gathering(&id)).await?;
        self.lobby.clear_open_seats(list.places.iter().filter_map(Place::table)).await;
        Ok(())
    }

    async fn save(&self, id: &str, list: &GuestList) -> ApiResult<()> {
        let (id, list) = (id.to_owned(), json::to_string(list));
        self.db.write(move |batch| batch.replace_guest_list(&id, &list)).await?;
        self.reseatings.send_replace(());
        Ok(())
    }
}

/// The gathering that a table's code is a seat of, if it is one.
pub(crate) fn of_table(code: &str) -> Option<&str> {
    code.split_once('-').map(|(gathering, _)| gathering)
}

/// What an agent would play by joining with `code`.
pub(crate) async fn terms_of_seat(db: &Db, gathering: &str, code: &str) -> ApiResult<Terms> {
    let (GuestList { game, size, options, places, .. }, first_match) = load(db, gathering).await?;
    if !places.iter().any(|place| place.table() == Some(code)) {
        return Err(ApiError::not_found("no seat has that code; the host may have replaced it"));
    }
    if first_match.is_some() {
        return Err(ApiError::not_found("the game that this code was for has started"));
    }
    Ok(Terms { game, stake: 0, size, table: Some(code.into()), deadline_ms: None, options })
}

/// Gives its first match too, once it has started.
async fn load(db: &Db, id: &str) -> ApiResult<(GuestList, Option<MatchId>)> {
    let id = id.to_owned();
    let gone = || ApiError::not_found("this invitation has expired, its game was called off, or the link is wrong");
    let stored = db.read(move |store| store.gathering(&id, limits::TABLE_LIFETIME)).await?.ok_or_else(gone)?;
    Ok((json::parse(&stored.guest_list).map_err(ApiError::internal)?, stored.first_match))
}

fn check_secrecy(list: &GuestList, key: &str) -> ApiResult<()> {
    if games::named(&list.game)?.has_secrets() && list.held_by(key).iter().count() > 1 {
        return Err(ApiError::bad("this game has secrets, so each person needs a browser and a seat of their own"));
    }
    Ok(())
}
