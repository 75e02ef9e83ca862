//! The list of public rooms, and the count of all.

use super::Hub;
use crate::{model::OpenRoom, room::Room};

impl Hub {
    pub fn open_rooms(&self) -> Vec<OpenRoom> {
        let rooms = self.all().into_iter();
        rooms
            .filter_map(|(code, room)| room.read(|room| room.listing(code))?)
            .collect()
    }

    pub fn sum(&self, count: impl Fn(&Room) -> usize) -> usize {
        self.all()
            .iter()
            .filter_map(|(_, room)| room.read(&count))
            .sum()
    }

    pub fn races(&self) -> usize {
        self.sum(|room| room.is_racing().into())
    }
}
