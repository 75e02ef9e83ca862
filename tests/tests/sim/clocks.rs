//! Keeping to the room's clock.

use wingbeat_shared::{Mode, Tick};
use wingbeat_tests::sim::{Direction, Line, Who, World};

use crate::rig::{Rig, lobby, race, settings};

/// How far a device's idea of the room's clock is off, in milliseconds.
fn error(world: &mut World, who: Who) -> u64 {
    let believed = world.act(who, |netplay, now| netplay.server_time(now));
    believed.0.abs_diff(world.now.0)
}

#[test]
fn everyone_starts_together_whatever_their_ping() {
    for seed in 0..20 {
        let lines = [Line::HOME, Line::new(80, 80, 30), Line::TRAIN];
        let (mut world, players) = lobby(seed, Mode::Sprint, lines);
        world.stall(players[2], Direction::Down, 2000);
        world.start(players[0]);
        world.run_to(Tick(0));
        for who in players {
            assert!(error(&mut world, who) <= 50, "seed {seed}, {who:?}");
        }
    }
}

#[test]
fn lopsided_delays_shift_the_clock_by_half_the_difference_and_cost_no_flap() {
    let lines = [Line::HOME, Line::new(500, 0, 0), Line::new(0, 500, 0)];
    let (mut world, [home, slow_up, slow_down]) = race(1, Mode::Sprint, lines);
    world.finish();
    for who in [slow_up, slow_down] {
        assert!(error(&mut world, who) <= 251);
        assert_eq!(world.outcome(who), world.outcome(home));
    }
}

#[test]
fn clocks_that_gain_or_lose_a_second_in_a_hundred_keep_to_the_room_for_ten_minutes() {
    let mut world = World::new(1, settings(Mode::Survival));
    let players = [990_000, 1_010_000].map(|rate| {
        let who = world.open(Line::new(40, 40, 20));
        world[who].clock_rate = rate;
        world.run(1000);
        who
    });
    world.start(players[0]);
    for _ in 0..600 {
        world.run(1000);
        assert!(players.iter().all(|who| error(&mut world, *who) < 100));
    }
    assert!(players.iter().all(|who| world.race(*who).is_flying()));
    assert!(players.iter().all(|who| !world[*who].lost_a_flap()));
}

#[test]
fn a_phone_whose_clock_stood_still_while_locked_catches_up_within_a_round_trip_or_two() {
    let (mut world, [_, phone]) = race(1, Mode::Sprint, [Line::HOME, Line::new(30, 30, 0)]);
    for _ in 0..4 {
        let now = world.now;
        world[phone].sleep(now, 5000);
        world.run(5000 + 250);
        assert!(error(&mut world, phone) <= 30);
        world.run(700);
    }
}
