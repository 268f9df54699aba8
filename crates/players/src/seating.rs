//! Turns entrants into running players. This is where a game's types and a player's runtime meet.

use std::any::Any;
use std::collections::HashMap;
use std::marker::PhantomData;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};
use std::time::Duration;

use tiltyard_catalog::{GameKind, Registry};
use tiltyard_game::{
    Abort, Assignment, Described, Json, Match, Mismatch, ModelUsage, Player, Replay, Seat, SeatSet, json, play_back,
};
use tiltyard_llm::{ModelPlayer, estimate_tokens};

use crate::bot::{self, BotPlayer};
use crate::cores::Elsewhere;
use crate::exec::ExecPlayer;
use crate::local_players::Briefed;
use crate::wire_player::FromWire;
use crate::{Bot, Check, Entrant, GameSpec, Host, LocalPlayers, Source, WirePlayer};

/// The methods are those of [`Host`].
pub(crate) trait Seating: Sync {
    fn play(&self, host: &Host, game: &dyn GameKind, spec: &GameSpec) -> Result<Replay, Abort>;
    fn check(&self, host: &Host, bot: &Arc<Bot>, options: &Json) -> Result<Check, Abort>;
    fn moves_legally(&self, host: &Host, bot: &Arc<Bot>) -> Result<bool, Abort>;
    fn prompts_of(&self, replay: &Replay) -> Result<ModelUsage, Mismatch>;
    fn local_players(
        &self,
        host: &Host,
        seats: &[(Seat, &Entrant)],
        deadline: Duration,
    ) -> Result<Box<dyn LocalPlayers>, Abort>;
    fn wire_player(&self, host: &Host, entrant: &Entrant, deadline: Duration) -> Result<Box<dyn WirePlayer>, Abort>;
}

#[derive(Default)]
struct Seatings(HashMap<&'static str, &'static dyn Seating>);

impl Registry for Seatings {
    fn add<G: Described>(&mut self) {
        self.0.insert(G::NAME, &const { SeatingOf::<G>(PhantomData) });
    }
}

static SEATINGS: LazyLock<RwLock<Seatings>> = LazyLock::new(|| {
    let mut seatings = Seatings::default();
    tiltyard_catalog::add_built_in_games(&mut seatings);
    seatings.into()
});

/// Adds a game that is not built in. Call it before anything else.
pub fn register_game<G: Described>() {
    tiltyard_catalog::register::<G>();
    SEATINGS.write().unwrap_or_else(PoisonError::into_inner).add::<G>();
}

pub(crate) fn of(game: &dyn GameKind) -> Result<&'static dyn Seating, Abort> {
    let seating = SEATINGS.read().unwrap_or_else(PoisonError::into_inner).0.get(game.about().name).copied();
    seating.ok_or_else(|| Abort::Stop(format!("{} was registered without its players", game.about().title)))
}

struct SeatingOf<G>(PhantomData<fn() -> G>);

/// Who keeps the time for a turn, and how long that is.
#[derive(Clone, Copy)]
enum Timekeeper {
    /// Each player does, and has its usual time unless one is set.
    Player(Option<Duration>),
    /// A table does, which waits for no provider.
    Table(Duration),
}

impl<G: Described> Seating for SeatingOf<G> {
    fn play(&self, host: &Host, game: &dyn GameKind, spec: &GameSpec) -> Result<Replay, Abort> {
        let players = spec.entrants.iter().map(|entrant| host.describe(entrant)).collect::<Result<_, _>>()?;
        let opened: Box<dyn Any> =
            game.open(&spec.options, &spec.lineup(game), players).map_err(|error| Abort::Stop(error.0))?;
        let opened = *opened.downcast::<Match<G>>().expect("a game opens matches of its own type");
        let seats: Vec<_> = Seat::all(spec.entrants.len()).zip(&spec.entrants).collect();
        let players = assign(host, &seats, Timekeeper::Player(spec.deadline()))?;
        let run = || tiltyard_game::run_from(opened, players, spec.past.as_ref(), || host.is_stopped());
        let mut replay = host.cores.with_one(run)?;
        replay.masked = spec.masked;
        Ok(replay)
    }

