//! Sky, clouds, mountains, town, bushes and ground.

use macroquad::prelude::{Rect, vec2};

use super::{GROUND_Y, Stage, slots};
use crate::gfx::{Art, Pen, Stamp, fade};

pub fn draw(stage: &mut Stage) {
    sky(stage);
    clouds(stage, 0.05, 0.7, 0.55);
    let palette = stage.palette;
    let pen = &mut stage.layer(0.08);
    for (x, mut dice) in slots(pen.screen(), 210.0, 1) {
        let at = vec2(
            x + dice.between(0.0, 90.0),
            GROUND_Y + dice.between(1.0, 50.0),
        );
        pen.stamp(
            Art::Mountain,
            Stamp::at(at).size(2.0).zoom(1.8).tint(palette.mountain),
        );
    }
    clouds(stage, 0.14, 1.15, 0.95);
    town(&mut stage.layer(0.22));
    for (pace, colour, rise) in [
        (0.4, palette.bushes[0], 0.0),
        (0.6, palette.bushes[1], 12.0),
    ] {
        let pen = &mut stage.layer(pace);
        for (x, mut dice) in slots(pen.screen(), 52.0, rise as u64) {
            let at = vec2(
                x + dice.between(-8.0, 8.0),
                GROUND_Y + rise + dice.between(1.0, 11.0),
            );
            pen.stamp(Art::Bush, Stamp::at(at).size(1.2).tint(colour));
        }
    }
}

fn sky(stage: &mut Stage) {
    let (palette, clock) = (stage.palette, stage.clock);
    let pen = &mut stage.layer(0.0);
    let view = pen.screen();
    pen.gradient(
        Rect {
            h: GROUND_Y - view.y + 1.0,
            ..view
        },
        palette.sky,
    );
    for (x, mut dice) in slots(view, 11.0, 2).filter(|_| palette.stars) {
        let at = vec2(x, dice.between(view.y, 290.0));
        let twinkle = 0.65 + 0.35 * (clock * dice.between(0.6, 2.4) + x).sin();
        pen.stamp(
            Art::Sparkle,
            Stamp::at(at)
                .size(0.6)
                .zoom(dice.between(0.35, 1.0))
                .tint(fade(palette.orb, twinkle)),
        );
    }
    let orb = Stamp::at(vec2(view.x + view.w * 0.8, view.y * 0.3 + 96.0)).size(26.0);
    for (zoom, opacity) in [(2.1, 0.1), (1.5, 0.16), (1.0, 1.0)] {
        pen.stamp(Art::Disc, orb.zoom(zoom).tint(fade(palette.orb, opacity)));
    }
    for (aside, zoom) in [
        (vec2(-9.0, -7.0), 0.22),
        (vec2(8.0, 4.0), 0.3),
        (vec2(-6.0, 12.0), 0.13),
    ] {
        if palette.stars {
            pen.stamp(
                Art::Disc,
                Stamp {
                    at: orb.at + aside,
                    ..orb
                }
                .zoom(zoom)
                .tint(fade(palette.mountain, 0.16)),
            );
        }
    }
}

fn clouds(stage: &mut Stage, pace: f32, size: f32, opacity: f32) {
    let tint = fade(stage.palette.cloud, opacity);
    let pen = &mut stage.drifting(pace, pace * 40.0);
    let view = pen.screen();
    for (x, mut dice) in slots(view, 190.0 * size, (size * 10.0) as u64) {
        let at = vec2(
            x + dice.between(0.0, 80.0),
            dice.between(view.y + 30.0, 240.0),
        );
        pen.stamp(
            Art::Cloud(dice.chance(0.5)),
            Stamp::at(at).size(size).tint(tint),
        );
    }
}

fn town(pen: &mut Pen) {
    let palette = pen.palette;
    for (x, mut dice) in slots(pen.screen(), 34.0, 3) {
        let columns = dice.between(2.0, 5.0).floor();
        let (width, height) = (columns * 8.0 + 6.0, dice.between(42.0, 112.0));
        let top = GROUND_Y - height;
        pen.round(Rect::new(x, top, width, height + 4.0), 3.0, palette.town);
        if dice.chance(0.3) {
            pen.rect(
                Rect::new(x + 6.0, top - 6.0, width - 12.0, 7.0),
                palette.town,
            );
            pen.rect(
                Rect::new(x + width / 2.0 - 1.0, top - 17.0, 2.0, 12.0),
                palette.town,
            );
        }
        for floor in 0..((height - 26.0) / 11.0) as u8 {
            for column in 0..columns.min(3.0) as u8 {
                if dice.chance(0.55) {
                    let at = vec2(
                        x + 5.0 + f32::from(column) * 8.0,
                        top + 7.0 + f32::from(floor) * 11.0,
                    );
                    pen.rect(Rect::new(at.x, at.y, 4.0, 5.5), fade(palette.window, 0.8));
                }
            }
        }
    }
}

pub fn ground(pen: &mut Pen) {
    let (palette, view) = (pen.palette, pen.screen());
    let band =
        |top: f32, bottom: f32| Rect::new(view.x - 2.0, GROUND_Y + top, view.w + 4.0, bottom - top);
    let depth = view.bottom() - GROUND_Y + 2.0;
    pen.gradient(band(0.0, depth), [palette.soil[0], palette.soil[1]]);
    for (x, mut dice) in slots(view, 1500.0 / depth.max(40.0), 4) {
        let pebble = Rect::new(
            x,
            GROUND_Y + dice.between(24.0, depth.max(60.0)),
            dice.between(6.0, 15.0),
            4.5,
        );
        pen.round(pebble, 2.2, fade(palette.soil[2], 0.7));
    }
    for (top, colour) in [(13.0, palette.grass[1]), (7.0, palette.grass[0])] {
        pen.rect(band(0.0, top), colour);
        for (x, _) in slots(view, 24.0, 0) {
            pen.stamp(
                Art::Tuft,
                Stamp::at(vec2(x + top * 2.0, GROUND_Y + top)).tint(colour),
            );
        }
    }
    pen.rect(band(-0.5, 1.8), palette.line);
}
