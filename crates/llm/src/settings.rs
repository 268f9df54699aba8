//! What the user chooses about calling models.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use reqwest::Url;
use tiltyard_game::text;

use crate::{Model, Provider};

const HOSTED_CALLS_AT_ONCE: usize = 8;
/// A server on one machine queues what it cannot run, and a call's time in that queue counts as the model's.
const SELF_HOSTED_CALLS_AT_ONCE: usize = 2;
/// Roughly what five models spend on ten years: 150 calls.
const TOKENS_A_GAME: u64 = 750_000;

#[derive(Debug, Clone)]
pub struct Settings {
    pub base_urls: PerProvider<BaseUrl>,
    /// The most calls under way at once at a provider.
    pub concurrency: PerProvider<NonZeroU16>,
    /// How often a model is asked for one move before the turn is missed.
    pub attempts: NonZeroU32,
    /// How often a call is repeated after a rate limit or a server error.
    pub retries: u32,
    /// The pause before the first retry. It doubles with each one.
    pub backoff: Duration,
    /// The most tokens in one reply. `None` leaves that to the provider.
    pub max_reply_tokens: Option<NonZeroU32>,
    /// The tokens, in and out, after which no call starts.
    pub max_tokens_total: Option<u64>,
    pub structured_output: bool,
    pub prices: Vec<Price>,
    /// Where the replies of unfinished games wait for the run that resumes them.
    pub unfinished_dir: Option<PathBuf>,
    /// Reads an environment variable, for the keys.
    pub environment: fn(&str) -> Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            base_urls: PerProvider::default(),
            concurrency: PerProvider::default(),
            attempts: Self::DEFAULT_ATTEMPTS,
            retries: Self::DEFAULT_RETRIES,
            backoff: Duration::from_millis(500),
            max_reply_tokens: None,
            max_tokens_total: None,
            structured_output: true,
            prices: Vec::new(),
            unfinished_dir: None,
            environment: |name| std::env::var(name).ok(),
        }
    }
}

impl Settings {
    pub const DEFAULT_ATTEMPTS: NonZeroU32 = NonZeroU32::new(3).unwrap();
    pub const DEFAULT_RETRIES: u32 = 6;

    /// Refuses a setting that none of `models` would use, and an address that would be sent several providers' keys.
    pub(crate) fn check(&self, models: &[Model]) -> Result<(), String> {
        let providers: BTreeSet<Provider> = models.iter().map(Model::provider).collect();
        let unused = |flag: &str, name: String, playing: Vec<String>| {
            let hint = match text::nearest(&name, playing.iter().map(String::as_str)) {
                Some(nearest) => format!("did you mean {nearest}?"),
                None if playing.is_empty() => "no model is".to_owned(),
                None => format!("name one of {}", playing.join(", ")),
            };
            Err(format!("{flag} names {name}, which is not playing: {hint}"))
        };
        if let Some(model) = self.prices.iter().flat_map(|price| &price.model).find(|model| !models.contains(model)) {
            return unused("--llm-price", model.to_string(), models.iter().map(Model::to_string).collect());
        }
        if models.is_empty() && !self.prices.is_empty() {
            return Err("--llm-price is given, but no model is playing".into());
        }
        if let Some(provider) = self.concurrency.0.keys().flatten().find(|provider| !providers.contains(provider)) {
            return unused(
                "--llm-concurrency",
                provider.to_string(),
                providers.iter().map(Provider::to_string).collect(),
            );
        }
        let urls = &self.base_urls.0;
        let sharing: Vec<String> = providers
            .iter()
            .filter(|&&provider| !urls.contains_key(&Some(provider)))
            .map(Provider::to_string)
            .collect();
        match sharing.as_slice() {
            [first, _, ..] if urls.contains_key(&None) => Err(format!(
                "--llm-base-url would send the keys of several providers ({}) to one server; say whose it is, as in \
                 --llm-base-url {first}=URL",
                sharing.join(", ")
            )),
            _ => Ok(()),
        }
    }

    pub(crate) fn calls_at_once(&self, provider: Provider) -> usize {
        let default = if provider.is_self_hosted() { SELF_HOSTED_CALLS_AT_ONCE } else { HOSTED_CALLS_AT_ONCE };
        self.concurrency.get(provider).map_or(default, |limit| limit.get().into())
    }

    /// A game waits on one call at a time, so twice the largest limit keeps two providers busy. A small budget allows
    /// fewer, since it would otherwise run out with many games begun and none finished.
    pub(crate) fn games_at_once(&self) -> usize {
        let limits = self.concurrency.0.values().map(|limit| usize::from(limit.get()));
        let affordable = self.max_tokens_total.map_or(u64::MAX, |tokens| tokens / TOKENS_A_GAME);
        affordable.clamp(1, 2 * limits.fold(HOSTED_CALLS_AT_ONCE, usize::max) as u64) as usize
    }
}

