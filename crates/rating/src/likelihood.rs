//! The Plackett-Luce model, of which Bradley-Terry is the case of two sides.
//!
//! A finishing order is a series of choices: the winner from all sides, the second from the rest, and so on. Each
//! side is chosen in proportion to the exponential of its strength and its seat's advantage. Tied sides count as every order of them, with
//! equal weights that sum to one; so a draw between two is half a win and half a loss, as in Elo's own system.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Finish;
use crate::layout::{Layout, Side};
use crate::matrix::{Matrix, dot};

/// A tie among more sides than this counts as a single shared choice, since its orders would be too many.
const LARGEST_EXACT_TIE: usize = 10;

/// An entrant and its seat, by the caller's numbers.
type Seated = (u32, u32);

fn seated(finish: &Finish) -> Seated {
    (finish.entrant as u32, finish.seat as u32)
}

/// Calls `choice(field, tied, weight)` for each choice in a game, which must be sorted by rank. The chosen side is
/// one of the first `tied` of the `field`, each as likely.
pub(crate) fn for_each_choice(game: &[Finish], mut choice: impl FnMut(&[Seated], usize, f64)) {
    let mut field = Vec::with_capacity(game.len());
    let mut placed = 0;
    for tie in game.chunk_by(|a, b| a.rank == b.rank) {
        placed += tie.len();
        let mut choose_from = |unplaced: &mut dyn Iterator<Item = &Finish>, weight| {
            field.clear();
            field.extend(unplaced.map(seated));
            let tied = field.len();
            field.extend(game[placed..].iter().map(seated));
            if field.len() > 1 {
                choice(&field, tied, weight);
            }
        };
        if tie.len() > LARGEST_EXACT_TIE {
            choose_from(&mut tie.iter(), 1.0);
            continue;
        }
        for unplaced in 1..1u32 << tie.len() {
            let members = tie.iter().enumerate().filter(|(index, _)| unplaced >> index & 1 == 1);
            choose_from(&mut members.map(|(_, finish)| finish), 1.0 / binomial(tie.len(), unplaced.count_ones()));
        }
    }
}

fn binomial(n: usize, k: u32) -> f64 {
    (0..k).map(f64::from).map(|i| (n as f64 - i) / (i + 1.0)).product()
}

/// Every weight in a game of up to 16 sides is a whole number of these, so that sums do not depend on the order of the games.
const SHARES: f64 = 720_720.0;

/// All that the log-likelihood depends on: how often each entrant was chosen, and each field was chosen from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sums {
    chosen: BTreeMap<Seated, u64>,
    fields: BTreeMap<Box<[Seated]>, u64>,
}

impl Sums {
    pub(crate) fn add(&mut self, game: &[Finish], times: f64) {
        game.iter().for_each(|finish| _ = self.chosen.entry(seated(finish)).or_default());
        for_each_choice(game, |field, tied, weight| {
            let each = (SHARES * times * weight / tied as f64).round() as u64;
            field[..tied].iter().for_each(|&side| *self.chosen.entry(side).or_default() += each);
            let mut field: Box<[Seated]> = field.into();
            field.sort_unstable();
            *self.fields.entry(field).or_default() += each * tied as u64;
        });
    }

    /// Those who have played, in order.
    pub(crate) fn entrants(&self) -> Vec<usize> {
        let mut entrants: Vec<usize> = self.chosen.keys().map(|&(entrant, _)| entrant as usize).collect();
        entrants.dedup();
        entrants
    }
}

/// The [`Sums`], in the places of a [`Layout`].
#[derive(Clone, Debug)]
pub(crate) struct Likelihood {
    pub(crate) layout: Layout,
    chosen: Vec<f64>,
    /// The members of every field, end to end.
    members: Vec<Side>,
    /// Where each field is in `members`, and how often it was chosen from.
    fields: Vec<(Range<u32>, f64)>,
    /// For each entrant, the indices of the fields that it is in.
    fields_of: Vec<Vec<u32>>,
}

