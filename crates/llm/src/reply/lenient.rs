//! JSON as models write it: with comments, trailing commas, single quotes, bare keys, line breaks inside strings and
//! Python's `None`. None of these leaves the meaning in doubt. Nothing that is missing is ever guessed.

use serde_json::Value;

const MAX_DEPTH: usize = 16;

/// Reads the object or array at the start of `text`, and returns it with the bytes that it took.
pub(super) fn read(text: &str) -> Result<(Value, usize), String> {
    let mut json = String::new();
    let mut depth = 0usize;
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let taken = match next {
            '"' | '\'' => copy_string(rest, next, &mut json)?,
            '/' if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
            '/' | '#' if next == '#' || rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            'a'..='z' | 'A'..='Z' | '_' => copy_word(rest, &mut json),
            _ if next.is_whitespace() => {
                json.push(' ');
                next.len_utf8()
            }
            _ => {
                copy_mark(next, &mut json, &mut depth);
                next.len_utf8()
            }
        };
        rest = &rest[taken..];
        if depth > MAX_DEPTH {
            return Err("it is nested too deeply".to_owned());
        }
        if depth == 0 {
            // The place that serde names is in our tidied copy, and would mislead.
            let without_place =
                |error: serde_json::Error| error.to_string().split(" at line").take(1).collect::<String>();
            tiltyard_game::json::check_size(&json).map_err(|error| error.to_string())?;
            return Ok((
                serde_json::from_str(&tiltyard_game::json::well_formed(&json)).map_err(without_place)?,
                text.len() - rest.len(),
            ));
        }
    }
    Err("a bracket is never closed".to_owned())
}

fn copy_mark(mark: char, json: &mut String, depth: &mut usize) {
    match mark {
        '{' | '[' => *depth += 1,
        '}' | ']' => {
            *depth = depth.saturating_sub(1);
            let before = json.trim_end();
            json.truncate(before.strip_suffix(',').unwrap_or(before).len());
        }
        _ => {}
    }
    json.push(mark);
}

fn copy_string(text: &str, quote: char, json: &mut String) -> Result<usize, String> {
    json.push('"');
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            _ if character == quote => {
                json.push('"');
                return Ok(at + 1);
            }
            '\\' => match characters.next() {
                Some((_, '\'')) => json.push('\''),
                Some((_, escaped)) => json.extend(['\\', escaped]),
                None => break,
            },
            '"' => json.push_str("\\\""),
            '\n' => json.push_str("\\n"),
            '\r' => {}
            '\t' => json.push_str("\\t"),
            _ => json.push(character),
        }
    }
    Err("a string is never closed".to_owned())
}

fn copy_word(text: &str, json: &mut String) -> usize {
    let (word, after) = split_word(text);
    match word {
        _ if after.trim_start().starts_with(':') => json.extend(["\"", word, "\""]),
        "None" => json.push_str("null"),
        "True" => json.push_str("true"),
        "False" => json.push_str("false"),
        _ => json.push_str(word),
    }
    word.len()
}

pub(super) fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()))
}
