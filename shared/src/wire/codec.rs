//! MessagePack with named fields, so that a reader can skip those that it does not know.

use std::io::Cursor;

use serde::{Serialize, de::DeserializeOwned};

/// Deeper than any of our values, and far shallower than any stack.
const MAX_DEPTH: usize = 16;

#[derive(Debug, thiserror::Error)]
pub enum Malformed {
    /// The cause can quote the sender's text, so it is escaped.
    #[error("{}", .0.to_string().escape_debug())]
    Value(#[from] rmp_serde::decode::Error),
    #[error("more bytes follow the value")]
    TrailingBytes,
    #[error("a list of flaps is not pairs of a seat and a tick")]
    Flaps,
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("our own types serialise, and a Vec takes any bytes")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    let mut reader = rmp_serde::Deserializer::new(Cursor::new(bytes));
    reader.set_max_depth(MAX_DEPTH);
    let value = T::deserialize(&mut reader)?;
    if reader.position() < bytes.len() as u64 {
        return Err(Malformed::TrailingBytes);
    }
    Ok(value)
}
