//! Everything on a machine that could change how a game goes. A worker plays only for its own build.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use tiltyard_game::{HouseCode, HousePlayer, json, text};
use tiltyard_players::{Host, Language};

use crate::Error;

/// Changes with the subjects and the messages.
const PROTOCOL: u32 = 3;
const PYTHON: &str = "runtime for Python bots";

/// Traits by name. It is a plain map, so that any release can read another's and say how they differ.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Build(BTreeMap<String, String>);

impl Build {
    pub(super) fn of(host: &Host) -> Result<Self, Error> {
        let runtime = host.sandbox().runtime(Language::JavaScript).map_err(|error| Error::Host(error.to_string()))?;
        let mut traits = BTreeMap::from([
            ("queue protocol".to_owned(), PROTOCOL.to_string()),
            ("runtime".to_owned(), runtime.to_string()),
            ("clock".to_owned(), host.sandbox().settings().clock.to_string()),
            ("sandbox version".to_owned(), tiltyard_sandbox::VERSION.to_string()),
        ]);
        for game in tiltyard_catalog::games() {
            traits.insert(format!("{} rules version", game.about().name), game.about().rules_versions.join(", "));
            for HousePlayer { id, code, .. } in game.about().house_players {
                // House bots travel by hash, like any other.
                if let HouseCode::BuiltIn { version } = code {
                    traits.insert(format!("version of the house player {id}"), version.to_string());
                }
            }
        }
        Ok(Self(traits))
    }

    /// Tournaments with Python bots have a queue of their own, so that no other depends on a worker's Python.
    pub(super) fn with_python(&self, host: &Host) -> Self {
        let runtime = host.sandbox().runtime(Language::Python);
        let mut build = self.clone();
        build.0.insert(PYTHON.into(), runtime.map_or_else(|why| format!("missing ({why})"), |found| found.to_string()));
        build
    }

    pub(super) fn has_python(&self) -> bool {
        self.0.contains_key(PYTHON)
    }

    /// Names this build's own queue.
    pub(super) fn fingerprint(&self) -> String {
        text::sha256(json::to_string(self))[..16].to_owned()
    }

    /// Why a worker of this build cannot play for `coordinator`, if it cannot.
    pub(super) fn difference_from(&self, coordinator: &Self) -> Option<String> {
        let name =
            self.0.keys().chain(coordinator.0.keys()).find(|&name| self.0.get(name) != coordinator.0.get(name))?;
        let (ours, theirs) = (self.get(name), coordinator.get(name));
        Some(
            text::printable(&format!("the {name} is {ours} on the worker, and {theirs} on the coordinator"))
                .into_owned(),
        )
    }

    fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("unknown", String::as_str)
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "on {} with the {} clock", self.get("runtime"), self.get("clock"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_rules_mean_another_queue_and_a_reason() {
        let [worker, coordinator] =
            ["ctf-1", "ctf-2"].map(|rules| Build([("ctf rules version".into(), rules.into())].into()));
        assert_ne!(worker.fingerprint(), coordinator.fingerprint());
        assert_eq!(worker.difference_from(&worker), None);
        let reason = "the ctf rules version is ctf-1 on the worker, and ctf-2 on the coordinator";
        assert_eq!(worker.difference_from(&coordinator).unwrap(), reason);
    }
}
