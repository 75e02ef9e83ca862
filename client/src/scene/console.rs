//! The retro theme: the same world in the characters of an 80 by 48 text console.

use macroquad::prelude::{Color, Rect, Vec2, vec2};
use wingbeat_shared::wire::Colour;

use super::{GROUND_Y, LEAST_VIEW, Stage, slots};
use crate::gfx::{Art, Pen, Stamp, Wing, fade, plumage};

/// A wide window is 48 of these high.
pub const CELL: f32 = LEAST_VIEW.y / 48.0;

/// Characters side by side, from a top left corner.
pub fn write(pen: &mut Pen, mut at: Vec2, text: &str, colour: Color) {
    for c in text.chars() {
        if c != ' ' {
            pen.stamp(Art::Cell(c), Stamp::at(at).size(CELL).tint(colour));
        }
        at.x += CELL;
    }
}

fn write_lines(pen: &mut Pen, at: Vec2, lines: &[&str], colour: Color) {
    for (row, line) in (0u8..).zip(lines) {
        write(pen, at + vec2(0.0, f32::from(row) * CELL), line, colour);
    }
}

pub fn backdrop(stage: &mut Stage) {
    let palette = stage.palette;
    let pen = &mut stage.layer(0.03);
    let view = pen.screen();
    pen.rect(
        Rect::new(view.x - 2.0, view.y - 2.0, view.w + 4.0, view.h + 4.0),
        palette.sky[0],
    );
    let row_between =
        |dice: &mut super::Dice, bottom| (dice.between(view.y, bottom) / CELL).floor() * CELL;
    for (x, mut dice) in slots(view, 2.0 * CELL, 1) {
        let star = if dice.chance(0.2) { "+" } else { "." };
        write(
            pen,
            vec2(x, row_between(&mut dice, 280.0)),
            star,
            palette.cloud,
        );
    }
    let pen = &mut stage.drifting(0.12, 5.0);
    for (x, mut dice) in slots(pen.screen(), 24.0 * CELL, 2) {
        let cloud = ["   .--.", ".-(    )-.", "(________)"];
        write_lines(
            pen,
            vec2(x, row_between(&mut dice, 200.0)),
            &cloud,
            palette.cloud,
        );
    }
    let pen = &mut stage.layer(0.25);
    for (x, mut dice) in slots(pen.screen(), 5.0 * CELL, 3) {
        let floors = dice.between(3.0, 11.0) as u8;
        for floor in 1..=floors {
            let at = vec2(x, GROUND_Y - f32::from(floor) * CELL);
            write(
                pen,
                at,
                if floor == floors {
                    "┌──┐"
                } else {
                    "│  │"
                },
                palette.town,
            );
            if floor < floors {
                write(
                    pen,
                    at,
                    [" .", "  .", " ..", ""][dice.between(0.0, 4.0) as usize],
                    palette.window,
                );
            }
        }
    }
}

pub fn ground(pen: &mut Pen) {
    let (palette, view) = (pen.palette, pen.screen());
    pen.rect(
        Rect::new(view.x - 2.0, GROUND_Y, view.w + 4.0, view.h),
        palette.sky[0],
    );
    for (x, mut dice) in slots(view, CELL, 4) {
        write(pen, vec2(x, GROUND_Y), "▀", palette.grass[0]);
        write(pen, vec2(x, GROUND_Y + CELL * 0.5), "▒", palette.grass[1]);
        for row in 2..((view.bottom() - GROUND_Y) / CELL) as u8 + 1 {
            let soil = ["#", ":", ".", " ", " ", " "]
                [dice.between(0.0, (f32::from(row) + 1.0).min(6.0)) as usize];
            write(
                pen,
                vec2(x, GROUND_Y + f32::from(row) * CELL),
                soil,
                palette.soil[0],
            );
        }
    }
}

/// Its rows are counted from the mouth, so that the gap is exactly as wide as the rules say.
pub fn pipe(pen: &mut Pen, left: f32, width: f32, mouth: f32, far: f32) {
    let palette = pen.palette;
    let columns = (width / CELL).round().max(2.0) as usize;
    let left = left + (width - columns as f32 * CELL) / 2.0;
    pen.rect(
        Rect::new(
            left,
            mouth.min(far),
            columns as f32 * CELL,
            (far - mouth).abs(),
        ),
        palette.pipe[0],
    );
    let (cap, shaft) = (
        "█".repeat(columns),
        format!("▌{}▐", "#".repeat(columns - 2)),
    );
    for row in 0..((far - mouth).abs() / CELL).ceil() as u8 {
        let y = if far > mouth {
            mouth + f32::from(row) * CELL
        } else {
            mouth - f32::from(row + 1) * CELL
        };
        let (text, colour) = if row == 0 {
            (&cap, palette.cap[1])
        } else {
            (&shaft, palette.pipe[1])
        };
        write(pen, vec2(left, y), text, colour);
    }
}

pub fn ring(pen: &mut Pen, at: Vec2, clock: f32) {
    let arrows = ["> >", " > "][(clock * 4.0) as usize % 2];
    let corner = at - vec2(1.5, 2.5) * CELL;
    write_lines(
        pen,
        corner,
        &["/-\\", "| |", arrows, "| |", "\\-/"],
        pen.palette.sun,
    );
}

/// The stamp's tint gives its opacity. Characters do not tilt.
pub fn bird(pen: &mut Pen, colour: Colour, wing: Wing, stamp: Stamp) {
    let (plumage, palette) = (plumage(colour), pen.palette);
    let side = CELL * stamp.size;
    let body = Rect::new(stamp.at.x - side, stamp.at.y - side, 2.0 * side, 2.0 * side);
    pen.rect(
        Rect::new(body.x - 1.0, body.y - 1.0, body.w + 2.0, body.h + 2.0),
        fade(palette.dark, stamp.tint.a),
    );
    pen.rect(body, fade(plumage.body, stamp.tint.a));
    let mut put = |x: f32, y: f32, c: char, colour: Color| {
        let at = stamp.at + vec2(x, y) * side;
        pen.stamp(
            Art::Cell(c),
            Stamp::at(at).size(side).tint(fade(colour, stamp.tint.a)),
        );
    };

    match wing {
        Wing::Up => put(-2.0, -1.0, '\\', plumage.body),
        Wing::Level => put(-2.0, -0.5, '=', plumage.body),
        Wing::Down | Wing::Crashed => put(-2.0, 0.0, '/', plumage.body),
    }
    put(-0.5, -1.9, plumage.mark, plumage.body);
    put(
        0.0,
        -1.0,
        if wing == Wing::Crashed { 'x' } else { 'o' },
        palette.dark,
    );
    put(1.0, -0.5, '>', palette.sun);
}
