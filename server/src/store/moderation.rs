//! What an operator can do about players and runs. Nothing here deletes either.

use sqlx::{FromRow, Row};
use wingbeat_shared::{PlayerId, RunId, board::Player};

use super::{Connection, Engine, Store, players, runs};
use crate::{model::Run, name::Name, scope::Scope};

/// Before a board's name, where a banned player's entries wait. Ranks and pages need no filter then.
const SHELF: &str = "banned ";

/// A player as the operator sees them.
#[derive(Debug)]
pub struct Account {
    pub player: Player,
    pub runs: u64,
    pub banned: bool,
}

impl FromRow<'_, <Engine as sqlx::Database>::Row> for Account {
    fn from_row(row: &<Engine as sqlx::Database>::Row) -> sqlx::Result<Self> {
        Ok(Self {
            player: players::player(row.try_get("id")?, row.try_get("name")?),
            runs: row.try_get::<i64, _>("runs")? as u64,
            banned: row.try_get::<i64, _>("banned")? != 0,
        })
    }
}

impl Store {
    pub async fn account(&self, id: PlayerId) -> sqlx::Result<Option<Account>> {
        account(&mut *self.readers.acquire().await?, id).await
    }

    /// As [`Self::search`], but with banned players.
    pub async fn accounts_named(&self, typed: &str, limit: usize) -> sqlx::Result<Vec<Account>> {
        let matches = self.matches(typed, None, limit, true).await?;
        Ok(matches.into_iter().map(|found| found.account).collect())
    }

    /// As [`Self::rename`], but running servers hear of it.
    pub async fn impose_name(&self, id: PlayerId, name: &Name) -> sqlx::Result<()> {
        let mut transaction = self.begin_write().await?;
        players::rename(&mut transaction, id, name).await?;
        announce(&mut transaction, id).await?;
        transaction.commit().await
    }

    pub async fn set_banned(&self, id: PlayerId, banned: bool) -> sqlx::Result<()> {
        let mut transaction = self.begin_write().await?;
        let changed = sqlx::query("UPDATE players SET banned = $2 WHERE id = $1 AND banned <> $2")
            .bind(id.0.cast_signed())
            .bind(i64::from(banned))
            .execute(&mut *transaction)
            .await?;
        if changed.rows_affected() > 0 {
            let sql = match banned {
                true => "UPDATE entries SET board = $2 || board WHERE player_id = $1",
                false => "UPDATE entries SET board = REPLACE(board, $2, '') WHERE player_id = $1",
            };
            let query = sqlx::query(sql).bind(id.0.cast_signed()).bind(SHELF);
            query.execute(&mut *transaction).await?;
            announce(&mut transaction, id).await?;
        }
        transaction.commit().await
    }

    /// Each board then has the best of the player's runs that are not hidden. Ratings stay as they
    /// are. None if there is no such run.
    pub async fn set_hidden(&self, id: RunId, hidden: bool) -> sqlx::Result<Option<Run>> {
        let mut transaction = self.begin_write().await?;
        let Some(run) = runs::any(&mut transaction, id).await? else {
            return Ok(None);
        };
        sqlx::query("UPDATE runs SET hidden = $2 WHERE id = $1")
            .bind(id.0.cast_signed())
            .bind(i64::from(hidden))
            .execute(&mut *transaction)
            .await?;
        let owner = account(&mut transaction, run.player.id).await?;
        let shelf = if owner.is_some_and(|it| it.banned) {
            SHELF
        } else {
            ""
        };
        let rating = match hidden {
            true => "UPDATE entries SET run_id = NULL
                 WHERE player_id = $1 AND board = $2 AND run_id = $3",
            false => "UPDATE entries SET run_id = $3
                 WHERE player_id = $1 AND board = $2 AND run_id IS NULL
                   AND (sort_key, achieved_at) = (SELECT -rating, achieved_at FROM runs WHERE id = $3)",
        };
        sqlx::query(rating)
            .bind(run.player.id.0.cast_signed())
            .bind(format!("{shelf}rating"))
            .bind(id.0.cast_signed())
            .execute(&mut *transaction)
            .await?;
        for scope in Scope::of_run(run.setting.mode, run.setting.date, run.achieved_at) {
            choose_again(&mut transaction, &run, scope, shelf).await?;
        }
        transaction.commit().await?;
        Ok(Some(run))
    }

    pub async fn latest_moderation(&self) -> sqlx::Result<i64> {
        sqlx::query_scalar("SELECT COALESCE(MAX(id), 0) FROM moderations")
            .fetch_one(&self.readers)
            .await
    }

    /// The players who have been moderated since, as they are now.
    pub async fn moderated_after(&self, after: i64) -> sqlx::Result<Vec<(i64, Account)>> {
        let rows = sqlx::query(
            "SELECT moderations.id AS number, players.id, name, runs, banned
             FROM moderations JOIN players ON players.id = player_id
             WHERE moderations.id > $1 ORDER BY moderations.id",
        );
        let rows = rows.bind(after).fetch_all(&self.readers).await?;
        rows.iter()
            .map(|row| Ok((row.try_get("number")?, Account::from_row(row)?)))
            .collect()
    }
}

async fn account(db: &mut Connection, id: PlayerId) -> sqlx::Result<Option<Account>> {
    sqlx::query_as("SELECT id, name, runs, banned FROM players WHERE id = $1")
        .bind(id.0.cast_signed())
        .fetch_optional(db)
        .await
}

async fn announce(db: &mut Connection, id: PlayerId) -> sqlx::Result<()> {
    sqlx::query("INSERT INTO moderations (player_id) VALUES ($1)")
        .bind(id.0.cast_signed())
        .execute(db)
        .await?;
    Ok(())
}

/// Picks anew the entry of `run`'s player on one of its boards.
async fn choose_again(
    db: &mut Connection,
    run: &Run,
    scope: Scope,
    shelf: &str,
) -> sqlx::Result<()> {
    let (player, board) = (
        run.player.id.0.cast_signed(),
        format!("{shelf}{}", scope.key()),
    );
    sqlx::query("DELETE FROM entries WHERE player_id = $1 AND board = $2")
        .bind(player)
        .bind(&board)
        .execute(&mut *db)
        .await?;
    sqlx::query(
        "INSERT INTO entries (player_id, board, sort_key, achieved_at, run_id, name)
         SELECT player_id, $2, sort_key, achieved_at, runs.id, name
         FROM runs JOIN races ON races.id = race_id JOIN players ON players.id = player_id
         WHERE player_id = $1 AND mode = $3 AND sort_key IS NOT NULL AND hidden = 0
           AND (day = $6 OR (day IS NULL AND achieved_at >= $4 AND achieved_at < $5))
         ORDER BY sort_key, achieved_at, runs.id LIMIT 1",
    )
    .bind(player)
    .bind(&board)
    .bind(run.setting.mode.name())
    .bind(scope.millis().start)
    .bind(scope.millis().end)
    .bind(run.setting.date.map(|date| date.to_string()))
    .execute(db)
    .await?;
    Ok(())
}
