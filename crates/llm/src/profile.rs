//! A model with settings of its own, as a player file gives them.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tiltyard_game::text;

use crate::client::thinking;
use crate::{BaseUrl, Error, Model, Tuning};

const FILE_VERSION: u64 = 1;

/// What it leaves out is taken from the run's [`Settings`](crate::Settings).
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Profile {
    pub model: Model,
    pub base_url: Option<BaseUrl>,
    pub api_key_env: Option<KeyVariable>,
    pub tuning: Tuning,
}

impl Profile {
    pub const KEYS: [&str; 8] =
        ["model", "base_url", "api_key_env", "temperature", "effort", "max_tokens", "instructions", "extra"];

    /// Reads a player file. No error quotes it, since a key may have been typed into it by mistake.
    pub fn from_toml(file: &str) -> Result<Self, String> {
        let table: Map<String, Value> = toml::from_str(file).map_err(|error| toml_error(file, &error))?;
        let mut fields = Map::new();
        for (key, value) in table {
            let known = known_key(&key)?;
            if fields.insert(known.to_owned(), value).is_some() {
                return Err(format!("`{known}` is given twice"));
            }
        }
        if let Some(version) = field::<u64>(&fields, "version")?.filter(|&version| version != FILE_VERSION) {
            return Err(format!("it has version {version}, and this Tiltyard reads version {FILE_VERSION}"));
        }
        Self::from_fields(&fields)
    }

    /// Reads the values of [`KEYS`](Self::KEYS). An error about one begins with its key, in backticks.
    pub fn from_fields(fields: &Map<String, Value>) -> Result<Self, String> {
        if fields.get("instructions").is_some_and(|words| !words.is_string()) {
            return Err("`instructions`: expected text in quotes".to_owned());
        }
        let profile = Self {
            model: field(fields, "model")?
                .ok_or(r#"it needs a model, as in model = "ollama/qwen3", or else a program's `command`"#)?,
            base_url: field(fields, "base_url")?,
            api_key_env: field(fields, "api_key_env")?,
            tuning: Tuning {
                temperature: field(fields, "temperature")?,
                effort: field(fields, "effort")?,
                max_tokens: field(fields, "max_tokens").map_err(|_| "`max_tokens`: expected a whole number from 1")?,
                instructions: field::<String>(fields, "instructions")?.map(|words| words.trim().replace("\r\n", "\n")),
                extra: field(fields, "extra")?,
            },
        };
        profile.check().map(|()| profile)
    }

    /// What to do in place of a key that is unknown, where that is not a matter of spelling.
    pub fn advice_for(key: &str) -> Option<String> {
        let advice = match key {
            "api_key" | "key" => "put the key in an environment variable, and name that in `api_key_env`",
            "top_p" | "top_k" | "min_p" => "a provider's own fields go in `extra`",
            _ => return None,
        };
        Some(advice.to_owned())
    }

    /// What makes these settings impossible to obey, if anything does.
    pub(crate) fn check(&self) -> Result<(), String> {
        match (self.model.effort(), self.tuning.effort) {
            (Some(named), Some(set)) if named != set => {
                Err(format!("the name {} asks for {named} effort, and `effort` for {set}", self.model))
            }
            _ => thinking::check(self),
        }
    }

    /// Whether it is served by anyone but a provider's own service.
    pub(crate) fn has_own_server(&self) -> bool {
        let provider = self.model.provider();
        provider.is_self_hosted()
            || self.base_url.as_ref().is_some_and(|url| url.server() != provider.default_url().server())
    }
}

impl From<Model> for Profile {
    fn from(model: Model) -> Self {
        Self { model, base_url: None, api_key_env: None, tuning: Tuning::default() }
    }
}

impl FromStr for Profile {
    type Err = Error;

    fn from_str(model: &str) -> Result<Self, Error> {
        model.parse::<Model>().map(Self::from)
    }
}

/// Names the line, and quotes nothing of it.
pub fn toml_error(file: &str, error: &toml::de::Error) -> String {
    let before = error.span().and_then(|span| file.get(..span.start)).unwrap_or_default();
    let number = before.matches('\n').count();
    let hint = match file.lines().nth(number).unwrap_or_default() {
        line if line.contains(['“', '”', '‘', '’']) => "; TOML needs straight quotes",
        line if line.starts_with("```") => "; take the code fence out",
        _ => "",
    };
    format!("line {} is not valid TOML: {}{hint}", number + 1, error.message().trim())
}

fn known_key(typed: &str) -> Result<&'static str, String> {
    let plain = typed.to_ascii_lowercase().replace('-', "_");
    let keys = || Profile::KEYS.into_iter().chain(["version"]);
    keys().find(|key| *key == plain).ok_or_else(|| {
        let hint = Profile::advice_for(&plain).unwrap_or_else(|| match text::nearest(&plain, keys()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => {
                format!("the keys are {}, and a provider's own fields go in `extra`", Profile::KEYS[..7].join(", "))
            }
        });
        format!("unknown key `{}`: {hint}", text::printable(&text::shorten(typed, 40)))
    })
}

