//! The room, as far as the server has told of it.

use wingbeat_shared::{
    Millis, PlayerId, RoomCode,
    wire::{Invitation, Member, RoomState, ServerMessage},
};

use super::RaceView;

#[derive(Debug)]
pub struct RoomView {
    pub code: RoomCode,
    pub own_id: PlayerId,
    pub invitation: Invitation,
    pub state: RoomState,
    pub members: Vec<Member>,
    /// From a countdown until the room is back in its lobby.
    pub race: Option<RaceView>,
}

impl RoomView {
    pub fn me(&self) -> Option<&Member> {
        self.member(self.own_id)
    }

    pub fn member(&self, id: PlayerId) -> Option<&Member> {
        self.members.iter().find(|member| member.profile.id == id)
    }

    pub fn is_host(&self) -> bool {
        self.state.host == Some(self.own_id)
    }

    pub(super) fn apply(&mut self, message: ServerMessage, server_time: Millis) {
        match (message, &mut self.race) {
            (ServerMessage::State(state), _) => self.state = state,
            (ServerMessage::Member(member), _) => {
                match self
                    .members
                    .iter_mut()
                    .find(|known| known.profile.id == member.profile.id)
                {
                    Some(known) => *known = member,
                    None => self.members.push(member),
                }
            }
            (ServerMessage::Left(id), _) => self.members.retain(|member| member.profile.id != id),
            (ServerMessage::Lobby, race) => *race = None,
            (ServerMessage::Flaps(flaps), Some(race)) => {
                flaps
                    .into_iter()
                    .for_each(|(seat, tick)| race.hear_flap(seat, tick, server_time));
            }
            (ServerMessage::Settled(seat, tick), Some(race)) => race.hear_settled(seat, tick),
            (ServerMessage::Cutoff(tick), Some(race)) => race.cutoff = tick,
            (ServerMessage::Results(results), Some(race)) => race.conclude(results),
            _ => {}
        }
    }
}
