//! The real room and the real netplay, joined by a simulated network on virtual time. All that
//! happens follows from one seed.

mod audit;
mod device;
mod network;
pub mod party;
mod server;

use std::ops::{Index, IndexMut};

use anyhow::ensure;
use wingbeat::netplay::{Action, Config, Netplay, SocketEvent};
use wingbeat_shared::{
    Millis, RoomCode,
    pilot::Skill,
    rng::Rng,
    wire::{Command, Settings},
};

use self::network::{Network, Packet};
pub use self::{
    device::Device,
    network::{Direction, Line},
    server::{DAILY_DATE, DAILY_SEED, Fault, Server},
};
use crate::flyer::Flyer;

/// Longer than any race that a simulated player flies.
const PATIENCE_MS: u64 = 15 * 60_000;

/// A device's number in its world.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Who(usize);

/// One room, and the devices that play in it.
pub struct World {
    pub now: Millis,
    pub server: Server,
    devices: Vec<Device>,
    network: Network,
    rng: Rng,
}

impl World {
    pub fn new(seed: u64, settings: Settings) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            now: Millis(0),
            server: Server::new(rng.draw(), settings),
            devices: Vec::new(),
            network: Network::new(rng.draw()),
            rng,
        }
    }

    pub fn code() -> RoomCode {
        RoomCode::from_random(0)
    }

    /// A new player opens the invitation. They fly steadily until told otherwise.
    pub fn open(&mut self, line: Line) -> Who {
        let flyer = Flyer::new(Skill::STEADY, self.rng.draw(), None);
        self.devices.push(Device::new(flyer, self.rng.draw()));
        self.network.add(line);
        let who = Who(self.devices.len() - 1);
        self.reload(who);
        who
    }

    /// The page loads again, and remembers nothing but its token.
    pub fn reload(&mut self, who: Who) {
        let config = Config {
            token: self[who].token.clone(),
            tab: self.rng.draw() as u32,
            ..Config::default()
        };
        let now = self.now;
        self[who].load(now, config);
    }

    pub fn everyone(&self) -> impl Iterator<Item = Who> + use<> {
        (0..self.devices.len()).map(Who)
    }

    /// The player does something, at what their device takes to be the time.
    pub fn act<T>(&mut self, who: Who, deed: impl FnOnce(&mut Netplay, Millis) -> T) -> T {
        let now = self.now;
        self[who].act(now, deed)
    }

    pub fn command(&mut self, who: Who, command: Command) {
        self.act(who, |netplay, _| netplay.command(command));
    }

    /// One frame of the game.
    pub fn draw(&mut self, who: Who) {
        self.act(who, |netplay, now| {
            netplay.update(now);
            netplay.animate();
        });
    }

    /// What is sent in this direction is held up for a time, and then all arrives.
    pub fn stall(&mut self, who: Who, direction: Direction, millis: u64) {
        self.network.stall(who, direction, self.now + millis);
    }

    /// What is sent from now on is not held up, though what was sent before still is.
    pub fn end_stalls(&mut self, who: Who) {
        self.network.end_stalls(who);
    }

    /// The socket breaks with all that is in it, and no other opens for a time. The server is not
    /// told; the device is, unless the break is `silent`.
    pub fn cut(&mut self, who: Who, millis: u64, silent: bool) {
        self.network.cut(self.now, who, self.now + millis, silent);
    }

    /// The tab is closed for good.
    pub fn close(&mut self, who: Who) {
        self[who].hide(Millis(u64::MAX));
        self.network.hang_up(self.now, who);
    }

    pub fn run(&mut self, millis: u64) {
        let end = self.now + millis;
        while self.step(end) {}
    }

    pub fn run_until(&mut self, holds: impl Fn(&Self) -> bool) -> anyhow::Result<()> {
        let end = self.now + PATIENCE_MS;
        while !holds(self) {
            ensure!(self.step(end), "it never came to that");
        }
        Ok(())
    }

    /// Does the next thing that is due by `end`, or else moves the clock there.
    fn step(&mut self, end: Millis) -> bool {
        let device = self.everyone().min_by_key(|who| self[*who].wake);
        let device_due = device.map(|who| self[who].wake);
        let (packet_due, server_due) = (self.network.next_due(), self.server.next_wake(self.now));
        let due = [packet_due, server_due, device_due].into_iter().flatten();
        let Some(due) = due.min().filter(|due| *due <= end) else {
            self.now = end;
            return false;
        };
        self.now = self.now.max(due);
        let now = self.now;
        if server_due == Some(due) {
            self.server.wake(now, &mut self.network);
        } else if let Some(who) = device.filter(|_| device_due == Some(due)) {
            self.run_device(who, None);
        } else {
            match self.network.deliver() {
                Some(Packet::ToDevice(who, event)) => self.run_device(who, Some(event)),
                Some(Packet::ToServer(link, bytes)) => {
                    self.server.receive(now, link, bytes, &mut self.network);
                }
                None => {}
            }
        }
        true
    }

    fn run_device(&mut self, who: Who, event: Option<SocketEvent>) {
        let now = self.now;
        for action in self[who].run(now, event) {
            match action {
                Action::Connect(room) => {
                    let link = self.network.connect(now, who);
                    self.server.accept(now, link, room.is_some());
                }
                Action::Send(bytes) => self.network.send_up(now, who, bytes),
                Action::Disconnect => self.network.hang_up(now, who),
            }
        }
    }
}

impl Index<Who> for World {
    type Output = Device;

    fn index(&self, who: Who) -> &Device {
        &self.devices[who.0]
    }
}

impl IndexMut<Who> for World {
    fn index_mut(&mut self, who: Who) -> &mut Device {
        &mut self.devices[who.0]
    }
}
