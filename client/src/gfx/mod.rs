//! Drawing. All art is vector shapes, rasterised at the screen's own density into one atlas, so a
//! frame is a single batch of textured quads.

mod art;
mod atlas;
mod font;
mod gpu;
mod pen;
mod plumage;
mod text;
mod theme;
mod vector;

pub use self::{
    art::{Art, Icon},
    pen::{Canvas, Pen, Stamp, SystemText},
    plumage::{Wing, plumage},
    text::{Align, Lettering},
    theme::{Palette, Theme, fade, medal},
    vector::Picture,
};
