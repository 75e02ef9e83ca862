//! What an operator is told when something is wrong.

use wingbeat_shared::{
    Course, Rules, Seed, Tick,
    pilot::{Pilot, Skill},
    replay::Replay,
};

use crate::harness::{
    TestServer, fails_in_one_line, output, server_command, swarm_command, verify,
};

#[tokio::test]
async fn a_port_in_use_is_named() {
    let server = TestServer::start(&[]).await;
    let address = server.url.to_string().replace("http://", "");
    let data = tempfile::tempdir().unwrap();
    let second = output(
        server_command()
            .args(["--listen", &address, "--data"])
            .arg(data.path()),
    )
    .await;
    fails_in_one_line(&second, &format!("cannot listen on {address}"));
}

#[tokio::test]
async fn a_data_folder_that_cannot_be_written_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let folder = file.path().join("data");
    let done = output(
        server_command()
            .args(["--listen", "127.0.0.1:0", "--data"])
            .arg(&folder),
    )
    .await;
    fails_in_one_line(&done, &format!("cannot use the data folder {folder:?}"));
}

#[tokio::test]
async fn verify_says_why_it_rejects_a_file() {
    let course = Course::new(Rules::SPRINT, Seed(7));
    let (flight, inputs) = Pilot::new(Skill::STEADY, 0).fly(&course, Tick(10_000));
    let honest = Replay {
        rules: course.rules,
        seed: course.seed,
        inputs,
        result: flight.outcome(),
    };
    let mut boastful = honest.clone();
    boastful.result.finish_ms = Some(30_000);

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.wbr");
    fails_in_one_line(&verify(&file).await, "cannot read");
    for (bytes, reason) in [
        (boastful.encode(), "claim is false"),
        (honest.encode()[..100].to_vec(), "damaged or cut short"),
        (b"{}".to_vec(), "not a Wingbeat replay"),
    ] {
        std::fs::write(&file, bytes).unwrap();
        fails_in_one_line(&verify(&file).await, reason);
    }
}

#[tokio::test]
async fn a_swarm_says_so_when_there_is_no_server() {
    let mut server = TestServer::start(&[]).await;
    server.process.kill().await.unwrap();
    let done = output(&mut swarm_command(&server.url, "--players 2")).await;
    fails_in_one_line(&done, "cannot be reached");
}
