//! A room's part in a restart of the server: winding down, and what it is opened with again.

use std::collections::HashMap;

use rand::rngs::StdRng;
use serde::{Deserialize, Serialize};
use wingbeat_shared::{
    Millis, PlayerId,
    wire::{RaceNumber, Refusal, Refused, ServerMessage, Settings},
};

use super::{Room, Visitor};

#[derive(Serialize, Deserialize)]
pub struct KeptRoom {
    settings: Settings,
    /// So that the host stays host, a locked room knows its own, and the kicked stay out.
    visitors: HashMap<PlayerId, Visitor>,
    arrivals: u32,
    /// So that a returning game takes no new race for an old one.
    races: RaceNumber,
}

impl Room {
    pub fn keep(&self) -> KeptRoom {
        KeptRoom {
            settings: self.settings,
            visitors: self.visitors.clone(),
            arrivals: self.arrivals,
            races: self.races,
        }
    }

    /// An empty lobby, which waits for its players until `kept_until`.
    pub fn reopen(now: Millis, kept: KeptRoom, kept_until: Millis, rng: StdRng) -> Self {
        Self {
            visitors: kept.visitors,
            arrivals: kept.arrivals,
            races: kept.races,
            kept_until,
            ..Self::new(now, kept.settings, rng)
        }
    }

    pub(super) fn wind_down(&mut self) {
        self.winding_down = true;
        self.broadcast(warning());
    }

    pub(super) fn may_start(&self) -> Result<(), Refusal> {
        (!self.winding_down)
            .then_some(())
            .ok_or(Refusal::ShuttingDown)
    }
}

pub(super) fn warning() -> ServerMessage {
    ServerMessage::Refused(Refused {
        reason: Refusal::ShuttingDown,
        message: "The server is about to stop. Runs count as far as they are flown.".into(),
    })
}
