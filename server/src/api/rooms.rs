//! Public rooms.

use std::{cmp::Reverse, sync::Arc};

use axum::{Json, extract::State};
use serde::Serialize;
use utoipa::ToSchema;

use super::params::{MAX_LIMIT, Nothing, Params};
use crate::{app::App, model::OpenRoom};

#[derive(Serialize, ToSchema)]
pub struct Rooms {
    /// How many are open.
    total: usize,
    /// The 200 with the most players, the fullest first.
    rooms: Vec<OpenRoom>,
}

/// List open public rooms
///
/// Private, locked, full and empty rooms are not listed.
#[utoipa::path(get, path = "/rooms", tag = "Live",
    responses((status = OK, description = "The rooms.", body = Rooms)))]
pub async fn list_rooms(State(app): State<Arc<App>>, _: Params<Nothing>) -> Json<Rooms> {
    let mut rooms = app.hub.open_rooms();
    rooms.sort_by_cached_key(|room| (Reverse(room.players), room.code.to_string()));
    let total = rooms.len();
    rooms.truncate(MAX_LIMIT);
    Json(Rooms { total, rooms })
}
