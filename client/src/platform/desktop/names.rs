//! Names in any script, shaped and drawn with the system's fonts.

use std::{cell::LazyCell, thread};

use cosmic_text::{Attrs, Buffer, FontSystem, Metrics, Shaping, SwashCache, Weight};
use macroquad::color::Color;

use crate::gfx::{Picture, SystemText};

pub fn system_text() -> SystemText {
    // Listing the fonts can take a second, so it starts now and is waited for at the first need.
    let listing = thread::spawn(FontSystem::new);
    let mut fonts = LazyCell::new(|| listing.join().ok().filter(|fonts| !fonts.db().is_empty()));
    Box::new(
        move |text, pixels, colour| match LazyCell::force_mut(&mut fonts) {
            Some(fonts) => draw(fonts, text, pixels, colour),
            None => Picture::default(),
        },
    )
}

fn draw(fonts: &mut FontSystem, text: &str, pixels: f32, colour: Color) -> Picture {
    let height = (pixels * 1.6).max(1.0);
    let mut buffer = Buffer::new(fonts, Metrics::new(pixels.max(1.0), height));
    buffer.set_text(
        fonts,
        text,
        &Attrs::new().weight(Weight::BOLD),
        Shaping::Advanced,
        None,
    );
    buffer.shape_until_scroll(fonts, false);
    let width = buffer
        .layout_runs()
        .map(|run| run.line_w)
        .fold(0.0, f32::max);
    let mut picture = Picture::for_text(width.ceil() as usize + 1, height.ceil() as usize);
    let [red, green, blue, _] = colour.into();
    buffer.draw(
        fonts,
        &mut SwashCache::new(),
        cosmic_text::Color::rgb(red, green, blue),
        |x, y, _, _, pixel| {
            picture.paint(x, y, pixel.as_rgba().into());
        },
    );
    picture
}
