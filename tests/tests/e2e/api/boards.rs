//! Reading boards over HTTP.

use serde_json::json;
use wingbeat_server::name::Name;
use wingbeat_shared::Mode::{Sprint, Survival};

use super::support::{LONG_AGO, Scene, lines, now, word};

#[tokio::test]
async fn equal_scores_share_a_rank_and_the_earlier_is_listed_first() {
    let scene = Scene::new().await;
    let [ada, bo, cy, di] = scene.sign_up(["Ada", "Bo", "Cy", "Di"]).await;
    scene.race(Survival, LONG_AGO, &[(ada, 9), (cy, 5)]).await;
    scene
        .race(Survival, &now(), &[(ada, 2), (bo, 5), (cy, 5), (di, 1)])
        .await;
    let all = ["1 Ada 9", "2 Cy 5", "2 Bo 5", "4 Di 1"];
    assert_eq!(scene.board("survival").await, all);
    for same in [
        "SURVIVAL/",
        "Survival?period=ALL",
        "survival/?period=&limit=&cursor=&date=&",
    ] {
        assert_eq!(scene.board(same).await, all, "{same}");
    }
    assert_eq!(
        scene.board(&format!("survival?around={di}&limit=3")).await,
        all[1..]
    );
    for friends in [format!("{di},{bo}"), format!("{di}&players={bo},{bo}")] {
        assert_eq!(
            scene.board(&format!("survival?players={friends}")).await,
            all[2..]
        );
    }
}

#[tokio::test]
async fn a_race_that_spans_midnight_counts_on_the_day_and_in_the_week_that_it_ended() {
    let scene = Scene::new().await;
    let [ada, bo] = scene.sign_up(["Ada", "Bo"]).await;
    scene
        .race(Sprint, "2026-12-06T23:59:59.999Z", &[(ada, 45_000)])
        .await;
    scene
        .race(Sprint, "2026-12-07T00:00:00Z", &[(bo, 44_000)])
        .await;
    for (query, only) in [
        ("period=day&date=2026-12-06", "1 Ada 45000"),
        ("period=week&date=2026-11-30", "1 Ada 45000"),
        ("date=2026-12-07", "1 Bo 44000"),
        ("period=week&date=2026-12-13", "1 Bo 44000"),
    ] {
        assert_eq!(
            scene.board(&format!("sprint?{query}")).await,
            [only],
            "{query}"
        );
    }
    let today = scene.api("leaderboards/sprint?period=day").await;
    assert_eq!(
        (&today["total"], &today["entries"]),
        (&json!(0), &json!([]))
    );
}

#[tokio::test]
async fn a_reader_who_pages_while_results_arrive_sees_nobody_twice_and_misses_nobody() {
    let scene = Scene::new().await;
    let [ada, bo, cy, di, ed, flo] = scene.sign_up(["Ada", "Bo", "Cy", "Di", "Ed", "Flo"]).await;
    scene
        .race(Survival, LONG_AGO, &[(ada, 9), (bo, 7), (cy, 5), (di, 3)])
        .await;
    let first = scene
        .api("leaderboards/survival?date=2026-12-01&limit=2")
        .await;
    assert_eq!(lines(&first), ["1 Ada 9", "2 Bo 7"]);

    scene.race(Survival, LONG_AGO, &[(ed, 20), (flo, 8)]).await;
    scene.store.delete_player(bo).await.unwrap();
    let turn = async |cursor| {
        let query = format!(
            "leaderboards/survival?period=day&limit=2&cursor={}",
            word(cursor)
        );
        scene.api(&query).await
    };
    let second = turn(&first["next"]).await;
    assert_eq!(lines(&second), ["4 Cy 5", "5 Di 3"]);
    assert_eq!(second["date"], "2026-12-01", "the cursor keeps its day");
    assert!(second["next"].is_null());
    assert_eq!(lines(&turn(&second["prev"]).await), ["2 Ada 9", "3 Flo 8"]);
}

#[tokio::test]
async fn only_races_between_people_are_rated_and_removals_change_nobodys_rating() {
    let scene = Scene::new().await;
    let [ada, bo, cy] = scene.sign_up(["Ada", "Bo", "Cy"]).await;
    scene.race(Survival, LONG_AGO, &[(cy, 30)]).await;
    scene.race(Survival, LONG_AGO, &[(ada, 4)]).await;
    let duel = scene.race(Survival, LONG_AGO, &[(ada, 9), (bo, 5)]).await;
    scene.save(&duel, LONG_AGO).await;
    assert_eq!(scene.board("rating").await, ["1 Ada 1138", "2 Bo 927"]);

    scene.store.set_hidden(duel.runs[0].id, true).await.unwrap();
    assert_eq!(
        scene.board("survival").await,
        ["1 Cy 30", "2 Bo 5", "3 Ada 4"]
    );
    assert_eq!(scene.board("rating").await, ["1 Ada 1138", "2 Bo 927"]);
    scene.store.delete_player(ada).await.unwrap();
    assert_eq!(scene.board("rating").await, ["1 Bo 927"]);

    scene
        .race(Sprint, LONG_AGO, &[(bo, 50_000), (ada, 40_000)])
        .await;
    assert_eq!(
        scene.board("rating").await,
        ["1 Bo 927"],
        "Ada was gone before it was saved"
    );
    assert_eq!(scene.board("sprint").await, ["1 Bo 50000"]);
}

#[tokio::test]
async fn a_new_name_shows_on_every_board_at_once() {
    let scene = Scene::new().await;
    let [ada, bo] = scene.sign_up(["Ada", "Bo"]).await;
    scene.race(Survival, LONG_AGO, &[(ada, 9), (bo, 5)]).await;
    scene
        .store
        .rename(ada, &Name::parse("Lovelace").unwrap())
        .await
        .unwrap();
    assert_eq!(
        scene.board("survival?date=2026-12-01").await,
        ["1 Lovelace 9", "2 Bo 5"]
    );
    assert_eq!(scene.board("rating?limit=1").await, ["1 Lovelace 1138"]);
}
