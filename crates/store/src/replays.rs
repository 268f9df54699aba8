//! Replays, compressed.

use std::cell::RefCell;
use std::io::Read;

use flate2::read::GzDecoder;
use flate2::{Compress, Compression, FlushCompress, Status};
use rusqlite::Connection;

use crate::{Error, Result};

/// Far above a game between language models with every prompt kept.
const LARGEST_REPLAY_BYTES: u64 = 1 << 30;
/// The largest that gzip has.
const WINDOW_BITS: u8 = 15;

/// A replay's JSON, compressed. Pack it before the transaction, so that the write lock is held briefly.
#[derive(Clone, Debug)]
pub struct PackedReplay(Vec<u8>);

impl PackedReplay {
    pub fn pack(json: &[u8]) -> Self {
        thread_local! {
            // A new one each time takes a large aligned block, and the allocator seldom finds a use for it again.
            static GZIP: RefCell<Compress> = Compress::new_gzip(Compression::default(), WINDOW_BITS).into();
        }
        GZIP.with_borrow_mut(|gzip| {
            gzip.reset();
            let mut bytes = Vec::new();
            loop {
                bytes.reserve(json.len() / 8 + 64);
                let status = gzip.compress_vec(&json[gzip.total_in() as usize..], &mut bytes, FlushCompress::Finish);
                if status.expect("compressing into memory cannot fail") == Status::StreamEnd {
                    return Self(bytes);
                }
            }
        })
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
