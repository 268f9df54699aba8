//! A report in the forms that people read and publish. Names are other people's text, and stay text in each.

mod csv;
mod html;

use tiltyard_game::text::{counted, printable};

use crate::history::{FirstFault, Report, Summary};
use crate::{Format, ModelFigures, Standing};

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

impl Report {
    pub fn grid(&self) -> Grid {
        let mut headings = vec![
            "Rank",
            "Name",
            "Rating",
            "95% interval",
            "Next",
            "Games",
            "Won",
            "Drawn",
            "Lost",
            "Faults",
            "Forfeits",
        ];
        let models = || self.standings.iter().filter_map(|standing| standing.model);
        if models().next().is_some() {
            headings.extend(["Illegal", "Tokens/game"]);
        }
        if models().any(|model| model.cost.is_some()) {
            headings.push("Cost");
        }
        let row = |(index, standing)| {
            let mut cells = cells(standing, index + 1 < self.standings.len());
            cells.resize(headings.len(), String::new());
            cells
        };
        let rows = self.rows().enumerate().map(row).collect();
        Grid { headings, rows }
    }

    /// What a reader of the [`grid`](Self::grid) should know, in sentences.
    pub fn notes(&self) -> Vec<String> {
        let level = Grid::LEVEL;
        let mut notes =
            vec![format!("Next: > is ahead of the next row at 95% confidence; {level} cannot be told apart from it.")];
        for filler in &self.fillers {
            notes.push(format!(
                "The house player {} filled the empty seats, and is not ranked.",
                printable(&filler.name)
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
        parts.extend((*format != Format::Comparison).then(|| counted(*rounds, "round")));
        let games = counted(*scheduled, "game");
        parts.push(if self.games == *scheduled { games } else { format!("{} of {games}", self.games) });
        let game = tiltyard_catalog::game(game).map_or(printable(game), |game| game.about().title.into());
        format!("{game}, {format}: {}", parts.join(", "))
    }

    fn rows(&self) -> impl Iterator<Item = &Standing> {
        self.standings.iter().chain(&self.fillers)
    }
}

fn cells(standing: &Standing, has_next: bool) -> Vec<String> {
    let Standing {
        rank,
        name,
        rating,
        low,
        high,
        games,
        wins,
        draws,
        losses,
        faults,
        forfeits,
        level_with_next,
        model,
    } = standing;
    let next = match (has_next, level_with_next) {
        (false, _) => "",
        (true, true) => Grid::LEVEL,
        (true, false) => ">",
    };
    let mut cells = vec![
        if *rank == 0 { "-".to_owned() } else { rank.to_string() },
        printable(name).into_owned(),
        format!("{rating:.0}"),
        format!("{low:.0} to {high:.0}"),
        next.to_owned(),
    ];
    cells.extend([games, wins, draws, losses, faults, forfeits].map(u64::to_string));
    if let Some(ModelFigures { illegal_share, tokens_per_game, cost }) = model {
        cells.push(illegal_share.map(|share| format!("{:.1}%", 100.0 * share)).unwrap_or_default());
        cells.push(tokens_per_game.to_string());
        cells.push(cost.map(|cost| format!("{cost:.*}", if cost < 1.0 { 4 } else { 2 })).unwrap_or_default());
    }
    cells
}
