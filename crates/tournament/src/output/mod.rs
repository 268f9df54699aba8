//! A report in the forms that people read and publish. Names are other people's text, and stay text in each.

mod conduct;
mod csv;
mod html;
pub mod page;

use tiltyard_game::Measure;
use tiltyard_game::text::{counted, printable};
use tiltyard_players::Credit;

pub use self::conduct::ConductTable;
pub use self::csv::never_a_formula;
use crate::history::{FirstFault, Report, Summary, figures_of};
use crate::{Format, ModelFigures, SeatAdvantage, Standing, measures};

/// The standings as text cells, the same on the terminal and in the page.
pub struct Grid {
    pub headings: Vec<&'static str>,
    /// The ranked entrants, then any fillers.
    pub rows: Vec<Vec<String>>,
}

impl Grid {
    /// The column that holds the names.
    pub const NAME: usize = 1;
    /// Marks a row that cannot be told apart from the next.
    pub const LEVEL: &str = "≈";
}

type Cell<'a> = Box<dyn Fn(&Standing) -> String + 'a>;

fn rank(row: &Standing) -> String {
    if row.rank == 0 { "-".to_owned() } else { row.rank.to_string() }
}

impl Report {
    /// A column after the counts is left out if it is empty.
    pub fn grid(&self) -> Grid {
        let last = self.standings.last().map(|row| &row.name);
        let next = move |row: &Standing| match (row.rank > 0 && Some(&row.name) != last, row.level_with_next) {
            (false, _) => "",
            (true, true) => Grid::LEVEL,
            (true, false) => ">",
        };
        let count = |of: fn(&Standing) -> u64| -> Cell { Box::new(move |row| of(row).to_string()) };
        let model = |of: fn(ModelFigures) -> Option<String>| -> Cell {
            Box::new(move |row| row.model.and_then(of).unwrap_or_default())
        };
        let credit = |of: fn(&Credit) -> &Option<String>| -> Cell {
            Box::new(move |row| {
                row.credit.as_ref().and_then(|credit| of(credit).as_deref()).map(printable).unwrap_or_default().into()
            })
        };
        let always: [(_, Cell); _] = [
            ("Rank", Box::new(rank)),
            ("Name", Box::new(|row| printable(&row.name).into_owned())),
            ("Rating", Box::new(|row| format!("{:.0}", row.rating))),
            ("95% interval", Box::new(|row| format!("{:.0} to {:.0}", row.low, row.high))),
            ("Next", Box::new(move |row| next(row).to_owned())),
            ("Games", count(|row| row.games)),
            ("Won", count(|row| row.wins)),
            ("Drawn", count(|row| row.draws)),
            ("Lost", count(|row| row.losses)),
            ("Faults", count(|row| row.faults)),
            ("Forfeits", count(|row| row.forfeits)),
        ];
        let measures = self.measures().iter().map(|measure| -> (_, Cell) {
            (measure.heading, Box::new(move |row| measures::cell(measure, &row.measures)))
        });
        let others = measures.chain([
            ("Illegal", model(|model| model.illegal_share.map(|share| format!("{:.1}%", 100.0 * share)))),
            ("Tokens/game", model(|model| Some(model.tokens_per_game.to_string()))),
            ("Cost", model(|model| model.cost.map(|cost| format!("{cost:.*}", if cost < 1.0 { 4 } else { 2 })))),
            ("Full name", credit(|credit| &credit.display_name)),
            ("Lab", credit(|credit| &credit.lab)),
        ]);
        let filled = others.filter(|(_, cell)| self.rows().any(|row| !cell(row).is_empty()));
        let (headings, cells): (Vec<_>, Vec<Cell>) = always.into_iter().chain(filled).unzip();
        Grid { headings, rows: self.rows().map(|row| cells.iter().map(|cell| cell(row)).collect()).collect() }
    }

    fn measures(&self) -> &'static [Measure] {
        figures_of(&self.tournament.game).measures
    }

    /// What a reader of the [`grid`](Self::grid) should know, in sentences.
    pub fn notes(&self) -> Vec<String> {
        let level = Grid::LEVEL;
        let mut notes =
            vec![format!("Next: > is ahead of the next row at 95% confidence; {level} cannot be told apart from it.")];
        let meanings = self.measures().iter().map(|measure| format!("{}: {}.", measure.heading, measure.meaning));
        notes.extend(Some(meanings.collect::<Vec<_>>().join(" ")).filter(|meanings| !meanings.is_empty()));
        let baseline = tiltyard_catalog::game(&self.tournament.game).ok().and_then(|game| game.about().baseline);
        for Standing { name, .. } in &self.fillers {
            let is_baseline = baseline.is_some_and(|id| name.split(' ').next() == Some(id));
            notes.push(match printable(name) {
                name if is_baseline => {
                    format!("The baseline, {name}, is a house player that does nothing. It is not ranked.")
                }
                name => format!("The house player {name} filled the empty seats, and is not ranked."),
            });
        }
        notes.extend(self.remarks.iter().cloned());
        if !self.seat_advantages.is_empty() {
            let each = |SeatAdvantage { seat, advantage, low, high }: &_| {
                format!("{seat} {advantage:+.0} ({low:+.0} to {high:+.0})")
            };
            let each: Vec<String> = self.seat_advantages.iter().map(each).collect();
            notes.push(format!(
                "The seats were not fully rotated, so the ratings allow for each one's advantage: {}.",
                each.join(", ")
            ));
        }
        if self.rows().any(|row| row.forfeits > 0) {
            notes
                .push("Forfeits: a side that loses more than half of its turns to faults is last in that game.".into());
        }
        if self.repeats > 0 {
            let (games, different) = (self.games, self.games - self.repeats);
            notes.push(format!(
                "Only {different} of the {games} games differ, and the ratings count each of those once."
            ));
        }
        if self.voided > 0 {
            let voided = counted(self.voided, "void game");
            notes.push(format!("The ratings leave out {voided}, which the same command plays again."));
        }
        notes.extend(self.model_lines().chain(self.fault_lines()));
        notes
    }

    /// Who each language model was, and how it was set up.
    pub fn model_lines(&self) -> impl Iterator<Item = String> {
        self.models.iter().filter_map(|model| model.description.clone())
    }

    /// What went wrong first, for each entrant that lost a turn to a fault.
    pub fn fault_lines(&self) -> impl Iterator<Item = String> {
        self.first_faults.iter().map(|FirstFault { name, game, message }| {
            printable(&format!("First fault of {name}, in game {game}: {message}")).into_owned()
        })
    }

    /// "Capture the Flag, round robin: 7 entrants, 5 rounds, 210 games"
    pub fn title(&self) -> String {
        let Summary { game, format, rounds, scheduled, .. } = &self.tournament;
        let mut parts = vec![counted(self.standings.len(), "entrant")];
        parts.extend(
            (!matches!(format, Format::Comparison | Format::Adaptive | Format::Tuning))
                .then(|| counted(*rounds, "round")),
        );
        let games = counted(*scheduled, "game");
        parts.push(if self.games == *scheduled { games } else { format!("{} of {games}", self.games) });
        let game = tiltyard_catalog::game(game).map_or(printable(game), |game| game.about().title.into());
        format!("{game}, {format}: {}", parts.join(", "))
    }

    fn rows(&self) -> impl Iterator<Item = &Standing> {
        self.standings.iter().chain(&self.fillers)
    }
}
