//! Tries at the daily course.

use wingbeat::netplay::Notice;
use wingbeat_shared::{
    Mode, Tick,
    pilot::Level,
    wire::{ClientMessage, Command, Refusal, Series, Settings},
};
use wingbeat_tests::sim::{DAILY_DATE, DAILY_SEED, Direction, Line, Who, World};

use crate::rig::{Rig, lobby, settings};

fn try_daily(world: &mut World, who: Who) {
    world.act(who, |netplay, _| netplay.request(ClientMessage::Daily));
    world.run(800);
}

#[test]
fn a_player_flies_the_daily_course_without_bots_in_a_room_that_locks_itself() {
    let (mut world, [ada]) = lobby(1, Mode::Heavy, [Line::HOME]);
    let series = Settings {
        series: Series::Three,
        ..settings(Mode::Heavy)
    };
    world.say(ada, Command::Settings(series));
    world.say(ada, Command::AddBot(Level::Hard));
    try_daily(&mut world, ada);
    let race = world.race(ada);
    assert_eq!((race.mode, race.course.seed), (Mode::Daily, DAILY_SEED));
    assert_eq!(race.birds.len(), 1);
    assert!(race.start.since(world.now) < 1000);

    let stranger = world.enter(Line::HOME);
    assert_eq!(world.stopped(stranger), Some(Refusal::RoomLocked));
    world.close(stranger);
    world.finish();
    assert_eq!(world.server.results().unwrap().series, None);
    assert_eq!(world.server.races[0].stored[0].date, Some(DAILY_DATE));
}

#[test]
fn on_a_bad_line_a_retry_starts_at_once_and_only_the_try_that_finishes_is_stored() {
    let (mut world, [ada]) = lobby(1, Mode::Survival, [Line::new(250, 250, 100)]);
    world.start(ada);
    for flown in [400, 0, 30, 900] {
        world.run_to(Tick(flown));
        try_daily(&mut world, ada);
    }
    try_daily(&mut world, ada);
    world.run_to(Tick(600));
    world.stall(ada, Direction::Up, 2000);
    world.run_to(Tick(1200));
    world.cut(ada, 500, false);
    world.finish();

    let stored = world.server.races.iter().map(|race| race.stored.len());
    assert_eq!(stored.collect::<Vec<_>>(), [0, 0, 0, 0, 0, 1]);
    assert!(world.outcome(ada).finish_ms.is_some());
}

#[test]
fn nobody_flies_the_daily_course_in_a_room_with_another_person() {
    let (mut world, players) = lobby(1, Mode::Sprint, [Line::HOME; 2]);
    world.say(players[1], Command::Watch(true));
    for who in players {
        try_daily(&mut world, who);
        let refused = Notice::Refused(Refusal::NotNow.into());
        assert_eq!(world[who].notices.last(), Some(&refused));
        assert!(!world.server.room.is_racing() && !world.room(who).state.settings.locked);
    }
}

#[test]
fn the_race_after_a_daily_one_is_in_the_rooms_own_mode_on_a_new_seed() {
    for wish in [Command::Start, Command::Ready(true)] {
        let (mut world, [ada]) = lobby(1, Mode::Sprint, [Line::HOME]);
        try_daily(&mut world, ada);
        world.finish();
        world.say(ada, wish);
        world.run_until(|it| it.server.races.len() == 2).unwrap();
        world.finish();
        let race = &world.server.races[1];
        assert_ne!(race.state.seed, DAILY_SEED);
        assert_eq!((race.state.mode, race.stored[0].date), (Mode::Sprint, None));
        assert_eq!(race.state.daily, None);
    }
}
