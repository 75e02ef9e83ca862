//! The real room in a stand-in for the server's shell, which keeps a log of what passed through.
//! It has no database, so no run is ever confirmed.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use rand::{SeedableRng, rngs::StdRng};
use wingbeat::netplay::SocketEvent;
use wingbeat_server::{
    limits::SILENCE,
    room::{DailyCourse, Effect, Event, Link, RaceRecord, Room},
};
use wingbeat_shared::{
    Millis, PlayerId, Seed, Tick, Token,
    board::Player,
    wire::{
        ClientMessage, Hello, Invitation, RaceState, Reach, Refusal, Results, ServerMessage,
        Settings,
    },
};

use super::{World, network::Network};

pub const DAILY_DATE: Date = Date::constant(2027, 1, 2);
pub const DAILY_SEED: Seed = Seed(20_270_102);

/// A bug put in on purpose, to show that the simulation would notice it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// Some flaps are flown a tick later than they were made.
    ShiftedFlaps,
    /// Some flaps are not passed on to the other players.
    LostRelays,
    /// The room's timer never fires.
    DeadTimer,
}

pub struct LoggedRace {
    pub state: RaceState,
    /// When each player's flap first reached the room, while they were still in the race.
    pub arrivals: BTreeMap<(PlayerId, Tick), Millis>,
    retired: Vec<PlayerId>,
    pub results: Option<Results>,
    pub stored: Vec<RaceRecord>,
    /// Whether a try at the daily course cut it short.
    pub given_up: bool,
}

pub struct Server {
    pub room: Room,
    pub races: Vec<LoggedRace>,
    pub fault: Option<Fault>,
    /// Sockets that lead to the room, and not to the hall.
    to_room: BTreeSet<Link>,
    /// The open sockets: who is on each, and when it was last known to be alive.
    sessions: BTreeMap<Link, (Option<PlayerId>, Millis)>,
    players: u64,
}

impl Server {
    pub(super) fn new(seed: u64, settings: Settings) -> Self {
        Self {
            room: Room::new(Millis(0), settings, StdRng::seed_from_u64(seed)),
            races: Vec::new(),
            fault: None,
            to_room: BTreeSet::new(),
            sessions: BTreeMap::new(),
            players: 0,
        }
    }

    /// The latest race's results, once it has them.
    pub fn results(&self) -> Option<&Results> {
        self.races.last()?.results.as_ref()
    }

    pub(super) fn accept(&mut self, now: Millis, link: Link, to_room: bool) {
        self.to_room.extend(to_room.then_some(link));
        self.sessions.insert(link, (None, now));
    }

    pub(super) fn next_wake(&self, now: Millis) -> Option<Millis> {
        let heard = self.sessions.values().map(|(_, heard)| *heard).min();
        let silence = heard.map(|heard| heard + SILENCE.as_millis() as u64);
        self.room_wake(now).into_iter().chain(silence).min()
    }

    pub(super) fn wake(&mut self, now: Millis, network: &mut Network) {
        if self.room_wake(now).is_some_and(|wake| wake <= now) {
            self.handle(now, Event::Wake, network);
            let spins = self.room_wake(now).is_some_and(|wake| wake <= now);
            return assert!(!spins, "the room's timer spins");
        }
        let quietest = self
            .sessions
            .iter_mut()
            .min_by_key(|(_, session)| session.1);
        match quietest {
            Some((link, (_, heard))) if network.is_whole(*link) => *heard = now,
            Some((&link, _)) => self.close(now, link, Refusal::TimedOut, network),
            None => {}
        }
    }

    pub(super) fn receive(
        &mut self,
        now: Millis,
        link: Link,
        bytes: Option<Vec<u8>>,
        network: &mut Network,
    ) {
        let Some((player, heard)) = self.sessions.get_mut(&link) else {
            return;
        };
        *heard = now;
        let Some(bytes) = bytes else {
            return self.close(now, link, Refusal::Left, network);
        };
        let message = ClientMessage::decode(&bytes).expect("netplay sends whole messages");
        let event = match (message, *player) {
            (ClientMessage::Hello(hello), None) => return self.greet(now, link, hello, network),
            (ClientMessage::Ping(sent), Some(_)) => {
                return say(now, link, &ServerMessage::Pong(sent, now), network);
            }
            (ClientMessage::Quick, Some(player)) => {
                let answer = match self.room.suits_quick_race(now, player) {
                    true => ServerMessage::GoTo(World::code()),
                    false => ServerMessage::Refused(Refusal::NotNow.into()),
                };
                return say(now, link, &answer, network);
            }
            (ClientMessage::Flap(number, tick), Some(player)) => {
                let race = &mut self.races[number.0 as usize - 1];
                if !race.retired.contains(&player) {
                    race.arrivals.entry((player, tick)).or_insert(now);
                }
                let shift = self.fault == Some(Fault::ShiftedFlaps) && tick.0 % 16 == 0;
                Event::Flap(link, number, tick + u32::from(shift))
            }
            (ClientMessage::Seal(number, tick), Some(_)) => Event::Seal(link, number, tick),
            (ClientMessage::Room(command), Some(_)) => Event::Command(link, command),
            (ClientMessage::Daily, Some(_)) => return self.daily(now, link, network),
            (other, _) => panic!("netplay sent {other:?} out of turn"),
        };
        self.handle(now, event, network);
    }

