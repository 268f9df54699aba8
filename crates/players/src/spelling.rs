//! How a player is written on the command line.

use std::path::Path;

use crate::exec::Secrets;
use crate::{Language, Params};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling<'a> {
    /// A bot's file.
    Path(&'a Path),
    /// A `.toml` file that describes a player.
    PlayerFile(&'a Path),
    /// A house player, or an id in the roster.
    Id(&'a str),
    Exec(&'a str),
    Llm(&'a str),
}

impl<'a> Spelling<'a> {
    /// Reads `PLAYER`, or `NAME=PLAYER`, which gives the player another name. Parameters are passed over.
    pub fn parse(text: &'a str) -> (Option<&'a str>, Self) {
        let text = Self::split_params(text).0;
        let is_name = |name: &str| !name.is_empty() && !name.contains([':', '/', '\\']);
        match text.split_once('=') {
            Some((name, player)) if is_name(name) && !Path::new(text).exists() => (Some(name), Self::unnamed(player)),
            _ => (None, Self::unnamed(text)),
        }
    }

    /// Parts a player from the `@NAME=VALUE`s that end it. A file's name, and a command's words but the last, hold none.
    pub fn split_params(text: &str) -> (&str, &str) {
        let is_command = text.starts_with("exec:") || text.contains("=exec:");
        let last_word = if is_command { text.rfind(' ').unwrap_or(0) } else { 0 };
        let last_folder = text.rmatch_indices('/').map(|(at, _)| at).find(|&at| Path::new(&text[..at]).is_dir());
        let from = last_word.max(last_folder.unwrap_or(0));
        let start = Params::start_in(&text[from..]).map(|start| from + start);
        let is_outside_quotes = |start: &usize| !is_command || shell_words::split(&text[..*start]).is_ok();
        text.split_at(start.filter(|start| is_outside_quotes(start) && !Path::new(text).exists()).unwrap_or(text.len()))
    }

    fn unnamed(text: &'a str) -> Self {
        let path = Path::new(text);
        if let Some(command) = text.strip_prefix("exec:") {
            Self::Exec(command.trim())
        } else if let Some(model) = text.strip_prefix("llm:") {
            Self::Llm(model.trim())
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            Self::PlayerFile(path)
        } else if Language::of_file(path).is_some() || text.contains(std::path::is_separator) {
            Self::Path(path)
        } else {
            Self::Id(text)
        }
    }

    /// Splits `P,P,..`. A comma inside a command's quotes or a parameter's JSON, or in the name of a file that exists, is left alone.
    pub fn split_list(list: &str) -> Vec<&str> {
        if Path::new(list).is_file() {
            return vec![list];
        }
        let (mut players, mut start) = (Vec::new(), 0);
        for (comma, _) in list.match_indices(',') {
            let player = list[start..comma].trim();
            let is_in_quotes =
                matches!(Spelling::parse(player).1, Spelling::Exec(command) if shell_words::split(command).is_err());
            if !is_in_quotes && Spelling::split_params(player).1.parse::<Params>().is_ok() {
                players.push(player);
                start = comma + 1;
            }
        }
        players.push(list[start..].trim());
        players
    }

    /// What to call a program: after its script if it has one, as in `python3 agent.py`, or else after itself.
    pub fn program_name(command: &str) -> Result<String, shell_words::ParseError> {
        let words = shell_words::split(command)?;
        // A name is public, so no setting and no key may become one.
        let secrets = Secrets::of(command);
        let is_setting = |word: &String| word == "env" || word.contains('=') || secrets.redact(word) != word.as_str();
        let words: Vec<String> = words.into_iter().filter(|word| !is_setting(word)).collect();
        let is_script = |word: &&String| {
            let extension = Path::new(word).extension().and_then(|extension| extension.to_str()).unwrap_or_default();
            (1..=4).contains(&extension.len())
                && extension.bytes().all(|b| b.is_ascii_alphabetic())
                && !word.contains(' ')
        };
        let program = words.iter().find(is_script).or(words.iter().find(|word| !word.starts_with('-')));
        Ok(program.and_then(|word| Path::new(word).file_stem()).unwrap_or_default().to_string_lossy().into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_is_told_apart() {
        let table = [
            ("squad", None, Spelling::Id("squad")),
            ("gpt-4.1", None, Spelling::Id("gpt-4.1")),
            ("Mine.JS", None, Spelling::Path(Path::new("Mine.JS"))),
            ("mine.py", None, Spelling::Path(Path::new("mine.py"))),
            ("models/cool.toml", None, Spelling::PlayerFile(Path::new("models/cool.toml"))),
            ("./mine", None, Spelling::Path(Path::new("./mine"))),
            ("old=v1/bot.js", Some("old"), Spelling::Path(Path::new("v1/bot.js"))),
            ("exec:env A=1 ./agent", None, Spelling::Exec("env A=1 ./agent")),
            ("deep=exec:./agent --depth=3", Some("deep"), Spelling::Exec("./agent --depth=3")),
            ("bot.js@depth=3", None, Spelling::Path(Path::new("bot.js"))),
            ("deep=mine@depth=3@to=a/b", Some("deep"), Spelling::Id("mine")),
            ("exec:./agent -v@depth=3", None, Spelling::Exec("./agent -v")),
            ("exec:./agent a@b=c 'd@e=f'", None, Spelling::Exec("./agent a@b=c 'd@e=f'")),
            ("llm:ollama/qwen3:8b", None, Spelling::Llm("ollama/qwen3:8b")),
        ];
        for (text, name, spelling) in table {
            assert_eq!(Spelling::parse(text), (name, spelling));
        }
    }

    #[test]
    fn a_list_splits_only_outside_quotes_and_json() {
        assert_eq!(Spelling::split_list("ada's.js, exec:a '1,2',squad"), ["ada's.js", "exec:a '1,2'", "squad"]);
        assert_eq!(Spelling::split_list("a.js@w=[1,2],a.js@n=1,squad"), ["a.js@w=[1,2]", "a.js@n=1", "squad"]);
    }

    #[test]
    fn a_program_is_named_after_its_script() {
        for (command, name) in [
            ("python3.11 -u bots/agent.py out.log", "agent"),
            ("./build/rush --fast", "rush"),
            ("API_KEY=made-up-123 ./agent", "agent"),
            ("env -i A=b/c.py ./agent", "agent"),
            ("./agent --token made-up-123.abc", "agent"),
        ] {
            assert_eq!(Spelling::program_name(command).unwrap(), name);
        }
    }
}
