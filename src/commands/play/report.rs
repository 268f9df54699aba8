//! What `match` prints and saves for each game.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde_json::json;
use tiltyard_game::{Descriptor, Ending, Replay, text};
use tiltyard_players::Host;
use tiltyard_store::GameResult;
use tiltyard_tournament::{Share, Shares, Wins};

use super::SeriesFlags;
use super::earlier::Earlier;
use super::lineup::Lineup;
use super::replays::Replays;
use crate::commands::replay::story;
use crate::failure::fail_if;
use crate::output;

pub struct Report<'a> {
    flags: &'a SeriesFlags,
    lineup: &'a Lineup,
    earlier: Option<&'a Earlier>,
    replays: Option<Replays<'a>>,
    count: u64,
    pub reported: u64,
    game: &'static Descriptor,
    /// Games won or shared, by the winners' names.
    wins: BTreeMap<String, u64>,
    shares: Shares,
    draws: u64,
    voided: u64,
}

impl<'a> Report<'a> {
    pub fn new(
        flags: &'a SeriesFlags,
        lineup: &'a Lineup,
        earlier: Option<&'a Earlier>,
        count: u64,
        game: &'static Descriptor,
    ) -> anyhow::Result<Self> {
        let replays = flags.replay.as_ref().map(|path| Replays::new(path, count, flags.force)).transpose()?;
        let (wins, shares) = (BTreeMap::new(), Shares::new(game));
        Ok(Self { flags, lineup, earlier, replays, count, reported: 0, game, wins, shares, draws: 0, voided: 0 })
    }

    /// `seed` is the one that plays it again. `Break` means that further games would be neither read nor saved.
    pub fn game(&mut self, replay: &Replay, seed: u64, host: &Host) -> anyhow::Result<ControlFlow<()>> {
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
                if let Some(earlier) = self.earlier {
                    line["from"] = json!({"at": earlier.moment(), "seed": seed});
                }
                say!("{line}");
            }
            (Ending::Voided(reason), true) => {
                say!("{}", json!({"seed": replay.seed, "voided": reason, "faults": replay.fault_report()}));
            }
            (_, false) => {
                let from = self.earlier.map(|earlier| format!(", from {} {}", replay.clock.word(), earlier.moment()));
                say!(
                    "Seed {seed}{}: {}",
                    from.unwrap_or_default(),
                    text::printable(&tiltyard_catalog::verify(replay)?)
                );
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
        let result = GameResult::of(replay, |seat| self.lineup.side_of(self.reported - 1, seat));
        self.shares.add_game(replay, &result);
        if self.reported.is_multiple_of(self.lineup.games_a_seed()) {
            self.shares.close_unit();
        }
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

    fn shares_table(&self) -> Option<String> {
        let sides: Vec<String> = (0..self.game.sides).map(|side| format!("As {}", self.game.side_name(side))).collect();
        let headings = ["Player", "Share of wins", "95% interval"].into_iter().chain(sides.iter().map(String::as_str));
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let side =
            |wins: Wins| wins.share().map_or("-".into(), |share| format!("{} of {}", percent(share), wins.games));
        let row = |Share { name, share, low, high, sides }| {
            let whole = [name.to_owned(), percent(share), format!("{} to {}", percent(low), percent(high))];
            whole.into_iter().chain(sides.into_iter().map(side)).collect()
        };
        let rows = self.shares.rows();
        (!rows.is_empty()).then(|| output::table(&Vec::from_iter(headings), rows.into_iter().map(row)))
    }

    pub fn finish(self) -> anyhow::Result<()> {
        if self.count > 1 && !self.flags.json {
            self.shares_table().into_iter().for_each(|table| say!("\n{table}"));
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
