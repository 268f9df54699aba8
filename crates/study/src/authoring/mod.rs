//! Models as authors. Each writes several samples, and rewrites each of them after every practice.

mod feedback;
mod ratings;
mod workshop;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tiltyard_game::ModelCall;
use tiltyard_llm::Profile;
use tiltyard_players::{Entrant, RosterEntry};

pub use self::ratings::{AuthorRating, author_table};
pub(crate) use self::ratings::{Figure, rate_authors};
pub(crate) use self::workshop::Workshop;

pub(crate) struct Authoring {
    pub authors: Vec<Author>,
    pub samples: u32,
    pub revisions: u32,
    pub repairs: u32,
    /// For each draft.
    pub time: Duration,
}

pub(crate) struct Author {
    pub name: String,
    pub profile: Profile,
    /// What its bots' files begin with. It is safe on any system, and no other author's.
    stem: String,
}

/// One sample of one author, through all its revisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub author: usize,
    /// From 1.
    pub sample: u32,
}

/// One revision of a line.
pub(crate) struct AuthoredBot {
    pub line: Line,
    /// The first draft is revision 0.
    pub revision: u32,
    pub entrant: Entrant,
    pub status: Status,
    pub manuscript: Manuscript,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Passed,
    /// It loads, but failed a part of its check.
    Faulty,
    /// What the author wrote does not load, so the revision before it plays on.
    Unchanged,
    /// Nothing of its line has loaded yet, so it forfeits its games.
    Failed,
}

/// What came of asking a model for one bot. The store keeps it, so that nobody pays for it again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manuscript {
    pub code: Option<String>,
    pub loads: bool,
    pub problem: Option<String>,
    pub repairs: u32,
    pub calls: Vec<ModelCall>,
}

impl Authoring {
    /// Adds an author, and returns the names that its bots will have.
    pub fn add(&mut self, name: String, profile: Profile) -> Vec<String> {
        let (author, mut stem) = (self.authors.len(), RosterEntry::id_from(&name));
        if stem.is_empty() || self.authors.iter().any(|other| other.stem == stem) {
            // No id has an underscore.
            stem = format!("{stem}_{}", author + 1);
        }
        self.authors.push(Author { name, profile, stem });
        let (this, lines) = (&*self, (1..=self.samples).map(|sample| Line { author, sample }));
        lines.flat_map(|line| (0..=this.revisions).map(move |revision| this.bot_name(line, revision))).collect()
    }

    pub fn lines(&self) -> impl Iterator<Item = Line> {
        (0..self.authors.len()).flat_map(|author| (1..=self.samples).map(move |sample| Line { author, sample }))
    }

    pub fn bot_name(&self, line: Line, revision: u32) -> String {
        format!("{}-{}-r{revision}", self.authors[line.author].name, line.sample)
    }

    /// The path of its source in a study's folder.
    pub fn file_of(&self, AuthoredBot { line, revision, .. }: &AuthoredBot) -> String {
        format!("bots/{}-{}-r{revision}.js", self.authors[line.author].stem, line.sample)
    }
}

impl AuthoredBot {
    /// What plays under its name.
    pub fn code(&self) -> &str {
        self.entrant.bot().map_or("", |bot| &bot.text)
    }
}

#[cfg(test)]
mod tests {
    /// As schema 5 of the store holds one.
    const STORED: &str = r#"{"code":"module.exports = () => 'up';\n","loads":true,"problem":null,"repairs":0,
        "calls":[{"model":"openai/a","prompt":"Write.","reply":"Here.","input_tokens":100,"output_tokens":20,"millis":3}]}"#;

    #[test]
    fn a_stored_manuscript_is_read() {
        let manuscript: super::Manuscript = tiltyard_game::json::parse(STORED).unwrap();
        assert_eq!((manuscript.loads, manuscript.calls[0].input_tokens), (true, 100));
    }
}
