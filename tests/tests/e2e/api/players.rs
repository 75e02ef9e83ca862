//! Search, profiles and run history.

use serde_json::{Value, json};
use wingbeat_server::name::Name;
use wingbeat_shared::Mode::{Sprint, Survival};

use super::support::{LONG_AGO, Scene, list, word};

/// One field of every item of a list, two to a page.
async fn all_pages(scene: &Scene, query: &str, items: &str, field: &str) -> Vec<Value> {
    let (mut values, mut cursor) = (Vec::new(), json!(""));
    while let Some(at) = cursor.as_str() {
        let page = scene.api(&format!("{query}&limit=2&cursor={at}")).await;
        values.extend(list(&page[items]).iter().map(|it| it[field].clone()));
        cursor = page["next"].clone();
    }
    values
}

#[tokio::test]
async fn a_player_is_found_by_any_word_of_their_name_however_it_is_typed() {
    let scene = Scene::new().await;
    let names = [
        "Plucky Wren",
        "Wrench",
        "wren",
        "Wren Wren",
        "Zoë",
        "ЖЕНЯ",
        "100%",
        "Straße",
    ];
    let [plucky, wrench, ..] = scene.sign_up(names).await;
    let find = async |typed: &str| {
        all_pages(&scene, &format!("players?name={typed}"), "players", "name").await
    };
    assert_eq!(
        find("WREN").await,
        ["wren", "Plucky Wren", "Wren Wren", "Wrench"]
    );
    for (typed, name) in [
        ("plucky++w", "Plucky Wren"),
        ("zoe", "Zoë"),
        ("жен", "ЖЕНЯ"),
        ("100%25", "100%"),
        ("STRASS", "Straße"),
    ] {
        assert_eq!(find(typed).await, [name]);
    }
    for no_pattern in ["%25", "_", "'+OR+1=1+--"] {
        assert!(find(no_pattern).await.is_empty(), "{no_pattern}");
    }
    assert_eq!(find("").await.len(), names.len());

    scene
        .store
        .rename(plucky, &Name::parse("Ada").unwrap())
        .await
        .unwrap();
    scene.store.delete_player(wrench).await.unwrap();
    assert_eq!(find("wren").await, ["wren", "Wren Wren"]);
    assert_eq!(find("ada").await, ["Ada"]);
}

#[tokio::test]
async fn a_players_history_and_totals_follow_their_runs() {
    let scene = Scene::new().await;
    let [ada, bo] = scene.sign_up(["Ada", "Bo"]).await;
    let won = scene.race(Survival, LONG_AGO, &[(ada, 9), (bo, 5)]).await;
    scene
        .race(Sprint, "2026-12-02T12:00:00Z", &[(ada, 0), (bo, 50_000)])
        .await;
    scene
        .race(Survival, "2026-12-03T12:00:00Z", &[(ada, 2)])
        .await;
    let scores = async |mode| {
        all_pages(
            &scene,
            &format!("players/{ada}/runs?mode={mode}"),
            "runs",
            "score",
        )
        .await
    };
    assert_eq!(scores("").await, [json!(2), json!(null), json!(9)]);
    assert_eq!(scores("Survival").await, [2, 9]);

    let totals = async || {
        let profile = scene.api(&format!("players/{ada}")).await;
        assert!(
            profile["boards"]["sprint"].is_null(),
            "she has not finished one"
        );
        ["runs", "rated_runs", "wins", "gates"].map(|name| profile["totals"][name].clone())
    };
    assert_eq!(totals().await, [3, 2, 1, 11]);
    scene.store.set_hidden(won.runs[0].id, true).await.unwrap();
    assert_eq!(totals().await, [2, 1, 0, 2]);
    let race = scene.api(&format!("races/{}", won.id)).await;
    let left: Vec<_> = (list(&race["standings"]).iter())
        .map(|it| (word(&it["player"]["name"]), &it["place"]))
        .collect();
    assert_eq!(left, [("Bo", &json!(2))]);
}
