//! From an effort to what each provider takes for it. Some take a budget of tokens, which counts toward the reply's limit.

use genai::chat::ReasoningEffort;

use crate::{Effort, Model, Profile, Provider};

/// Anthropic refuses a smaller one.
const LEAST_CLAUDE_BUDGET: u32 = 1_024;

/// What to hand `genai`, which never sends a budget to an OpenAI-compatible server.
pub(super) fn effort(profile: &Profile) -> Option<ReasoningEffort> {
    let provider = profile.model.provider();
    let Some(effort) = profile.tuning.effort else {
        // Given nothing, it would take an effort from the end of the name, and turn `qwen3-max` into `qwen3`.
        return provider.is_openai_compatible().then_some(ReasoningEffort::Budget(0));
    };
    let (level, usual_budget) = match effort {
        Effort::None if provider == Provider::Gemini => return Some(ReasoningEffort::Budget(0)),
        Effort::None => return Some(ReasoningEffort::Zero),
        Effort::Minimal => (ReasoningEffort::Minimal, 1_024),
        Effort::Low => (ReasoningEffort::Low, 1_024),
        Effort::Medium => (ReasoningEffort::Medium, 8_000),
        Effort::High => (ReasoningEffort::High, 24_000),
        Effort::XHigh => (ReasoningEffort::XHigh, 24_000),
        Effort::Max => (ReasoningEffort::Max, 24_000),
    };
    let least = if provider == Provider::Anthropic { LEAST_CLAUDE_BUDGET } else { 1 };
    // A quarter of the limit is left for the answer.
    let room = profile.tuning.max_tokens.map_or(u32::MAX, |limit| (limit.get() / 4 * 3).max(least));
    Some(if takes_budget(&profile.model) { ReasoningEffort::Budget(room.min(usual_budget)) } else { level })
}

pub(crate) fn check(profile: &Profile) -> Result<(), String> {
    let Profile { model, tuning, .. } = profile;
    let thinks = tuning.effort.or(model.effort()).is_some_and(|effort| effort != Effort::None);
    let has_no_room = tuning.max_tokens.is_some_and(|limit| limit.get() <= LEAST_CLAUDE_BUDGET);
    if model.provider() == Provider::Anthropic && takes_budget(model) && thinks && has_no_room {
        return Err(format!(
            "{model} thinks for {LEAST_CLAUDE_BUDGET} tokens or more, so with an effort its token limit must be higher"
        ));
    }
    Ok(())
}

/// Newer models take the effort itself.
fn takes_budget(model: &Model) -> bool {
    let name = model.name_to_send();
    let words: Vec<&str> = name[name.find("claude-").unwrap_or(0)..].split('-').collect();
    // A longer number is a date.
    let number = |index: usize| words.get(index).and_then(|word| word.parse::<u8>().ok()).unwrap_or(0);
    let version = (number(2), number(3));
    match (model.provider(), &words[..]) {
        (Provider::Anthropic, ["claude", "opus", ..]) => version < (4, 5),
        (Provider::Anthropic, ["claude", "sonnet", ..]) => version < (4, 6),
        (Provider::Anthropic, ["claude", "haiku", ..]) => version < (5, 0),
        (Provider::Anthropic, _) => !name.contains("fable") && !name.contains("mythos"),
        (Provider::Gemini, _) => !name.contains("gemini-3") && !name.contains("gemma-4"),
        _ => false,
    }
}
