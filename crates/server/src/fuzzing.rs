//! The way in for `fuzz/run`.

use tiltyard_protocol::{Hello, Register};

use crate::exhibitions::Exhibition;
use crate::wire;

/// Reads `text` as each message that a client can send.
pub fn fuzz_message(text: &str) {
    let _ = (wire::name(text), wire::match_id(text));
    let Ok(message) = wire::parse(text) else { return };
    let _ = (wire::read::<Hello>(&message), wire::join(&message), wire::open_table(&message));
    let _ = (wire::read::<Exhibition>(&message), wire::read(&message).map(|Register { name }| wire::name(&name)));
    let _ = wire::read_move(message).map(|sent| wire::action(sent.action));
}
