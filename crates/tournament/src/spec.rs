//! A tournament made concrete: for each fixture, the game to play and the key that it is stored under.

use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};
use tiltyard_catalog::GameKind;
use tiltyard_game::text::printable;
use tiltyard_game::{Descriptor, Json, PlayerInfo, Replay, json};
use tiltyard_players::{Entrant, GameSpec, Host, Source};
use tiltyard_store::{FinishedGame, Fixture, Key, PackedReplay};

use crate::Error;
use crate::definition::{Definition, Entry, Format, Invalid, Price};

/// Changes whenever the same entrants would be seated otherwise at tables of more than two.
const SEATING_VERSION: u32 = 2;

/// What all the games of a tournament have in common.
#[derive(Clone)]
pub struct Terms {
    pub game: &'static dyn GameKind,
    /// The game's own options.
    pub options: Json,
    /// How many seats an entrant fills.
    pub team_size: u8,
    /// As in [`GameSpec::deadline_ms`].
    pub deadline_ms: Option<u64>,
    /// Every game's seed is derived from it.
    pub seed: u64,
    /// As in [`GameSpec::masked`].
    pub masked: bool,
}

impl Terms {
    /// The options for a page or a list. A map goes by its name, since every replay holds all of it.
    pub fn shown_options(&self) -> serde_json::Map<String, Json> {
        let size = (self.game.about().teams.is_some()).then(|| ("size".to_owned(), json!(self.team_size)));
        let options = self.options.as_object().into_iter().flatten();
        let options = options.map(|(name, value)| (name.clone(), value.get("name").unwrap_or(value).clone()));
        size.into_iter().chain(options).filter(|(_, value)| !value.is_null()).collect()
    }

    /// Puts `entrants` in the order that the schedule numbers them, which the order on the command line must not change.
    /// At a larger table that order decides who sits by whom, so their names must not change it either.
    pub(crate) fn put_in_order(&self, entrants: &mut [Entrant]) {
        entrants.sort_by_cached_key(|entrant| ((self.sides() > 2).then(|| entrant.version()), entrant.name.clone()));
    }

    /// Fills in the defaults, so that equal games have equal keys, and checks that a game can start.
    pub fn completed(&self) -> Result<Self, Error> {
        let wrong = |error: tiltyard_game::SetupError| Error::Usage(error.0);
        let terms = Self { options: self.game.complete_options(&self.options).map_err(wrong)?, ..self.clone() };
        terms.alone(&self.house_player()).validate().map_err(wrong)?;
        Ok(terms)
    }

    pub(crate) fn sides(&self) -> usize {
        self.game.about().sides
    }

    pub(crate) fn house_player(&self) -> Entrant {
        Entrant::default_house(self.game.about())
    }

    /// A game with `entrant` on every side.
    pub(crate) fn alone(&self, entrant: &Entrant) -> GameSpec {
        self.spec(self.seed, std::iter::repeat_n(entrant, self.sides()))
    }

    pub(crate) fn spec<'a>(&self, seed: u64, sides: impl Iterator<Item = &'a Entrant>) -> GameSpec {
        GameSpec {
            game: self.game.about().name.into(),
            seed,
            options: self.options.clone(),
            deadline_ms: self.deadline_ms,
            entrants: sides.flat_map(|entrant| std::iter::repeat_n(entrant.clone(), self.team_size.into())).collect(),
            past: None,
            masked: self.masked,
        }
    }
}

/// Who takes part. The schedule numbers them in this order.
pub(crate) struct Field {
    pub(crate) entrants: Vec<Entrant>,
    /// How many of them are ranked. Any other is the baseline or a filler.
    pub(crate) ranked: usize,
    pub(crate) invalid: Vec<Invalid>,
}

impl Field {
    pub(crate) fn names(&self) -> Vec<String> {
        self.entrants.iter().map(|entrant| entrant.name.clone()).collect()
    }

    /// For each entrant, whether it has one of `names`.
    pub(crate) fn is_among(&self, names: &[String]) -> Vec<bool> {
        self.entrants.iter().map(|entrant| names.contains(&entrant.name)).collect()
    }

    /// Adds a house player for the seats that the entrants cannot fill.
    pub(crate) fn fill_tables(&mut self, terms: &Terms) {
        if self.entrants.len() < terms.sides() {
            self.add_filler(terms);
        }
    }

    pub(crate) fn add_filler(&mut self, terms: &Terms) {
        self.add_unranked(terms.house_player(), "filler");
    }

    /// Adds the house player that does nothing.
    pub(crate) fn add_baseline(&mut self, terms: &Terms) -> Result<(), Error> {
        let about = terms.game.about();
        let still = about.baseline.and_then(|id| Entrant::house(about, id));
        self.add_unranked(still.ok_or_else(|| Error::Usage(format!("{} has no baseline", about.title)))?, "baseline");
        Ok(())
    }

    fn add_unranked(&mut self, mut house: Entrant, role: &str) {
        while self.entrants.iter().any(|entrant| entrant.name == house.name) {
            house.name += &format!(" ({role})");
        }
        self.entrants.push(house);
    }
}

pub(crate) struct TournamentSpec {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) definition: Definition,
    pub(crate) key: Key,
    pub(crate) games: u32,
    terms: Terms,
    /// What a game's key takes from the terms, and from each entrant.
    terms_key: Key,
    entrant_keys: Vec<Key>,
}

