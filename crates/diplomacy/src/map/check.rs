//! What makes a map playable.

use std::collections::HashMap;

use super::{Map, MapFile, UNREACHABLE, fold};
use crate::power::Power;
use crate::region::{ByRegion, Holdings, MAX_REGIONS, Region, RegionSet};
use crate::wire::quote;

pub(super) const MAX_NAME_CHARS: usize = 64;

/// Why a map cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("map {name} {problem}")]
pub struct MapError {
    name: String,
    problem: String,
}

/// Checks the whole file, and returns its borders and homes.
pub(super) fn check(file: &MapFile) -> Result<(ByRegion<RegionSet>, Holdings), MapError> {
    let checked = || {
        if file.regions.len() > MAX_REGIONS {
            return Err(format!("has {} regions; the limit is {MAX_REGIONS}", file.regions.len()));
        }
        names(file)?;
        Ok((borders(file)?, homes(file)?))
    };
    checked().map_err(|problem| MapError { name: quote(&file.name), problem })
}

/// Checks that an army can get to every region.
pub(super) fn reachable(map: &Map) -> Result<(), MapError> {
    let Some(cut_off) = map.regions().iter().find(|&region| map.distance(region, map.homes().all()) == UNREACHABLE)
    else {
        return Ok(());
    };
    let problem =
        format!("has a region that no army can reach, {}; give it a border that leads to a home", map.id(cut_off));
    Err(MapError { name: quote(map.title()), problem })
}

fn names(file: &MapFile) -> Result<(), String> {
    let spellings = || file.entries().flat_map(|(region, entry)| [(region, &entry.id), (region, &entry.name)]);
    for text in [&file.id, &file.name].into_iter().chain(spellings().map(|(_, text)| text)) {
        if text.trim().is_empty() || text.chars().count() > MAX_NAME_CHARS || text.chars().any(char::is_control) {
            return Err(format!(
                "has the id or name {}; each must be 1 to {MAX_NAME_CHARS} characters, with no control characters",
                quote(text)
            ));
        }
    }
    let mut seen = HashMap::new();
    for (region, text) in spellings() {
        if seen.insert(fold(text), region).is_some_and(|earlier| earlier != region) {
            return Err(format!("has two regions called {} (letter case and spaces do not count)", quote(text)));
        }
    }
    Ok(())
}

fn borders(file: &MapFile) -> Result<ByRegion<RegionSet>, String> {
    let ids: HashMap<&str, Region> = file.entries().map(|(region, entry)| (entry.id.as_str(), region)).collect();
    let mut borders = ByRegion::filled(RegionSet::EMPTY);
    for (region, entry) in file.entries() {
        let id = &entry.id;
        for other in &entry.adj {
            let Some(&neighbour) = ids.get(other.as_str()) else {
                return Err(format!("says that {id} borders {}, which is not the id of a region", quote(other)));
            };
            if neighbour == region {
                return Err(format!("says that {id} borders itself"));
            }
            if borders[region].contains(neighbour) {
                return Err(format!("lists {other} twice among the borders of {id}"));
            }
            if !file.regions[neighbour.index()].adj.contains(id) {
                return Err(format!("is asymmetric: {id} borders {other}, but {other} does not border {id}"));
            }
            borders[region].insert(neighbour);
        }
    }
    Ok(borders)
}

fn homes(file: &MapFile) -> Result<Holdings, String> {
    let mut homes = Holdings::default();
    for (region, entry) in file.entries() {
        let (id, Some(home)) = (&entry.id, &entry.home) else { continue };
        let Some(power) = entry.home_power() else {
            let powers = Power::ALL.map(Power::name).join(", ");
            return Err(format!("makes {id} a home of {}, which is not a power ({powers})", quote(home)));
        };
        if !entry.centre {
            return Err(format!("makes {id} a home of {power}, but not a centre"));
        }
        homes.give(power, RegionSet::of(region));
    }
    let homeless: Vec<_> = Power::ALL.into_iter().filter(|&p| homes.of(p).is_empty()).map(Power::name).collect();
    if homeless.is_empty() {
        Ok(homes)
    } else {
        Err(format!("lacks homes for {}; every power needs at least one home centre", homeless.join(", ")))
    }
}
