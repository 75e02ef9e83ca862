//! The API's description: what the handlers declare, and the answers that all of them can give.

use std::sync::LazyLock;

use axum::Json;
use utoipa::openapi::{self, Content, Ref, Response, ResponseBuilder, Server};
use utoipa_axum::router::OpenApiRouter;

use super::{
    PREFIX,
    params::{Nothing, Params},
    problem::{self, Document},
};
use crate::{model::Record, site::Site};

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "Wingbeat API",
        description = "Leaderboards, players, runs and live results. Reads need no key and work \
                       from any origin. Every entry comes with a replay that anyone can verify."
    ),
    components(schemas(Document, Record))
)]
struct Outline;

const ERRORS: [(&str, &str); 4] = [
    ("400", "A parameter or the body is not accepted."),
    ("404", "There is no such thing."),
    ("429", "Too many requests. Wait for `Retry-After` seconds."),
    ("default", "Any other error."),
];

pub static DESCRIPTION: LazyLock<openapi::OpenApi> = LazyLock::new(|| {
    let outline = <Outline as utoipa::OpenApi>::openapi();
    let routes = OpenApiRouter::with_openapi(outline).nest(PREFIX, super::routes());
    let mut api = routes.into_openapi();
    for (path, item) in &mut api.paths.paths {
        if let Some(get) = &mut item.get {
            let same = Response::new("It still has the ETag given in `If-None-Match`.");
            get.responses.responses.insert("304".into(), same.into());
        }
        for operation in item.get.iter_mut().chain(&mut item.post) {
            let errors = ERRORS
                .iter()
                .filter(|(status, _)| *status != "404" || path.contains('{'));
            let errors =
                errors.map(|(status, meaning)| (status.to_string(), error(meaning).into()));
            operation.responses.responses.extend(errors);
        }
    }
    api
});

fn error(meaning: &str) -> Response {
    let document = Content::new(Some(Ref::from_schema_name("Problem")));
    ResponseBuilder::new()
        .description(meaning)
        .content(problem::MEDIA_TYPE, document)
        .build()
}

/// Read this description
#[utoipa::path(get, path = "/openapi.json", tag = "About",
    responses((status = OK, description = "OpenAPI 3.1.", body = Object)))]
pub async fn get_description(site: Site, _: Params<Nothing>) -> Json<openapi::OpenApi> {
    let mut api = DESCRIPTION.clone();
    api.servers = Some(vec![Server::new(site.url)]);
    Json(api)
}
