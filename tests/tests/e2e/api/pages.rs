//! The pages, as a browser without JavaScript and a chat's link preview get them.

use wingbeat_shared::{
    Mode::Survival,
    Tick,
    pilot::{Pilot, Skill},
};

use super::support::{LONG_AGO, Scene, header, list, race_of};
use crate::harness::TestServer;

fn attributes<'a>(html: &'a str, before: &str) -> Vec<&'a str> {
    let values = html.split(before).skip(1);
    values.map(|rest| rest.split('"').next().unwrap()).collect()
}

#[tokio::test]
async fn every_link_leads_somewhere_on_this_server_and_a_name_stays_text() {
    let scene = Scene::new().await;
    let [ada, bo] = scene.sign_up([r#""><i>&{{root}}"#, "Bo"]).await;
    let race = scene.race(Survival, LONG_AGO, &[(ada, 9), (bo, 5)]).await;
    for path in [
        "/leaderboard/?board=Survival&period=week&date=2026-12-01&limit=1&fbclid=1".into(),
        "/players?name=%22%3E%3Ci%3E".into(),
        format!("/players/{ada}/"),
        format!("/runs/{}", race.runs[0].id),
        "/api".into(),
    ] {
        let response = scene.get(&path).await.error_for_status().unwrap();
        let (url, html) = (response.url().clone(), response.text().await.unwrap());
        assert!(!html.contains("<i>"), "{path}");
        assert!(
            path == "/api" || html.contains("&quot;&gt;&lt;i&gt;&amp;{{root}}"),
            "{path}"
        );
        for link in [attributes(&html, " href=\""), attributes(&html, " src=\"")].concat() {
            // A link from the root would leave a proxy's sub-path.
            assert!(link.starts_with(['.', '?', '#']), "{link} on {path}");
            if let Some(anchor) = link.strip_prefix('#') {
                assert!(
                    html.contains(&format!("id=\"{anchor}\"")),
                    "{link} on {path}"
                );
                continue;
            }
            let target = url.join(&link.replace("&amp;", "&")).unwrap();
            // The browser tests cover the game's page and files.
            if target.path() != "/" && !target.path().starts_with("/game/") {
                assert_eq!(
                    reqwest::get(target).await.unwrap().status(),
                    200,
                    "{link} on {path}"
                );
            }
        }
    }
}

#[tokio::test]
async fn a_link_unfurls_with_a_title_and_a_picture_at_the_public_address() {
    let server = TestServer::start(&["--public-url", "https://games.example/wingbeat/"]).await;
    let html = server
        .get("/leaderboard?period=day")
        .await
        .text()
        .await
        .unwrap();
    let tag = |name| attributes(&html, &format!(r#"property="og:{name}" content=""#));
    assert_eq!(tag("title"), ["Sprint leaderboard: Today · Wingbeat"]);
    assert_eq!(
        tag("image"),
        ["https://games.example/wingbeat/game/preview.png"]
    );
    let description = server.json("/api/v1/openapi.json").await;
    assert_eq!(
        list(&description["servers"])[0]["url"],
        "https://games.example/wingbeat"
    );
}

#[tokio::test]
async fn a_person_who_follows_a_dead_link_gets_a_page_that_says_so() {
    let scene = Scene::new().await;
    for (path, status, says) in [
        (
            "/runs/c000000000000000",
            404,
            "There is no run with that id.",
        ),
        ("/nothing", 404, "There is nothing at this address."),
        (
            "/leaderboard?date=%3Ci%3E",
            400,
            "date cannot be &quot;&lt;i&gt;&quot;",
        ),
    ] {
        let request = (scene.request("GET", path))
            .header("accept", "text/html,*/*")
            .header("accept-encoding", "gzip");
        let response = request.send().await.unwrap();
        assert_eq!(response.status(), status);
        assert_eq!(
            header(&response, "content-type"),
            "text/html; charset=utf-8"
        );
        assert!(!response.headers().contains_key("content-encoding"));
        assert!(response.text().await.unwrap().contains(says), "{path}");
    }
}

#[tokio::test]
async fn a_two_hour_flight_gets_a_small_page_that_shows_its_last_stretch() {
    let scene = Scene::new().await;
    let [ada] = scene.sign_up(["Ada"]).await;
    let mut race = race_of(Survival, &[(ada, 0)], || scene.next_id());
    let limit = Tick(race.course.rules.time_limit);
    let (flight, inputs) = Pilot::new(Skill::STEADY, 0).fly(&race.course, limit);
    assert_eq!(flight.tick, limit);
    (race.runs[0].outcome, race.runs[0].inputs) = (flight.outcome(), inputs);
    scene.save(&race, LONG_AGO).await;

    let html = scene.text(&format!("/runs/{}", race.runs[0].id)).await;
    assert!(html.contains("This is the last stretch, from gate 5,4"));
    assert!(html.matches(r#"class="flap""#).count() > 100);
    assert!(html.len() < 64 * 1024, "{} bytes", html.len());
}
