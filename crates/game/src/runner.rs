//! Asking the players on this machine for their moves. Everything here blocks.

use crate::{Abort, Game, Match, Notes, Place, Player, Replay, Seat, SeatSet, SeenEvent, Turn, Viewer};

/// A player and the seats that it plays.
pub struct Assignment<G: Game> {
    pub seats: SeatSet,
    pub player: Box<dyn Player<G>>,
}

/// The players of one match that run here. Only [`news`](Self::news) reads the match, so the rest may be done on
/// another thread while the match takes other players' moves.
pub struct Driver<G: Game> {
    players: Vec<Assignment<G>>,
    events_told: usize,
}

impl<G: Game> Driver<G> {
    pub fn new(players: Vec<Assignment<G>>) -> Self {
        Self { players, events_told: 0 }
    }

    pub fn seats(&self) -> SeatSet {
        self.players.iter().flat_map(|assignment| assignment.seats.iter()).collect()
    }

    /// Gives each player its own of `places`.
    pub fn join(&mut self, mut places: Vec<Place<G>>, notes: &mut Notes) -> Result<(), Abort> {
        self.players.iter_mut().try_for_each(|Assignment { seats, player }| {
            player.join(&places.extract_if(.., |place| seats.contains(place.seat)).collect::<Vec<_>>(), notes)
        })
    }

    /// What the seats that listen have yet to be told.
    pub fn news(&mut self, game: &Match<G>) -> Vec<(Seat, SeenEvent)> {
        let cursor = std::mem::replace(&mut self.events_told, game.event_cursor());
        let listeners = self.players.iter().filter(|assignment| assignment.player.listens());
        let news = |seat| game.events_since(cursor, Viewer::Seat(seat)).into_iter().map(move |event| (seat, event));
        listeners.flat_map(|assignment| assignment.seats.iter()).flat_map(news).collect()
    }

    pub fn tell(&mut self, news: Vec<(Seat, SeenEvent)>) {
        for (seat, event) in news {
            let owner = self.players.iter_mut().find(|assignment| assignment.seats.contains(seat));
            owner.into_iter().for_each(|assignment| assignment.player.observe(seat, &event));
        }
    }

    /// The actions for those of `turns` that are not missed. All the players think at once.
    pub fn ask(&mut self, turns: &[Turn<G>], notes: &mut Notes) -> Result<Vec<(Seat, G::Action)>, Abort> {
        let mut asked = Vec::with_capacity(self.players.len());
        for Assignment { seats, player } in &mut self.players {
            let own: Vec<&Turn<G>> = turns.iter().filter(|turn| seats.contains(turn.seat)).collect();
            if !own.is_empty() {
                player.prompt(&own)?;
                asked.push((player, own));
            }
        }
        let mut actions = Vec::with_capacity(turns.len());
        for (player, own) in asked {
            let chosen = player.answer(&own, notes)?;
            actions.extend(own.iter().zip(chosen).filter_map(|(turn, action)| Some((turn.seat, action?))));
        }
        Ok(actions)
    }

    pub fn leave(&mut self, notes: &mut Notes) {
        self.players.iter_mut().for_each(|assignment| assignment.player.leave(notes));
    }
}

/// Plays `game` to its end, or until it `is_cancelled`. [`Abort::Void`] gives a voided replay, not an error.
pub fn run<G: Game>(
    mut game: Match<G>,
    players: Vec<Assignment<G>>,
    is_cancelled: impl Fn() -> bool,
) -> Result<Replay, Abort> {
    let (mut driver, mut notes) = (Driver::new(players), Notes::default());
    let played = play(&mut game, &mut driver, &mut notes, is_cancelled);
    if let Err(abort @ (Abort::Host(_) | Abort::Stop(_))) = played {
        return Err(abort);
    }
    driver.leave(&mut notes);
    game.file(&mut notes);
    let reason = played.err().map(|abort| abort.to_string()).unwrap_or_default();
    Ok(game.replay().unwrap_or_else(|| game.void(reason)))
}

fn play<G: Game>(
    game: &mut Match<G>,
    driver: &mut Driver<G>,
    notes: &mut Notes,
    is_cancelled: impl Fn() -> bool,
) -> Result<(), Abort> {
    driver.join(game.places(driver.seats()), notes)?;
    loop {
        let news = driver.news(game);
        driver.tell(news);
        if game.outcome().is_some() {
            return Ok(());
        }
        if is_cancelled() {
            return Err(Abort::Stop("interrupted".into()));
        }
        for (seat, action) in driver.ask(game.turns(), notes)? {
            game.answer(seat, action);
        }
        game.file(notes);
        game.advance();
    }
}
