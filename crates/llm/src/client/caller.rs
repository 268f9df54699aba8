//! Getting one answer from one model, through queues, rate limits, server errors and missing features.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::budget::Budget;
use super::failure::{Cause, Failure, MAX_RETRY_AFTER};
use super::link::Link;
use super::request::Features;
use super::{Answer, Ending, Question, lock};
use crate::{Error, Settings};

const MAX_BACKOFF: Duration = Duration::from_secs(60);
/// A wrong address should fail in a second or two.
const PROBE_RETRIES: u32 = 2;
pub(super) const LEAST_PROBE_TIME: Duration = Duration::from_secs(10);
const BRIEF_TOKENS: NonZeroU32 = NonZeroU32::new(16).unwrap();
/// Enough for a server to read the largest open models from a slow disk.
const LOADING_TIME: Duration = Duration::from_secs(30 * 60);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Play,
    /// A question that tests the server. A spent budget does not hold it back.
    Probe,
}

pub(super) struct Caller {
    pub link: Link,
    /// One permit for each call that may be under way at the server, whichever model it is for.
    slots: Arc<Semaphore>,
    settings: Arc<Settings>,
    budget: Arc<Budget>,
    features: Mutex<Features>,
    answers: AtomicU64,
    /// The output tokens and the time of the answers so far.
    pace: Mutex<(u64, Duration)>,
    /// A `Retry-After` holds back every call to the model, not only the one that received it.
    resume_at: Mutex<Instant>,
}

impl Caller {
    pub fn new(link: Link, slots: Arc<Semaphore>, settings: Arc<Settings>, budget: Arc<Budget>) -> Self {
        let features = Features::to_try_first(&link.profile, settings.structured_output).into();
        let (answers, pace) = Default::default();
        Self { link, slots, settings, budget, features, answers, pace, resume_at: Mutex::new(Instant::now()) }
    }

    /// What the server has been found to take.
    pub fn features(&self) -> Features {
        *lock(&self.features)
    }

    /// Repeats a call until the provider answers or the retries run out.
    pub async fn persist(&self, question: &Question, purpose: Purpose) -> Result<Answer, Error> {
        let (model, started, loading) = (&self.link.profile.model, Instant::now(), Once::new());
        let mut features = self.features();
        features.schema &= question.schema.is_some();
        let (mut schema_refusal, mut retries, mut answers_before) = (None, 0, self.answers.load(Relaxed));
        loop {
            let failure = match self.call(question, purpose, features).await? {
                Ok(answer) => {
                    // Once the probe has got through with a schema, one vague refusal is no reason to do without for good.
                    let is_telling = |detail: &String| {
                        let detail = detail.to_lowercase();
                        purpose == Purpose::Probe
                            || ["schema", "format", "grammar"].iter().any(|word| detail.contains(word))
                    };
                    self.keep(features, schema_refusal.filter(is_telling));
                    return Ok(answer);
                }
                Err(failure) => failure,
            };
            if let Some(others) = features.after(&failure, model.provider()) {
                schema_refusal = schema_refusal.or((features.schema && !others.schema).then_some(failure.detail));
                features = others;
                continue;
            }
            if failure.cause == Cause::Loading && started.elapsed() < LOADING_TIME {
                loading.call_once(|| tracing::info!("{model}: waiting for {} to load the model", self.link.url));
                sleep(self.settings.backoff).await;
                continue;
            }
            // While other calls get through, a rate limit is a queue and no outage.
            let answers = self.answers.load(Relaxed);
            if failure.cause == Cause::RateLimit && std::mem::replace(&mut answers_before, answers) != answers {
                retries = 0;
            }
            let Some(pause) = self.pause(&failure, retries, purpose) else { return Err(self.error(failure)) };
            tracing::info!("{model}: {}; trying again in {:.1} s", failure.detail, pause.as_secs_f64());
            sleep(pause).await;
            retries += 1;
        }
    }

