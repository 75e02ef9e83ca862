//! Shapes and stamps, in the units of the world or of the menus, on whole device pixels.

use macroquad::prelude::{Color, Rect, Vec2, Vertex, WHITE, vec2};

use super::{
    Art, Palette, Picture,
    atlas::{Atlas, Key, Sprite},
    gpu::Gpu,
};

/// Draws text that the game's own lettering lacks: the text, its size in pixels and its colour.
pub type SystemText = Box<dyn FnMut(&str, f32, Color) -> Picture>;

pub struct Canvas {
    pub(super) atlas: Atlas,
    pub(super) system_text: SystemText,
    gpu: Gpu,
    quads: Vec<[Vertex; 4]>,
    screen: Vec2,
    white: Rect,
}

impl Canvas {
    pub fn new(screen: Vec2, system_text: SystemText) -> Result<Self, macroquad::Error> {
        let (atlas, gpu) = (Atlas::new(screen), Gpu::new()?);
        Ok(Self {
            atlas,
            system_text,
            gpu,
            quads: Vec::new(),
            screen,
            white: Rect::default(),
        })
    }

    /// Shows what `draw` draws on a screen of this many device pixels.
    pub fn frame(&mut self, screen: Vec2, draw: impl FnOnce(&mut Self)) {
        self.screen = screen;
        self.quads.clear();
        self.atlas.begin_frame(screen);
        let block = || Picture {
            width: 4,
            height: 4,
            pixels: vec![[255; 4]; 16],
            ..Picture::default()
        };
        let middle = self
            .atlas
            .sprite(Key::White, block)
            .map(|sprite| sprite.uv.center())
            .unwrap_or_default();
        self.white = Rect::new(middle.x, middle.y, 0.0, 0.0);
        draw(self);
        self.gpu.draw(screen, &self.atlas.texture, &self.quads);
    }

    /// A pen whose unit is `scale` device pixels, with its origin at the device pixel `origin`.
    pub fn pen(&mut self, palette: &'static Palette, scale: f32, origin: Vec2) -> Pen<'_> {
        Pen {
            canvas: self,
            palette,
            scale,
            origin: origin.round(),
        }
    }

    fn quad(&mut self, corners: [Vec2; 4], uv: Rect, [top, bottom]: [Color; 2]) {
        let (low, high) = corners
            .iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), at| {
                (low.min(*at), high.max(*at))
            });
        if high.cmpgt(Vec2::ZERO).all() && low.cmplt(self.screen).all() {
            let (uvs, colours) = (corners_of(uv), [top, top, bottom, bottom]);
            self.quads.push(std::array::from_fn(|n| {
                Vertex::new2(corners[n].extend(0.0), uvs[n], colours[n])
            }));
        }
    }
}

/// How to place a piece of art.
#[derive(Debug, Clone, Copy)]
pub struct Stamp {
    pub at: Vec2,
    /// The size at which it is rasterised. Each size takes room in the atlas, so animate `zoom`.
    pub size: f32,
    pub zoom: f32,
    pub angle: f32,
    pub tint: Color,
}

impl Stamp {
    pub fn at(at: Vec2) -> Self {
        Self {
            at,
            size: 1.0,
            zoom: 1.0,
            angle: 0.0,
            tint: WHITE,
        }
    }

    pub fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub fn zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    pub fn angle(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }
}

pub struct Pen<'a> {
    pub(super) canvas: &'a mut Canvas,
    pub palette: &'static Palette,
    pub(super) scale: f32,
    origin: Vec2,
}

