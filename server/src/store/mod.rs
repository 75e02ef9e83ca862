//! The database. All SQL is in this folder, and what is particular to SQLite is in `engine`.

mod boards;
mod engine;
mod players;
mod runs;

use sqlx::Pool;

use self::engine::Engine;
pub use self::{engine::OpenError, runs::StoredRun};

#[derive(Clone)]
pub struct Store {
    /// One connection: SQLite takes one writer at a time.
    writer: Pool<Engine>,
    readers: Pool<Engine>,
}

impl Store {
    pub async fn ping(&self) -> sqlx::Result<()> {
        sqlx::query("SELECT id FROM players LIMIT 1")
            .fetch_optional(&self.readers)
            .await?;
        Ok(())
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// A stored value that this server cannot read back.
fn corrupt(error: impl std::error::Error + Send + Sync + 'static) -> sqlx::Error {
    sqlx::Error::Decode(Box::new(error))
}

fn timestamp(millis: i64) -> sqlx::Result<String> {
    let time = jiff::Timestamp::from_millisecond(millis).map_err(corrupt)?;
    Ok(format!("{time:.0}"))
}
