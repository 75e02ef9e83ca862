//! Everything that can be stamped. White parts take the stamp's tint.

use macroquad::color::WHITE;
use wingbeat_shared::wire::Colour;

use super::{
    font,
    plumage::{self, Wing},
    theme::{INK, rgb},
    vector::{Drawing, circle},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Art {
    Bird(Colour, Wing),
    Letter {
        c: char,
        console: bool,
        edge: bool,
    },
    Cell(char),
    Icon(Icon),
    /// Of radius 1.
    Disc,
    Cloud(bool),
    Mountain,
    Bush,
    Tuft,
    Sparkle,
    Feather,
    /// The halves of a ring, between which a bird flies.
    RingBack,
    RingFront,
    Arrow,
    /// One tooth of a ceiling that kills.
    Spike,
    Medal,
    /// Points down at the player's own bird.
    Marker,
    Bubble,
}

/// Each fits a square of side 20 around its origin.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Icon {
    Back,
    Forward,
    Close,
    Check,
    Crown,
    Eye,
    Sliders,
    Sound,
    Muted,
    Signal,
    Pencil,
    Play,
    Pause,
    Again,
}

impl Art {
    pub fn drawing(self) -> Drawing {
        let new = Drawing::default();
        match self {
            Self::Bird(colour, wing) => plumage::bird(colour, wing),
            Self::Letter { c, console, edge } => font::letter(c, console, edge),
            Self::Cell(c) => font::cell(c),
            Self::Icon(icon) => icon.drawing(),
            Self::Disc => new.fill(circle(0.0, 0.0, 1.0), WHITE),
            Self::Cloud(true) => new.fill(
                "M-42 12A11 11 0 0 1 -38 -9.5A16 16 0 0 1 -16 -17A21 21 0 0 1 22 -11A13 13 0 0 1 39 -5A8.6 8.6 0 0 1 42 12Z",
                WHITE,
            ),
            Self::Cloud(false) => {
                new.fill("M-26 8A8 8 0 0 1 -22 -7.5A15 15 0 0 1 6 -10A10 10 0 0 1 22 -4A6.1 6.1 0 0 1 25 8Z", WHITE)
            }
            Self::Mountain => new.fill("M-60 0L-9 -46Q0 -54 9 -46L60 0Z", WHITE),
            Self::Bush => new.fill("M-38 0A17 17 0 0 1 -19 -19A20 20 0 0 1 17 -21A18 18 0 0 1 38 0Z", WHITE),
            Self::Tuft => new.fill("M0 -1H24V0C20 0 18 5 12 5C6 5 4 0 0 0Z", WHITE),
            Self::Sparkle => new.fill("M0 -5Q0.8 -0.8 5 0Q0.8 0.8 0 5Q-0.8 0.8 -5 0Q-0.8 -0.8 0 -5Z", WHITE),
            Self::Feather => new.outlined("M-5 0C-2 -3.4 3 -3 5.5 0C3 2.6 -2 2.6 -5 0Z", WHITE, 0.8, INK),
            Self::RingBack => ring("M0 -23A9 23 0 0 1 0 23", 0xe8a013),
            Self::RingFront => ring("M0 -23A9 23 0 0 0 0 23", 0xffd84d)
                .stroke("M0 -23A9 23 0 0 1 2.5 -22.1M0 23A9 23 0 0 0 2.5 22.1", 3.6, rgb(0xffd84d))
                .stroke("M-5.5 -18A9 23 0 0 0 -8.6 -6", 1.3, WHITE),
            Self::Arrow => new.outlined("M-5 -7H-0.5L5 0L-0.5 7H-5L0.5 0Z", rgb(0xffd84d), 1.3, INK),
Self::Spike => new.outlined("M0 -8H14L7 7Z", WHITE, 1.4, INK),
Self::Medal => new
                .outlined("M-7 -13H-1L3 -4H-3ZM7 -13H1L-3 -4H3Z", rgb(0xb8c0d4), 1.2, INK)
                .outlined(&circle(0.0, 3.0, 8.5), WHITE, 1.4, INK)
                .fill("M0 -2.5L1.7 1L5.4 1.4L2.6 4L3.4 7.7L0 5.8L-3.4 7.7L-2.6 4L-5.4 1.4L-1.7 1Z", INK.with_alpha(0.45)),
            Self::Marker => new.outlined("M-5.5 -6H5.5L0 1Z", WHITE, 1.6, INK),
            Self::Bubble => new
                .outlined(&circle(0.0, 0.0, 23.0), WHITE.with_alpha(0.22), 1.4, WHITE.with_alpha(0.9))
                .stroke("M-17 -7A18.5 18.5 0 0 1 -8 -16.5", 2.0, WHITE),
        }
    }
}

fn ring(half: &str, gold: u32) -> Drawing {
    Drawing::default()
        .stroke(half, 6.2, INK)
        .stroke(half, 3.6, rgb(gold))
}

impl Icon {
    fn drawing(self) -> Drawing {
        const SPEAKER: &str = "M-8 -3H-5L0 -7V7L-5 3H-8Z";
        let (solid, lines) = match self {
            Self::Back => (String::new(), "M3 -6.5L-3.5 0L3 6.5"),
            Self::Forward => (String::new(), "M-3 -6.5L3.5 0L-3 6.5"),
            Self::Close => (String::new(), "M-5.5 -5.5L5.5 5.5M5.5 -5.5L-5.5 5.5"),
            Self::Check => (String::new(), "M-6.5 0.5L-2 5L6.5 -5"),
            Self::Crown => ("M-8 7L-9.5 -5.5L-4 -1L0 -8L4 -1L9.5 -5.5L8 7Z".into(), ""),
            Self::Eye => (circle(0.0, 0.0, 2.6), "M-9 0C-4 -8 4 -8 9 0C4 8 -4 8 -9 0Z"),
            Self::Sliders => (
                circle(-3.0, -6.0, 3.0) + &circle(4.0, 0.0, 3.0) + &circle(-1.0, 6.0, 3.0),
                "M-8 -6H8M-8 0H8M-8 6H8",
            ),
            Self::Sound => (SPEAKER.into(), "M3.5 -2.5Q5 0 3.5 2.5M6.5 -6Q11 0 6.5 6"),
            Self::Muted => (SPEAKER.into(), "M4 -2.5L9 2.5M9 -2.5L4 2.5"),
            Self::Signal => (
                circle(0.0, 6.0, 2.2),
                "M-4.5 1.5Q0 -2.5 4.5 1.5M-8.5 -3Q0 -10.5 8.5 -3",
            ),
            Self::Play => ("M-5 -8L8 0L-5 8Z".into(), ""),
            Self::Pause => ("M-6 -7H-1.5V7H-6ZM1.5 -7H6V7H1.5Z".into(), ""),
            Self::Again => ("M9 -9V-1H1Z".into(), "M5 -4.5A7 7 0 1 0 6.5 3"),
            Self::Pencil => ("M-8 8L-7 3L3.5 -7.5L7.5 -3.5L-3 7Z".into(), ""),
        };
        let solid = (!solid.is_empty()).then(|| Drawing::default().fill(solid, WHITE));
        let drawing = solid.unwrap_or_default();
        if lines.is_empty() {
            drawing
        } else {
            drawing.stroke(lines, 2.5, WHITE)
        }
    }
}
