//! Finds the turn of a map that takes each power to the place of another.

use tiltyard_diplomacy::{Map, Power, Region};

/// A map that is not settled by then is taken to have no symmetry. The Wheel takes a few hundred.
const MOST_TRIES: u32 = 1_000_000;

/// A renaming of regions and powers that leaves the map as it was, and comes full circle after five turns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Rotation {
    /// By a region's index.
    pub regions: Vec<Region>,
    /// By seat.
    pub powers: [Power; Power::COUNT],
}

impl Rotation {
    /// The one that takes Red to Blue, if there is one.
    pub fn of(map: &Map) -> Option<Self> {
        let regions: Vec<Region> = map.regions().iter().collect();
        let mut search = Search { map, order: outward(map), images: Vec::new(), tries: 0 };
        search.extend(&regions)
    }
}

/// Every region, each beside an earlier one where it can be, so that a wrong guess shows soon.
fn outward(map: &Map) -> Vec<Region> {
    let (mut order, mut left) = (Vec::new(), map.regions().iter().collect::<Vec<_>>());
    let ties = |order: &[Region], region| {
        let borders = order.iter().filter(|&&earlier| map.adjacent(earlier).contains(region)).count();
        (borders, map.homes().at(region) == Some(Power::Red))
    };
    while let Some(next) = (0..left.len()).rev().max_by_key(|&at| ties(&order, left[at])) {
        order.push(left.remove(next));
    }
    order
}

struct Search<'a> {
    map: &'a Map,
    order: Vec<Region>,
    /// Where the first few of `order` are taken.
    images: Vec<Region>,
    tries: u32,
}

impl Search<'_> {
    fn extend(&mut self, regions: &[Region]) -> Option<Rotation> {
        let Some(&region) = self.order.get(self.images.len()) else { return self.finish(regions) };
        for &image in regions {
            self.tries += 1;
            if self.tries <= MOST_TRIES && self.fits(region, image) {
                self.images.push(image);
                if let Some(rotation) = self.extend(regions) {
                    return Some(rotation);
                }
                self.images.pop();
            }
        }
        None
    }

    fn fits(&self, region: Region, image: Region) -> bool {
        let (map, home) = (self.map, |region| self.map.homes().at(region));
        let kind = |region| (map.centres().contains(region), home(region).is_some(), map.adjacent(region).len());
        let agrees = |(&earlier, &its_image): (&Region, &Region)| {
            image != its_image
                && map.adjacent(region).contains(earlier) == map.adjacent(image).contains(its_image)
                && (home(region) == home(earlier)) == (home(image) == home(its_image))
        };
        kind(region) == kind(image)
            && (home(region) == Some(Power::Red)) == (home(image) == Some(Power::Blue))
            && self.order.iter().zip(&self.images).all(agrees)
    }

    /// Five is prime, so a renaming that moves Red and comes full circle in five turns visits every power.
    fn finish(&self, all: &[Region]) -> Option<Rotation> {
        let (mut regions, mut powers) = (all.to_vec(), Power::ALL);
        for (&region, &image) in self.order.iter().zip(&self.images) {
            regions[region.index()] = image;
            if let Some((power, next)) = self.map.homes().at(region).zip(self.map.homes().at(image)) {
                powers[power.seat()] = next;
            }
        }
        let comes_back = |&start: &Region| (0..Power::COUNT).fold(start, |at, _| regions[at.index()]) == start;
        all.iter().all(comes_back).then_some(Rotation { regions, powers })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wheel_turns_by_a_fifth_and_the_rings_do_not() {
        let wheel = Map::named("wheel").unwrap();
        let rotation = Rotation::of(&wheel).unwrap();
        let image = |id| wheel.id(rotation.regions[wheel.find(id).unwrap().index()]);
        assert_eq!(["RHO", "NAP", "MEA", "HUB"].map(image), ["BRE", "NAN", "MAR", "HUB"]);
        assert_eq!(rotation.powers, [Power::Blue, Power::Green, Power::Yellow, Power::Violet, Power::Red]);
        assert_eq!(["ring", "old-ring"].map(|name| Rotation::of(&Map::named(name).unwrap())), [None, None]);
    }
}
