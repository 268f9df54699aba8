//! Asking the players on this machine for their moves. Everything here blocks.

use crate::{Abort, Game, Illegal, Match, Notes, Past, Place, Player, Replay, Seat, SeatSet, SeenEvent, Turn, Viewer};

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

    /// Gives the players the turns of a step whose moves stand, and returns the seats that would have missed theirs.
    fn remind(&mut self, game: &Match<G>, past: &Past, notes: &mut Notes) -> Result<SeatSet, Abort> {
        let mut recalls = |turn: &Turn<G>| {
            let owner = self.players.iter_mut().find(|assignment| assignment.seats.contains(turn.seat));
            owner.is_some_and(|owner| owner.player.recall(turn, &past.calls(turn.seat, game.steps_played()), notes))
        };
        let asked: Vec<Turn<G>> = game.turns().iter().filter(|turn| !recalls(turn)).cloned().collect();
        let answered: SeatSet = self.ask(&asked, notes)?.into_iter().map(|(seat, _)| seat).collect();
        Ok(asked.iter().map(|turn| turn.seat).filter(|&seat| !answered.contains(seat)).collect())
    }

    pub fn leave(&mut self, notes: &mut Notes) {
        self.players.iter_mut().for_each(|assignment| assignment.player.leave(notes));
    }
}

/// Plays `game` to its end, or until it `is_cancelled`. [`Abort::Void`] gives a voided replay, not an error.
pub fn run<G: Game>(
    game: Match<G>,
    players: Vec<Assignment<G>>,
    is_cancelled: impl Fn() -> bool,
) -> Result<Replay, Abort> {
    run_from(game, players, None, is_cancelled)
}

/// As [`run`], but the first steps are those of `past`, whatever the players answer.
pub fn run_from<G: Game>(
    mut game: Match<G>,
    players: Vec<Assignment<G>>,
    past: Option<&Past>,
    is_cancelled: impl Fn() -> bool,
) -> Result<Replay, Abort> {
    let (mut driver, mut notes) = (Driver::new(players), Notes::default());
    let played = play(&mut game, &mut driver, past, &mut notes, is_cancelled);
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
    past: Option<&Past>,
    notes: &mut Notes,
    is_cancelled: impl Fn() -> bool,
) -> Result<(), Abort> {
    let mut places = game.places(driver.seats());
    if let Some(past) = past {
        places.iter_mut().for_each(|place| place.seed = G::seat_seed(past.dice, place.seat));
    }
    driver.join(places, notes)?;
    loop {
        let news = driver.news(game);
        driver.tell(news);
        if game.outcome().is_some() {
            return Ok(());
        }
        if is_cancelled() {
            return Err(Abort::Stop("interrupted".into()));
        }
        if let Some(past) = past.filter(|past| game.steps_played() < past.steps) {
            repeat_step(game, driver, past, notes)?;
            continue;
        }
        for (seat, action) in driver.ask(game.turns(), notes)? {
            game.answer(seat, action);
        }
        game.file(notes);
        game.advance();
    }
}

fn repeat_step<G: Game>(
    game: &mut Match<G>,
    driver: &mut Driver<G>,
    past: &Past,
    notes: &mut Notes,
) -> Result<(), Abort> {
    let (index, missed) = (game.steps_played(), driver.remind(game, past, notes)?);
    game.file(notes);
    let step = past.replay.steps.get(index).unwrap_or_else(|| Err(Illegal("it is missing".into())));
    let played = step.and_then(|step| game.advance_past(&step, missed));
    played.map_err(|why| Abort::Stop(format!("step {} of the earlier game cannot be played: {why}", index + 1)))
}
