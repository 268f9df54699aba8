//! Stored tournaments, as the command line and the site show them.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde::Serialize;
use tiltyard_game::text::{composed, printable};
use tiltyard_game::{Figures, Json, ModelSettings, Replay};
use tiltyard_rating::Fit;
use tiltyard_store::{
    Audience, Error, GameResult, PackedGame, Result, SeatResult, Store, StoredGame, StoredTournament,
};

use crate::circle;
use crate::definition::{Definition, Entry, Format, Invalid};
use crate::standings::{Candidate, Record, SeatAdvantage, Standing, Tally};

/// The matrix grows with the square of its entrants, and nobody reads a larger one.
const MOST_HEAD_TO_HEAD: usize = 100;

const FLATTERY: &str = "These games chose among the candidates, so they flatter those that went on. \
    Only the closing comparison says how good the choice is.";

/// A tournament in a list.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    pub id: i64,
    pub game: String,
    pub rules_version: String,
    pub format: Format,
    pub rounds: u32,
    pub seed: u64,
    pub options: Json,
    pub entrants: Vec<String>,
    pub scheduled: u32,
    /// The games that have a result.
    pub stored: u32,
    /// The games that are void, and so count for nobody.
    pub voided: u32,
    pub finished: bool,
    /// Whether visitors without the operator's key may see it.
    pub published: bool,
    /// Seconds since the Unix epoch.
    pub started_at: i64,
    /// A comparison's answer, a tuning run's choice, or why an adaptive schedule ended, in a sentence.
    pub conclusion: Option<String>,
}

