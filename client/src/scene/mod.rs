//! The world behind the menus and the race's signs: where the camera is, and what is in the air.

mod backdrop;
mod birds;
mod console;
mod course;
mod effects;
mod figure;

use macroquad::prelude::{Rect, Vec2, WHITE, vec2};
use wingbeat_shared::{Millis, PX, Seed, race::Seat, units::GROUND, wire::RaceNumber};

pub use self::console::bird as console_bird;
use self::{effects::Effects, figure::Figure};
use crate::{
    gfx::{Canvas, Palette, Pen, fade},
    netplay::RaceView,
    sound::Cue,
};

/// The least of the world that any window shows, in its pixels. With the bird near the left edge,
/// that is the next gate and most of the way to the one after.
const LEAST_VIEW: Vec2 = vec2(330.0, 452.0);
const GROUND_Y: f32 = (GROUND / PX) as f32;
/// Behind the menus the land goes by at this many pixels a second.
const STROLL: f32 = 36.0;

#[derive(Default)]
pub struct Scene {
    /// The x that the camera looks at.
    focus: f32,
    /// What is left of the glide from the last bird that it followed to this one.
    glide: f32,
    /// The followed bird's share of the top boost, smoothed.
    rush: f32,
    followed: Option<((RaceNumber, Millis, Seed), Seat)>,
    /// Seconds, for things that move by themselves.
    clock: f32,
    effects: Effects,
    /// No shake, flash or speed lines.
    calm: bool,
    /// An upright screen has all its spare height above the course, where a menu lies.
    pub low: bool,
}

/// A race, and the bird in it that the camera follows.
pub type Subject<'a> = (&'a RaceView, Seat);

impl Scene {
    /// Moves on by `dt` seconds, and returns what is to be heard.
    pub fn update(&mut self, subject: Option<Subject>, dt: f32, calm: bool) -> Vec<Cue> {
        self.calm = calm;
        self.clock += dt;
        self.effects.age(dt);
        let Some((race, seat)) = subject else {
            self.focus += if calm { 0.0 } else { STROLL * dt };
            (self.followed, self.rush) = (None, 0.0);
            return Vec::new();
        };
        let pose = &race.birds[seat.index()].pose;
        let x = Figure::of(&race.course, pose).at.x;
        match self.followed.replace((race.key(), seat)) {
            Some((key, before)) if key == race.key() => {
                if before != seat && !calm {
                    self.glide = (self.focus - x).clamp(-600.0, 600.0);
                }
            }
            _ => (self.glide, self.effects) = (0.0, Effects::default()),
        }
        self.glide *= (-6.0 * dt).exp();
        self.focus = x + self.glide;
        let boost = if pose.flight.is_over() {
            0.0
        } else {
            figure::rush(&race.course, pose)
        };
        self.rush += (boost - self.rush) * (1.0 - (-4.0 * dt).exp());
        self.effects.watch(race, seat)
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas,
        screen: Vec2,
        palette: &'static Palette,
        subject: Option<Subject>,
    ) {
        let scale = (screen / LEAST_VIEW).min_element();
        let view = screen / scale;
        // With boost the bird pulls ahead of the camera, where the window has room for that.
        let lead = (view.x * 0.28 - 28.0).min(240.0)
            + self.rush * (view.x - LEAST_VIEW.x).min(200.0) * 0.2;
        let shake = if self.calm {
            Vec2::ZERO
        } else {
            self.effects.shake(self.clock)
        };
        let corner = vec2(
            self.focus - lead,
            (LEAST_VIEW.y - view.y) * if self.low { 1.0 } else { 0.6 },
        ) + shake;
        let mut stage = Stage {
            canvas,
            palette,
            scale,
            corner,
            clock: self.clock,
        };

        if palette.console {
            console::backdrop(&mut stage);
        } else {
            backdrop::draw(&mut stage);
        }
        let pen = &mut stage.layer(1.0);
        if let Some((race, followed)) = subject {
            course::behind(pen, race, followed, self.clock);
        }
        if palette.console {
            console::ground(pen);
        } else {
            backdrop::ground(pen);
        }
        let Some((race, followed)) = subject else {
            return;
        };
        if !self.calm {
            effects::speed_lines(pen, self.rush, self.clock);
        }
        birds::draw(pen, race, followed, self.clock);
        course::in_front(pen, race, followed);
        self.effects.draw(pen);
        if !self.calm && self.effects.flash() > 0.0 {
            pen.rect(pen.screen(), fade(WHITE, self.effects.flash()));
        }
    }
}

/// The camera, for layers that scroll at their own speeds.
struct Stage<'a> {
    canvas: &'a mut Canvas,
    palette: &'static Palette,
    scale: f32,
    /// The world's point at the top left of the screen.
    corner: Vec2,
    clock: f32,
}

impl Stage<'_> {
    /// A pen for a layer that moves at `pace` times the speed of the course.
    fn layer(&mut self, pace: f32) -> Pen<'_> {
        self.drifting(pace, 0.0)
    }

    /// The same, for a layer that the wind also moves by `wind` pixels a second.
    fn drifting(&mut self, pace: f32, wind: f32) -> Pen<'_> {
        let corner = vec2(self.corner.x * pace + self.clock * wind, self.corner.y);
        self.canvas
            .pen(self.palette, self.scale, -corner * self.scale)
    }
}

/// The slots of `width` that can show in `view`: each one's left edge, and random numbers of its own.
fn slots(view: Rect, width: f32, salt: u64) -> impl Iterator<Item = (f32, Dice)> {
    let (first, last) = (
        (view.left() / width).floor() as i64 - 1,
        (view.right() / width) as i64 + 1,
    );
    (first..=last).map(move |slot| (slot as f32 * width, Dice::new(slot as u64 ^ salt << 40)))
}

struct Dice(wingbeat_shared::rng::Rng);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(wingbeat_shared::rng::Rng::new(seed))
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.between(0, 9999) as f32 / 10_000.0
    }

    fn chance(&mut self, share: f32) -> bool {
        self.between(0.0, 1.0) < share
    }
}

impl Default for Dice {
    fn default() -> Self {
        Self::new(0)
    }
}

/// A length of the simulation, in pixels.
fn px(length: i32) -> f32 {
    (f64::from(length) / f64::from(PX)) as f32
}
