//! JSON with errors that name the place.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{DeserializeOwned, Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
pub use serde_json::Value as Json;
use serde_json::value::RawValue;

use crate::{SeatSet, text};

/// The most values in JSON that is read into a tree, where each takes about a hundred bytes. The largest map has 5,000.
pub const MOST_VALUES: usize = 20_000;
const MESSAGE_CHARS: usize = 500;

/// JSON that is already text, and is passed on without being read again.
pub type RawJson = Box<RawValue>;

/// What is wrong with some JSON, and at which field, line and column. Nesting beyond 128 levels is such an error.
#[derive(Debug)]
pub struct JsonError {
    path: Option<String>,
    cause: serde_json::Error,
}

impl JsonError {
    pub fn is_cut_off(&self) -> bool {
        self.cause.is_eof()
    }

    /// The message for text of one line, whose number the caller knows better.
    pub fn within_line(&self) -> String {
        self.to_string().replace(" at line 1 column ", " at column ")
    }
}

impl fmt::Display for JsonError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", text::shorten(path, MESSAGE_CHARS))?;
        }
        let cause = self.cause.to_string();
        write!(f, "{}", text::shorten(&cause, MESSAGE_CHARS))?;
        nearest_field(&cause).map_or(Ok(()), |field| write!(f, "; did you mean `{field}`?"))
    }
}

/// Serde words it as "unknown field `a`, expected one of `b`, `c`", and gives the names in no other way.
fn nearest_field(message: &str) -> Option<&str> {
    let (unknown, known) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected ")?;
    text::nearest(unknown, known.split('`').skip(1).step_by(2))
}

impl std::error::Error for JsonError {}

impl From<serde_path_to_error::Error<serde_json::Error>> for JsonError {
    fn from(error: serde_path_to_error::Error<serde_json::Error>) -> Self {
        let path = Some(error.path().to_string()).filter(|path| !matches!(path.as_str(), "." | "?"));
        let cause = error.into_inner();
        Self { path: path.filter(|_| cause.is_data()), cause }
    }
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, JsonError> {
    // Tracking the path is slow, so it is done only to explain a failure.
    serde_json::from_str(text).map_err(|cause| {
        match serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text)) {
            Err(located) => located.into(),
            Ok(_) => JsonError { path: None, cause },
        }
    })
}

/// As [`parse`], for a `T` whose memory grows with the number of values in the text.
pub fn parse_small<T: DeserializeOwned>(text: &str) -> Result<T, JsonError> {
    check_size(text).and_then(|()| parse(text))
}

/// Fails if `text` holds more than [`MOST_VALUES`].
pub fn check_size(text: &str) -> Result<(), JsonError> {
    if text.len() > MOST_VALUES && count_values(text) > MOST_VALUES {
        let cause = serde_json::Error::custom(format!("it holds more than the limit of {MOST_VALUES} values"));
        return Err(JsonError { path: None, cause });
    }
    Ok(())
}

/// Parses a file that a user wrote, and names the slips that would otherwise read as bad syntax.
pub fn parse_document<T: DeserializeOwned>(text: &str) -> Result<T, JsonError> {
    let slip = match text.trim() {
        "" => "the file is empty",
        text if text.lines().any(|line| line.trim_start().starts_with("```")) => {
            "the JSON is inside a Markdown code fence; delete the lines of ``` and whatever is outside them"
        }
        _ => return parse(text),
    };
    Err(JsonError { path: None, cause: serde_json::Error::custom(slip) })
}

