//! A model writes a bot, and the faults that its check finds go back to it.

use std::sync::Arc;

use tiltyard_catalog::GameKind;
use tiltyard_game::{Abort, Json};
use tiltyard_llm::{Commission, Draft, Profile, Work};

use crate::{Bot, Check, Host, paste};

pub struct Written {
    pub work: Work,
    /// Whether its last draft can play, whatever else it gets wrong.
    pub loads: bool,
}

impl Host {
    /// Faults call the bot `file_name`.
    pub fn commission(
        &self,
        game: &dyn GameKind,
        options: &Json,
        file_name: &str,
        author: &Profile,
        commission: Commission,
    ) -> Result<Written, Abort> {
        let mut loads = false;
        let review = |reply: &str| {
            let read = |code: String| {
                Ok((Bot::from_bytes(file_name, code.as_bytes()).map_err(|error| error.to_string())?, code))
            };
            let (bot, code) = match paste::bot_in(reply).and_then(read) {
                Ok(found) => found,
                Err(problem) => return Ok::<_, Abort>(Draft { code: None, problem: Some(problem) }),
            };
            let check = self.check_with(game, &Arc::new(bot), options);
            // The signal that stopped the host may have reached the bot's process too.
            let check = if self.is_stopped() { Err(Abort::Stop("interrupted".into())) } else { check }?;
            loads = check.loaded();
            Ok(Draft { code: Some(code), problem: faults(&check) })
        };
        let work = commission.place(self.models(), author, review)?;
        Ok(Written { work, loads })
    }
}

/// Each different fault, so that one repair can mend them all.
fn faults(check: &Check) -> Option<String> {
    let mut lines = vec![check.problem()?];
    for item in check.items.iter().filter(|item| !item.passed) {
        let message = item.message.as_deref().unwrap_or_default();
        if !lines.iter().any(|line| line.contains(message)) {
            lines.push(format!("{}: {message}", item.name));
        }
    }
    Some(lines.join("\n"))
}
