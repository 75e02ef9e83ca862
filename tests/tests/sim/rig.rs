//! Setting a scene, and looking at it.

use wingbeat::netplay::{RaceView, RoomView, SocketEvent, Status};
use wingbeat_shared::{
    Millis, Mode, Outcome, PlayerId, Tick,
    pilot::Skill,
    wire::{Command, Refusal, ServerMessage, Settings},
};
use wingbeat_tests::{
    flyer::Flyer,
    sim::{Line, Who, World},
};

pub fn settings(mode: Mode) -> Settings {
    Settings {
        mode,
        ..Settings::default()
    }
}

/// A lobby with one player on each line. The first is its host.
pub fn lobby<const N: usize>(seed: u64, mode: Mode, lines: [Line; N]) -> (World, [Who; N]) {
    let mut world = World::new(seed, settings(mode));
    let players = lines.map(|line| world.enter(line));
    (world, players)
}

/// The same, five seconds into a race.
pub fn race<const N: usize>(seed: u64, mode: Mode, lines: [Line; N]) -> (World, [Who; N]) {
    let (mut world, players) = lobby(seed, mode, lines);
    world.start(players[0]);
    world.run_to(Tick(300));
    (world, players)
}

pub trait Rig {
    /// A new player, once they are in the room or have been turned away.
    fn enter(&mut self, line: Line) -> Who;
    /// Gives a command, and leaves time for everyone to hear of it.
    fn say(&mut self, who: Who, command: Command);
    /// Hands a device a message that the room never sent, made at that device's time.
    fn hear(&mut self, who: Who, message: impl FnOnce(Millis) -> ServerMessage);
    fn start(&mut self, host: Who);
    fn run_to(&mut self, tick: Tick);
    fn stop_flapping_after(&mut self, who: Who, gates: u32);
    /// Runs to the results, which must pass the audit.
    fn finish(&mut self);
    fn id(&self, who: Who) -> PlayerId;
    fn room(&self, who: Who) -> &RoomView;
    fn race(&self, who: Who) -> &RaceView;
    fn outcome(&self, who: Who) -> Outcome;
    fn stopped(&self, who: Who) -> Option<Refusal>;
}

impl Rig for World {
    fn enter(&mut self, line: Line) -> Who {
        let who = self.open(line);
        self.run_until(|world| world[who].netplay.room().is_some() || world.stopped(who).is_some())
            .unwrap();
        who
    }

    fn say(&mut self, who: Who, command: Command) {
        self.command(who, command);
        self.run(800);
    }

    fn hear(&mut self, who: Who, message: impl FnOnce(Millis) -> ServerMessage) {
        self.act(who, |netplay, now| {
            netplay.handle(now, SocketEvent::Received(message(now).encode()));
        });
        self.draw(who);
    }

    fn start(&mut self, host: Who) {
        self.say(host, Command::Start);
        assert!(self.server.room.is_racing());
    }

    fn run_to(&mut self, tick: Tick) {
        let start = self.server.races.last().unwrap().state.start;
        self.run(tick.time(start).since(self.now));
    }

    fn stop_flapping_after(&mut self, who: Who, gates: u32) {
        self[who].flyer = Some(Flyer::new(Skill::STEADY, 0, Some(gates)));
    }

    fn finish(&mut self) {
        self.settle().unwrap();
        self.audit().unwrap();
    }

    fn id(&self, who: Who) -> PlayerId {
        self[who].id().unwrap()
    }

    fn room(&self, who: Who) -> &RoomView {
        self[who].netplay.room().unwrap()
    }

    fn race(&self, who: Who) -> &RaceView {
        self[who].netplay.race().unwrap()
    }

    fn outcome(&self, who: Who) -> Outcome {
        self.race(who).own_standing().unwrap().outcome
    }

    fn stopped(&self, who: Who) -> Option<Refusal> {
        match self[who].netplay.status(self.now) {
            Status::Stopped(refused) => Some(refused.reason),
            _ => None,
        }
    }
}
