//! The flags of every command that can call a language model, and the line that sums its calls up.

use std::fmt::Display;
use std::num::{NonZeroU16, NonZeroU32};
use std::str::FromStr;

use tiltyard_game::{ModelCall, ModelUsage, text};
use tiltyard_llm::{BaseUrl, Effort, Extra, KeyVariable, Models, Price, Provider, Settings, Temperature, Tuning};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Language models")]
pub struct ModelFlags {
    /// Send calls to a server of your own: those for one provider, or all of them
    #[arg(long, value_name = "[PROVIDER=]URL", env = "TILTYARD_LLM_BASE_URL", hide_env_values = true, value_parser = for_provider::<BaseUrl>)]
    llm_base_url: Vec<(Option<Provider>, BaseUrl)>,

    /// Take the key from this environment variable, in place of the provider's usual one
    #[arg(long, value_name = "[PROVIDER=]VARIABLE", value_parser = for_provider::<KeyVariable>)]
    llm_api_key_env: Vec<(Option<Provider>, KeyVariable)>,

    /// How freely a model samples its words [default: the provider's]
    #[arg(long, value_name = "T")]
    llm_temperature: Option<Temperature>,

    /// How long a model reasons: none, minimal, low, medium, high, xhigh or max [default: the provider's]
    #[arg(long, value_name = "EFFORT")]
    llm_effort: Option<Effort>,

    /// Words to add to the system prompt
    #[arg(long, value_name = "TEXT")]
    llm_instructions: Option<String>,

    /// More fields for the body of each request, such as {"top_k": 20}
    #[arg(long, value_name = "JSON")]
    llm_extra: Option<Extra>,

    /// Stop once this run has spent N tokens, in and out; the same command then resumes
    #[arg(long, value_name = "N")]
    max_tokens_total: Option<u64>,

    /// Show cost, at these prices for a million tokens in and out
    #[arg(long, value_name = "[PROVIDER/MODEL=]IN,OUT")]
    llm_price: Vec<Price>,

    /// The most calls under way at once at a server [default: 8, and 1 at a local or custom address]
    #[arg(long, value_name = "[PROVIDER=]N", value_parser = for_provider::<NonZeroU16>)]
    llm_concurrency: Vec<(Option<Provider>, NonZeroU16)>,

    /// How often a model is asked for one move before the turn is missed
    #[arg(long, value_name = "N", default_value_t = Settings::DEFAULT_ATTEMPTS)]
    llm_attempts: NonZeroU32,

    /// How often a call is repeated after a rate limit or a server error
    #[arg(long, value_name = "N", default_value_t = Settings::DEFAULT_RETRIES)]
    llm_retries: u32,

    /// The most tokens in one reply, reasoning included [default: the provider's]
    #[arg(long, value_name = "N")]
    llm_max_tokens: Option<NonZeroU32>,

    /// Ask for JSON in words alone, even where the provider can hold a reply to a schema
    #[arg(long)]
    llm_no_schema: bool,
}

impl ModelFlags {
    /// For a model that writes code, and no JSON.
    pub fn without_schema(&self) -> Self {
        Self { llm_no_schema: true, ..self.clone() }
    }

    /// With this budget, unless the flag gives one.
    pub fn or_budget(&self, tokens: Option<u64>) -> Self {
        Self { max_tokens_total: self.max_tokens_total.or(tokens), ..self.clone() }
    }

    pub fn settings(&self) -> Settings {
        Settings {
            base_urls: self.llm_base_url.iter().cloned().collect(),
            concurrency: self.llm_concurrency.iter().copied().collect(),
            attempts: self.llm_attempts,
            retries: self.llm_retries,
            key_variables: self.llm_api_key_env.iter().cloned().collect(),
            tuning: Tuning {
                temperature: self.llm_temperature.clone(),
                effort: self.llm_effort,
                max_tokens: self.llm_max_tokens,
                instructions: self.llm_instructions.clone(),
                extra: self.llm_extra.clone(),
            },
            max_tokens_total: self.max_tokens_total,
            structured_output: !self.llm_no_schema,
            prices: self.llm_price.clone(),
            ..Settings::default()
        }
    }
}

/// What one model's calls came to, with their cost if the user gave its price. `None` if there were no calls.
pub fn usage<'a>(calls: impl IntoIterator<Item = &'a ModelCall>, models: &Models) -> Option<String> {
    let mut calls = calls.into_iter().peekable();
    let model = &calls.peek()?.model;
    let ModelUsage { calls, replies, illegal, input_tokens, output_tokens } = ModelUsage::of(calls);
    let cost = models.cost(model, input_tokens, output_tokens).map(|cost| format!(", costing {cost:.4}"));
    Some(format!(
        "{}, {illegal} of {replies} replies illegal, {input_tokens} tokens in and {output_tokens} out{}",
        text::counted(calls, "call"),
        cost.unwrap_or_default()
    ))
}

/// Reads `VALUE` or `PROVIDER=VALUE`. An `=` after a `/` belongs to the query of a URL.
fn for_provider<T: FromStr<Err: Display>>(text: &str) -> Result<(Option<Provider>, T), String> {
    let (provider, value) = match text.split_once('=') {
        Some((name, value)) if !name.contains('/') => {
            (Some(name.parse::<Provider>().map_err(|error| error.to_string())?), value)
        }
        _ => (None, text),
    };
    Ok((provider, value.parse().map_err(|error: T::Err| error.to_string())?))
}
