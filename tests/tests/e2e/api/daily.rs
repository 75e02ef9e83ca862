//! The daily course: its seed, its ghosts and its board.

use jiff::Timestamp;
use wingbeat_server::{room::RaceRecord, scope::today};
use wingbeat_shared::{
    Inputs, Mode, PlayerId, Tick,
    board::{BoardKind, Period},
    wire::{ClientMessage, Ghost, RaceState, Refusal, SaveState, ServerMessage},
};

use super::support::{Scene, now, race_of, word};
use crate::{
    fair_play::raw::{Door, Guest, hello},
    harness::{TestServer, until},
};

/// Its one input is its time, by which a ghost can be told from another.
fn try_on(scene: &Scene, date: &str, player: PlayerId, ms: u32) -> RaceRecord {
    let mut race = race_of(Mode::Daily, &[(player, ms)], || scene.next_id());
    race.date = Some(date.parse().unwrap());
    race.runs[0].inputs = Inputs::try_from(vec![ms]).unwrap();
    race
}

async fn alone_in_a_room(server: &TestServer) -> Guest {
    let door = Door::of(server);
    let Guest { mut raw, token, .. } = door.guest(None).await;
    let code = raw.ask_for_room(ClientMessage::Create).await.unwrap();
    door.enter(Some(code), hello(Some(&token))).await.unwrap()
}

async fn count_down(guest: &mut Guest) -> Box<RaceState> {
    guest.raw.send(ClientMessage::Daily).await;
    let race = guest.raw.find(|message| match message {
        ServerMessage::Race(race) => Some(race),
        ServerMessage::Refused(refused) => panic!("{refused:?}"),
        _ => None,
    });
    race.await
}

#[tokio::test]
async fn a_player_flies_the_daily_course_and_finds_the_run_on_its_board_alone() {
    let server = TestServer::start(&[]).await;
    let mut ada = server.host("Ada", Mode::Sprint, None).await;
    ada.netplay.request(ClientMessage::Daily);
    until([&mut ada], |it| {
        it.race()
            .is_some_and(|race| race.save.is_some_and(|save| save != SaveState::Delayed))
    })
    .await;
    let race = ada.netplay.race().unwrap();
    let Some(SaveState::Saved {
        run,
        personal_best: true,
        rank: Some(1),
    }) = race.save
    else {
        panic!("{:?}", race.save);
    };

    let stored = server.json(&format!("/api/v1/runs/{run}")).await;
    let date = word(&stored["date"]);
    let board = server
        .json(&format!("/api/v1/leaderboards/daily?date={date}"))
        .await;
    assert_eq!(board["entries"][0]["run_id"], run.to_string());
    assert_eq!(
        board["entries"][0]["score"],
        race.predicted().unwrap().finish_ms.unwrap()
    );
    assert_eq!(server.json("/api/v1/leaderboards/sprint").await["total"], 0);
}

#[tokio::test]
async fn everyone_gets_one_seed_a_day_which_survives_a_restart_and_no_other_server_knows() {
    let (scene, elsewhere) = tokio::join!(Scene::new(), Scene::new());
    let (mut ada, mut bo) = tokio::join!(alone_in_a_room(&scene), alone_in_a_room(&scene));
    let (first, second) = tokio::join!(count_down(&mut ada), count_down(&mut bo));
    assert_eq!(first.seed, second.seed);

    let date = first.daily.unwrap().date.parse().unwrap();
    let seed_on = async |scene: &Scene, date| {
        scene
            .store
            .daily_course(date, ada.player.id)
            .await
            .unwrap()
            .seed
    };
    assert_ne!(seed_on(&elsewhere, date).await, first.seed);
    assert_ne!(seed_on(&scene, date.yesterday().unwrap()).await, first.seed);

    let server = scene.server.restart(&[]).await;
    let mut cy = alone_in_a_room(&server).await;
    assert_eq!(count_down(&mut cy).await.seed, first.seed);
}

#[tokio::test]
async fn a_player_may_retry_a_hundred_times_but_not_from_the_hall() {
    let server = TestServer::start(&[]).await;
    let mut ada = alone_in_a_room(&server).await;
    for number in 1..=100 {
        assert_eq!(count_down(&mut ada).await.number.0, number);
    }
    let mut bo = Door::of(&server).guest(None).await;
    bo.raw.send(ClientMessage::Daily).await;
    assert_eq!(bo.raw.refused().await, Refusal::NotNow);
}

