//! Writing boards: keeping each player's best run on them as runs come and go.

use std::collections::BTreeMap;

use wingbeat_shared::{
    PlayerId, RunId,
    board::{BoardKind, Unit},
};

use super::{Connection, Store, insert};
use crate::scope::Scope;

/// A score turned so that less is better on every board.
pub(super) fn sort_key(unit: Unit, score: u32) -> i64 {
    match unit {
        Unit::Ms => score.into(),
        Unit::Gates | Unit::Flaps | Unit::Rating => -i64::from(score),
    }
}

pub(super) fn score(sort_key: i64) -> u32 {
    sort_key.unsigned_abs() as u32
}

/// Of two that a player has for one board, the lesser is the one to keep.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    pub sort_key: i64,
    pub achieved_at: i64,
    pub run: RunId,
}

/// New entries, at most one for a player and a board.
#[derive(Default)]
pub(super) struct Offers(BTreeMap<(PlayerId, String), Candidate>);

impl Offers {
    pub fn add(&mut self, player: PlayerId, scope: Scope, new: Candidate) {
        let kept = self.0.entry((player, scope.key())).or_insert(new);
        if new < *kept || scope.board() == BoardKind::Rating {
            *kept = new;
        }
    }

    /// A run takes the place of a worse one, and a rating that of any.
    pub async fn write(self, db: &mut Connection) -> sqlx::Result<()> {
        let into = "INSERT INTO entries (player_id, board, sort_key, achieved_at, run_id, name)";
        let on_conflict = "ON CONFLICT (player_id, board) DO UPDATE
            SET sort_key = excluded.sort_key, achieved_at = excluded.achieved_at,
                run_id = excluded.run_id
            WHERE entries.board = 'rating'
               OR (excluded.sort_key, excluded.achieved_at, excluded.run_id)
                < (entries.sort_key, entries.achieved_at, entries.run_id)";
        let offers: Vec<_> = self.0.into_iter().collect();
        insert(db, into, &offers, on_conflict, |mut row, offer| {
            let ((player, board), new) = offer;
            row.push_bind(player.0.cast_signed())
                .push_bind(board)
                .push_bind(new.sort_key)
                .push_bind(new.achieved_at)
                .push_bind(new.run.0.cast_signed())
                .push("(SELECT name FROM players WHERE id = ")
                .push_bind_unseparated(player.0.cast_signed())
                .push_unseparated(")");
        })
        .await
    }
}

impl Store {
    /// The player's next best takes its place on each board. Ratings stay as they are. False if
    /// there is no such run.
    pub async fn remove_run(&self, id: RunId) -> sqlx::Result<bool> {
        let Some(run) = self.run(id).await? else {
            return Ok(false);
        };
        let (player, mode) = (run.player.id.0.cast_signed(), run.setting.mode);
        let mut transaction = self.begin_write().await?;
        for sql in [
            "DELETE FROM runs WHERE player_id = $1 AND id = $2",
            "UPDATE entries SET run_id = NULL
             WHERE player_id = $1 AND run_id = $2 AND board = 'rating'",
            "DELETE FROM entries WHERE player_id = $1 AND run_id = $2",
        ] {
            let query = sqlx::query(sql).bind(player).bind(id.0.cast_signed());
            query.execute(&mut *transaction).await?;
        }
        for scope in Scope::of_run(mode, run.setting.date, run.achieved_at) {
            sqlx::query(
                "INSERT INTO entries (player_id, board, sort_key, achieved_at, run_id, name)
                 SELECT player_id, $2, sort_key, achieved_at, runs.id, name
                 FROM runs JOIN races ON races.id = race_id JOIN players ON players.id = player_id
                 WHERE player_id = $1 AND mode = $3 AND sort_key IS NOT NULL
                   AND (day = $6 OR (day IS NULL AND achieved_at >= $4 AND achieved_at < $5))
                 ORDER BY sort_key, achieved_at, runs.id LIMIT 1
                 ON CONFLICT (player_id, board) DO NOTHING",
            )
            .bind(player)
            .bind(scope.key())
            .bind(mode.name())
            .bind(scope.millis().start)
            .bind(scope.millis().end)
            .bind(run.setting.date.map(|date| date.to_string()))
            .execute(&mut *transaction)
            .await?;
        }
        transaction.commit().await?;
        Ok(true)
    }
}
