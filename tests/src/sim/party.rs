//! An evening of races on bad networks, with people coming and going, all drawn from one seed.

use std::{collections::BTreeSet, ops::AddAssign, panic::catch_unwind};

use anyhow::{Context, anyhow, ensure};
use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde::Serialize;
use wingbeat::netplay::Status;
use wingbeat_shared::{
    Mode,
    custom::{Custom, Dial},
    pilot::{Level, Skill},
    wire::{Command, Series, Settings},
};

use super::{Direction, Fault, Line, PATIENCE_MS, Who, World};
use crate::flyer::Flyer;

const RACES: usize = 5;
const MOST_PLAYING: usize = 5;

#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub races: u64,
    pub modes: BTreeSet<Mode>,
    /// Those whose every flap came in time, each of which matched its prediction.
    pub flights_in_the_window: u64,
    pub flights_past_the_window: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.races += other.races;
        self.modes.extend(other.modes);
        self.flights_in_the_window += other.flights_in_the_window;
        self.flights_past_the_window += other.flights_past_the_window;
    }
}

/// Holds one party for each seed from `first_seed` on, until that many races are flown.
pub fn run(first_seed: u64, races: u64, fault: Option<Fault>) -> anyhow::Result<Tally> {
    let (mut tally, mut seed) = (Tally::default(), first_seed);
    while tally.races < races {
        tally += catch_unwind(|| Party::new(seed, fault).hold())
            .unwrap_or_else(|_| Err(anyhow!("a panic")))
            .with_context(|| format!("seed {seed} fails (`sim --seed {seed} --races 1`)"))?;
        seed = seed.wrapping_add(1);
    }
    Ok(tally)
}

struct Party {
    world: World,
    rng: StdRng,
    /// Those whose tab is open.
    present: Vec<Who>,
}

impl Party {
    fn new(seed: u64, fault: Option<Fault>) -> Self {
        let mut world = World::new(seed, Settings::default());
        world.server.fault = fault;
        Self {
            world,
            rng: StdRng::seed_from_u64(seed),
            present: Vec::new(),
        }
    }

    fn hold(mut self) -> anyhow::Result<Tally> {
        for _ in 0..self.rng.random_range(2..=4) {
            self.arrive();
        }
        while self.world.server.races.len() < RACES && !self.is_over() {
            self.race()?;
        }
        for who in self.world.everyone() {
            self.world.close(who);
        }
        self.world
            .run_until(|world| world.server.room.is_finished(world.now))
            .context("the empty room is stuck")?;
        self.world.audit()
    }

    fn is_over(&self) -> bool {
        self.world.server.room.is_finished(self.world.now)
    }

    fn race(&mut self) -> anyhow::Result<()> {
        let before = self.world.server.races.len();
        let deadline = self.world.now + PATIENCE_MS;
        while self.world.server.races.len() == before || self.world.server.room.is_racing() {
            ensure!(self.world.now < deadline, "the room is stuck");
            if self.is_over() {
                return Ok(());
            }
            if self.world.server.races.len() == before {
                self.try_to_start();
            }
            self.world.run(self.rng.random_range(0..3000));
            self.mishap()?;
        }
        self.world.settle()
    }

    /// Anyone tries anything: the room refuses those who are not its host.
    fn try_to_start(&mut self) {
        let who = self.anyone();
        let custom = Dial::ALL.into_iter().fold(Custom::default(), |it, dial| {
            it.with(dial, self.rng.random_range(it.range(dial)))
        });
        let settings = Settings {
            mode: *Mode::CHOSEN.choose(&mut self.rng).unwrap_or(&Mode::Sprint),
            custom: custom.with(Dial::Length, 8),
            series: Series::Three,
            locked: false,
            public: false,
        };
        self.world.command(who, Command::Settings(settings));
        let wish = match self.rng.random_range(0..12) {
            0 => Command::AddBot(Level::Easy),
            1 => Command::Ready(true),
            2 => Command::Watch(false),
            _ => Command::Start,
        };
        self.world.command(who, wish);
    }

    fn mishap(&mut self) -> anyhow::Result<()> {
        let who = self.anyone();
        let (now, world) = (self.world.now, &mut self.world);
        if world[who].is_hidden(now) {
            return Ok(());
        }
        let (short, long) = (
            self.rng.random_range(0..=2000),
            self.rng.random_range(0..15_000),
        );
        match self.rng.random_range(0..100) {
            0..12 => world.stall(who, Direction::Up, short),
            12..24 => world.stall(who, Direction::Down, short),
            24..26 => world.stall(who, Direction::Up, long),
            26..28 => world.stall(who, Direction::Down, long),
            28..36 => world.cut(who, short / 4, false),
            36..38 => world.cut(who, long * self.rng.random_range(1..=5), self.rng.random()),
            38..40 => world[who].hide(now + long),
            40 => world[who].sleep(now, long),
            41..44 if world[who].netplay.room().is_some() => world.reload(who),
            44 => world.command(who, Command::CallTime),
            45 => world.command(who, Command::Watch(true)),
            46 => self.kick(who),
            47 => self.second_tab(who),
            48..50 => self.leave(who),
            50..53 if self.present.len() < MOST_PLAYING => drop(self.arrive()),
            _ => world.check_frame(who)?,
        }
        Ok(())
    }

    fn arrive(&mut self) -> Who {
        let rng = &mut self.rng;
        let round_trip = *[10, 60, 200, 500].choose(rng).unwrap_or(&0);
        let up = rng.random_range(0..=round_trip);
        let line = Line::new(up, round_trip - up, rng.random_range(0..=100));
        let who = self.world.open(line);
        // The pilots that plan ahead would take most of the time.
        let skill = Skill::new(rng.random_range(200..400), 20, false);
        self.world[who].flyer = Some(Flyer::new(skill, rng.random(), None));
        self.world[who].clock_rate = rng.random_range(999_000..=1_001_000);
        self.present.push(who);
        who
    }

    fn leave(&mut self, who: Who) {
        if self.rng.random() {
            self.world.command(who, Command::Leave);
            self.world.run(1);
        }
        self.world.close(who);
        self.present.retain(|other| *other != who);
    }

    fn second_tab(&mut self, who: Who) {
        let tab = self.arrive();
        self.world[tab].token = self.world[who].token.clone();
        self.world.reload(tab);
    }

    fn kick(&mut self, who: Who) {
        let members = self.world[who].netplay.room().map(|room| &room.members);
        if let Some(member) = members.and_then(|members| members.choose(&mut self.rng)) {
            self.world.command(who, Command::Kick(member.profile.id));
        }
    }

    /// Someone who is still playing, or else a newcomer.
    fn anyone(&mut self) -> Who {
        let world = &self.world;
        self.present
            .retain(|who| !matches!(world[*who].netplay.status(world.now), Status::Stopped(_)));
        let present = self.present.choose(&mut self.rng).copied();
        present.unwrap_or_else(|| self.arrive())
    }
}
