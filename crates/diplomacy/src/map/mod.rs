//! The map, as data. Nothing but a map file knows a region's name.

mod check;
mod layout;

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize, Serializer};
use tiltyard_game::{SetupError, json, text};

pub use check::MapError;
pub(crate) use layout::layout;

use crate::power::Power;
use crate::region::{ByRegion, Holdings, Region, RegionSet};
use crate::wire::quote;
use crate::written::Written;

/// The distance between regions that no chain of borders joins.
const UNREACHABLE: u8 = u8::MAX;

/// A map as it is written in a file and in `visible_state.map`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MapFile {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) regions: Vec<RegionEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RegionEntry {
    id: String,
    name: String,
    centre: bool,
    home: Option<String>,
    adj: Vec<String>,
}

/// A checked map for five powers.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "MapFile")]
pub struct Map {
    file: MapFile,
    borders: ByRegion<RegionSet>,
    centres: RegionSet,
    homes: Holdings,
    distances: Vec<ByRegion<u8>>,
    written: Written,
}

/// Text that names no region of the map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown region {text}; the nearest name is {nearest}")]
pub struct UnknownRegion {
    text: String,
    nearest: String,
}

impl Map {
    /// The names of the maps that are built in. `old-ring` is an earlier, lopsided wiring of The Ring.
    pub const BUILT_IN: &[&str] = &["ring", "wheel", "old-ring"];

    pub(crate) fn written(&self) -> &Written {
        &self.written
    }

    /// The Ring, which is played unless another map is given.
    pub fn ring() -> Arc<Map> {
        Self::named(Self::BUILT_IN[0]).expect("it is built in")
    }

    /// One of [`BUILT_IN`](Self::BUILT_IN).
    pub fn named(name: &str) -> Result<Arc<Map>, SetupError> {
        static MAPS: LazyLock<[Arc<Map>; Map::BUILT_IN.len()]> = LazyLock::new(|| {
            let files = [
                include_str!("../../assets/ring.json"),
                include_str!("../../assets/wheel.json"),
                include_str!("../../assets/old-ring.json"),
            ];
            files.map(|file| serde_json::from_str(file).expect("a built-in map is valid"))
        });
        let found = Self::BUILT_IN.iter().position(|known| *known == name).map(|index| MAPS[index].clone());
        found.ok_or_else(|| {
            SetupError(format!("there is no map {}; the maps are {}", quote(name), Self::BUILT_IN.join(", ")))
        })
    }

    /// Reads a user's file. It is held to more than the map of a stored game, which must open whatever it is like.
    pub fn read(text: &str) -> Result<Map, SetupError> {
        let mut file: MapFile = json::parse_document(text).map_err(|error| SetupError(error.to_string()))?;
        for RegionEntry { id, name, adj, .. } in &mut file.regions {
            [id, name].into_iter().chain(adj).for_each(|name| *name = text::composed(name));
        }
        let map = Map::try_from(file).and_then(|map| check::reachable(&map).map(|()| map));
        map.map_err(|error| SetupError(error.to_string()))
    }

    /// The map's own name.
    pub fn title(&self) -> &str {
        &self.file.name
    }

    /// Every region.
    pub fn regions(&self) -> RegionSet {
        (0..self.file.regions.len()).map(Region::new).collect()
    }

    pub fn id(&self, region: Region) -> &str {
        &self.file.regions[region.index()].id
    }

    pub fn name(&self, region: Region) -> &str {
        &self.file.regions[region.index()].name
    }

    /// The regions that border `region`.
    #[inline]
    pub fn adjacent(&self, region: Region) -> RegionSet {
        self.borders[region]
    }

    /// The supply centres.
    #[inline]
    pub fn centres(&self) -> RegionSet {
        self.centres
    }

    /// Each power's home centres.
    #[inline]
    pub fn homes(&self) -> &Holdings {
        &self.homes
    }

