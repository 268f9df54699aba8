//! Getting one answer from one model, through rate limits, server errors and missing features.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use tokio::sync::OnceCell;
use tokio::time::{Instant, sleep, sleep_until, timeout, timeout_at};

use super::budget::Budget;
use super::failure::{Cause, Failure};
use super::link::Link;
use super::{Answer, Ending, Question, lock};
use crate::{Error, Model, Provider, Settings};

const MAX_BACKOFF: Duration = Duration::from_secs(60);
/// A provider that asks for a longer wait than this is as good as down.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(300);
/// Long enough for a server to load a large model from disk.
const PREFLIGHT_TIME: Duration = Duration::from_secs(180);
/// A wrong address should fail in a second or two.
const PREFLIGHT_RETRIES: u32 = 2;
const PROBE_TIME: std::ops::RangeInclusive<Duration> = Duration::from_secs(10)..=Duration::from_secs(60);
const PROBE_HOLDS_FOR: Duration = Duration::from_secs(30);
const PROBE_TOKENS: NonZeroU32 = NonZeroU32::new(1024).unwrap();

/// One model, and what the run has learnt about it.
pub(super) struct Route {
    model: Model,
    link: Arc<Link>,
    settings: Arc<Settings>,
    budget: Arc<Budget>,
    preflight: OnceCell<Result<(), Error>>,
    refuses_schemas: AtomicBool,
    answers: AtomicU64,
    /// A `Retry-After` holds back every call to the model, not only the one that received it.
    resume_at: Mutex<Instant>,
    last_probe: Mutex<Option<Instant>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Play,
    /// A trivial question that shows whether the provider works.
    Probe,
}

impl Route {
    pub fn new(model: Model, link: Arc<Link>, settings: Arc<Settings>, budget: Arc<Budget>) -> Self {
        Self {
            model,
            link,
            settings,
            budget,
            preflight: OnceCell::new(),
            refuses_schemas: AtomicBool::new(false),
            answers: AtomicU64::new(0),
            resume_at: Mutex::new(Instant::now()),
            last_probe: Mutex::new(None),
        }
    }

    pub async fn preflight(&self) -> Result<(), Error> {
        self.preflight.get_or_init(|| self.probe(PREFLIGHT_TIME)).await.clone()
    }

    pub async fn ask(&self, question: &Question) -> Result<Answer, Error> {
        let asking = self.persist(question, Purpose::Play);
        if let Some(until) = question.until {
            let late = |_| Ok(Answer::empty(Ending::Late, question, question.time));
            return timeout_at(until.into(), asking).await.unwrap_or_else(late);
        }
        let answer = asking.await?;
        // A slow model and a hung provider look alike. Only the first is the model's loss.
        let just_probed = lock(&self.last_probe).is_some_and(|probe| probe.elapsed() < PROBE_HOLDS_FOR);
        if answer.ending == Ending::Late && !just_probed {
            self.probe(question.time.clamp(*PROBE_TIME.start(), *PROBE_TIME.end())).await?;
            *lock(&self.last_probe) = Some(Instant::now());
        }
        Ok(answer)
    }

    async fn probe(&self, time: Duration) -> Result<(), Error> {
        let question = Question::plain("Reply with the single word OK.".to_owned(), time);
        if self.persist(&question, Purpose::Probe).await?.ending == Ending::Late {
            let detail = format!("no answer to a one-word question in {} s", time.as_secs());
            return Err(self.error(Failure::new(Cause::Unavailable, detail)));
        }
        Ok(())
    }

    /// Repeats a call until the provider answers or the retries run out.
    async fn persist(&self, question: &Question, purpose: Purpose) -> Result<Answer, Error> {
        let mut with_schema =
            question.schema.is_some() && self.settings.structured_output && !self.refuses_schemas.load(Relaxed);
        let mut schema_refusal = None;
        let mut retries = 0;
        let mut answers_before = self.answers.load(Relaxed);
        loop {
            let failure = match self.call(question, purpose, with_schema).await? {
                Ok(answer) => {
                    schema_refusal.inspect(|detail: &String| self.give_up_schemas(detail));
                    return Ok(answer);
                }
                Err(failure) => failure,
            };
            if failure.cause == Cause::BadRequest && with_schema {
                (with_schema, schema_refusal) = (false, Some(failure.detail));
                continue;
            }
            // While other calls get through, a rate limit is a queue and no outage.
            let answers = self.answers.load(Relaxed);
            if failure.cause == Cause::RateLimit && std::mem::replace(&mut answers_before, answers) != answers {
                retries = 0;
            }
            let Some(pause) = self.pause(&failure, retries, purpose) else { return Err(self.error(failure)) };
            tracing::info!("{}: {}; trying again in {:.1} s", self.model, failure.detail, pause.as_secs_f64());
            sleep(pause).await;
            retries += 1;
        }
    }