/// A tournament's results so far.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub tournament: Summary,
    /// The games that have a result.
    pub games: u32,
    /// Those of them that were identical to an earlier one, and so add nothing to the ratings.
    pub repeats: u32,
    pub voided: u32,
    pub invalid: Vec<Invalid>,
    pub standings: Vec<Standing>,
    /// One for each entrant that lost a turn to a fault.
    pub first_faults: Vec<FirstFault>,
    /// How each language model was set up.
    pub models: Vec<ModelEntrant>,
    /// Empty where the seats are alike or were fully rotated.
    pub seat_advantages: Vec<SeatAdvantage>,
    /// What the ratings do not show, in sentences: games without a score, and results that go round in a circle.
    pub remarks: Vec<String>,
    /// The baseline, and the house player that filled short tables.
    pub fillers: Vec<Standing>,
    /// `head_to_head[a][b]` is how `standings[a]` did against `standings[b]`, for the first hundred.
    pub head_to_head: Vec<Vec<Record>>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FirstFault {
    pub name: String,
    /// What [`replay`] takes.
    pub game: i64,
    pub message: String,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ModelEntrant {
    pub name: String,
    /// `PROVIDER/MODEL`.
    pub model: String,
    pub settings: ModelSettings,
    /// All that in a sentence, unless the name says it.
    pub description: Option<String>,
}

impl ModelEntrant {
    fn new(name: String, model: String, settings: ModelSettings) -> Self {
        Self { description: settings.sentence(&name, &model), name, model, settings }
    }

    /// See [`ModelSettings::withhold`].
    pub fn withhold(&mut self) {
        self.settings.withhold();
        self.description = self.settings.sentence(&self.name, &self.model);
    }
}

/// A game in a list.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameRow {
    /// What [`replay`] takes.
    pub id: i64,
    /// Its place in the schedule, from 0.
    pub position: u32,
    pub seed: u64,
    /// The game's own word for its ending, or why it is void.
    pub reason: String,
    pub void: bool,
    /// In seat order: West then East, or the five powers.
    pub sides: Vec<SideRow>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SideRow {
    pub name: String,
    /// 1 is best. It is 0 in a void game.
    pub rank: u8,
    pub score: u64,
    /// The turns that it lost.
    pub faults: u64,
    /// Whether its side lost more than half of them, and so is last for the ratings whatever its `rank`.
    pub forfeit: bool,
}

/// Up to `limit` tournaments, newest first, starting after the one whose id is `before`.
pub fn tournaments(store: &Store, audience: Audience, before: Option<i64>, limit: u32) -> Result<Vec<Summary>> {
    Ok(store.tournaments(audience, before, limit)?.iter().map(summary).collect())
}

pub fn tournament(store: &Store, id: i64) -> Result<Option<Summary>> {
    Ok(store.tournament(id)?.as_ref().map(summary))
}

/// Reads every result of a tournament and fits the ratings.
pub fn report(store: &Store, tournament: i64) -> Result<Option<Report>> {
    let Some(stored) = store.tournament::<Definition>(tournament)? else { return Ok(None) };
    let Reading { mut tally, games, voided, mut faults } = read(store, tournament)?;
    let Definition { game, rules_version, format, .. } = &stored.definition;
    let fit = fit_of(&mut tally, &stored.definition);
    let figures = figures_of(game);
    let ranked = |filler: bool| {
        let entries = stored.definition.entrants.iter().enumerate().filter(|(_, entry)| entry.filler == filler);
        let candidates = entries.map(|(id, Entry { player, price, credit, .. })| Candidate {
            id,
            name: &player.name,
            price: *price,
            credit: credit.as_ref(),
        });
        tally.rank(&fit, figures, candidates)
    };
    let (ids, standings): (Vec<usize>, Vec<Standing>) = ranked(false).into_iter().unzip();
    let first_fault = |(id, row): (&usize, &Standing)| {
        faults.remove(id).map(|(game, message)| FirstFault { name: row.name.clone(), game, message })
    };
    let first_faults = ids.iter().zip(&standings).filter_map(first_fault).collect();
    let leaders = &ids[..ids.len().min(MOST_HEAD_TO_HEAD)];
    let head_to_head: Vec<Vec<Record>> =
        leaders.iter().map(|&a| leaders.iter().map(|&b| tally.meetings(a, b)).collect()).collect();
    let scoreless = (figures.when_scoreless)(rules_version).filter(|_| tally.scoreless > games / 2).map(str::to_owned);
    let flattery = (*format == Format::Tuning).then(|| FLATTERY.to_owned());
    let circle = circle::clearest(&head_to_head).map(|circle| {
        let [a, b, c] = circle.map(|place| printable(&standings[place].name));
        format!("Results go round in a circle: {a} beats {b}, {b} beats {c}, and {c} beats {a}. Their order depends on who else plays.")
    });
    Ok(Some(Report {
        seat_advantages: tally.advantages(&fit, figures),
        remarks: flattery.into_iter().chain(scoreless).chain(circle).collect(),
        tournament: summary(&stored),
        games,
        repeats: tally.repeats,
        voided,
        invalid: stored.definition.invalid.clone(),
        standings,
        first_faults,
        models: stored.definition.entrants.iter().filter_map(model_entrant).collect(),
        fillers: ranked(true).into_iter().map(|(_, row)| Standing { rank: 0, ..row }).collect(),
        head_to_head,
    }))
}

/// The fit behind a tournament's ratings, and its entrants' names in the order that the fit numbers them.
pub fn fit(store: &Store, tournament: i64) -> Result<Option<(Vec<String>, Fit)>> {
    let Some(StoredTournament { definition, .. }) = store.tournament(tournament)? else { return Ok(None) };
    let fit = fit_of(&mut read(store, tournament)?.tally, &definition);
    Ok(Some((definition.entrants.into_iter().map(|entry| entry.player.name).collect(), fit)))
}

fn fit_of(tally: &mut Tally, Definition { format, widening, .. }: &Definition) -> Fit {
    let fit = if *format == Format::Adaptive { tally.fit_evenly() } else { tally.fit() };
    fit.widened(widening.unwrap_or(1.0))
}

/// Up to `limit` of a tournament's games in which all of `names` played, from position `from` on.
pub fn games(store: &Store, tournament: i64, names: &[&str], from: u32, limit: usize) -> Result<Option<Vec<GameRow>>> {
    let Some(stored) = store.tournament::<Definition>(tournament)? else { return Ok(None) };
    let name = |entrant: usize| stored.definition.entrants.get(entrant).map_or("", |entry| entry.player.name.as_str());
    let wanted: Vec<String> = names.iter().map(|name| composed(name)).collect();
    let forms: Vec<String> = stored.definition.entrants.iter().map(|entry| composed(&entry.player.name)).collect();
    let mut rows = Vec::new();
    store.visit_fixtures(tournament, from, |fixture, game| {
        let has = |wanted| fixture.sides.iter().any(|&side| forms.get(side) == Some(wanted));
        if let Some(StoredGame { id, result, .. }) = game.filter(|_| rows.len() < limit && wanted.iter().all(has)) {
            let side = |(&entrant, seats): (&usize, &[SeatResult])| SideRow {
                name: name(entrant).to_owned(),
                rank: seats[0].rank,
                score: seats[0].score,
                faults: lost_turns(seats),
                forfeit: seats[0].forfeit,
            };
            let sides = fixture.sides.iter().zip(result.sides()).map(side).collect();
            let GameResult { seed, reason, void, .. } = result;
            rows.push(GameRow { id, position: fixture.position, seed, reason, void, sides });
        }
        if rows.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(Some(rows))
}

/// The replay of any stored game.
pub fn replay(store: &Store, game: i64) -> Result<Option<Replay>> {
    let mut replay = store.packed_tournament_game(game)?.map(PackedGame::unpack).transpose()?;
    replay.iter_mut().for_each(Replay::unmask);
    Ok(replay)
}

/// The names of those that a tournament ranks, in the order that its fixtures number them.
pub fn ranked_names(store: &Store, tournament: i64) -> Result<Vec<String>> {
    Ok(store.tournament(tournament)?.map(|stored| summary(&stored).entrants).unwrap_or_default())
}

pub(crate) fn just_run(store: &Store, tournament: i64) -> Result<Report> {
    report(store, tournament)?.ok_or_else(|| Error::Damaged(format!("tournament {tournament} is gone")))
}

#[derive(Default)]
struct Reading {
    tally: Tally,
    games: u32,
    voided: u32,
    /// Each entrant's first: the game and the message.
    faults: BTreeMap<usize, (i64, String)>,
}

fn read(store: &Store, tournament: i64) -> Result<Reading> {
    let (mut reading, mut unit) = (Reading::default(), 0);
    store.visit_fixtures(tournament, 0, |fixture, game| {
        let Some(StoredGame { id, result, .. }) = game else { return ControlFlow::Continue(()) };
        if std::mem::replace(&mut unit, fixture.unit) != fixture.unit {
            reading.tally.close_unit();
        }
        reading.tally.add_game(|seat| fixture.sides.get(usize::from(result.seats[seat].side)).copied(), &result);
        *if result.void { &mut reading.voided } else { &mut reading.games } += 1;
        for (&entrant, seats) in fixture.sides.iter().zip(result.sides()) {
            let first_fault = seats.iter().find_map(|seat| seat.first_fault.as_ref());
            if let Some(message) = first_fault.filter(|_| !result.void && lost_turns(seats) > 0) {
                reading.faults.entry(entrant).or_insert_with(|| (id, message.clone()));
            }
        }
        ControlFlow::Continue(())
    })?;
    reading.tally.close_unit();
    Ok(reading)
}

pub(crate) fn figures_of(game: &str) -> &'static Figures {
    tiltyard_catalog::game(game).map_or(&Figures::NONE, |game| &game.about().figures)
}

fn model_entrant(Entry { player, .. }: &Entry) -> Option<ModelEntrant> {
    Some(ModelEntrant::new(player.name.clone(), player.runtime.clone()?, *player.settings.clone()?))
}

/// By all the seats of one side.
pub fn lost_turns(side: &[SeatResult]) -> u64 {
    side.iter().map(|seat| seat.lost_turns).sum()
}

fn summary(stored: &StoredTournament<Definition>) -> Summary {
    let Definition { game, rules_version, format, rounds, seed, options, entrants, conclusion, .. } =
        stored.definition.clone();
    Summary {
        id: stored.id,
        game,
        rules_version,
        format,
        rounds,
        seed,
        options,
        entrants: entrants.into_iter().filter(|entry| !entry.filler).map(|entry| entry.player.name).collect(),
        scheduled: stored.scheduled,
        stored: stored.played,
        voided: stored.voided,
        finished: stored.finished,
        published: stored.published,
        started_at: stored.started_at,
        conclusion,
    }
}
