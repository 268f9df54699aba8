//! What is counted on a board, for each power.

use crate::house::search::Board;
use crate::power::{ByPower, Power};
use crate::region::RegionSet;

/// A *prize* is a centre that the power lacks and has an army beside. It is *stronger* at a region if it has more armies
/// in and beside it than any one rival has.
pub(super) const NAMES: [&str; 30] = [
    "centres",
    "armies",
    "homes",
    "empty_homes",
    "neutral_prizes",
    "unopposed_prizes",
    "empty_prizes_where_stronger",
    "empty_prizes_where_level",
    "empty_prizes_where_weaker",
    "held_prizes_where_stronger",
    "held_prizes_beside_two_armies",
    "held_prizes",
    "centres_two_moves_away",
    "abandoned_centres",
    "open_centres_where_weaker",
    "open_centres",
    "garrisons_where_weaker",
    "garrisons_beside_two_rivals",
    "garrisons_beside_a_rival",
    "centres_out_of_reach",
    "field_armies",
    "field_armies_where_weaker",
    "armies_behind_the_front",
    "rival_armies_at_the_border",
    "rivals_at_the_border",
    "open_centres_beyond_its_guards",
    "leads_alone",
    "leads",
    "one_short_of_a_majority",
    "two_short_of_a_majority",
];

pub(super) type Features = [f32; NAMES.len()];

/// The regions that have at least one, two and three of a power's armies in or beside them.
#[derive(Clone, Copy, Default)]
struct Force([RegionSet; 3]);

impl Force {
    fn of(board: &Board, power: Power) -> Force {
        board.armies(power).iter().fold(Force::default(), |Force([one, two, three]), army| {
            let reach = board.map.adjacent(army) | RegionSet::of(army);
            Force([one | reach, two | (one & reach), three | (two & reach)])
        })
    }

    /// The greater of the two at each region.
    fn max(self, other: Force) -> Force {
        Force([0, 1, 2].map(|level| self.0[level] | other.0[level]))
    }

    fn exceeds(self, other: Force) -> RegionSet {
        (self.0[0] - other.0[0]) | (self.0[1] - other.0[1]) | (self.0[2] - other.0[2])
    }
}

pub(super) fn of(board: &Board) -> ByPower<Features> {
    let Board { map, position, .. } = board;
    let forces = ByPower::from_fn(|power| Force::of(board, power));
    let two_moves = ByPower::from_fn(|power| map.around(forces[power].0[0]));
    let counts = ByPower::from_fn(|power| position.owners.of(power).len());
    let (occupied, neutral) = (position.units.all(), map.centres() - position.owners.all());
    ByPower::from_fn(|power| {
        let (armies, owned) = (board.armies(power), position.owners.of(power));
        let (force, rival) =
            (forces[power], power.others().map(|other| forces[other]).fold(Force::default(), Force::max));
        let (stronger, weaker) = (force.exceeds(rival), rival.exceeds(force));
        let (Force([reach, double_reach, _]), Force([threatened, doubly_threatened, _])) = (force, rival);
        let within_two_moves = power.others().fold(RegionSet::EMPTY, |all, other| all | two_moves[other]);
        let (homes, wanted) = (map.homes().of(power) & owned, map.centres() - owned);
        let (empty_prizes, held_prizes) = ((wanted & reach) - occupied, wanted & reach & occupied);
        let (open, garrisons, field) = ((owned - armies) & threatened, owned & armies, armies - owned);
        let most_of_a_rival = power.others().map(|other| counts[other]).max().unwrap_or(0);
        let count = |holds: bool| usize::from(holds);
        [
            counts[power],
            armies.len(),
            homes.len(),
            (homes - armies).len(),
            (neutral & reach).len(),
            (empty_prizes - threatened).len(),
            (empty_prizes & threatened & stronger).len(),
            (empty_prizes - stronger - weaker).len(),
            (empty_prizes & weaker).len(),
            (held_prizes & stronger).len(),
            (held_prizes & double_reach).len(),
            held_prizes.len(),
            ((wanted & two_moves[power]) - reach).len(),
            (open - reach).len(),
            (open & weaker).len(),
            open.len(),
            (garrisons & weaker).len(),
            (garrisons & doubly_threatened).len(),
            (garrisons & threatened).len(),
            (owned - within_two_moves).len(),
            field.len(),
            (field & weaker).len(),
            armies.iter().filter(|&army| (map.adjacent(army) & wanted).is_empty()).count(),
            ((map.around(owned) & occupied) - armies).len(),
            power.others().filter(|&other| !(forces[other].0[0] & owned).is_empty()).count(),
            (open & reach).len().saturating_sub((map.around(open) & (armies - (garrisons & threatened))).len()),
            count(counts[power] > most_of_a_rival),
            count(counts[power] >= most_of_a_rival),
            count(counts[power] + 1 >= map.win_centres()),
            count(counts[power] + 2 >= map.win_centres()),
        ]
        .map(|count| f32::from(count as u8))
    })
}
