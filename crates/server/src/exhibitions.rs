//! Unrated games that are started from the site, between house players, roster bots, pasted bots and people.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard_game::{Json, PlayerKind, SeatSet};
use tiltyard_players::{Entrant, NameError, Roster, resolve_id};
use tiltyard_store::MatchId;
use tiltyard_store::arena::{MatchKind, SeatKind};
use tiltyard_tournament::draw_seed;

use crate::bots::{self, Bots};
use crate::error::{ApiError, ApiResult, Code, blocking, to_completion};
use crate::games::{self, Offer, Options};
use crate::privacy::Onlooker;
use crate::table::{Gathered, Occupant, Plan, Setup, Tables};
use crate::{Settings, keys, limits, wire};

const TICK_MS: u64 = 120;
const TURN_PACE_MS: u64 = 400;
const PERSON_DEADLINE_MS: u64 = 120_000;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Exhibition {
    game: String,
    pub seats: Vec<SeatChoice>,
    /// In a game of teams, how many of the seats are the first team's.
    west: Option<u8>,
    /// A whole number, or its digits.
    seed: Option<Json>,
    options: Option<Options>,
    /// The least time for a step.
    pace_ms: Option<u64>,
    /// 1, 3 or 5 games.
    series: Option<u8>,
    /// A person's time for a turn.
    deadline_ms: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
/// One of: `player`; `person`; `source` and its `name`; at a gathering, `open`.
pub(crate) struct SeatChoice {
    /// A house player, or an id in the roster.
    player: Option<String>,
    /// A person's name.
    person: Option<String>,
    name: Option<String>,
    source: Option<String>,
    /// Of `source`.
    #[serde(default)]
    language: tiltyard_players::Language,
    pub open: Option<Invitee>,
}

/// Whom an open seat is kept for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub(crate) enum Invitee {
    Guest,
    Agent,
}

/// Who has come to a gathering.
pub(crate) struct Arrivals {
    pub gathering: String,
    /// For each seat, whoever takes it in the place of the exhibition's own choice.
    pub occupants: Vec<Option<Occupant>>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Started {
    matches: Vec<MatchId>,
    seed: u64,
    key: String,
}

pub(crate) fn pace(milliseconds: u64) -> ApiResult<u64> {
    let too_slow = || ApiError::bad(format!("`pace_ms` is from 0 to {}", limits::PACE_MS));
    (milliseconds <= limits::PACE_MS).then_some(milliseconds).ok_or_else(too_slow)
}

pub(crate) struct Exhibitions {
    settings: Arc<Settings>,
    bots: Arc<Bots>,
    tables: Arc<Tables>,
    /// Held while one is counted against the limit and stored.
    starting: tokio::sync::Mutex<()>,
}

impl Exhibitions {
    pub fn new(settings: &Arc<Settings>, bots: &Arc<Bots>, tables: &Arc<Tables>) -> Arc<Self> {
        Self { settings: settings.clone(), bots: bots.clone(), tables: tables.clone(), starting: Default::default() }
            .into()
    }

    pub async fn start(self: &Arc<Self>, exhibition: Exhibition, who: &Onlooker) -> ApiResult<Started> {
        self.admit(&exhibition, who).await?;
        let key = keys::new_key("tyx");
        let plans = self.plan(exhibition, keys::digest(&key), None).await?;
        let (exhibitions, seed) = (self.clone(), plans[0].setup.seed);
        to_completion(async move { Ok(Started { matches: exhibitions.open(plans).await?, seed, key }) }).await
    }

    /// Fails if `who` may not have the exhibition's code run.
    pub async fn admit(&self, exhibition: &Exhibition, who: &Onlooker) -> ApiResult<()> {
        for seat in exhibition.seats.iter().filter(|seat| seat.source.is_some()) {
            self.bots.admit_pasted_code(who, seat.language).await?;
        }
        Ok(())
    }

    /// One plan for each game of the series.
    pub async fn plan(
        self: &Arc<Self>,
        exhibition: Exhibition,
        key_hash: String,
        arrivals: Option<Arrivals>,
    ) -> ApiResult<Vec<Plan>> {
        let exhibitions = self.clone();
        blocking(move || exhibition.plan(&exhibitions, key_hash, arrivals)).await?
    }

    pub async fn open(&self, plans: Vec<Plan>) -> ApiResult<Vec<MatchId>> {
        let _one_at_a_time = self.starting.lock().await;
        if self.tables.exhibitions() + plans.len() > limits::EXHIBITIONS {
            let message = format!("the server plays at most {} exhibition games at once", limits::EXHIBITIONS);
            return Err(ApiError::new(Code::RateLimited, message));
        }
        self.tables.open_series(plans).await
    }

    /// Read afresh, so that a bot shows as soon as it is added.
    pub(crate) async fn roster(&self) -> ApiResult<Roster> {
        let path = self.settings.roster.clone();
        blocking(move || Roster::load_or_empty(&path)).await?.map_err(|error| self.roster_problem(error))
    }

    /// It names the operator's files, so strangers are not told it.
    fn roster_problem(&self, problem: impl std::fmt::Display) -> ApiError {
        if self.settings.is_exposed() { ApiError::internal(problem) } else { ApiError::new(Code::BadBot, problem) }
    }