    fn check(&self, host: &Host, bot: &Arc<Bot>, options: &Json) -> Result<Check, Abort> {
        let options: Option<G::Options> = json::from_value(options).map_err(|error| Abort::Stop(error.to_string()))?;
        bot::check::<G>(host.sandbox(), bot, &options.unwrap_or_default())
    }

    fn moves_legally(&self, host: &Host, bot: &Arc<Bot>) -> Result<bool, Abort> {
        bot::moves_legally::<G>(host.sandbox(), bot)
    }

    fn prompts_of(&self, replay: &Replay) -> Result<ModelUsage, Mismatch> {
        let mut usage = ModelUsage::default();
        let Some(prompter) = G::PROMPTER else { return Ok(usage) };
        play_back::<G>(replay, |game| {
            for turn in game.turns() {
                usage.calls += 1;
                usage.input_tokens +=
                    estimate_tokens(prompter.rules(&turn.view).len() + prompter.turn(&turn.view, "").len());
            }
        })?;
        Ok(usage)
    }

    fn local_players(
        &self,
        host: &Host,
        seats: &[(Seat, &Entrant)],
        deadline: Duration,
    ) -> Result<Box<dyn LocalPlayers>, Abort> {
        Ok(Box::new(Briefed::<G>::new(assign(host, seats, Timekeeper::Table(deadline))?)))
    }

    fn wire_player(&self, host: &Host, entrant: &Entrant, deadline: Duration) -> Result<Box<dyn WirePlayer>, Abort> {
        Ok(Box::new(FromWire::<G>(player(host, entrant, Timekeeper::Table(deadline))?)))
    }
}

/// All the seats of one bot go to one player, which asks them in one message. At a table, copies of a bot that
/// have different names may have different owners, so they share no process.
fn assign<G: Described>(
    host: &Host,
    seats: &[(Seat, &Entrant)],
    time: Timekeeper,
) -> Result<Vec<Assignment<G>>, Abort> {
    let is_same = |a: &Entrant, b: &Entrant| a.bot() == b.bot() && (a == b || matches!(time, Timekeeper::Player(_)));
    let mut groups: Vec<(&Entrant, SeatSet)> = Vec::new();
    for &(seat, entrant) in seats {
        match groups.iter_mut().find(|(other, _)| entrant.bot().is_some() && is_same(other, entrant)) {
            Some((_, seats)) => *seats = seats.with(seat),
            None => groups.push((entrant, SeatSet::only(seat))),
        }
    }
    groups.into_iter().map(|(entrant, seats)| Ok(Assignment { seats, player: player(host, entrant, time)? })).collect()
}

fn player<G: Described>(host: &Host, entrant: &Entrant, time: Timekeeper) -> Result<Box<dyn Player<G>>, Abort> {
    let cannot_play = || Abort::Stop(format!("{} cannot play {}", entrant.name, G::DESCRIPTOR.title));
    let deadline = match time {
        Timekeeper::Player(deadline) => deadline,
        Timekeeper::Table(deadline) => Some(deadline),
    };
    Ok(match &entrant.source {
        Source::Bot(bot) | Source::HouseBot(bot) => {
            let deadline = deadline.filter(|_| !G::DESCRIPTOR.real_time);
            Box::new(BotPlayer::new(host.sandbox().clone(), bot.clone(), deadline))
        }
        Source::Exec(program) => Box::new(ExecPlayer::new(
            program.clone(),
            host.snapshot(program)?,
            deadline.unwrap_or(G::DESCRIPTOR.default_deadline),
        )),
        Source::House { id, .. } => G::built_in_player(id).ok_or_else(cannot_play)?,
        Source::Llm(profile) => {
            let deadline = deadline.unwrap_or(tiltyard_llm::DEFAULT_DEADLINE);
            let player = ModelPlayer::new(
                G::PROMPTER.ok_or_else(cannot_play)?,
                host.models().clone(),
                profile.clone(),
                deadline,
            );
            match time {
                Timekeeper::Player(_) => Box::new(Elsewhere { player: Box::new(player), cores: host.cores.clone() }),
                Timekeeper::Table(_) => Box::new(player.by_the_clock()),
            }
        }
    })
}
