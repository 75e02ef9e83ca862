//! Keeping a socket alive: connecting, heartbeats, noticing its death and trying again.

use std::collections::VecDeque;

use wingbeat_shared::{
    Millis, RoomCode,
    wire::{ClientMessage, Refused},
};

use super::Action;

const PING_MS: u64 = 2000;
/// A new socket's first pings come quickly, to learn the server's clock.
const EARLY_PINGS: u32 = 5;
const EARLY_PING_MS: u64 = 150;
/// Longer than a stall in each direction on a slow line.
const SILENCE_MS: u64 = 5000;
const CONNECT_MS: u64 = 10_000;
/// The pause after each failure in a row. The first retry is at once, to stay in the input window.
const RETRY_MS: [u64; 6] = [0, 200, 400, 800, 1500, 3000];
const POOR_ROUND_TRIP_MS: u64 = 400;
const POOR_SILENCE_MS: u64 = 900;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status<'a> {
    /// `failures` counts the sockets lost since the last good one, that one included.
    Connecting {
        failures: usize,
    },
    Online {
        poor: bool,
    },
    /// The server said no, and trying again by itself would not help.
    Stopped(&'a Refused),
}

enum State {
    Resting {
        until: Millis,
    },
    Opening {
        since: Millis,
    },
    Greeted {
        at: Millis,
    },
    /// `arrived` once the room, if any, has answered too.
    Open {
        arrived: bool,
        pulse: Pulse,
    },
    Stopped(Refused),
}

struct Pulse {
    pings: u32,
    last_ping: Millis,
    next_ping: Millis,
    /// When the first ping went that nothing at all has come after.
    unanswered: Option<Millis>,
}

pub(super) struct Connection {
    room: Option<RoomCode>,
    state: State,
    failures: usize,
    round_trip: u64,
    actions: VecDeque<Action>,
}

impl Connection {
    pub fn open(now: Millis, room: Option<RoomCode>) -> Self {
        Self {
            room,
            state: State::Opening { since: now },
            failures: 0,
            round_trip: 0,
            actions: [Action::Connect(room)].into(),
        }
    }

    pub fn reopen(&mut self, now: Millis, room: Option<RoomCode>) {
        self.room = room;
        self.state = State::Opening { since: now };
        self.actions.push_back(Action::Connect(room));
    }

    pub fn greet(&mut self, now: Millis, hello: &ClientMessage) {
        if let State::Opening { .. } = self.state {
            self.state = State::Greeted { at: now };
            self.send(hello);
        }
    }

    /// When the hello was sent, if this is the answer to it.
    pub fn welcome(&mut self, now: Millis) -> Option<Millis> {
        let State::Greeted { at } = self.state else {
            return None;
        };
        let pulse = Pulse {
            pings: 0,
            last_ping: now,
            next_ping: now,
            unanswered: None,
        };
        self.state = State::Open {
            arrived: false,
            pulse,
        };
        Some(at)
    }

    pub fn arrive(&mut self) {
        if let State::Open { arrived, .. } = &mut self.state {
            *arrived = true;
            self.failures = 0;
        }
    }

    pub fn hear(&mut self) {
        if let State::Open { pulse, .. } = &mut self.state {
            pulse.unanswered = None;
        }
    }

    /// Pings now, unless the last ping has only just gone.
    pub fn doubt_clock(&mut self, now: Millis) {
        if let State::Open { pulse, .. } = &mut self.state {
            pulse.next_ping = pulse
                .next_ping
                .min(now.max(pulse.last_ping + EARLY_PING_MS));
        }
    }

    pub fn pong(&mut self, sent: Millis, now: Millis) {
        // One stall, or one look at a hidden tab, says little about the line.
        let measured = now.since(sent).min(2 * POOR_ROUND_TRIP_MS);
        self.round_trip = (3 * self.round_trip + measured) / 4;
    }

    pub fn lose(&mut self, now: Millis) {
        if !matches!(self.state, State::Resting { .. } | State::Stopped(_)) {
            let pause = RETRY_MS[self.failures.min(RETRY_MS.len() - 1)];
            self.failures += 1;
            self.state = State::Resting { until: now + pause };
            self.actions.push_back(Action::Disconnect);
        }
    }

    pub fn stop(&mut self, refused: Refused) {
        self.state = State::Stopped(refused);
        self.actions.push_back(Action::Disconnect);
    }

    pub fn update(&mut self, now: Millis) {
        if self.next_wake().is_none_or(|wake| now < wake) {
            return;
        }
        match &mut self.state {
            State::Resting { .. } => self.reopen(now, self.room),
            State::Open { pulse, .. } if pulse.deadline().is_none_or(|deadline| now < deadline) => {
                pulse.pings += 1;
                pulse.last_ping = now;
                pulse.next_ping = now
                    + if pulse.pings < EARLY_PINGS {
                        EARLY_PING_MS
                    } else {
                        PING_MS
                    };
                pulse.unanswered.get_or_insert(now);
                self.send(&ClientMessage::Ping(now));
            }
            _ => self.lose(now),
        }
    }

    pub fn next_wake(&self) -> Option<Millis> {
        match &self.state {
            State::Resting { until } => Some(*until),
            State::Opening { since } | State::Greeted { at: since } => Some(*since + CONNECT_MS),
            State::Open { pulse, .. } => {
                pulse.deadline().into_iter().chain([pulse.next_ping]).min()
            }
            State::Stopped(_) => None,
        }
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.state, State::Open { arrived: true, .. })
    }

    pub fn status(&self, now: Millis) -> Status<'_> {
        match &self.state {
            State::Stopped(refused) => Status::Stopped(refused),
            State::Open {
                arrived: true,
                pulse,
            } => Status::Online {
                poor: self.round_trip > POOR_ROUND_TRIP_MS
                    || pulse
                        .unanswered
                        .is_some_and(|sent| now.since(sent) > POOR_SILENCE_MS),
            },
            _ => Status::Connecting {
                failures: self.failures,
            },
        }
    }

    pub fn round_trip(&self) -> u64 {
        self.round_trip
    }

    pub fn send(&mut self, message: &ClientMessage) {
        self.actions.push_back(Action::Send(message.encode()));
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }
}

impl Pulse {
    fn deadline(&self) -> Option<Millis> {
        self.unanswered.map(|sent| sent + SILENCE_MS)
    }
}
