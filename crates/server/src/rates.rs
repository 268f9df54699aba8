//! How often clients may ask.

use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::Arc;

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tiltyard_store::AgentId;

use crate::error::{ApiError, ApiResult, Code};
use crate::metrics::Metrics;
use crate::{Settings, limits};

pub(crate) struct Rates {
    messages: DefaultKeyedRateLimiter<AgentId>,
    uploads: DefaultKeyedRateLimiter<AgentId>,
    trials: DefaultKeyedRateLimiter<AgentId>,
    returns: DefaultKeyedRateLimiter<AgentId>,
    requests: DefaultKeyedRateLimiter<IpAddr>,
    registrations: DefaultKeyedRateLimiter<IpAddr>,
    registrations_per_hour: NonZeroU32,
    spares_loopback: bool,
    metrics: Arc<Metrics>,
}

impl Rates {
    pub fn new(settings: &Settings, metrics: Arc<Metrics>) -> Self {
        let registrations_per_hour = settings.registration_limit();
        let count = |count| NonZeroU32::new(count).expect("no limit is zero");
        let per_second = |rate, burst| Quota::per_second(count(rate)).allow_burst(count(burst));
        Self {
            messages: RateLimiter::keyed(per_second(limits::MESSAGES_PER_SECOND, limits::MESSAGE_BURST)),
            uploads: RateLimiter::keyed(Quota::per_minute(count(limits::UPLOADS_PER_MINUTE))),
            trials: RateLimiter::keyed(Quota::per_minute(count(limits::TRIALS_PER_MINUTE))),
            returns: RateLimiter::keyed(
                Quota::per_minute(count(limits::RETURNS_PER_MINUTE)).allow_burst(count(limits::RETURN_BURST)),
            ),
            requests: RateLimiter::keyed(per_second(limits::REQUESTS_PER_SECOND, limits::REQUEST_BURST)),
            registrations: RateLimiter::keyed(Quota::per_hour(registrations_per_hour)),
            registrations_per_hour,
            spares_loopback: !settings.may_be_proxied(),
            metrics,
        }
    }

    pub fn message(&self, agent: AgentId) -> ApiResult<()> {
        self.verdict(self.messages.check_key(&agent).is_ok(), limits::MESSAGES_PER_SECOND, "messages a second")
    }

    pub fn upload(&self, agent: AgentId) -> ApiResult<()> {
        self.verdict(self.uploads.check_key(&agent).is_ok(), limits::UPLOADS_PER_MINUTE, "uploads a minute")
    }

    pub fn trial(&self, agent: AgentId) -> ApiResult<()> {
        self.verdict(self.trials.check_key(&agent).is_ok(), limits::TRIALS_PER_MINUTE, "trials a minute")
    }

    /// Whether the agent's hosted bot may go back to its queue now.
    pub fn may_return(&self, agent: AgentId) -> bool {
        self.returns.check_key(&agent).is_ok()
    }

    pub fn request(&self, address: IpAddr) -> ApiResult<()> {
        let is_spared = self.spares_loopback && address.is_loopback();
        let allowed = is_spared || self.requests.check_key(&subscriber(address)).is_ok();
        self.verdict(allowed, limits::REQUESTS_PER_SECOND, "requests a second from one address")
    }

    pub fn registration(&self, address: IpAddr) -> ApiResult<()> {
        let allowed = self.registrations.check_key(&subscriber(address)).is_ok();
        self.verdict(allowed, self.registrations_per_hour.get(), "registrations an hour from one address")
    }

    /// Forgets whoever has its whole allowance back.
    pub fn sweep(&self) {
        self.messages.retain_recent();
        self.uploads.retain_recent();
        self.trials.retain_recent();
        self.returns.retain_recent();
        self.requests.retain_recent();
        self.registrations.retain_recent();
    }

    fn verdict(&self, allowed: bool, limit: u32, unit: &str) -> ApiResult<()> {
        if allowed {
            return Ok(());
        }
        self.metrics.rate_limited.add(1);
        Err(ApiError::new(Code::RateLimited, format!("the limit is {limit} {unit}; wait, and try again")))
    }
}

/// What an address is counted as. One IPv6 subscriber has a whole /64.
pub(crate) fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_in_one_ipv6_block_share_an_allowance() {
        let settings = Settings { registrations_per_hour: Some(NonZeroU32::MIN), ..Settings::new("data") };
        let rates = Rates::new(&settings, Arc::default());
        let allowed = ["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1", "192.0.2.1", "::ffff:192.0.2.1"]
            .map(|address| rates.registration(address.parse().unwrap()).is_ok());
        assert_eq!(allowed, [true, false, true, true, false]);
    }

    #[test]
    fn loopback_has_a_rate_once_a_proxy_may_stand_behind_it() {
        let is_ever_refused = |public_hosts| {
            let rates = Rates::new(&Settings { public_hosts, ..Settings::new("data") }, Arc::default());
            (0..100 * limits::REQUEST_BURST).any(|_| rates.request([127, 0, 0, 1].into()).is_err())
        };
        assert!(is_ever_refused(vec!["arena.test".into()]) && !is_ever_refused(Vec::new()));
    }
}
