use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// Unix milliseconds, spelled as in RFC 3339.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Time(pub i64);

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now().as_millisecond())
    }
}

impl FromStr for Time {
    type Err = String;

    /// It takes no time without its offset, since the server's zone need not be the organiser's.
    fn from_str(text: &str) -> Result<Self, String> {
        let wrong =
            |_| "a time needs its date, hour and offset, as in 2030-01-31T17:00:00+01:00 or 2030-01-31T16:00Z".into();
        text.trim().parse::<Timestamp>().map(|time| Self(time.as_millisecond())).map_err(wrong)
    }
}

impl TryFrom<String> for Time {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Timestamp::from_millisecond(self.0).unwrap_or(Timestamp::MAX).fmt(f)
    }
}

impl From<Time> for String {
    fn from(time: Time) -> Self {
        time.to_string()
    }
}

impl JsonSchema for Time {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "description": "As in RFC 3339."})
    }
}
