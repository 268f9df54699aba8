//! What models have written for studies.

use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tiltyard_game::json;

use crate::sql::read_json;
use crate::{Batch, Result, Store};

impl Batch<'_> {
    /// If another run has stored one under `key` meanwhile, that one stays, since its bot may have played already.
    pub fn add_manuscript(&self, key: &str, manuscript: &impl Serialize) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO manuscripts VALUES (?1, ?2)", params![key, json::to_string(manuscript)])
            .map(drop)
    }
}

impl Store {
    pub fn manuscript<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        Ok(self.select("SELECT body FROM manuscripts WHERE key = ?1", [key], |row| read_json(row, 0))?.pop())
    }
}
