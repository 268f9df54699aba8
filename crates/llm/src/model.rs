//! Naming a model: `PROVIDER/MODEL`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{BaseUrl, Effort, Error};

const MAX_NAME_BYTES: usize = 200;

/// A service that runs models.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    OpenRouter,
    Ollama,
    LlamaCpp,
    Vllm,
}

impl Provider {
    const ALL: [Self; 7] =
        [Self::OpenAi, Self::Anthropic, Self::Gemini, Self::OpenRouter, Self::Ollama, Self::LlamaCpp, Self::Vllm];

    fn name(self) -> &'static str {
        match self {
            Self::OpenAi => "openai",
            Self::Anthropic => "anthropic",
            Self::Gemini => "gemini",
            Self::OpenRouter => "openrouter",
            Self::Ollama => "ollama",
            Self::LlamaCpp => "llamacpp",
            Self::Vllm => "vllm",
        }
    }

    pub(crate) fn key_variable(self) -> &'static str {
        match self {
            Self::OpenAi => "OPENAI_API_KEY",
            Self::Anthropic => "ANTHROPIC_API_KEY",
            Self::Gemini => "GEMINI_API_KEY",
            Self::OpenRouter => "OPENROUTER_API_KEY",
            Self::Ollama => "OLLAMA_API_KEY",
            Self::LlamaCpp => "LLAMA_API_KEY",
            Self::Vllm => "VLLM_API_KEY",
        }
    }

    /// The name under which some other tools look for the same key.
    pub(crate) fn second_key_variable(self) -> Option<&'static str> {
        match self {
            Self::Gemini => Some("GOOGLE_API_KEY"),
            Self::OpenRouter => Some("OPEN_ROUTER_API_KEY"),
            _ => None,
        }
    }

    pub(crate) fn default_url(self) -> BaseUrl {
        let url = match self {
            Self::OpenAi => "https://api.openai.com/v1/",
            Self::Anthropic => "https://api.anthropic.com/v1/",
            Self::Gemini => "https://generativelanguage.googleapis.com/v1beta/",
            Self::OpenRouter => "https://openrouter.ai/api/v1/",
            Self::Ollama => "http://127.0.0.1:11434/v1/",
            Self::LlamaCpp => "http://127.0.0.1:8080/v1/",
            Self::Vllm => "http://127.0.0.1:8000/v1/",
        };
        url.parse().expect("each is an address")
    }

    pub(crate) fn is_openai_compatible(self) -> bool {
        !matches!(self, Self::Anthropic | Self::Gemini)
    }

    /// Whether users run it themselves, as a rule without a key.
    pub(crate) fn is_self_hosted(self) -> bool {
        matches!(self, Self::Ollama | Self::LlamaCpp | Self::Vllm)
    }
}

impl FromStr for Provider {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let plain = text.to_ascii_lowercase().replace(['.', '-', '_'], "");
        let wanted = if plain == "google" { "gemini" } else { &plain };
        Self::ALL.into_iter().find(|provider| provider.name() == wanted).ok_or_else(|| {
            Error::BadName(format!(
                "unknown provider {text:?}: use one of {}; any other OpenAI-compatible server is openai with --llm-base-url",
                Self::ALL.map(Self::name).join(", ")
            ))
        })
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// One model at one provider, written `PROVIDER/MODEL`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Model {
    provider: Provider,
    name: String,
}

impl Model {
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// The model's name at its provider, which may itself hold slashes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The effort that an ending such as `-high` asks for. Other makers' names end so by chance, as `qwen3-max` does.
    pub(crate) fn effort(&self) -> Option<Effort> {
        let is_makers_own = match self.provider {
            Provider::Anthropic | Provider::Gemini => true,
            Provider::OpenAi => matches!(self.name.as_bytes(), [b'g', b'p', b't', b'-', ..] | [b'o', b'0'..=b'9', ..]),
            _ => false,
        };
        self.name.rsplit_once('-').filter(|_| is_makers_own && !self.name.ends_with("codex-max"))?.1.parse().ok()
    }

    /// The name without an ending that asks for an effort.
    pub(crate) fn name_to_send(&self) -> &str {
        self.effort().and(self.name.rsplit_once('-')).map_or(&self.name, |(name, _)| name)
    }

    /// Whether it picks another model for each call, as `openrouter/openrouter/auto` does.
    pub(crate) fn is_router(&self) -> bool {
        self.provider == Provider::OpenRouter && (self.name.starts_with("openrouter/") || self.name.starts_with('@'))
    }

    /// Whether a server that names `said` can mean this model, as it does with a dated or a quantised one.
    pub fn may_be_called(&self, said: &str) -> bool {
        let own = self.name_to_send().rsplit('/').next().unwrap_or_default().trim_end_matches("-latest");
        said.to_lowercase().contains(&own.to_lowercase())
    }

    /// Who made the model, as far as its name tells: the `LAB` of `LAB/NAME`, or else the provider.
    pub fn lab(&self) -> &str {
        match self.name.rsplit('/').nth(1) {
            Some(lab) if !lab.is_empty() && lab != "models" => lab,
            _ if self.provider == Provider::Gemini => "google",
            _ => self.provider.name(),
        }
    }
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.strip_prefix("llm:").unwrap_or(text);
        let bad = |why: &str| Error::BadName(format!("{text:?} does not name a model: {why}"));
        let (provider, name) = text
            .split_once('/')
            .filter(|(_, name)| !name.is_empty())
            .ok_or_else(|| bad("write PROVIDER/MODEL, such as ollama/llama3.2"))?;
        let provider = provider.parse()?;
        if name.len() > MAX_NAME_BYTES || !name.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(bad(&format!("a name is at most {MAX_NAME_BYTES} ASCII characters, without spaces")));
        }
        // Gemini lists its models as `models/NAME`, and takes the name as a part of the URL.
        let name = if provider == Provider::Gemini { name.trim_start_matches("models/") } else { name };
        let fits_url =
            !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
        if provider == Provider::Gemini && !fits_url {
            return Err(bad("Gemini's names are made of letters, digits, dots and hyphens"));
        }
        Ok(Self { provider, name: name.to_owned() })
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.provider, self.name)
    }
}

impl TryFrom<String> for Model {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Model> for String {
    fn from(model: Model) -> Self {
        model.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_have_one_spelling_and_a_lab() {
        for (text, spelling, lab) in [
            ("openai/gpt-4o", "openai/gpt-4o", "openai"),
            ("llm:Google/models/gemini-2.5-pro", "gemini/gemini-2.5-pro", "google"),
            ("openrouter/meta-llama/llama-3.3-70b:free", "openrouter/meta-llama/llama-3.3-70b:free", "meta-llama"),
            ("llama.cpp/smollm2", "llamacpp/smollm2", "llamacpp"),
        ] {
            let model: Model = text.parse().unwrap();
            assert_eq!((model.to_string().as_str(), model.lab()), (spelling, lab));
        }
    }

    #[test]
    fn a_bad_name_says_how_to_mend_it() {
        for (text, advice) in [
            ("gpt-4o", "PROVIDER/MODEL"),
            ("openai/", "PROVIDER/MODEL"),
            ("opnai/gpt-4o", "one of openai, anthropic"),
            ("openai/two words", "without spaces"),
            ("gemini/../files?x", "letters, digits"),
            ("gemini/models/", "letters, digits"),
        ] {
            let error = text.parse::<Model>().unwrap_err().to_string();
            assert!(error.contains(advice), "{text}: {error}");
        }
    }
}
