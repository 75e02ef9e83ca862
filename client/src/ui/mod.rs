//! Menus. A screen describes itself as a [`Page`]; [`Controls`] turns presses on it into intents, by
//! keyboard, mouse or touch; [`draw`] paints it.

mod controls;
mod draw;
mod input;
mod layout;
mod page;

pub use self::{
    controls::Controls,
    draw::draw,
    input::{Input, Inputs, Key},
    layout::{Cut, Frame},
    page::{Button, Field, Kind, Look, Page, Text, Tone},
};
