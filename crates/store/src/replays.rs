//! Replays, compressed.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rusqlite::Connection;

use crate::{Error, Result};

/// Far above a game between language models with every prompt kept.
const LARGEST_REPLAY_BYTES: u64 = 1 << 30;

/// A replay's JSON, compressed. Pack it before the transaction, so that the write lock is held briefly.
#[derive(Clone, Debug)]
pub struct PackedReplay(Vec<u8>);

impl PackedReplay {
    pub fn pack(json: &[u8]) -> Self {
        Self::pack_with(Compression::default(), json)
    }

    /// Quicker and larger, for what is soon unpacked and not kept.
    pub fn pack_lightly(json: &[u8]) -> Self {
        Self::pack_with(Compression::fast(), json)
    }

    fn pack_with(level: Compression, json: &[u8]) -> Self {
        let mut gzip = GzEncoder::new(Vec::new(), level);
        Self(gzip.write_all(json).and_then(|()| gzip.finish()).expect("compressing into memory cannot fail"))
    }

    /// The JSON that was packed. Its checksum is verified.
    pub fn unpack(&self) -> Result<Vec<u8>> {
        let mut json = Vec::new();
        match GzDecoder::new(self.0.as_slice()).take(LARGEST_REPLAY_BYTES).read_to_end(&mut json) {
            Ok(_) => Ok(json),
            Err(error) => Err(Error::Damaged(format!("a replay cannot be read: {error}"))),
        }
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Adds the replay to the `replays` table and returns its id.
    pub(crate) fn insert(&self, connection: &Connection) -> Result<i64> {
        Ok(connection.prepare_cached("INSERT INTO replays (body) VALUES (?1)")?.insert([&self.0])?)
    }

    pub(crate) fn load(connection: &Connection, id: i64) -> Result<Self> {
        let mut select = connection.prepare_cached("SELECT body FROM replays WHERE id = ?1")?;
        Ok(Self(select.query_row([id], |row| row.get(0))?))
    }
}
