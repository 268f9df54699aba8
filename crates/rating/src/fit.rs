//! The most probable strengths, by Newton's method.

use std::collections::BTreeMap;

use crate::interval::{Estimate, Spread, Surprise};
use crate::layout::Layout;
use crate::likelihood::{Likelihood, Sums, odds};
use crate::matrix::{Cholesky, Matrix, dot, moved};
use crate::pairings::Pairings;
use crate::{ELO_PER_UNIT, Results};

/// Games tell only the differences between ratings. This is where their mean is put.
pub const AVERAGE_RATING: f64 = 1500.0;

/// Before any game, ratings are taken to be normal with this standard deviation. It keeps a perfect record finite,
/// and weighs about as much as a third of one close game.
const PRIOR_ELO: f64 = 600.0;
/// The same for a seat's advantage. The most lopsided map that has been measured has about this much.
const SEAT_PRIOR_ELO: f64 = 150.0;

/// What is known of an entrant before its first game.
pub const UNRATED: Estimate =
    Estimate { value: AVERAGE_RATING, low: AVERAGE_RATING - 1.96 * PRIOR_ELO, high: AVERAGE_RATING + 1.96 * PRIOR_ELO };

const MOST_STEPS: usize = 200;

/// What a [`Fit`] found for each entrant and each seat.
#[derive(Clone, Debug, Default)]
pub struct Strengths {
    entrants: BTreeMap<usize, f64>,
    seats: BTreeMap<usize, f64>,
}

/// Ratings fitted to a set of [`Results`]. Where entrants have not had every seat equally often, the seats' advantages
/// are fitted with them.
#[derive(Clone, Debug)]
pub struct Fit {
    peak: Peak,
    spread: Spread,
    widening: f64,
    is_evened: bool,
}

impl Fit {
    pub(crate) fn new(results: &Results, earlier: &Strengths) -> Self {
        let peak = Peak::of(results, earlier);
        let spread = Spread::measure(&peak, peak.surprises(results), |_| 1.0);
        Self { peak, spread, widening: 1.0, is_evened: false }
    }

    pub(crate) fn evenly(results: &Results) -> Self {
        let peak = Peak::of(results, &Strengths::default());
        let surprises = Vec::from_iter(peak.surprises(results));
        let pairings = Pairings::measure(&surprises);
        if !pairings.matter() {
            return Self { spread: Spread::measure(&peak, surprises, |_| 1.0), peak, widening: 1.0, is_evened: false };
        }
        let (weight_of, mut sums) = (pairings.even_weights(), Sums::default());
        for (unit, &count) in &results.units {
            unit.iter().for_each(|game| sums.add(game, f64::from(count) * weight_of(unit)));
        }
        let peak = Peak::climb(Likelihood::new(&sums, peak.likelihood.layout), peak.strengths);
        let spread = Spread::measure(&peak, peak.surprises(results), weight_of);
        Self { peak, spread, widening: 1.0, is_evened: true }
    }

    /// Whether [`Results::fit_evenly`] found that pairings matter, and so counted them alike.
    pub fn is_evened(&self) -> bool {
        self.is_evened
    }

    /// With intervals that are `factor` times as many standard errors wide.
    #[must_use]
    pub fn widened(self, factor: f64) -> Self {
        Self { widening: factor, ..self }
    }

    /// Where a later fit can start from.
    pub fn strengths(&self) -> Strengths {
        let (Layout { entrants, seats, .. }, mut found) = (self.layout(), self.peak.strengths.iter().copied());
        let entrants = entrants.iter().copied().zip(found.by_ref()).collect();
        Strengths { entrants, seats: seats.iter().copied().zip(found).collect() }
    }

    /// An entrant's rating, or `None` if it has not played.
    pub fn rating(&self, entrant: usize) -> Option<Estimate> {
        let all = Vec::from_iter(0..self.layout().entrants.len());
        Some(self.above_mean(self.layout().entrant(entrant)?, &all).on_scale(AVERAGE_RATING, ELO_PER_UNIT))
    }

    /// What `seat` adds to its player's rating, against the mean of `seats`. `None` if seats were not fitted.
    pub fn advantage(&self, seat: usize, seats: impl IntoIterator<Item = usize>) -> Option<Estimate> {
        let places: Vec<usize> = seats.into_iter().filter_map(|seat| self.layout().seat(seat)).collect();
        Some(self.above_mean(self.layout().seat(seat)?, &places).on_scale(0.0, ELO_PER_UNIT))
    }

    /// How far `entrant` is rated above `other`. Two whose own intervals overlap may still differ clearly.
    pub fn difference(&self, entrant: usize, other: usize) -> Option<Estimate> {
        let pair = [self.layout().entrant(entrant)?, self.layout().entrant(other)?];
        if entrant == other {
            return Some(Estimate { value: 0.0, low: 0.0, high: 0.0 });
        }
        let mut contrast = vec![0.0; self.layout().len()];
        (contrast[pair[0]], contrast[pair[1]]) = (1.0, -1.0);
        Some(self.spread.estimate(&self.peak, &contrast, &pair, self.widening).on_scale(0.0, ELO_PER_UNIT))
    }

    /// Rough figures for all of the entrants numbered below `entrants`, in the time of one step of the fit.
    pub fn leads(&self, entrants: usize) -> Leads {
        let (layout, mut leads) =
            (self.layout(), Leads { strengths: vec![0.0; entrants], covariance: Matrix::zeros(entrants) });
        let places = Vec::from_iter((0..entrants).map(|entrant| layout.entrant(entrant)));
        for (entrant, place) in places.iter().enumerate() {
            let Some(place) = *place else {
                leads.covariance[entrant][entrant] = 1.0 / precision(PRIOR_ELO);
                continue;
            };
            let mut unit = vec![0.0; layout.len()];
            unit[place] = 1.0;
            let row = self.peak.curvature.solve(&unit);
            leads.strengths[entrant] = self.peak.strengths[place];
            (0..entrants).for_each(|other| leads.covariance[entrant][other] = places[other].map_or(0.0, |at| row[at]));
        }
        leads
    }

