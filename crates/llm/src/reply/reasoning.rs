//! The markers that open models put around their reasoning.

use std::ops::Range;

/// Those that are not tags, each with what ends it.
const MARKERS: [(&str, &str); 11] = [
    // Harmony. Some servers strip its special tokens, and leave the channels' names.
    ("<|channel|>analysis", "<|channel|>final"),
    ("<|channel|>analysis", "<|channel|>commentary to="),
    ("<|channel|>analysis", "assistantfinal"),
    // Gemma
    ("<|channel>thought", "<channel|>"),
    ("<unused94>", "<unused95>"),
    // Kimi, Mistral, Cohere, Apertus, OpenThinker and Apriel
    ("◁think▷", "◁/think▷"),
    ("[think]", "[/think]"),
    ("<|start_thinking|>", "<|end_thinking|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("here are my reasoning steps:", "[begin final response]"),
];
/// A tag holds reasoning if its name has one of these, as `<think>` and `<seed:think>` do.
const TAG_WORDS: [&str; 7] = ["think", "thought", "reasoning", "reflect", "scratchpad", "analysis", "draft"];
const MAX_TAG_BYTES: usize = 40;

pub(super) enum Marker {
    /// The length of a whole block.
    Block(usize),
    Unclosed(String),
    /// The length of an end without a start. The chat template opened the block, so all that came before is reasoning.
    End(usize),
}

/// The marker at the start of lower-case `text`, if there is one.
pub(super) fn marker(text: &str) -> Option<Marker> {
    if !text.starts_with(['<', '[', '◁', 'a', 'h']) {
        return None;
    }
    let block = |start: &str, end: Option<Range<usize>>| {
        Some(end.map_or_else(|| Marker::Unclosed(start.to_owned()), |end| Marker::Block(end.end)))
    };
    let find = |end: &str| text.find(end).map(|at| at..at + end.len());
    if let Some((start, _)) = MARKERS.iter().find(|(start, _)| text.starts_with(start)) {
        return block(start, MARKERS.iter().filter(|(other, _)| other == start).find_map(|(_, end)| find(end)));
    }
    if let Some((_, end)) = MARKERS.iter().find(|(_, end)| text.starts_with(end)) {
        return Some(Marker::End(end.len()));
    }
    let tag = &text[..=text.strip_prefix('<')?.bytes().take(MAX_TAG_BYTES).position(|byte| byte == b'>')? + 1];
    let name = tag[1..tag.len() - 1].trim_start_matches('/');
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":_-".contains(&byte));
    if !is_name || !TAG_WORDS.iter().any(|word| name.contains(word)) {
        return None;
    }
    if tag.starts_with("</") { Some(Marker::End(tag.len())) } else { block(tag, find(&format!("</{name}>"))) }
}

pub(super) fn never_closed(start: &str) -> String {
    format!("the reply never closes its {start}, so it has no final answer")
}

/// A reply that may hold code, without its reasoning. A marker beside a quote is a part of the code.
pub fn without_reasoning(reply: &str) -> Result<String, String> {
    let lower = reply.to_ascii_lowercase();
    let (mut kept, mut at, mut passed_over) = (String::new(), 0, 0);
    while let Some(next) = reply[at..].chars().next() {
        let is_quoted =
            |length: usize| reply[..at].ends_with(['"', '\'']) && reply[at + length..].starts_with(['"', '\'']);
        let opens_string = reply[..at].ends_with(['"', '\'', '/']);
        // Each marker that is passed over may have cost a pass over the rest.
        match (passed_over < super::MAX_BROKEN_VALUES).then(|| marker(&lower[at..])).flatten() {
            Some(Marker::Block(length)) if !opens_string => at += length,
            Some(Marker::End(length)) if !is_quoted(length) => (kept, at) = (String::new(), at + length),
            Some(Marker::Unclosed(start)) if kept.trim().is_empty() => return Err(never_closed(&start)),
            other => {
                passed_over += usize::from(other.is_some());
                kept.push(next);
                at += next.len_utf8();
            }
        }
    }
    let answer = kept.trim_start().trim_start_matches("<|message|>");
    Ok(answer.trim_end().trim_end_matches("<|return|>").trim_end_matches("<|end|>").to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_is_cut_from_around_code() {
        for reply in [
            " <think>```a```</think>b",
            "a```</thinking>b",
            "Sure: ◁think▷a◁/think▷</think>b<seed:think>a</seed:think>",
            "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>b<|return|>",
            "<|channel>thought\na<channel|>b",
        ] {
            assert_eq!(without_reasoning(reply).as_deref(), Ok("b"), "{reply}");
        }
        for code in ["x = ['<think>', '</think>']", "/** @type {Array<Thought>} */ x", "x = /<think>.*<\\/think>/"] {
            assert_eq!(without_reasoning(code).as_deref(), Ok(code));
        }
        assert!(without_reasoning("<think>```a```").is_err());
    }
}
