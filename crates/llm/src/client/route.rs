//! One model at one server. It tells the set-up's faults from the model's, so that only the model's are scored.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, Once};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::OnceCell;
use tokio::time::{Instant, timeout_at};

use super::caller::{Caller, Purpose};
use super::cut::{self, PromptSizes};
use super::failure::{Cause, Failure};
use super::{Answer, Ending, Question, lock};
use crate::{Error, Profile, Provider};

/// Long enough for a server that loads a model when it is first asked.
const FIRST_PROBE_TIME: Duration = Duration::from_secs(180);
const PROBE_TIME: RangeInclusive<Duration> = Duration::from_secs(10)..=Duration::from_secs(60);
const PROBE_HOLDS_FOR: Duration = Duration::from_secs(30);
/// Small models may ramble without a limit.
const PROBE_TOKENS: NonZeroU32 = NonZeroU32::new(1024).unwrap();
/// For a call that is made only for its count of the prompt.
const COUNTING_TOKENS: NonZeroU32 = NonZeroU32::new(16).unwrap();

static PROBE_SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let word = json!({"type": "string", "enum": ["OK"]});
    json!({"type": "object", "properties": {"word": word}, "required": ["word"], "additionalProperties": false})
});

/// What the first probe found.
#[derive(Clone)]
pub(super) struct Findings {
    pub answered_by: Option<String>,
    pub takes_schemas: bool,
    input_tokens: u64,
}

pub(super) struct Route {
    pub caller: Caller,
    findings: OnceCell<Result<Findings, Error>>,
    last_probe: Mutex<Option<Instant>>,
    sizes: Mutex<PromptSizes>,
    /// The other models that have answered single calls.
    stand_ins: Mutex<HashSet<String>>,
    has_sent_content: AtomicBool,
    reasoning_warning: Once,
}

impl Route {
    pub fn new(caller: Caller) -> Self {
        let (findings, last_probe, sizes, stand_ins, has_sent_content) = Default::default();
        Self { caller, findings, last_probe, sizes, stand_ins, has_sent_content, reasoning_warning: Once::new() }
    }

    pub fn profile(&self) -> &Profile {
        &self.caller.link.profile
    }

    /// `None` before the first probe has been answered.
    pub fn known(&self) -> Option<&Findings> {
        self.findings.get()?.as_ref().ok()
    }

    pub async fn findings(&self) -> Result<Findings, Error> {
        let find = async || {
            let answer = self.probe(FIRST_PROBE_TIME).await?;
            let Answer { answered_by, input_tokens, .. } = self.with_content(answer);
            let answered_by = answered_by.filter(|_| !self.profile().model.is_router());
            Ok(Findings { answered_by, takes_schemas: self.caller.features().schema, input_tokens })
        };
        self.findings.get_or_init(find).await.clone()
    }

    pub async fn ask(&self, question: &Question) -> Result<Answer, Error> {
        let Some(until) = question.until else { return self.ask_and_check(question).await };
        let late = |_| Ok(self.caller.unanswered(question, question.time));
        timeout_at(until.into(), self.ask_and_check(question)).await.unwrap_or_else(late)
    }

    async fn ask_and_check(&self, question: &Question) -> Result<Answer, Error> {
        let findings = self.findings().await?;
        let answer = self.caller.persist(question, Purpose::Play).await?;
        // A slow model and a hung provider look alike. Only the first is the model's loss.
        let just_probed = lock(&self.last_probe).is_some_and(|probe| probe.elapsed() < PROBE_HOLDS_FOR);
        if answer.ending == Ending::Late && answer.text.is_empty() && !just_probed {
            self.probe(question.time.clamp(*PROBE_TIME.start(), *PROBE_TIME.end())).await?;
            *lock(&self.last_probe) = Some(Instant::now());
        }
        // A server that gave the probe the same count is not counting.
        if answer.is_input_counted && answer.input_tokens != findings.input_tokens {
            self.require_whole_prompt(question, answer.input_tokens).await?;
        }
        if let Some((before, now)) = findings.answered_by.zip(answer.answered_by.clone()) {
            self.require_same_model(before, now).await?;
        }
        Ok(self.with_content(answer))
    }

    /// Any answer will do. It is asked for as moves are, so that it meets whatever they would.
    async fn probe(&self, time: Duration) -> Result<Answer, Error> {
        let is_unlimited = self.profile().has_own_server() && self.profile().tuning.max_tokens.is_none();
        let question = Question {
            schema: Some(&PROBE_SCHEMA),
            max_tokens: (is_unlimited && self.is_openai_compatible()).then_some(PROBE_TOKENS),
            ..Question::plain("Reply with the single word OK.".to_owned(), time)
        };
        self.require_answer(&question, "a one-word question").await
    }

    async fn require_answer(&self, question: &Question, what: &str) -> Result<Answer, Error> {
        let answer = self.caller.persist(question, Purpose::Probe).await?;
        if answer.ending == Ending::Late {
            let detail = format!("no answer to {what} in {} s", question.time.as_secs());
            return Err(self.caller.error(Failure::new(Cause::Unavailable, detail)));
        }
        Ok(answer)
    }

    async fn require_whole_prompt(&self, question: &Question, tokens: u64) -> Result<(), Error> {
        if !lock(&self.sizes).is_suspect(question, tokens) {
            return Ok(());
        }
        let max_tokens = self.is_openai_compatible().then_some(COUNTING_TOKENS);
        let padded = Question { max_tokens, time: question.time.max(FIRST_PROBE_TIME), ..cut::padded(question) };
        let padded_tokens = self.require_answer(&padded, "a test of its context").await?.input_tokens;
        if lock(&self.sizes).was_whole(question, tokens, padded_tokens) {
            return Ok(());
        }
        let model = self.profile().model.clone();
        Err(Error::PromptCut { mend: cut::mend(model.provider()), model, tokens })
    }

    /// A gateway may give one call to another model, which its record then names. A server that has been restarted
    /// with another model is another player.
    async fn require_same_model(&self, before: String, now: String) -> Result<(), Error> {
        if before == now || lock(&self.stand_ins).contains(&now) {
            return Ok(());
        }
        let model = self.profile().model.clone();
        if self.probe(FIRST_PROBE_TIME).await?.answered_by.as_ref() == Some(&now) {
            return Err(Error::ModelChanged { model, before, now });
        }
        tracing::warn!("{model}: {now} answered a call in place of {before}");
        lock(&self.stand_ins).insert(now);
        Ok(())
    }

    /// A server whose reasoning parser does not fit its model files every answer as reasoning. Once it has sent any
    /// content, the probe's included, its reasoning is only ever a draft.
    fn with_content(&self, mut answer: Answer) -> Answer {
        if !answer.text.trim().is_empty() {
            self.has_sent_content.store(true, Relaxed);
        } else if answer.ending == Ending::Complete
            && !answer.reasoning.is_empty()
            && self.is_openai_compatible()
            && !self.has_sent_content.load(Relaxed)
        {
            self.reasoning_warning.call_once(|| {
                tracing::warn!(
                    "{} sends its answers as reasoning, so they are read from there; its server's reasoning parser \
                     may not fit the model",
                    self.profile().model
                );
            });
            answer.text = std::mem::take(&mut answer.reasoning);
        }
        answer
    }

    fn is_openai_compatible(&self) -> bool {
        !matches!(self.profile().model.provider(), Provider::Anthropic | Provider::Gemini)
    }
}
