//! Sockets as TCP gives them: late, in bursts or not at all, but never out of order.

use std::collections::BTreeMap;

use wingbeat::netplay::SocketEvent;
use wingbeat_server::room::Link;
use wingbeat_shared::{Millis, rng::Rng};

use super::Who;

/// A device's delays, in milliseconds. Each message takes up to `jitter` longer.
#[derive(Debug, Clone, Copy)]
pub struct Line {
    pub up: u64,
    pub down: u64,
    pub jitter: u64,
}

impl Line {
    pub const HOME: Self = Self::new(5, 5, 0);
    pub const TRAIN: Self = Self::new(250, 250, 100);

    pub const fn new(up: u64, down: u64, jitter: u64) -> Self {
        Self { up, down, jitter }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

pub(super) enum Packet {
    ToDevice(Who, SocketEvent),
    /// No bytes when the device has closed the socket.
    ToServer(Link, Option<Vec<u8>>),
}

struct Route {
    line: Line,
    stalled_until: [Millis; 2],
    offline_until: Millis,
    socket: Option<Link>,
}

struct Socket {
    who: Who,
    broken: bool,
    last_arrival: [Millis; 2],
}

pub(super) struct Network {
    routes: Vec<Route>,
    sockets: Vec<Socket>,
    /// By time of arrival, and then in the order of sending.
    under_way: BTreeMap<(Millis, u64), (Link, Packet)>,
    sent: u64,
    rng: Rng,
}

impl Network {
    pub fn new(seed: u64) -> Self {
        Self {
            routes: Vec::new(),
            sockets: Vec::new(),
            under_way: BTreeMap::new(),
            sent: 0,
            rng: Rng::new(seed),
        }
    }

    pub fn add(&mut self, line: Line) {
        self.routes.push(Route {
            line,
            stalled_until: Default::default(),
            offline_until: Millis(0),
            socket: None,
        });
    }

    pub fn stall(&mut self, who: Who, direction: Direction, until: Millis) {
        let stalled = &mut self.routes[who.0].stalled_until[direction as usize];
        *stalled = until.max(*stalled);
    }

    pub fn end_stalls(&mut self, who: Who) {
        self.routes[who.0].stalled_until = Default::default();
    }

    pub fn cut(&mut self, now: Millis, who: Who, until: Millis, silent: bool) {
        let route = &mut self.routes[who.0];
        route.offline_until = until;
        let Some(link) = route.socket else { return };
        self.sockets[link.0 as usize].broken = true;
        self.under_way.retain(|_, (on, _)| *on != link);
        if !silent {
            self.post(now, link, Packet::ToDevice(who, SocketEvent::Closed));
        }
    }

    /// Opening takes two round trips: TCP's and the upgrade's.
    pub fn connect(&mut self, now: Millis, who: Who) -> Link {
        self.hang_up(now, who);
        let link = Link(self.sockets.len() as u64);
        let broken = now < self.routes[who.0].offline_until;
        self.sockets.push(Socket {
            who,
            broken,
            last_arrival: Default::default(),
        });
        self.routes[who.0].socket = Some(link);
        if broken {
            self.post(now, link, Packet::ToDevice(who, SocketEvent::Closed));
        } else {
            let trips = [Direction::Up, Direction::Down].repeat(2).into_iter();
            let opened = trips.fold(now, |sent, way| self.arrival(sent, link, way));
            self.post(opened, link, Packet::ToDevice(who, SocketEvent::Opened));
        }
        link
    }

    pub fn hang_up(&mut self, now: Millis, who: Who) {
        if let Some(link) = self.routes[who.0].socket.take() {
            self.send(now, link, Direction::Up, Packet::ToServer(link, None));
        }
    }

    pub fn send_up(&mut self, now: Millis, who: Who, bytes: Vec<u8>) {
        if let Some(link) = self.routes[who.0].socket {
            let packet = Packet::ToServer(link, Some(bytes));
            self.send(now, link, Direction::Up, packet);
        }
    }

    pub fn send_down(&mut self, now: Millis, link: Link, event: SocketEvent) {
        let packet = Packet::ToDevice(self.sockets[link.0 as usize].who, event);
        self.send(now, link, Direction::Down, packet);
    }

    /// Whether the server's heartbeats on this socket are answered.
    pub fn is_whole(&self, link: Link) -> bool {
        !self.sockets[link.0 as usize].broken
    }

    pub fn next_due(&self) -> Option<Millis> {
        self.under_way.first_key_value().map(|((due, _), _)| *due)
    }

    /// The next packet, unless it is for a socket that its device has given up.
    pub fn deliver(&mut self) -> Option<Packet> {
        match self.under_way.pop_first()?.1 {
            (link, Packet::ToDevice(who, _)) if self.routes[who.0].socket != Some(link) => None,
            (_, packet) => Some(packet),
        }
    }

    fn send(&mut self, now: Millis, link: Link, way: Direction, packet: Packet) {
        if self.is_whole(link) {
            let due = self.arrival(now, link, way);
            self.post(due, link, packet);
        }
    }

    fn arrival(&mut self, sent: Millis, link: Link, way: Direction) -> Millis {
        let socket = &mut self.sockets[link.0 as usize];
        let route = &self.routes[socket.who.0];
        let Line { up, down, jitter } = route.line;
        let delay = [up, down][way as usize] + self.rng.draw() % (jitter + 1);
        let last = &mut socket.last_arrival[way as usize];
        *last = (sent.max(route.stalled_until[way as usize]) + delay).max(*last);
        *last
    }

    fn post(&mut self, due: Millis, link: Link, packet: Packet) {
        self.sent += 1;
        self.under_way.insert((due, self.sent), (link, packet));
    }
}