/// A value is read as its flag's would be, so the two cannot differ.
fn field<T: FromStr<Err: Display>>(fields: &Map<String, Value>, key: &str) -> Result<Option<T>, String> {
    let text = fields.get(key).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    text.map(|text| text.trim().parse().map_err(|error| format!("`{key}`: {error}"))).transpose()
}

/// The name of the environment variable that holds a key.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct KeyVariable(String);

impl KeyVariable {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for KeyVariable {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.trim_start_matches('$');
        let is_made_of =
            |is_letter: fn(&u8) -> bool| name.bytes().all(|b| is_letter(&b) || b.is_ascii_digit() || b == b'_');
        // Keys such as `gsk_…` are made of the same characters as names, but are long and not in capitals.
        let is_name = is_made_of(u8::is_ascii_uppercase) || (is_made_of(u8::is_ascii_alphabetic) && name.len() < 24);
        match name {
            _ if name.is_empty() || !is_name => {
                Err("expected the name of a variable, such as LAB_KEY, and not the key")
            }
            "TILTYARD_OPERATOR_KEY" | "TILTYARD_API_KEY" | "TILTYARD_NATS_AUTH" => {
                Err("that variable holds a key to an arena, which no provider may be sent")
            }
            _ => Ok(Self(name.to_owned())),
        }
    }
}

impl Display for KeyVariable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str = r#"
        version = 1
        model = "openai/qwen3-32b"
        base_url = "http://127.0.0.1:8001/v1"
        api_key_env = "LAB_KEY"
        temperature = 1
        effort = "high"
        max_tokens = 4000
        instructions = "Never lie."
        extra = { top_k = 20 }
    "#;

    #[test]
    fn other_spellings_read_like_the_plain_one() {
        let plain = Profile::from_toml(VERSION_1).unwrap();
        assert_eq!(plain.tuning.extra.as_ref().unwrap().for_the_record().to_string(), r#"{"top_k":20}"#);
        for (from, to) in [
            ("\n", "\r\n"),
            ("version = 1", ""),
            ("base_url", "Base-URL"),
            ("temperature = 1", "temperature = '1.0'"),
            ("high", "HIGH"),
            ("\"openai", "\"llm:openai"),
            ("LAB_KEY", "$LAB_KEY"),
            ("extra = { top_k = 20 }", "[extra]\ntop_k = 20"),
        ] {
            assert_eq!(Profile::from_toml(&VERSION_1.replace(from, to)).as_ref(), Ok(&plain), "{to}");
        }
    }

    #[test]
    fn a_mistake_is_named_and_no_key_is_repeated() {
        for (from, to, cause) in [
            ("temperature", "temprature", "did you mean `temperature`?"),
            ("temperature", "top_p", "go in `extra`"),
            ("= 1\n", "= -1\n", "`version`"),
            ("version = 1", "version = 2", "reads version 1"),
            ("api_key_env = \"LAB_KEY", "api_key = \"sk-made-up", "name that in `api_key_env`"),
            ("LAB_KEY", "sk-made-up", "not the key"),
            ("LAB_KEY", "gsk_made_up_and_much_too_long", "not the key"),
            ("\"LAB_KEY\"", "sk-made-up", "line 5 is not valid TOML"),
            ("LAB_KEY", "TILTYARD_OPERATOR_KEY", "key to an arena"),
            ("\"high\"", "“high”", "straight quotes"),
            ("high", "hard", "low, medium, high"),
            ("4000", "0", "from 1"),
            ("top_k = 20", "model = 'other'", "`model` is Tiltyard's own"),
            ("model = \"openai/qwen3-32b\"", "", "needs a model"),
            ("qwen3-32b", "gpt-5-low", "asks for low effort"),
            ("effort", "Model = 'a/b'\neffort", "given twice"),
        ] {
            let error = Profile::from_toml(&VERSION_1.replace(from, to)).unwrap_err();
            assert!(error.contains(cause) && !error.contains("made"), "{to}: {error}");
        }
    }
}
