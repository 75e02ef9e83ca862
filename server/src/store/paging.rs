//! Cutting a page out of a board. Pages start at a place in the order, never at a count of rows,
//! so results that arrive meanwhile make nobody else repeat or go missing.

use serde::{Deserialize, Serialize};
use wingbeat_shared::{PlayerId, board::Entry};

/// The place in a board's order just above an entry with this sort key, time and player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cut(pub(super) i64, pub(super) i64, pub(super) i64);

impl Cut {
    fn just_below(self) -> Self {
        Self(self.0, self.1, self.2.saturating_add(1))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Start {
    Below(Cut),
    Above(Cut),
    Around(PlayerId),
}

impl Start {
    pub const TOP: Self = Self::Below(Cut(i32::MIN as i64, 0, 0));

    /// How many entries to read above and below the cut: one more tells whether the board goes on.
    pub(super) fn reach(self, limit: usize) -> (usize, usize) {
        match self {
            Self::Below(_) => (1, limit + 1),
            Self::Above(_) => (limit + 1, 1),
            Self::Around(_) => (limit / 2 + 1, limit.div_ceil(2) + 1),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Page {
    /// How many players the whole board holds.
    pub total: u32,
    pub entries: Vec<Entry>,
    pub prev: Option<Start>,
    pub next: Option<Start>,
}

/// `rows` are in order, and cover the start's reach. None if the page is to be around a player who
/// is not among them.
pub(super) fn cut_out(
    rows: Vec<(Cut, Entry)>,
    total: u32,
    start: Start,
    limit: usize,
) -> Option<Page> {
    let above = |cut| rows.partition_point(|(own, _)| *own < cut);
    let (cut, from, to) = match start {
        Start::Below(cut) => (cut, above(cut), above(cut) + limit),
        Start::Above(cut) => (cut, above(cut).saturating_sub(limit), above(cut)),
        Start::Around(player) => {
            let own = rows.iter().position(|(_, it)| it.player.id == player)?;
            let last_full_page = rows.len().saturating_sub(limit);
            let from = own.saturating_sub(limit / 2).min(last_full_page);
            (rows[own].0, from, from + limit)
        }
    };
    let shown = &rows[from..to.min(rows.len())];
    let top = shown.first().map_or(cut, |(first, _)| *first);
    let bottom = shown.last().map_or(cut, |(last, _)| last.just_below());
    Some(Page {
        total,
        prev: (from > 0).then_some(Start::Above(top)),
        next: (to < rows.len()).then_some(Start::Below(bottom)),
        entries: shown.iter().map(|(_, entry)| entry.clone()).collect(),
    })
}
