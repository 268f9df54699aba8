//! A text as a list of words and marks.

use tiltyard_game::text;

/// Short forms that no rule of endings covers.
const SHORT_FORMS: &[(&str, &str)] = &[
    ("won't", "will not"),
    ("wont", "will not"),
    ("can't", "can not"),
    ("cant", "can not"),
    ("cannot", "can not"),
    ("dont", "do not"),
    ("let's", "let us"),
    ("lets", "let us"),
    ("im", "i am"),
    ("ill", "i will"),
    ("u", "you"),
    ("ur", "your"),
    ("wanna", "want to"),
    ("gonna", "going to"),
];
const ENDINGS: &[(&str, &str)] =
    &[("n't", "not"), ("'ll", "will"), ("'m", "am"), ("'re", "are"), ("'d", "would"), ("'ve", "have"), ("'s", "is")];
/// It asks for the mark before it to be drawn as an emoji.
const VARIATION_SELECTOR: char = '\u{fe0f}';

/// In lower case, with short forms spelt out. Any other character than a letter, a digit or a space stands alone.
pub(super) fn split(text: &str) -> Vec<String> {
    let text = text::composed(text).to_lowercase().replace('’', "'").replace('\n', ";");
    let (mut words, mut rest) = (Vec::new(), text.as_str());
    while let Some(first) = rest.chars().next() {
        let length = match first.is_alphanumeric() {
            true => rest.find(|c: char| !c.is_alphanumeric() && c != '\'').unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        let word;
        (word, rest) = rest.split_at(length);
        if let Some((_, long)) = SHORT_FORMS.iter().find(|(short, _)| *short == word) {
            words.extend(long.split(' ').map(String::from));
        } else if let Some(parts) = ENDINGS.iter().find_map(|(end, long)| Some([word.strip_suffix(end)?, long])) {
            words.extend(parts.map(String::from));
        } else if !first.is_whitespace() && first != VARIATION_SELECTOR {
            words.push(word.to_owned());
        }
    }
    words
}
