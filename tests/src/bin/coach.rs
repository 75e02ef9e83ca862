//! For the browser and window tests: watches a room, and prints a player's name whenever a pilot
//! in their place would flap. The test then presses a real key.

use std::{collections::HashMap, time::Duration};

use anyhow::Context;
use tokio::time::timeout;
use wingbeat::{
    netplay::{Bird, Config, Netplay, RaceView},
    socket::ServerUrl,
};
use wingbeat_shared::{
    Flight, PlayerId, Seed, Tick,
    pilot::{Pilot, Skill},
};
use wingbeat_tests::{
    flyer::Flyer,
    player::{Player, now},
};

/// A press that has shown no flap after this many ticks is made again.
const PATIENCE: u32 = 14;

/// What is known of one player's presses.
#[derive(Default)]
struct Hands {
    /// The race, the number of inputs and the tick at the last press.
    pressed: Option<(Seed, usize, Tick)>,
    /// Ticks from a press to its flap, which depend on the machine.
    delay: f32,
}

impl Hands {
    fn press_now(&mut self, race: &RaceView, bird: &Bird, now: Tick) -> bool {
        if let Some((_, inputs, at)) = self.pressed.filter(|(seed, ..)| *seed == race.course.seed) {
            match bird.inputs.get(inputs) {
                Some(flap) => self.delay += (flap.since(at).min(8) as f32 - self.delay) / 4.0,
                None if now < at + PATIENCE => return false,
                None => {}
            }
        }
        let after_last = bird.inputs.last().map_or(Tick(0), |last| *last + 1);
        let flight = Flight::flown(&race.course, &bird.inputs, after_last.max(now));
        let due = Pilot::new(Skill::STEADY, 0).next_flap(&race.course, &flight, &bird.inputs);
        let press = due.is_some_and(|due| due <= now + self.delay.round() as u32);
        self.pressed = press.then_some((race.course.seed, bird.inputs.len(), now));
        press
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let (server, code) =
        ServerUrl::with_code(&std::env::args().nth(1).context("usage: coach LINK")?)?;
    let config = Config {
        name: Some("Coach".into()),
        ..Config::default()
    };
    let mut coach = Player::new(
        server,
        config.clone(),
        code,
        Flyer::new(Skill::STEADY, 0, None),
    );
    coach.netplay = Netplay::new(now(), config, code, true);
    let mut hands: HashMap<PlayerId, Hands> = HashMap::new();
    loop {
        coach.flush().await;
        let event = timeout(Duration::from_millis(4), coach.wait()).await;
        coach.handle(event.ok().flatten());
        let race = coach.netplay.race().filter(|race| race.results.is_none());
        let Some((race, tick)) = race.zip(coach.netplay.race_tick(now())) else {
            continue;
        };
        for bird in race.birds.iter().filter(|bird| bird.profile.bot.is_none()) {
            if hands
                .entry(bird.profile.id)
                .or_default()
                .press_now(race, bird, tick)
            {
                println!("{}", bird.profile.name);
            }
        }
    }
}
