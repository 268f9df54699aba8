//! Row ids, and how they are spelled on the wire.

use std::fmt;

use rusqlite::types::{FromSql, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use serde::{Serialize, Serializer};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, schemars::JsonSchema)]
        #[schemars(inline)]
        pub struct $name(#[schemars(with = "String")] pub i64);

        impl $name {
            /// Accepts exactly what `Display` prints.
            pub fn parse(text: &str) -> Option<Self> {
                let id = Self(text.strip_prefix($prefix)?.parse().ok()?);
                (id.0 > 0 && id.to_string() == text).then_some(id)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                write!(formatter, concat!($prefix, "{}"), self.0)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl ToSql for $name {
            fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
                Ok(self.0.into())
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                value.as_i64().map(Self)
            }
        }
    };
}

id!(
    /// Spelled `agt_3`.
    AgentId,
    "agt_"
);
id!(
    /// Spelled `m7`.
    MatchId,
    "m"
);
id!(
    /// Spelled `ply_5`.
    PlayerId,
    "ply_"
);
