//! Delay, jitter and stalls, within the input window and past it.

use wingbeat::netplay::{Notice, Status};
use wingbeat_shared::{
    Millis, Mode, Tick,
    wire::{ClientMessage, Command, RaceNumber},
};
use wingbeat_tests::sim::{Direction, Line, Who, World};

use crate::rig::{Rig, lobby, race};

fn status(world: &mut World, who: Who) -> Option<bool> {
    world.act(who, |netplay, now| match netplay.status(now) {
        Status::Online { poor } => Some(poor),
        _ => None,
    })
}

#[test]
fn a_friend_on_a_train_flies_the_same_race_as_a_friend_beside_the_server() {
    for seed in 0..20 {
        let (mut world, [home, train]) = lobby(seed, Mode::Sprint, [Line::HOME, Line::TRAIN]);
        world.start(home);
        for stall in seed.. {
            let ways = [Direction::Up, Direction::Down];
            let ways = [&ways[..1], &ways[1..], &ways[..]][stall as usize % 3];
            ways.iter().for_each(|way| world.stall(train, *way, 2000));
            world.run(3000 + stall * 371 % 2000);
            if world.server.results().is_some() {
                break;
            }
        }
        world.finish();
        assert_eq!(world.outcome(train), world.outcome(home), "seed {seed}");
        assert!(world.outcome(train).finish_ms.is_some());
        let only_signed_in = matches!(world[train].notices[..], [Notice::Identified(_)]);
        assert!(only_signed_in, "seed {seed}: {:?}", world[train].notices);
    }
}

#[test]
fn past_the_window_a_sprinter_is_told_is_set_back_as_the_server_says_and_flies_on() {
    let (mut world, [home, train]) = race(1, Mode::Sprint, [Line::HOME, Line::TRAIN]);
    world.stall(train, Direction::Up, 4500);
    world.run(4000);
    assert_eq!(world.race(train).own_flight().unwrap().crashes, 0);
    world.run(1500);
    assert!(world[train].lost_a_flap() && !world[home].lost_a_flap());
    assert!(world.race(train).own_flight().unwrap().crashes > 0);
    world.finish();
    assert!(world.outcome(train).finish_ms > world.outcome(home).finish_ms);
}

#[test]
fn a_lone_survivor_whose_race_ended_in_a_long_stall_is_told_why() {
    let (mut world, [ada]) = race(1, Mode::Survival, [Line::HOME]);
    world.stall(ada, Direction::Up, 4900);
    world.finish();
    assert!(world[ada].lost_a_flap());
    assert_eq!(world.race(ada).predicted(), Some(world.outcome(ada)));
}

#[test]
fn a_flight_whose_only_flap_that_came_in_time_fell_on_a_stunned_bird_is_no_run() {
    let (mut world, [ada]) = lobby(1, Mode::Sprint, [Line::HOME]);
    world[ada].flyer = None;
    world.start(ada);
    world.run_to(Tick(130));
    let stunned = ClientMessage::Flap(RaceNumber(1), Tick(130));
    world.act(ada, |netplay, _| netplay.request(stunned));
    world.finish();
    assert_eq!(world.server.races[0].arrivals.len(), 1);
    assert!(world.server.races[0].stored.is_empty());
}

#[test]
fn flapping_on_until_the_news_of_the_end_arrives_is_no_lost_flap() {
    let (mut world, [host, train]) = race(1, Mode::Sprint, [Line::HOME, Line::TRAIN]);
    world[train].hide(Millis(30_000));
    world.run_until(|it| !it.race(host).is_flying()).unwrap();
    world.run(500);
    world.stall(train, Direction::Down, 4500);
    world.say(host, Command::CallTime);
    world.finish();
    let last_tick = world.server.results().unwrap().last_tick;
    assert!(world[train].flown[&1].last() >= Some(&last_tick));
    assert!(!world[train].lost_a_flap());
}

#[test]
fn the_game_shows_a_slow_line_and_a_stall_as_poor_and_flies_on() {
    let (mut world, [home, train]) = race(1, Mode::Sprint, [Line::HOME, Line::TRAIN]);
    assert_eq!(status(&mut world, home), Some(false));
    assert_eq!(status(&mut world, train), Some(true));
    world.stall(home, Direction::Down, 3500);
    world.run(3400);
    assert_eq!(status(&mut world, home), Some(true));
    world.run_to(Tick(1200));
    assert_eq!(status(&mut world, home), Some(false));
    assert_eq!(world.race(home).own_flight().unwrap().crashes, 0);
}

#[test]
fn heartbeats_keep_a_quiet_lobby_connected_and_find_a_socket_that_died_in_silence() {
    let (mut world, [ada]) = lobby(1, Mode::Sprint, [Line::HOME]);
    world.run(30 * 60_000);
    assert_eq!(world[ada].notices.len(), 1, "she signed in once");
    world.cut(ada, 0, true);
    world.run(7500);
    assert_eq!(world[ada].notices.len(), 2);
    assert_eq!(status(&mut world, ada), Some(false));
}
