//! A table of a study's file, which knows the line of each key.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::Map;
use tiltyard_game::{Json, text};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(super) type Read<T> = Result<T, String>;

/// No error quotes a value, since a key to a provider may have been typed in its place.
pub(super) struct Section<'a> {
    file: &'a str,
    /// Where it begins, in bytes.
    start: usize,
    /// In the file's order.
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    /// In snake case, or for an alias the name that it stands for.
    key: String,
    typed: &'a Spanned<std::borrow::Cow<'a, str>>,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Section<'a> {
    pub fn new(file: &'a str, start: usize, table: &'a DeTable<'a>) -> Self {
        let entry = |(typed, value): (&'a Spanned<std::borrow::Cow<'a, str>>, _)| Entry {
            key: typed.get_ref().to_ascii_lowercase().replace('-', "_"),
            typed,
            value,
        };
        let mut entries: Vec<_> = table.iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.typed.span().start);
        Self { file, start, entries }
    }

    pub fn read_alias(&mut self, alias: &str, key: &str) {
        let aliased = self.entries.iter_mut().filter(|entry| entry.key.eq_ignore_ascii_case(alias));
        aliased.for_each(|entry| key.clone_into(&mut entry.key));
    }

    /// Refuses a key that is given twice, or is not `known`. `advice` may know better what was meant by one.
    pub fn allow(&self, known: &[&str], advice: impl Fn(&str) -> Option<String>) -> Read<()> {
        for (index, Entry { key, typed, .. }) in self.entries.iter().enumerate() {
            let at = |problem: String| self.at(typed.span().start, &problem);
            if !known.contains(&key.as_str()) {
                let hint = advice(key).unwrap_or_else(|| match text::nearest(key, known.iter().copied()) {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => format!("the keys here are {}", known.join(", ")),
                });
                return Err(at(format!(
                    "unknown key `{}`: {hint}",
                    text::printable(&text::shorten(typed.get_ref(), 40))
                )));
            }
            if self.entries[..index].iter().any(|earlier| earlier.key == *key) {
                return Err(at(format!("`{key}` is given twice")));
            }
        }
        Ok(())
    }

    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    /// `problem`, at the line of `key`, or of the section if it has no such key.
    pub fn error(&self, key: &str, problem: impl ToString) -> String {
        self.at(self.entry(key).map_or(self.start, |entry| entry.typed.span().start), &problem.to_string())
    }

    pub fn text(&self, key: &str) -> Read<Option<&'a str>> {
        let text = |value: &'a DeValue<'a>| value.as_str().map(str::trim).filter(|text| !text.is_empty());
        self.read(key, "some text in quotes", text)
    }

    pub fn switch(&self, key: &str) -> Read<Option<bool>> {
        self.read(key, "true or false, without quotes", DeValue::as_bool)
    }

    pub fn number<T: TryFrom<u64>>(&self, key: &str, range: RangeInclusive<u64>) -> Read<Option<T>> {
        let most = if *range.end() == u64::MAX { String::new() } else { format!(" to {}", range.end()) };
        self.read(key, &format!("a whole number from {}{most}, without quotes", range.start()), |value| {
            let digits = value.as_integer()?;
            let number = u64::from_str_radix(digits.as_str(), digits.radix()).ok()?;
            T::try_from(number).ok().filter(|_| range.contains(&number))
        })
    }

    pub fn section(&self, key: &str) -> Read<Option<Self>> {
        let start = self.entry(key).map_or(0, |entry| entry.typed.span().start);
        self.read(key, &format!("a table, as under [{key}]"), |value| {
            Some(Self::new(self.file, start, value.as_table()?))
        })
    }

    pub fn sections(&self, key: &str) -> Read<Vec<Self>> {
        let each =
            |item: &'a Spanned<DeValue<'a>>| Some(Self::new(self.file, item.span().start, item.get_ref().as_table()?));
        let expected = format!("tables, each under [[{key}]] with two brackets");
        Ok(self.read(key, &expected, |value| value.as_array()?.iter().map(each).collect())?.unwrap_or_default())
    }

    /// All its keys and values.
    pub fn fields(&self) -> Read<Map<String, Json>> {
        let field = |Entry { key, value, .. }: &Entry| match Json::deserialize((*value).clone().into_deserializer()) {
            Ok(value) => Ok((key.clone(), value)),
            Err(_) => Err(self.error(key, format!("`{key}`: a number is too large"))),
        };
        self.entries.iter().map(field).collect()
    }

    fn read<T>(&self, key: &str, expected: &str, read: impl Fn(&'a DeValue<'a>) -> Option<T>) -> Read<Option<T>> {
        let wrong = || self.error(key, format!("`{key}`: expected {expected}"));
        self.entry(key).map(|entry| read(entry.value.get_ref()).ok_or_else(wrong)).transpose()
    }

    fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    fn at(&self, offset: usize, problem: &str) -> String {
        format!("line {}: {problem}", self.file[..offset].matches('\n').count() + 1)
    }
}
