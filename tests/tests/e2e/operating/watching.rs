//! `/metrics` and `/healthz`.

use wingbeat_shared::{Mode, wire::Command};

use super::tamper;
use crate::{
    fair_play::{
        raw::{Door, hello},
        scene::is_saved,
    },
    harness::{TestServer, until},
};

/// Checks that the metrics have these lines, and gives them all.
async fn shows(server: &TestServer, lines: &[&str]) -> String {
    let text = server.get("/metrics").await.text().await.unwrap();
    for line in lines {
        assert!(
            text.contains(&format!("\nwingbeat_{line}\n")),
            "{line}\n{text}"
        );
    }
    text
}

#[tokio::test]
async fn metrics_are_off_unless_asked_for() {
    let server = TestServer::start(&[]).await;
    assert_eq!(server.get("/metrics").await.status(), 404);
}

#[tokio::test]
async fn metrics_follow_a_race_and_its_refusals_and_name_no_room() {
    let server = TestServer::start(&["--metrics"]).await;
    let mut ada = server.host("Ada", Mode::Survival, Some(0)).await;
    let code = ada.netplay.code().unwrap().to_string();
    assert!(
        Door::of(&server)
            .enter("AAAAAA".parse().ok(), hello(None))
            .await
            .is_err()
    );
    for path in ["/r", "/nowhere", "/api/v1/nowhere"] {
        server.get(&format!("{path}/{code}")).await;
    }
    ada.netplay.command(Command::Start);
    until([&mut ada], |it| it.race().is_some()).await;
    shows(&server, &["players 1", "rooms 1", "races 1"]).await;

    until([&mut ada], is_saved).await;
    let lines = [
        "races 0",
        "saved_races_total 1",
        "save_duration_seconds_count 1",
        r#"refusals_total{reason="no_such_room"} 1"#,
        r#"request_duration_seconds_count{route="/r/{code}",status="200"} 1"#,
    ];
    assert!(!shows(&server, &lines).await.contains(&code));
}

#[tokio::test]
async fn the_health_check_fails_while_the_database_does() {
    let server = TestServer::start(&[]).await;
    for (sql, status) in [
        ("ALTER TABLE players RENAME TO gone", 503),
        ("ALTER TABLE gone RENAME TO players", 200),
    ] {
        tamper(&server.data.path().join("wingbeat.db"), sql).await;
        assert_eq!(server.get("/healthz").await.status(), status);
    }
}