impl Pen<'_> {
    /// The whole screen, in this pen's units.
    pub fn screen(&self) -> Rect {
        let (corner, size) = (-self.origin / self.scale, self.canvas.screen / self.scale);
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    pub fn rect(&mut self, rect: Rect, colour: Color) {
        self.gradient(rect, [colour; 2]);
    }

    pub fn gradient(&mut self, rect: Rect, colours: [Color; 2]) {
        self.canvas
            .quad(corners_of(self.pixels(rect)), self.canvas.white, colours);
    }

    /// A rectangle with round corners, unless the theme is a console's.
    pub fn round(&mut self, rect: Rect, radius: f32, colour: Color) {
        let whole = self.pixels(rect);
        let radius = (radius * self.scale)
            .min(whole.w.min(whole.h) / 2.0)
            .floor();
        let disc = (radius >= 1.0 && !self.palette.console).then(|| self.sprite(Art::Disc, radius));
        let Some(disc) = disc.flatten() else {
            return self.rect(rect, colour);
        };
        // Nine slices: the disc's quarters, stretched apart from its centre.
        let per_pixel = disc.uv.w / disc.bounds.w;
        let centre = disc.uv.point() - disc.bounds.point() * per_pixel;
        let cuts =
            |from: f32, length: f32| [from, from + radius, from + length - radius, from + length];
        let uv_cuts = |centre: f32| {
            [
                centre - radius * per_pixel,
                centre,
                centre,
                centre + radius * per_pixel,
            ]
        };
        let slice = |xs: [f32; 4], ys: [f32; 4], n: usize| {
            let (x, y) = (n % 3, n / 3);
            Rect::new(xs[x], ys[y], xs[x + 1] - xs[x], ys[y + 1] - ys[y])
        };
        for n in 0..9 {
            let uv = match n {
                0 | 2 | 6 | 8 => slice(uv_cuts(centre.x), uv_cuts(centre.y), n),
                _ => self.canvas.white,
            };
            let part = slice(cuts(whole.x, whole.w), cuts(whole.y, whole.h), n);
            self.canvas.quad(corners_of(part), uv, [colour; 2]);
        }
    }

    /// A round rectangle with a line of the theme's around it.
    pub fn card(&mut self, rect: Rect, radius: f32, line: f32, colour: Color) {
        // A whole number of pixels, so that all four sides are alike.
        let line = (line * self.scale).round().max(1.0) / self.scale;
        self.round(rect, radius, self.palette.line);
        let inside = Rect::new(
            rect.x + line,
            rect.y + line,
            rect.w - 2.0 * line,
            rect.h - 2.0 * line,
        );
        self.round(inside, radius - line, colour);
    }

    pub fn stamp(&mut self, art: Art, stamp: Stamp) {
        if let Some(sprite) = self.sprite(art, stamp.size * self.scale) {
            self.place(sprite, self.device(stamp.at), stamp);
        }
    }

    pub(super) fn device(&self, at: Vec2) -> Vec2 {
        at * self.scale + self.origin
    }

    pub(super) fn sprite(&mut self, art: Art, scale: f32) -> Option<Sprite> {
        self.canvas
            .atlas
            .sprite(Key::Art(art, scale.to_bits()), || {
                art.drawing().rasterise(scale)
            })
    }

    pub(super) fn place(&mut self, sprite: Sprite, device: Vec2, stamp: Stamp) {
        let turn = Vec2::from_angle(stamp.angle) * stamp.zoom;
        let corners = corners_of(sprite.bounds).map(|corner| device + turn.rotate(corner));
        self.canvas.quad(corners, sprite.uv, [stamp.tint; 2]);
    }

    /// Rounded before the origin is added, so that a shape keeps its size as it scrolls.
    fn pixels(&self, rect: Rect) -> Rect {
        let [from, to] =
            [rect.point(), rect.point() + rect.size()].map(|at| (at * self.scale).round());
        Rect::new(
            from.x + self.origin.x,
            from.y + self.origin.y,
            to.x - from.x,
            to.y - from.y,
        )
    }
}

fn corners_of(rect: Rect) -> [Vec2; 4] {
    let (left, right, top, bottom) = (rect.left(), rect.right(), rect.top(), rect.bottom());
    [
        vec2(left, top),
        vec2(right, top),
        vec2(right, bottom),
        vec2(left, bottom),
    ]
}
