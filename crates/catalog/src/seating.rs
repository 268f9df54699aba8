//! Turns entrants into running players.

use std::time::Duration;

use tiltyard_game::{Abort, Assignment, Player, Seat, SeatSet};
use tiltyard_players::exec::ExecPlayer;
use tiltyard_players::javascript::JavaScriptPlayer;

use crate::cores::Elsewhere;
use crate::listed::Listed;
use crate::{Entrant, GameSpec, Host, Source};

/// The players of a game on this machine. All the seats of one bot go to one player, which asks them in one message.
pub(crate) fn assign<G: Listed>(host: &Host, spec: &GameSpec) -> Result<Vec<Assignment<G>>, Abort> {
    let mut groups: Vec<(&Entrant, SeatSet)> = Vec::new();
    for (seat, entrant) in Seat::all(spec.entrants.len()).zip(&spec.entrants) {
        match groups.iter_mut().find(|(other, _)| entrant.bot().is_some() && other.bot() == entrant.bot()) {
            Some((_, seats)) => *seats = seats.with(seat),
            None => groups.push((entrant, SeatSet::only(seat))),
        }
    }
    let assignment = |(entrant, seats): (&Entrant, _)| {
        let mut player = player(host, entrant, spec.deadline(), false)?;
        if let Source::Llm(_) = entrant.source {
            player = Box::new(Elsewhere { player, cores: host.cores.clone() });
        }
        Ok(Assignment { seats, player })
    };
    groups.into_iter().map(assignment).collect()
}

/// A player for a game whose clock somebody else keeps.
pub(crate) fn visitor<G: Listed>(
    host: &Host,
    entrant: &Entrant,
    deadline: Option<Duration>,
) -> Result<Box<dyn Player<G>>, Abort> {
    player(host, entrant, deadline, true)
}

fn player<G: Listed>(
    host: &Host,
    entrant: &Entrant,
    deadline: Option<Duration>,
    visiting: bool,
) -> Result<Box<dyn Player<G>>, Abort> {
    let cannot_play = || Abort::Stop(format!("{} cannot play {}", entrant.name, G::ABOUT.title));
    match &entrant.source {
        Source::Bot(bot) | Source::HouseBot(bot) => {
            let deadline = deadline.filter(|_| !G::ABOUT.real_time);
            Ok(Box::new(JavaScriptPlayer::new(host.sandbox().clone(), bot.clone(), deadline)))
        }
        Source::Exec(command) => Ok(Box::new(ExecPlayer::new(command, deadline.unwrap_or(G::ABOUT.default_deadline)))),
        Source::House { id, .. } => G::built_in_player(id).ok_or_else(cannot_play),
        Source::Llm(model) => {
            let seat_model = G::SEAT_MODEL.ok_or_else(cannot_play)?;
            let model = model.parse().map_err(|error: tiltyard_llm::Error| Abort::Stop(error.to_string()))?;
            Ok(seat_model(host.models().clone(), model, deadline.unwrap_or(tiltyard_llm::DEFAULT_DEADLINE), visiting))
        }
    }
}
