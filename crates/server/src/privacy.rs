//! Who may read what. A log or an error can quote a bot's source, a path or a key, so it goes only to those it belongs to.

use tiltyard_contest::Reader;
use tiltyard_game::{Ending, Replay, Seat, SeatSet, json};
use tiltyard_store::Audience;
use tiltyard_store::arena::{KeyHash, MatchSummary, SeatKind};
use tiltyard_tournament::history::{GameRow, ModelEntrant, Report};

use crate::db::Db;
use crate::error::{ApiError, ApiResult};
use crate::keys;
use crate::table::Setup;

/// Whoever asks to see something, with the key that they bear. A key that opens nothing is as good as none.
#[derive(Clone)]
pub(crate) struct Onlooker {
    pub audience: Audience,
    key: Option<String>,
}

/// What is taken out of a replay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Withheld {
    seats: SeatSet,
    void_reason: bool,
}

impl Onlooker {
    pub fn new(operator_key: &KeyHash, key: Option<&str>) -> Self {
        let is_operator = key.map(keys::hash) == Some(*operator_key);
        Self { audience: if is_operator { Audience::Operator } else { Audience::Visitor }, key: key.map(String::from) }
    }

    pub fn is_operator(&self) -> bool {
        self.audience == Audience::Operator
    }

    pub async fn as_reader(&self, db: &Db) -> ApiResult<Reader> {
        let Some(hash) = self.key.as_deref().map(keys::hash) else { return Ok(Reader::Visitor) };
        if self.is_operator() {
            return Ok(Reader::Organiser);
        }
        let agent = db.read(move |store| store.agent_with_key(&hash)).await?;
        Ok(agent.filter(|agent| !agent.revoked).map_or(Reader::Visitor, |agent| Reader::Agent(agent.id)))
    }

    /// An agent owns its hosted bot, and whoever started an exhibition owns the bots that they seated.
    pub async fn withheld_from_match(&self, db: &Db, summary: &MatchSummary) -> ApiResult<Withheld> {
        let is_private = |kind| matches!(kind, SeatKind::Hosted | SeatKind::Pasted | SeatKind::Roster);
        let mut private: Vec<_> =
            summary.seats.iter().filter(|seat| is_private(seat.kind) && !self.is_operator()).collect();
        if let Some(key) = self.key.as_deref().filter(|_| !private.is_empty()) {
            let (id, hash) = (summary.match_id, keys::hash(key));
            let (agent, setup) =
                db.read(move |store| Ok((store.agent_with_key(&hash)?, store.match_setup(id)?))).await?;
            let starter = setup.and_then(|setup| json::parse::<Setup>(&setup).ok()?.key_hash);
            let is_starter = starter == Some(keys::digest(key));
            let agent = agent.filter(|agent| !agent.revoked).map(|agent| agent.id);
            private.retain(|seat| !seat.agent_id.map_or(is_starter, |owner| agent == Some(owner)));
        }
        Ok(Withheld { seats: private.iter().map(|seat| Seat(seat.seat)).collect(), void_reason: false })
    }

    /// Fails unless the game may be seen at all.
    pub async fn withheld_from_tournament_game(&self, db: &Db, game: i64) -> ApiResult<Withheld> {
        if self.is_operator() {
            return Ok(Withheld::default());
        }
        match db.read(move |store| store.is_game_published(game)).await? {
            true => Ok(Withheld { seats: Seat::all(SeatSet::CAPACITY).collect(), void_reason: true }),
            false => Err(unpublished(&format!("no published tournament has a game {game}"))),
        }
    }

    pub async fn may_see_tournament(&self, db: &Db, id: i64) -> ApiResult<()> {
        if self.is_operator() || db.read(move |store| store.is_tournament_published(id)).await? {
            return Ok(());
        }
        Err(unpublished(&format!("there is no published tournament {id}")))
    }

    pub fn censor_report(&self, report: &mut Report) {
        report.models.iter_mut().filter(|_| !self.is_operator()).for_each(ModelEntrant::withhold);
        let faults = report.first_faults.iter_mut().map(|fault| &mut fault.message);
        self.censor(faults.chain(report.invalid.iter_mut().map(|entrant| &mut entrant.reason)));
    }

    pub fn censor_games(&self, games: &mut [GameRow]) {
        self.censor(games.iter_mut().filter(|game| game.void).map(|game| &mut game.reason));
    }

    fn censor<'a>(&self, texts: impl Iterator<Item = &'a mut String>) {
        texts.filter(|_| !self.is_operator()).for_each(|text| *text = Replay::WITHHELD.into());
    }
}

impl Withheld {
    pub fn take_from(self, replay: &mut Replay) {
        replay.withhold(self.seats);
        if let (Ending::Voided(reason), true) = (&mut replay.ending, self.void_reason) {
            *reason = Replay::WITHHELD.into();
        }
    }
}

fn unpublished(problem: &str) -> ApiError {
    ApiError::not_found(format!(
        "{problem}. The operator sees every tournament by opening the link that “tiltyard serve” prints, and shows one \
         to everyone with “tiltyard history publish”"
    ))
}
