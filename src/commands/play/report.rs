//! What `match` prints and saves for each game.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;
use tiltyard_catalog::Host;
use tiltyard_game::{Ending, Json, Replay, files, text};

use super::SeriesFlags;
use crate::commands::replay::story;
use crate::failure::fail_if;
use crate::output;

pub struct Report<'a> {
    flags: &'a SeriesFlags,
    count: u64,
    json_line: fn(&Replay, &Json) -> Json,
    /// Games won or shared, by the winners' names.
    wins: BTreeMap<String, u64>,
    draws: u64,
    voided: u64,
}

pub fn ctf_line(replay: &Replay, result: &Json) -> Json {
    json!({"seed": replay.seed, "result": result, "moves": replay.steps, "faults": replay.fault_report()})
}

pub fn diplomacy_line(replay: &Replay, result: &Json) -> Json {
    json!({
        "seed": replay.seed, "reason": result["reason"], "year": result["year"], "winners": result["winners"],
        "faults": replay.fault_report(), "ranking": result["ranking"],
    })
}

impl<'a> Report<'a> {
    pub fn new(flags: &'a SeriesFlags, count: u64, json_line: fn(&Replay, &Json) -> Json) -> Self {
        Self { flags, count, json_line, wins: BTreeMap::new(), draws: 0, voided: 0 }
    }

    pub fn game(&mut self, index: u64, replay: &Replay, host: &Host) -> anyhow::Result<()> {
        // The result is printed even when its replay cannot be saved.
        let path = self.flags.replay.as_ref().map(|path| self.replay_path(path, index, replay));
        let saved = path.map(|path| files::write(&path, replay.to_json()).map(|()| path)).transpose();
        match (&replay.ending, self.flags.json) {
            (Ending::Outcome(outcome), true) => say!("{}", (self.json_line)(replay, &outcome.result)),
            (Ending::Voided(reason), true) => {
                say!("{}", json!({"seed": replay.seed, "voided": reason, "faults": replay.fault_report()}));
            }
            (_, false) => {
                say!("Seed {}: {}", replay.seed, text::printable(&tiltyard_catalog::verify(replay)?));
                let table = if self.count == 1 { story::seats(replay) } else { None };
                let lines =
                    table.into_iter().chain(story::faults(replay)).chain(story::model_usage(replay, host.models()));
                lines.for_each(|line| say!("{line}"));
            }
        }
        self.tally(replay)?;
        if let Some(path) = saved?.filter(|_| !self.flags.json) {
            output::tell(&format!("Replay saved to {}", path.display()));
        }
        Ok(())
    }

    fn replay_path(&self, path: &Path, index: u64, replay: &Replay) -> PathBuf {
        let number = format!("{:0width$}", index + 1, width = self.count.to_string().len());
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return path.join(format!("{}-{number}-seed-{}.json", replay.game, replay.seed));
        }
        if self.count == 1 {
            return path.into();
        }
        let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
        path.with_file_name(format!("{}-{number}{extension}", path.file_stem().unwrap_or_default().display()))
    }

    fn tally(&mut self, replay: &Replay) -> anyhow::Result<()> {
        let Some(winners) = replay.outcome().map(|outcome| outcome.winners()) else {
            self.voided += 1;
            return Ok(());
        };
        if winners.len() == replay.seats.len() {
            self.draws += 1;
            return Ok(());
        }
        let mut names: Vec<String> =
            winners.iter().map(|seat| replay.seats[seat.index()].player.name.clone()).collect();
        names.sort();
        names.dedup();
        if tiltyard_catalog::game(&replay.game)?.about().max_team_size > 1 {
            names = vec![names.join("+")];
        }
        names.into_iter().for_each(|name| *self.wins.entry(name).or_default() += 1);
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<()> {
        if self.count > 1 && !self.flags.json {
            let mut wins: Vec<_> = self.wins.into_iter().collect();
            wins.sort_by_key(|(_, wins)| std::cmp::Reverse(*wins));
            let wins = wins.into_iter().map(|(name, wins)| format!("{} won {wins}", text::printable(&name)));
            let rest = [(self.draws, "drawn"), (self.voided, "voided")].into_iter().filter(|(count, _)| *count > 0);
            let parts: Vec<String> = wins.chain(rest.map(|(count, what)| format!("{count} {what}"))).collect();
            say!("\nOf {} games: {}.", self.count, parts.join(", "));
        }
        fail_if(self.voided > 0)
    }
}
