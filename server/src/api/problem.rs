//! Every HTTP error, as an RFC 9457 problem document.

use axum::{
    Json,
    body::to_bytes,
    extract::rejection::BytesRejection,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;
use wingbeat_shared::wire::Refusal;

use crate::limits;

pub const MEDIA_TYPE: &str = "application/problem+json";

#[derive(Debug, Clone)]
pub struct Problem {
    pub status: StatusCode,
    pub detail: String,
    parameter: Option<String>,
}

/// An error, as in RFC 9457.
#[derive(Serialize, ToSchema)]
#[schema(as = Problem)]
pub struct Document<'a> {
    /// Always `about:blank`: the status says what kind of error it is.
    r#type: &'a str,
    title: &'a str,
    status: u16,
    /// What is wrong, and what would be accepted.
    detail: &'a str,
    /// The parameter at fault, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    parameter: Option<&'a str>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl ToString) -> Self {
        Self {
            status,
            detail: detail.to_string(),
            parameter: None,
        }
    }

    /// Names the parameter that is at fault.
    pub fn about(mut self, parameter: impl Into<String>) -> Self {
        self.parameter = Some(parameter.into());
        self
    }

    pub fn bad_request(detail: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn not_found(detail: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    pub fn wrong_method() -> Self {
        Self::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "The Allow header lists this address's methods.",
        )
    }

    pub fn timed_out() -> Self {
        let detail = format!("A request must be complete within {:?}.", limits::BODY_TIME);
        Self::new(StatusCode::REQUEST_TIMEOUT, detail)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let document = Document {
            r#type: "about:blank",
            title: self.status.canonical_reason().unwrap_or_default(),
            status: self.status.as_u16(),
            detail: &self.detail,
            parameter: self.parameter.as_deref(),
        };
        let kind = [(header::CONTENT_TYPE, MEDIA_TYPE)];
        let mut response = (self.status, kind, Json(document)).into_response();
        if matches!(
            self.status,
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE
        ) {
            // Each limit on HTTP requests lets another through within a second.
            response
                .headers_mut()
                .insert(header::RETRY_AFTER, HeaderValue::from(1));
        }
        // So that it can be shown to a person as a page instead.
        response.extensions_mut().insert(self);
        response
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        crate::telemetry::refused(refusal);
        match refusal {
            Refusal::ServerFull | Refusal::Unavailable => {
                Self::new(StatusCode::SERVICE_UNAVAILABLE, refusal)
            }
            _ => Self::new(StatusCode::TOO_MANY_REQUESTS, refusal),
        }
    }
}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        tracing::warn!(%error, "the database failed a request");
        Refusal::Unavailable.into()
    }
}

impl From<BytesRejection> for Problem {
    fn from(rejection: BytesRejection) -> Self {
        let detail = format!(
            "The body must be whole, and at most {} bytes.",
            limits::BODY_BYTES
        );
        Self::new(rejection.status(), detail)
    }
}

/// Turns the framework's own errors, which are plain text, into problem documents.
pub async fn from_framework(response: Response) -> Response {
    let status = response.status();
    let is_error = status.is_client_error() || status.is_server_error();
    if !is_error || response.extensions().get::<Problem>().is_some() {
        return response;
    }
    let text = to_bytes(response.into_body(), limits::BODY_BYTES).await;
    Problem::new(status, String::from_utf8_lossy(&text.unwrap_or_default())).into_response()
}
