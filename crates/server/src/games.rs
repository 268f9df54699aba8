//! The terms on which the server offers each game. Every game in the catalog is offered.

use std::sync::LazyLock;
use std::time::Duration;

use serde_json::Map;
use tiltyard_catalog::{Entrant, GameKind};
use tiltyard_game::{Json, Lineup, PlayerInfo, PlayerKind, text};

use crate::error::{ApiError, ApiResult, Code};
use crate::limits;

/// The options that a client may set, with the server's ceiling for those that decide how large a match can grow.
const OPTIONS: &[(&str, u64)] = &[
    ("width", u64::MAX),
    ("height", u64::MAX),
    ("max_ticks", 10_000),
    ("captures_to_win", u64::MAX),
    ("years", u64::MAX),
    ("negotiation_rounds", u64::MAX),
];
/// Each turn's state holds every message so far, so a game's traffic grows with the square of this.
const MOST_NEGOTIATION_ROUNDS: u64 = 200;
/// The games whose catalog entries can split a pot.
const PAID: &[&str] = &["diplomacy"];
const TURN_DEADLINE_MS: u64 = 60_000;

pub(crate) type Options = Map<String, Json>;

pub(crate) struct Offer {
    pub name: &'static str,
    pub kind: &'static dyn GameKind,
    /// Whether all seats move at once on a quick beat. Such a game's actions have no parameters.
    pub real_time: bool,
    /// The time for a turn, unless the operator or the table sets it.
    pub deadline_ms: u64,
    defaults: Options,
}

static OFFERS: LazyLock<Vec<Offer>> = LazyLock::new(|| tiltyard_catalog::games().map(Offer::new).into());

pub(crate) fn named(name: &str) -> ApiResult<&'static Offer> {
    OFFERS.iter().find(|offer| offer.name == name).ok_or_else(|| {
        let names: Vec<_> = OFFERS.iter().map(|offer| offer.name).collect();
        ApiError::bad(format!("there is no game called `{name}`; the games are {}", names.join(" and ")))
    })
}

/// For a game that is named by a path.
pub(crate) fn as_not_found(error: ApiError) -> ApiError {
    ApiError { code: Code::NotFound, ..error }
}

impl Offer {
    fn new(kind: &'static dyn GameKind) -> Self {
        let about = kind.about();
        let all = kind.complete_options(&Json::Null).unwrap_or_default();
        Self {
            name: about.name,
            kind,
            real_time: about.real_time,
            deadline_ms: if about.real_time { about.default_deadline.as_millis() as u64 } else { TURN_DEADLINE_MS },
            defaults: OPTIONS.iter().filter_map(|&(name, _)| Some((name.into(), all.get(name)?.clone()))).collect(),
        }
    }

    pub fn rules(&self) -> &'static str {
        self.kind.about().rules
    }

    pub fn is_paid(&self) -> bool {
        PAID.contains(&self.name)
    }

    /// A real-time game hides nothing: its field, which everyone sees, gives the seed away.
    pub fn shows_seed(&self) -> bool {
        self.real_time
    }

    /// Capture the Flag's contract keeps 32 bits of a seed.
    pub fn usable_seed(&self, entropy: u64) -> u64 {
        if self.shows_seed() { entropy >> 32 } else { entropy }
    }

    /// The time for a turn of a bot that the server runs. A table's deadline can be a day, which no bot gets to spend of
    /// this machine's time, and a table that is quick for its agents must not time out its bots.
    pub fn bot_deadline(&self, table_ms: u64) -> Duration {
        Duration::from_millis(table_ms).min(self.kind.about().default_deadline).max(Duration::from_secs(1))
    }

    pub fn house_player(&self) -> Entrant {
        self.kind.house_player(self.kind.about().default_house).expect("a game's default house player exists")
    }

    /// `None` for a game without teams.
    pub fn team_size(&self, asked: Option<u8>) -> ApiResult<Option<u8>> {
        match (asked.unwrap_or(1), self.kind.about().max_team_size) {
            (1, 1) => Ok(None),
            (_, 1) => Err(ApiError::bad(format!("{} has no teams; leave `size` out", self.name))),
            (size, most) if (1..=most).contains(&size.into()) => Ok(Some(size)),
            (_, most) => Err(ApiError::bad(format!("`size` is from 1 to {most}"))),
        }
    }

    pub fn seats(&self, size: Option<u8>) -> usize {
        self.kind.about().sides * usize::from(size.unwrap_or(1))
    }

    /// With the defaults written out, so that a stored match does not depend on them.
    pub fn complete(&self, options: &Options) -> Options {
        self.defaults.clone().into_iter().chain(options.clone()).collect()
    }

    /// Checks options that a client chose.
    pub fn check_options(&self, options: &Options) -> ApiResult<()> {
        if let Some(unknown) = options.keys().find(|name| !self.defaults.contains_key(*name)) {
            let known = self.defaults.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            let nearest = text::nearest(unknown, self.defaults.keys().map(String::as_str).chain(["deadline_ms"]));
            let hint = nearest.map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default();
            return Err(ApiError::bad(format!("{} has no option `{unknown}`; its own are {known}{hint}", self.name)));
        }
        let options = self.complete(options);
        let number = |name: &str| options.get(name).and_then(Json::as_u64).unwrap_or(0);
        if let Some((name, most)) = OPTIONS.iter().find(|(name, most)| number(name) > *most) {
            return Err(ApiError::bad(format!("on this server `{name}` is at most {most}")));
        }
        if number("years").saturating_mul(number("negotiation_rounds")) > MOST_NEGOTIATION_ROUNDS {
            let limit =
                format!("on this server `years` times `negotiation_rounds` is at most {MOST_NEGOTIATION_ROUNDS}");
            return Err(ApiError::bad(limit));
        }
        self.check_lineup(&options, self.seats(None))
    }

    /// Has the rules themselves judge the options and the number of seats.
    pub fn check_lineup(&self, options: &Options, seats: usize) -> ApiResult<()> {
        let lineup = Lineup::new(vec!["player".into(); seats], 0, self.deadline_ms);
        let players = vec![PlayerInfo::new("player", PlayerKind::Remote); seats];
        self.kind.open(&options.clone().into(), &lineup, players).map(drop).map_err(ApiError::bad)
    }
}

pub(crate) fn is_option(name: &str) -> bool {
    name == "deadline_ms" || OPTIONS.iter().any(|(option, _)| *option == name)
}

/// Options with the other names that the games' own texts use for them put right, and nulls left out.
pub(crate) fn respell(options: Options) -> Options {
    let usual = |name: String| match name.as_str() {
        "maxTicks" => "max_ticks".into(),
        "capturesToWin" => "captures_to_win".into(),
        "rounds" => "negotiation_rounds".into(),
        "turn_deadline_ms" => "deadline_ms".into(),
        _ => name,
    };
    options.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (usual(name), value)).collect()
}

pub(crate) fn deadline(milliseconds: Option<u64>) -> ApiResult<u64> {
    let range = limits::DEADLINE_MS;
    let wrong = || ApiError::bad(format!("`deadline_ms` is a whole number from {} to {}", range.start(), range.end()));
    milliseconds.filter(|time| range.contains(time)).ok_or_else(wrong)
}
