//! A game, with its types erased.

use std::sync::Arc;
use std::time::Duration;

use tiltyard_game::{Abort, Attendance, Json, Lineup, Mismatch, Outcome, PlayerInfo, Replay, SetupError};

use crate::{Bot, Check, Entrant, GameSpec, Host, LiveMatch, LocalPlayer, PotSplit};

/// What there is to know about a game without playing it.
#[derive(Debug)]
#[non_exhaustive]
pub struct About {
    pub name: &'static str,
    pub title: &'static str,
    pub rules_version: &'static str,
    /// The rules, in Markdown.
    pub rules: &'static str,
    /// The file that `bot new` writes.
    pub starter_bot: &'static str,
    /// How many teams or powers compete.
    pub sides: usize,
    /// The most seats on a side. A lineup lists each side's seats together.
    pub max_team_size: usize,
    /// Whether everyone moves at once on a quick beat, rather than taking turns.
    pub real_time: bool,
    /// The time for a turn of a program on this machine, unless it is set.
    pub default_deadline: Duration,
    /// The house player that fills an empty seat.
    pub default_house: &'static str,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HousePlayer {
    pub entrant: Entrant,
    /// What it does, in a sentence.
    pub note: &'static str,
}

pub trait GameKind: Sync {
    fn about(&self) -> &'static About;

    /// The task, rules and interface, ready to hand to a model that is to write a bot.
    fn bot_prompt(&self) -> String;

    fn house_players(&self) -> Vec<HousePlayer>;

    fn house_player(&self, id: &str) -> Option<Entrant> {
        self.house_players().into_iter().map(|house| house.entrant).find(|entrant| entrant.name == id)
    }

    /// Whether `llm:` players can play it.
    fn seats_models(&self) -> bool;

    /// `options` (an object, or null) with every default filled in, so that equal games have equal options.
    fn complete_options(&self, options: &Json) -> Result<Json, SetupError>;

    /// How the stakes are paid out, or `None` if the game has no paid tables.
    fn split_pot(&self, stakes: u64, rake_bps: u32, outcome: &Outcome) -> Option<PotSplit>;

    /// A match for someone else to drive, with one of `players` in each seat.
    fn open(&self, options: &Json, lineup: &Lineup, players: Vec<PlayerInfo>)
    -> Result<Box<dyn LiveMatch>, SetupError>;

    /// A player for a match that someone else drives. `deadline` is as in [`GameSpec::deadline_ms`].
    fn local_player(
        &self,
        host: &Host,
        entrant: &Entrant,
        deadline: Option<Duration>,
    ) -> Result<Box<dyn LocalPlayer>, Abort>;

    /// Loads `bot`, tries it in the positions that trip bots up, and times it.
    fn check(&self, host: &Host, bot: &Arc<Bot>) -> Result<Check, Abort>;

    /// See [`Host::play`].
    fn play(&self, host: &Host, spec: &GameSpec) -> Result<Replay, Abort>;

    /// See [`Attendance::recover`].
    fn recover_attendance(&self, replay: &Replay) -> Result<Vec<Attendance>, Mismatch>;

    /// Re-simulates and checks `replay`, showing `visit` the match before the first step and after each.
    fn play_back(&self, replay: &Replay, visit: &mut dyn FnMut(&dyn LiveMatch))
    -> Result<Box<dyn LiveMatch>, Mismatch>;
}
