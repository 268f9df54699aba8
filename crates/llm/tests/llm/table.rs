//! Games of Diplomacy whose seats call a stand-in.

#![allow(dead_code, reason = "the benchmark uses a part")]

use std::time::Duration;

use serde_json::{Value, json};
use tiltyard_diplomacy::{Diplomacy, Options};
use tiltyard_game::{
    Abort, Assignment, Game, Lineup, Match, ModelCall, Notes, Player, PlayerInfo, PlayerKind, Replay, Seat, SeatSet,
};
use tiltyard_llm::{ModelPlayer, Models, Profile, Settings};

use crate::stand_in::StandIn;

pub const AMPLE: Duration = Duration::from_secs(60);

/// Settings that send every provider's calls to `server`, with a made-up key and next to no waiting.
pub fn settings(server: &StandIn) -> Settings {
    Settings {
        base_urls: [(None, server.url.parse().unwrap())].into_iter().collect(),
        backoff: Duration::from_millis(1),
        grace: Duration::ZERO..=Duration::ZERO,
        environment: |name| Some(format!("secret-{name}")),
        ..Settings::default()
    }
}

pub fn model(format: &str) -> Profile {
    format!("{format}/test-model").parse().unwrap()
}

pub fn start(years: u32, negotiation_rounds: u32) -> Match<Diplomacy> {
    start_with(&Options { years, negotiation_rounds, ..Options::default() })
}

pub fn start_with(options: &Options) -> Match<Diplomacy> {
    let names: Vec<_> = (0..5).map(|seat| format!("famous-model-{seat}")).collect();
    let players = names.iter().map(|name| PlayerInfo::new(name, PlayerKind::Llm)).collect();
    let config = Diplomacy::configure(options, &Lineup::new(names, 1, 300)).unwrap();
    Match::start(&config, 1, players).unwrap()
}

/// Plays a game to its end with the same model in all five seats.
pub fn play(game: Match<Diplomacy>, models: &Models, format: &str) -> Result<Replay, Abort> {
    let assign = |seat| Assignment {
        seats: SeatSet::only(seat),
        player: Box::new(player(models.clone(), model(format), AMPLE)) as Box<dyn Player<Diplomacy>>,
    };
    tiltyard_game::run(game, Seat::all(5).map(assign).collect(), || false)
}

/// What came of one turn.
#[derive(Debug)]
pub struct Turned {
    /// The move on the wire, or null for a miss.
    pub played: Value,
    pub calls: Vec<ModelCall>,
    /// `KIND: MESSAGE` for each.
    pub faults: Vec<String>,
}

/// Has `player` take the open turn of `game`, without playing it.
pub fn take_turn(game: &Match<Diplomacy>, mut player: ModelPlayer<Diplomacy>) -> Result<Turned, Abort> {
    let (turn, mut notes) = (&game.turns()[0], Notes::default());
    player.join(&game.places(SeatSet::only(turn.seat)), &mut notes)?;
    let action = player.answer(&[turn], &mut notes)?.remove(0);
    Ok(Turned {
        played: action.map_or(json!(null), |action| Diplomacy::wire(&turn.view, &action)),
        calls: notes.calls().map(|(_, call)| call.clone()).collect(),
        faults: notes.faults().map(|(_, kind, message)| format!("{kind}: {message}")).collect(),
    })
}

/// Red's first turn to speak.
pub fn speak(models: &Models, format: &str) -> Result<Turned, Abort> {
    take_turn(&start(1, 1), player(models.clone(), model(format), AMPLE))
}

/// Red's first turn to speak, by the model in a player file.
pub fn speak_as(models: &Models, file: &str) -> Result<Turned, Abort> {
    take_turn(&start(1, 1), player(models.clone(), Profile::from_toml(file).unwrap(), AMPLE))
}

/// Red's first orders, for its armies in RHO and RAV.
pub fn order(models: &Models, format: &str) -> Result<Turned, Abort> {
    take_turn(&start(1, 0), player(models.clone(), model(format), AMPLE))
}

/// A game at Red's orders in year 10, after every power has broadcast `text` on each of its turns.
pub fn year_ten(negotiation_rounds: u32, text: &str) -> Match<Diplomacy> {
    let mut game = start(10, negotiation_rounds);
    loop {
        let turn = &game.turns()[0];
        let speech = turn.parse(&json!({"action": "broadcast", "message": text}));
        if speech.is_err() && turn.view.year() == 10 {
            return game;
        }
        let action = speech.or_else(|_| turn.parse(&json!({"action": "orders", "orders": []}))).unwrap();
        game.answer(turn.seat, action);
        game.advance();
    }
}

pub fn player(models: Models, profile: Profile, deadline: Duration) -> ModelPlayer<Diplomacy> {
    ModelPlayer::new(<Diplomacy as tiltyard_game::Described>::PROMPTER.unwrap(), models, profile.into(), deadline)
}
