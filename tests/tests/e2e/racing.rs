//! Whole races, and what is left of them after a restart.

use serde_json::json;
use wingbeat::netplay::Netplay;
use wingbeat_shared::{
    Mode,
    wire::{Command, RaceNumber, SaveState},
};
use wingbeat_tests::swarm::Report;

use crate::harness::{TestServer, output, swarm_command, until, verify};

fn saved(number: u32) -> impl Fn(&Netplay) -> bool {
    move |netplay| {
        netplay.race().is_some_and(|race| {
            race.number == RaceNumber(number) && matches!(race.save, Some(SaveState::Saved { .. }))
        })
    }
}

#[tokio::test]
async fn two_friends_race_a_sprint_race_again_and_find_their_times_after_a_restart() {
    let server = TestServer::start(&[]).await;
    let mut ada = server.host("Ada", Mode::Sprint, None).await;
    let mut bo = server.player("Bo", ada.netplay.code(), None);
    until([&mut ada, &mut bo], |it| {
        it.room().is_some_and(|room| room.members.len() == 2)
    })
    .await;
    ada.netplay.command(Command::Start);
    until([&mut ada, &mut bo], saved(1)).await;

    let [first, other] = [&ada, &bo].map(|player| player.netplay.race().unwrap());
    assert_eq!(first.results, other.results);
    assert_eq!(
        first.birds[1].inputs, other.birds[1].inputs,
        "Ada saw Bo fly"
    );
    let outcome = first.own_standing().unwrap().outcome;
    assert_eq!(first.predicted(), Some(outcome));
    let seed = first.course.seed;

    ada.netplay.command(Command::Start);
    until([&mut ada, &mut bo], |it| {
        it.race().unwrap().number == RaceNumber(2)
    })
    .await;
    assert_ne!(bo.netplay.race().unwrap().course.seed, seed);

    let server = server.restart(&[]).await;
    let board = server.json("/api/v1/leaderboards/sprint").await;
    assert_eq!((&board["total"], &board["unit"]), (&json!(2), &json!("ms")));
    let entries = board["entries"].as_array().unwrap();
    let entry = entries
        .iter()
        .find(|entry| entry["player"]["name"] == "Ada")
        .unwrap();
    assert_eq!(entry["score"], outcome.finish_ms.unwrap());

    let run = format!("/api/v1/runs/{}", entry["run_id"].as_str().unwrap());
    let stored = server.json(&run).await;
    assert_eq!(
        (&stored["seed"], &stored["score"]),
        (&json!(seed), &entry["score"])
    );
    let file = server.data.path().join("run.wbr");
    std::fs::write(
        &file,
        server
            .get(&format!("{run}/replay"))
            .await
            .bytes()
            .await
            .unwrap(),
    )
    .unwrap();
    let verdict = String::from_utf8(verify(&file).await.stdout).unwrap();
    assert_eq!(
        verdict,
        format!("verified: sprint, seed {seed}, {outcome}\n")
    );
}

#[tokio::test]
async fn a_swarm_of_64_that_stops_after_five_gates_shares_first_place_after_a_restart() {
    let server = TestServer::start(&[]).await;
    let acks = server.data.path().join("acks");
    let mut swarm = swarm_command(&server.url, "--players 64 --mode survival --gates 5");
    let done = output(swarm.arg("--acks").arg(&acks)).await;
    assert_eq!(String::from_utf8_lossy(&done.stderr), "flying\n");
    let report: Report = serde_json::from_slice(&done.stdout).unwrap();
    assert_eq!(
        (report.mismatches, report.refused, report.dropped),
        (0, 0, 0)
    );
    assert!(report.runs >= 64 && report.p99_ms.is_some(), "{report:?}");
    assert_eq!(
        std::fs::read_to_string(acks).unwrap().lines().count() as u64,
        report.runs
    );

    let server = server.restart(&[]).await;
    let board = server.json("/api/v1/leaderboards/survival?limit=200").await;
    let entries = board["entries"].as_array().unwrap();
    assert_eq!((entries.len(), &board["total"]), (64, &json!(64)));
    assert!(
        entries
            .iter()
            .all(|entry| entry["score"] == 5 && entry["rank"] == 1),
        "{board}"
    );
}

#[tokio::test]
async fn a_swarm_stops_after_its_gates_in_each_unranked_mode_and_ranks_nowhere() {
    let server = TestServer::start(&[]).await;
    let swarms = [Mode::Marathon, Mode::Heavy, Mode::Glide].map(async |mode| {
        let acks = server.data.path().join(mode.name());
        let flags = format!("--players 4 --mode {mode} --gates 3 --seconds 7");
        let done = output(swarm_command(&server.url, &flags).arg("--acks").arg(&acks)).await;
        let report: Report = serde_json::from_slice(&done.stdout).unwrap();
        assert_eq!((report.mismatches, report.refused), (0, 0), "{mode}");
        assert!(report.runs >= 4, "{report:?}");
        for id in std::fs::read_to_string(acks).unwrap().lines() {
            let run = server.json(&format!("/api/v1/runs/{id}")).await;
            assert_eq!((&run["mode"], &run["gates"]), (&json!(mode), &json!(3)));
        }
    });
    futures_util::future::join_all(swarms).await;
    let boards = server.json("/api/v1/leaderboards").await;
    let boards = boards["boards"].as_array().unwrap();
    assert!(boards.iter().all(|board| board["total"] == 0), "{boards:?}");
}
