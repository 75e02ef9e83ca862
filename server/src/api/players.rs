//! Signing up.

use std::sync::Arc;

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{State, rejection::BytesRejection},
    http::StatusCode,
};
use serde::{Deserialize, Serialize};
use wingbeat_shared::{Token, board::Player};

use super::Problem;
use crate::{app::App, listener::Peer, name::Name};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SignUp {
    name: String,
}

#[derive(Serialize)]
pub struct NewPlayer {
    #[serde(flatten)]
    player: Player,
    token: Token,
}

/// The body is read as JSON whatever its declared type, so that a plain `curl -d` works.
pub async fn sign_up(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Peer>,
    body: Result<Bytes, BytesRejection>,
) -> Result<(StatusCode, Json<NewPlayer>), Problem> {
    let SignUp { name } = serde_json::from_slice(&body?).map_err(|error| {
        Problem::bad_request(format!(
            r#"The body must be JSON such as {{"name": "Ada"}}: {error}"#
        ))
    })?;
    let name = Name::parse(&name).map_err(Problem::bad_request)?;
    app.limits.sign_ups.spend(peer.address)?;
    let (player, token) = app.store.sign_up(name).await?;
    Ok((StatusCode::CREATED, Json(NewPlayer { player, token })))
}