/// A setting for every provider (under `None`), or for single ones.
#[derive(Debug, Clone)]
pub struct PerProvider<T>(BTreeMap<Option<Provider>, T>);

impl<T> PerProvider<T> {
    pub(crate) fn get(&self, provider: Provider) -> Option<&T> {
        self.0.get(&Some(provider)).or_else(|| self.0.get(&None))
    }
}

impl<T> Default for PerProvider<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> FromIterator<(Option<Provider>, T)> for PerProvider<T> {
    fn from_iter<I: IntoIterator<Item = (Option<Provider>, T)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

/// The address of a provider's API. It prints without the parts that may hold a secret.
#[derive(Clone)]
pub struct BaseUrl(Url);

impl BaseUrl {
    /// The address to which a call's path is appended. A bare host gets the path that the provider's API has.
    pub(crate) fn for_provider(&self, provider: Provider) -> String {
        let mut url = self.0.clone();
        let path = match url.path().trim_end_matches('/').trim_end_matches("/chat/completions") {
            "" if provider == Provider::Gemini => "/v1beta/".to_owned(),
            "" => "/v1/".to_owned(),
            path => format!("{path}/"),
        };
        url.set_path(&path);
        url.into()
    }

    pub(crate) fn is_loopback(&self) -> bool {
        let host = self.0.host_str().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    pub(crate) fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }
}

impl FromStr for BaseUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or_else(|| "expected an http or https address, such as http://127.0.0.1:8080/v1".to_owned())
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.origin().ascii_serialization())
    }
}

impl fmt::Debug for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// What a million tokens cost, in the user's currency, written `[PROVIDER/MODEL=]INPUT,OUTPUT`.
#[derive(Debug, Clone, PartialEq)]
pub struct Price {
    model: Option<Model>,
    input: f64,
    output: f64,
}

impl Price {
    /// The cost of some tokens by the model's own price, or else by the price that names no model.
    pub(crate) fn cost(prices: &[Self], model: &Model, input_tokens: u64, output_tokens: u64) -> Option<f64> {
        let last_for = |wanted: Option<&Model>| prices.iter().rfind(|price| price.model.as_ref() == wanted);
        let price = last_for(Some(model)).or_else(|| last_for(None))?;
        Some((price.input * input_tokens as f64 + price.output * output_tokens as f64) / 1e6)
    }
}

impl FromStr for Price {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (model, amounts) = match text.rsplit_once('=') {
            Some((model, amounts)) => (Some(model.parse::<Model>().map_err(|error| error.to_string())?), amounts),
            None => (None, text),
        };
        let amount = |text: &str| {
            text.trim().trim_start_matches('$').parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0)
        };
        match amounts.split_once(',').map(|(input, output)| (amount(input), amount(output))) {
            Some((Some(input), Some(output))) => Ok(Self { model, input, output }),
            _ => Err("expected the prices of a million tokens in and out, such as openai/gpt-4o=2.5,10".to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base_urls_are_read_as_people_paste_them() {
        for (text, provider, expected) in [
            ("http://box:8080", Provider::LlamaCpp, "http://box:8080/v1/"),
            ("http://box:8080/", Provider::Gemini, "http://box:8080/v1beta/"),
            ("https://box/api/v1", Provider::OpenAi, "https://box/api/v1/"),
            ("https://box/v1/chat/completions?version=2", Provider::OpenAi, "https://box/v1/?version=2"),
        ] {
            assert_eq!(text.parse::<BaseUrl>().unwrap().for_provider(provider), expected);
        }
        assert!("localhost:8080".parse::<BaseUrl>().is_err());
        assert_eq!("https://me:secret@box/v1?key=secret".parse::<BaseUrl>().unwrap().to_string(), "https://box");
    }

    #[test]
    fn a_small_budget_is_spent_on_few_games_at_a_time() {
        let at_once = |max_tokens_total| Settings { max_tokens_total, ..Settings::default() }.games_at_once();
        assert_eq!([None, Some(0), Some(3_000_000), Some(u64::MAX)].map(at_once), [16, 1, 4, 16]);
    }

    #[test]
    fn a_models_own_price_comes_before_the_general_one() {
        let prices = ["openai/a=2.5,10", "$1, $1"].map(|text| text.parse().unwrap());
        let cost = |prices, model: &str| Price::cost(prices, &model.parse().unwrap(), 2_000_000, 500_000);
        assert_eq!(cost(&prices, "openai/a"), Some(10.0));
        assert_eq!(cost(&prices, "openai/b"), Some(2.5));
        assert_eq!(cost(&prices[..1], "openai/b"), None);
        for bad in ["3", "a=1,2", "1,NaN", "-1,2", "1,2,3"] {
            assert!(bad.parse::<Price>().is_err(), "{bad}");
        }
    }
}
