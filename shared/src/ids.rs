//! Identities. Each travels as text, because JavaScript would round a 64-bit number.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} is 16 hexadecimal digits")]
pub struct BadId(&'static str);

macro_rules! hex_id {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(into = "String", try_from = "String")]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[cfg_attr(feature = "openapi", schema(value_type = String, pattern = "^[0-9a-fA-F]{16}$"))]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{:016x}", self.0)
            }
        }

        impl FromStr for $name {
            type Err = BadId;

            fn from_str(text: &str) -> Result<Self, BadId> {
                let mut bytes = [0; 8];
                hex::decode_to_slice(text.trim(), &mut bytes).map_err(|_| BadId($noun))?;
                Ok(Self(u64::from_be_bytes(bytes)))
            }
        }

        impl TryFrom<String> for $name {
            type Error = BadId;

            fn try_from(text: String) -> Result<Self, BadId> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(id: $name) -> Self {
                id.to_string()
            }
        }
    };
}

hex_id!(
    /// A player's or a bot's public id.
    PlayerId,
    "a player id"
);
hex_id!(RaceId, "a race id");
hex_id!(RunId, "a run id");
hex_id!(
    /// With the rules, all that decides a course.
    Seed,
    "a seed"
);

impl PlayerId {
    /// Tells apart two players of one name.
    pub fn tag(self) -> String {
        format!("{:04X}", self.0 & 0xffff)
    }
}

/// Random bits for a new id. Its text starts with a letter, so no spreadsheet reads it as a number.
pub fn id_bits(random: u64) -> u64 {
    random | 0b11 << 62
}

/// The secret that proves who a player is.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Token(pub String);

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(secret)")
    }
}
