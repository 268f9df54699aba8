//! Tries a bot before it plays: it must load, pass the game's trials, and get through a short game against itself.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard_game::script::Scripted;
use tiltyard_game::{
    Abort, FaultKind, Lineup, Match, Notes, Place, Player, PlayerInfo, PlayerKind, Seat, SeatSet, SetupError, Turn,
    text,
};
use tiltyard_sandbox::Sandbox;

use super::player::{BotPlayer, host};
use crate::Bot;

const SEED: u64 = 1;

/// What a check found. Its `Display` is the whole report, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    pub file: String,
    pub game: String,
    pub runtime: String,
    pub passed: bool,
    /// In the order tried. The list ends early at a fault that would retire a seat.
    pub items: Vec<CheckItem>,
    /// Nothing if the bot never moved.
    pub times: Option<MoveTimes>,
    /// Whether the time for the check ran out before all had been tried.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut_short: bool,
    /// Another game, in which the bot makes a legal move although it fails everything in this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_for: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CheckItem {
    pub name: String,
    pub passed: bool,
    /// The kind and message of its first fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub kind: Option<FaultKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MoveTimes {
    pub moves: usize,
    pub median_ms: f64,
    pub mean_ms: f64,
    pub max_ms: f64,
    pub deadline_ms: f64,
}

/// Checks `bot` against the game's own deadlines. An error is this machine's, never the bot's.
pub fn check<G: Scripted>(sandbox: &Sandbox, bot: &Arc<Bot>, options: &G::Options) -> Result<Check, Abort> {
    let runtime = sandbox.runtime(bot.language()).map_err(host)?.to_string();
    let mut exam = Exam { sandbox, bot, items: Vec::new(), times: Vec::new(), deadline: G::DEADLINE, cut_short: false };
    exam.item("loads", |exam| {
        exam.seat(&rehearsal::<G>(bot, options)?.places(Seat::all(1).collect())).map(|(_, notes)| notes)
    })?;
    for trial in G::trials(options) {
        exam.item(trial.name, |exam| exam.trial::<G>(&trial.runs))?;
    }
    exam.item("a short game", |exam| exam.short_game::<G>(options))?;
    Ok(Check {
        file: bot.file_name.to_string(),
        game: G::NAME.into(),
        runtime,
        passed: exam.items.iter().all(|item| item.passed),
        times: MoveTimes::of(&mut exam.times, exam.deadline),
        items: exam.items,
        cut_short: exam.cut_short,
        written_for: None,
    })
}

/// Whether `bot` makes a legal first move.
pub fn moves_legally<G: Scripted>(sandbox: &Sandbox, bot: &Arc<Bot>) -> Result<bool, Abort> {
    let game = rehearsal::<G>(bot, &G::Options::default())?;
    let Some(turn) = game.turns().first() else { return Ok(false) };
    let (mut player, mut notes) = (BotPlayer::new(sandbox.clone(), bot.clone(), None), Notes::default());
    player.join(&game.places(SeatSet::only(turn.seat)), &mut notes)?;
    Ok(player.answer(&[turn], &mut notes)?.iter().any(Option::is_some))
}

/// A check in progress. Each of its steps gives the notes that hold its first fault, if it had one.
struct Exam<'a> {
    sandbox: &'a Sandbox,
    bot: &'a Arc<Bot>,
    items: Vec<CheckItem>,
    times: Vec<Duration>,
    deadline: Duration,
    cut_short: bool,
}

impl Exam<'_> {
    fn item(&mut self, name: &str, run: impl FnOnce(&mut Self) -> Result<Notes, Abort>) -> Result<(), Abort> {
        // Going on would only spend the same deadline again and again.
        let retires = |kind| !matches!(kind, FaultKind::Exception | FaultKind::Invalid);
        if self.cut_short || self.items.iter().any(|item| item.kind.is_some_and(retires)) {
            return Ok(());
        }
        let fault = match run(self) {
            Err(_) if self.sandbox.is_out_of_time() => {
                self.cut_short = true;
                if !self.times.is_empty() {
                    return Ok(());
                }
                let kind = if self.items.is_empty() { FaultKind::Load } else { FaultKind::Timeout };
                Some((kind, format!("{} made no move in the time that a check may take", self.bot.file_name)))
            }
            notes => notes?.faults().next().map(|(_, kind, message)| (kind, message.to_owned())),
        };
        let (kind, message) = fault.unzip();
        self.items.push(CheckItem { name: name.into(), passed: kind.is_none(), kind, message });
        Ok(())
    }

    fn seat<G: Scripted>(&mut self, places: &[Place<G>]) -> Result<(BotPlayer<G>, Notes), Abort> {
        let mut player = BotPlayer::new(self.sandbox.clone(), self.bot.clone(), None);
        let mut notes = Notes::default();
        player.join(places, &mut notes)?;
        self.deadline = player.deadline();
        Ok((player, notes))
    }

    fn trial<G: Scripted>(&mut self, runs: &[Vec<G::View>]) -> Result<Notes, Abort> {
        for (views, seed) in runs.iter().zip(SEED..) {
            let Some(opening) = views.first() else { continue };
            let seat = Seat(0);
            let (mut player, mut notes) = self.seat(&[Place::<G> { seat, seed, view: opening.clone() }])?;
            for (view, id) in views.iter().zip(1..) {
                player.answer(&[&Turn { seat, id, view: view.clone() }], &mut notes)?;
                if self.is_faulty(&notes) {
                    return Ok(notes);
                }
                notes = Notes::default();
            }
        }
        Ok(Notes::default())
    }

    fn short_game<G: Scripted>(&mut self, options: &G::Options) -> Result<Notes, Abort> {
        let mut game = rehearsal::<G>(self.bot, options)?;
        let (mut player, mut notes) = self.seat(&game.places(Seat::all(game.seats().len()).collect()))?;
        while !self.is_faulty(&notes) && game.outcome().is_none() {
            notes = Notes::default();
            let turns: Vec<&Turn<G>> = game.turns().iter().collect();
            let seats: Vec<Seat> = turns.iter().map(|turn| turn.seat).collect();
            for (seat, action) in seats.into_iter().zip(player.answer(&turns, &mut notes)?) {
                action.into_iter().for_each(|action| game.answer(seat, action));
            }
            game.advance();
        }
        Ok(notes)
    }

    /// Takes the times from `notes`, and says whether they hold a fault.
    fn is_faulty(&mut self, notes: &Notes) -> bool {
        self.times.extend(notes.times().map(|(_, used)| used));
        notes.faults().next().is_some()
    }
}