fn count_values(text: &str) -> usize {
    let (mut count, mut is_in_string, mut bytes) = (1, false, text.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b'{' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

/// For `deserialize_with`: a field that is read by [`parse_small`].
pub fn small<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    parse_small(RawJson::deserialize(deserializer)?.get()).map_err(|error| {
        // Its line and column count from the start of the field, and the caller adds those of the file.
        let message = error.to_string();
        D::Error::custom(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
    })
}

/// For `deserialize_with`: a list of any length, each of whose items is [`small`].
pub(crate) fn each_small<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    struct Small<T: DeserializeOwned>(#[serde(deserialize_with = "small")] T);
    Ok(Vec::<Small<T>>::deserialize(deserializer)?.into_iter().map(|Small(item)| item).collect())
}

/// For `deserialize_with`: a list that is no longer than a game has seats.
pub(crate) fn one_for_each_seat<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct Seats<T>(PhantomData<T>);
    impl<'de, T: Deserialize<'de>> Visitor<'de> for Seats<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            write!(f, "a list of at most {} seats", SeatSet::CAPACITY)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            let mut seats = Vec::new();
            while let Some(seat) = list.next_element()? {
                if seats.len() == SeatSet::CAPACITY {
                    return Err(A::Error::invalid_length(seats.len() + 1, &self));
                }
                seats.push(seat);
            }
            Ok(seats)
        }
    }
    deserializer.deserialize_seq(Seats(PhantomData))
}

/// `text` with each escape of half a surrogate pair made U+FFFD. JavaScript leaves one when it cuts an emoji in two.
pub fn well_formed(text: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut at) = (Cow::Borrowed(text), 0);
    while let Some(ahead) = text.as_bytes().iter().skip(at).position(|&byte| byte == b'\\') {
        at += ahead;
        at += match (unit(at), unit(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                mended.to_mut().replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended
}

pub fn from_value<T: DeserializeOwned>(value: &Json) -> Result<T, JsonError> {
    Ok(serde_path_to_error::deserialize(value)?)
}

/// The JSON text of one of our own types, none of which can fail to serialise.
pub fn to_string(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our types have only string keys")
}

/// As [`to_string`], at the end of `out`.
pub fn write(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("our types have only string keys");
}

/// As [`to_string`], for embedding in a larger message. It reads the text through once more.
pub fn to_raw(value: &impl Serialize) -> RawJson {
    serde_json::value::to_raw_value(value).expect("our types have only string keys")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn an_error_names_the_field_and_the_line() {
        let error = parse::<BTreeMap<String, Vec<u8>>>("{\n\"a\": [1, \"x\"]}").unwrap_err().to_string();
        assert!(error.starts_with("a[1]: invalid type") && error.contains("line 2"), "{error}");
    }

    #[test]
    fn deep_nesting_and_trailing_text_are_errors() {
        assert!(parse::<Json>(&"[".repeat(100_000)).unwrap_err().to_string().contains("recursion limit"));
        assert!(parse::<Json>("{} x").unwrap_err().to_string().contains("trailing"));
    }

    #[test]
    fn an_unknown_field_gets_the_nearest_spelling() {
        #[derive(Debug, Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            #[serde(rename = "stake")]
            _stake: u8,
            #[serde(rename = "size")]
            _size: u8,
        }
        let message = |text| parse::<Table>(text).unwrap_err().to_string();
        assert!(message(r#"{"Stakes": 1}"#).ends_with("did you mean `stake`?"));
        assert!(!message(r#"{"colour": 1}"#).contains("did you mean"));
    }

    #[test]
    fn only_half_a_pair_is_mended() {
        for (text, read) in [
            (r#""a\ud83d""#, "a\u{fffd}"),
            (r#""\uDE00\ud83d\ud83d\ude00""#, "\u{fffd}\u{fffd}😀"),
            (r#""\\ud83d é\n""#, "\\ud83d é\n"),
        ] {
            assert_eq!(parse::<String>(&well_formed(text)).unwrap(), read);
        }
        assert_eq!(well_formed("\\é\\u12é\\"), "\\é\\u12é\\");
    }

    #[test]
    fn values_are_counted_outside_strings() {
        assert!(parse_small::<Json>(&format!(r#"["\"{}"]"#, ",[".repeat(MOST_VALUES))).is_ok());
        let wide = format!("[{}0]", "0,".repeat(MOST_VALUES));
        assert!(parse_small::<Json>(&wide).unwrap_err().to_string().contains("limit of 20000 values"));
    }
}
