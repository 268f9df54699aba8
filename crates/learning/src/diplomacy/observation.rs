//! What a power sees of the board, as numbers from 0 to 1. `docs/python.md` says what each means.

use tiltyard_diplomacy::{Map, Order, Power, Region, View};

use super::Perspective;

const GAME: [&str; 2] = ["years_left", "last_year"];
const POWER: [&str; 2] = ["centres", "armies"];
/// For each region, one number for each power.
const MARKS: [&str; 5] = ["army", "owner", "home", "attacked", "supported"];
/// The marks, and then whether it is a centre.
const REGION: usize = MARKS.len() * Power::COUNT + 1;
const HEAD: usize = GAME.len() + Power::COUNT * POWER.len();

pub(super) fn length(regions: usize) -> usize {
    HEAD + regions * REGION
}

/// Regions have the names by which Red knows them.
pub(super) fn names(map: &Map) -> Vec<String> {
    let powers = || 0..Power::COUNT;
    let mut names = GAME.map(String::from).to_vec();
    names.extend(powers().flat_map(|power| POWER.map(|count| format!("{count}.{power}"))));
    for id in map.regions().iter().map(|region| map.id(region)) {
        names.extend(MARKS.iter().flat_map(|mark| powers().map(move |power| format!("{id}.{mark}.{power}"))));
        names.push(format!("{id}.centre"));
    }
    names
}

pub(super) fn write(eyes: &Perspective, view: &View, observation: &mut [f32]) {
    observation.fill(0.0);
    let (head, regions) = observation.split_at_mut(HEAD);
    let (map, years_left) = (view.map(), view.years_total() + 1 - view.year());
    let (game, counts) = head.split_at_mut(GAME.len());
    game.copy_from_slice(&[years_left as f32 / view.years_total() as f32, f32::from(years_left == 1)]);
    for centre in map.centres() {
        regions[eyes.place(centre) * REGION + REGION - 1] = 1.0;
    }
    for (rank, (&power, counts)) in eyes.powers.iter().zip(counts.chunks_mut(POWER.len())).enumerate() {
        let held = [view.owners().of(power), view.units().of(power)];
        counts.copy_from_slice(&held.map(|held| (held.len() as f32 / map.win_centres() as f32).min(1.0)));
        let [army, owner, home, attacked, supported] = std::array::from_fn::<_, { MARKS.len() }, _>(|mark| mark);
        let mut set = |mark, region: Region| regions[eyes.place(region) * REGION + mark * Power::COUNT + rank] = 1.0;
        for (mark, holdings) in [(army, view.units()), (owner, view.owners()), (home, map.homes())] {
            holdings.of(power).iter().for_each(|region| set(mark, region));
        }
        let Some(last_year) = view.last_year().map(|report| report.adjudication()) else { continue };
        for unit in last_year.units_before().of(power) {
            match last_year.order(unit) {
                Order::Hold => {}
                Order::Move { to } => set(attacked, to),
                Order::Support { target, to } => set(supported, to.unwrap_or(target)),
            }
        }
    }
}

/// Leaves out supports for empty regions. A region without one of the power's armies can only hold.
pub(super) fn write_mask(eyes: &Perspective, view: &View, mask: &mut [i8]) {
    let (widest, occupied) = (mask.len() / eyes.regions.len(), view.units().all());
    mask.fill(0);
    mask.iter_mut().step_by(widest).for_each(|hold| *hold = 1);
    for place in view.units().of(view.power()).iter().map(|unit| eyes.place(unit)) {
        for (open, possible) in mask[place * widest..].iter_mut().zip(&eyes.orders[place]) {
            *open = match possible.order() {
                Order::Support { target, .. } => occupied.contains(target).into(),
                Order::Hold | Order::Move { .. } => 1,
            };
        }
    }
}
