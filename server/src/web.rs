//! The browser game, embedded in gzip. `scripts/build-web` writes the folder.

use std::{io::Read, sync::Arc};

use axum::{
    Router,
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Response},
    routing::get,
};
use flate2::read::GzDecoder;

use crate::{api::Problem, app::App};

#[derive(rust_embed::Embed)]
#[folder = "web"]
#[include = "*.gz"]
struct Build;

pub fn router() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(async || page("./")))
        .route("/r/{code}", get(async || page("../")))
        .route("/game/{file}", get(file))
}

/// The page finds its files and its socket from `root`, so it also works under a proxy's sub-path.
fn page(root: &str) -> Result<impl IntoResponse + use<>, Problem> {
    let html = unpack(&packed("index.html")?.data);
    let html = String::from_utf8_lossy(&html).replace("{{root}}", root);
    // The address holds the room's code.
    let headers = [
        (header::CACHE_CONTROL, "no-cache"),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    Ok((headers, Html(html)))
}

/// Browsers ask again on every visit and are told "not modified", until a new release says otherwise.
async fn file(Path(name): Path<String>, request: HeaderMap) -> Result<Response, Problem> {
    let file = packed(&name)?;
    let etag = format!(r#"W/"{}""#, hex::encode(&file.metadata.sha256_hash()[..8]));
    let asks = |name, word: &str| {
        request
            .get(name)
            .and_then(|value| value.to_str().ok())
            .is_some_and(|value| value.contains(word))
    };
    let response = if asks(header::IF_NONE_MATCH, &etag) {
        StatusCode::NOT_MODIFIED.into_response()
    } else if asks(header::ACCEPT_ENCODING, "gzip") {
        ([(header::CONTENT_ENCODING, "gzip")], file.data).into_response()
    } else {
        unpack(&file.data).into_response()
    };
    let kind = mime_guess::from_path(&name).first_or_text_plain();
    let headers = [
        (header::CONTENT_TYPE, kind.as_ref()),
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "accept-encoding"),
        (header::ETAG, &etag),
    ];
    Ok((headers, response).into_response())
}

fn packed(name: &str) -> Result<rust_embed::EmbeddedFile, Problem> {
    Build::get(&format!("{name}.gz"))
        .ok_or_else(|| Problem::not_found("The game has no such file."))
}

fn unpack(packed: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    GzDecoder::new(packed)
        .read_to_end(&mut bytes)
        .expect("the embedded build is valid gzip");
    bytes
}
