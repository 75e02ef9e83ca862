//! A whole player without a screen: the game's netplay on a real socket, flown by a pilot.

use std::{sync::LazyLock, time::Duration};

use tokio::time::{Instant, sleep_until};
use wingbeat::netplay::SocketEvent;
use wingbeat::{
    netplay::{Config, Netplay},
    socket::{ServerUrl, Socket},
};
use wingbeat_shared::{Millis, RoomCode};

use crate::flyer::Flyer;

static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

/// The clock that all players of this process share.
pub fn now() -> Millis {
    Millis(ORIGIN.elapsed().as_millis() as u64)
}

pub struct Player {
    pub netplay: Netplay,
    pub flyer: Flyer,
    pub socket: Socket,
}

impl Player {
    pub fn new(server: ServerUrl, config: Config, room: Option<RoomCode>, flyer: Flyer) -> Self {
        let netplay = Netplay::new(now(), config, room, false);
        Self {
            netplay,
            flyer,
            socket: Socket::new(server),
        }
    }

    /// Sends what netplay has to send.
    pub async fn flush(&mut self) {
        while let Some(action) = self.netplay.poll_action() {
            self.socket.perform(action).await;
        }
    }

    /// Waits for the socket's next event or the next timer. Safe to cancel.
    pub async fn wait(&mut self) -> Option<SocketEvent> {
        let now = now();
        let wake = self
            .flyer
            .next_wake(&self.netplay, now)
            .unwrap_or(now + 60_000);
        tokio::select! {
            biased;
            event = self.socket.next() => Some(event),
            () = sleep_until(*ORIGIN + Duration::from_millis(wake.0)) => None,
        }
    }

    /// Takes in what [`Self::wait`] gave, and flies on.
    pub fn handle(&mut self, event: Option<SocketEvent>) {
        let now = now();
        if let Some(event) = event {
            self.netplay.handle(now, event);
        }
        self.flyer.update(&mut self.netplay, now);
    }

    pub async fn step(&mut self) {
        self.flush().await;
        let event = self.wait().await;
        self.handle(event);
    }
}
