//! `tiltyard lend`: runs players for the Python package, which has no sandbox of its own.

use std::collections::HashSet;
use std::io;

use anyhow::{Context as _, anyhow, ensure};
use tiltyard_catalog::{GameKind, LiveMatch};
use tiltyard_game::lending::{Answer, Moves, Request};
use tiltyard_game::{FaultKind, Json, Lineup, Notes, PlayerInfo, Seat, json};
use tiltyard_players::{Entrant, Host, LocalPlayers};
use tiltyard_tournament::{Terms, require_loading};

use crate::context::Context;
use crate::game_flags::{SandboxFlags, game_name};
use crate::model_flags::ModelFlags;

/// How many different faults are worth a warning.
const WARNINGS: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_name())]
    game: &'static dyn GameKind,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    models: ModelFlags,
}

struct Lender {
    game: &'static dyn GameKind,
    host: Host,
    entrants: Vec<(Seat, Entrant)>,
    table: Option<(Box<dyn LiveMatch>, Box<dyn LocalPlayers>)>,
    warned: HashSet<String>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let (game, host) = (args.game, context.host(&args.sandbox, Some(&args.models)));
    let mut lender = Lender { game, host, entrants: Vec::new(), table: None, warned: HashSet::new() };
    let served = io::stdin().lines().try_for_each(|line| {
        let answer = match json::parse(&line?)? {
            Request::Seat(spellings) => lender.seat(&spellings, context)?,
            Request::Start { options, seed, players } => return lender.start(&options, seed, players),
            Request::Step(moves) => lender.step(moves)?,
        };
        say!("{}", json::to_string(&answer));
        Ok(())
    });
    // The reader shows it to the user.
    if let Err(error) = served {
        say!("{}", json::to_string(&Answer::Failure(format!("{error:#}"))));
    }
    Ok(())
}

impl Lender {
    fn seat(&mut self, spellings: &[Option<String>], context: &Context) -> anyhow::Result<Answer> {
        let mut players = vec![None; spellings.len()];
        let terms =
            Terms { game: self.game, options: Json::Null, team_size: 1, deadline_ms: None, seed: 0, masked: false };
        for (seat, spelling) in Seat::all(spellings.len()).zip(spellings) {
            let Some(spelling) = spelling else { continue };
            let entrant = context.entrant(self.game, spelling)?;
            self.host.check_settings(std::slice::from_ref(&entrant)).map_err(|problem| anyhow!(problem))?;
            match entrant.bot() {
                Some(_) => require_loading(&self.host, &terms, std::slice::from_ref(&entrant))?,
                // A program shows that it runs only when it is asked for a move, which `step` sees.
                None => self.host.preflight(std::slice::from_ref(&entrant))?,
            }
            players[seat.index()] = Some(self.host.describe(&entrant)?);
            self.entrants.push((seat, entrant));
        }
        Ok(Answer::Players(players))
    }

    fn start(&mut self, options: &Json, seed: u64, players: Vec<PlayerInfo>) -> anyhow::Result<()> {
        self.dismiss();
        let deadline = self.game.about().default_deadline;
        let names = players.iter().map(|player| player.name.clone()).collect();
        let game = self.game.open(options, &Lineup::new(names, seed, deadline.as_millis() as u64), players)?;
        let seats: Vec<_> = self.entrants.iter().map(|(seat, entrant)| (*seat, entrant)).collect();
        self.table = Some((game, self.host.local_players(self.game, &seats, deadline)?));
        Ok(())
    }

    fn step(&mut self, others: Moves) -> anyhow::Result<Answer> {
        let (game, players) = self.table.as_mut().context("no game has started")?;
        let mut notes = Notes::default();
        players.brief(&**game);
        let own = players.play(&mut notes)?;
        for (seat, turn_id) in game.turn_ids() {
            if let Some((_, wire)) = own.iter().chain(&others).find(|(mover, _)| *mover == seat) {
                game.submit(seat, turn_id, wire)?;
            }
        }
        game.advance();
        for (seat, kind, message) in notes.faults() {
            let warning = format!("{}: {kind}: {message}", game.seats()[seat.index()].player.name);
            // Learners would otherwise be trained against a seat that never moves.
            ensure!(kind != FaultKind::Load, warning);
            if self.warned.len() < WARNINGS && self.warned.insert(warning.clone()) {
                tracing::warn!("{warning}");
            }
        }
        if game.outcome().is_some() {
            self.dismiss();
        }
        Ok(Answer::Moves(own, notes))
    }

    /// Tells the players of the last events, and lets them go.
    fn dismiss(&mut self) {
        if let Some((game, mut players)) = self.table.take() {
            players.brief(&*game);
            players.leave(&mut Notes::default());
        }
    }
}
