//! What each of the server's messages does.

use wingbeat_shared::{
    Millis,
    race::WINDOW_EARLY,
    wire::{RaceState, Refusal, Refused, SaveState, ServerMessage},
};

use super::{Destination, Netplay, Notice, RaceView, RoomView};

impl Netplay {
    pub(super) fn receive(&mut self, now: Millis, bytes: &[u8]) {
        self.connection.hear();
        // A newer server may say things that this client has no need of.
        let Ok(message) = ServerMessage::decode(bytes) else {
            return;
        };
        match message {
            ServerMessage::Welcome {
                player,
                token,
                now: server_time,
            } => {
                self.player = Some(player);
                let Some(greeted) = self.connection.welcome(now) else {
                    return self.notices.push_back(Notice::Renamed);
                };
                self.measure(greeted, server_time, now);
                self.config.token = token.or(self.config.token.take());
                self.notices
                    .extend(self.config.token.clone().map(Notice::Identified));
                if self.destination.is_none() {
                    self.connection.arrive();
                }
            }
            ServerMessage::Pong(sent, server_time) => {
                self.connection.pong(sent, now);
                self.measure(sent, server_time, now);
            }
            ServerMessage::GoTo(code) => {
                self.head_for(now, Some(Destination { code, watch: false }))
            }
            ServerMessage::Board(board) => self.notices.push_back(Notice::Board(board)),
            ServerMessage::Replay {
                run,
                player,
                replay,
            } => self.notices.push_back(match replay.rules.check() {
                Ok(()) => Notice::Replay(run, player, replay),
                Err(_) => Notice::Refused(Refusal::WrongVersion.into()),
            }),
            ServerMessage::Refused(refused) => self.notices.push_back(Notice::Refused(refused)),
            ServerMessage::Closed(refused) if self.may_retry(refused.reason) => {
                self.connection.lose(now)
            }
            ServerMessage::Closed(refused) => self.stop(refused),
            ServerMessage::Joined {
                invitation,
                state,
                members,
                race,
            } => {
                let (Some(code), Some(me)) = (self.code(), &self.player) else {
                    return;
                };
                let joined = RoomView {
                    code,
                    own_id: me.id,
                    invitation,
                    state,
                    members,
                    race: None,
                };
                let before = self.room.replace(joined).and_then(|room| room.race);
                self.connection.arrive();
                if let Some(race) = race {
                    self.enter_race(*race, before);
                }
            }
            ServerMessage::Race(race) => {
                if let Some(room) = &mut self.room {
                    room.members
                        .iter_mut()
                        .for_each(|member| member.ready = false);
                    self.enter_race(*race, None);
                }
            }
            ServerMessage::InputRefused(number, tick, _) => {
                let race = self.race_mut().filter(|race| race.number == number);
                if race.is_some_and(|race| race.withdraw(tick)) {
                    self.notices.push_back(Notice::FlapLost);
                }
            }
            ServerMessage::Save(number, state) => {
                if let Some(race) = self.race_mut().filter(|race| race.number == number) {
                    race.save = Some(state);
                }
                if let SaveState::Saved { run, .. } = state
                    && self.confirmed.replace(run) != Some(run)
                {
                    self.notices.push_back(Notice::Confirmed(run));
                }
            }
            other => {
                let server_time = self.server_time(now);
                if self.is_from_the_future(&other, server_time) {
                    self.connection.doubt_clock(now);
                }
                if let Some(room) = &mut self.room {
                    room.apply(other, server_time);
                }
            }
        }
        self.send_waiting();
    }

    /// A crowded server or network is no reason to give up a seat that is being kept.
    fn may_retry(&self, reason: Refusal) -> bool {
        use Refusal::{ServerFull, TooManyRequests, TooManySockets};
        let crowded = matches!(reason, ServerFull | TooManyRequests | TooManySockets);
        reason.is_passing() || crowded && self.room.is_some()
    }

    fn measure(&mut self, sent: Millis, server_time: Millis, now: Millis) {
        let flying =
            self.race_tick(now).is_some() && self.race().is_some_and(|race| race.results.is_none());
        self.clock.measure(sent, server_time, now, flying);
    }

    /// No flap is that far ahead of the room's clock, so ours has stood still, as a locked phone's does.
    fn is_from_the_future(&self, message: &ServerMessage, server_time: Millis) -> bool {
        let (ServerMessage::Flaps(flaps), Some(race)) = (message, self.race()) else {
            return false;
        };
        let horizon = server_time.tick(race.start) + 2 * WINDOW_EARLY;
        flaps.iter().any(|(_, tick)| *tick > horizon)
    }

    /// `before` is the race as this client knew it when its socket dropped.
    fn enter_race(&mut self, state: RaceState, before: Option<RaceView>) {
        if state.rules.check().is_err() {
            return self.stop(Refusal::WrongVersion.into());
        }
        let Some(room) = &mut self.room else { return };
        let race = match before.filter(|before| before.is(&state)) {
            Some(mut race) => {
                let (again, lost) = race.resume(state);
                again.iter().for_each(|flap| self.connection.send(flap));
                self.notices.extend(lost.then_some(Notice::FlapLost));
                race
            }
            None => RaceView::new(state, room.own_id, self.connection.round_trip()),
        };
        room.race = Some(race);
    }

    fn stop(&mut self, refused: Refused) {
        self.room = None;
        self.waiting.clear();
        self.connection.stop(refused);
    }
}
