//! What a position is worth to a power, in centres.

use crate::map::Map;
use crate::position::Position;
use crate::power::Power;

const WIN: f32 = 16.0;
const ARMY: f32 = 0.8;
/// For each centre of the strongest rival.
const LEADING_RIVAL: f32 = -0.3;
/// For each empty centre that the power lacks and has an army beside.
const OPEN_PRIZE: f32 = 0.3;
/// For each defended centre that it lacks and has an army beside.
const GUARDED_PRIZE: f32 = 0.1;
/// For each of its empty centres that a rival has an army beside.
const EXPOSED_CENTRE: f32 = -0.3;
/// For each move between one of its armies and the nearest centre that it lacks.
const MARCH: f32 = -0.08;
/// Keeps an army with nowhere to go from outweighing everything else.
const LONGEST_MARCH: u8 = 8;

pub(super) fn worth(map: &Map, position: &Position, power: Power, years_left: u32) -> f32 {
    let owned = position.owners.of(power);
    let rivals = || power.others().map(|rival| position.owners.of(rival).len());
    let (centres, rival_centres) = (owned.len(), rivals().max().unwrap_or(0));
    let standing = centres as f32 + LEADING_RIVAL * rival_centres as f32;
    if years_left == 0 || centres.max(rival_centres) >= map.win_centres() {
        let sharers = 1 + rivals().filter(|&count| count == centres).count();
        return standing + if centres >= rival_centres { WIN / sharers as f32 } else { 0.0 };
    }

    let (own, occupied) = (position.units.of(power), position.units.all());
    let wanted = map.centres() - owned;
    let prizes = map.around(own) & wanted;
    let exposed = (owned - own) & map.around(occupied - own);
    let marches: u32 = own.iter().map(|unit| u32::from(map.distance(unit, wanted).min(LONGEST_MARCH))).sum();
    standing
        + ARMY * own.len() as f32
        + OPEN_PRIZE * (prizes - occupied).len() as f32
        + GUARDED_PRIZE * (prizes & occupied).len() as f32
        + EXPOSED_CENTRE * exposed.len() as f32
        + MARCH * marches as f32
}
