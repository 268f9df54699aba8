//! What `match` prints and saves for each game.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde_json::json;
use tiltyard_game::{Descriptor, Ending, Replay, text};
use tiltyard_players::Host;
use tiltyard_store::GameResult;

use super::SeriesFlags;
use super::replays::Replays;
use crate::commands::replay::story;
use crate::failure::fail_if;
use crate::output;

pub struct Report<'a> {
    flags: &'a SeriesFlags,
    replays: Option<Replays<'a>>,
    count: u64,
    reported: u64,
    game: &'static Descriptor,
    /// Games won or shared, by the winners' names.
    wins: BTreeMap<String, u64>,
    draws: u64,
    voided: u64,
}

impl<'a> Report<'a> {
    pub fn new(flags: &'a SeriesFlags, count: u64, game: &'static Descriptor) -> anyhow::Result<Self> {
        let replays = flags.replay.as_ref().map(|path| Replays::new(path, count, flags.force)).transpose()?;
        Ok(Self { flags, replays, count, reported: 0, game, wins: BTreeMap::new(), draws: 0, voided: 0 })
    }

    /// `Break` means that further games would be neither read nor saved.
    pub fn game(&mut self, replay: &Replay, host: &Host) -> anyhow::Result<ControlFlow<()>> {
        self.reported += 1;
        // The result is printed even when its replay cannot be saved.
        let saved = self.replays.as_ref().map(|replays| replays.save(self.reported, replay)).transpose();
        match (&replay.ending, self.flags.json) {
            (Ending::Outcome(outcome), true) => {
                let mut line = (self.game.json_line)(replay, outcome);
                let models = replay.seats.iter().filter(|seat| seat.player.settings.is_some());
                if models.clone().next().is_some() {
                    line["models"] = json!(Vec::from_iter(models.map(|seat| &seat.player)));
                }
                say!("{line}");
            }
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
        self.tally(replay);
        if let Some(path) = saved?.filter(|_| !self.flags.json) {
            output::tell(&format!("Replay saved to {}", path.display()));
        }
        Ok(if output::is_unread() && self.replays.is_none() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    fn tally(&mut self, replay: &Replay) {
        let result = GameResult::of(replay, |seat| seat.0);
        if result.void || result.is_drawn() {
            *if result.void { &mut self.voided } else { &mut self.draws } += 1;
            return;
        }
        let winners = replay.seats.iter().zip(&result.seats).filter(|(_, seat)| result.is_first(seat));
        let mut names: Vec<String> = winners.map(|(seat, _)| seat.player.name.clone()).collect();
        names.sort();
        names.dedup();
        if self.game.teams.is_some() {
            names = vec![names.join("+")];
        }
        names.into_iter().for_each(|name| *self.wins.entry(name).or_default() += 1);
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