    fn daily(&mut self, now: Millis, link: Link, network: &mut Network) {
        let under_way = self.room.is_racing().then(|| self.races.len() - 1);
        let course = DailyCourse {
            date: DAILY_DATE,
            seed: DAILY_SEED,
            ghosts: Vec::new(),
        };
        self.handle(now, Event::Daily(link, course), network);
        if let Some(race) = under_way.map(|index| &mut self.races[index]) {
            race.given_up = race.results.is_some();
        }
    }

    fn room_wake(&self, now: Millis) -> Option<Millis> {
        let ticking = self.fault != Some(Fault::DeadTimer) && !self.room.is_finished(now);
        self.room.next_wake(now).filter(|_| ticking)
    }

    fn greet(&mut self, now: Millis, link: Link, hello: Hello, network: &mut Network) {
        self.players += 1;
        let known = hello.token.and_then(|token| token.0.parse().ok());
        let id = known.unwrap_or(PlayerId(self.players));
        self.sessions.insert(link, (Some(id), now));
        let player = Player {
            id,
            name: format!("Player {}", id.0),
        };
        let welcome = ServerMessage::Welcome {
            player: player.clone(),
            token: known.is_none().then(|| Token(id.to_string())),
            now,
        };
        say(now, link, &welcome, network);
        if self.to_room.contains(&link) && self.room.is_finished(now) {
            self.close(now, link, Refusal::NoSuchRoom, network);
        } else if self.to_room.contains(&link) {
            let join = Event::Join {
                link,
                player,
                request: hello.seat,
                invitation: Invitation {
                    url: String::new(),
                    reach: Reach::Anywhere,
                },
            };
            self.handle(now, join, network);
        }
    }

    fn close(&mut self, now: Millis, link: Link, why: Refusal, network: &mut Network) {
        self.sessions.remove(&link);
        say(now, link, &ServerMessage::Closed(why.into()), network);
        network.send_down(now, link, SocketEvent::Closed);
        self.handle(now, Event::Dropped(link), network);
    }

    fn handle(&mut self, now: Millis, event: Event, network: &mut Network) {
        let mut closing = Vec::new();
        for effect in self.room.handle(now, event) {
            match effect {
                Effect::Send(_, ServerMessage::Flaps(flaps))
                    if self.fault == Some(Fault::LostRelays) && flaps[0].1.0 % 16 == 0 => {}
                Effect::Send(links, message) => {
                    self.log(&message);
                    let bytes = message.encode();
                    for link in links {
                        network.send_down(now, link, SocketEvent::Received(bytes.clone()));
                    }
                }
                Effect::Close(link, why) => closing.push((link, why)),
                Effect::Store(number, record) => {
                    self.races[number.0 as usize - 1].stored.push(*record);
                }
            }
        }
        for (link, why) in closing {
            self.close(now, link, why, network);
        }
    }

    fn log(&mut self, message: &ServerMessage) {
        match (message, self.races.last_mut()) {
            (ServerMessage::Race(state), _) => self.races.push(LoggedRace {
                state: (**state).clone(),
                arrivals: BTreeMap::new(),
                retired: Vec::new(),
                results: None,
                stored: Vec::new(),
                given_up: false,
            }),
            (ServerMessage::Settled(seat, Tick::NEVER), Some(race)) => {
                race.retired.push(race.state.birds[seat.index()].profile.id);
            }
            (ServerMessage::Results(results), Some(race)) => race.results = Some(results.clone()),
            _ => {}
        }
    }
}

fn say(now: Millis, link: Link, message: &ServerMessage, network: &mut Network) {
    network.send_down(now, link, SocketEvent::Received(message.encode()));
}