fn rehearsal<G: Scripted>(bot: &Bot, options: &G::Options) -> Result<Match<G>, Abort> {
    let (options, seats) = G::rehearsal(options);
    let name = bot.stem();
    let lineup = Lineup::new(vec![name.into(); seats], SEED, G::DEADLINE.as_millis() as u64);
    let players = vec![PlayerInfo::new(name, PlayerKind::Bot); seats];
    let started = G::configure(&options, &lineup).and_then(|config| Match::start(&config, SEED, players));
    started.map_err(|SetupError(why)| Abort::Host(why))
}

impl MoveTimes {
    fn of(times: &mut [Duration], deadline: Duration) -> Option<Self> {
        let ms = |time: Duration| time.as_micros() as f64 / 1000.0;
        times.sort();
        Some(Self {
            moves: times.len(),
            max_ms: ms(*times.last()?),
            median_ms: ms(times[times.len() / 2]),
            mean_ms: ms(times.iter().sum::<Duration>() / times.len() as u32),
            deadline_ms: ms(deadline),
        })
    }
}

impl Check {
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Whether the bot started every time. One that did can play, whatever else it gets wrong.
    pub fn loaded(&self) -> bool {
        self.items.iter().all(|item| item.kind != Some(FaultKind::Load))
    }

    /// Whether it got nowhere, and not for being slow or large, as a bot of another game would.
    pub(crate) fn is_all_mistakes(&self) -> bool {
        let is_mistake = |item: &CheckItem| match item.kind {
            // The globals of another game are missing.
            Some(FaultKind::Load) => item.message.as_ref().is_some_and(|said| said.contains(" is not defined")),
            kind => matches!(kind, Some(FaultKind::Exception | FaultKind::Invalid)),
        };
        let tried = &self.items[usize::from(self.items.first().is_some_and(|loads| loads.passed))..];
        !tried.is_empty() && tried.iter().all(is_mistake)
    }

    /// The first failure, with its place and mend.
    pub fn problem(&self) -> Option<String> {
        if let Some(other) = &self.written_for {
            return Some(format!("{} is a bot for {other}, not {}", self.file, self.game));
        }
        let item = self.items.iter().find(|item| !item.passed)?;
        let message = item.message.as_deref()?;
        Some(if item.kind == Some(FaultKind::Load) {
            message.into()
        } else {
            format!("{message} (tried: {})", item.name)
        })
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let failed = self.items.iter().filter(|item| !item.passed).count();
        let verdict = if failed == 0 { "passed".into() } else { format!("failed {}", text::counted(failed, "check")) };
        write!(f, "{} {verdict} ({}, on {})", text::printable(&self.file), self.game, self.runtime)?;
        if let Some(other) = &self.written_for {
            write!(f, "\n  It looks like a bot for {other}, where it makes a legal move: add --game {other}")?;
        }
        let mut last_message = None;
        for CheckItem { name, kind, message, .. } in &self.items {
            match kind.zip(message.as_deref()) {
                None => write!(f, "\n  ok    {name}")?,
                Some((_, message)) if last_message == Some(message) => write!(f, "\n  FAIL  {name}: the same fault")?,
                Some((kind, message)) => write!(f, "\n  FAIL  {name} ({kind}): {}", text::printable(message))?,
            }
            last_message = message.as_deref().or(last_message);
        }
        if self.cut_short {
            f.write_str(
                "\n  The check's time ran out, so the rest was not tried. `tiltyard bot check` has no such limit.",
            )?;
        }
        self.times.iter().try_for_each(|times| write!(f, "\n{times}"))
    }
}

impl fmt::Display for MoveTimes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { moves, median_ms, mean_ms, max_ms, deadline_ms } = self;
        write!(f, "Time per move, over {}: ", text::counted(*moves, "move"))?;
        write!(
            f,
            "median {median_ms:.3} ms, mean {mean_ms:.3} ms, slowest {max_ms:.1} ms of the {deadline_ms} ms allowed"
        )?;
        if (deadline_ms / 2.0..*deadline_ms).contains(max_ms) {
            f.write_str("\nThe slowest move took over half of its time, so a slower machine may retire the seat.")?;
        }
        Ok(())
    }
}
