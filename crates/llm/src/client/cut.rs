//! Noticing that a server cuts prompts short without an error, as Ollama does.
//!
//! Nobody here knows the model's tokenizer, so a count of tokens can only raise a suspicion. It is settled by sending
//! the prompt again with some padding: a server that reads all of it counts the padding too.

use super::Question;
use crate::Provider;

const PADDING_WORDS: u64 = 64;

/// What a server has reported so far.
#[derive(Default)]
pub(super) struct PromptSizes {
    /// The most tokens, and the bytes of the first prompt that had them.
    most: (u64, usize),
    /// Prompts of up to this many bytes are known to arrive whole.
    whole_bytes: usize,
}

impl PromptSizes {
    pub fn is_suspect(&mut self, question: &Question, tokens: u64) -> bool {
        let bytes = question.bytes();
        // Every tokenizer makes at least one token of a word.
        let is_too_few = || tokens < words(&question.system) + words(&question.prompt);
        let is_a_context_size = (11..20).any(|power| ((1 << power) - 8..=(1 << power) + 4).contains(&tokens));
        let has_stopped_growing = tokens == self.most.0 && bytes > self.most.1 + 64;
        if tokens > self.most.0 {
            self.most = (tokens, bytes);
        }
        bytes > self.whole_bytes && (is_a_context_size || has_stopped_growing || is_too_few())
    }

    /// Takes the counts for `question` and for its [`padded`] form.
    pub fn was_whole(&mut self, question: &Question, tokens: u64, padded_tokens: u64) -> bool {
        let is_whole = padded_tokens >= tokens + PADDING_WORDS / 2;
        if is_whole {
            self.whole_bytes = self.whole_bytes.max(question.bytes());
        }
        is_whole
    }
}

/// The padding comes first, so that a server that leaves cached tokens out of its count finds none.
pub(super) fn padded(question: &Question) -> Question {
    let padding: Vec<String> = (0..PADDING_WORDS).map(|number| number.to_string()).collect();
    Question { system: format!("{}\n\n{}", padding.join(" "), question.system).into(), ..question.clone() }
}

pub(super) fn mend(provider: Provider) -> &'static str {
    match provider {
        Provider::Ollama => "restart Ollama with OLLAMA_CONTEXT_LENGTH=16384 or more",
        Provider::LlamaCpp => "restart it with --ctx-size 16384 or more",
        _ => "give it a context of 16384 tokens or more (in Ollama, with OLLAMA_CONTEXT_LENGTH)",
    }
}

fn words(text: &str) -> u64 {
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).count() as u64
}
