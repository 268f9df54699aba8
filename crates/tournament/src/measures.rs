//! An entrant's sums of a game's own measures of play.

use serde_json::{Map, Value, json};
use tiltyard_game::{Measure, Summary};
use tiltyard_store::{GameResult, SeatResult};

#[derive(Clone, Default)]
pub(crate) struct MeasureSums {
    games: u64,
    /// For each measure: its own, and its opponents'.
    totals: Vec<[u64; 2]>,
}

impl MeasureSums {
    pub(crate) fn add(&mut self, game: &GameResult, seat: &SeatResult) {
        self.games += u64::from(!seat.measures.is_empty());
        self.totals.resize(self.totals.len().max(seat.measures.len()), [0; 2]);
        for side in game.sides().map(|seats| &seats[0]) {
            for (totals, &value) in self.totals.iter_mut().zip(&side.measures) {
                let total = &mut totals[usize::from(side.side != seat.side)];
                *total = total.saturating_add(value);
            }
        }
    }

    /// The fields of its row in the standings.
    pub(crate) fn fields(&self, measures: &[Measure]) -> Map<String, Value> {
        let mean = |total: u64| json!((total as f64 / self.games as f64 * 1e4).round() / 1e4);
        let values = |measure: &Measure, [own, theirs]: [u64; 2]| match measure.summary {
            Summary::ForAndAgainst => vec![json!(own), json!(theirs)],
            Summary::Mean | Summary::Share => vec![mean(own)],
        };
        let fields = measures.iter().zip(&self.totals);
        fields.flat_map(|(measure, &totals)| field_names(measure).into_iter().zip(values(measure, totals))).collect()
    }
}

pub(crate) fn field_names(Measure { name, summary, .. }: &Measure) -> Vec<String> {
    match summary {
        Summary::ForAndAgainst => vec![format!("{name}_for"), format!("{name}_against")],
        Summary::Mean => vec![format!("mean_{name}")],
        Summary::Share => vec![format!("{name}_share")],
    }
}

/// A row's cell for `measure`, which is empty if it has no value.
pub(crate) fn cell(measure: &Measure, fields: &Map<String, Value>) -> String {
    let values: Vec<f64> = field_names(measure).iter().filter_map(|name| fields.get(name)?.as_f64()).collect();
    match (measure.summary, &values[..]) {
        (Summary::ForAndAgainst, [own, theirs]) => format!("{own}-{theirs}"),
        (Summary::Mean, [mean]) => format!("{mean:.1}"),
        (Summary::Share, [share]) => format!("{:.0}%", 100.0 * share),
        _ => String::new(),
    }
}
