//! Setting text. The game's own lettering covers its own words; a name with any other character is
//! drawn whole by the system, which can shape every script.

use macroquad::prelude::{Color, Rect, Vec2, WHITE, vec2};

use super::{
    Art, Pen, Stamp,
    atlas::{Key, Sprite},
    fade,
    font::{self, EM},
};

/// A line that is too long shrinks through these, and is then cut short.
const SHRINK: [f32; 4] = [1.0, 0.9, 0.8, 0.7];
const LINE_HEIGHT: f32 = 1.28;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Debug, Clone, Copy)]
pub struct Lettering {
    pub size: f32,
    pub colour: Color,
    pub align: Align,
    /// A dark edge, for text that stands on the sky.
    pub edged: bool,
}

impl Pen<'_> {
    pub fn text_width(&mut self, text: &str, lettering: Lettering) -> f32 {
        match self.ems(text) {
            Some(ems) => ems * lettering.size,
            None => self
                .system_sprite(text, lettering)
                .map_or(0.0, |sprite| sprite.bounds.w / self.scale),
        }
    }

    /// One line, in the middle of the rectangle's height and no wider than it.
    pub fn text(&mut self, text: &str, rect: Rect, lettering: Lettering) {
        let Some(ems) = self.ems(text) else {
            return self.system_line(text, rect, lettering);
        };
        let sizes = SHRINK.map(|share| share * lettering.size);
        if let Some(size) = sizes.into_iter().find(|size| ems * size <= rect.w + 0.01) {
            return self.own_line(text, rect, Lettering { size, ..lettering });
        }
        let [.., size] = sizes;
        let cuts = text
            .char_indices()
            .rev()
            .map(|(end, _)| format!("{}...", text[..end].trim_end()));
        let fits = cuts
            .into_iter()
            .find(|cut| self.ems(cut).is_some_and(|ems| ems * size <= rect.w));
        self.own_line(
            &fits.unwrap_or_default(),
            rect,
            Lettering { size, ..lettering },
        );
    }

    /// As many lines as it takes, in the middle of the rectangle's height.
    pub fn paragraph(&mut self, text: &str, rect: Rect, lettering: Lettering) {
        let mut set = (lettering.size, Vec::new());
        for size in SHRINK.map(|share| share * lettering.size) {
            set = (size, self.wrap(text, rect.w / size));
            if set.1.len() as f32 * size * LINE_HEIGHT <= rect.h + size * (LINE_HEIGHT - 1.0) {
                break;
            }
        }
        let (size, lines) = set;
        let step = size * LINE_HEIGHT;
        let mut row = Rect {
            y: rect.center().y - step * lines.len() as f32 / 2.0,
            h: step,
            ..rect
        };
        for line in lines {
            self.text(&line, row, Lettering { size, ..lettering });
            row.y += step;
        }
    }

    fn wrap(&self, text: &str, ems: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            let longer = lines.last().map(|line| format!("{line} {word}"));
            match longer.filter(|longer| self.ems(longer).is_some_and(|width| width <= ems)) {
                Some(longer) => *lines.last_mut().expect("it was made longer") = longer,
                None => lines.push(word.into()),
            }
        }
        lines
    }

    fn ems(&self, text: &str) -> Option<f32> {
        text.chars()
            .map(|c| font::advance(c, self.palette.console))
            .sum()
    }

    fn own_line(&mut self, text: &str, rect: Rect, lettering: Lettering) {
        let console = self.palette.console;
        let pixels = lettering.size * self.scale;
        let start = self.start(
            rect,
            self.ems(text).unwrap_or(0.0) * lettering.size,
            lettering.align,
        );
        let edge = lettering
            .edged
            .then(|| (true, fade(self.palette.dark, lettering.colour.a.powi(2))));
        for (edge, colour) in edge.into_iter().chain([(false, lettering.colour)]) {
            let mut at = start;
            for c in text.chars() {
                if c != ' '
                    && let Some(sprite) = self.sprite(Art::Letter { c, console, edge }, pixels / EM)
                {
                    self.place(sprite, at.round(), Stamp::at(at).tint(colour));
                }
                at.x += font::advance(c, console).unwrap_or(0.0) * pixels;
            }
        }
    }

    fn system_line(&mut self, text: &str, rect: Rect, lettering: Lettering) {
        let width = self.text_width(text, lettering);
        let share = SHRINK
            .into_iter()
            .find(|share| width * share <= rect.w + 0.01);
        let size = lettering.size * share.unwrap_or(SHRINK[SHRINK.len() - 1]);
        let Some(mut sprite) = self.system_sprite(text, Lettering { size, ..lettering }) else {
            return;
        };
        let kept = (rect.w * self.scale / sprite.bounds.w).min(1.0);
        sprite.bounds.w *= kept;
        sprite.uv.w *= kept;
        let at = self.start(rect, sprite.bounds.w / self.scale, lettering.align);
        let opacity = lettering.colour.a;
        if lettering.edged {
            for turn in 0..8u8 {
                let aside = Vec2::from_angle(f32::from(turn) * std::f32::consts::FRAC_PI_4)
                    * size
                    * self.scale
                    / 12.0;
                self.place(
                    sprite,
                    at + aside,
                    Stamp::at(at).tint(fade(self.palette.dark, opacity.powi(3))),
                );
            }
        }
        self.place(sprite, at, Stamp::at(at).tint(fade(WHITE, opacity)));
    }

    /// The colour is in the picture, not in a tint, so that emoji keep their own.
    fn system_sprite(&mut self, text: &str, lettering: Lettering) -> Option<Sprite> {
        let (pixels, colour) = (
            (lettering.size * self.scale).round(),
            lettering.colour.with_alpha(1.0),
        );
        let key = Key::Text(text.into(), pixels as u32, colour.into());
        let draw = &mut self.canvas.system_text;
        self.canvas.atlas.sprite(key, || draw(text, pixels, colour))
    }

    /// The device pixel at the left of a line, halfway up.
    fn start(&self, rect: Rect, width: f32, align: Align) -> Vec2 {
        let x = match align {
            Align::Left => rect.x,
            Align::Centre => rect.center().x - width / 2.0,
            Align::Right => rect.right() - width,
        };
        self.device(vec2(x, rect.center().y)).round()
    }
}
