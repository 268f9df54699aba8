//! Taking a reply apart into its words and its JSON, without its reasoning.

mod lenient;
mod reasoning;
mod tagged_call;

use serde_json::Value;
use tiltyard_game::prompt::Found;

use self::reasoning::Marker;
pub use self::reasoning::without_reasoning;

/// Each broken value may cost a pass over the rest of the reply.
const MAX_BROKEN_VALUES: usize = 64;
/// A hundred drafts of a long move. Values take many times the memory of their text.
const MAX_JSON_BYTES: usize = 128 << 10;

/// What a reply holds outside its reasoning, in order.
pub(crate) fn parts(reply: &str) -> Result<Vec<Found<'_>>, String> {
    let lower = reply.to_ascii_lowercase();
    let mut found = Vec::new();
    let (mut at, mut words_start, mut broken, mut read_bytes) = (0, 0, 0, 0);
    while let Some(offset) = lower[at..].find(['{', '[', '<', '◁', '"', 'a', 'h']) {
        at += offset;
        let (words, rest) = (&reply[words_start..at], &reply[at..]);
        let words = (!words.is_empty()).then_some(Found::Words(words));
        let length = match reasoning::marker(&lower[at..]) {
            Some(Marker::Unclosed(start)) => return Err(reasoning::never_closed(&start)),
            Some(Marker::Block(length)) => {
                found.extend(words);
                length
            }
            Some(Marker::End(length)) => {
                found.clear();
                length
            }
            None if !opens_value(rest) || (broken > 0 && continues_value(&reply[..at])) => {
                at += rest.ceil_char_boundary(1);
                continue;
            }
            None => match read_value(rest) {
                Ok((value, length)) => {
                    read_bytes += length;
                    if read_bytes > MAX_JSON_BYTES {
                        return Err(format!("the reply holds more than {} KiB of JSON", MAX_JSON_BYTES >> 10));
                    }
                    found.extend(words.into_iter().chain([Found::Value(value)]));
                    length
                }
                Err(why) if broken == MAX_BROKEN_VALUES => return Err(format!("the reply is not valid JSON: {why}")),
                Err(why) => {
                    found.extend(words.into_iter().chain([Found::Broken { text: rest, why }]));
                    broken += 1;
                    1
                }
            },
        };
        (at, words_start) = (at + length, at + length);
    }
    found.extend((words_start < reply.len()).then(|| Found::Words(&reply[words_start..])));
    Ok(found)
}

/// A value may have been put into a string, as some servers do with what they take for a tool's arguments.
fn read_value(text: &str) -> Result<(Value, usize), String> {
    if text.starts_with(tagged_call::START) {
        return tagged_call::read(text);
    }
    match lenient::read(text)? {
        (Value::String(inner), length) => match lenient::read(inner.trim())? {
            (value, taken) if taken == inner.trim().len() => Ok((value, length)),
            _ => Err("the string holds more than the JSON".to_owned()),
        },
        read => Ok(read),
    }
}

/// Tells an object, an array of objects, a string that holds either, or a tool's call, from brackets and quotes in prose.
fn opens_value(text: &str) -> bool {
    let (in_string, value) = text.strip_prefix('"').map_or((false, text), |inside| (true, inside));
    let object = value.strip_prefix('[').map_or(value, str::trim_start);
    text.starts_with(tagged_call::START)
        || object.strip_prefix('{').map(str::trim_start).is_some_and(|inside| {
            let (word, after) = lenient::split_word(inside);
            let is_bare_key = !word.is_empty() && after.trim_start().starts_with(':');
            inside.starts_with('\\')
                || (!in_string && (is_bare_key || inside.starts_with(['"', '\'', '“', '”', '„', '‘', '/', '#'])))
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
    use serde_json::json;

    use super::*;

    fn values(reply: &str) -> Result<Vec<Found<'_>>, String> {
        Ok(parts(reply)?.into_iter().filter(|part| !matches!(part, Found::Words(_))).collect())
    }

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
            "{“a”：[“it's”，null]}",
            "{‘a’: [„it's“, null] \"a\": [\"it's\", null]}",
            r#""{\"a\": [\"it's\", null]}""#,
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
        for unit in ["{\"a\":", "{a:[", "{'", "[{\"", "<think>", "{\"é\\", "{/*", "{“a”:“”", "\"{\\", "◁think▷"]
        {
            let reply = unit.repeat(20_000);
            assert!(!values(&reply).is_ok_and(|found| found.iter().any(|item| matches!(item, Found::Value(_)))));
        }
    }

    #[test]
    fn a_flood_of_values_is_refused() {
        let wide = format!(r#"{{"orders": [{}0]}}"#, "0,".repeat(30_000));
        assert!(matches!(&values(&wide).unwrap()[..], [Found::Broken { why, .. }] if why.contains("20000 values")));
        assert!(values(&r#"{"a": 0} "#.repeat(30_000)).unwrap_err().contains("128 KiB"));
    }
}
