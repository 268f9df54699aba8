//! Cuts JavaScript and Python into tokens, without comments or anything that a formatter may change.
//!
//! One lexer serves both languages. Where it takes code for a comment, as with Python's `//`, it loses only the rest of a
//! line, and does so in a copy as in its original.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Token<'a> {
    /// A keyword or a sign.
    Fixed(&'a str),
    Variable(&'a str),
    /// Apart from variables, since one can be renamed without the other.
    Property(&'a str),
    Number(&'a str),
    /// Without its quotes.
    Text(&'a str),
}

pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest, mut before) = (Vec::new(), source, "");
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let Some(first) = rest.chars().next() else { return tokens };
        if let Some(after) = after_comment(rest, before) {
            rest = after;
            continue;
        }
        let length = match first {
            '"' | '\'' | '`' => quoted_length(rest, first),
            '0'..='9' => rest.find(|c| !is_in_word(c) && c != '.').unwrap_or(rest.len()),
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (text, after) = rest.split_at(length);
        let is_key = || matches!(before, "{" | ",") && after.trim_start().starts_with(':');
        tokens.extend(match first {
            '"' | '\'' | '`' => Some(Token::Text(text.trim_matches(first))),
            '0'..='9' => Some(Token::Number(text)),
            _ if matches!(text, ";" | "," | "{" | "}" | "\\" | "const" | "let" | "var") => None,
            _ if !is_in_word(first) => Some(Token::Fixed(text)),
            _ if before == "." || is_key() => Some(Token::Property(text)),
            _ if is_keyword(text) => Some(Token::Fixed(text)),
            _ => Some(Token::Variable(text)),
        });
        // What follows the dots of a spread is no property.
        (before, rest) = (if before.starts_with('.') && text == "." { ".." } else { text }, after);
    }
}

/// Python's docstrings count as comments.
fn after_comment<'a>(rest: &'a str, before: &str) -> Option<&'a str> {
    let (opening, closing) = match rest.as_bytes() {
        [b'#', ..] if before != "." => (1, "\n"),
        [b'/', b'/', ..] => (2, "\n"),
        [b'/', b'*', ..] => (2, "*/"),
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => (3, &rest[..3]),
        _ => return None,
    };
    Some(rest[opening..].split_once(closing).map_or("", |(_, after)| after))
}

/// Only a template runs past the end of a line, so a quote in a regular expression does little harm.
fn quoted_length(rest: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let is_end = |&(_, c): &(usize, char)| {
        let is_end = !is_escaped && (c == quote || (c == '\n' && quote != '`'));
        is_escaped = c == '\\' && !is_escaped;
        is_end
    };
    rest.char_indices().skip(1).find(is_end).map_or(rest.len(), |(end, _)| end + 1)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "and" | "break" | "case" | "catch" | "class" | "continue" | "def" | "do" | "elif" | "else" | "except" | "false"
            | "False" | "for" | "function" | "if" | "import" | "in" | "is" | "lambda" | "new" | "None" | "not" | "null"
            | "of" | "or" | "return" | "switch" | "this" | "true" | "True" | "try" | "while" | "yield"
    )
}
