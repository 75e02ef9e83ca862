//! How a bird looks in each phase of its flight: where exactly, at what tilt, with which wing.

use macroquad::prelude::{Vec2, vec2};
use wingbeat_shared::{
    Course, Phase,
    rules::{Control, Crash},
};

use super::{GROUND_Y, px};
use crate::{gfx::Wing, netplay::Pose};

/// The share of a stun that a bird spends where it crashed, before it is carried back.
const DAZED: f32 = 0.35;

pub struct Figure {
    pub at: Vec2,
    pub angle: f32,
    pub wing: Wing,
    /// It is being carried back to its last gate, or waits there.
    pub in_bubble: bool,
}

impl Figure {
    pub fn of(course: &Course, pose: &Pose) -> Self {
        let (flight, time) = (&pose.flight, pose.time as f32);
        let at = vec2(pose.x, pose.y);
        let since_end = (pose.time - f64::from(flight.tick.0)) as f32;
        let beat = |ticks: f32| {
            [Wing::Down, Wing::Level, Wing::Up, Wing::Level][(ticks / 4.0) as usize % 4]
        };
        let figure = |at, angle, wing| Self {
            at,
            angle,
            wing,
            in_bubble: false,
        };
        match flight.phase {
            Phase::Gliding => figure(
                at,
                0.0,
                if time > 0.0 {
                    beat(time * 0.7)
                } else {
                    Wing::Level
                },
            ),
            Phase::Flying => {
                let since_flap = pose
                    .last_flap
                    .map_or(f32::MAX, |flap| (pose.time - f64::from(flap.0)) as f32);
                let fall = px(flight.fall) + px(course.rules.bird.gravity) * since_end.min(1.0);
                let wing = if course.rules.twists.control == Control::Hold {
                    if flight.held {
                        beat(time * 1.4)
                    } else {
                        Wing::Level
                    }
                } else if since_flap < 24.0 {
                    beat(since_flap.max(0.0))
                } else {
                    Wing::Up
                };
                figure(at, (fall * 0.11).clamp(-0.42, 0.95), wing)
            }
            Phase::Perched { wakes, x, y } => {
                let Crash::Setback { stun } = course.rules.crash else {
                    return figure(at, 0.0, Wing::Level);
                };
                let done = 1.0 - (wakes.0 as f32 - time) / stun as f32;
                let crash = vec2(px(x), px(y));
                if done < DAZED {
                    return figure(crash - vec2(done * 20.0, 0.0), -done * 2.0, Wing::Crashed);
                }
                let way = ((done - DAZED) / (1.0 - DAZED)).min(1.0);
                let from = crash - vec2(DAZED * 20.0, 0.0);
                let at = from.lerp(at, way * way * (3.0 - 2.0 * way));
                let wing = if way < 1.0 {
                    Wing::Crashed
                } else {
                    beat(time * 0.6)
                };
                Self {
                    at,
                    angle: -DAZED * 2.0 * (1.0 - way),
                    wing,
                    in_bubble: true,
                }
            }
            Phase::Crashed => {
                let y = (at.y - 2.5 * since_end + 0.16 * since_end * since_end).min(GROUND_Y - 9.0);
                let x = at.x - 14.0 * (1.0 - (-since_end / 10.0).exp());
                figure(
                    vec2(x, y),
                    -(since_end * 0.12).min(std::f32::consts::PI),
                    Wing::Crashed,
                )
            }
            Phase::Finished { ms } => {
                // Each comes to rest at a place of its own, so that finishers do not hide each other.
                let settled = 1.0 - (-since_end / 40.0).exp();
                let rest = vec2(
                    at.x + 90.0 + (ms % 61) as f32,
                    130.0 + (ms % 149) as f32 + (time / 14.0).sin() * 5.0,
                );
                figure(at.lerp(rest, settled), 0.0, beat(time))
            }
        }
    }
}

/// A bird's boost, as a share of the most that there is.
pub fn rush(course: &Course, pose: &Pose) -> f32 {
    pose.flight.boost as f32 / course.rules.top_boost().max(1) as f32
}
