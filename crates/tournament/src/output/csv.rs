use tiltyard_game::text::printable;

use crate::history::Report;
use crate::{ModelFigures, Standing};

const COLUMNS: [&str; 11] =
    ["rank", "name", "rating", "low", "high", "games", "wins", "draws", "losses", "faults", "level_with_next"];
const MODEL_COLUMNS: [&str; 3] = ["illegal_share", "tokens_per_game", "cost"];

impl Report {
    /// One line for each ranked entrant, under the names that the JSON uses. Excel needs the byte-order mark.
    pub fn to_csv(&self) -> String {
        let mut columns = COLUMNS.to_vec();
        if self.standings.iter().any(|standing| standing.model.is_some()) {
            columns.extend(MODEL_COLUMNS);
        }
        let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
        let mut write = |mut record: Vec<String>, last: String| {
            record.resize(columns.len(), String::new());
            record.push(last);
            writer.write_record(record).expect("writing to memory cannot fail");
        };
        write(columns.iter().map(|&column| column.to_owned()).collect(), "forfeits".into());
        self.standings.iter().for_each(|standing| write(record(standing), standing.forfeits.to_string()));
        String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into_owned()
    }
}

fn record(standing: &Standing) -> Vec<String> {
    let mut record = vec![standing.rank.to_string(), never_a_formula(&standing.name)];
    record.extend([standing.rating, standing.low, standing.high].map(|figure| format!("{figure:.1}")));
    record.extend(
        [standing.games, standing.wins, standing.draws, standing.losses, standing.faults].map(|n| n.to_string()),
    );
    record.push(standing.level_with_next.to_string());
    if let Some(ModelFigures { illegal_share, tokens_per_game, cost }) = standing.model {
        let decimal = |figure: Option<f64>| figure.map(|figure| format!("{figure:.6}")).unwrap_or_default();
        record.extend([decimal(illegal_share), tokens_per_game.to_string(), decimal(cost)]);
    }
    record
}

/// Spreadsheets run a cell that starts with a sign, unless an apostrophe comes first. Where the list separator is
/// a semicolon, a cell starts after one of those too.
fn never_a_formula(name: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    printable(name).split(';').map(guard).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_could_be_a_formula_is_changed() {
        let cases = [
            ("gpt-4.1", "gpt-4.1"),
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", "' @SUM(A1)"),
            ("-2", "'-2"),
            ("a;+b", "a;'+b"),
            ("\t=x", "\\t=x"),
        ];
        for (name, cell) in cases {
            assert_eq!(super::never_a_formula(name), cell);
        }
    }
}
