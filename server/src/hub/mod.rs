//! All open rooms, by code.

mod listing;
mod live_room;

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use rand::{SeedableRng, rngs::StdRng};
use wingbeat_shared::{
    PlayerId, RoomCode,
    wire::{Refusal, Settings},
};

pub use self::live_room::LiveRoom;
use crate::{
    clock::Clock,
    limits,
    room::{Event, Room},
    saver::Saver,
};

pub struct Hub {
    rooms: Mutex<HashMap<RoomCode, Arc<LiveRoom>>>,
    clock: Clock,
    saver: Saver,
}

impl Hub {
    pub fn new(clock: Clock, saver: Saver) -> Arc<Self> {
        let rooms = Mutex::default();
        Arc::new(Self {
            rooms,
            clock,
            saver,
        })
    }

    pub fn create(self: &Arc<Self>, settings: Settings) -> Result<RoomCode, Refusal> {
        let mut rooms = self.rooms.lock();
        if rooms.len() >= limits::ROOMS {
            return Err(Refusal::ServerFull);
        }
        let code = loop {
            let code = RoomCode::from_random(rand::random());
            if !rooms.contains_key(&code) {
                break code;
            }
        };
        let room = Room::new(
            self.clock.now(),
            settings,
            StdRng::from_rng(&mut rand::rng()),
        );
        let live = LiveRoom::new(room, self.clock, self.saver.clone());
        rooms.insert(code, live.clone());
        let hub = self.clone();
        tokio::spawn(async move {
            live.keep_time().await;
            hub.rooms.lock().remove(&code);
        });
        Ok(code)
    }

    pub fn find(&self, code: RoomCode) -> Option<Arc<LiveRoom>> {
        self.rooms.lock().get(&code).cloned()
    }

    /// A public room that is about to race, if there is one.
    pub fn find_public(&self, player: PlayerId) -> Option<RoomCode> {
        let now = self.clock.now();
        let suits = |room: &LiveRoom| room.is(|room| room.suits_quick_race(now, player));
        self.all()
            .into_iter()
            .find(|(_, room)| suits(room))
            .map(|(code, _)| code)
    }

    pub fn tell_rooms_of(&self, player: PlayerId, event: &Event) {
        for (_, room) in self.all() {
            if room.is(|room| room.has_visited(player)) {
                room.handle(event.clone());
            }
        }
    }

    pub fn end_races(&self) {
        self.all()
            .iter()
            .for_each(|(_, room)| room.handle(Event::EndRace));
    }

    pub fn close_rooms(&self) {
        self.all()
            .iter()
            .for_each(|(_, room)| room.close(Refusal::ShuttingDown));
    }

    /// Waits until every closed room's sockets have said their last.
    pub async fn emptied(&self) {
        while !self.rooms.lock().is_empty() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    fn all(&self) -> Vec<(RoomCode, Arc<LiveRoom>)> {
        let rooms = self.rooms.lock();
        rooms
            .iter()
            .map(|(code, room)| (*code, room.clone()))
            .collect()
    }
}
