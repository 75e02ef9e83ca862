//! Cheats, limits and a database that will not answer. What is slow, or needs Linux, is in `ordeals`.

mod cheats;
mod floods;
mod limits;
mod players;
pub mod raw;
mod saving;
pub mod scene;
