//! Times opening a two-hour replay, and seeking in it.

use std::time::Instant;

use wingbeat::netplay::Solo;
use wingbeat_shared::{
    Course, Rules, Seed, Tick,
    pilot::{Pilot, Skill},
    replay::Replay,
    rng::Rng,
};

fn main() {
    let course = Course::new(Rules::SURVIVAL, Seed(1));
    let (flight, inputs) = Pilot::new(Skill::STEADY, 0).fly(&course, Tick(course.rules.time_limit));
    let replay = Replay {
        rules: course.rules,
        seed: course.seed,
        inputs,
        result: flight.outcome(),
    };

    let began = Instant::now();
    let mut solo = Solo::watch(1, &replay, "Ada");
    println!("opening {} ticks: {:.1?}", flight.tick.0, began.elapsed());

    let mut rng = Rng::new(1);
    let mut seek = |_| {
        let began = Instant::now();
        solo.seek(rng.between(0, 100_000) as f32 / 100_000.0);
        solo.update();
        began.elapsed()
    };
    let mut times: Vec<_> = (0..10_000).map(&mut seek).collect();
    times.sort();
    println!(
        "seeking: median {:.1?}, p99 {:.1?}",
        times[5000], times[9900]
    );
}
