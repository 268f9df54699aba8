//! JSON with errors that name the place.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
pub use serde_json::Value as Json;
use serde_json::value::RawValue;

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
        match &self.path {
            Some(path) => write!(f, "{path}: {}", self.cause),
            None => self.cause.fmt(f),
        }
    }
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

pub fn from_value<T: DeserializeOwned>(value: &Json) -> Result<T, JsonError> {
    Ok(serde_path_to_error::deserialize(value)?)
}

/// The JSON text of one of our own types, none of which can fail to serialise.
pub fn to_string(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our types have only string keys")
}

/// As [`to_string`], for embedding in a larger message.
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
}
