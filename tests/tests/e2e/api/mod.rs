//! The HTTP API and the pages.

mod boards;
mod errors;
mod events;
mod http;
mod live;
mod manual;
mod naive;
mod pages;
mod players;
mod support;
mod tools;
