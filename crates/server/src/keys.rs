//! Secrets: keys, table codes and seeds.

use std::io;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use tiltyard_store::arena::KeyHash;

fn entropy<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system gives random bytes");
    bytes
}

/// 256 random bits, after a prefix that tells people and secret scanners what they have found.
pub(crate) fn new_key(prefix: &str) -> String {
    format!("{prefix}_{}", URL_SAFE_NO_PAD.encode(entropy::<32>()))
}

/// Keys are compared by their hashes, so the time that a comparison takes says nothing about them.
pub(crate) fn hash(key: &str) -> KeyHash {
    Sha256::digest(key.trim()).into()
}

/// The [`hash`] as text, for a key that is kept in JSON.
pub(crate) fn digest(key: &str) -> String {
    tiltyard_game::text::sha256(key.trim())
}

/// 60 random bits, in letters that are not mistaken for one another when read out.
pub(crate) fn new_table_code() -> String {
    const LETTERS: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    entropy::<12>().iter().map(|&byte| char::from(LETTERS[usize::from(byte) % LETTERS.len()])).collect()
}

pub(crate) fn new_seed() -> u64 {
    u64::from_le_bytes(entropy())
}

/// The key in `path`. If there is none, one is made, in a file that only its owner can read.
pub(crate) fn operator_key(path: &Path) -> io::Result<String> {
    match std::fs::read(path) {
        Ok(bytes) => match tiltyard_game::text::decode(&bytes).trim() {
            "" => {}
            key => return Ok(key.to_owned()),
        },
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    let key = new_key("tyo");
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    io::Write::write_all(
        &mut options.write(true).create(true).truncate(true).open(path)?,
        format!("{key}\n").as_bytes(),
    )?;
    Ok(key)
}
