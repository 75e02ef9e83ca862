//! Opening SQLite, and starting its write transactions.

mod file;

use std::{path::Path, sync::Arc, time::Duration};

use sqlx::{
    ConnectOptions, Transaction,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

pub(super) use wingbeat_migrations::SQLITE as MIGRATIONS;

pub use self::file::Check;
pub(super) use self::file::{Fault, SIDE_FILES, Schema, copy, examine};
use super::{DATABASE_FILE, OpenError, Store, folder};

pub type Engine = sqlx::Sqlite;
pub type Connection = sqlx::SqliteConnection;

const READERS: u32 = 4;
const SCRATCH_CACHE_KIB: u32 = 768 * 1024;
/// SQLite does not tell of another process's writes, so the feed looks this often.
const NEWS_POLL: Duration = Duration::from_secs(1);
/// How long to wait for another process's lock, and for a connection of our own.
const BUSY_TIME: Duration = Duration::from_secs(2);
const ACQUIRE_TIME: Duration = Duration::from_secs(5);

impl Store {
    /// Makes the folder and the database if need be, and migrates it.
    pub async fn open(folder: &Path) -> Result<Self, OpenError> {
        Self::open_with(folder, durable).await
    }

    /// For commands that work beside a running server, and so must not migrate under it.
    pub async fn open_existing(folder: &Path, check: Check) -> Result<Self, OpenError> {
        let opened = async {
            let file = folder.join(DATABASE_FILE);
            match examine(&file, &MIGRATIONS, check).await? {
                Schema::Blank => Err(Fault::Missing),
                Schema::Older(_) => Err(Fault::Older),
                Schema::Newer => Err(Fault::Newer),
                Schema::Current => Ok(Self::connect(&file, durable).await?),
            }
        };
        opened.await.map_err(|cause| OpenError::new(folder, cause))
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
        let opened = async {
            let file = folder.join(DATABASE_FILE);
            std::fs::create_dir_all(folder)?;
            folder::prepare(folder, &MIGRATIONS).await?;
            // SQLite would open a file that it cannot write, and fail at the first result instead.
            std::fs::File::options()
                .create(true)
                .append(true)
                .open(&file)?;
            let store = Self::connect(&file, for_writer).await?;
            MIGRATIONS.run(&store.writer).await?;
            Ok(store)
        };
        opened.await.map_err(|cause| OpenError::new(folder, cause))
    }

    async fn connect(
        file: &Path,
        for_writer: fn(SqliteConnectOptions) -> SqliteConnectOptions,
    ) -> sqlx::Result<Self> {
        let options = options(file);
        let pool = |size| {
            SqlitePoolOptions::new()
                .max_connections(size)
                .acquire_timeout(ACQUIRE_TIME)
        };
        let writer = pool(1).connect_with(for_writer(options.clone())).await?;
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

fn options(file: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .filename(file)
        .busy_timeout(BUSY_TIME)
        .disable_statement_logging()
}

/// With less than FULL, a power cut could lose a run that was confirmed.
fn durable(writer: SqliteConnectOptions) -> SqliteConnectOptions {
    writer
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
}
