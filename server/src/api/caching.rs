//! ETags. Each is a hash of the answer, so it is right whoever has written to the database.

use axum::{
    body::{Body, HttpBody, to_bytes},
    extract::Request,
    http::{HeaderMap, StatusCode},
    middleware::Next,
    response::{IntoResponse, Response},
};
use headers::{CacheControl, ETag, HeaderMapExt, IfNoneMatch};
use sha2::{Digest, Sha256};

/// Marks a response with its hash, and says whether the asker has it already. Browsers are told to
/// ask each time. The tag is weak, because it stands for every encoding.
pub fn is_fresh(request: &HeaderMap, response: &mut HeaderMap, hash: &[u8]) -> bool {
    let tag = format!(r#"W/"{}""#, hex::encode(&hash[..8]));
    let tag: ETag = tag.parse().expect("hexadecimal digits make a tag");
    let known = request.typed_get::<IfNoneMatch>();
    let is_fresh = known.is_some_and(|known| !known.precondition_passes(&tag));
    response.typed_insert(tag);
    response.typed_insert(CacheControl::new().with_no_cache());
    is_fresh
}

pub async fn tag(request: Request, next: Next) -> Response {
    let asked = request.headers().clone();
    let response = next.run(request).await;
    let is_stream = response.body().size_hint().exact().is_none();
    if response.status() != StatusCode::OK || is_stream {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let Ok(body) = to_bytes(body, usize::MAX).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    if is_fresh(&asked, &mut head.headers, &Sha256::digest(&body)) {
        head.status = StatusCode::NOT_MODIFIED;
        return Response::from_parts(head, Body::empty());
    }
    Response::from_parts(head, body.into())
}
