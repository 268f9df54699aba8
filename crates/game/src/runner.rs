//! The blocking loop that plays a match with players on this machine.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Abort, Game, Match, Notes, Player, Replay, SeatSet, Turn, Viewer};

/// A player and the seats that it plays.
pub struct Assignment<G: Game> {
    pub seats: SeatSet,
    pub player: Box<dyn Player<G>>,
}

/// Plays `game` to its end, or until `stop` is set. [`Abort::Void`] gives a voided replay, not an error.
pub fn run<G: Game>(mut game: Match<G>, mut players: Vec<Assignment<G>>, stop: &AtomicBool) -> Result<Replay, Abort> {
    let mut notes = Notes::default();
    let played = play(&mut game, &mut players, &mut notes, stop);
    if let Err(abort @ (Abort::Host(_) | Abort::Stop(_))) = played {
        return Err(abort);
    }
    for Assignment { player, .. } in &mut players {
        player.leave(&mut notes);
    }
    game.file(&mut notes);
    let reason = played.err().map(|abort| abort.to_string()).unwrap_or_default();
    Ok(game.replay().unwrap_or_else(|| game.void(reason)))
}

fn play<G: Game>(
    game: &mut Match<G>,
    players: &mut [Assignment<G>],
    notes: &mut Notes,
    stop: &AtomicBool,
) -> Result<(), Abort> {
    for Assignment { seats, player } in players.iter_mut() {
        player.join(&game.places(*seats), notes)?;
    }
    let mut told = 0;
    loop {
        tell(game, players, told);
        told = game.event_cursor();
        if game.outcome().is_some() {
            return Ok(());
        }
        if stop.load(Ordering::Relaxed) {
            return Err(Abort::Stop("interrupted".into()));
        }
        ask(game, players, notes)?;
        game.file(notes);
        game.advance();
    }
}

fn tell<G: Game>(game: &Match<G>, players: &mut [Assignment<G>], cursor: usize) {
    for Assignment { seats, player } in players.iter_mut().filter(|assignment| assignment.player.listens()) {
        for seat in seats.iter() {
            for event in game.events_since(cursor, Viewer::Seat(seat)) {
                player.observe(seat, &event);
            }
        }
    }
}

fn ask<G: Game>(game: &mut Match<G>, players: &mut [Assignment<G>], notes: &mut Notes) -> Result<(), Abort> {
    let mut asked = Vec::with_capacity(players.len());
    for Assignment { seats, player } in players {
        let turns: Vec<&Turn<G>> = game.turns().iter().filter(|turn| seats.contains(turn.seat)).collect();
        if !turns.is_empty() {
            player.prompt(&turns)?;
            asked.push((player, turns));
        }
    }
    let mut answers = Vec::with_capacity(game.turns().len());
    for (player, turns) in asked {
        let actions = player.answer(&turns, notes)?;
        answers.extend(turns.iter().zip(actions).filter_map(|(turn, action)| Some((turn.seat, action?))));
    }
    for (seat, action) in answers {
        game.answer(seat, action);
    }
    Ok(())
}
