//! `match --from`: the earlier game that a match plays on from.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context as _;
use serde_json::Map;
use tiltyard_catalog::GameKind;
use tiltyard_game::{Json, Past, Replay, SeatRecord, text};
use tiltyard_players::{Entrant, Roster, Spelling, resolve_id};

use crate::context::Context;
use crate::failure::wrong_call;
use crate::game_flags::PerGame;
use crate::input::Input;
use crate::output;

#[derive(clap::Args)]
pub struct EarlierFlags {
    /// Play on from a moment of this replay. Players that you leave out are its own
    #[arg(long, value_name = "REPLAY", requires = "at")]
    from: Option<PathBuf>,
    /// The first tick, or turn_id, to be played anew
    #[arg(long, value_name = "N", requires = "from")]
    at: Option<usize>,
}

pub struct Earlier {
    pub replay: Arc<Replay>,
    pub options: Map<String, Json>,
    steps: usize,
}

impl EarlierFlags {
    pub fn are_given(&self) -> bool {
        self.from.is_some()
    }

    pub fn read<Own>(&self, flags: &PerGame<Own>) -> anyhow::Result<Option<Earlier>> {
        let Some((path, moment)) = self.from.as_deref().zip(self.at) else { return Ok(None) };
        let mut input = Input::open(Some(path))?;
        let (replay, name, game) = (input.replay()?, input.name.display(), flags.game);
        tiltyard_catalog::verify(&replay).with_context(|| format!("{name} does not verify"))?;
        if replay.game != game.about().name {
            return Err(wrong_call(format!("{name} is a game of {0}; use `tiltyard match {0}`", replay.game)));
        }
        // A void game was given up with a step still open.
        let open_steps = replay.steps.len() + usize::from(replay.outcome().is_none());
        let (clock, word) = (replay.clock, replay.clock.word());
        let steps = clock.step(moment).filter(|&step| step < open_steps).ok_or_else(|| {
            let [first, last] = [0, open_steps.saturating_sub(1)].map(|step| clock.moment(step));
            let place = if moment < first { "before the start" } else { "past the end" };
            wrong_call(format!("--at {moment} is {place} of {name}, whose {word}s are {first} to {last}"))
        })?;
        let options = game.options_of(&replay)?;
        for (option, value) in flags.options()?.into_iter().filter(|(option, _)| flags.is_given(option)) {
            let mut asked = options.clone();
            asked[&option] = value;
            if game.complete_options(&asked).ok().as_ref() != Some(&options) {
                let flag = option.replace('_', "-");
                return Err(wrong_call(format!(
                    "{name} was played with another --{flag}, which cannot change; leave it out"
                )));
            }
        }
        Ok(Some(Earlier { replay: replay.into(), options: options.as_object().cloned().unwrap_or_default(), steps }))
    }
}

impl Earlier {
    pub fn past(&self, dice: u64) -> Past {
        Past { replay: self.replay.clone(), steps: self.steps, dice }
    }

    /// The tick or turn that is played first.
    pub fn moment(&self) -> usize {
        self.replay.clock.moment(self.steps)
    }

    /// Each team's seats.
    pub fn teams(&self, first_size_field: &str) -> [&[SeatRecord]; 2] {
        let seats = &self.replay.seats;
        let first_size = self.options.get(first_size_field).and_then(Json::as_u64);
        seats.split_at(first_size.map_or(seats.len() / 2, |size| size as usize)).into()
    }

    /// Gives each of `players` a seat that its name had. The others take the seats that are left, in order.
    pub fn seat_by_name(&self, players: Vec<Entrant>) -> Vec<Entrant> {
        let (seats, mut free) = (&self.replay.seats, Vec::from_iter(players.into_iter().map(Some)));
        let is_of = |seat: &SeatRecord, player: &Entrant| player.name == seat.player.name;
        let stays = |(player, seat): (&mut Option<Entrant>, _)| player.take_if(|player| is_of(seat, player));
        let mut seated: Vec<Option<Entrant>> = free.iter_mut().zip(seats).map(stays).collect();
        for (place, seat) in seated.iter_mut().zip(seats).filter(|(place, _)| place.is_none()) {
            *place = free.iter_mut().find_map(|player| player.take_if(|player| is_of(seat, player)));
        }
        let mut rest = free.into_iter().flatten();
        seated.into_iter().filter_map(|player| player.or_else(|| rest.next())).collect()
    }

    /// Says which seats have a player of another name.
    pub fn tell_changes(&self, players: &[Entrant]) {
        for (seat, Entrant { name, .. }) in self.replay.seats.iter().zip(players) {
            if *name != seat.player.name {
                output::tell(&format!("{name} takes over seat {} from {}.", seat.label(), shown(&seat.player.name)));
            }
        }
    }
}

/// The house players and roster's bots that had `seats`. A replay may be anybody's, so it never names a file or a command.
pub fn own_players(game: &dyn GameKind, seats: &[SeatRecord], context: &Context) -> anyhow::Result<Vec<Entrant>> {
    let roster = Roster::load_or_empty(context.roster_path())?;
    let find = |seat: &SeatRecord| {
        let (id, params) = Spelling::split_params(&seat.player.name);
        let found = resolve_id(game, id, &roster).ok().filter(|found| found.kind() == seat.player.kind);
        let found =
            found.and_then(
                |found| if params.is_empty() { Some(found) } else { found.with_params(&params.parse().ok()?).ok() },
            );
        found.ok_or_else(|| {
            let names: Vec<String> = seats.iter().map(|seat| shown(&seat.player.name)).collect();
            wrong_call(format!(
                "{} was no house player and is not in the roster, so name the players. The replay has {}",
                shown(&seat.player.name),
                names.join(", ")
            ))
        })
    };
    seats.iter().map(find).collect()
}

fn shown(name: &str) -> String {
    text::printable(&text::shorten(name, 60)).into_owned()
}