#[tokio::test]
async fn the_ghosts_are_a_players_own_best_and_the_three_just_above_it_or_else_the_slowest() {
    let scene = Scene::new().await;
    let today = today().to_string();
    let fly = async |player, ms| {
        scene
            .save(&try_on(&scene, &today, player, ms), &now())
            .await
    };
    let mut own = alone_in_a_room(&scene).await;
    let id = own.player.id;
    let mut ghosts = async || {
        let ghosts = count_down(&mut own).await.daily.unwrap().ghosts;
        let ghost = |it: &Ghost| (it.player.id, it.inputs[0]);
        ghosts.iter().map(ghost).collect::<Vec<_>>()
    };
    assert_eq!(ghosts().await, []);

    let others = scene.sign_up(["A", "B", "C", "D", "E"]).await;
    let [a, b, c, d, e] =
        std::array::from_fn(|nth| (others[nth], Tick(41_000 + 1000 * nth as u32)));
    for (player, time) in [a, b, c, d, e] {
        fly(player, time.0).await;
    }
    scene
        .save(&try_on(&scene, "2026-12-01", id, 43_500), &now())
        .await;
    assert_eq!(ghosts().await, [e, d, c]);
    fly(id, 44_500).await;
    fly(id, 50_000).await;
    assert_eq!(ghosts().await, [(id, Tick(44_500)), d, c, b]);
    fly(id, 41_500).await;
    assert_eq!(ghosts().await, [(id, Tick(41_500)), a]);

    own.raw
        .send(ClientMessage::Board(BoardKind::Daily, Period::All))
        .await;
    let board = own.raw.find(|message| match message {
        ServerMessage::Board(board) => Some(board),
        _ => None,
    });
    let board = board.await;
    assert_eq!(
        (board.period, board.total, board.own.unwrap().rank),
        (Period::Day, 6, 2)
    );
}

#[tokio::test]
async fn a_try_that_ends_after_midnight_counts_under_its_seeds_date() {
    let scene = Scene::new().await;
    let [ada, bo] = scene.sign_up(["Ada", "Bo"]).await;
    let mut runs = Vec::new();
    for (date, ended, player, ms, best, place) in [
        ("2026-12-01", "2026-12-01T12:00:00Z", bo, 44_000, true, 1),
        ("2026-12-01", "2026-12-02T00:00:10Z", ada, 47_000, true, 2),
        ("2026-12-01", "2026-12-02T00:00:20Z", ada, 43_000, true, 1),
        ("2026-12-02", "2026-12-02T00:02:00Z", ada, 45_000, true, 1),
        ("2026-12-02", "2026-12-02T00:03:00Z", ada, 46_000, false, 1),
    ] {
        let race = try_on(&scene, date, player, ms);
        let saved = SaveState::Saved {
            run: race.runs[0].id,
            personal_best: best,
            rank: Some(place),
        };
        runs.push(race.runs[0].id);
        let races = [(race, ended.parse::<Timestamp>().unwrap())];
        assert_eq!(
            scene.store.save_races(&races).await.unwrap(),
            [[(player, saved)]]
        );
    }
    assert_eq!(
        scene.board("daily?date=2026-12-01").await,
        ["1 Ada 43000", "2 Bo 44000"]
    );
    assert_eq!(scene.board("daily?date=2026-12-02").await, ["1 Ada 45000"]);
    assert_eq!(scene.api("leaderboards/daily").await["period"], "day");
    let page = scene.text("/leaderboard?board=daily&date=2026-12-01").await;
    assert!(page.contains("43.000 s") && !page.contains("45.000 s"));
    let page = scene.text(&format!("/runs/{}", runs[2])).await;
    assert!(page.contains("daily course of 1 Dec 2026") && page.contains("date=2026-12-01"));

    for run in [runs[2], runs[3]] {
        scene.store.set_hidden(run, true).await.unwrap();
    }
    assert_eq!(
        scene.board("daily?date=2026-12-01").await,
        ["1 Bo 44000", "2 Ada 47000"]
    );
    assert_eq!(scene.board("daily?date=2026-12-02").await, ["1 Ada 46000"]);
}
