//! The headers that keep a browser from running or showing anything foreign.

use axum::{
    http::{HeaderValue, header},
    response::Response,
};

/// They mean nothing on other files, where they would only add to the game's download.
const FOR_PAGES: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; \
         base-uri 'self'; form-action 'self'; frame-ancestors 'none'",
    ),
    (
        "permissions-policy",
        "camera=(), geolocation=(), microphone=()",
    ),
    // A page's address can hold a room's code.
    ("referrer-policy", "no-referrer"),
    ("x-frame-options", "DENY"),
];

pub async fn protect(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    let kind = headers.get(header::CONTENT_TYPE);
    if kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html")) {
        for (name, value) in FOR_PAGES {
            headers.insert(name, HeaderValue::from_static(value));
        }
    }
    response
}
