//! Who is ahead of whom.

use serde::{Deserialize, Serialize};

use super::Seat;
use crate::{Outcome, Rules, rules::Goal};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub seat: Seat,
    /// Equal results share a place: 1, 2, 2, 4.
    pub place: u32,
    pub outcome: Outcome,
}

/// Greater is better. Any finish beats any distance.
pub fn merit(rules: &Rules, outcome: &Outcome) -> i64 {
    match (rules.goal, outcome.finish_ms) {
        // Of two birds with as many gates, the one that is still flying is ahead.
        (Goal::Endless, _) => 2 * i64::from(outcome.gates) + i64::from(outcome.crashes == 0),
        (Goal::Finish { .. }, Some(ms)) => i64::MAX - i64::from(ms),
        (Goal::Finish { .. }, None) => outcome.distance.into(),
    }
}

/// Each outcome's place among them all.
pub fn places(rules: &Rules, outcomes: &[Outcome]) -> Vec<u32> {
    let mut merits: Vec<_> = outcomes.iter().map(|each| merit(rules, each)).collect();
    merits.sort_unstable_by(|a, b| b.cmp(a));
    let place = |outcome| {
        let own = merit(rules, outcome);
        merits.partition_point(|other| *other > own) as u32 + 1
    };
    outcomes.iter().map(place).collect()
}
