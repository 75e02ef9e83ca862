//! Reading parameters: forgiving about form, strict about meaning. An error quotes the parameter's
//! own description, so each description says what it accepts.

use std::{fmt::Display, str::FromStr};

use axum::{
    extract::{FromRequestParts, Path},
    http::request::Parts,
};
use jiff::civil::Date;
use serde::{Deserialize, de::DeserializeOwned};
use url::form_urlencoded;
use utoipa::{IntoParams, ToSchema, openapi::path::ParameterIn};
use wingbeat_shared::PlayerId;

use super::Problem;

const DEFAULT_LIMIT: usize = 20;
pub const MAX_LIMIT: usize = 200;
/// How much of a wrong value an error repeats.
const QUOTED_CHARS: usize = 40;
/// The one parameter whose capitals are kept.
const FREE_TEXT: &str = "name";
/// The one parameter that may be repeated.
const LIST: &str = "players";

/// A query string in which every parameter must be known.
pub struct Params<T>(pub T);

/// A page's query string, to which chats and mail programs add parameters of their own.
pub struct Loose<T>(pub T);

#[derive(Deserialize, IntoParams)]
pub struct Nothing {}

impl<T: IntoParams + DeserializeOwned, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Problem> {
        let known: Vec<_> = described::<T>().map(|(name, _)| name).collect();
        if let Some((name, _)) = pairs(request).find(|(name, _)| !known.iter().any(|it| it == name))
        {
            let accepted = match known.join(", ") {
                none if none.is_empty() => "none".into(),
                some => some,
            };
            let name = quoted(&name);
            let detail = format!("There is no parameter {name:?}. This address takes {accepted}.");
            return Err(Problem::bad_request(detail).about(name));
        }
        read(request).map(Self)
    }
}

impl<T: IntoParams + DeserializeOwned, S: Sync> FromRequestParts<S> for Loose<T> {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Problem> {
        read(request).map(Self)
    }
}

fn pairs(request: &Parts) -> form_urlencoded::Parse<'_> {
    form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes())
}

fn described<T: IntoParams>() -> impl Iterator<Item = (String, String)> {
    let all = T::into_params(|| Some(ParameterIn::Query)).into_iter();
    all.map(|it| {
        (
            it.name,
            it.description.unwrap_or_default().replace('\n', " "),
        )
    })
}

fn read<T: IntoParams + DeserializeOwned>(request: &Parts) -> Result<T, Problem> {
    let mut given = Vec::new();
    for (name, accepts) in described::<T>() {
        let mut values: Vec<_> = pairs(request)
            .filter(|(key, value)| *key == name && !value.trim().is_empty())
            .map(|(_, value)| match name.as_str() {
                FREE_TEXT => value.trim().to_owned(),
                _ => value.trim().to_lowercase(),
            })
            .collect();
        values.dedup();
        if values.len() > 1 && name != LIST {
            let detail = format!("{name} is given more than once. {accepts}");
            return Err(Problem::bad_request(detail).about(name));
        }
        if !values.is_empty() {
            given.push((name, values.join(","), accepts));
        }
    }
    let tidy = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(given.iter().map(|(name, value, _)| (name, value)))
        .finish();
    let reader = serde_urlencoded::Deserializer::new(form_urlencoded::parse(tidy.as_bytes()));
    serde_path_to_error::deserialize(reader).map_err(|error| {
        let at_fault = error.path().to_string();
        match given.iter().find(|(name, ..)| *name == at_fault) {
            Some((name, value, accepts)) => {
                let detail = format!("{name} cannot be {:?}. {accepts}", quoted(value));
                Problem::bad_request(detail).about(name)
            }
            None => Problem::bad_request(error),
        }
    })
}

fn quoted(value: &str) -> String {
    value.chars().take(QUOTED_CHARS).collect()
}

/// The id in a path.
pub struct Id<T>(pub T);

impl<T: FromStr<Err: Display>, S: Send + Sync> FromRequestParts<S> for Id<T> {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Self, Problem> {
        let text = Path::<String>::from_request_parts(request, state).await;
        let id = text.map(|Path(text)| text).unwrap_or_default().parse();
        let unknown = |why| Problem::not_found(format!("Nothing has that id: {why}.")).about("id");
        id.map(Self).map_err(unknown)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Json,
    Csv,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "usize")]
pub struct Limit(pub usize);

impl Default for Limit {
    fn default() -> Self {
        Self(DEFAULT_LIMIT)
    }
}

impl TryFrom<usize> for Limit {
    type Error = &'static str;

    fn try_from(count: usize) -> Result<Self, Self::Error> {
        let limit = (1..=MAX_LIMIT).contains(&count).then_some(Self(count));
        limit.ok_or("out of range")
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Day(pub Date);

impl TryFrom<String> for Day {
    type Error = &'static str;

    /// A time of day is refused, since its zone could mean another date in UTC.
    fn try_from(text: String) -> Result<Self, Self::Error> {
        let date = text.parse::<Date>().ok();
        let plain = date.filter(|date| date.year() >= 0 && date.to_string() == text);
        plain.map(Self).ok_or("not a date")
    }
}

/// Sorted, and each once.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Friends(pub Vec<PlayerId>);

impl TryFrom<String> for Friends {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let ids = text.split(',').filter(|id| !id.trim().is_empty());
        let ids: Result<Vec<_>, _> = ids.map(str::parse).collect();
        let mut ids = ids.map_err(|_| "not an id")?;
        ids.sort_unstable();
        ids.dedup();
        let fits = (1..=MAX_LIMIT).contains(&ids.len());
        fits.then_some(Self(ids)).ok_or("too few or too many")
    }
}
