//! What a board scores, and its entries, as the game and the API both show them.

use serde::{Deserialize, Serialize};

use crate::{Mode, Outcome, PlayerId, Rules, RunId, rules::Goal, units::race_time};

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum BoardKind {
    #[default]
    Sprint,
    Survival,
    Daily,
    Rating,
}

impl BoardKind {
    pub const ALL: [Self; 4] = [Self::Sprint, Self::Survival, Self::Daily, Self::Rating];

    pub fn name(self) -> &'static str {
        self.mode().map_or("rating", Mode::name)
    }

    /// The mode whose runs it ranks.
    pub fn mode(self) -> Option<Mode> {
        match self {
            Self::Sprint => Some(Mode::Sprint),
            Self::Survival => Some(Mode::Survival),
            Self::Daily => Some(Mode::Daily),
            Self::Rating => None,
        }
    }

    pub fn unit(self) -> Unit {
        self.mode()
            .map_or(Unit::Rating, |mode| Unit::of(&mode.rules()))
    }

    /// A rating sums up all of a player's races, so it has no weeks or days, and each day
    /// has a daily course of its own. The first is the default.
    pub fn periods(self) -> &'static [Period] {
        match self {
            Self::Sprint | Self::Survival => &Period::ALL,
            Self::Daily => &[Period::Day],
            Self::Rating => &[Period::All],
        }
    }
}

/// Days and ISO weeks are UTC.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Period {
    #[default]
    All,
    Week,
    Day,
}

impl Period {
    pub const ALL: [Self; 3] = [Self::All, Self::Week, Self::Day];

    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Week => "week",
            Self::Day => "day",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// A finish time: less is better.
    Ms,
    Gates,
    Flaps,
    /// Points of skill rating.
    Rating,
}

impl Unit {
    pub fn of(rules: &Rules) -> Self {
        match rules.goal {
            Goal::Finish { .. } | Goal::Line { .. } => Self::Ms,
            Goal::Flaps => Self::Flaps,
            Goal::Endless => Self::Gates,
        }
    }

    /// A flight that missed the finish has no time.
    pub fn score(self, outcome: &Outcome) -> Option<u32> {
        match self {
            Self::Ms => outcome.finish_ms,
            Self::Gates => Some(outcome.gates),
            Self::Flaps => Some(outcome.flaps),
            Self::Rating => None,
        }
    }

    pub fn show(self, score: u32) -> String {
        match (self, score) {
            (Self::Ms, ms) => race_time(ms),
            (Self::Gates, 1) => "1 gate".into(),
            (Self::Gates, gates) => format!("{gates} gates"),
            (Self::Flaps, 1) => "1 flap".into(),
            (Self::Flaps, flaps) => format!("{flaps} flaps"),
            (Self::Rating, points) => points.to_string(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Player {
    pub id: PlayerId,
    /// Any text that the player chose, and not unique. Escape it wherever you show it.
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Entry {
    /// Equal scores share a rank: 1, 2, 2, 4.
    pub rank: u32,
    pub player: Player,
    pub score: u32,
    /// On the rating board, the player's latest rated run, or null if that has been removed.
    pub run_id: Option<RunId>,
    /// RFC 3339, in UTC.
    #[cfg_attr(feature = "openapi", schema(format = DateTime))]
    pub achieved_at: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    pub board: BoardKind,
    pub period: Period,
    pub unit: Unit,
    /// How many players the whole board holds.
    pub total: u32,
    pub entries: Vec<Entry>,
    /// The asking player's entry, wherever on the board it is.
    pub own: Option<Entry>,
}
