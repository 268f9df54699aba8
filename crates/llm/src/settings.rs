//! What the user chooses for all the models of a run.

use std::collections::BTreeSet;
use std::num::{NonZeroU16, NonZeroU32};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use tiltyard_game::text;

use crate::{BaseUrl, KeyVariable, Model, Price, Profile, Provider, Tuning};

const HOSTED_CALLS_AT_ONCE: usize = 8;
/// Roughly what five models spend on ten years: 150 calls.
const TOKENS_A_GAME: u64 = 750_000;

#[derive(Debug, Clone)]
pub struct Settings {
    /// These three stand in for what a [`Profile`] leaves out.
    pub base_urls: PerProvider<BaseUrl>,
    pub key_variables: PerProvider<KeyVariable>,
    pub tuning: Tuning,
    /// The most calls under way at once at each of a provider's addresses.
    pub concurrency: PerProvider<NonZeroU16>,
    /// How often a model is asked for one move before the turn is missed.
    pub attempts: NonZeroU32,
    /// How often a call is repeated after a rate limit or a server error.
    pub retries: u32,
    /// The pause before the first retry. It doubles with each one.
    pub backoff: Duration,
    /// A late reply is awaited for as long again as it had, within these bounds, since its tokens are paid for.
    pub grace: RangeInclusive<Duration>,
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
            key_variables: PerProvider::default(),
            tuning: Tuning::default(),
            concurrency: PerProvider::default(),
            attempts: Self::DEFAULT_ATTEMPTS,
            retries: Self::DEFAULT_RETRIES,
            backoff: Duration::from_millis(500),
            grace: Duration::from_secs(3)..=Duration::from_secs(30),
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

    /// Refuses settings that contradict each other, that none of `profiles` would use, or that would misdirect a key.
    pub(crate) fn check(&self, profiles: &[&Profile]) -> Result<(), String> {
        let providers = |takes_flag: fn(&Profile) -> bool| -> BTreeSet<Provider> {
            profiles.iter().filter(|profile| takes_flag(profile)).map(|profile| profile.model.provider()).collect()
        };
        self.check_prices(profiles)?;
        self.base_urls.check_repeats("--llm-base-url")?;
        self.key_variables.check_repeats("--llm-api-key-env")?;
        self.concurrency.check_repeats("--llm-concurrency")?;
        self.key_variables.check_playing("--llm-api-key-env", &providers(|_| true))?;
        self.concurrency.check_playing("--llm-concurrency", &providers(|_| true))?;
        let harm = "one server the keys of several providers";
        self.base_urls.check_sharing(
            "--llm-base-url",
            "URL",
            harm,
            &providers(|profile| profile.base_url.is_none()),
        )?;
        let (harm, keyless) = ("one key to several providers", providers(|profile| profile.api_key_env.is_none()));
        self.key_variables.check_sharing("--llm-api-key-env", "VARIABLE", harm, &keyless)?;
        match self.tuning.flags().next() {
            Some(flag) if profiles.is_empty() => Err(format!("{flag} is given, but no model is playing")),
            _ => profiles.iter().try_for_each(|profile| self.complete(profile).check()),
        }
    }

    fn check_prices(&self, profiles: &[&Profile]) -> Result<(), String> {
        let playing: Vec<&Model> = profiles.iter().map(|profile| &profile.model).collect();
        if let Some(model) = self.prices.iter().flat_map(|price| &price.model).find(|model| !playing.contains(model)) {
            return Err(not_playing("--llm-price", model, playing));
        }
        if playing.is_empty() && !self.prices.is_empty() {
            return Err("--llm-price is given, but no model is playing".into());
        }
        let is_contradicted = |a: &&Price| self.prices.iter().any(|b| a.model == b.model && *a != b);
        match self.prices.iter().find(is_contradicted) {
            Some(Price { model: Some(model), .. }) => Err(format!("--llm-price gives two prices for {model}")),
            Some(_) => Err("--llm-price gives two prices: say whose each is, as in PROVIDER/MODEL=IN,OUT".into()),
            None => Ok(()),
        }
    }

