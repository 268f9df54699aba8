//! Whose place is in doubt, and which table would tell most about it.

use std::collections::HashMap;

use tiltyard_rating::{Estimate, Fit, Leads};

/// A lead is settled at this many standard errors. It is more than a single test needs, since it is looked at often.
const SETTLED_AT: f64 = 3.0;
/// Doubt is measured as if errors were this much larger, so that an unlucky start does not end an entrant's games.
const CAUTION: f64 = 1.7;
/// How much less a table is worth when its entrants have met once more than is usual for them. Real bots do not obey
/// one scale, so a rating should rest on many opponents.
const STALENESS: f64 = 0.35;
/// What the ratings tell of a pairing that has not been played, in units, where pairings matter.
const UNMET: f64 = 0.1;

/// What the tournament is to find out. Entrants are numbered with the ranked ones first.
#[derive(Clone, Copy)]
pub(super) struct Question {
    pub ranked: usize,
    pub playing: usize,
    pub top: Option<usize>,
}

impl Question {
    fn best_first(&self, leads: &Leads, entrants: usize) -> Vec<usize> {
        let mut order = Vec::from_iter(0..entrants);
        order.sort_by(|&a, &b| leads.lead(b, 0).total_cmp(&leads.lead(a, 0)));
        order
    }

    /// The pairs whose order it asks for, the better first.
    fn pairs(&self, leads: &Leads) -> Vec<(usize, usize)> {
        let order = self.best_first(leads, if self.top.is_some() { self.ranked } else { self.playing });
        let above = order.iter().enumerate().take(self.top.unwrap_or(usize::MAX));
        above.flat_map(|(place, &a)| order[self.top.unwrap_or(place + 1)..].iter().map(move |&b| (a, b))).collect()
    }

    pub fn is_settled(&self, fit: &Fit) -> bool {
        let leads = fit.leads(self.playing);
        let pairs = match self.top {
            Some(_) => self.pairs(&leads),
            None => self.best_first(&leads, self.ranked).windows(2).map(|pair| (pair[0], pair[1])).collect(),
        };
        // The rough figures spare most of the exact ones.
        let errors = |&(a, b): &(usize, usize)| leads.lead(a, b) / leads.variance(a, b).sqrt();
        let is_clear = |Estimate { value, low, .. }| value * 1.96 >= (value - low) * SETTLED_AT;
        pairs.iter().all(|pair| errors(pair) > SETTLED_AT / 3.0)
            && pairs
                .iter()
                .all(|pair| errors(pair) > 3.0 * SETTLED_AT || fit.difference(pair.0, pair.1).is_some_and(is_clear))
    }

    /// With `is_even`, all that counts is who has played least.
    pub fn doubts(&self, fit: &Fit, is_even: bool) -> Doubts {
        let (leads, count) = (fit.leads(self.playing), self.playing);
        let means =
            Vec::from_iter((0..count).map(|a| (0..count).map(|b| leads.variance(a, b)).sum::<f64>() / count as f64));
        let shared = means.iter().sum::<f64>() / (2 * count) as f64;
        let mut doubts = Doubts {
            strengths: vec![0.0; count],
            variances: vec![1.0; count],
            stakes: vec![1.0; count],
            pairings_matter: fit.is_evened(),
        };
        if !is_even {
            doubts.strengths = (0..count).map(|entrant| leads.lead(entrant, 0)).collect();
            doubts.variances = means.iter().map(|mean| mean - shared).collect();
            doubts.stakes.fill(0.0);
            for (a, b) in self.pairs(&leads) {
                let error = CAUTION * leads.variance(a, b).sqrt();
                let density = (-(leads.lead(a, b) / error).powi(2) / 2.0).exp() / error;
                [a, b].into_iter().for_each(|entrant| doubts.stakes[entrant] += density);
            }
        }
        doubts
    }
}

/// For each entrant.
pub(super) struct Doubts {
    strengths: Vec<f64>,
    /// Of its strength, against the mean of all.
    variances: Vec<f64>,
    /// How many wrong pairs a little less of that variance would mend.
    stakes: Vec<f64>,
    pairings_matter: bool,
}

impl Doubts {
    /// Seats the entrant in most doubt with those who would tell most. Ties go by `lots`, which lists everyone.
    pub fn take_table(&mut self, sides: usize, meetings: &Meetings, lots: &[usize]) -> Vec<usize> {
        let mut table: Vec<usize> = Vec::new();
        while table.len() < sides {
            let with = |a, b| self.information(a, b) * (self.need(a) + self.need(b)) / self.staleness(meetings, a, b);
            let worth =
                |a: usize| if table.is_empty() { self.need(a) } else { table.iter().map(|&b| with(a, b)).sum() };
            let free = lots.iter().filter(|entrant| !table.contains(entrant)).map(|&entrant| (worth(entrant), entrant));
            table.extend(free.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, entrant)| entrant));
        }
        for &a in &table {
            let learnt: f64 = table.iter().filter(|&&b| b != a).map(|&b| 2.0 * self.information(a, b)).sum();
            self.variances[a] = 1.0 / (1.0 / self.variances[a] + learnt);
        }
        table
    }

    /// How many times less a pairing is worth for having been played before.
    fn staleness(&self, meetings: &Meetings, a: usize, b: usize) -> f64 {
        let met = f64::from(meetings.between(a, b));
        if self.pairings_matter {
            // Where each pairing counts alike, one more unit takes 1/met - 1/(met + 1) off its mean's variance.
            return (met + UNMET) * (met + 1.0);
        }
        let usual = 1.0 + f64::from(meetings.of(a).min(meetings.of(b))) / self.strengths.len() as f64;
        1.0 + STALENESS * met / usual
    }

    fn need(&self, entrant: usize) -> f64 {
        self.stakes[entrant] * self.variances[entrant].powi(2)
    }

    /// What a game tells of a lead. It is most when the result is hardest to foresee.
    fn information(&self, a: usize, b: usize) -> f64 {
        let chance = 1.0 / (1.0 + (self.strengths[b] - self.strengths[a]).exp());
        chance * (1.0 - chance)
    }
}

/// How often entrants have shared a table.
#[derive(Clone, Default)]
pub(super) struct Meetings {
    pairs: HashMap<(usize, usize), u32>,
    totals: HashMap<usize, u32>,
}

impl Meetings {
    pub fn add(&mut self, table: &[usize]) {
        for (&a, &b) in table.iter().flat_map(|a| table.iter().map(move |b| (a, b))).filter(|(a, b)| a != b) {
            *self.pairs.entry((a, b)).or_default() += 1;
            *self.totals.entry(a).or_default() += 1;
        }
    }

    pub fn between(&self, a: usize, b: usize) -> u32 {
        self.pairs.get(&(a, b)).copied().unwrap_or(0)
    }

    fn of(&self, entrant: usize) -> u32 {
        self.totals.get(&entrant).copied().unwrap_or(0)
    }
}
