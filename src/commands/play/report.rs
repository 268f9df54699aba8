//! What `match` prints and saves for each game.

use std::collections::BTreeMap;

use serde_json::json;
use tiltyard_catalog::Host;
use tiltyard_game::{Ending, Json, Replay, text};

use super::SeriesFlags;
use super::replays::Replays;
use crate::commands::replay::story;
use crate::failure::fail_if;
use crate::output;

pub struct Report<'a> {
    flags: &'a SeriesFlags,
    replays: Option<Replays<'a>>,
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
    pub fn new(flags: &'a SeriesFlags, count: u64, json_line: fn(&Replay, &Json) -> Json) -> anyhow::Result<Self> {
        let replays = flags.replay.as_ref().map(|path| Replays::new(path, count, flags.force)).transpose()?;
        Ok(Self { flags, replays, count, json_line, wins: BTreeMap::new(), draws: 0, voided: 0 })
    }

    /// Whether further games would be neither read nor saved.
    pub fn is_unwanted(&self) -> bool {
        output::is_unread() && self.replays.is_none()
    }

    pub fn game(&mut self, index: u64, replay: &Replay, host: &Host) -> anyhow::Result<()> {
        // The result is printed even when its replay cannot be saved.
        let saved = self.replays.as_ref().map(|replays| replays.save(index + 1, replay)).transpose();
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
