//! What an author is told of its bot's practice.
//!
//! It holds nothing that another bot wrote, since that could be meant for this author to read. Its size has a bound,
//! whatever the bot logged and however many played.

use std::collections::HashSet;

use tiltyard_game::prompt::quote;
use tiltyard_game::text::counted;
use tiltyard_game::{Replay, SeatRecord};
use tiltyard_llm::fenced;
use tiltyard_store::Store;
use tiltyard_tournament::Standing;
use tiltyard_tournament::history::{self, GameRow, Report, SideRow};

use super::{AuthoredBot, Status};
use crate::Result;
use crate::data::replay_of;
use crate::error::failed;

const LEADERS: usize = 20;
const LOSSES: usize = 3;
const FAULTS: usize = 5;
/// Of a log, and of a game's story.
const LINES: usize = 16;
const LINE_BYTES: usize = 300;

/// The part of the prompt that follows the brief.
pub(super) fn on(bot: &AuthoredBot, practice: &Report, store: &Store) -> Result<String> {
    let name = &bot.entrant.name;
    let games = history::games(store, practice.tournament.id, &[name], 0, usize::MAX)?.unwrap_or_default();
    let own = |game: &GameRow| game.sides.iter().find(|side| side.name == *name).cloned();
    let games: Vec<(GameRow, SideRow)> =
        games.into_iter().filter_map(|game| own(&game).map(|own| (game, own))).collect();
    let has_won =
        |game: &GameRow| game.sides.iter().all(|side| (side.rank == 1 && !side.forfeit) == (side.name == *name));
    let unwon: Vec<_> = games.iter().filter(|(game, _)| !has_won(game)).collect();
    let replays = |games: Vec<&(GameRow, SideRow)>| -> Result<Vec<Replay>> {
        games.into_iter().take(LOSSES).map(|(game, _)| replay_of(store, game.id)).collect()
    };
    let losses = replays(against_different_rivals(unwon.clone()))?;
    let troubled: Vec<_> = games.iter().filter(|(_, own)| own.faults > 0).collect();
    let others = replays(if troubled.is_empty() { games.iter().take(1).collect() } else { troubled })?;
    let seen = || losses.iter().chain(&others);

    let stories = losses.iter().map(|replay| story(replay, name)).collect::<Result<Vec<_>>>()?;
    let parts = [
        format!("# Revision {}", bot.revision + 1),
        format!("You wrote this bot, and it has played a tournament as {name}:"),
        fenced(bot.code()),
        failed_attempt(bot),
        format!("## The standings\n\n{}", standings(practice, name)),
        format!("## Your bot's faults\n\n{}", faults(seen(), name)),
        format!(
            "## Your bot's log\n\n{}",
            seen()
                .find_map(|replay| log(replay, name))
                .unwrap_or("It logged nothing in the games that were looked at.".into())
        ),
        format!("## Your bot's losses\n\nIt lost or drew {} of its {}.", unwon.len(), counted(games.len(), "game")),
        stories.join("\n\n"),
        "Make it stronger. The other bots may be rewritten too. Reply with the whole new file, in one code block."
            .into(),
    ];
    Ok(parts.iter().filter(|part| !part.is_empty()).map(|part| format!("\n\n{part}")).collect())
}

fn failed_attempt(bot: &AuthoredBot) -> String {
    let problem = bot.manuscript.problem.as_deref().filter(|_| bot.status != Status::Passed);
    let what = match bot.status {
        Status::Unchanged => "That is an earlier version, because your last one could not be used",
        _ => "It failed its check",
    };
    problem.map(|problem| format!("{what}: {}", quote(problem, FAULTS * LINE_BYTES))).unwrap_or_default()
}

