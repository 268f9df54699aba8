use tiltyard_game::text::printable;
use tiltyard_players::Credit;

use crate::history::Report;
use crate::measures::field_names;
use crate::{ModelFigures, Standing};

const COLUMNS: [&str; 11] =
    ["rank", "name", "rating", "low", "high", "games", "wins", "draws", "losses", "faults", "level_with_next"];
const MODEL_COLUMNS: [&str; 3] = ["illegal_share", "tokens_per_game", "cost"];
const TEXT_COLUMNS: [&str; 4] = ["display_name", "lab", "color", "answered_by"];

impl Report {
    /// One line for each ranked entrant, under the names that the JSON uses. Excel needs the byte-order mark.
    pub fn to_csv(&self) -> String {
        let mut columns = COLUMNS.to_vec();
        if self.standings.iter().any(|standing| standing.model.is_some()) {
            columns.extend(MODEL_COLUMNS);
        }
        let measures: Vec<String> = self.measures().iter().flat_map(field_names).collect();
        let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
        let mut write = |mut record: Vec<String>, later: Vec<String>| {
            record.resize(columns.len(), String::new());
            writer.write_record(record.into_iter().chain(later)).expect("writing to memory cannot fail");
        };
        let later = ["forfeits"].into_iter().chain(measures.iter().map(String::as_str)).chain(TEXT_COLUMNS);
        let later = later.map(str::to_owned).chain(self.conduct_fields(None).into_iter().map(|(name, _)| name));
        write(columns.iter().map(|&column| column.to_owned()).collect(), later.collect());
        for row in &self.standings {
            let numbers =
                measures.iter().map(|name| row.measures.get(name).map(ToString::to_string).unwrap_or_default());
            let Credit { display_name, lab, color } = row.credit.clone().unwrap_or_default();
            let model = self.models.iter().find(|model| model.name == row.name);
            let texts = [display_name, lab, color, model.and_then(|model| model.settings.answered_by.clone())];
            let texts = texts.map(|text| never_a_formula(&text.unwrap_or_default()));
            let conduct = self.conduct_fields(Some(row)).into_iter().map(|(_, cell)| cell);
            write(
                record(row),
                [row.forfeits.to_string()].into_iter().chain(numbers).chain(texts).chain(conduct).collect(),
            );
        }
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
pub fn never_a_formula(name: &str) -> String {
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
