//! The player file of a program.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Map;
use tiltyard_game::{Json, files, text};

use super::package::Listing;
use super::{Package, Program, launch};
use crate::Params;

const VERSION: u64 = 1;
/// A model's file has the last one too.
const KEYS: [&str; 6] = ["command", "build", "files", "confined", "params", "version"];

pub(crate) struct ProgramFile {
    pub command: String,
    pub build: Option<String>,
    pub files: Vec<String>,
    pub confined: bool,
    params: Params,
}

impl ProgramFile {
    /// `None` if `text` is no program's file, and so is left to be read as a model's.
    pub fn parse(text: &str) -> Option<Result<Self, String>> {
        let table: Map<String, Json> = toml::from_str(text).ok()?;
        let has = |wanted: &str| table.keys().any(|key| key.eq_ignore_ascii_case(wanted));
        (has("command") || !has("model") && KEYS[..5].iter().any(|key| has(key))).then(|| Self::from_table(table))
    }

    fn from_table(table: Map<String, Json>) -> Result<Self, String> {
        let mut fields = Map::new();
        for (key, value) in table {
            let key = known_key(&key)?;
            if fields.insert(key.into(), value).is_some() {
                return Err(format!("`{key}` is given twice"));
            }
        }
        if let Some(version) = field::<u64>(&fields, "version", "a whole number")?.filter(|&found| found != VERSION) {
            return Err(format!("it has version {version}, and this Tiltyard reads version {VERSION}"));
        }
        let script = |key| {
            let script = field::<String>(&fields, key, "a command line in quotes")?;
            Ok::<_, String>(
                script.map(|script| script.trim().replace("\r\n", "\n")).filter(|script| !script.is_empty()),
            )
        };
        let files = field::<Vec<String>>(&fields, "files", r#"a list, as in ["bot.c"]"#)?.filter(|all| !all.is_empty());
        let file = Self {
            command: script("command")?.ok_or(r#"it needs a command, as in command = "./bot""#)?,
            build: script("build")?,
            files: files.ok_or(r#"it needs the files that make its version, as in files = ["bot.c"]"#)?,
            confined: field(&fields, "confined", "true or false, without quotes")?.unwrap_or(true),
            params: field(&fields, "params", "a table, as in { depth = 3 }")?.unwrap_or_default(),
        };
        file.params.check()?;
        launch::check(&file.command, file.confined).map(|()| file)
    }

    /// The files that it lists, as they are now. `path` is its own.
    pub fn listed(&self, path: &Path) -> Option<Vec<PathBuf>> {
        Some(Listing::of(&self.files, &files::folder_of(path).canonicalize().ok()?).ok()?.paths)
    }

    /// Reads the files that it lists. `path` is its own.
    pub fn into_program(self, path: &Path) -> Result<Program, String> {
        let package = Some(Package::read(&self, path)?.into());
        Ok(Program { command: self.command, params: self.params, package })
    }
}

fn known_key(typed: &str) -> Result<&'static str, String> {
    KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(typed)).ok_or_else(|| {
        let hint = match text::nearest(typed, KEYS) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("a program's keys are {}", KEYS[..5].join(", ")),
        };
        format!("unknown key `{}`: {hint}", text::printable(&text::shorten(typed, 40)))
    })
}

fn field<T: DeserializeOwned>(fields: &Map<String, Json>, key: &str, expected: &str) -> Result<Option<T>, String> {
    fields.get(key).map(|value| T::deserialize(value).map_err(|_| format!("`{key}`: expected {expected}"))).transpose()
}
