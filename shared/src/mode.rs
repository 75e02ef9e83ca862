//! Modes: named values of [`Rules`], each with a board.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::Rules;

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Sprint,
    Survival,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the modes are {}", Mode::ALL.map(Mode::name).join(", "))]
pub struct UnknownMode;

impl Mode {
    pub const ALL: [Self; 2] = [Self::Sprint, Self::Survival];

    /// Stored with each race. A change to a released mode's rules takes the next number.
    pub const RULES_VERSION: u16 = 1;

    pub fn rules(self) -> Rules {
        match self {
            Self::Sprint => Rules::SPRINT,
            Self::Survival => Rules::SURVIVAL,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Sprint => "sprint",
            Self::Survival => "survival",
        }
    }

    /// One line for the place where the mode is chosen.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Sprint => "First through 30 gates wins. Rings make you faster.",
            Self::Survival => "One life, no end. The most gates wins.",
        }
    }

    /// The mode that has exactly these rules.
    pub fn of(rules: &Rules) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.rules() == *rules)
    }
}

impl FromStr for Mode {
    type Err = UnknownMode;

    fn from_str(text: &str) -> Result<Self, UnknownMode> {
        let named = |mode: &Self| mode.name().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(named).ok_or(UnknownMode)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
