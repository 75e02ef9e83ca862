//! Every colour and shared measure of the game.

use macroquad::color::Color;
use serde::{Deserialize, Serialize};

pub const fn rgb(hex: u32) -> Color {
    Color::from_hex(hex)
}

/// The outline of birds and signs, in every theme.
pub const INK: Color = rgb(0x22304a);

pub fn fade(colour: Color, opacity: f32) -> Color {
    colour.with_alpha(colour.a * opacity.clamp(0.0, 1.0))
}

/// Survival's medal for this many gates.
pub fn medal(gates: u32) -> Option<(&'static str, Color)> {
    match gates / 10 {
        0 => None,
        1 => Some(("Bronze", rgb(0xe39a5c))),
        2 => Some(("Silver", rgb(0xcfd8e6))),
        3 => Some(("Gold", rgb(0xffcb3d))),
        _ => Some(("Diamond", rgb(0x9ff0ff))),
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    Day,
    Night,
    Retro,
}

impl Theme {
    pub const ALL: [Self; 3] = [Self::Day, Self::Night, Self::Retro];

    pub fn name(self) -> &'static str {
        match self {
            Self::Day => "Day",
            Self::Night => "Night",
            Self::Retro => "Retro",
        }
    }

    pub fn palette(self) -> &'static Palette {
        match self {
            Self::Day => &DAY,
            Self::Night => &NIGHT,
            Self::Retro => &RETRO,
        }
    }
}

pub struct Palette {
    /// Everything is made of a text console's characters, with square corners.
    pub console: bool,
    pub line: Color,
    pub paper: Color,
    pub row: Color,
    pub button: Color,
    pub text: Color,
    pub soft: Color,
    /// The edge of text that stands on the sky, and the text on bright buttons.
    pub dark: Color,
    pub sun: Color,
    pub coral: Color,
    pub leaf: Color,
    /// Text that brings good or bad news.
    pub good: Color,
    pub bad: Color,
    pub podium: [Color; 3],

    pub sky: [Color; 2],
    pub stars: bool,
    pub orb: Color,
    pub cloud: Color,
    pub mountain: Color,
    pub town: Color,
    pub window: Color,
    pub bushes: [Color; 2],
    pub grass: [Color; 2],
    pub soil: [Color; 3],
    /// Shade, body and shine.
    pub pipe: [Color; 3],
    pub cap: [Color; 3],
}

const DAY: Palette = Palette {
    console: false,
    line: INK,
    paper: rgb(0xfff9ec),
    row: rgb(0xf4ead2),
    button: rgb(0xffffff),
    text: INK,
    soft: rgb(0x5f6b82),
    dark: INK,
    sun: rgb(0xffcb3d),
    coral: rgb(0xff8578),
    leaf: rgb(0x6fdba3),
    good: rgb(0x14804f),
    bad: rgb(0xc7362a),
    podium: [rgb(0xffcb3d), rgb(0xcfd8e6), rgb(0xe9a872)],

    sky: [rgb(0x49b8ec), rgb(0xdcf5ff)],
    stars: false,
    orb: rgb(0xfff6c9),
    cloud: rgb(0xffffff),
    mountain: rgb(0xb0def5),
    town: rgb(0x92c8e6),
    window: rgb(0xd3eefb),
    bushes: [rgb(0x7fd3a6), rgb(0x59c08b)],
    grass: [rgb(0x8fdc6a), rgb(0x66bf55)],
    soil: [rgb(0xf0cf94), rgb(0xe2b877), rgb(0xd3a464)],
    pipe: [rgb(0xcf4f47), rgb(0xf5705f), rgb(0xffa08c)],
    cap: [rgb(0xe3d3b4), rgb(0xfff3d9), rgb(0xffffff)],
};

const NIGHT: Palette = Palette {
    line: rgb(0x0c1026),
    paper: rgb(0x262d5a),
    row: rgb(0x333b70),
    button: rgb(0x47519a),
    text: rgb(0xf6f3ff),
    soft: rgb(0xb4bae6),
    dark: rgb(0x0c1026),
    good: rgb(0x7deab2),
    bad: rgb(0xffa196),

    sky: [rgb(0x0e1340), rgb(0x6a4a9c)],
    stars: true,
    orb: rgb(0xfdf6dc),
    cloud: Color::new(0.55, 0.55, 0.85, 0.35),
    mountain: rgb(0x463a85),
    town: rgb(0x272561),
    window: rgb(0xffd978),
    bushes: [rgb(0x1f4064), rgb(0x1a5563)],
    grass: [rgb(0x35947f), rgb(0x24736c)],
    soil: [rgb(0x3f3562), rgb(0x342b54), rgb(0x292246)],
    pipe: [rgb(0x16879c), rgb(0x27b8c4), rgb(0x7de8e4)],
    cap: [rgb(0x9d9fd6), rgb(0xd4d6fa), rgb(0xffffff)],
    ..DAY
};

/// The sixteen colours of a text console.
const RETRO: Palette = Palette {
    console: true,
    line: rgb(0xaaaaaa),
    paper: rgb(0x0000aa),
    row: rgb(0x000066),
    button: rgb(0x000000),
    text: rgb(0xffffff),
    soft: rgb(0x55ffff),
    dark: rgb(0x000000),
    sun: rgb(0xffff55),
    coral: rgb(0xff5555),
    leaf: rgb(0x55ff55),
    good: rgb(0x55ff55),
    bad: rgb(0xff8888),
    podium: [rgb(0xffff55), rgb(0xaaaaaa), rgb(0xff5555)],

    sky: [rgb(0x000000), rgb(0x000000)],
    stars: true,
    orb: rgb(0xaaaaaa),
    cloud: rgb(0x555555),
    mountain: rgb(0x000000),
    town: rgb(0x0000aa),
    window: rgb(0x5555ff),
    bushes: [rgb(0x00aa00), rgb(0x00aa00)],
    grass: [rgb(0x55ff55), rgb(0x00aa00)],
    soil: [rgb(0xaa5500), rgb(0xaa5500), rgb(0x555555)],
    pipe: [rgb(0x002a00), rgb(0x00aa00), rgb(0x55ff55)],
    cap: [rgb(0x00aa00), rgb(0x55ff55), rgb(0xffffff)],
};
