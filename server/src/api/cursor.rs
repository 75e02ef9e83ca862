//! Cursors: a place in a list, with a checksum over it and over what the list is of. They hold
//! nothing secret, so they outlive a restart and work on any node.

use axum::http::{HeaderMap, Uri, header};
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};
use url::form_urlencoded;
use wingbeat_shared::wire::codec;

use super::Problem;

const CHECK_BYTES: usize = 4;
/// nginx fails a response whose headers pass 4 KiB, as links with a long list of players would.
const LINK_BYTES: usize = 3000;

pub fn seal(list: &impl Serialize, place: &impl Serialize) -> String {
    let place = codec::encode(place);
    hex::encode([&check(list, &place), place.as_slice()].concat())
}

pub fn open<T: DeserializeOwned>(
    list: &impl Serialize,
    cursor: Option<&str>,
) -> Result<Option<T>, Problem> {
    let open = |cursor| {
        let bytes = hex::decode(cursor).ok()?;
        let (sum, place) = bytes.split_first_chunk()?;
        (*sum == check(list, place)).then(|| codec::decode(place).ok())?
    };
    cursor.map(|it| open(it).ok_or_else(unfit)).transpose()
}

pub fn unfit() -> Problem {
    Problem::bad_request(
        "cursor is damaged, or is from another list. It takes the `next` or `prev` of an earlier \
         answer, beside that request's other parameters.",
    )
    .about("cursor")
}

fn check(list: &impl Serialize, place: &[u8]) -> [u8; CHECK_BYTES] {
    let hash = Sha256::digest([&codec::encode(list), place].concat());
    std::array::from_fn(|index| hash[index])
}

/// A relative link to the same request at another cursor.
pub fn link(request: &Uri, cursor: &str) -> String {
    let asked = form_urlencoded::parse(request.query().unwrap_or_default().as_bytes());
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(asked.filter(|(name, _)| name != "cursor"))
        .append_pair("cursor", cursor)
        .finish();
    format!("?{query}")
}

/// A `Link` header, which is how a reader of CSV finds the other pages.
pub fn links(request: &Uri, next: Option<&str>, prev: Option<&str>) -> HeaderMap {
    let links: Vec<_> = [("next", next), ("prev", prev)]
        .into_iter()
        .filter_map(|(way, cursor)| Some(format!(r#"<{}>; rel="{way}""#, link(request, cursor?))))
        .collect();
    let links = links.join(", ");
    let fits = (1..=LINK_BYTES).contains(&links.len());
    let value = links.parse().ok().filter(|_| fits);
    value.map(|it| (header::LINK, it)).into_iter().collect()
}
