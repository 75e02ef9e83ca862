//! `backup` and `restore`.

use std::{fs, process::Stdio, time::Duration};

use tokio::time::{sleep, timeout};

use super::{filled, operate, succeed, unfit_databases};
use crate::harness::{PATIENCE, TestServer, fails_in_one_line, swarm_command};

#[tokio::test]
async fn a_backup_taken_under_a_swarm_restores_with_every_run_confirmed_before_it() {
    let server = TestServer::start(&["--no-rate-limits"]).await;
    let [acks, backup] = ["acks", "backup.db"].map(|name| server.data.path().join(name));
    let backup = backup.to_str().unwrap();
    let mut swarm = swarm_command(
        &server.url,
        "--players 32 --room-size 2 --gates 0 --seconds 60",
    );
    let mut swarm = swarm
        .arg("--acks")
        .arg(&acks)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    // Halfway through the first round's saves.
    let halfway = async {
        loop {
            let confirmed = fs::read_to_string(&acks).unwrap_or_default();
            if confirmed.lines().count() >= 16 && confirmed.ends_with('\n') {
                return confirmed;
            }
            sleep(Duration::from_millis(5)).await;
        }
    };
    let confirmed = timeout(PATIENCE, halfway).await.unwrap();
    succeed(&server.data, &["backup", backup]).await;
    assert!(swarm.try_wait().unwrap().is_none(), "the swarm races on");

    let empty = tempfile::tempdir().unwrap();
    succeed(&empty, &["restore", backup]).await;
    let restored = TestServer::start_in(empty, &[]).await;
    for run in confirmed.lines() {
        assert_eq!(
            restored.json(&format!("/api/v1/runs/{run}")).await["id"],
            run
        );
    }
    succeed(&restored.data, &["verify", "--all"]).await;
}

#[tokio::test]
async fn a_backup_overwrites_a_file_only_when_told_to_and_never_the_database() {
    let data = filled().await;
    let [file, own] = ["notes", "wingbeat.db"].map(|name| data.path().join(name));
    let [file, own] = [&file, &own].map(|path| path.to_str().unwrap());
    fs::write(file, "precious").unwrap();
    fails_in_one_line(&operate(&data, &["backup", file]).await, "--force");
    assert_eq!(fs::read(file).unwrap(), b"precious");
    succeed(&data, &["backup", file, "--force"]).await;
    assert!(fs::read(file).unwrap().starts_with(b"SQLite"));
    fails_in_one_line(
        &operate(&data, &["backup", own, "--force"]).await,
        "the server's own files",
    );
}

#[tokio::test]
async fn a_cut_foreign_or_newer_file_is_not_restored_and_the_old_data_stays_whole() {
    let data = filled().await;
    let [file, database] = ["backup.db", "wingbeat.db"].map(|name| data.path().join(name));
    let (file, before) = (file.to_str().unwrap(), fs::read(&database).unwrap());
    succeed(&data, &["backup", file]).await;
    let mut unfit = unfit_databases(&fs::read(file).unwrap()).await;
    unfit.push((Vec::new(), "no Wingbeat database"));
    for (bytes, cause) in unfit {
        fs::write(file, bytes).unwrap();
        fails_in_one_line(&operate(&data, &["restore", file]).await, cause);
        assert!(fs::read(&database).unwrap() == before, "{cause}");
    }
}

#[tokio::test]
async fn a_restore_is_refused_under_a_server_and_keeps_all_that_a_killed_one_left() {
    let other = filled().await;
    let backup = other.path().join("backup.db");
    let backup = backup.to_str().unwrap();
    succeed(&other, &["backup", backup]).await;
    let mut server = TestServer::start(&[]).await;
    server.host("Zelda", Default::default(), None).await;
    fails_in_one_line(
        &operate(&server.data, &["restore", backup]).await,
        "server is using it",
    );

    server.process.kill().await.unwrap();
    let said = succeed(&server.data, &["restore", backup]).await;
    let server = TestServer::start_in(server.data, &[]).await;
    assert_eq!(
        server.json("/api/v1/leaderboards/sprint").await["total"],
        50
    );
    fails_in_one_line(
        &operate(&server.data, &["player", "find", "Zelda"]).await,
        "no player matches",
    );

    let mut beside = fs::read_dir(&server.data)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let kept = beside.find(|path| path.is_dir()).unwrap();
    assert!(said.contains(&format!("{kept:?}")), "{said}");
    let former = kept.join("wingbeat.db");
    succeed(&other, &["restore", former.to_str().unwrap()]).await;
    assert!(
        succeed(&other, &["player", "find", "Zelda"])
            .await
            .contains("\"Zelda\"")
    );
}
