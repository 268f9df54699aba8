//! One model at one server. It tells the set-up's faults from the model's, so that only the model's are scored.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::OnceCell;
use tokio::time::timeout_at;

use super::caller::{Caller, LEAST_PROBE_TIME, Purpose};
use super::cut::{self, PromptSizes};
use super::failure::{Cause, Failure};
use super::{Answer, Ending, Question, lock};
use crate::{Error, Profile};

/// Long enough for a server that loads a model when it is first asked.
const FIRST_PROBE_TIME: Duration = Duration::from_secs(180);
const MOST_PROBE_TIME: Duration = Duration::from_secs(60);
/// Small models may ramble without a limit.
const PROBE_TOKENS: NonZeroU32 = NonZeroU32::new(1024).unwrap();
/// So many replies in a row without content, before any with, show a fault of the server.
const MOST_WITHOUT_CONTENT: usize = 3;
/// A model that says nothing uses no more tokens than this.
const SILENCE_TOKENS: u64 = 8;

/// It has each kind of part that a game's schema has.
static PROBE_SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let word = json!({"type": "string", "enum": ["OK"]});
    let word = json!({"anyOf": [word, {"type": "null"}]});
    json!({"type": "object", "properties": {"word": word}, "required": ["word"], "additionalProperties": false})
});

/// What the first probe found.
#[derive(Clone)]
pub(super) struct Findings {
    pub answered_by: Option<String>,
    pub takes_schemas: bool,
    input_tokens: u64,
    /// A server whose reasoning parser does not fit its model files every answer as reasoning.
    answers_as_reasoning: bool,
}

pub(super) struct Route {
    pub caller: Caller,
    findings: OnceCell<Result<Findings, Error>>,
    sizes: Mutex<PromptSizes>,
    /// The other models that have answered single calls.
    stand_ins: Mutex<HashSet<String>>,
    has_sent_content: AtomicBool,
}

impl Route {
    pub fn new(caller: Caller) -> Self {
        let (findings, sizes, stand_ins, has_sent_content) = Default::default();
        Self { caller, findings, sizes, stand_ins, has_sent_content }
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
            let Answer { text, reasoning, ending, answered_by, input_tokens, .. } =
                self.probe(FIRST_PROBE_TIME).await?;
            let model = &self.profile().model;
            let answers_as_reasoning = ending == Ending::Complete
                && text.trim().is_empty()
                && !reasoning.is_empty()
                && model.provider().is_openai_compatible();
            if answers_as_reasoning {
                tracing::warn!("{model} sends its answers as reasoning, so they are read from there");
            }
            let (answered_by, takes_schemas) =
                (answered_by.filter(|_| !model.is_router()), self.caller.features().schema);
            Ok(Findings { answered_by, takes_schemas, input_tokens, answers_as_reasoning })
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
        let answers_before = self.caller.answers();
        let answer = self.ask_for_content(question, &findings).await?;
        // A slow model and a hung provider look alike. Only the first is the model's loss.
        if answer.ending == Ending::Late && self.caller.answers() == answers_before {
            self.probe(question.time.clamp(LEAST_PROBE_TIME, MOST_PROBE_TIME)).await?;
        }
        // A server that gave the probe the same count is not counting.
        if answer.is_input_counted && answer.input_tokens != findings.input_tokens {
            self.require_whole_prompt(question, answer.input_tokens).await?;
        }
        if let Some((before, now)) = findings.answered_by.zip(answer.answered_by.clone()) {
            self.require_same_model(before, now).await?;
        }
        Ok(answer)
    }

    /// Until a server has shown that it can send a move as content, a reply without any is not held against the model.
    async fn ask_for_content(&self, question: &Question, findings: &Findings) -> Result<Answer, Error> {
        for _ in 0..MOST_WITHOUT_CONTENT {
            let mut answer = self.caller.persist(question, Purpose::Play).await?;
            let is_empty = answer.text.trim().is_empty();
            let has_sent_content = self.has_sent_content.fetch_or(!is_empty, Relaxed);
            let has_written = !answer.reasoning.is_empty() || answer.output_tokens > SILENCE_TOKENS;
            if !is_empty || has_sent_content || !has_written || answer.ending != Ending::Complete {
                return Ok(answer);
            }
            if findings.answers_as_reasoning {
                answer.text = std::mem::take(&mut answer.reasoning);
                return Ok(answer);
            }
        }
        Err(Error::NoContent(self.profile().model.clone()))
    }

    /// Any answer will do. It is asked for as moves are, so that it meets whatever they would.
    async fn probe(&self, time: Duration) -> Result<Answer, Error> {
        let is_unlimited = self.profile().has_own_server() && self.profile().tuning.max_tokens.is_none();
        let question = Question {
            schema: Some(&PROBE_SCHEMA),
            max_tokens: self.caller.brief_limit().filter(|_| is_unlimited).map(|_| PROBE_TOKENS),
            ..Question::trivial(time)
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
        let max_tokens = self.caller.brief_limit();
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
}
