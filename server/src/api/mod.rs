//! The HTTP API under `/api/v1`.

mod boards;
mod players;
mod problem;
mod runs;

use std::sync::Arc;

use axum::{
    Extension, Router,
    extract::{DefaultBodyLimit, Request, State},
    middleware::{self, Next},
    response::Response,
    routing::{get, post},
};
use tower_http::cors::CorsLayer;

pub use self::problem::Problem;
use crate::{app::App, limits, listener::Peer};

pub fn router(app: Arc<App>) -> Router<Arc<App>> {
    Router::new()
        .route("/players", post(players::sign_up))
        .route("/leaderboards/{board}", get(boards::board))
        .route("/runs/{id}", get(runs::run))
        .route("/runs/{id}/replay", get(runs::replay))
        .layer(DefaultBodyLimit::max(limits::BODY_BYTES))
        .layer(middleware::from_fn_with_state(app, within_limits))
        .layer(CorsLayer::permissive())
}

async fn within_limits(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Peer>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    app.limits.requests.spend(peer.address)?;
    let answered = tokio::time::timeout(limits::BODY_TIME, next.run(request)).await;
    answered.map_err(|_| Problem::timed_out())
}
