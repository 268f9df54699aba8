//! Keeps keys out of what is captured from a program, since that reaches replays, reports and the site.

use std::borrow::Cow;
use std::cmp::Reverse;

/// Tiltyard's own keys, which no program is given.
pub(super) const WITHHELD: [&str; 3] = ["TILTYARD_OPERATOR_KEY", "TILTYARD_API_KEY", "TILTYARD_NATS_AUTH"];

/// A shorter value is a setting such as `true`, and would match innocent text.
const SHORTEST_BYTES: usize = 8;

/// Values, each with the name that it is shown as. The longest come first, since one may hold another.
pub(crate) struct Secrets(Vec<(String, String)>);

impl Secrets {
    /// From our environment, and from `NAME=VALUE` and `--name VALUE` in `command`.
    pub(crate) fn of(command: &str) -> Self {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        Self::among(std::env::vars_os().map(|(name, value)| (text(name), text(value))), command)
    }

    fn among(environment: impl Iterator<Item = (String, String)>, command: &str) -> Self {
        let words = shell_words::split(command).unwrap_or_default();
        let assigned = words.iter().filter_map(|word| word.trim_end_matches([';', '&']).split_once('='));
        let options = words.windows(2).filter(|pair| pair[0].starts_with('-') && !pair[0].contains('='));
        let given = assigned.chain(options.map(|pair| (pair[0].as_str(), pair[1].as_str())));
        let mut secrets = Vec::new();
        for (name, value) in environment.chain(given.map(|(name, value)| (name.into(), value.into()))) {
            let lines = value.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_BYTES && is_key_like(&name));
            secrets.extend(lines.map(|line| (line.to_owned(), format!("[{} withheld]", name.trim_start_matches('-')))));
        }
        secrets.sort_by_key(|(value, _)| Reverse(value.len()));
        Self(secrets)
    }

    pub(crate) fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let found = self.0.iter().filter(|(value, _)| text.contains(value));
        found.fold(text.into(), |text, (value, shown)| text.replace(value, shown).into())
    }
}

/// Any word counts, as in `API_KEY_2`.
fn is_key_like(name: &str) -> bool {
    name.split(|c: char| !c.is_ascii_alphabetic()).any(tiltyard_llm::names_a_secret)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_withheld_and_other_values_are_not() {
        let environment =
            [("OPENAI_API_KEY", "made-up-1"), ("GIT_AUTHOR_NAME", "Somebody Else"), ("USE_TOKEN", "true")];
        let environment = environment.into_iter().map(|(name, value)| (name.into(), value.into()));
        let secrets =
            Secrets::among(environment, "export HF_TOKEN=made-up-12; ./bot --api-key made-up-3 --map the-ring");
        assert_eq!(
            secrets.redact("made-up-1 made-up-12 made-up-3, Somebody Else, true, the-ring"),
            "[OPENAI_API_KEY withheld] [HF_TOKEN withheld] [api-key withheld], Somebody Else, true, the-ring"
        );
    }

    #[test]
    fn what_is_withheld_from_a_models_settings_is_withheld_here() {
        for name in ["AUTHORIZATION", "SESSION_COOKIE", "OTLP_HEADERS", "APP_SECRETS", "API_KEY_2"] {
            let secrets = Secrets::among([(name.into(), "made-up-1".into())].into_iter(), "./bot");
            assert_eq!(secrets.redact("sent made-up-1"), format!("sent [{name} withheld]"));
        }
    }
}
