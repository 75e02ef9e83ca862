//! The database without the server: whom to ask about, and ranks found the plain way.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use sqlx::{SqlitePool, sqlite::SqliteConnectOptions};
use wingbeat_server::store::DATABASE_FILE;
use wingbeat_shared::PlayerId;

pub struct Database(SqlitePool);

impl Database {
    pub async fn open(data: &Path) -> sqlx::Result<Self> {
        let file = SqliteConnectOptions::new().filename(data.join(DATABASE_FILE));
        SqlitePool::connect_with(file.read_only(true))
            .await
            .map(Self)
    }

    pub async fn describe(&self) -> sqlx::Result<String> {
        let (players, times): (i64, i64) = sqlx::query_as(
            "SELECT COUNT(*), COUNT(DISTINCT sort_key) FROM entries WHERE board = 'sprint'",
        )
        .fetch_one(&self.0)
        .await?;
        let (_, tie) = self.largest_tie().await?;
        Ok(format!(
            "{players} players, {times} different sprint times, {tie} in survival's largest tie"
        ))
    }

    pub async fn players(&self, count: usize) -> sqlx::Result<Vec<String>> {
        self.sample("sprint", None, count).await
    }

    pub async fn players_in_largest_tie(&self, count: usize) -> sqlx::Result<Vec<String>> {
        let (sort_key, _) = self.largest_tie().await?;
        self.sample("survival", Some(sort_key), count).await
    }

    /// How long it takes to count, in the board's index, those who are better than each player.
    pub async fn count_ranks(&self, board: &str, ids: &[String]) -> anyhow::Result<Vec<Duration>> {
        let mut times = Vec::new();
        for id in ids {
            let count = sqlx::query(
                "SELECT COUNT(*) FROM entries WHERE board = $1 AND sort_key
                     < (SELECT sort_key FROM entries WHERE board = $1 AND player_id = $2)",
            );
            let count = count
                .bind(board)
                .bind(id.parse::<PlayerId>()?.0.cast_signed());
            let began = Instant::now();
            count.fetch_one(&self.0).await?;
            times.push(began.elapsed());
        }
        Ok(times)
    }

    async fn largest_tie(&self) -> sqlx::Result<(i64, i64)> {
        sqlx::query_as(
            "SELECT sort_key, COUNT(*) FROM entries WHERE board = 'survival'
             GROUP BY sort_key ORDER BY 2 DESC LIMIT 1",
        )
        .fetch_one(&self.0)
        .await
    }

    /// Exactly `count` ids at random, with repeats only if there are too few.
    async fn sample(
        &self,
        board: &str,
        sort_key: Option<i64>,
        count: usize,
    ) -> sqlx::Result<Vec<String>> {
        let ids: Vec<i64> = sqlx::query_scalar(
            "SELECT player_id FROM entries WHERE board = $1 AND sort_key = COALESCE($2, sort_key)
             ORDER BY random() LIMIT $3",
        )
        .bind(board)
        .bind(sort_key)
        .bind(count as i64)
        .fetch_all(&self.0)
        .await?;
        let ids = ids
            .iter()
            .map(|id| PlayerId(id.cast_unsigned()).to_string());
        Ok(ids.cycle().take(count).collect())
    }
}