    /// Only ids are looked up, so no path, `exec:` or `llm:` means anything here.
    fn named_player(&self, game: &Offer, id: &str) -> ApiResult<Occupant> {
        let entrant = match Roster::load_or_empty(&self.settings.roster) {
            Ok(roster) => resolve_id(game.kind, id, &roster).map_err(|error| match error {
                NameError::Player(message) => ApiError::not_found(message),
                other => self.roster_problem(other),
            }),
            Err(error) => Entrant::house(game.about, id).ok_or_else(|| self.roster_problem(error)),
        }?;
        let kind = if entrant.kind() == PlayerKind::House { SeatKind::House } else { SeatKind::Roster };
        Ok(Occupant::Local(kind, entrant))
    }
}

impl Exhibition {
    fn plan(self, exhibitions: &Exhibitions, key_hash: String, arrivals: Option<Arrivals>) -> ApiResult<Vec<Plan>> {
        let game = games::named(&self.game)?;
        let length = self.series.unwrap_or(1);
        if ![1, 3, 5].contains(&length) {
            return Err(ApiError::bad("`series` is 1, 3 or 5"));
        }
        let has_agent = self.seats.iter().any(|seat| seat.open == Some(Invitee::Agent));
        if has_agent && length > 1 {
            return Err(ApiError::bad("a remote agent joins for one game, so it cannot play a `series`"));
        }
        if self.seats.len() > SeatSet::CAPACITY {
            return Err(ApiError::bad(format!("no game has {} seats", self.seats.len())));
        }
        let options = games::respell(self.options.unwrap_or_default());
        game.check_options(&options)?;
        // A tick waits for an agent, and everyone else with it.
        let usual_deadline_ms = if has_agent && game.about.real_time { game.deadline_ms } else { PERSON_DEADLINE_MS };
        let deadline_ms = games::deadline(self.deadline_ms.or(Some(usual_deadline_ms)))?;
        let seed = match (&self.seed, &arrivals) {
            (None, Some(_)) => draw_seed(game.about),
            (chosen, _) => seed(chosen.as_ref())?,
        };
        let mut setup = Setup::new(game, seed, &options, deadline_ms);
        setup.pace_ms = pace(self.pace_ms.unwrap_or(if game.about.real_time { TICK_MS } else { TURN_PACE_MS }))?;
        setup.key_hash = Some(key_hash);

        if self.west.is_some() && game.team_size(None)?.is_none() {
            return Err(ApiError::bad(format!("{} has no teams; leave `west` out", game.name)));
        }
        let mut size = game.team_size(None)?.map(|_| self.west.unwrap_or(self.seats.len() as u8 / 2));
        game.check_lineup(&with_first_team(game, &setup.options, size), self.seats.len())?;
        let (gathering, arrived) = arrivals.map(|it| (it.gathering, it.occupants)).unzip();
        let mut arrived = arrived.into_iter().flatten();
        let occupant = |seat: SeatChoice| seat.occupant(exhibitions, game, arrived.next().flatten());
        let mut seats: Vec<_> = self.seats.into_iter().map(occupant).collect::<ApiResult<_>>()?;
        let mut places: Vec<_> = (0..seats.len() as u8).collect();
        let plan = |index: u8| {
            // Teams play each seed twice, once from each side. Other players move on by one seat.
            let seed = match if size.is_some() { index / 2 } else { index } {
                // One game's seed is shown when it ends, and must say nothing of the next one's.
                1.. if game.has_secrets() => draw_seed(game.about),
                later => setup.seed.wrapping_add(later.into()),
            };
            let gathered = gathering.clone().map(|gathering| Gathered { gathering, places: places.clone() });
            let setup = Setup { seed, options: with_first_team(game, &setup.options, size), gathered, ..setup.clone() };
            let plan = Plan { game, kind: MatchKind::Exhibition, size, stake: 0, seats: seats.clone(), setup };
            seats.rotate_left(size.map_or(1, usize::from));
            places.rotate_left(size.map_or(1, usize::from));
            size = size.map(|west| seats.len() as u8 - west);
            plan
        };
        Ok((0..length).map(plan).collect())
    }
}

fn with_first_team(game: &Offer, options: &Options, seats: Option<u8>) -> Options {
    let size = game.about.teams.as_ref().zip(seats).map(|(teams, seats)| (teams.first_size_field.into(), seats.into()));
    options.clone().into_iter().chain(size).collect()
}

/// A drawn seed is short, to be typed again.
fn seed(chosen: Option<&Json>) -> ApiResult<u64> {
    let Some(chosen) = chosen else { return Ok(keys::new_seed() >> 32) };
    let seed = chosen.as_u64().or_else(|| chosen.as_str()?.trim().parse().ok());
    seed.ok_or_else(|| ApiError::bad("`seed` is a whole number, 0 or more"))
}

impl SeatChoice {
    fn occupant(self, exhibitions: &Exhibitions, game: &Offer, arrived: Option<Occupant>) -> ApiResult<Occupant> {
        let is_chosen = [&self.player, &self.person, &self.source, &self.name].iter().any(|field| field.is_some());
        match (self.open, arrived) {
            (Some(_), _) if is_chosen => return Err(ApiError::bad("a seat that is `open` has no other field")),
            (Some(_), None) => return Err(ApiError::bad("only a gathering has `open` seats; use /api/gatherings")),
            (_, Some(arrived)) => return Ok(arrived),
            (None, None) => {}
        }
        match (self.player, self.person, self.source) {
            (Some(_), None, None) | (None, Some(_), None) if self.name.is_some() => {
                Err(ApiError::bad("`name` goes only with `source`"))
            }
            (Some(id), None, None) => exhibitions.named_player(game, &id),
            (None, Some(name), None) => wire::name(&name).map(Occupant::Person),
            (None, None, Some(source)) => {
                let name = wire::name(self.name.as_deref().unwrap_or("pasted"))?;
                let entrant = Entrant::from_bot(bots::bot(&name, self.language, source.as_bytes())?).named(name);
                Ok(Occupant::Local(SeatKind::Pasted, entrant))
            }
            _ => Err(ApiError::bad("each seat has one of `player`, `person` or `source`")),
        }
    }
}
