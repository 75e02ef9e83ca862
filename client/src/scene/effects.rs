//! What marks the moments of a flight: feathers, sparks, a word of praise, a shake, and sounds.

use macroquad::prelude::{Color, Rect, Vec2, WHITE, vec2};
use wingbeat_shared::{Flight, Phase, race::Seat, rules::Rings};

use super::{Dice, Figure, GROUND_Y, console, px, slots};
use crate::{
    gfx::{Align, Art, Lettering, Pen, Stamp, fade, plumage},
    netplay::RaceView,
    sound::Cue,
};

const MOST_PARTICLES: usize = 400;
const JOLT_SECONDS: f32 = 0.3;
const PRAISE_SECONDS: f32 = 0.8;
/// A bird that jumps on by more ticks than this was not being watched, and makes no fuss.
const MOST_TICKS_A_FRAME: u32 = 30;

#[derive(Default)]
pub struct Effects {
    /// Each bird's flight in the frame before.
    before: Vec<Flight>,
    particles: Vec<Particle>,
    praise: Option<(&'static str, Vec2, f32)>,
    /// Seconds that are left of a crash's shake and flash.
    jolt: f32,
    dice: Dice,
}

struct Particle {
    art: Art,
    at: Vec2,
    speed: Vec2,
    angle: f32,
    spin: f32,
    tint: Color,
    life: f32,
}

impl Effects {
    pub fn age(&mut self, dt: f32) {
        self.jolt = (self.jolt - dt).max(0.0);
        self.praise = self
            .praise
            .map(|(word, at, life)| (word, at, life - dt))
            .filter(|praise| praise.2 > 0.0);
        self.particles.retain_mut(|particle| {
            particle.speed = particle.speed * (-2.5 * dt).exp() + vec2(0.0, 130.0 * dt);
            particle.at += particle.speed * dt;
            particle.angle += particle.spin * dt;
            particle.life -= dt;
            particle.life > 0.0
        });
    }

    /// Notices what has happened to each bird since the last frame.
    pub fn watch(&mut self, race: &RaceView, followed: Seat) -> Vec<Cue> {
        let mut cues = Vec::new();
        let now = race
            .birds
            .iter()
            .map(|bird| bird.pose.flight.clone())
            .collect();
        let before = std::mem::replace(&mut self.before, now);
        for (seat, (bird, before)) in Seat::number(race.birds.iter().zip(before)) {
            let (flight, is_followed) = (&bird.pose.flight, seat == followed);
            if !(1..=MOST_TICKS_A_FRAME).contains(&flight.tick.since(before.tick)) {
                continue;
            }
            let at = Figure::of(&race.course, &bird.pose).at;
            if flight.crashes > before.crashes {
                let tint = plumage(bird.profile.colour).body;
                self.burst(
                    Art::Feather,
                    at,
                    if is_followed { 12 } else { 3 },
                    150.0,
                    &[tint],
                );
                if is_followed {
                    self.jolt = JOLT_SECONDS;
                    cues.push(Cue::Crash);
                }
            } else if is_followed && let Phase::Finished { .. } = flight.phase {
                let colours: Vec<_> = wingbeat_shared::wire::Colour::all()
                    .map(|it| plumage(it).body)
                    .collect();
                self.burst(Art::Sparkle, at + vec2(60.0, 0.0), 70, 420.0, &colours);
                cues.push(Cue::Finish);
            } else if is_followed {
                let ring = before
                    .next
                    .filter(|gate| (before.x() + 1..=flight.x()).contains(&gate.ring_x()));
                match (race.course.rules.rings, ring) {
                    (Some(rings), Some(gate)) => cues.push(self.ring(
                        rings,
                        flight,
                        vec2(px(gate.ring_x()), px(gate.centre)),
                    )),
                    (None, _) if flight.gates > before.gates => cues.push(Cue::Gate),
                    _ => {}
                }
            }
        }
        cues
    }

    pub fn shake(&self, clock: f32) -> Vec2 {
        vec2((clock * 91.0).sin(), (clock * 73.0).cos()) * 5.0 * self.jolt / JOLT_SECONDS
    }

    pub fn flash(&self) -> f32 {
        (self.jolt / JOLT_SECONDS - 0.55).max(0.0)
    }

    pub fn draw(&self, pen: &mut Pen) {
        for particle in &self.particles {
            let tint = fade(particle.tint, particle.life * 3.0);
            match (pen.palette.console, particle.art) {
                (true, Art::Feather) => console::write(pen, particle.at, "~", tint),
                (true, _) => console::write(pen, particle.at, "*", tint),
                (false, art) => {
                    pen.stamp(art, Stamp::at(particle.at).angle(particle.angle).tint(tint))
                }
            }
        }
        if let Some((word, at, life)) = self.praise {
            let age = PRAISE_SECONDS - life;
            let colour = fade(pen.palette.sun, life * 4.0);
            let place = Rect::new(
                at.x - 60.0 + age * 110.0,
                at.y - 74.0 - age * 24.0,
                120.0,
                20.0,
            );
            pen.text(
                word,
                place,
                Lettering {
                    size: 17.0,
                    colour,
                    align: Align::Centre,
                    edged: true,
                },
            );
        }
    }

    fn ring(&mut self, rings: Rings, flight: &Flight, at: Vec2) -> Cue {
        let (word, sparks, cue) = match flight.ring_miss * 6 / rings.reach {
            0 => ("Perfect!", 18, Cue::Perfect),
            1..=2 => ("Faster!", 10, Cue::Ring),
            3..=5 => ("Close", 4, Cue::Ring),
            _ => return Cue::Gate,
        };
        self.burst(
            Art::Sparkle,
            at,
            sparks,
            190.0,
            &[Color::from_hex(0xffd84d), WHITE],
        );
        self.praise = Some((word, at, PRAISE_SECONDS));
        cue
    }

    fn burst(&mut self, art: Art, at: Vec2, count: usize, force: f32, tints: &[Color]) {
        let room = MOST_PARTICLES.saturating_sub(self.particles.len());
        for &tint in tints.iter().cycle().take(count.min(room)) {
            let angle = self.dice.between(0.0, std::f32::consts::TAU);
            let speed = Vec2::from_angle(angle) * force * self.dice.between(0.3, 1.0);
            let (spin, life) = (
                self.dice.between(-7.0, 7.0),
                self.dice.between(0.5, 1.0) * (0.4 + force / 350.0),
            );
            self.particles.push(Particle {
                art,
                at,
                speed,
                angle,
                spin,
                tint,
                life,
            });
        }
    }
}

/// Wind that rushes by, the more the faster the bird is.
pub fn speed_lines(pen: &mut Pen, rush: f32, clock: f32) {
    let (view, shift) = (pen.screen(), clock * 520.0);
    for (x, mut dice) in slots(
        Rect {
            x: view.x + shift,
            ..view
        },
        70.0,
        9,
    ) {
        let line = Rect::new(
            x - shift,
            dice.between(view.y, GROUND_Y - 10.0),
            dice.between(30.0, 70.0),
            1.5,
        );
        let opacity = (rush - dice.between(0.1, 0.8)).min(0.45);
        if opacity > 0.0 {
            pen.rect(line, fade(WHITE, opacity));
        }
    }
}
