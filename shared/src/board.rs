//! What a board scores, and its entries, as the game and the API both show them.

use serde::{Deserialize, Serialize};

use crate::{Outcome, PlayerId, Rules, RunId, rules::Goal, units::race_time};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// A finish time: less is better.
    Ms,
    Gates,
}

impl Unit {
    pub fn of(rules: &Rules) -> Self {
        match rules.goal {
            Goal::Finish { .. } => Self::Ms,
            Goal::Endless => Self::Gates,
        }
    }

    /// A flight that missed the finish has no time.
    pub fn score(self, outcome: &Outcome) -> Option<u32> {
        match self {
            Self::Ms => outcome.finish_ms,
            Self::Gates => Some(outcome.gates),
        }
    }

    pub fn show(self, score: u32) -> String {
        match (self, score) {
            (Self::Ms, ms) => race_time(ms),
            (Self::Gates, 1) => "1 gate".into(),
            (Self::Gates, gates) => format!("{gates} gates"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub id: PlayerId,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Equal scores share a rank: 1, 2, 2, 4.
    pub rank: u32,
    pub player: Player,
    pub score: u32,
    pub run_id: RunId,
    /// RFC 3339, in UTC.
    pub achieved_at: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    pub board: crate::Mode,
    pub unit: Unit,
    /// How many players the whole board holds.
    pub total: u32,
    pub entries: Vec<Entry>,
}
