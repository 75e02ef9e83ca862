//! What every request shares, and the routes.

use std::sync::Arc;

use axum::{Router, extract::State, routing::get};

use crate::{
    api::{self, Problem},
    clock::Clock,
    hub::Hub,
    invite::Addresses,
    limits::Limits,
    saver::Saver,
    socket,
    store::Store,
    web,
};

pub struct App {
    pub addresses: Addresses,
    pub clock: Clock,
    pub hub: Arc<Hub>,
    pub limits: Limits,
    pub saver: Saver,
    pub store: Store,
}

pub fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/healthz", get(health))
        .nest("/api/v1", api::router(app.clone()))
        .merge(socket::router())
        .merge(web::router())
        .fallback(async || Problem::not_found("There is nothing at this address."))
        .method_not_allowed_fallback(async || Problem::wrong_method())
        .with_state(app)
}

async fn health(State(app): State<Arc<App>>) -> Result<&'static str, Problem> {
    app.store.ping().await?;
    Ok("ok\n")
}
