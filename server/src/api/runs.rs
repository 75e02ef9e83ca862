//! Runs and their replay files.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, State, rejection::PathRejection},
    http::header,
    response::IntoResponse,
};
use serde::Serialize;
use wingbeat_shared::{
    Outcome, RaceId, RunId, Seed,
    board::{Player, Unit},
};

use super::Problem;
use crate::{app::App, store::StoredRun};

#[derive(Serialize)]
pub struct Run {
    id: RunId,
    race_id: RaceId,
    player: Player,
    mode: String,
    rules_version: u32,
    seed: Seed,
    unit: Unit,
    /// None for a sprint that missed the finish.
    score: Option<u32>,
    place: u32,
    birds: u32,
    #[serde(flatten)]
    outcome: Outcome,
    achieved_at: String,
}

pub async fn run(
    State(app): State<Arc<App>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Run>, Problem> {
    let run = find(&app, &id?).await?;
    let unit = Unit::of(&run.replay.rules);
    Ok(Json(Run {
        id: run.id,
        race_id: run.race,
        player: run.player,
        mode: run.mode,
        rules_version: run.rules_version,
        seed: run.replay.seed,
        unit,
        score: unit.score(&run.replay.result),
        place: run.place,
        birds: run.birds,
        outcome: run.replay.result,
        achieved_at: run.achieved_at,
    }))
}

pub async fn replay(
    State(app): State<Arc<App>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<impl IntoResponse, Problem> {
    let run = find(&app, &id?).await?;
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!(r#"attachment; filename="{}.wbr""#, run.id),
        ),
    ];
    Ok((headers, run.replay.encode()))
}

async fn find(app: &App, id: &str) -> Result<StoredRun, Problem> {
    let id = id
        .parse()
        .map_err(|why| Problem::not_found(format!("There is no such run: {why}.")))?;
    app.store
        .run(id)
        .await?
        .ok_or_else(|| Problem::not_found("There is no run with that id."))
}
