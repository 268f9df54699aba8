//! `bots.json`: the list of a folder's bots, in the form that Aizanoi Arcade uses.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tiltyard_game::files::{self, FileError};
use tiltyard_game::{Json, json, text};

use crate::{Bot, Credit, Entrant, Language, Source};

const VERSION: u64 = 1;
const MAX_BYTES: u64 = 16 << 20;
const MAX_ID_CHARS: usize = 100;

#[derive(Clone, Debug)]
pub struct Roster {
    path: PathBuf,
    entries: Vec<RosterEntry>,
    /// The file as it was read, so that saving keeps fields that we do not know.
    document: Json,
}

/// Only `id` is required. The fields from `game` on are Tiltyard's own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RosterEntry {
    pub id: String,
    pub name: Option<String>,
    pub bot_name: Option<String>,
    pub lab: Option<String>,
    pub color: Option<String>,
    /// Always `bots/<id>.js` or `bots/<id>.py`, relative to the roster.
    pub file: Option<String>,
    /// The file's size. Zero means unspecified.
    pub bytes: Option<u64>,
    pub note: Option<String>,
    /// Absent for Capture the Flag.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    /// The model that wrote it, as `PROVIDER/MODEL`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// How often that model was asked to repair it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repairs: Option<u32>,
    /// Which of that model's bots it is. Absent for the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<u32>,
}

#[derive(Debug, thiserror::Error)]
pub enum RosterError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{}: {problem}", path.display())]
    Invalid { path: PathBuf, problem: String },
}

impl RosterEntry {
    const DEFAULT_GAME: &str = "ctf";

    pub fn game(&self) -> &str {
        self.game.as_deref().unwrap_or(Self::DEFAULT_GAME)
    }

    pub fn credit(&self) -> Credit {
        let shown = |text: &Option<String>| {
            let text = text.as_deref().map(str::trim).filter(|text| !text.is_empty());
            text.map(|text| text::shorten(text, text::NAME_CHARS).into_owned())
        };
        let is_plain =
            |color: &String| color.strip_prefix('#').unwrap_or(color).bytes().all(|byte| byte.is_ascii_alphanumeric());
        Credit {
            display_name: shown(&self.name).filter(|name| *name != self.id),
            lab: shown(&self.lab),
            color: shown(&self.color).filter(is_plain),
        }
    }

    pub fn language(&self) -> Language {
        self.file.as_ref().and_then(Language::of_file).unwrap_or_default()
    }

    #[must_use]
    pub fn written_in(self, language: Language) -> Self {
        Self { file: Some(format!("bots/{}.{}", self.id, language.extension())), ..self }
    }

    fn file_name(&self) -> String {
        format!("{}.{}", self.id, self.language().extension())
    }

    fn expected_file(&self) -> String {
        format!("bots/{}", self.file_name())
    }

    /// Holds `id` to the contract's pattern, which also keeps a bot's file inside `bots/`.
    pub fn check_id(id: &str) -> Result<(), String> {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        let rule = if !id.starts_with(is_plain) || !id.chars().all(|c| is_plain(c) || c == '.' || c == '-') {
            "must start with a-z or 0-9, and go on with those, `.` or `-`".into()
        } else if id.contains("..") {
            "must not hold `..`".into()
        } else if id.len() > MAX_ID_CHARS {
            format!("must be at most {MAX_ID_CHARS} characters")
        } else {
            return Ok(());
        };
        Err(format!("the id {:?} {rule}", text::shorten(id, MAX_ID_CHARS)))
    }

    /// The nearest thing to `name` that [`check_id`](Self::check_id) allows. It is empty if nothing is left.
    pub fn id_from(name: &str) -> String {
        let name = name.to_lowercase();
        let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
        let tidy = |word: &str| word.split('.').filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".");
        words
            .map(tidy)
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("-")
            .chars()
            .take(MAX_ID_CHARS)
            .collect()
    }
}

impl Roster {
    /// Reads and checks the list. The bots' own files are read by [`entrant`](Self::entrant).
    pub fn load(path: &Path) -> Result<Self, RosterError> {
        let text = files::read_text(path, MAX_BYTES)?;
        let (document, entries) =
            parse(&text).map_err(|problem| RosterError::Invalid { path: path.into(), problem })?;
        Ok(Self { path: path.into(), entries, document })
    }

