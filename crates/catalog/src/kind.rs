//! A game, with its types erased.

use std::marker::PhantomData;

use serde_json::json;
use tiltyard_game::briefing::Briefer;
use tiltyard_game::{
    Attendance, Described, Descriptor, Json, Lineup, Match, Mismatch, PlayerInfo, Replay, SetupError, json, play_back,
    resume,
};

use crate::LiveMatch;

pub trait GameKind: Sync {
    fn about(&self) -> &'static Descriptor;

    /// Whether `llm:` players can play it.
    fn seats_models(&self) -> bool;

    fn briefer(&self) -> Option<&'static dyn Briefer>;

    /// `options` (an object, or null) with every default filled in, so that equal games have equal options.
    fn complete_options(&self, options: &Json) -> Result<Json, SetupError>;

    /// The complete options that a replay which verifies was played with.
    fn options_of(&self, replay: &Replay) -> Result<Json, Mismatch>;

    /// A new match, with one of `players` in each seat.
    fn open(&self, options: &Json, lineup: &Lineup, players: Vec<PlayerInfo>)
    -> Result<Box<dyn LiveMatch>, SetupError>;

    /// The match as it stood after the first `steps` of `replay`.
    fn resume(&self, replay: &Replay, steps: usize) -> Result<Box<dyn LiveMatch>, Mismatch>;

    /// Re-simulates and checks `replay`, showing `visit` the match before the first step and after each.
    fn play_back(&self, replay: &Replay, visit: &mut dyn FnMut(&dyn LiveMatch))
    -> Result<Box<dyn LiveMatch>, Mismatch>;

    /// See [`Attendance::recover`].
    fn recover_attendance(&self, replay: &Replay) -> Result<Vec<Attendance>, Mismatch>;
}

pub(crate) struct Kind<G>(PhantomData<fn() -> G>);

impl<G: Described> Kind<G> {
    pub const NEW: Self = Self(PhantomData);

    fn options(options: &Json) -> Result<G::Options, SetupError> {
        let options: Option<G::Options> = json::from_value(options).map_err(|error| SetupError(error.to_string()))?;
        Ok(options.unwrap_or_default())
    }
}

impl<G: Described> GameKind for Kind<G> {
    fn about(&self) -> &'static Descriptor {
        G::DESCRIPTOR
    }

    fn seats_models(&self) -> bool {
        G::PROMPTER.is_some()
    }

    fn briefer(&self) -> Option<&'static dyn Briefer> {
        G::BRIEFER
    }

    fn complete_options(&self, options: &Json) -> Result<Json, SetupError> {
        Ok(json!(Self::options(options)?))
    }

    fn options_of(&self, replay: &Replay) -> Result<Json, Mismatch> {
        let config = json::from_value(&replay.config).map_err(|error| Mismatch::Setup(error.to_string()))?;
        Ok(json!(G::options(&config)))
    }

    fn open(
        &self,
        options: &Json,
        lineup: &Lineup,
        players: Vec<PlayerInfo>,
    ) -> Result<Box<dyn LiveMatch>, SetupError> {
        Ok(Box::new(Match::<G>::start(&G::configure(&Self::options(options)?, lineup)?, lineup.seed, players)?))
    }

    fn resume(&self, replay: &Replay, steps: usize) -> Result<Box<dyn LiveMatch>, Mismatch> {
        Ok(Box::new(resume::<G>(replay, steps)?))
    }

    fn play_back(
        &self,
        replay: &Replay,
        visit: &mut dyn FnMut(&dyn LiveMatch),
    ) -> Result<Box<dyn LiveMatch>, Mismatch> {
        Ok(Box::new(play_back::<G>(replay, |game| visit(game))?))
    }

    fn recover_attendance(&self, replay: &Replay) -> Result<Vec<Attendance>, Mismatch> {
        Attendance::recover::<G>(replay)
    }
}
