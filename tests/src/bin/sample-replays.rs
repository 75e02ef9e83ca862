//! Writes replays of every mode and many skills into a folder, for comparing builds of the game.

use std::path::PathBuf;

use anyhow::Context;
use wingbeat_shared::{
    Course, Mode, Seed, Tick,
    pilot::{Pilot, Skill},
    replay::Replay,
    rng::Rng,
};

fn main() -> anyhow::Result<()> {
    let folder = PathBuf::from(
        std::env::args_os()
            .nth(1)
            .context("usage: sample-replays FOLDER")?,
    );
    let mut rng = Rng::new(1);
    for mode in Mode::CHOSEN {
        // The first flyer makes no slip, and so reaches the finish or the time limit.
        for nth in 0..20 {
            let course = Course::new(mode.rules(), Seed(rng.draw()));
            let skill = Skill::new(nth * 25, 20, nth > 2);
            let (flight, inputs) =
                Pilot::new(skill, rng.draw()).fly(&course, Tick(course.rules.time_limit));
            let mut replay = Replay {
                rules: course.rules,
                seed: course.seed,
                inputs,
                result: flight.outcome(),
            };
            std::fs::write(folder.join(format!("{mode}-{nth}.wbr")), replay.encode())?;
            replay.result.gates += 1;
            std::fs::write(
                folder.join(format!("{mode}-{nth}-false.wbr")),
                replay.encode(),
            )?;
        }
    }
    Ok(())
}