    /// `profile`, with these settings for whatever it leaves out.
    pub(crate) fn complete(&self, profile: &Profile) -> Profile {
        let provider = profile.model.provider();
        let effort = profile.tuning.effort.or(profile.model.effort());
        Profile {
            model: profile.model.clone(),
            base_url: profile.base_url.as_ref().or(self.base_urls.get(provider)).cloned(),
            api_key_env: profile.api_key_env.as_ref().or(self.key_variables.get(provider)).cloned(),
            tuning: Tuning { effort, ..profile.tuning.clone() }.or(&self.tuning),
        }
    }

    /// A server of one's own often has one slot, and time in its queue would count as the model's.
    pub(crate) fn calls_at_once(&self, profile: &Profile) -> usize {
        let usual = if profile.has_own_server() { 1 } else { HOSTED_CALLS_AT_ONCE };
        self.concurrency.get(profile.model.provider()).map_or(usual, |limit| limit.get().into())
    }

    /// A game waits on one call at a time, so twice the largest limit keeps two providers busy. A small budget allows
    /// fewer, since it would otherwise run out with many games begun and none finished.
    pub(crate) fn games_at_once(&self) -> usize {
        let limits = self.concurrency.0.iter().map(|(_, limit)| usize::from(limit.get()));
        let affordable = self.max_tokens_total.map_or(u64::MAX, |tokens| tokens / TOKENS_A_GAME);
        affordable.clamp(1, 2 * limits.fold(HOSTED_CALLS_AT_ONCE, usize::max) as u64) as usize
    }
}

fn not_playing<T: ToString>(flag: &str, named: T, playing: impl IntoIterator<Item = T>) -> String {
    let (named, playing) = (named.to_string(), Vec::from_iter(playing.into_iter().map(|name| name.to_string())));
    let hint = match text::nearest(&named, playing.iter().map(String::as_str)) {
        Some(nearest) => format!("did you mean {nearest}?"),
        None if playing.is_empty() => "no model is".to_owned(),
        None => format!("name one of {}", playing.join(", ")),
    };
    format!("{flag} names {named}, which is not playing: {hint}")
}

/// A setting for every provider (under `None`), or for single ones.
#[derive(Debug, Clone)]
pub struct PerProvider<T>(Vec<(Option<Provider>, T)>);

impl<T: PartialEq> PerProvider<T> {
    fn get(&self, provider: Provider) -> Option<&T> {
        self.given_for(Some(provider)).or_else(|| self.given_for(None))
    }

    fn given_for(&self, provider: Option<Provider>) -> Option<&T> {
        self.0.iter().find(|(named, _)| *named == provider).map(|(_, value)| value)
    }

    fn check_repeats(&self, flag: &str) -> Result<(), String> {
        let Some((provider, _)) = self.0.iter().find(|(provider, value)| self.given_for(*provider) != Some(value))
        else {
            return Ok(());
        };
        let whose = provider.map_or("every provider".to_owned(), |provider| provider.to_string());
        Err(format!(
            "{flag} is given twice for {whose}; for two servers, give each model a .toml file with its base_url"
        ))
    }

    fn check_playing(&self, flag: &str, playing: &BTreeSet<Provider>) -> Result<(), String> {
        match self.0.iter().flat_map(|(provider, _)| provider).find(|provider| !playing.contains(provider)) {
            Some(provider) => Err(not_playing(flag, provider, playing)),
            None => Ok(()),
        }
    }

    /// Refuses a value that names no provider, if several of `takers` would take it.
    fn check_sharing(&self, flag: &str, value: &str, harm: &str, takers: &BTreeSet<Provider>) -> Result<(), String> {
        let sharing = takers.iter().filter(|&&provider| self.given_for(Some(provider)).is_none());
        match sharing.map(Provider::to_string).collect::<Vec<_>>().as_slice() {
            all @ [first, _, ..] if self.given_for(None).is_some() => Err(format!(
                "{flag} would send {harm} ({}); say whose it is, as in {flag} {first}={value}",
                all.join(", ")
            )),
            _ => Ok(()),
        }
    }
}

impl<T> Default for PerProvider<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> FromIterator<(Option<Provider>, T)> for PerProvider<T> {
    fn from_iter<I: IntoIterator<Item = (Option<Provider>, T)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_budget_is_spent_on_few_games_at_a_time() {
        let at_once = |max_tokens_total| Settings { max_tokens_total, ..Settings::default() }.games_at_once();
        assert_eq!([None, Some(0), Some(3_000_000), Some(u64::MAX)].map(at_once), [16, 1, 4, 16]);
    }
}
