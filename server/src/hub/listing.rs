//! The list of public rooms.

use super::Hub;
use crate::model::OpenRoom;

impl Hub {
    pub fn open_rooms(&self) -> Vec<OpenRoom> {
        let mut open = Vec::new();
        for (code, room) in self.all() {
            room.is(|room| room.listing(code).map(|it| open.push(it)).is_some());
        }
        open
    }
}
