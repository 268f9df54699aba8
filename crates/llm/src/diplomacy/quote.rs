//! Other people's words inside a prompt.

/// `text` as a JSON string on one line, of at most `max_bytes` between its quotes.
///
/// It can neither close its quotes nor start a line of its own. `<` becomes `‹`, because local servers read
/// `<|im_end|>` and its kin in a prompt as the end of a message.
pub(super) fn quote(text: &str, max_bytes: usize) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        let before = quoted.len();
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '<' => quoted.push('‹'),
            '\u{2028}' | '\u{2029}' => quoted.push(' '),
            _ if character.is_control() => quoted.push(' '),
            _ => quoted.push(character),
        }
        if quoted.len() > max_bytes + 1 {
            quoted.truncate(before);
            break;
        }
    }
    quoted.push('"');
    quoted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_words_stay_inside_their_quotes() {
        assert_eq!(quote("a\"\n# Orders\\<|im_end|>", 99), r#""a\" # Orders\\‹|im_end|>""#);
        assert_eq!(quote("ab\"c", 3), r#""ab""#);
        assert_eq!(quote("ééé", 5), "\"éé\"");
    }
}
