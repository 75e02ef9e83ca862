//! The event feed. A reader is only a position in the database's log, so a slow one queues nothing.
//! Readers who keep up share one reading of each new batch.

use std::sync::Arc;

use tokio::sync::watch;

use crate::store::{Event, EventId, KEPT_EVENTS, Store};

/// The most events that one reader holds in memory.
const BATCH: u32 = 16;

/// The events after one id, up to and including another.
#[derive(Default)]
pub struct Batch {
    after: EventId,
    pub until: EventId,
    /// Some events before these are no longer kept.
    pub follows_gap: bool,
    pub events: Vec<(EventId, Event)>,
}

pub struct Feed {
    store: Store,
    newest: watch::Sender<Arc<Batch>>,
}

pub struct Reader {
    store: Store,
    newest: watch::Receiver<Arc<Batch>>,
    pub position: EventId,
    /// The latest event known to exist.
    latest: EventId,
}

impl Feed {
    pub fn start(store: Store) -> Self {
        let newest = watch::Sender::default();
        tokio::spawn(publish(store.clone(), newest.clone()));
        Self { store, newest }
    }

    /// Reads from after an event, or else from now on.
    pub async fn reader(&self, after: Option<EventId>) -> sqlx::Result<Reader> {
        let newest = self.newest.subscribe();
        let latest = self.store.latest_event().await?;
        Ok(Reader {
            store: self.store.clone(),
            newest,
            // An id from the future was given out before a backup was restored.
            position: after.map_or(latest, |after| after.min(latest)),
            latest,
        })
    }
}

impl Reader {
    pub fn has_caught_up(&self) -> bool {
        self.position >= self.latest
    }

    /// Waits for more events. None if the database or the server has gone.
    pub async fn next(&mut self) -> Option<Arc<Batch>> {
        let position = self.position;
        let mut shared = None;
        if self.has_caught_up() {
            let newest = self.newest.wait_for(|batch| batch.until > position);
            let newest = Arc::clone(&*newest.await.ok()?);
            self.latest = newest.until;
            shared = (newest.after == position).then_some(newest);
        }
        let batch = match shared {
            Some(batch) => batch,
            None => Arc::new(read(&self.store, position).await.ok()?),
        };
        self.position = batch.until;
        (batch.until > position).then_some(batch)
    }
}

async fn read(store: &Store, after: EventId) -> sqlx::Result<Batch> {
    let rows = store.events_after(after, BATCH).await?;
    let follows_gap = after < store.latest_event().await? - KEPT_EVENTS;
    let until = rows.last().map_or(after, |(id, _)| *id);
    let events = rows.into_iter().filter_map(|(id, it)| Some((id, it?)));
    Ok(Batch {
        after,
        until,
        follows_gap,
        events: events.collect(),
    })
}

async fn publish(store: Store, newest: watch::Sender<Arc<Batch>>) {
    while store.await_news().await {
        if let Err(error) = catch_up(&store, &newest).await {
            tracing::debug!(%error, "cannot read new events");
        }
    }
}

async fn catch_up(store: &Store, newest: &watch::Sender<Arc<Batch>>) -> sqlx::Result<()> {
    let published = newest.borrow().until;
    let latest = store.latest_event().await?;
    if latest > published {
        let is_worth_sharing = !newest.is_closed() && latest - published <= BATCH.into();
        newest.send_replace(Arc::new(if is_worth_sharing {
            read(store, published).await?
        } else {
            Batch {
                after: latest,
                until: latest,
                ..Batch::default()
            }
        }));
    }
    Ok(())
}
