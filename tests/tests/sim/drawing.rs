//! What the frames show: one's own bird at once, the others smoothly, and honest places.

use std::collections::{BTreeMap, BTreeSet};

use wingbeat::netplay::Pose;
use wingbeat_shared::{
    Flight, Mode, PX, Tick,
    pilot::{Pilot, Skill},
};
use wingbeat_tests::{
    flyer::Flyer,
    sim::{Direction, Line, Who, World},
};

use crate::rig::{Rig, lobby, race};

const FRAME_MS: u64 = 16;

/// The first seat's bird on `viewer`'s screen, frame by frame.
fn film(world: &mut World, viewer: Who, millis: u64) -> Vec<Pose> {
    let frame = |_| {
        world.run(FRAME_MS);
        world.check_frame(viewer).unwrap();
        world.race(viewer).birds[0].pose.clone()
    };
    (0..millis / FRAME_MS).map(frame).collect()
}

/// The least and the most that a bird moves forward in a frame, and the most up or down.
fn strides(film: &[Pose]) -> (f32, f32, f32) {
    let steps = film
        .windows(2)
        .map(|it| (it[1].x - it[0].x, it[1].y - it[0].y));
    steps.fold((f32::MAX, 0.0, 0.0), |(least, most, climb), (x, y)| {
        (least.min(x), most.max(x), climb.max(y.abs()))
    })
}

fn off_its_path(world: &World, who: Who, pose: &Pose) -> f32 {
    let race = world.race(who);
    let inputs = &race.own_bird().unwrap().inputs;
    let [from, to] = [0, 1].map(|next| {
        let flight = Flight::flown(&race.course, inputs, Tick(pose.time as u32 + next));
        flight.y as f32 / PX as f32
    });
    (pose.y - (from + (to - from) * pose.time.fract() as f32)).abs()
}

#[test]
fn under_delay_and_jitter_an_opponent_moves_smoothly_along_their_true_path() {
    for seed in 0..5 {
        let (mut world, [rival, viewer]) = race(seed, Mode::Survival, [Line::TRAIN; 2]);
        film(&mut world, viewer, 2000);
        let film = film(&mut world, viewer, 30_000);
        let (least, most, climb) = strides(&film);
        // A bird covers 1.9 px a frame, and falls up to 7.7.
        assert!(
            least > 1.0 && most < 3.0 && climb < 10.0,
            "{least} {most} {climb}"
        );
        let strays = film
            .iter()
            .filter(|pose| off_its_path(&world, rival, pose) > 2.0);
        assert!(strays.count() < film.len() / 20, "seed {seed}");
    }
}

#[test]
fn in_a_stall_an_opponent_is_held_short_of_a_crash_and_then_eases_back() {
    for seed in 0..10 {
        let (mut world, [rival, viewer]) = race(seed, Mode::Survival, [Line::new(40, 40, 20); 2]);
        film(&mut world, viewer, 1000);
        world.stall(rival, Direction::Up, 2000);
        let film = film(&mut world, viewer, 5000);
        assert!(film.iter().any(|pose| pose.held), "seed {seed}");
        assert!(film.iter().all(|pose| pose.flight.crashes == 0));
        let (least, most, climb) = strides(&film);
        assert!(
            least >= 0.0 && most < 7.0 && climb < 30.0,
            "{least} {most} {climb}"
        );
        let last = film.last().unwrap();
        assert!(!last.held && off_its_path(&world, rival, last) < 0.5);
        assert!(world.race(viewer).time() - last.time < 15.0, "seed {seed}");
    }
}

#[test]
fn an_opponent_crashes_on_screen_only_when_the_server_says_so() {
    let (mut world, [rival, viewer]) = race(1, Mode::Survival, [Line::HOME; 2]);
    world[rival].flyer = None;
    world.stall(rival, Direction::Up, 2500);
    let waiting = film(&mut world, viewer, 2400).pop().unwrap();
    assert!(!world.race(rival).is_flying());
    assert!(waiting.held && !waiting.flight.is_over());
    let told = film(&mut world, viewer, 200).pop().unwrap();
    assert!(!told.held && told.flight.is_over());
}

#[test]
fn two_screens_agree_on_the_live_places_though_each_draws_its_own_bird_ahead() {
    let mut orders = BTreeSet::new();
    for (seed, timing) in (0..).zip([0, 100, 200, 300]) {
        let (mut world, players) = lobby(seed, Mode::Sprint, [Line::TRAIN; 2]);
        for (seed, who) in (0..).zip(players) {
            world[who].flyer = Some(Flyer::new(Skill::new(timing, 10, false), seed, None));
        }
        world.start(players[0]);
        let mut seen = [BTreeMap::new(), BTreeMap::new()];
        while world.server.results().is_none() {
            world.run(FRAME_MS);
            for (who, seen) in players.into_iter().zip(&mut seen) {
                world.draw(who);
                let race = world.race(who);
                seen.insert(
                    race.time() as u32,
                    (race.birds[0].place, race.birds[1].place),
                );
            }
        }
        for (tick, places) in &seen[0] {
            assert_eq!(seen[1].get(tick).unwrap_or(places), places, "at {tick}");
        }
        orders.extend(seen[0].values().copied());
    }
    assert_eq!(orders, [(1, 1), (1, 2), (2, 1)].into());
}

#[test]
fn presses_at_the_same_moments_give_the_same_flight_at_30_60_and_144_frames_a_second() {
    let outcomes = [30, 60, 144].map(|rate| {
        let (mut world, [ada]) = lobby(1, Mode::Sprint, [Line::HOME]);
        world[ada].flyer = None;
        world.start(ada);
        let (course, start) = (world.race(ada).course.clone(), world.race(ada).start);
        let (flight, inputs) = Pilot::new(Skill::BEGINNER, 0).fly(&course, Tick(10_000));
        let mut presses = inputs.iter().map(|tick| tick.time(start) + 8).peekable();
        for frame in 0.. {
            let drawn = start + frame * 1000 / rate;
            while let Some(press) = presses.next_if(|press| *press <= drawn) {
                world.run(press.since(world.now));
                assert!(world.act(ada, |netplay, now| netplay.flap(now)));
            }
            world.run(drawn.since(world.now));
            world.draw(ada);
            if world.race(ada).results.is_some() {
                break;
            }
        }
        assert_eq!(world.outcome(ada), flight.outcome());
        world.outcome(ada)
    });
    assert!(outcomes[0].finish_ms.is_some() && outcomes[0].crashes > 0);
}

#[test]
fn a_press_lifts_the_bird_in_the_next_frame_however_slow_the_line() {
    for frame_ms in [33, 16, 7] {
        let (mut world, [ada]) = lobby(1, Mode::Sprint, [Line::TRAIN]);
        world[ada].flyer = None;
        world.start(ada);
        for press in [20, 45, 70, 95] {
            world.run_to(Tick(press));
            world.run(frame_ms);
            assert!(world.act(ada, |netplay, now| netplay.flap(now)));
            world.draw(ada);
            let before = world.race(ada).birds[0].pose.y;
            world.run(frame_ms);
            world.draw(ada);
            assert!(world.race(ada).birds[0].pose.y < before);
        }
    }
}