    /// How many centres win at once: more than half.
    #[inline]
    pub fn win_centres(&self) -> usize {
        self.centres.len() / 2 + 1
    }

    /// Finds a region by its id or full name, in any letter case or Unicode form, and with stray spaces.
    pub fn find(&self, text: &str) -> Result<Region, UnknownRegion> {
        let entries = || self.file.regions.iter();
        let find_by = |form: fn(&str) -> String| {
            let key = form(text);
            entries().position(|entry| form(&entry.id) == key || form(&entry.name) == key)
        };
        // A stored map may have two regions that differ in their Unicode form alone.
        let found = entries()
            .position(|entry| entry.id == text)
            .or_else(|| find_by(fold))
            .or_else(|| find_by(|name| text::composed(&fold(name))));
        found.map(Region::new).ok_or_else(|| UnknownRegion { text: quote(text), nearest: self.nearest(text) })
    }

    /// The ids of `region`'s neighbours, in the order that the map's file lists them.
    pub(crate) fn adjacent_ids(&self, region: Region) -> &[String] {
        &self.file.regions[region.index()].adj
    }

    pub(crate) fn ids(&self, regions: RegionSet) -> Vec<&str> {
        regions.iter().map(|region| self.id(region)).collect()
    }

    /// The regions that border any of `regions`.
    #[inline]
    pub(crate) fn around(&self, regions: RegionSet) -> RegionSet {
        regions.iter().fold(RegionSet::EMPTY, |all, region| all | self.borders[region])
    }

    /// The number of moves from `from` to the nearest of `targets`; larger than any real distance if there is none.
    #[inline]
    pub(crate) fn distance(&self, from: Region, targets: RegionSet) -> u8 {
        let row = &self.distances[from.index()];
        targets.iter().map(|target| row[target]).min().unwrap_or(UNREACHABLE)
    }

    fn distances_from(&self, origin: Region) -> ByRegion<u8> {
        let mut distances = ByRegion::filled(UNREACHABLE);
        let (mut seen, mut frontier, mut steps) = (RegionSet::EMPTY, RegionSet::of(origin), 0);
        while !frontier.is_empty() {
            frontier.iter().for_each(|region| distances[region] = steps);
            seen |= frontier;
            frontier = self.around(frontier) - seen;
            steps += 1;
        }
        distances
    }

    fn nearest(&self, text: &str) -> String {
        let key: String = fold(text).chars().take(check::MAX_NAME_CHARS).collect();
        let likeness = |entry: &RegionEntry| {
            let to = |spelling: &str| {
                let spelling = fold(spelling);
                strsim::normalized_damerau_levenshtein(&key, &spelling) + strsim::jaro_winkler(&key, &spelling)
            };
            to(&entry.id).max(to(&entry.name))
        };
        let best = self.file.regions.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        best.map(|entry| format!("{} ({})", entry.id, entry.name)).unwrap_or_default()
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.file.serialize(serializer)
    }
}

impl TryFrom<MapFile> for Map {
    type Error = MapError;

    fn try_from(file: MapFile) -> Result<Map, MapError> {
        let (borders, homes) = check::check(&file)?;
        let centres = file.entries().filter(|(_, entry)| entry.centre).map(|(region, _)| region).collect();
        let mut map = Map { written: Written::of(&file), file, borders, centres, homes, distances: Vec::new() };
        map.distances = map.regions().iter().map(|region| map.distances_from(region)).collect();
        Ok(map)
    }
}

impl MapFile {
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Region, &RegionEntry)> {
        self.regions.iter().enumerate().map(|(index, entry)| (Region::new(index), entry))
    }
}

impl RegionEntry {
    fn home_power(&self) -> Option<Power> {
        Power::ALL.into_iter().find(|power| self.home.as_deref() == Some(power.name()))
    }
}

/// The form in which spellings are compared: lower case, without spaces.
fn fold(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect()
}
