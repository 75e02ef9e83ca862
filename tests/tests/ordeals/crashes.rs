//! No confirmed run is lost, however the server stops and whatever becomes of its disk.

use std::{process::Stdio, time::Duration};

use futures_util::future::join_all;
use rlimit::{INFINITY, Resource, prlimit};
use tokio::{
    process::Command,
    time::{sleep, timeout},
};
use wingbeat_shared::{Mode, wire};

use crate::{
    harness::{PATIENCE, TestServer, output, swarm_command, until},
    scene::{confirmed, is_saved, races_go_on_and_are_saved_later},
    server_after,
};

const FLAGS: &[&str] = &["--no-rate-limits"];

#[tokio::test]
async fn twenty_sigkills_under_a_swarm_lose_no_confirmed_run_and_damage_no_database() {
    let runs: usize = join_all([5; 4].map(kill_again_and_again))
        .await
        .iter()
        .sum();
    println!("{runs} confirmed runs survived");
}

/// Returns how many runs were confirmed.
async fn kill_again_and_again(kills: u32) -> usize {
    let mut server = TestServer::start(FLAGS).await;
    let file = server.data.path().join("acks");
    let acks = || std::fs::read_to_string(&file).unwrap_or_default();
    for kill in 0..kills {
        let before = acks();
        let flags = "--players 64 --room-size 2 --gates 0 --seconds 60";
        let mut swarm = swarm_command(&server.url, flags);
        let swarm = swarm.arg("--acks").arg(&file).stderr(Stdio::null());
        let mut swarm = swarm.spawn().unwrap();
        let first_ack = async {
            while acks() == before {
                sleep(Duration::from_millis(5)).await;
            }
        };
        timeout(PATIENCE, first_ack).await.unwrap();
        // The rooms end within 600 ms of each other, so every second kill falls among the commits.
        let latest = if kill % 2 == 0 { 600 } else { 6000 };
        sleep(Duration::from_millis(rand::random_range(0..latest))).await;
        server = server.restart(FLAGS).await;
        let ended = timeout(PATIENCE, swarm.wait()).await.unwrap().unwrap();
        assert!(!ended.success(), "the swarm was racing");

        let verdict: String = sqlx::query_scalar("PRAGMA integrity_check")
            .fetch_one(&mut server.database().await)
            .await
            .unwrap();
        assert_eq!(verdict, "ok");
        let client = reqwest::Client::new();
        for run in acks().lines() {
            let found = client.get(format!("{}/api/v1/runs/{run}", server.url));
            assert_eq!(found.send().await.unwrap().status(), 200, "{run} is lost");
        }
    }
    acks().lines().count()
}

#[tokio::test]
async fn a_server_that_is_stopped_in_mid_race_saves_the_runs_as_flown_and_says_so() {
    let mut server = TestServer::start(&[]).await;
    let mut ada = server.host("Ada", Mode::Survival, None).await;
    ada.netplay.command(wire::Command::Start);
    until([&mut ada], |netplay| {
        let flight = netplay.race().and_then(|race| race.own_flight());
        flight.is_some_and(|flight| flight.gates >= 2)
    })
    .await;
    let terminate = format!("kill -TERM {}", server.process.id().unwrap());
    output(Command::new("sh").args(["-c", &terminate])).await;
    until([&mut ada], is_saved).await;
    assert!(server.process.wait().await.unwrap().success());

    let server = TestServer::start_in(server.data, &[]).await;
    let path = format!("/api/v1/runs/{}", confirmed(&mut ada)[0]);
    let flown = ada.netplay.race().unwrap().predicted().unwrap();
    assert!(flown.gates >= 1 && flown.crashes == 0, "{flown}");
    assert_eq!(server.json(&path).await["score"], flown.gates);
}

#[tokio::test]
async fn while_the_disk_is_full_races_go_on_and_are_saved_afterwards() {
    // With its signal ignored, a limit on file size fails each write, as a full disk does.
    let log = tempfile::NamedTempFile::new().unwrap();
    let server = server_after(&format!("trap '' XFSZ; exec 2>{:?}", log.path()), &[]).await;
    let process = server.process.id().unwrap().cast_signed();
    races_go_on_and_are_saved_later(&server, async |full| {
        let size = if full { 0 } else { INFINITY };
        prlimit(process, Resource::FSIZE, Some((size, INFINITY)), None).unwrap();
    })
    .await;
}