/// The worst first, and only one against the same best rival.
fn against_different_rivals(mut games: Vec<&(GameRow, SideRow)>) -> Vec<&(GameRow, SideRow)> {
    let margin =
        |game: &GameRow, own: &SideRow| game.sides.iter().map(|side| side.score).max().unwrap_or(0) - own.score;
    games.sort_by_key(|(game, own)| std::cmp::Reverse((own.rank, margin(game, own))));
    let mut met = HashSet::new();
    games.retain(|(game, own)| {
        let rivals = game.sides.iter().filter(|side| side.name != own.name);
        met.insert(rivals.min_by_key(|side| side.rank).map(|side| side.name.clone()))
    });
    games
}

fn standings(practice: &Report, name: &str) -> String {
    let shown = practice.standings.iter().enumerate().filter(|(index, row)| *index < LEADERS || row.name == name);
    let line = |(_, row): (usize, &Standing)| {
        let Standing { rank, rating, wins, draws, losses, faults, .. } = row;
        let yours = if row.name == name { " (yours)" } else { "" };
        format!("\n| {rank} | {}{yours} | {rating:.0} | {wins} | {draws} | {losses} | {faults} |", row.name)
    };
    let heading = "| Rank | Bot | Rating | Won | Drawn | Lost | Moves lost to faults |\n| --- | --- | --- | --- | --- | --- | --- |";
    format!("{heading}{}", shown.map(line).collect::<String>())
}

fn faults<'a>(replays: impl Iterator<Item = &'a Replay>, name: &str) -> String {
    let (mut lines, mut told) = (Vec::new(), HashSet::new());
    for replay in replays {
        let own = replay.faults.iter().filter(|fault| replay.seats[fault.seat.index()].player.name == name);
        lines.extend(own.filter(|fault| told.insert(&fault.message)).map(|fault| {
            let when =
                format!("{} from {} {}", counted(fault.count, "time"), replay.clock.word(), replay.moment_of(fault));
            format!("* {}, {when}: {}", fault.kind, quote(&fault.message, LINE_BYTES))
        }));
    }
    lines.truncate(FAULTS);
    if lines.is_empty() { "It lost no move to a fault.".into() } else { lines.join("\n") }
}

/// Of the first of its seats that logged anything.
fn log(replay: &Replay, name: &str) -> Option<String> {
    let mut seats = replay.seats.iter().zip(&replay.annex.as_ref()?.seats);
    let (seat, annex) = seats.find(|(seat, annex)| seat.player.name == name && !annex.logs.is_empty())?;
    let lines = annex.logs.iter().map(|line| {
        format!("* {} {}: {}", replay.clock.word(), replay.clock.moment(line.step), quote(&line.text, LINE_BYTES))
    });
    Some(format!("From seat {} in the game on seed {}:\n\n{}", seat.label(), replay.seed, abridged(lines.collect())))
}

fn story(replay: &Replay, name: &str) -> Result<String> {
    let about = tiltyard_catalog::game(&replay.game).map_err(failed)?.about();
    let (headline, events) = tiltyard_catalog::recount(replay).map_err(failed)?;
    let is_own = |seat: &&SeatRecord| seat.player.name == name;
    let first = replay.seats.iter().position(|seat| is_own(&seat)).unwrap_or(0);
    let side = about.side_name(first * about.sides / replay.seats.len());
    let seats: Vec<String> = replay.seats.iter().filter(is_own).map(SeatRecord::label).collect();
    let told = events.iter().filter(|event| about.figures.turning_points.contains(&event.event.as_str()));
    let lines = told.filter_map(|event| {
        Some(format!("* {} {}: {}", replay.clock.word(), event.step, event.text.as_ref()?.replace('\n', " ")))
    });
    let heading = format!("### Seed {}, as {side} (seat {})", replay.seed, seats.join(" and "));
    Ok(format!("{heading}\n\n{headline}\n\n{}", abridged(lines.collect())).trim_end().to_owned())
}

/// The start and the end of a long list.
fn abridged(mut lines: Vec<String>) -> String {
    if lines.len() > LINES {
        let (middle, count) = (LINES / 2..lines.len() - LINES / 2, lines.len() - LINES);
        lines.splice(middle, [format!("* ({count} more)")]);
    }
    lines.join("\n")
}
