//! Parts of a view that are kept as JSON, since a server sends each of them again with many turns.

use std::ops::Deref;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use tiltyard_game::json;

/// A value that is only copied when it is serialised.
#[derive(Clone, Debug)]
pub(crate) struct Written(Arc<RawValue>);

impl Written {
    pub(crate) fn of(value: &impl Serialize) -> Self {
        Self(json::to_raw(value).into())
    }
}

impl PartialEq for Written {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

impl Eq for Written {}

impl Serialize for Written {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

/// The words of a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MessageText {
    pub(crate) json: Written,
    /// `None` if nothing was escaped, so that the words are what lies between the quotes.
    plain: Option<Arc<str>>,
}

impl From<&str> for MessageText {
    fn from(text: &str) -> Self {
        let json = Written::of(&text);
        let is_escaped = json.0.get().len() != text.len() + 2;
        Self { json, plain: is_escaped.then(|| text.into()) }
    }
}

impl Deref for MessageText {
    type Target = str;

    fn deref(&self) -> &str {
        let json = self.json.0.get();
        self.plain.as_deref().unwrap_or_else(|| &json[1..json.len() - 1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_reads_and_is_written_as_the_string_that_it_was() {
        for text in ["", "Peace?", "é 🕊", "\"", "a\\b", "two\nlines\u{1}"] {
            let kept = MessageText::from(text);
            assert_eq!((&*kept, json::to_string(&kept.json)), (text, json::to_string(&text)));
        }
    }
}
