//! A player's parameters: the `@stab=0.2@depth=3` after its name.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tiltyard_game::{Json, json, text};

/// Values by name. They are kept in the order of their names, so the order in which they were typed means nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Params(BTreeMap<String, Json>);

impl Params {
    /// As JSON. They must fit in one variable of a program's environment.
    pub const MAX_BYTES: usize = 64 << 10;

    /// JSON if `text` parses as that, and otherwise the text itself. It refuses a near miss: as text, `False` is true.
    pub fn value(text: &str) -> Result<Json, String> {
        serde_json::from_str(text).or_else(|_| {
            let meant = match text.to_ascii_lowercase().as_str() {
                word @ ("true" | "false") => word.to_owned(),
                _ if text == "None" => "null".to_owned(),
                _ => match text.parse::<f64>() {
                    Ok(number) if number.is_finite() => number.to_string(),
                    _ => return Ok(text.into()),
                },
            };
            Err(format!("{text} is not JSON: write {meant}, or put it in double quotes if it is text"))
        })
    }

    pub fn get(&self, name: &str) -> Option<&Json> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &Json)> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One object, as a player is given it.
    pub fn to_json(&self) -> String {
        json::to_string(self)
    }

    /// These, with `changes` in place of any of the same name.
    #[must_use]
    pub fn with(&self, changes: &Self) -> Self {
        self.iter().chain(changes.iter()).map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    /// Where the first `@NAME=` is.
    pub(crate) fn start_in(text: &str) -> Option<usize> {
        let opens = |at: &usize| text[at + 1..].split_once('=').is_some_and(|(name, _)| is_name(name));
        text.match_indices('@').map(|(at, _)| at).find(opens)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if let Some(name) = self.0.keys().find(|name| !is_name(name)) {
            let name = text::shorten(name, 60);
            return Err(format!(
                "{name:?} cannot be a parameter's name: use letters, digits and `_`, with no digit first"
            ));
        }
        match self.to_json().len() {
            ..=Self::MAX_BYTES => Ok(()),
            bytes => Err(format!("the parameters come to {bytes} bytes, and the limit is {}", Self::MAX_BYTES)),
        }
    }

    /// Refuses a parameter that is not one of `known`.
    pub(crate) fn check_among(&self, known: &Self) -> Result<(), String> {
        let Some(name) = self.0.keys().find(|name| known.get(name).is_none()) else { return Ok(()) };
        let names: Vec<&str> = known.0.keys().map(String::as_str).collect();
        let hint = match text::nearest(name, names.iter().copied()) {
            Some(known) => format!("did you mean {known}?"),
            None if names.is_empty() => format!("declare it in the player file, as in `params = {{ {name} = 1 }}`"),
            None => format!("its `params` are {}", names.join(", ")),
        };
        Err(format!("it has no parameter {name}; {hint}"))
    }

    /// Refuses a parameter that `source` could not be reading, which would be a variant that is none.
    pub(crate) fn check_read_by(&self, source: &str) -> Result<(), String> {
        let Some(first) = self.0.keys().next() else { return Ok(()) };
        let known: BTreeSet<&str> = words(source).collect();
        if !known.contains("params") {
            return Err(format!("it has no parameter {first}, since it never reads `params`"));
        }
        if let Some(line) = own_declaration(source) {
            let mend = "give that another name, or merge the given values into it";
            return Err(format!("it cannot read {first}, since line {line} declares a `params` of its own: {mend}"));
        }
        let Some(name) = self.0.keys().find(|name| !known.contains(name.as_str())) else { return Ok(()) };
        let hint = text::nearest(name, known).map(|known| format!("; did you mean {known}?")).unwrap_or_default();
        Err(format!("it has no parameter {name}, since its source never uses that word{hint}"))
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_word_part)
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn words(source: &str) -> impl Iterator<Item = &str> {
    source.split(|c| !is_word_part(c)).filter(|word| is_name(word))
}

/// The line on which a bot's code, before any other use of `params`, makes a global of that name from nothing.
fn own_declaration(source: &str) -> Option<usize> {
    let is_code = |line: &str| !["//", "/*", "* ", "#"].iter().any(|mark| line.trim_start().starts_with(mark));
    let names_it = |code: &str| words(code).any(|word| word == "params");
    let mut lines = source.lines().zip(1..).filter(|(line, _)| is_code(line));
    let (line, number) = lines.find(|(line, _)| names_it(line))?;
    let declared =
        ["const ", "let ", "var ", ""].iter().find_map(|word| line.strip_prefix(word)?.strip_prefix("params"));
    let rest = declared.filter(|rest| rest.trim_start().starts_with(['=', ';', ':']) && rest.contains(['=', ';']))?;
    let mut statement = lines.map(|(line, _)| line).take_while(|line| line.starts_with([' ', '\t', '}', ')']));
    (!names_it(rest) && !statement.any(names_it) && !source.contains(".params")).then_some(number)
}

impl FromIterator<(String, Json)> for Params {
    fn from_iter<I: IntoIterator<Item = (String, Json)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl From<Params> for BTreeMap<String, Json> {
    fn from(params: Params) -> Self {
        params.0
    }
}

/// Reads `@NAME=VALUE@NAME=VALUE`.
impl FromStr for Params {
    type Err = String;

    fn from_str(mut text: &str) -> Result<Self, String> {
        let mut params = BTreeMap::new();
        while !text.is_empty() {
            let wrong = || format!("{:?} is not of the form @NAME=VALUE", text::shorten(text, 60));
            let (name, rest) = text.strip_prefix('@').and_then(|text| text.split_once('=')).ok_or_else(wrong)?;
            let value;
            (value, text) = rest.split_at(end_of_value(rest));
            // What only looks like text is more often a list that was cut short, or a name that lacks its value.
            let parsed = Self::value(value)?;
            if value.is_empty() {
                return Err(format!("the parameter {name} has no value"));
            } else if parsed == value && (value.starts_with(['[', '{', '"']) || value.contains('@')) {
                let value = text::shorten(value, 60);
                return Err(format!(
                    "the value of {name} is not JSON: {value}. If it is text, put it in double quotes"
                ));
            } else if params.insert(name.to_owned(), parsed).is_some() {
                return Err(format!("the parameter {name} is given twice"));
            }
        }
        Ok(Self(params))
    }
}

/// JSON may hold an `@NAME=` of its own.
fn end_of_value(text: &str) -> usize {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Json>();
    let json = values.next().and_then(Result::ok).map_or(0, |_| values.byte_offset());
    Params::start_in(&text[json..]).map_or(text.len(), |start| json + start)
}

/// Writes what `from_str` reads.
impl fmt::Display for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|(name, value)| match value.as_str() {
            Some(word) if is_name(word) && Self::value(word).as_ref() == Ok(value) => write!(f, "@{name}={word}"),
            _ => write!(f, "@{name}={value}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_are_json_where_they_parse_and_are_written_as_they_are_read() {
        let params: Params = r#"@stab=0.2@mode=bold@on=true@w=[1,2]@to="a@b=c"@id="3"@v=1.2.3"#.parse().unwrap();
        let values =
            json!({"id": "3", "mode": "bold", "on": true, "stab": 0.2, "to": "a@b=c", "v": "1.2.3", "w": [1, 2]});
        assert_eq!(params.to_json(), values.to_string());
        assert_eq!(params.to_string().parse(), Ok(params));
    }

    #[test]
    fn a_slip_is_named() {
        for (text, said) in [
            ("@a=", "no value"),
            ("@a=1@a=2", "twice"),
            ("@a=[1,", "not JSON"),
            ("@a=1@b", "not JSON"),
            ("@a=False", "write false"),
            ("@a=None", "write null"),
            ("@a=.9", "write 0.9"),
            ("a", "@NAME="),
        ] {
            assert!(text.parse::<Params>().unwrap_err().contains(said), "{text}");
        }
    }

    #[test]
    fn a_source_can_read_only_what_it_names_and_does_not_hide() {
        let params: Params = "@depth=3".parse().unwrap();
        for source in [
            "const { depth = 2 } = params;",
            "const params = { depth: 2, ...self.params };",
            "params = {\n    'depth': 2,\n    **params,\n}",
            "params: dict\ndepth = params['depth']",
            "function f() {\n  const params = [];\n}\nf(params.depth);",
        ] {
            assert_eq!(params.check_read_by(source), Ok(()), "{source}");
        }
        for (source, said) in [
            ("const depth = 2;", "never reads `params`"),
            ("params.depths", "did you mean depths?"),
            ("// The params.\nconst params = {\n  depth: 2,\n};\nf(params.depth);", "line 2 declares"),
            ("params = dict(depth=2)\nprint(params)", "line 1 declares"),
        ] {
            assert!(params.check_read_by(source).unwrap_err().contains(said), "{source}");
        }
    }
}
