//! The Wingbeat game, for the desktop and the browser. [`netplay`] is pure, and is also what the
//! tests and the swarm play with.

pub mod app;
mod game;
mod gfx;
pub mod netplay;
pub mod platform;
mod scene;
mod screens;
#[cfg(not(target_arch = "wasm32"))]
pub mod socket;
mod sound;
mod ui;
