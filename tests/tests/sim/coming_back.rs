//! Dropped sockets, reloads, second tabs and hidden ones.

use wingbeat::netplay::Notice;
use wingbeat_shared::{
    Mode, Tick,
    wire::{Command, Refusal, ServerMessage},
};
use wingbeat_tests::sim::{Direction, Line, World};

use crate::rig::{Rig, lobby, race, settings};

#[test]
fn a_socket_that_drops_again_and_again_loses_no_flap_and_counts_none_twice() {
    for seed in 0..10 {
        let (mut world, [home, train]) = race(seed, Mode::Sprint, [Line::HOME, Line::TRAIN]);
        for _ in 0..8 {
            world.cut(train, 0, false);
            world.run(4000 + seed * 97);
        }
        world.finish();
        assert_eq!(world[train].notices.len(), 9, "it signed in on each socket");
        assert_eq!(world.outcome(train), world.outcome(home), "seed {seed}");
    }
}

#[test]
fn a_survivor_who_was_cut_off_for_long_is_told_and_does_not_flood_the_server_with_old_flaps() {
    let (mut world, [_, train]) = race(1, Mode::Survival, [Line::HOME, Line::HOME]);
    world.cut(train, 50_000, false);
    world.run(55_000);
    assert!(world[train].lost_a_flap() && !world.race(train).is_flying());
    let arrivals = world.server.races[0].arrivals.keys();
    let own = arrivals.filter(|(player, _)| *player == world.id(train));
    assert!(own.map(|(_, tick)| *tick).max() < Some(Tick(420)));
}

#[test]
fn a_racer_who_finds_the_server_crowded_on_reconnecting_keeps_trying() {
    let (mut world, [home, bo]) = race(1, Mode::Sprint, [Line::HOME; 2]);
    world.hear(bo, |_| {
        ServerMessage::Closed(Refusal::TooManyRequests.into())
    });
    world.finish();
    assert_eq!(world.outcome(bo), world.outcome(home));
}

#[test]
fn a_drop_just_as_the_host_starts_does_not_cost_a_player_the_race() {
    let (mut world, [host, train]) = lobby(1, Mode::Sprint, [Line::HOME, Line::TRAIN]);
    world.reload(train);
    world.run(400);
    world.start(host);
    world.finish();
    assert_eq!(world.outcome(train), world.outcome(host));
}

#[test]
fn a_reload_on_the_first_visit_returns_to_the_same_bird_in_the_same_race() {
    let (mut world, [host, ada]) = race(1, Mode::Sprint, [Line::HOME; 2]);
    let before = (world.id(ada), world.race(ada).own_seat());
    let flown = world.race(ada).own_bird().unwrap().inputs.clone();
    world.reload(ada);
    world.run(100);
    assert_eq!((world.id(ada), world.race(ada).own_seat()), before);
    let inputs = &world.race(ada).own_bird().unwrap().inputs;
    assert!(inputs.starts_with(&flown));
    world.finish();
    assert_eq!(world.room(host).members.len(), 2);
    assert!(world.outcome(ada).finish_ms.is_some());
}

#[test]
fn a_second_tab_takes_the_seat_and_the_first_says_so_and_stays_out() {
    for first_tab_is_offline in [false, true] {
        let (mut world, [first]) = race(1, Mode::Sprint, [Line::HOME]);
        if first_tab_is_offline {
            world.cut(first, 5000, false);
        }
        let second = world.open(Line::HOME);
        world[second].token = world[first].token.clone();
        world.reload(second);
        world.finish();
        assert_eq!(world.stopped(first), Some(Refusal::Replaced));
        assert!(world.outcome(second).finish_ms.is_some());
    }
}

#[test]
fn a_late_hello_from_a_socket_that_was_given_up_is_not_taken_for_a_second_tab() {
    let mut world = World::new(1, settings(Mode::Sprint));
    let ada = world.enter(Line::HOME);
    world.cut(ada, 0, false);
    world.run(19);
    world.stall(ada, Direction::Up, 15_000);
    world.run(1000);
    world.end_stalls(ada);
    world.run(30_000);
    let sign_ins = world[ada].notices.iter();
    let sign_ins = sign_ins.filter(|notice| matches!(notice, Notice::Identified(_)));
    assert_eq!(sign_ins.count(), 3, "the late hello cost one more socket");
    assert_eq!(world.stopped(ada), None);
}

#[test]
fn a_hidden_tab_holds_nobody_up() {
    for mode in Mode::RANKED {
        let (mut world, [ada, hidden]) = race(1, mode, [Line::HOME; 2]);
        let back = world.now + 100_000;
        world[hidden].hide(back);
        if mode == Mode::Survival {
            world.stop_flapping_after(ada, 10);
        }
        world.run_until(|it| !it.race(ada).is_flying()).unwrap();
        world.run(3500);
        assert_eq!(world.race(ada).own_standing().unwrap().place, 1);
        world.finish();
    }
}

#[test]
fn a_tab_that_is_shown_again_is_up_to_date_in_its_first_frame_and_flies_on() {
    let (mut world, [ada, hidden]) = race(1, Mode::Sprint, [Line::HOME; 2]);
    world.draw(hidden);
    let back = world.now + 20_000;
    world[hidden].hide(back);
    world.run(20_000);
    world.draw(hidden);
    world.draw(ada);
    let (seen, truth) = (world.race(hidden), world.race(ada));
    assert!((seen.time() - truth.time()).abs() < 1.0);
    assert!((seen.birds[0].pose.x - truth.birds[0].pose.x).abs() < 20.0);
    world.finish();
    assert!(world.outcome(hidden).finish_ms.is_some() && !world[hidden].lost_a_flap());
}

#[test]
fn someone_who_was_away_for_minutes_finds_the_results_and_flies_the_next_race() {
    let (mut world, [host, bo]) = race(1, Mode::Sprint, [Line::HOME; 2]);
    world.cut(bo, 200_000, true);
    world.run(150_000);
    assert_eq!(world.room(host).members.len(), 1);
    world.finish();
    world.say(host, Command::Start);
    world.finish();
    assert_eq!(world.outcome(bo), world.outcome(host));
}
