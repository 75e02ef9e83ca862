//! The Wingbeat game. [`netplay`] is pure, and is also what the tests and the swarm play with.

pub mod netplay;
#[cfg(not(target_arch = "wasm32"))]
pub mod socket;
