//! The way in for `fuzz/run`.

use crate::exhibitions::Exhibition;
use crate::wire::{self, Hello, Join, Move, OpenTable, Register};

/// Reads `text` as each message that a client can send.
pub fn fuzz_message(text: &str) {
    let _ = (wire::name(text), wire::match_id(text));
    let Ok(message) = wire::parse(text) else { return };
    let _ = (wire::read::<Hello>(&message), wire::read::<Join>(&message), wire::read::<OpenTable>(&message));
    let _ = (wire::read::<Exhibition>(&message), wire::read(&message).map(|Register { name }| wire::name(&name)));
    let _ = Move::read(&message).map(|sent| sent.answer.into_action());
}
