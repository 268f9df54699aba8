//! What people and agents may be called.

use tiltyard_game::text::{composed, printable};

use crate::{AgentId, PlayerId};

const NAME_CHARS: usize = 64;

/// The same for names that differ only in their letter case or Unicode form.
pub fn folded_name(name: &str) -> String {
    composed(&name.to_lowercase())
}

/// The name as it is kept, or why it cannot be one.
pub fn proper_name(text: &str) -> Result<String, String> {
    let name = composed(text.trim());
    let is_invisible = |c| matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}');
    if !(1..=NAME_CHARS).contains(&name.chars().count()) {
        return Err(format!("a name has 1 to {NAME_CHARS} characters"));
    }
    if printable(&name) != name || name.contains(is_invisible) {
        return Err("a name cannot hold control characters or invisible ones".into());
    }
    if AgentId::parse(&name.to_lowercase()).is_some() || PlayerId::parse(&name.to_lowercase()).is_some() {
        return Err(format!("`{name}` is spelled like an id; choose another name"));
    }
    Ok(name)
}