impl TournamentSpec {
    /// `variant` is whatever else tells this tournament from others.
    pub(crate) fn new(
        host: &Host,
        terms: Terms,
        field: Field,
        (format, variant): (Format, Json),
        rounds: u32,
        games: u32,
    ) -> Result<Self, Error> {
        let about = terms.game.about();
        let rules_version = about.rules_version(&terms.options);
        let Field { entrants, ranked, invalid } = field;
        let entry = |(index, entrant): (usize, &Entrant)| {
            let player = host.describe(entrant).map_err(|error| Error::Host(error.to_string()))?;
            let credit = entrant.credit.as_deref().cloned();
            Ok(Entry { credit, player, filler: index >= ranked, price: price(host, entrant) })
        };
        let entries: Vec<Entry> = entrants.iter().enumerate().map(entry).collect::<Result<_, Error>>()?;

        let terms_key = hash(&(about.name, rules_version, &terms.options, terms.team_size, terms.deadline_ms));
        let terms_key = if terms.masked { hash(&(terms_key, "masked")) } else { terms_key };
        let entrant_keys: Vec<Key> =
            entrants.iter().zip(&entries).map(|(e, entry)| entrant_key(host, e, &entry.player)).collect();
        let mut key = hash(&(terms_key, &entrant_keys, format, variant, terms.seed, games));
        if terms.sides() > 2 {
            key = hash(&(key, SEATING_VERSION));
        }
        let definition = Definition {
            game: about.name.into(),
            rules_version: rules_version.into(),
            format,
            rounds,
            seed: terms.seed,
            options: terms.shown_options().into(),
            entrants: entries,
            invalid,
            conclusion: None,
            widening: None,
        };
        Ok(Self { entrants, definition, key, games, terms, terms_key, entrant_keys })
    }

    pub(crate) fn game(&self) -> &'static dyn GameKind {
        self.terms.game
    }

    pub(crate) fn game_spec(&self, fixture: &Fixture) -> GameSpec {
        self.terms.spec(fixture.seed, fixture.sides.iter().map(|&entrant| &self.entrants[entrant]))
    }

    /// Whether an `exec:` program plays. Nothing shows when one has been edited, so each run is a tournament of its own.
    pub(crate) fn has_programs(&self) -> bool {
        self.entrants.iter().any(Entrant::is_bare_command)
    }

    /// The key of everything that decides the game of `fixture`. `token` is the tournament's.
    pub(crate) fn key_of(&self, fixture: &Fixture, token: &str) -> Key {
        let mut key = Sha256::new().chain_update(self.terms_key).chain_update(fixture.seed.to_le_bytes());
        fixture.sides.iter().for_each(|&entrant| key.update(self.entrant_keys[entrant]));
        // No other run may take a program's games.
        if fixture.sides.iter().any(|&entrant| self.entrants[entrant].is_bare_command()) {
            key.update(token);
        }
        key.finalize().into()
    }
}

/// In a tournament's game, each side has the same number of seats.
fn team_size(game: &str, seats: usize) -> usize {
    tiltyard_catalog::game(game).map_or(1, |game| seats / game.about().sides).max(1)
}

/// See [`FinishedGame::new`].
pub(crate) fn finish(replay: Replay, packed: Option<PackedReplay>) -> FinishedGame {
    let team_size = team_size(&replay.game, replay.seats.len());
    FinishedGame::new(replay, |seat| (seat.index() / team_size) as u8, packed)
}

/// "ada v bob on seed 7"
pub(crate) fn describe(game: &GameSpec) -> String {
    let sides = game.entrants.iter().step_by(team_size(&game.game, game.entrants.len()));
    format!("{} on seed {}", sides.map(|entrant| printable(&entrant.name)).collect::<Vec<_>>().join(" v "), game.seed)
}

fn hash(value: &impl Serialize) -> Key {
    Sha256::digest(json::to_string(value)).into()
}

/// The sandbox's version stands for its limits too.
fn entrant_key(host: &Host, entrant: &Entrant, player: &PlayerInfo) -> Key {
    let sandbox = entrant.bot().map(|_| (tiltyard_sandbox::VERSION, host.sandbox().settings().clock));
    // Spelled out, so that a new field of `PlayerInfo` cannot have every stored game played again.
    let mut player =
        json!({"name": player.name, "kind": player.kind, "source_hash": player.source_hash, "runtime": player.runtime});
    player.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    let key = hash(&(player, entrant.version(), sandbox));
    match &entrant.source {
        // Its stored games may be from a sandbox that passed over a default export, and played another function.
        Source::Bot(bot) if bot.text.contains("default") => hash(&(key, "default export")),
        _ => key,
    }
}

fn price(host: &Host, entrant: &Entrant) -> Option<Price> {
    let model = entrant.profile()?.model.to_string();
    let cost = |input, output| host.models().cost(&model, input, output);
    Some(Price { input: cost(1_000_000, 0)?, output: cost(0, 1_000_000)? })
}

/// A seed for one game. One that everyone may see has 32 bits, so that JavaScript holds it and a person can type it.
pub fn draw_seed(game: &Descriptor) -> u64 {
    getrandom::u64().expect("the system gives random bytes") >> if game.has_secret_seed { 0 } else { 32 }
}
