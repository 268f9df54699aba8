//! A model as a bot's author: it writes, hears what is wrong, and repairs.

use std::time::Duration;

use tiltyard_game::ModelCall;

use crate::client::Question;
use crate::{Error, Models, Profile};

/// What a model is asked to write, and on what terms.
#[derive(Debug, Clone, Copy)]
pub struct Commission<'a> {
    pub brief: &'a str,
    /// How often the faults of a draft go back to the model.
    pub repairs: u32,
    /// The model's time for each draft.
    pub time: Duration,
}

/// The code in one reply, if it held any, and what is wrong with it.
#[derive(Debug, Clone)]
pub struct Draft {
    pub code: Option<String>,
    pub problem: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Work {
    /// The first draft without a problem, or else the last one that held code.
    pub draft: Draft,
    /// How often the model was asked again.
    pub repairs: u32,
    pub calls: Vec<ModelCall>,
}

impl Commission<'_> {
    pub const USUAL_REPAIRS: u32 = 2;
    pub const USUAL_MILLIS: u64 = 1_200_000;
    /// The most bots that one model is asked for.
    pub const MOST_SAMPLES: u32 = 100;

    /// Has a model write until `review`, which is given each finished reply, finds no problem.
    pub fn place<E: From<Error>>(
        &self,
        models: &Models,
        profile: &Profile,
        mut review: impl FnMut(&str) -> Result<Draft, E>,
    ) -> Result<Work, E> {
        let mut work = Work { draft: Draft { code: None, problem: None }, repairs: 0, calls: Vec::new() };
        loop {
            let system = models.system_prompt(profile, "");
            let question = Question { system, ..Question::plain(self.prompt(&work), self.time) };
            let answer = models.ask(profile, &question)?;
            let draft = match answer.finished() {
                Ok(text) => review(text)?,
                Err(problem) => Draft { code: None, problem: Some(problem) },
            };
            work.calls.push(answer.record(&profile.model, question, draft.problem.clone()));
            if draft.code.is_some() || work.draft.code.is_none() {
                work.draft = draft;
            }
            if work.draft.problem.is_none() || work.repairs == self.repairs {
                return Ok(work);
            }
            work.repairs += 1;
        }
    }

    /// The brief, and after the first draft only the latest code, so that repairs do not make the prompt grow.
    fn prompt(&self, work: &Work) -> String {
        let mut prompt = self.brief.to_owned();
        let Some(last_problem) = work.calls.last().and_then(|call| call.error.as_ref()) else { return prompt };
        prompt += &format!("\n\n# Repair {} of at most {}\n\n", work.repairs, self.repairs);
        if let Draft { code: Some(code), problem: Some(problem) } = &work.draft {
            prompt += &format!("You wrote:\n\n{}\n\nIt failed its check:\n\n{problem}\n\n", fenced(code));
        }
        if work.draft.code.is_none() || work.draft.problem.as_ref() != Some(last_problem) {
            prompt += &format!("Your last reply could not be used: {last_problem}.\n\n");
        }
        prompt + "Reply with the whole corrected file, in one code block."
    }
}

/// JavaScript in a block of Markdown that nothing in it can close.
pub fn fenced(code: &str) -> String {
    let fence = "`".repeat(code.split(|c| c != '`').map(str::len).fold(2, usize::max) + 1);
    format!("{fence}js\n{}\n{fence}", code.trim_end())
}
