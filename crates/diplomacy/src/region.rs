//! Regions as small integers, and sets of them as bits.

use std::ops::{BitAnd, BitOr, BitOrAssign, Index, IndexMut, Sub, SubAssign};

use crate::power::{ByPower, Power};

/// The most regions that a map may have: one for each bit of a [`RegionSet`].
pub(crate) const MAX_REGIONS: usize = u64::BITS as usize;

/// A region's place in its map. Only the map knows its id and name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region(u8);

impl Region {
    pub(crate) fn new(index: usize) -> Region {
        assert!(index < MAX_REGIONS);
        Region(index as u8)
    }

    /// Its place in map order, from 0.
    #[inline]
    pub fn index(self) -> usize {
        // The remainder changes nothing, but lets the compiler drop bounds checks.
        usize::from(self.0) % MAX_REGIONS
    }
}

/// A set of regions, which iterates in map order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegionSet(u64);

impl RegionSet {
    pub const EMPTY: RegionSet = RegionSet(0);

    #[inline]
    pub(crate) fn of(region: Region) -> RegionSet {
        RegionSet(1 << region.index())
    }

    #[inline]
    pub fn contains(self, region: Region) -> bool {
        self.0 >> region.index() & 1 == 1
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn iter(self) -> Regions {
        Regions(self.0)
    }

    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    #[inline]
    pub(crate) fn first(self) -> Option<Region> {
        self.iter().next()
    }

    #[inline]
    pub(crate) fn without(self, region: Region) -> RegionSet {
        self - RegionSet::of(region)
    }

    #[inline]
    pub(crate) fn insert(&mut self, region: Region) {
        *self |= RegionSet::of(region);
    }

    #[inline]
    pub(crate) fn remove(&mut self, region: Region) {
        *self = self.without(region);
    }
}

impl BitOr for RegionSet {
    type Output = RegionSet;

    #[inline]
    fn bitor(self, other: RegionSet) -> RegionSet {
        RegionSet(self.0 | other.0)
    }
}

impl BitAnd for RegionSet {
    type Output = RegionSet;

    #[inline]
    fn bitand(self, other: RegionSet) -> RegionSet {
        RegionSet(self.0 & other.0)
    }
}

impl Sub for RegionSet {
    type Output = RegionSet;

    #[inline]
    fn sub(self, other: RegionSet) -> RegionSet {
        RegionSet(self.0 & !other.0)
    }
}

impl BitOrAssign for RegionSet {
    #[inline]
    fn bitor_assign(&mut self, other: RegionSet) {
        *self = *self | other;
    }
}

impl SubAssign for RegionSet {
    #[inline]
    fn sub_assign(&mut self, other: RegionSet) {
        *self = *self - other;
    }
}

impl FromIterator<Region> for RegionSet {
    fn from_iter<I: IntoIterator<Item = Region>>(regions: I) -> RegionSet {
        regions.into_iter().fold(RegionSet::EMPTY, |set, region| set | RegionSet::of(region))
    }
}

impl IntoIterator for RegionSet {
    type Item = Region;
    type IntoIter = Regions;

    #[inline]
    fn into_iter(self) -> Regions {
        self.iter()
    }
}

/// The members of a [`RegionSet`], in map order.
#[derive(Clone, Debug)]
pub struct Regions(u64);

impl Iterator for Regions {
    type Item = Region;

    #[inline]
    fn next(&mut self) -> Option<Region> {
        if self.0 == 0 {
            return None;
        }
        let lowest = Region(self.0.trailing_zeros() as u8);
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

/// One value for each region, on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ByRegion<T>([T; MAX_REGIONS]);

impl<T: Copy> ByRegion<T> {
    #[inline]
    pub(crate) fn filled(value: T) -> Self {
        ByRegion([value; MAX_REGIONS])
    }
}

impl<T> Index<Region> for ByRegion<T> {
    type Output = T;

    #[inline]
    fn index(&self, region: Region) -> &T {
        &self.0[region.index()]
    }
}

impl<T> IndexMut<Region> for ByRegion<T> {
    #[inline]
    fn index_mut(&mut self, region: Region) -> &mut T {
        &mut self.0[region.index()]
    }
}

/// Regions shared out among the powers, each to at most one: where the armies stand, or who owns the centres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Holdings(ByPower<RegionSet>);

impl Holdings {
    /// The regions that `power` holds.
    #[inline]
    pub fn of(&self, power: Power) -> RegionSet {
        self.0[power]
    }

    /// The regions that anybody holds.
    #[inline]
    pub fn all(&self) -> RegionSet {
        self.0.0.iter().fold(RegionSet::EMPTY, |all, &held| all | held)
    }

    /// Who holds `region`.
    #[inline]
    pub fn at(&self, region: Region) -> Option<Power> {
        Power::ALL.into_iter().find(|&power| self.of(power).contains(region))
    }

    /// Every held region with its holder, in map order.
    pub fn iter(&self) -> impl Iterator<Item = (Region, Power)> {
        self.all().iter().filter_map(|region| Some((region, self.at(region)?)))
    }

    /// Gives `regions` to `power`, taking them from whoever held them.
    #[inline]
    pub(crate) fn give(&mut self, power: Power, regions: RegionSet) {
        self.clear(regions);
        self.0[power] |= regions;
    }

    #[inline]
    pub(crate) fn clear(&mut self, regions: RegionSet) {
        for held in &mut self.0.0 {
            *held -= regions;
        }
    }
}

impl FromIterator<(Region, Power)> for Holdings {
    fn from_iter<I: IntoIterator<Item = (Region, Power)>>(pairs: I) -> Holdings {
        let mut holdings = Holdings::default();
        for (region, power) in pairs {
            holdings.give(power, RegionSet::of(region));
        }
        holdings
    }
}
