//! The list of games.

use std::sync::Arc;
use std::time::Duration;

use tiltyard_ctf::{self as ctf, Ctf};
use tiltyard_diplomacy::{self as diplomacy, Diplomacy};
use tiltyard_game::{Game, Outcome, Player, text};
use tiltyard_llm::DiplomacyPlayer;

use crate::listed::{Listed, Listing, SeatModel};
use crate::{About, Bot, Entrant, Error, GameKind, HousePlayer, PotSplit, Source};

pub fn games() -> [&'static dyn GameKind; 2] {
    [&Listing::<Ctf>::NEW, &Listing::<Diplomacy>::NEW]
}

pub fn game(name: &str) -> Result<&'static dyn GameKind, Error> {
    let found = games().into_iter().find(|game| game.about().name == name);
    found.ok_or_else(|| Error::UnknownGame(text::shorten(name, 40).into()))
}

impl Listed for Ctf {
    const ABOUT: &'static About = &About {
        name: Self::NAME,
        title: "Capture the Flag",
        rules_version: Self::RULES_VERSION,
        rules: ctf::RULES,
        starter_bot: ctf::STARTER_BOT,
        sides: 2,
        max_team_size: ctf::MAX_TEAM_SIZE,
        real_time: true,
        default_deadline: Duration::from_secs(1),
        default_house: "squad",
    };

    fn bot_prompt() -> String {
        ctf::bot_prompt()
    }

    fn house_players() -> Vec<HousePlayer> {
        let house = |(id, note, text): (&str, _, &str)| {
            let source = Source::HouseBot(Arc::new(Bot::new(format!("{id}.js"), text)));
            HousePlayer { entrant: Entrant { name: id.into(), source }, note }
        };
        ctf::HOUSE_BOTS.into_iter().map(house).collect()
    }
}

impl Listed for Diplomacy {
    const ABOUT: &'static About = &About {
        name: Self::NAME,
        title: "Diplomacy",
        rules_version: Self::RULES_VERSION,
        rules: diplomacy::RULES,
        starter_bot: diplomacy::STARTER_BOT,
        sides: diplomacy::Power::COUNT,
        max_team_size: 1,
        real_time: false,
        default_deadline: Duration::from_secs(10),
        default_house: "diplomat",
    };

    const SEAT_MODEL: Option<SeatModel<Self>> = Some(|models, model, deadline, visiting| {
        let player = DiplomacyPlayer::new(models, model, deadline);
        Box::new(if visiting { player.by_the_clock() } else { player })
    });

    fn bot_prompt() -> String {
        diplomacy::BOT_PROMPT.into()
    }

    fn house_players() -> Vec<HousePlayer> {
        let house = |id: &str| {
            let source = Source::House { id: id.into(), version: diplomacy::house::VERSION };
            let note = match id {
                "random" => "Gives legal orders at random.",
                "greedy" => "Heads for the nearest centre that it lacks.",
                "tactician" => "Searches its orders against the likely replies.",
                _ => "A tactician that makes deals, and mostly keeps them.",
            };
            HousePlayer { entrant: Entrant { name: id.into(), source }, note }
        };
        diplomacy::house::names().map(house).collect()
    }

    fn built_in_player(id: &str) -> Option<Box<dyn Player<Self>>> {
        diplomacy::house::player(id)
    }

    fn split_pot(stakes: u64, rake_bps: u32, outcome: &Outcome) -> Option<PotSplit> {
        Some(diplomacy::split_pot(stakes, rake_bps, &outcome.placings))
    }
}
