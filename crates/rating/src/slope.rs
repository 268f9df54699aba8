//! How the log-posterior falls away from its peak in one direction.
//!
//! That is a parabola, plus what each field departs from its own parabola. Only a field whose members move apart
//! departs at all, so in a large arena nearly all of them can be left out.

use crate::fit::Peak;
use crate::layout::Layout;
use crate::likelihood::{odds, total};

/// With no more fields than this, leaving any out is not worth it.
const ALWAYS_EXACT: usize = 5_000;
/// An entrant that moves less than this against the crowd, for each unit of the distance, is taken to stay with it.
const STILL: f64 = 0.05;

pub(crate) struct Slope<'a> {
    peak: &'a Peak,
    /// Padded.
    direction: Vec<f64>,
    odds: Vec<f64>,
    /// The second derivative, less the part that is due to `fields`.
    other_curvature: f64,
    /// The index of each, its total odds, and its members' mean move.
    fields: Vec<(usize, f64, f64)>,
}

impl<'a> Slope<'a> {
    /// `curvature` is the second derivative along `direction`, negated.
    pub(crate) fn new(peak: &'a Peak, direction: &[f64], curvature: f64) -> Self {
        let likelihood = &peak.likelihood;
        let entrants = likelihood.layout.entrants.len();
        let mut sorted = direction[..entrants].to_vec();
        let crowd = *sorted.select_nth_unstable_by(entrants / 2, f64::total_cmp).1;
        let is_exact = likelihood.field_count() <= ALWAYS_EXACT;
        let movers = (0..entrants).filter(|&entrant| is_exact || (direction[entrant] - crowd).abs() > STILL);
        let (direction, odds) = (Layout::padded(direction), odds(&peak.strengths));
        let mut slope = Self { peak, direction, odds, other_curvature: curvature, fields: Vec::new() };
        for index in likelihood.fields_with(movers) {
            let (members, count) = likelihood.field(index as usize);
            let moment = |power| {
                members.iter().map(|side| side.odds(&slope.odds) * side.sum(&slope.direction).powi(power)).sum::<f64>()
            };
            let total = moment(0);
            let mean = moment(1) / total;
            slope.other_curvature -= count * (moment(2) / total - mean * mean);
            slope.fields.push((index as usize, total, mean));
        }
        slope
    }

    /// How much less probable the strengths are at `distance`, as a logarithm.
    pub(crate) fn descent(&self, distance: f64) -> f64 {
        let odds: Vec<f64> =
            self.odds.iter().zip(&self.direction).map(|(odds, step)| odds * (distance * step).exp()).collect();
        let fall = |&(index, at_peak, mean): &(usize, f64, f64)| {
            let (members, count) = self.peak.likelihood.field(index);
            count * ((total(&odds, members) / at_peak).ln() - distance * mean)
        };
        self.other_curvature * distance * distance / 2.0 + self.fields.iter().map(fall).sum::<f64>()
    }
}
