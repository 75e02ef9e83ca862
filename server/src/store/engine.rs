//! Opening SQLite, and starting its write transactions.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use sqlx::{
    ConnectOptions, Transaction,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::Store;

pub type Engine = sqlx::Sqlite;
pub type Connection = sqlx::SqliteConnection;

pub const DATABASE_FILE: &str = "wingbeat.db";
const READERS: u32 = 4;
const SCRATCH_CACHE_KIB: u32 = 768 * 1024;
/// SQLite does not tell of another process's writes, so the feed looks this often.
const NEWS_POLL: Duration = Duration::from_secs(1);
/// How long to wait for another process's lock, and for a connection of our own.
const BUSY_TIME: Duration = Duration::from_secs(2);
const ACQUIRE_TIME: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
#[error("cannot use the data folder {folder:?}: {cause}")]
pub struct OpenError {
    folder: PathBuf,
    cause: String,
}

impl Store {
    /// Makes the folder and the database if need be, and migrates it.
    pub async fn open(folder: &Path) -> Result<Self, OpenError> {
        // With less than FULL, a power cut could lose a run that was confirmed.
        Self::open_with(folder, |writer| {
            writer
                .journal_mode(SqliteJournalMode::Wal)
                .synchronous(SqliteSynchronous::Full)
        })
        .await
    }

    /// For loading a new database quickly. Any failure before [`Self::close`] ruins it.
    pub async fn open_scratch(folder: &Path) -> Result<Self, OpenError> {
        Self::open_with(folder, |writer| {
            writer
                .journal_mode(SqliteJournalMode::Off)
                .synchronous(SqliteSynchronous::Off)
                .pragma("cache_size", format!("-{SCRATCH_CACHE_KIB}"))
        })
        .await
    }

    async fn open_with(
        folder: &Path,
        for_writer: fn(SqliteConnectOptions) -> SqliteConnectOptions,
    ) -> Result<Self, OpenError> {
        let failed = |cause: &dyn Display| OpenError {
            folder: folder.into(),
            cause: cause.to_string(),
        };
        let file = folder.join(DATABASE_FILE);
        std::fs::create_dir_all(folder).map_err(|error| failed(&error))?;
        // SQLite would open a file that it cannot write, and fail at the first result instead.
        let writable = std::fs::File::options()
            .create(true)
            .append(true)
            .open(&file);
        drop(writable.map_err(|error| failed(&error))?);

        let options = SqliteConnectOptions::new()
            .filename(file)
            .busy_timeout(BUSY_TIME)
            .disable_statement_logging();
        let pool = |size| {
            SqlitePoolOptions::new()
                .max_connections(size)
                .acquire_timeout(ACQUIRE_TIME)
        };
        let writer = pool(1)
            .connect_with(for_writer(options.clone()))
            .await
            .map_err(|error| failed(&error))?;
        wingbeat_migrations::SQLITE
            .run(&writer)
            .await
            .map_err(|error| failed(&error))?;
        let readers = pool(READERS)
            .test_before_acquire(false)
            .connect_lazy_with(options.read_only(true));
        let news = Arc::default();
        Ok(Self {
            writer,
            readers,
            news,
        })
    }

    /// Takes the write lock at once: a deferred transaction can fail without waiting for it.
    pub(super) async fn begin_write(&self) -> sqlx::Result<Transaction<'static, Engine>> {
        self.writer.begin_with("BEGIN IMMEDIATE").await
    }

    /// Waits until there may be new events. False once the store is closed.
    pub async fn await_news(&self) -> bool {
        let _ = tokio::time::timeout(NEWS_POLL, self.news.notified()).await;
        !self.readers.is_closed()
    }
}
