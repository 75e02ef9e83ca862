//! A player's device: netplay, a pilot, a clock of its own, and a tab that can be hidden.

use std::collections::BTreeMap;

use wingbeat::netplay::{Action, Config, Netplay, Notice, RaceView, SocketEvent};
use wingbeat_shared::{Millis, PlayerId, Tick, Token};

use super::World;
use crate::flyer::Flyer;

const MILLION: u64 = 1_000_000;

pub struct Device {
    pub netplay: Netplay,
    /// Without one, nobody is at the controls.
    pub flyer: Option<Flyer>,
    pub token: Option<Token>,
    /// What its clock counts in a million milliseconds. Set it before any time passes.
    pub clock_rate: u64,
    pub notices: Vec<Notice>,
    /// Every flap that the pilot saw its bird make, by race number.
    pub flown: BTreeMap<u32, Vec<Tick>>,
    pub(super) wake: Millis,
    clock_origin: u64,
    slept: u64,
    hidden_until: Millis,
    /// What came while no frames were drawn.
    unread: Vec<SocketEvent>,
}

impl Device {
    pub(super) fn new(flyer: Flyer, random: u64) -> Self {
        Self {
            netplay: Netplay::new(Millis(0), Config::default(), None, false),
            flyer: Some(flyer),
            token: None,
            clock_rate: MILLION,
            notices: Vec::new(),
            flown: BTreeMap::new(),
            wake: Millis(0),
            clock_origin: random % MILLION,
            slept: 0,
            hidden_until: Millis(0),
            unread: Vec::new(),
        }
    }

    pub fn id(&self) -> Option<PlayerId> {
        self.netplay.player().map(|player| player.id)
    }

    pub fn lost_a_flap(&self) -> bool {
        self.notices.contains(&Notice::FlapLost)
    }

    /// No frames are drawn until then.
    pub fn hide(&mut self, until: Millis) {
        self.hidden_until = self.hidden_until.max(until);
        self.wake = self.hidden_until;
    }

    pub fn is_hidden(&self, now: Millis) -> bool {
        now < self.hidden_until
    }

    /// As a locked phone does: its clock stands still as well.
    pub fn sleep(&mut self, now: Millis, millis: u64) {
        self.hide(now + millis);
        self.slept += millis;
    }

    pub(super) fn load(&mut self, now: Millis, config: Config) {
        self.unread.clear();
        self.act(now, |netplay, now| {
            *netplay = Netplay::new(now, config, Some(World::code()), false);
        });
    }

    pub(super) fn act<T>(
        &mut self,
        now: Millis,
        deed: impl FnOnce(&mut Netplay, Millis) -> T,
    ) -> T {
        self.wake = now.max(self.hidden_until);
        let now = self.clock(now);
        deed(&mut self.netplay, now)
    }

    pub(super) fn run(&mut self, now: Millis, event: Option<SocketEvent>) -> Vec<Action> {
        self.unread.extend(event);
        if self.is_hidden(now) {
            return Vec::new();
        }
        let local = self.clock(now);
        for event in self.unread.drain(..) {
            self.netplay.handle(local, event);
        }
        // First, so that the pilot cannot flap in the past, which no person could.
        self.netplay.update(local);
        self.fly(local);
        while let Some(notice) = self.netplay.poll_notice() {
            if let Notice::Identified(token) = &notice {
                self.token = Some(token.clone());
            }
            self.notices.push(notice);
        }
        let wake = match &mut self.flyer {
            Some(flyer) => flyer.next_wake(&self.netplay, local),
            None => self.netplay.next_wake(local),
        };
        let wait = wake.map(|wake| wake.since(local).saturating_mul(MILLION) / self.clock_rate);
        self.wake = now + wait.unwrap_or(u64::MAX).max(1);
        std::iter::from_fn(|| self.netplay.poll_action()).collect()
    }

    fn fly(&mut self, local: Millis) {
        let Some(flyer) = &mut self.flyer else { return };
        let before = self.netplay.race().map_or(0, |race| own_inputs(race).len());
        flyer.update(&mut self.netplay, local);
        if let Some(race) = self.netplay.race()
            && let made @ [_, ..] = &own_inputs(race)[before..]
        {
            self.flown.entry(race.number.0).or_default().extend(made);
        }
    }

    fn clock(&self, now: Millis) -> Millis {
        Millis(self.clock_origin + now.0.saturating_sub(self.slept) * self.clock_rate / MILLION)
    }
}

fn own_inputs(race: &RaceView) -> &[Tick] {
    race.own_bird().map_or(&[], |bird| &bird.inputs)
}