    /// How far the mean of `entrants` is above that of `others`, or of all if there are none.
    pub(crate) fn between_means(&self, entrants: &[usize], others: &[usize]) -> Option<Estimate> {
        let places = |group: &[usize]| group.iter().map(|&one| self.layout().entrant(one)).collect::<Option<Vec<_>>>();
        let (own, theirs) = (places(entrants)?, places(others)?);
        let all = Vec::from_iter(0..self.layout().entrants.len());
        let mut contrast = vec![0.0; self.layout().len()];
        for (group, sign) in [(&own, 1.0), (if theirs.is_empty() { &all } else { &theirs }, -1.0)] {
            group.iter().for_each(|&place| contrast[place] += sign / group.len() as f64);
        }
        if contrast.iter().all(|&weight| weight == 0.0) {
            return Some(Estimate { value: 0.0, low: 0.0, high: 0.0 });
        }
        let about = [own, theirs].concat();
        Some(self.spread.estimate(&self.peak, &contrast, &about, self.widening).on_scale(0.0, ELO_PER_UNIT))
    }

    fn above_mean(&self, place: usize, among: &[usize]) -> Estimate {
        let mut contrast = vec![0.0; self.layout().len()];
        among.iter().for_each(|&other| contrast[other] = -1.0 / among.len() as f64);
        contrast[place] += 1.0;
        self.spread.estimate(&self.peak, &contrast, &[place], self.widening)
    }

    fn layout(&self) -> &Layout {
        &self.peak.likelihood.layout
    }
}

/// The leads between entrants as the model has them, which takes every game to be independent. They are natural
/// logarithms of odds.
pub struct Leads {
    strengths: Vec<f64>,
    covariance: Matrix,
}

impl Leads {
    pub fn lead(&self, entrant: usize, other: usize) -> f64 {
        self.strengths[entrant] - self.strengths[other]
    }

    pub fn variance(&self, entrant: usize, other: usize) -> f64 {
        self.covariance[entrant][entrant] + self.covariance[other][other] - 2.0 * self.covariance[entrant][other]
    }
}

fn precision(deviation_elo: f64) -> f64 {
    (ELO_PER_UNIT / deviation_elo).powi(2)
}

/// The top of the log-posterior, and its shape there.
#[derive(Clone, Debug)]
pub(crate) struct Peak {
    pub(crate) likelihood: Likelihood,
    pub(crate) strengths: Vec<f64>,
    /// The games' information alone.
    pub(crate) information: Matrix,
    /// The games' and the prior's together.
    pub(crate) curvature: Cholesky,
}

impl Peak {
    /// Climbs from `earlier`.
    fn of(results: &Results, earlier: &Strengths) -> Self {
        let layout = Layout::new(results.sums.entrants(), results.uneven_seats());
        let known = |numbers: &[usize], found: &BTreeMap<usize, f64>| -> Vec<f64> {
            numbers.iter().map(|number| found.get(number).copied().unwrap_or(0.0)).collect()
        };
        let start = [known(&layout.entrants, &earlier.entrants), known(&layout.seats, &earlier.seats)].concat();
        Self::climb(Likelihood::new(&results.sums, layout), start)
    }

    fn surprises<'a>(&self, results: &'a Results) -> impl Iterator<Item = Surprise<'a>> {
        let odds = odds(&self.strengths);
        results.units.iter().map(move |(unit, &count)| Surprise::of(unit, count, &odds, &self.likelihood.layout))
    }

    /// The log-posterior is strictly concave, so there is one peak and every uphill path leads to it.
    fn climb(likelihood: Likelihood, mut strengths: Vec<f64>) -> Self {
        let entrants = likelihood.layout.entrants.len();
        let prior =
            (0..strengths.len()).map(|place| precision(if place < entrants { PRIOR_ELO } else { SEAT_PRIOR_ELO }));
        let prior: Vec<f64> = prior.collect();
        let height_at = |strengths: &[f64]| likelihood.log(strengths) - dot(&pull(&prior, strengths), strengths) / 2.0;
        let mut height = height_at(&strengths);
        let mut steps = 0;
        loop {
            let (gradient, information) = likelihood.derivatives(&strengths);
            let gradient = moved(&gradient, &pull(&prior, &strengths), -1.0);
            let curvature = information.cholesky(&prior);
            let step = curvature.solve(&gradient);
            steps += 1;
            let worthwhile = dot(&gradient, &step) > 1e-10 && steps < MOST_STEPS;
            match worthwhile.then(|| step_uphill(height_at, &strengths, &step, height)).flatten() {
                Some(higher) => (strengths, height) = higher,
                None => return Self { likelihood, strengths, information, curvature },
            }
        }
    }
}

/// How hard the prior draws each unknown towards zero.
fn pull(prior: &[f64], strengths: &[f64]) -> Vec<f64> {
    prior.iter().zip(strengths).map(|(precision, strength)| precision * strength).collect()
}

/// Halves a step that overshoots.
fn step_uphill(height_at: impl Fn(&[f64]) -> f64, from: &[f64], step: &[f64], height: f64) -> Option<(Vec<f64>, f64)> {
    (0..12).find_map(|halvings| {
        let to = moved(from, step, 0.5f64.powi(halvings));
        let new_height = height_at(&to);
        (new_height.is_finite() && new_height > height).then_some((to, new_height))
    })
}
