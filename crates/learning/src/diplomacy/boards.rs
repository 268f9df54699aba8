//! Adjudicating many boards at once, as arrays.

use tiltyard_diplomacy::{Holdings, Power, adjudicate};

use super::DiplomacyEncoding;
use crate::{Encoding, Error};

/// Stands for no army, and for no result.
const NONE: i8 = -1;

impl DiplomacyEncoding {
    /// Each array has a row for each board, with a number for each region in map order. `units` holds seats, and
    /// `orders` choices as Red numbers them. Returns the seats after the moves, and the label of each order's result.
    pub fn adjudicate(&self, units: &[i64], orders: &[i64]) -> Result<(Vec<i8>, Vec<i8>), Error> {
        let eyes = self.perspective(Power::Red);
        let (regions, mut choices) = (eyes.regions.len(), Vec::new());
        if !units.len().is_multiple_of(regions) {
            return Err(Error::Invalid(format!("a board has a number for each of the {regions} regions")));
        }
        self.shape().check(orders, units.len() / regions, &mut choices, |board| format!("board {board}"))?;
        let (mut after, mut results) = (vec![NONE; units.len()], vec![NONE; units.len()]);
        for (board, (seats, choices)) in units.chunks(regions).zip(choices.chunks(regions)).enumerate() {
            let army = |(&region, &seat): (_, &i64)| match usize::try_from(seat).ok().and_then(Power::from_seat) {
                Some(power) => Ok((region, power)),
                None => Err(format!("a unit of board {board} must be a seat from 0 to 4, or -1 for none, not {seat}")),
            };
            let armies = eyes.regions.iter().zip(seats).filter(|(_, seat)| **seat != i64::from(NONE)).map(army);
            let before: Holdings = armies.collect::<Result<_, _>>().map_err(Error::Invalid)?;
            let year = adjudicate(&before, &eyes.chosen(before.all(), choices));
            let (first, moved) = (board * regions, year.units_after());
            for power in Power::ALL {
                moved.of(power).iter().for_each(|unit| after[first + unit.index()] = power.seat() as i8);
            }
            before.all().iter().for_each(|unit| results[first + unit.index()] = year.reason(unit).label() as i8);
        }
        Ok((after, results))
    }
}
