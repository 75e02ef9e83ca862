//! A server's life: binding, serving, and stopping without losing a run.

use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use anyhow::Context;
use tokio::{net::TcpListener, time::timeout};
use url::Url;
use wingbeat_shared::wire::Reach;

use crate::{
    app::App, clock::Clock, hub::Hub, invite::Addresses, limits::Limits, listener, saver::Saver,
    store::Store,
};

/// How long a stopping server waits for its database. Container engines wait 10 s for the server.
const LAST_SAVES: Duration = Duration::from_secs(8);
/// How long it then waits for players to be told.
const GOODBYES: Duration = Duration::from_secs(1);

pub struct Config {
    pub listen: SocketAddr,
    pub data: PathBuf,
    pub public_url: Option<Url>,
    pub edge: crate::Edge,
    pub rate_limits: bool,
}

pub struct Server {
    listener: TcpListener,
    app: Arc<App>,
}

impl Server {
    pub async fn bind(config: Config) -> anyhow::Result<Self> {
        let listener = listener::bind(config.listen).with_context(|| {
            format!(
                "cannot listen on {} (--listen chooses another address)",
                config.listen
            )
        })?;
        let store = Store::open(&config.data).await?;
        let clock = Clock::start();
        let saver = Saver::start(store.clone());
        let app = App {
            addresses: Addresses::new(listener.local_addr()?, config.public_url, &config.edge),
            edge: config.edge,
            limits: Limits::new(config.rate_limits)?,
            feed: crate::feed::Feed::start(store.clone()),
            hub: Hub::new(clock, saver.clone()),
            clock,
            saver,
            store,
        };
        let app = Arc::new(app);
        Ok(Self { listener, app })
    }

    /// The address at which to play on this computer.
    pub fn own_link(&self) -> Url {
        self.app.addresses.own()
    }

    pub fn link_for_friends(&self) -> (Url, Reach) {
        self.app.addresses.for_friends(None)
    }

    /// Serves until `stop`, then ends each race where it stands and saves it.
    pub async fn run(self, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
        let app = self.app;
        tokio::select! {
            () = listener::serve(self.listener, app.clone()) => {}
            () = app.limits.tidy_forever() => {}
            () = stop => {}
        }
        app.hub.end_races();
        let saved = timeout(LAST_SAVES, app.saver.flush()).await;
        app.hub.close_rooms();
        let _ = timeout(GOODBYES, app.hub.emptied()).await;
        saved.context("the database could not be written, and the last results were not saved")?;
        app.store.close().await;
        Ok(())
    }
}
