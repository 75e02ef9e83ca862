//! Shapes, written as SVG paths, and their rasterising.

use macroquad::color::Color;
use zeno::{Cap, Fill, Join, Mask, Stroke, Style, Transform};

/// Pixels with premultiplied alpha. `left` and `top` place them relative to the art's origin.
#[derive(Debug, Default)]
pub struct Picture {
    pub left: i32,
    pub top: i32,
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 4]>,
}

/// Layers of paint, lowest first.
#[derive(Default)]
pub struct Drawing {
    layers: Vec<(String, Style<'static>, Color)>,
    shift: (f32, f32),
}

impl Drawing {
    pub fn fill(mut self, path: impl Into<String>, colour: Color) -> Self {
        self.layers
            .push((path.into(), Fill::NonZero.into(), colour));
        self
    }

    pub fn stroke(mut self, path: impl Into<String>, width: f32, colour: Color) -> Self {
        let mut stroke = Stroke::new(width);
        stroke.cap(Cap::Round).join(Join::Round);
        self.layers.push((path.into(), stroke.into(), colour));
        self
    }

    /// A filled shape with a line around it.
    pub fn outlined(self, path: &str, colour: Color, width: f32, line: Color) -> Self {
        self.fill(path, colour).stroke(path, width, line)
    }

    pub fn moved(self, x: f32, y: f32) -> Self {
        Self {
            shift: (x, y),
            ..self
        }
    }

    pub fn rasterise(&self, scale: f32) -> Picture {
        let transform =
            Some(Transform::translation(self.shift.0, self.shift.1).then_scale(scale, scale));
        let masks: Vec<_> = (self.layers.iter())
            .map(|(path, style, colour)| {
                (
                    Mask::new(path.as_str())
                        .style(*style)
                        .transform(transform)
                        .render(),
                    colour,
                )
            })
            .collect();
        let places = || masks.iter().map(|((_, place), _)| place);
        let left = places().map(|place| place.left).min().unwrap_or(0);
        let top = places().map(|place| place.top).min().unwrap_or(0);
        let width = places()
            .map(|place| place.left + place.width as i32 - left)
            .max()
            .unwrap_or(0) as usize;
        let height = places()
            .map(|place| place.top + place.height as i32 - top)
            .max()
            .unwrap_or(0) as usize;

        let mut pixels = vec![[0; 4]; width * height];
        for ((mask, place), colour) in &masks {
            let corner = (place.top - top) as usize * width + (place.left - left) as usize;
            for (row, covers) in mask.chunks(place.width.max(1) as usize).enumerate() {
                for (pixel, cover) in pixels[corner + row * width..].iter_mut().zip(covers) {
                    paint(
                        pixel,
                        colour.with_alpha(colour.a * f32::from(*cover) / 255.0),
                    );
                }
            }
        }
        Picture {
            left,
            top,
            width,
            height,
            pixels,
        }
    }
}

/// Lays a colour over a premultiplied pixel.
pub fn paint(pixel: &mut [u8; 4], colour: Color) {
    if colour.a > 0.0 {
        for (under, over) in pixel.iter_mut().zip([colour.r, colour.g, colour.b, 1.0]) {
            *under = (over * colour.a * 255.0 + f32::from(*under) * (1.0 - colour.a) + 0.5) as u8;
        }
    }
}

impl Picture {
    pub fn paint(&mut self, x: i32, y: i32, colour: Color) {
        if (0..self.width as i32).contains(&x) && (0..self.height as i32).contains(&y) {
            paint(
                &mut self.pixels[y as usize * self.width + x as usize],
                colour,
            );
        }
    }

    /// An empty picture whose origin is the middle of its left edge, as for a line of text.
    pub fn for_text(width: usize, height: usize) -> Self {
        let pixels = vec![[0; 4]; width * height];
        Self {
            left: 0,
            top: -(height as i32) / 2,
            width,
            height,
            pixels,
        }
    }
}

pub fn oval(x: f32, y: f32, rx: f32, ry: f32) -> String {
    let (left, right) = (x - rx, x + rx);
    format!("M{left} {y}A{rx} {ry} 0 0 1 {right} {y}A{rx} {ry} 0 0 1 {left} {y}Z")
}

pub fn circle(x: f32, y: f32, radius: f32) -> String {
    oval(x, y, radius, radius)
}