impl Likelihood {
    pub(crate) fn new(sums: &Sums, layout: Layout) -> Self {
        let mut chosen = vec![0; layout.len() + 1];
        for (&seated, &shares) in &sums.chosen {
            let side = layout.side(seated);
            [side.entrant, side.seat].into_iter().for_each(|place| chosen[place as usize] += shares);
        }
        let chosen = chosen[..layout.len()].iter().map(|&shares| shares as f64 / SHARES).collect();
        let (mut members, mut fields, mut fields_of) =
            (Vec::new(), Vec::new(), vec![Vec::new(); layout.entrants.len()]);
        for (field, &shares) in &sums.fields {
            let start = members.len() as u32;
            for side in field.iter().map(|&seated| layout.side(seated)) {
                members.push(side);
                fields_of[side.entrant as usize].push(fields.len() as u32);
            }
            fields.push((start..members.len() as u32, shares as f64 / SHARES));
        }
        Self { layout, chosen, members, fields, fields_of }
    }

    pub(crate) fn field_count(&self) -> usize {
        self.fields.len()
    }

    /// The indices of the fields that hold any of `entrants`.
    pub(crate) fn fields_with(&self, entrants: impl Iterator<Item = usize>) -> Vec<u32> {
        let mut fields: Vec<u32> = entrants.flat_map(|entrant| &self.fields_of[entrant]).copied().collect();
        fields.sort();
        fields.dedup();
        fields
    }

    /// A field's members, and how often it was chosen from.
    pub(crate) fn field(&self, index: usize) -> (&[Side], f64) {
        let (place, count) = &self.fields[index];
        (&self.members[place.start as usize..place.end as usize], *count)
    }

    pub(crate) fn log(&self, strengths: &[f64]) -> f64 {
        let odds = odds(strengths);
        let fields = (0..self.fields.len()).map(|index| self.field(index));
        dot(&self.chosen, strengths) - fields.map(|(field, count)| count * total(&odds, field).ln()).sum::<f64>()
    }

    /// The gradient, and the information: the matrix of second derivatives, negated.
    pub(crate) fn derivatives(&self, strengths: &[f64]) -> (Vec<f64>, Matrix) {
        let (odds, has_seats) = (odds(strengths), self.layout.has_seats());
        let (mut gradient, mut information) = (self.chosen.clone(), Matrix::zeros(strengths.len()));
        let mut chances = Vec::new();
        for (field, count) in (0..self.fields.len()).map(|index| self.field(index)) {
            let scale = 1.0 / total(&odds, field);
            chances.clear();
            chances.extend(field.iter().map(|side| side.odds(&odds) * scale));
            let mut add = |row: u32, expected: f64, column: fn(&Side) -> u32, own: &Side| {
                let row = &mut information[row as usize];
                row[column(own) as usize] += expected;
                field.iter().zip(&chances).for_each(|(other, chance)| row[column(other) as usize] -= expected * chance);
            };
            for (side, chance) in field.iter().zip(&chances) {
                let expected = count * chance;
                gradient[side.entrant as usize] -= expected;
                add(side.entrant, expected, |side| side.entrant, side);
                if has_seats {
                    gradient[side.seat as usize] -= expected;
                    add(side.seat, expected, |side| side.entrant, side);
                    add(side.seat, expected, |side| side.seat, side);
                }
            }
        }
        let entrants = self.layout.entrants.len();
        for (entrant, seat) in
            (0..entrants).flat_map(|entrant| (entrants..strengths.len()).map(move |seat| (entrant, seat)))
        {
            information[entrant][seat] = information[seat][entrant];
        }
        (gradient, information)
    }
}

/// [Padded](Layout::padded), as [`Side::odds`] needs them.
pub(crate) fn odds(strengths: &[f64]) -> Vec<f64> {
    Layout::padded(strengths).into_iter().map(f64::exp).collect()
}

pub(crate) fn total(odds: &[f64], field: &[Side]) -> f64 {
    field.iter().map(|side| side.odds(odds)).sum()
}
