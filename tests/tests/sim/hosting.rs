//! Who runs a room, who may enter it, and when it goes away.

use wingbeat::netplay::Notice;
use wingbeat_shared::{
    Mode,
    pilot::Level,
    wire::{Command, Refusal, Settings},
};
use wingbeat_tests::sim::{Line, World};

use crate::rig::{Rig, lobby, race, settings};

#[test]
fn a_host_who_leaves_hands_the_room_to_the_flyer_who_came_next() {
    let (mut world, [host, screen, bo, cy]) = lobby(1, Mode::Sprint, [Line::HOME; 4]);
    world.say(screen, Command::Watch(true));
    world.say(host, Command::Leave);
    assert_eq!(world.room(cy).state.host, Some(world.id(bo)));
    world.start(bo);
}

#[test]
fn a_host_keeps_the_room_through_a_short_drop_and_lends_it_during_a_long_one() {
    let (mut world, [host, bo]) = lobby(1, Mode::Sprint, [Line::HOME; 2]);
    world.cut(host, 50_000, true);
    world.run(45_000);
    assert!(world.room(bo).members[0].away && !world.room(bo).is_host());
    world.run(5000);
    assert!(world.room(bo).is_host());
    world.run(10_000);
    assert!(world.room(host).is_host() && !world.room(bo).is_host());
}

#[test]
fn an_idle_host_cannot_block_a_ready_player() {
    let (mut world, [host, bo]) = lobby(1, Mode::Sprint, [Line::HOME; 2]);
    world[host].flyer = None;
    for wait in [30_000, 15_000] {
        world.say(bo, Command::Ready(true));
        assert!(world.room(host).state.auto_start.is_some());
        world.run(wait - 1000);
        assert!(!world.server.room.is_racing());
        world.run(1000);
        assert!(world.server.room.is_racing());
        world.finish();
    }
}

#[test]
fn a_host_who_is_there_can_hold_the_start_and_needs_nobody_to_be_ready() {
    let (mut world, [host, bo]) = lobby(1, Mode::Sprint, [Line::HOME; 2]);
    world.say(bo, Command::Ready(true));
    world.say(host, Command::Wait);
    world.run(200_000);
    assert!(!world.server.room.is_racing() && !world.room(bo).me().unwrap().ready);
    world.start(host);
}

#[test]
fn a_kicked_player_is_told_cannot_come_back_and_is_not_waited_for() {
    let (mut world, [host, pest]) = race(1, Mode::Survival, [Line::HOME; 2]);
    world.stop_flapping_after(host, 5);
    world.say(host, Command::Kick(world.id(pest)));
    assert_eq!(world.stopped(pest), Some(Refusal::Kicked));
    world.reload(pest);
    world.finish();
    assert_eq!(world.stopped(pest), Some(Refusal::Kicked));
    assert_eq!(world.race(host).own_standing().unwrap().place, 1);
}

#[test]
fn a_bot_that_is_kicked_in_mid_race_flaps_no_more() {
    let (mut world, [host]) = lobby(1, Mode::Sprint, [Line::HOME]);
    world.say(host, Command::AddBot(Level::Easy));
    world.start(host);
    world.run(10_000);
    world.say(host, Command::Kick(world.room(host).members[1].profile.id));
    let flaps = world.race(host).birds[1].inputs.len();
    world.finish();
    assert_eq!(world.race(host).birds[1].inputs.len(), flaps);
}

#[test]
fn a_locked_room_turns_strangers_away_and_lets_its_own_players_back() {
    let (mut world, [host, bo]) = lobby(1, Mode::Sprint, [Line::HOME; 2]);
    let locked = Settings {
        locked: true,
        ..Settings::default()
    };
    world.say(host, Command::Settings(locked));
    world.say(bo, Command::Leave);
    world.reload(bo);
    let stranger = world.enter(Line::HOME);
    world.run(100);
    assert_eq!(world.stopped(stranger), Some(Refusal::RoomLocked));
    assert_eq!(world.room(bo).members.len(), 2);
}

#[test]
fn a_host_with_nobody_to_fly_is_told_so() {
    let (mut world, [host]) = lobby(1, Mode::Sprint, [Line::HOME]);
    world.say(host, Command::Watch(true));
    world.say(host, Command::Start);
    let refused = Notice::Refused(Refusal::NobodyFlying.into());
    assert_eq!(world[host].notices.last(), Some(&refused));
}

#[test]
fn a_room_goes_away_at_once_when_its_last_player_leaves_it_to_the_bots() {
    let (mut world, [host]) = lobby(1, Mode::Sprint, [Line::HOME]);
    world.say(host, Command::AddBot(Level::Easy));
    world.start(host);
    world.say(host, Command::Leave);
    assert!(world.server.room.is_finished(world.now));
}

#[test]
fn a_room_whose_players_vanished_waits_ten_minutes_and_one_never_entered_waits_one() {
    let (mut deserted, [host]) = race(1, Mode::Sprint, [Line::HOME]);
    deserted.close(host);
    let unentered = World::new(1, settings(Mode::Sprint));
    for (mut world, minutes) in [(deserted, 10), (unentered, 1)] {
        world.run(minutes * 60_000 - 100);
        assert!(!world.server.room.is_finished(world.now));
        world.run(200);
        assert!(world.server.room.is_finished(world.now));
    }
}
