//! Leaderboards.

use std::sync::Arc;

use axum::{
    Json,
    extract::{
        Path, Query, State,
        rejection::{PathRejection, QueryRejection},
    },
};
use serde::{Deserialize, Serialize};
use wingbeat_shared::{Mode, board::Board};

use super::Problem;
use crate::app::App;

const DEFAULT_LIMIT: u32 = 20;
const MAX_LIMIT: u32 = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    limit: Option<String>,
}

#[derive(Serialize)]
pub struct BoardPage {
    #[serde(flatten)]
    board: Board,
}

pub async fn board(
    State(app): State<Arc<App>>,
    name: Result<Path<String>, PathRejection>,
    parameters: Result<Query<Parameters>, QueryRejection>,
) -> Result<Json<BoardPage>, Problem> {
    let mode: Mode = name?
        .parse()
        .map_err(|why| Problem::not_found(format!("There is no such board: {why}.")))?;
    let limit = match parameters?.limit.as_deref().map(str::trim) {
        None | Some("") => DEFAULT_LIMIT,
        Some(text) => text
            .parse()
            .ok()
            .filter(|limit| (1..=MAX_LIMIT).contains(limit))
            .ok_or_else(|| {
                Problem::bad_request(format!(
                    "limit must be a whole number from 1 to {MAX_LIMIT}."
                ))
            })?,
    };
    let board = app.store.board(mode.into(), limit).await?;
    Ok(Json(BoardPage { board }))
}
