//! Runs, their replay files and their races.

use std::sync::Arc;

use axum::{Json, extract::State, http::header, response::IntoResponse};
use wingbeat_shared::{RaceId, RunId};

use super::{
    Problem,
    params::{Id, Nothing, Params},
};
use crate::{
    app::App,
    model::{Race, Run},
};

pub fn no_such_run() -> Problem {
    Problem::not_found("There is no run with that id.").about("id")
}

/// Read a run
#[utoipa::path(get, path = "/runs/{id}", tag = "Runs and races",
    params(("id" = inline(RunId), Path, description = "The run's id.")),
    responses((status = OK, description = "The run.", body = Run)))]
pub async fn get_run(
    State(app): State<Arc<App>>,
    Id(id): Id<RunId>,
    _: Params<Nothing>,
) -> Result<Json<Run>, Problem> {
    app.store.run(id).await?.map(Json).ok_or_else(no_such_run)
}

/// Download a run's replay
///
/// The file holds the rules, the seed and every flap. `wingbeat-server verify FILE` flies it again
/// and checks the result, with no server or database.
#[utoipa::path(get, path = "/runs/{id}/replay", tag = "Runs and races",
    params(("id" = inline(RunId), Path, description = "The run's id.")),
    responses((status = OK, description = "The replay file.",
        content_type = "application/octet-stream")))]
pub async fn get_replay(
    State(app): State<Arc<App>>,
    Id(id): Id<RunId>,
    _: Params<Nothing>,
) -> Result<impl IntoResponse, Problem> {
    let (_, replay) = app.store.replay(id).await?.ok_or_else(no_such_run)?;
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!(r#"attachment; filename="{id}.wbr""#),
        ),
    ];
    Ok((headers, replay.encode()))
}

/// Read a race's standings
#[utoipa::path(get, path = "/races/{id}", tag = "Runs and races",
    params(("id" = inline(RaceId), Path, description = "The race's id.")),
    responses((status = OK, description = "The race.", body = Race)))]
pub async fn get_race(
    State(app): State<Arc<App>>,
    Id(id): Id<RaceId>,
    _: Params<Nothing>,
) -> Result<Json<Race>, Problem> {
    let race = app.store.race(id).await?.map(Json);
    race.ok_or_else(|| Problem::not_found("There is no race with that id.").about("id"))
}
