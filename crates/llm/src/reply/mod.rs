//! Finding the answer in a reply: among prose and code fences, after the reasoning, and after any drafts.

mod lenient;

use tiltyard_game::prompt::Found;

const REASONING_TAGS: [(&str, &str); 9] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<reflection>", "</reflection>"),
    ("<scratchpad>", "</scratchpad>"),
    ("<analysis>", "</analysis>"),
    ("[think]", "[/think]"),
    ("<|channel|>analysis", "<|channel|>final"),
];
/// Each broken value may cost a pass over the rest of the reply.
const MAX_BROKEN_VALUES: usize = 64;
/// A hundred drafts of a long move. Values take many times the memory of their text.
const MAX_JSON_BYTES: usize = 128 << 10;

/// The JSON values that a reply holds outside its reasoning, in order.
pub(crate) fn values(reply: &str) -> Result<Vec<Found<'_>>, String> {
    let lower = reply.to_ascii_lowercase();
    let mut found = Vec::new();
    let (mut at, mut broken, mut read_bytes) = (0, 0, 0);
    while let Some(offset) = reply[at..].find(['{', '[', '<']) {
        at += offset;
        let rest = &reply[at..];
        at += if let Some(length) = reasoning_length(&lower[at..])? {
            length
        } else if let Some(length) = closing_tag_length(&lower[at..]) {
            // The chat template opened the tag, so all that came before was reasoning.
            found.clear();
            length
        } else if !opens_value(rest) || (broken > 0 && continues_value(&reply[..at])) {
            1
        } else {
            match lenient::read(rest) {
                Ok((value, length)) => {
                    read_bytes += length;
                    if read_bytes > MAX_JSON_BYTES {
                        return Err(format!("the reply holds more than {} KiB of JSON", MAX_JSON_BYTES >> 10));
                    }
                    found.push(Found::Value(value));
                    length
                }
                Err(why) if broken == MAX_BROKEN_VALUES => return Err(format!("the reply is not valid JSON: {why}")),
                Err(why) => {
                    found.push(Found::Broken { text: rest, why });
                    broken += 1;
                    1
                }
            }
        };
    }
    Ok(found)
}

/// A reply without the reasoning that it starts with. Later tags may be a part of the code that it holds.
pub(crate) fn after_reasoning(reply: &str) -> Result<&str, String> {
    let lower = reply.to_ascii_lowercase();
    let start = reply.len() - reply.trim_start().len();
    let template_opened = || lower.find("\n</think>").map(|at| at + "\n</think>".len());
    let end = reasoning_length(&lower[start..])?.map(|length| start + length).or_else(template_opened);
    Ok(&reply[end.unwrap_or(0)..])
}

/// The length of the reasoning block at the start of lower-case `text`, if there is one.
fn reasoning_length(text: &str) -> Result<Option<usize>, String> {
    let Some((open, close)) = REASONING_TAGS.iter().find(|(open, _)| text.starts_with(open)) else { return Ok(None) };
    let end =
        text.find(close).ok_or_else(|| format!("the reply never closes its {open}, so it has no final answer"))?;
    Ok(Some(end + close.len()))
}

fn closing_tag_length(text: &str) -> Option<usize> {
    REASONING_TAGS.iter().find(|(_, close)| text.starts_with(close)).map(|(_, close)| close.len())
}

/// Tells an object, or an array of objects, from brackets in prose.
fn opens_value(text: &str) -> bool {
    let object = text.strip_prefix('[').map_or(text, str::trim_start);
    object.strip_prefix('{').map(str::trim_start).is_some_and(|inside| {
        let (word, after) = lenient::split_word(inside);
        inside.starts_with(['"', '\'', '“', '\\', '/', '#'])
            || (!word.is_empty() && after.trim_start().starts_with(':'))
    })
}

/// Whether what follows `before` would be a member of a larger value. A member of a broken value is no answer.
fn continues_value(before: &str) -> bool {
    let before = before.trim_end();
    let after_key = before.strip_suffix(':').is_some_and(|key| key.trim_end().ends_with(['"', '\'', '”']));
    after_key || before.ends_with('[') || before.strip_suffix(',').is_some_and(|item| item.trim_end().ends_with('}'))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use serde_json::json;

    use super::*;

    fn only(reply: &str) -> Value {
        match &values(reply).unwrap()[..] {
            [Found::Value(value)] => value.clone(),
            other => panic!("{reply}: {other:?}"),
        }
    }

    #[test]
    fn loose_json_reads_like_strict() {
        for reply in [
            r#"{"a": ["it's", null]}"#,
            "Sets such as {x, y} and [1] aren't JSON.\n```json\n{\"a\": [\"it's\", null,],}\n```",
            "{a: ['it\\'s', None]}",
            "{\r\n  // the plan\r\n  \"a\": [\"it's\", /* none */ null] # done\r\n}",
            "<THINK>{\"a\": 1}</THINK>{\"a\":\u{a0}[\"it's\", null]}",
            "{\"a\": 1}\n</think>\n{\"a\": [\"it's\", null]}",
            "<|channel|>analysis<|message|>{\"a\": 1}<|end|><|channel|>final<|message|>{\"a\": [\"it's\", null]}",
        ] {
            assert_eq!(only(reply), json!({"a": ["it's", null]}), "{reply}");
        }
    }

    #[test]
    fn tags_and_brackets_inside_strings_are_text() {
        let text = "</think> } // <think> {\"b\": 1}\n";
        assert_eq!(only(&json!({"a": text}).to_string()), json!({"a": text}));
        assert_eq!(only("{\"a\": \"two\r\nlines\"}"), json!({"a": "two\nlines"}));
    }

    #[test]
    fn members_of_a_broken_value_are_not_values_of_their_own() {
        let found = values(r#"{"draft": {"a": 1}, "list": [{"a": 2}, {"a": 3}] oops"#).unwrap();
        assert!(matches!(found[..], [Found::Broken { .. }]), "{found:?}");
    }

    #[test]
    fn hostile_replies_are_refused_without_a_panic() {
        for unit in ["{\"a\":", "{a:[", "{'", "[{\"", "<think>", "{\"é\\", "{/*"] {
            let reply = unit.repeat(20_000);
            assert!(!values(&reply).is_ok_and(|found| found.iter().any(|item| matches!(item, Found::Value(_)))));
        }
    }

    #[test]
    fn only_leading_reasoning_is_cut_from_code() {
        assert_eq!(after_reasoning(" <think>```a```</think>b"), Ok("b"));
        assert_eq!(after_reasoning("a\n</think>b"), Ok("b"));
        assert_eq!(after_reasoning("x = '<think>'"), Ok("x = '<think>'"));
        assert!(after_reasoning("<think>```a```").is_err());
    }

    #[test]
    fn a_flood_of_values_is_refused() {
        let wide = format!(r#"{{"orders": [{}0]}}"#, "0,".repeat(30_000));
        assert!(matches!(&values(&wide).unwrap()[..], [Found::Broken { why, .. }] if why.contains("20000 values")));
        assert!(values(&r#"{"a": 0} "#.repeat(30_000)).unwrap_err().contains("128 KiB"));
    }
}
