//! For the browser and window tests: prints a player's name whenever a pilot in their place would
//! flap. The test then presses a real key.
//!
//! `coach LINK` watches a room. Without a link it follows one player's socket, for rooms that nobody
//! else can enter: each line of standard input is a frame in hex, after `<` if received or `>` if sent.

use std::{collections::HashMap, sync::mpsc, thread, time::Duration};

use tokio::time::timeout;
use wingbeat::{
    netplay::{Config, Netplay},
    socket::ServerUrl,
};
use wingbeat_shared::{
    Course, Flight, Inputs, Tick,
    pilot::{Pilot, Skill},
    wire::{ClientMessage, RaceNumber, RaceState, ServerMessage},
};
use wingbeat_tests::{
    flyer::Flyer,
    player::{Player, now},
};

/// A press that has shown no flap after this many ticks is made again.
const PATIENCE: u32 = 14;
const GLANCE: Duration = Duration::from_millis(4);

/// What is known of one player's presses.
#[derive(Default)]
struct Hands {
    /// The race, the number of inputs and the tick at the last press.
    pressed: Option<(RaceNumber, usize, Tick)>,
    /// Ticks from a press to its flap, which depend on the machine.
    delay: f32,
}

impl Hands {
    fn press_now(&mut self, race: RaceNumber, course: &Course, inputs: &Inputs, now: Tick) -> bool {
        if let Some((_, before, at)) = self.pressed.filter(|(number, ..)| *number == race) {
            match inputs.get(before) {
                Some(flap) => self.delay += (flap.since(at).min(8) as f32 - self.delay) / 4.0,
                None if now < at + PATIENCE => return false,
                None => {}
            }
        }
        let after_last = inputs.last().map_or(Tick(0), |last| *last + 1);
        let flight = Flight::flown(course, inputs, after_last.max(now));
        let due = Pilot::new(Skill::STEADY, 0).next_flap(course, &flight, inputs);
        let press = due.is_some_and(|due| due <= now + self.delay.round() as u32);
        self.pressed = press.then_some((race, inputs.len(), now));
        press
    }
}

fn main() -> anyhow::Result<()> {
    match std::env::args().nth(1) {
        Some(link) => watch_room(&link),
        None => follow_socket(),
    }
}

#[tokio::main(flavor = "current_thread")]
async fn watch_room(link: &str) -> anyhow::Result<()> {
    let (server, code) = ServerUrl::with_code(link)?;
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
    let mut hands: HashMap<_, Hands> = HashMap::new();
    loop {
        coach.flush().await;
        let event = timeout(GLANCE, coach.wait()).await;
        coach.handle(event.ok().flatten());
        let race = coach.netplay.race().filter(|race| race.results.is_none());
        let Some((race, tick)) = race.zip(coach.netplay.race_tick(now())) else {
            continue;
        };
        for bird in race.birds.iter().filter(|bird| bird.profile.bot.is_none()) {
            let hands = hands.entry(bird.profile.id).or_default();
            if hands.press_now(race.number, &race.course, &bird.inputs, tick) {
                println!("{}", bird.profile.name);
            }
        }
    }
}

fn follow_socket() -> anyhow::Result<()> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        std::io::stdin()
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    let (mut hands, mut inputs) = (Hands::default(), Inputs::default());
    let (mut race, mut server_ahead): (Option<Box<RaceState>>, _) = (None, i64::MIN);
    loop {
        thread::sleep(GLANCE);
        for line in lines.try_iter() {
            let frame = hex::decode(&line[1..])?;
            if line.starts_with('>') {
                if let ClientMessage::Flap(_, tick) = ClientMessage::decode(&frame)? {
                    let _ = inputs.push(tick);
                }
                continue;
            }
            match ServerMessage::decode(&frame)? {
                ServerMessage::Pong(_, time) => {
                    server_ahead = server_ahead.max(time.0 as i64 - now().0 as i64)
                }
                ServerMessage::Race(new) => (race, inputs) = (Some(new), Inputs::default()),
                ServerMessage::Results(_) => race = None,
                _ => {}
            }
        }
        let time = wingbeat_shared::Millis(now().0.saturating_add_signed(server_ahead));
        if let Some(race) = race.as_ref().filter(|race| time >= race.start)
            && hands.press_now(
                race.number,
                &Course::new(race.rules, race.seed),
                &inputs,
                time.tick(race.start),
            )
        {
            println!("{}", race.birds[0].profile.name);
        }
    }
}