    /// As [`load`](Self::load), but a roster that does not exist yet is empty.
    pub fn load_or_empty(path: &Path) -> Result<Self, RosterError> {
        if let Ok(false) = path.try_exists() {
            return Ok(Self {
                path: path.into(),
                entries: Vec::new(),
                document: json!({"version": VERSION, "bots": []}),
            });
        }
        Self::load(path)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn entries(&self) -> &[RosterEntry] {
        &self.entries
    }

    pub fn get(&self, id: &str) -> Option<&RosterEntry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub fn file_of(&self, entry: &RosterEntry) -> PathBuf {
        self.path.with_file_name(entry.expected_file())
    }

    /// Reads an entry's bot, which plays under its id.
    pub fn entrant(&self, entry: &RosterEntry) -> Result<Entrant, RosterError> {
        let (id, file) = (&entry.id, self.file_of(entry));
        let bytes =
            files::read_bytes(&file, Bot::MAX_BYTES).map_err(|error| self.invalid(format!("bot {id:?}: {error}")))?;
        let bot = Bot::from_bytes(&entry.file_name(), &bytes)?;
        // A checkout or an editor may have changed the line ends or the encoding, which changes no bot.
        let tidy_size = bot.text.len() - bot.text.matches("\r\n").count();
        if let Some(listed) = entry.bytes.filter(|listed| ![0, bytes.len() as u64, tidy_size as u64].contains(listed)) {
            let (file, actual) = (file.display(), bytes.len());
            return Err(self.invalid(format!(
                "bot {id:?}: `bytes` is {listed}, but {file} has {actual}. \
                 If you changed it, run `tiltyard bot add {file} --replace`, or set `bytes` to 0"
            )));
        }
        Ok(Entrant { name: id.clone(), source: Source::Bot(Arc::new(bot)), credit: Some(entry.credit().into()) })
    }

    /// Saves `source` in `bots/` and lists it. With `replace`, an old entry keeps what `entry` leaves out.
    pub fn add(path: &Path, entry: RosterEntry, source: &str, replace: bool) -> Result<PathBuf, RosterError> {
        RosterEntry::check_id(&entry.id).map_err(|problem| RosterError::Invalid { path: path.into(), problem })?;
        let _lock = lock_folder_of(path)?;
        let mut roster = Self::load_or_empty(path)?;
        let (id, file) = (entry.id.clone(), roster.file_of(&entry));
        let is_another_file = file.exists() && Bot::read(&file).ok().is_none_or(|bot| bot.text != source);
        let listed_file = roster.get(&id).map(|old| roster.file_of(old));
        if !replace && (listed_file.is_some() || is_another_file) {
            let file = listed_file.unwrap_or(file);
            let mend = "choose another with --id, or pass --replace";
            return Err(roster.invalid(format!("the id {id:?} is taken by {}: {mend}", file.display())));
        }
        roster.list(entry, source.len());
        // The bot goes first: a crash in between leaves a spare file, and never an entry without its bot.
        files::write(&file, source)?;
        files::write(path, format!("{:#}\n", roster.document))?;
        Ok(file)
    }

    fn list(&mut self, entry: RosterEntry, bytes: usize) {
        let Some(bots) = self.document["bots"].as_array_mut() else { return };
        let index = self.entries.iter().position(|old| old.id == entry.id).unwrap_or_else(|| {
            let (id, color) = (&entry.id, colour_for(&entry.id));
            bots.push(json!({"id": id, "name": id, "botName": id, "lab": "", "color": color, "file": "", "bytes": 0, "note": ""}));
            bots.len() - 1
        });
        let file = Some(entry.expected_file());
        let game =
            entry.game.clone().filter(|game| game != RosterEntry::DEFAULT_GAME || bots[index].get("game").is_some());
        let fields = json!(RosterEntry { file, game, bytes: Some(bytes as u64), ..entry });
        for (key, value) in fields.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            bots[index][key] = value.clone();
        }
    }

    fn invalid(&self, problem: String) -> RosterError {
        RosterError::Invalid { path: self.path.clone(), problem }
    }
}

fn parse(text: &str) -> Result<(Json, Vec<RosterEntry>), String> {
    #[derive(Deserialize)]
    struct Listing {
        bots: Vec<RosterEntry>,
    }
    let document: Json = json::parse_document(text).map_err(|error| format!("not valid JSON: {error}"))?;
    match document["version"].as_f64() {
        Some(version) if version == VERSION as f64 => {}
        Some(version) if version > VERSION as f64 => {
            return Err(format!("roster version {version} is newer than this Tiltyard's {VERSION}: upgrade Tiltyard"));
        }
        None if document["version"].is_string() => {
            return Err(format!(
                r#"`version` is text, but must be a number: write "version": {VERSION}, without quotes"#
            ));
        }
        _ => return Err(format!(r#"a roster has the form {{"version": {VERSION}, "bots": [...]}}"#)),
    }
    if let Some(index) = document["bots"].as_array().and_then(|bots| bots.iter().position(|bot| !bot.is_object())) {
        return Err(format!("bots[{index}]: expected an object with an `id`"));
    }
    let Listing { bots } = json::parse(text).map_err(|error| error.to_string())?;
    let mut seen = std::collections::HashMap::new();
    for (index, entry) in bots.iter().enumerate() {
        RosterEntry::check_id(&entry.id).map_err(|problem| format!("bots[{index}].id: {problem}"))?;
        if let Some(first) = seen.insert(&entry.id, index) {
            return Err(format!("bots[{index}].id: {:?} is already the id of bots[{first}]", entry.id));
        }
        if let Some(file) = entry.file.as_ref().filter(|file| **file != entry.expected_file()) {
            return Err(format!("bots[{index}].file: it is {file:?}, but must be {:?}", entry.expected_file()));
        }
    }
    Ok((document, bots))
}

/// Held until dropped, so that two additions at once both last.
fn lock_folder_of(path: &Path) -> Result<File, FileError> {
    let folder = files::folder_of(path);
    let locked =
        fs::create_dir_all(folder).and_then(|()| File::open(folder)).and_then(|file| file.lock().map(|()| file));
    locked.map_err(|cause| FileError::Write { path: path.into(), cause })
}

fn colour_for(id: &str) -> &'static str {
    const COLOURS: [&str; 8] = ["#e0594b", "#e8962e", "#b9a412", "#3fa564", "#2ba3ad", "#4a86e8", "#9068e0", "#d65ca6"];
    COLOURS[id.bytes().map(usize::from).sum::<usize>() % COLOURS.len()]
}
