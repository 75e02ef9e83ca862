//! The database. All SQL is in this folder, and what is particular to SQLite is in `engine`
//! and `folder`.
//!
//! Limits are written `LIMIT $1 + 0`: given a bare parameter, SQLite plans the statement anew on
//! every call.

mod boards;
mod daily;
mod engine;
mod entries;
mod events;
mod folder;
mod moderation;
mod paging;
mod players;
mod ratings;
mod runs;
mod saving;
mod search;

use std::sync::Arc;

use jiff::Timestamp;
use sqlx::{Encode, FromRow, Pool, QueryBuilder, Type, query_builder::Separated};
use tokio::sync::Notify;

use self::engine::{Connection, Engine};
pub use self::{
    engine::Check,
    events::{Event, EventId, KEPT_EVENTS},
    folder::{Claim, DATABASE_FILE, OpenError, back_up, restore},
    moderation::Account,
    paging::{Cut, Page, Start},
    players::NewPlayer,
    runs::RunMark,
    saving::Import,
    search::NameMark,
};

/// Rows in one `INSERT`: enough to spare most round trips, and few enough to keep it prepared.
const ROWS_AT_ONCE: usize = 64;

#[derive(Clone)]
pub struct Store {
    /// One connection: SQLite takes one writer at a time.
    writer: Pool<Engine>,
    readers: Pool<Engine>,
    /// Rung when this process has saved races.
    news: Arc<Notify>,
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

/// Runs `{into} VALUES … {on_conflict}` for any number of rows.
async fn insert<T>(
    db: &mut Connection,
    into: &'static str,
    rows: &[T],
    on_conflict: &'static str,
    bind: impl Fn(Separated<'_, Engine, &'static str>, &T),
) -> sqlx::Result<()> {
    for rows in rows.chunks(ROWS_AT_ONCE) {
        let mut query = QueryBuilder::new(into);
        query.push(" ").push_values(rows, &bind);
        query.push(" ").push(on_conflict);
        query.build().execute(&mut *db).await?;
    }
    Ok(())
}

/// Runs a query that ends in a column's name, for the rows in which that column is in `list`.
async fn fetch_in<'c, Row, Value>(
    db: impl sqlx::Executor<'c, Database = Engine>,
    mut query: QueryBuilder<Engine>,
    list: Vec<Value>,
) -> sqlx::Result<Vec<Row>>
where
    Row: for<'r> FromRow<'r, <Engine as sqlx::Database>::Row> + Send + Unpin,
    Value: for<'q> Encode<'q, Engine> + Type<Engine>,
{
    if list.is_empty() {
        return Ok(Vec::new());
    }
    // Each length is a statement of its own, and long ones would crowd out those worth keeping.
    let keep = list.len() <= 8;
    let mut values = query.push(" IN (").separated(", ");
    for value in list {
        values.push_bind(value);
    }
    let query = query.push(")").build_query_as();
    query.persistent(keep).fetch_all(db).await
}

/// A stored value that this server cannot read back.
fn corrupt(error: impl std::error::Error + Send + Sync + 'static) -> sqlx::Error {
    sqlx::Error::Decode(Box::new(error))
}

/// Times are shown in whole seconds.
fn timestamp(millis: i64) -> sqlx::Result<Timestamp> {
    Timestamp::from_second(millis.div_euclid(1000)).map_err(corrupt)
}

/// Keeps `limit` rows, and gives the last of them if there were more.
fn cut_to<T>(rows: &mut Vec<T>, limit: usize) -> Option<&T> {
    let more = rows.len() > limit;
    rows.truncate(limit);
    rows.last().filter(|_| more)
}
