//! The tokens that a run may still spend.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::Error;

#[derive(Default)]
pub(super) struct Budget {
    limit: Option<u64>,
    /// Tokens spent, plus the prompts of the calls under way.
    taken: AtomicU64,
    refused: AtomicBool,
    closed: AtomicBool,
}

impl Budget {
    pub fn new(limit: Option<u64>) -> Self {
        Self { limit, ..Self::default() }
    }

    /// Takes a prompt's tokens before its call starts, so that calls side by side cannot all count on the same rest.
    pub fn reserve(&self, tokens: u64) -> Result<(), Error> {
        if self.closed.load(Relaxed) {
            return Err(Error::Interrupted);
        }
        let limit = self.limit.unwrap_or(u64::MAX);
        let take = |taken: u64| (taken < limit && !self.is_spent()).then(|| taken + tokens);
        self.taken.fetch_update(Relaxed, Relaxed, take).map(drop).map_err(|_| {
            self.refused.store(true, Relaxed);
            Error::BudgetSpent(limit)
        })
    }

    /// Replaces a reservation with what the call really used.
    pub fn settle(&self, reserved: u64, used: u64) {
        self.taken.fetch_add(used, Relaxed);
        self.taken.fetch_sub(reserved, Relaxed);
    }

    pub fn close(&self) {
        self.closed.store(true, Relaxed);
    }

    pub fn is_spent(&self) -> bool {
        self.refused.load(Relaxed)
    }
}
