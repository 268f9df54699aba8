//! The steps of a game, as text. A tree of JSON would take many times the memory of the file.

use std::fmt;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::ser::{Error as _, SerializeSeq};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::{Illegal, Json, json};

/// Each step as [`Game::record`](crate::Game::record) gave it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Steps {
    /// The JSON of each, end to end.
    text: String,
    ends: Vec<u32>,
}

impl Steps {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// An error means that no game has such a step.
    pub fn get(&self, index: usize) -> Option<Result<Json, Illegal>> {
        (index < self.len()).then(|| json::parse_small(self.text_of(index)).map_err(|error| Illegal(error.to_string())))
    }

    pub fn iter(&self) -> impl Iterator<Item = Result<Json, Illegal>> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    /// Returns the JSON that was added.
    pub(crate) fn push(&mut self, step: &Json) -> &str {
        self.push_text(&json::to_string(step)).expect("no game has gigabytes of steps");
        self.text_of(self.len() - 1)
    }

    fn push_text(&mut self, text: &str) -> Option<()> {
        self.text += text;
        self.ends.push(self.text.len().try_into().ok()?);
        Some(())
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    fn text_of(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[index] as usize]
    }
}

impl FromIterator<Json> for Steps {
    fn from_iter<I: IntoIterator<Item = Json>>(values: I) -> Self {
        let mut steps = Self::default();
        values.into_iter().for_each(|step| _ = steps.push(&step));
        steps
    }
}

impl Serialize for Steps {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.len()))?;
        for index in 0..self.len() {
            list.serialize_element(serde_json::from_str::<&RawValue>(self.text_of(index)).map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}

impl<'de> Deserialize<'de> for Steps {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Steps {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of steps")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(step) = list.next_element::<Box<RawValue>>()? {
            self.push_text(step.get()).ok_or_else(|| A::Error::custom("the steps are too long"))?;
        }
        Ok(self)
    }
}
