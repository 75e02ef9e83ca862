//! The game's own lettering: each glyph is the path of a round pen.
//!
//! Capitals run from y = 0 to the baseline at 14, and small letters from 4.

use font8x8::{BASIC_FONTS, BLOCK_FONTS, BOX_FONTS, LATIN_FONTS, UnicodeFonts};
use macroquad::color::WHITE;

use super::vector::Drawing;

/// A text's size, in the units of the paths.
pub const EM: f32 = 22.0;
const PEN: f32 = 2.8;
const EDGE: f32 = 2.2;
const BEARING: f32 = 2.35;
const CONSOLE_ADVANCE: f32 = 13.0;
const CONSOLE_HEIGHT: f32 = 18.0;

/// A glyph's width and path. All digits are equally wide, so that a running clock stands still.
fn glyph(c: char) -> Option<(f32, &'static str)> {
    Some(match c {
        ' ' => (2.0, ""),
        'A' => (12.0, "M0 14L6 0L12 14M2 10H10"),
        'B' => (
            9.4,
            "M0 0V14H5.7A3.7 3.7 0 0 0 5.7 6.6H0M0 0H5A3.3 3.3 0 0 1 5 6.6",
        ),
        'C' => (11.4, "M11.4 1.8A6.8 7 0 1 0 11.4 12.2"),
        'D' => (11.2, "M0 0V14H4.2A7 7 0 0 0 4.2 0Z"),
        'E' => (8.4, "M8.4 0H0V14H8.4M0 7H7"),
        'F' => (8.0, "M8.4 0H0V14M0 7H7"),
        'G' => (12.4, "M11.4 1.8A6.8 7 0 1 0 12.4 11V7.4H7.6"),
        'H' => (10.4, "M0 0V14M10.4 0V14M0 7H10.4"),
        'I' => (0.4, "M0.2 0V14"),
        'J' => (7.2, "M7.2 0V10.2A3.7 3.7 0 0 1 0 11.6"),
        'K' => (10.0, "M0 0V14M9.4 0L0 8.8M3.6 5.6L10 14"),
        'L' => (7.6, "M0 0V14H8"),
        'M' => (13.6, "M0 14V0L6.8 9.6L13.6 0V14"),
        'N' => (10.6, "M0 14V0L10.6 14V0"),
        'O' => (13.2, "M0 7A6.6 7 0 0 1 13.2 7A6.6 7 0 0 1 0 7Z"),
        'P' => (9.2, "M0 14V0H5.2A4.2 4.2 0 0 1 5.2 8.4H0"),
        'Q' => (
            13.2,
            "M0 7A6.6 7 0 0 1 13.2 7A6.6 7 0 0 1 0 7ZM8.2 10L13 15",
        ),
        'R' => (9.6, "M0 14V0H5.2A4 4 0 0 1 5.2 8H0M5 8L9.6 14"),
        'S' => (
            9.4,
            "M8.8 1.6C7 -0.6 0.4 -0.8 0.4 3.6C0.4 7.8 9.4 6 9.4 10.4C9.4 15 2.2 14.7 0 12",
        ),
        'T' => (10.6, "M0 0H10.6M5.3 0V14"),
        'U' => (10.4, "M0 0V8.8A5.2 5.2 0 0 0 10.4 8.8V0"),
        'V' => (11.6, "M0 0L5.8 14L11.6 0"),
        'W' => (17.0, "M0 0L4 14L8.5 2L13 14L17 0"),
        'X' => (10.4, "M0 0L10.4 14M10.4 0L0 14"),
        'Y' => (10.6, "M0 0L5.3 8L10.6 0M5.3 8V14"),
        'Z' => (10.0, "M0.2 0H9.8L0 14H10"),
        'a' => (9.0, "M9 9A4.5 5 0 0 0 0 9A4.5 5 0 0 0 9 9M9 4V14"),
        'b' => (9.0, "M0 9A4.5 5 0 0 1 9 9A4.5 5 0 0 1 0 9M0 -0.6V14"),
        'c' => (7.6, "M7.8 5.2A4.7 5 0 1 0 7.8 12.8"),
        'd' => (9.0, "M9 9A4.5 5 0 0 0 0 9A4.5 5 0 0 0 9 9M9 -0.6V14"),
        'e' => (8.8, "M0.2 8.8H9A4.5 4.8 0 0 0 0 9C0 14 5.2 15 8 12.9"),
        'f' => (5.6, "M6.2 -0.4C3.4 -1 2 0.4 2 3V14M-0.4 4.6H5.6"),
        'g' => (
            9.0,
            "M9 8.7A4.5 4.7 0 0 0 0 8.7A4.5 4.7 0 0 0 9 8.7M9 4V13.6C9 19 3.4 19.2 0.8 17.2",
        ),
        'h' => (8.2, "M0 -0.6V14M0 8.2A4.1 4.2 0 0 1 8.2 8.2V14"),
        'i' => (0.2, "M0.1 4.4V14M0.1 -0.3V0"),
        'j' => (1.6, "M1.6 4.4V15.4C1.6 17.6 0.6 18.4 -1.2 18.2M1.6 -0.3V0"),
        'k' => (7.4, "M0 -0.6V14M7 4L0 10.2M3 7.8L7.6 14"),
        'l' => (1.8, "M0 -0.6V11.4C0 13.2 0.8 14 2.2 14"),
        'm' => (
            14.0,
            "M0 4V14M0 7.6A3.5 3.6 0 0 1 7 7.6V14M7 7.6A3.5 3.6 0 0 1 14 7.6V14",
        ),
        'n' => (8.2, "M0 4V14M0 8.2A4.1 4.2 0 0 1 8.2 8.2V14"),
        'o' => (9.4, "M0 9A4.7 5 0 0 1 9.4 9A4.7 5 0 0 1 0 9Z"),
        'p' => (9.0, "M0 9A4.5 5 0 0 1 9 9A4.5 5 0 0 1 0 9M0 4V18.4"),
        'q' => (9.0, "M9 9A4.5 5 0 0 0 0 9A4.5 5 0 0 0 9 9M9 4V18.4"),
        'r' => (5.0, "M0 4V14M0 9C0 5.6 2.4 3.8 5.4 4.1"),
        's' => (
            7.2,
            "M6.8 5C5.2 3.5 0.3 3.5 0.3 6.5C0.3 9.6 7.2 8.3 7.2 11.4C7.2 14.6 1.8 14.5 0 12.8",
        ),
        't' => (5.8, "M2 1V11C2 13.6 3.6 14.4 6 13.8M-0.4 4.4H5.8"),
        'u' => (8.2, "M8.2 4V14M8.2 9.8A4.1 4.2 0 0 1 0 9.8V4"),
        'v' => (8.6, "M0 4L4.3 14L8.6 4"),
        'w' => (13.6, "M0 4L3.3 14L6.8 5.2L10.3 14L13.6 4"),
        'x' => (8.0, "M0 4L8 14M8 4L0 14"),
        'y' => (8.6, "M0 4L4.4 13.8M8.6 4L3.6 16.2C2.9 17.9 2 18.5 0.6 18.3"),
        'z' => (7.6, "M0.2 4H7.4L0 14H7.6"),
        '0' => (9.0, "M0 5A4.5 5 0 0 1 9 5V9A4.5 5 0 0 1 0 9Z"),
        '1' => (9.0, "M1.4 3L5.4 0V14"),
        '2' => (
            9.0,
            "M0.3 2.8C1.6 -1.2 8.7 -1 8.7 3.9C8.7 7.2 3.4 10 0.2 14H9",
        ),
        '3' => (
            9.0,
            "M0.6 1.8C2.6 -0.9 8.4 -0.6 8.4 3.4C8.4 5.6 6.4 6.7 4 6.7C7 6.7 9 8 9 10.3C9 14.8 2.2 15 0 12",
        ),
        '4' => (9.0, "M7 14V0L-0.3 10.2H9.4"),
        '5' => (
            9.0,
            "M8.2 0H1.5L0.8 6.4C4 4.2 9 5.2 9 9.6C9 14.8 2.4 15 0.2 12.2",
        ),
        '6' => (
            9.0,
            "M0 9.6A4.5 4.4 0 0 1 9 9.6A4.5 4.4 0 0 1 0 9.6C0 4 2.4 0 7.2 0",
        ),
        '7' => (9.0, "M0 0H9L3 14"),
        '8' => (
            9.0,
            "M0.7 3.3A3.8 3.3 0 0 1 8.3 3.3A3.8 3.3 0 0 1 0.7 3.3ZM0 10.3A4.5 3.7 0 0 1 9 10.3A4.5 3.7 0 0 1 0 10.3Z",
        ),
        '9' => (
            9.0,
            "M9 4.4A4.5 4.4 0 0 1 0 4.4A4.5 4.4 0 0 1 9 4.4C9 10 6.6 14 1.8 14",
        ),
        '.' => (0.4, "M0.2 13.7V14"),
        ',' => (0.8, "M0.8 13.4L-0.2 16.2"),
        ':' => (0.6, "M0.3 5V5.3M0.3 12.7V13"),
        ';' => (0.8, "M0.8 5V5.3M0.8 13.4L-0.2 16.2"),
        '!' => (0.8, "M0.4 0V9M0.4 13.7V14"),
        '?' => (
            7.6,
            "M0 2.4C1.2 -1 7.6 -1 7.6 3.2C7.6 6.4 3.6 6 3.6 9.2M3.6 13.7V14",
        ),
        '\'' => (0.2, "M0.1 0V3.6"),
        '"' => (4.2, "M0 0V3.6M4.2 0V3.6"),
        '-' => (5.0, "M0 8.4H5"),
        '_' => (9.0, "M0 16H9"),
        '+' => (9.0, "M0.3 7.6H8.7M4.5 3.4V11.8"),
        '=' => (8.0, "M0 5.2H8M0 10.2H8"),
        '/' => (6.0, "M6 -0.6L0 15.4"),
        '(' => (3.4, "M3.4 -1C-1 3.6 -1 11.8 3.4 16.4"),
        ')' => (3.4, "M0 -1C4.4 3.6 4.4 11.8 0 16.4"),
        '[' => (3.4, "M3.4 -1H0V16H3.4"),
        ']' => (3.4, "M0 -1H3.4V16H0"),
        '#' => (
            11.0,
            "M4.2 0.6L2.2 13.4M9.2 0.6L7.2 13.4M0.6 4.4H11M0 9.6H10.4",
        ),
        '%' => (
            14.0,
            "M11.6 0L2.4 14M0 3A2.4 3 0 0 1 4.8 3A2.4 3 0 0 1 0 3ZM9.2 11A2.4 3 0 0 1 14 11A2.4 3 0 0 1 9.2 11Z",
        ),
        '·' => (1.0, "M0.5 7.6V7.9"),
        _ => return None,
    })
}

