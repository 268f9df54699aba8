//! A game that is yet to be played.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tiltyard_catalog::GameKind;
use tiltyard_game::{Json, Lineup, Past, PlayerInfo, Replay, SetupError, text};

use crate::{Entrant, Source};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameSpec {
    pub game: String,
    pub seed: u64,
    /// The game's own options: an object, or null for the defaults.
    pub options: Json,
    /// The time for a turn, if the user set one. A real-time game's bots keep the deadline that their contract gives.
    pub deadline_ms: Option<u64>,
    /// In seat order.
    pub entrants: Vec<Entrant>,
    /// What it plays on from, if it does not start at the beginning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub past: Option<Past>,
    /// Whether the players are kept from knowing who sits where.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub masked: bool,
}

impl GameSpec {
    /// A game with the default house player on each side.
    pub fn of_house_players(game: &dyn GameKind, options: Json) -> Self {
        let about = game.about();
        let entrants = vec![Entrant::default_house(about); about.sides];
        Self { game: about.name.into(), seed: 0, options, deadline_ms: None, entrants, past: None, masked: false }
    }

    /// Finds what is wrong with the options or the number of players, without starting anybody.
    pub fn validate(&self) -> Result<(), SetupError> {
        let game = tiltyard_catalog::game(&self.game).map_err(|error| SetupError(error.to_string()))?;
        self.entrants.iter().try_for_each(Entrant::check_name).map_err(SetupError)?;
        let players = self.entrants.iter().map(|entrant| PlayerInfo::new(&entrant.name, entrant.kind())).collect();
        game.open(&self.options, &self.lineup(game), players).map(drop)
    }

    pub fn has_models(&self) -> bool {
        self.entrants.iter().any(Entrant::is_model)
    }

    pub(crate) fn deadline(&self) -> Option<Duration> {
        self.deadline_ms.map(Duration::from_millis)
    }

    pub fn lineup(&self, game: &dyn GameKind) -> Lineup {
        let deadline_ms = |entrant: &Entrant| {
            let is_model = matches!(entrant.source, Source::Llm(_));
            let usual = if is_model { tiltyard_llm::DEFAULT_DEADLINE } else { game.about().default_deadline };
            self.deadline_ms.unwrap_or(usual.as_millis() as u64)
        };
        let name = |(seat, entrant): (_, &Entrant)| if self.masked { Replay::mask(seat) } else { entrant.name.clone() };
        let names = self.entrants.iter().enumerate().map(name).collect();
        Lineup { names, seed: self.seed, deadlines_ms: self.entrants.iter().map(deadline_ms).collect() }
    }
}

/// `players` in an order that the seed decides, and that no library's upgrade can change.
pub fn shuffle_seats<T>(players: Vec<T>, seed: u64) -> Vec<T> {
    let mut numbered: Vec<_> = players.into_iter().enumerate().collect();
    numbered.sort_by_cached_key(|(index, _)| text::sha256(format!("seating {seed} {index}")));
    numbered.into_iter().map(|(_, player)| player).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_gets_each_seat_about_equally_often() {
        let mut seated_first = [0; 5];
        (0..2_000).for_each(|seed| seated_first[shuffle_seats((0..5).collect(), seed)[0]] += 1);
        assert!(seated_first.iter().all(|count| (340..460).contains(count)), "{seated_first:?}");
    }
}