    /// One call. The model's time starts only once the call has its slot.
    async fn call(
        &self,
        question: &Question,
        purpose: Purpose,
        with_schema: bool,
    ) -> Result<Result<Answer, Failure>, Error> {
        let _slot = self.slot().await;
        let reserved = if purpose == Purpose::Play { question.estimated_tokens() } else { 0 };
        if purpose == Purpose::Play {
            self.budget.reserve(reserved)?;
        }
        let max_tokens = self.settings.max_reply_tokens.or(self.probe_tokens().filter(|_| purpose == Purpose::Probe));
        let schema = question.schema.filter(|_| with_schema);
        let result = match timeout(question.time, self.link.call(&self.model, question, schema, max_tokens)).await {
            Ok(result) => result.inspect(|_| _ = self.answers.fetch_add(1, Relaxed)),
            Err(_) => Ok(Answer::empty(Ending::Late, question, question.time)),
        };
        self.budget.settle(reserved, result.as_ref().map_or(0, |answer| answer.input_tokens + answer.output_tokens));
        Ok(result)
    }

    /// Small models may ramble without a limit. Hosted ones may refuse a limit below their budget for thinking.
    fn probe_tokens(&self) -> Option<NonZeroU32> {
        let provider = self.model.provider();
        let is_own_server = provider == Provider::OpenAi && self.settings.base_urls.get(provider).is_some();
        (provider.is_self_hosted() || is_own_server).then_some(PROBE_TOKENS)
    }

    async fn slot(&self) -> Option<tokio::sync::SemaphorePermit<'_>> {
        loop {
            let slot = self.link.slots.acquire().await.ok();
            let resume_at = *lock(&self.resume_at);
            if resume_at <= Instant::now() {
                return slot;
            }
            drop(slot);
            sleep_until(resume_at).await;
        }
    }

    /// How long to wait before the next try, or `None` to give up.
    fn pause(&self, failure: &Failure, retries: u32, purpose: Purpose) -> Option<Duration> {
        let limit = match failure.cause {
            Cause::Unavailable if purpose == Purpose::Probe => self.settings.retries.min(PREFLIGHT_RETRIES),
            Cause::Unavailable | Cause::RateLimit => self.settings.retries,
            _ => 0,
        };
        let asked = failure.retry_after.unwrap_or_default();
        if retries >= limit || asked > MAX_RETRY_AFTER {
            return None;
        }
        let mut resume_at = lock(&self.resume_at);
        *resume_at = (Instant::now() + asked).max(*resume_at);
        let doubling = ExponentialBuilder::new().with_min_delay(self.settings.backoff).with_max_delay(MAX_BACKOFF);
        // With jitter, games that failed together do not return together.
        let backoff = doubling.with_jitter().without_max_times().build().nth(retries as usize)?;
        Some(backoff.max(asked))
    }

    fn give_up_schemas(&self, detail: &str) {
        if !self.refuses_schemas.swap(true, Relaxed) {
            tracing::warn!("{} takes no JSON schema, so it is asked in words alone ({detail})", self.model);
        }
    }

    fn error(&self, Failure { cause, detail, .. }: Failure) -> Error {
        let model = self.model.clone();
        match cause {
            Cause::WrongKey => Error::WrongKey { model, detail },
            Cause::UnknownModel => Error::UnknownModel { model, detail },
            Cause::NoCredit => Error::NoCredit { model, detail },
            Cause::BadRequest | Cause::Filtered => Error::BadRequest { model, detail },
            Cause::RateLimit | Cause::Unavailable => Error::Outage { model, detail },
        }
    }
}