/// A console character's rows, lowest bit leftmost.
fn bitmap(c: char) -> Option<[u8; 8]> {
    let basic = BASIC_FONTS.get(c).or_else(|| LATIN_FONTS.get(c));
    basic
        .or_else(|| BOX_FONTS.get(c))
        .or_else(|| BLOCK_FONTS.get(c))
}

/// How far a character moves the pen, in ems. None if the game's lettering lacks it.
pub fn advance(c: char, console: bool) -> Option<f32> {
    let advance = match console {
        true => bitmap(c).map(|_| CONSOLE_ADVANCE),
        false => glyph(c).map(|(width, _)| width + 2.0 * BEARING),
    };
    advance.map(|advance| advance / EM)
}

/// A glyph, or the broad edge behind it, with its origin at the left and halfway up a capital.
pub fn letter(c: char, console: bool, edge: bool) -> Drawing {
    let edge = if edge { 2.0 * EDGE } else { 0.0 };
    if console {
        let path = cells(
            c,
            CONSOLE_ADVANCE,
            CONSOLE_HEIGHT,
            1.0 - CONSOLE_HEIGHT / 2.0,
        );
        return Drawing::default().outlined(&path, WHITE, edge.max(0.2), WHITE);
    }
    let path = glyph(c).map_or("", |(_, path)| path);
    Drawing::default()
        .stroke(path, PEN + edge, WHITE)
        .moved(BEARING, -7.0)
}

/// A console character that fills a square of side 1.
pub fn cell(c: char) -> Drawing {
    Drawing::default().fill(cells(c, 1.0, 1.0, 0.0), WHITE)
}

fn cells(c: char, width: f32, height: f32, top: f32) -> String {
    let (w, h) = (width / 8.0, height / 8.0);
    let rows = (0u8..).zip(bitmap(c).unwrap_or_default());
    let lit = rows.flat_map(|(y, row)| {
        (0u8..8)
            .filter(move |x| row >> x & 1 == 1)
            .map(move |x| (x, y))
    });
    lit.map(|(x, y)| {
        format!(
            "M{} {}h{w}v{h}h-{w}Z",
            f32::from(x) * w,
            top + f32::from(y) * h
        )
    })
    .collect()
}
