//! Caching, compression, other origins and spreadsheets.

use std::io::Read;

use flate2::read::GzDecoder;
use wingbeat_shared::Mode::Survival;

use super::support::{LONG_AGO, Scene, header};

const BOARD: &str = "/api/v1/leaderboards/survival";

#[tokio::test]
async fn an_overlay_that_polls_gets_the_board_again_only_once_it_has_changed() {
    let scene = Scene::new().await;
    let [ada] = scene.sign_up(["Ada"]).await;
    scene.race(Survival, LONG_AGO, &[(ada, 9)]).await;
    let first = scene.get(BOARD).await;
    let tag = header(&first, "etag");
    let again = async || {
        let request = scene.request("GET", BOARD).header("if-none-match", tag);
        request.send().await.unwrap()
    };
    let same = again().await;
    assert_eq!((same.status().as_u16(), header(&same, "etag")), (304, tag));
    assert_eq!(header(&same, "access-control-allow-origin"), "*");

    scene.store.delete_player(ada).await.unwrap();
    assert_eq!(again().await.status(), 200);
}

#[tokio::test]
async fn a_page_on_another_site_may_send_its_own_headers() {
    let scene = Scene::new().await;
    let preflight = (scene.request("OPTIONS", "/api/v1/events"))
        .header("origin", "https://overlay.example")
        .header("access-control-request-method", "GET")
        .header("access-control-request-headers", "last-event-id");
    let allowed = preflight.send().await.unwrap().error_for_status().unwrap();
    assert_eq!(header(&allowed, "access-control-allow-origin"), "*");
    assert_eq!(header(&allowed, "access-control-allow-headers"), "*");
}

#[tokio::test]
async fn a_client_that_takes_gzip_gets_the_same_answer_compressed() {
    let scene = Scene::new().await;
    let request = scene
        .request("GET", BOARD)
        .header("accept-encoding", "gzip");
    let response = request.send().await.unwrap();
    assert_eq!(header(&response, "content-encoding"), "gzip");
    let (packed, mut text) = (response.bytes().await.unwrap(), String::new());
    GzDecoder::new(&packed[..])
        .read_to_string(&mut text)
        .unwrap();
    assert_eq!(text, scene.text(BOARD).await);
}

#[tokio::test]
async fn a_spreadsheet_gets_every_name_as_text_and_a_link_to_the_rest() {
    let scene = Scene::new().await;
    let names = [
        "=1+1",
        "+1",
        "-A1",
        "@SUM(A1)",
        "x;=1+1",
        "Zoë, \"Z\"",
        "小鳥",
        "Last",
    ];
    let players = scene.sign_up(names).await;
    let scores: Vec<_> = players.into_iter().zip((0..8).rev()).collect();
    scene.race(Survival, LONG_AGO, &scores).await;

    let response = scene.get(&format!("{BOARD}?format=CSV&limit=7")).await;
    assert_eq!(header(&response, "content-type"), "text/csv; charset=utf-8");
    let next = header(&response, "link").strip_suffix(r#">; rel="next""#);
    let next = format!("{BOARD}{}", &next.unwrap()[1..]);
    let bytes = response.bytes().await.unwrap();
    assert!(bytes.starts_with("\u{feff}rank,name,score,".as_bytes()));
    let mut reader = csv::Reader::from_reader(&bytes[..]);
    let cells: Vec<_> = reader
        .records()
        .map(|row| row.unwrap()[1].to_owned())
        .collect();
    assert_eq!(
        cells,
        [
            "'=1+1",
            "'+1",
            "'-A1",
            "'@SUM(A1)",
            "x;'=1+1",
            "Zoë, \"Z\"",
            "小鳥"
        ]
    );
    assert!(
        scene
            .text(&next)
            .await
            .contains("\r\n8,Last,0,2026-12-01 12:00:00,")
    );
}
