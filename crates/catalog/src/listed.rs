//! What a game supplies in order to be listed, and the [`GameKind`] that it gets in return.

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tiltyard_game::script::Scripted;
use tiltyard_game::{
    Abort, Attendance, Json, Lineup, Match, Mismatch, Outcome, Player, PlayerInfo, Replay, SetupError, json, play_back,
};
use tiltyard_llm::{Model, Models};
use tiltyard_players::javascript;

use crate::local::Erased;
use crate::{
    About, Bot, Check, Entrant, GameKind, GameSpec, Host, HousePlayer, LiveMatch, LocalPlayer, PotSplit, seating,
};

/// Makes a player from a model, its time for a turn, and whether someone else's clock is running.
pub(crate) type SeatModel<G> = fn(Models, Model, Duration, bool) -> Box<dyn Player<G>>;

pub(crate) trait Listed: Scripted {
    const ABOUT: &'static About;
    const SEAT_MODEL: Option<SeatModel<Self>> = None;

    fn bot_prompt() -> String;

    fn house_players() -> Vec<HousePlayer>;

    /// A house player that is not a bot file.
    fn built_in_player(_id: &str) -> Option<Box<dyn Player<Self>>> {
        None
    }

    fn split_pot(_stakes: u64, _rake_bps: u32, _outcome: &Outcome) -> Option<PotSplit> {
        None
    }
}

pub(crate) struct Listing<G>(PhantomData<fn() -> G>);

impl<G: Listed> Listing<G> {
    pub const NEW: Self = Self(PhantomData);

    fn options(options: &Json) -> Result<G::Options, SetupError> {
        let options: Option<G::Options> = json::from_value(options).map_err(|error| SetupError(error.to_string()))?;
        Ok(options.unwrap_or_default())
    }

    fn start(options: &Json, lineup: &Lineup, players: Vec<PlayerInfo>) -> Result<Match<G>, SetupError> {
        Match::start(&G::configure(&Self::options(options)?, lineup)?, lineup.seed, players)
    }
}

impl<G: Listed> GameKind for Listing<G> {
    fn about(&self) -> &'static About {
        G::ABOUT
    }

    fn bot_prompt(&self) -> String {
        G::bot_prompt()
    }

    fn house_players(&self) -> Vec<HousePlayer> {
        G::house_players()
    }

    fn seats_models(&self) -> bool {
        G::SEAT_MODEL.is_some()
    }

    fn complete_options(&self, options: &Json) -> Result<Json, SetupError> {
        Ok(json!(Self::options(options)?))
    }

    fn split_pot(&self, stakes: u64, rake_bps: u32, outcome: &Outcome) -> Option<PotSplit> {
        G::split_pot(stakes, rake_bps, outcome)
    }

    fn open(
        &self,
        options: &Json,
        lineup: &Lineup,
        players: Vec<PlayerInfo>,
    ) -> Result<Box<dyn LiveMatch>, SetupError> {
        Ok(Box::new(Self::start(options, lineup, players)?))
    }

    fn local_player(
        &self,
        host: &Host,
        entrant: &Entrant,
        deadline: Option<Duration>,
    ) -> Result<Box<dyn LocalPlayer>, Abort> {
        Ok(Box::new(Erased(seating::visitor::<G>(host, entrant, deadline)?)))
    }

    fn check(&self, host: &Host, bot: &Arc<Bot>) -> Result<Check, Abort> {
        javascript::check::<G>(host.sandbox(), bot)
    }

    fn play(&self, host: &Host, spec: &GameSpec) -> Result<Replay, Abort> {
        let players = spec.entrants.iter().map(|entrant| host.describe(entrant)).collect::<Result<_, _>>()?;
        let game = Self::start(&spec.options, &spec.lineup(self), players).map_err(|error| Abort::Stop(error.0))?;
        host.cores.with_one(|| tiltyard_game::run(game, seating::assign::<G>(host, spec)?, host.stop_flag()))
    }

    fn recover_attendance(&self, replay: &Replay) -> Result<Vec<Attendance>, Mismatch> {
        Attendance::recover::<G>(replay)
    }

    fn play_back(
        &self,
        replay: &Replay,
        visit: &mut dyn FnMut(&dyn LiveMatch),
    ) -> Result<Box<dyn LiveMatch>, Mismatch> {
        Ok(Box::new(play_back::<G>(replay, |game| visit(game))?))
    }
}