    /// One call. The model's time starts only once the call has its slot.
    async fn call(
        &self,
        question: &Question,
        purpose: Purpose,
        features: Features,
    ) -> Result<Result<Answer, Failure>, Error> {
        let _slot = self.slot().await;
        let (mut reserved, mut patience) = (0, question.time);
        if purpose == Purpose::Play {
            reserved = question.estimated_tokens();
            patience += question.time.clamp(*self.settings.grace.start(), *self.settings.grace.end());
            self.budget.reserve(reserved)?;
        }
        let started = Instant::now();
        let result = match timeout(patience, self.link.call(question, features)).await {
            Ok(Err(failure)) if failure.cause == Cause::Filtered && purpose == Purpose::Play => {
                Ok(Answer::empty(Ending::Filtered, question, started.elapsed()))
            }
            Ok(result) => result.map(|answer| self.received(answer, question)),
            Err(_) => Ok(self.unanswered(question, patience)),
        };
        let is_given_up = started.elapsed() >= patience;
        if is_given_up && purpose == Purpose::Play {
            self.wait_until_free(question.time, features).await;
        }
        let used =
            result.as_ref().map_or_else(|failure| failure.tokens, |answer| answer.input_tokens + answer.output_tokens);
        self.budget.settle(reserved, used);
        Ok(result)
    }

    /// A server may go on with a call that was given up on, and the next caller must not be charged for that. So the
    /// slot is kept until a trivial question gets through.
    async fn wait_until_free(&self, time: Duration, features: Features) {
        let question = Question { max_tokens: self.brief_limit(), ..Question::trivial(time.max(LEAST_PROBE_TIME)) };
        if let Ok(Ok(_)) = timeout(question.time, self.link.call(&question, features)).await {
            self.answers.fetch_add(1, Relaxed);
        }
    }

    /// For a call whose words do not matter. Anthropic's and Google's limits must stay above the budget for thinking.
    pub fn brief_limit(&self) -> Option<NonZeroU32> {
        self.link.profile.model.provider().is_openai_compatible().then_some(BRIEF_TOKENS)
    }

    /// How many calls have been answered, late or not.
    pub fn answers(&self) -> u64 {
        self.answers.load(Relaxed)
    }

    fn received(&self, answer: Answer, question: &Question) -> Answer {
        self.answers.fetch_add(1, Relaxed);
        let (tokens, time) = &mut *lock(&self.pace);
        (*tokens, *time) = (*tokens + answer.output_tokens, *time + answer.time);
        if answer.time > question.time { Answer { ending: Ending::Late, ..answer } } else { answer }
    }

    /// A call that was given up on is paid for too. Its tokens are taken to have come at the model's usual pace.
    pub fn unanswered(&self, question: &Question, waited: Duration) -> Answer {
        let (tokens, time) = *lock(&self.pace);
        let written = (tokens as f64 * waited.div_duration_f64(time)) as u64;
        let limit = self.link.profile.tuning.max_tokens.map_or(u32::MAX, u32::from);
        Answer { output_tokens: written.min(limit.into()), ..Answer::empty(Ending::Late, question, waited) }
    }

    async fn slot(&self) -> Option<SemaphorePermit<'_>> {
        loop {
            let slot = self.slots.acquire().await.ok();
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
            Cause::Unavailable if purpose == Purpose::Probe => self.settings.retries.min(PROBE_RETRIES),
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

    /// Remembers the features that got an answer.
    fn keep(&self, worked: Features, schema_refusal: Option<String>) {
        let mut kept = lock(&self.features);
        if let Some(detail) = schema_refusal.as_ref().filter(|_| kept.schema) {
            let model = &self.link.profile.model;
            tracing::warn!("{model} takes no JSON schema, so it is asked in words alone ({detail})");
        }
        *kept = Features { schema: kept.schema && schema_refusal.is_none(), ..worked };
    }

    pub fn error(&self, Failure { cause, detail, .. }: Failure) -> Error {
        let model = self.link.profile.model.clone();
        match cause {
            Cause::WrongKey => Error::WrongKey { model, mend: self.link.key.mend(), detail },
            Cause::UnknownModel | Cause::NeedsResponses => Error::UnknownModel { model, detail },
            Cause::NoCredit => Error::NoCredit { model, detail },
            Cause::BadRequest | Cause::Filtered => Error::BadRequest { model, detail },
            Cause::RateLimit | Cause::Unavailable | Cause::Loading | Cause::NoStream => Error::Outage { model, detail },
        }
    }
}
