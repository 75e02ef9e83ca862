//! Boards: each player's best run in each mode, in order.

use sqlx::Transaction;
use wingbeat_shared::{
    Mode, RunId,
    board::{Board, BoardKind, Entry, Period, Unit},
};

use super::{Engine, Store, players, timestamp};
use crate::room::RunRecord;

impl Store {
    /// The first `limit` entries.
    pub async fn board(&self, mode: BoardKind, limit: u32) -> sqlx::Result<Board> {
        // One snapshot for the entries and their count.
        let mut snapshot = self.readers.begin().await?;
        let rows: Vec<(i64, String, i64, i64, i64)> = sqlx::query_as(
            "SELECT player_id, name, sort_key, run_id, achieved_at
             FROM bests JOIN players ON players.id = player_id
             WHERE board = $1 ORDER BY sort_key, achieved_at, player_id LIMIT $2",
        )
        .bind(mode.name())
        .bind(i64::from(limit))
        .fetch_all(&mut *snapshot)
        .await?;
        let total: i64 = sqlx::query_scalar("SELECT COUNT(*) FROM bests WHERE board = $1")
            .bind(mode.name())
            .fetch_one(&mut *snapshot)
            .await?;

        let mut entries: Vec<Entry> = Vec::new();
        for (place, (player, name, sort_key, run, achieved_at)) in (1..).zip(rows) {
            let score = sort_key.unsigned_abs() as u32;
            let tied = entries.last().filter(|above| above.score == score);
            entries.push(Entry {
                rank: tied.map_or(place, |above| above.rank),
                player: players::player(player, name),
                score,
                run_id: Some(RunId(run.cast_unsigned())),
                achieved_at: timestamp(achieved_at)?,
            });
        }
        let unit = mode.unit();
        Ok(Board {
            board: mode,
            period: Period::All,
            own: None,
            unit,
            total: total as u32,
            entries,
        })
    }
}

/// Puts a run on its mode's board unless its player has one as good. True if it stands there.
pub(super) async fn offer(
    transaction: &mut Transaction<'_, Engine>,
    mode: Mode,
    run: &RunRecord,
    achieved_at: i64,
) -> sqlx::Result<bool> {
    let unit = Unit::of(&mode.rules());
    let sort_key = match (unit, unit.score(&run.outcome)) {
        (_, None) => return Ok(false),
        (Unit::Ms, Some(ms)) => i64::from(ms),
        (_, Some(gates)) => -i64::from(gates),
    };
    let done = sqlx::query(
        "INSERT INTO bests (player_id, board, sort_key, achieved_at, run_id)
         VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (player_id, board) DO UPDATE
         SET sort_key = excluded.sort_key, achieved_at = excluded.achieved_at, run_id = excluded.run_id
         WHERE excluded.sort_key < bests.sort_key OR excluded.run_id = bests.run_id",
    )
    .bind(run.player.0.cast_signed())
    .bind(mode.name())
    .bind(sort_key)
    .bind(achieved_at)
    .bind(run.id.0.cast_signed())
    .execute(&mut **transaction)
    .await?;
    Ok(done.rows_affected() > 0)
}
