//! JSON as models write it. `jsonc-parser` takes comments, bare keys and stray or missing commas. It needs to be told
//! where the value ends, and knows neither curly quotes, line breaks inside strings nor Python's spellings.
//!
//! The parsers that repair JSON close what was left open, which would play half a move. Nothing is guessed here.

use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::Value;
use tiltyard_game::json;

const MAX_DEPTH: usize = 16;

/// Reads the object, array or string at the start of `text`, and returns it with the bytes that it took.
pub(super) fn read(text: &str) -> Result<(Value, usize), String> {
    // A string that opens with one kind of quote may close with another, but only if nothing else can be read.
    read_with(text, false).or_else(|why| read_with(text, true).map_err(|_| why))
}

fn read_with(text: &str, mixes_quotes: bool) -> Result<(Value, usize), String> {
    let (tidy, length) = tidy(text, mixes_quotes)?;
    json::check_size(&tidy).map_err(|error| error.to_string())?;
    let tidy = json::well_formed(&tidy);
    // The place that the parser names is in our tidied copy, and would mislead.
    let parsed = jsonc_parser::parse_to_ast(&tidy, &CollectOptions::default(), &ParseOptions::default())
        .map_err(|error| error.kind().to_string().to_lowercase())?;
    let value = parsed.value.ok_or("it is empty")?;
    refuse_two_readings(&value)?;
    Ok((value.into(), length))
}

fn tidy(text: &str, mixes_quotes: bool) -> Result<(String, usize), String> {
    let (mut json, mut depth, mut rest) = (String::new(), 0usize, text);
    while let Some(next) = rest.chars().next() {
        let taken = match next {
            '"' | '\'' | '“' | '”' | '„' | '‘' => copy_string(rest, next, mixes_quotes, &mut json)?,
            '/' if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
            '/' | '#' if next == '#' || rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            'a'..='z' | 'A'..='Z' | '_' => copy_word(rest, &mut json),
            _ => {
                depth = depth + usize::from("{[".contains(next)) - usize::from(depth > 0 && "}]".contains(next));
                json.push(match next {
                    '：' => ':',
                    '，' => ',',
                    _ if next.is_whitespace() => ' ',
                    _ => next,
                });
                next.len_utf8()
            }
        };
        rest = &rest[taken..];
        match depth {
            0 => return Ok((json, text.len() - rest.len())),
            1..=MAX_DEPTH => {}
            _ => return Err("it is nested too deeply".to_owned()),
        }
    }
    Err("a bracket is never closed".to_owned())
}

fn copy_string(text: &str, opening: char, mixes_quotes: bool, json: &mut String) -> Result<usize, String> {
    json.push('"');
    let (mut characters, mut inner_quotes) = (text.char_indices().skip(1), 0);
    while let Some((at, character)) = characters.next() {
        let end = at + character.len_utf8();
        // A curly quote may also be a part of the words, so it ends a string only where one can end.
        let may_end = || text[end..].trim_start().starts_with([',', ':', '}', ']', '，', '：', '/', '#']);
        let closes = match (opening, character) {
            ('"', '”') | ('“', '"') if mixes_quotes && may_end() => true,
            ('"' | '\'', _) => character == opening,
            ('‘', _) => character == '’' && may_end(),
            ('“', '“') if !may_end() => {
                inner_quotes += 1;
                false
            }
            (_, '”') if inner_quotes > 0 => {
                inner_quotes -= 1;
                false
            }
            _ => matches!(character, '”' | '“') && may_end(),
        };
        match character {
            _ if closes => {
                json.push('"');
                return Ok(end);
            }
            '\\' => match characters.next() {
                Some((_, quote @ ('\'' | '“' | '”'))) => json.push(quote),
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
    let word = split_word(text).0;
    json.push_str(match word {
        "None" => "null",
        "True" => "true",
        "False" => "false",
        _ => word,
    });
    word.len()
}

pub(super) fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()))
}

/// Parsers differ on which of two values for one key counts, and so may the model.
fn refuse_two_readings(value: &ast::Value) -> Result<(), String> {
    match value {
        ast::Value::Array(array) => array.elements.iter().try_for_each(refuse_two_readings),
        ast::Value::Object(object) => {
            let mut seen = std::collections::HashMap::new();
            object.properties.iter().try_for_each(|field| {
                let is_other = |earlier: &ast::Value| Value::from(earlier.clone()) != Value::from(field.value.clone());
                match seen.insert(field.name.as_str().to_lowercase(), &field.value).is_some_and(is_other) {
                    true => Err(format!("it gives {:?} twice", tiltyard_game::text::shorten(field.name.as_str(), 40))),
                    false => refuse_two_readings(&field.value),
                }
            })
        }
        _ => Ok(()),
    }
}
