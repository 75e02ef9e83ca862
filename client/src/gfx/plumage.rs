//! The birds. Each colour has its own headgear or markings, so that they differ by more than hue.

use macroquad::color::{Color, WHITE};
use wingbeat_shared::wire::Colour;

use super::{
    theme::{INK, rgb},
    vector::{Drawing, circle, oval},
};

const LINE: f32 = 1.5;
const BODY: &str =
    "M-11 1C-11 -7 -5 -11.5 1 -11.5C8 -11.5 12 -6.5 12 -0.5C12 7 7 11 0 11C-6 11 -11 7 -11 1Z";
const BELLY: &str = "M-6.5 9C-3 2.5 6 1 11.6 2.6C10.4 8 5.8 11 0 11C-2.5 11 -4.6 10.3 -6.5 9Z";
const TAIL: &str = "M-9 -3L-17.5 -7.5L-15.5 -1.5L-18 3L-9 5Z";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wing {
    Up,
    Level,
    Down,
    Crashed,
}

pub struct Plumage {
    pub name: &'static str,
    pub body: Color,
    wing: Color,
    /// What stands for the headgear on a text console.
    pub mark: char,
    dress: fn(Drawing) -> Drawing,
}

pub fn plumage(colour: Colour) -> &'static Plumage {
    &PLUMAGES[colour.index()]
}

const fn kind(
    name: &'static str,
    body: u32,
    wing: u32,
    mark: char,
    dress: fn(Drawing) -> Drawing,
) -> Plumage {
    Plumage {
        name,
        body: rgb(body),
        wing: rgb(wing),
        mark,
        dress,
    }
}

static PLUMAGES: [Plumage; Colour::COUNT] = [
    kind("Yellow, with a crest", 0xffd23f, 0xf7a823, 'w', |bird| {
        let crest = "M-3 -10.5C-7 -13 -7.5 -16 -6 -17C-3.5 -16.5 -2 -15 -1 -13.5C-1 -17 0.5 -19 2.5 -19C4 -16.5 4.5 -14 4 -11Z";
        bird.outlined(crest, rgb(0xff7a45), LINE, INK)
    }),
    kind("Blue, with a cap", 0x4d8dff, 0x2f62d8, 'n', |bird| {
        let cap = "M-7.5 -8.5C-7 -17 7 -17.5 8.5 -10.5L15 -9.5C15 -8 13 -7.8 9 -8.2Z";
        bird.outlined(cap, WHITE, LINE, INK)
    }),
    kind("Pink, with a bow", 0xff9ccb, 0xef64a5, '8', |bird| {
        let bow = "M-2 -12L-9.5 -16L-8.5 -7.5ZM-2 -12L3 -18.5L5.5 -11Z";
        bird.outlined(bow, rgb(0xe5304f), LINE, INK).outlined(
            &circle(-2.0, -12.0, 1.7),
            WHITE,
            1.2,
            INK,
        )
    }),
    kind("Green, with a sprout", 0x6ad55c, 0x36a549, 'Y', |bird| {
        let leaves = "M0 -15C-1 -19.5 -5 -20 -8 -18.5C-7 -15 -3.5 -14 0 -15ZM0 -15C1.5 -19.5 5 -20 8 -19C7 -15.5 3.5 -14 0 -15Z";
        bird.stroke("M0 -11.5V-15", LINE, INK)
            .outlined(leaves, rgb(0xc6f56b), LINE, INK)
    }),
    kind(
        "Purple, with a wizard's hat",
        0xb583ff,
        0x8552dd,
        'A',
        |bird| {
            let hat = "M-9.5 -8L-6 -10.5L-5.5 -22L5.5 -12L9.5 -11.5Z";
            bird.outlined(hat, rgb(0x4b3aa8), LINE, INK)
                .fill(circle(-1.8, -14.0, 1.4), rgb(0xffe066))
        },
    ),
    kind("Orange, with sunglasses", 0xff9838, 0xe56a17, '=', |bird| {
        let lens = "M1 -7.5H11.5V-4C11.5 0.5 1 1 1 -4Z";
        bird.stroke("M-7.5 -7.5L1 -6.5", 1.8, INK)
            .fill(lens, INK)
            .stroke("M4 -3.5L6 -5.8", 1.0, WHITE)
    }),
    kind("White, with a scarf", 0xf7f9ff, 0xbfcbe3, '~', |bird| {
        let scarf = "M-4 5.5C1 7 7 6 11 4L9 8.5C5 10.5 0 10.5 -3 10L-10 15L-12 11Z";
        bird.outlined(scarf, rgb(0xe5304f), LINE, INK)
    }),
    kind("Red, with a headband", 0xf0484a, 0xb92b3c, '-', |bird| {
        let band = "M-8.5 -6.5L-15 -13.5L-11.5 -15L-6.5 -9C-1 -12.5 4 -12 7 -10L9 -8C3 -9.5 -3 -9 -8.5 -6.5Z";
        bird.outlined(band, WHITE, 1.2, INK)
    }),
    kind("Teal, with a propeller", 0x35d6cb, 0x159fa8, 'T', |bird| {
        let dome = "M-5 -10C-4.5 -15.5 5.5 -16 6.5 -10.5Z";
        let blades = oval(-3.6, -18.2, 4.2, 1.4) + &oval(4.8, -18.2, 4.2, 1.4);
        bird.stroke("M0.6 -14V-18", LINE, INK)
            .outlined(dome, rgb(0xffd23f), LINE, INK)
            .outlined(&blades, rgb(0xff6b5e), 1.2, INK)
    }),
    kind("Grey, with a top hat", 0x8390a8, 0x596680, 'H', |bird| {
        bird.outlined("M-5 -11L-6 -20H5L5 -11Z", rgb(0x39435c), LINE, INK)
            .stroke("M-4.2 -13.3H4", 1.8, rgb(0xffd23f))
            .stroke("M-8.5 -10.5H8.5", 2.4, INK)
    }),
];

/// Faces right, with its origin at the centre of its body.
pub fn bird(colour: Colour, wing: Wing) -> Drawing {
    let plumage = plumage(colour);
    let beak = match wing {
        Wing::Crashed => "M10 -3.5L17.5 -4L11.5 0L16.5 4.5L10 3Z",
        _ => "M10 -3.5C13.5 -3.5 16 -2.2 18 -0.3C15.5 1.8 13 2.8 10 2.8Z",
    };
    let bird = Drawing::default()
        .outlined(TAIL, plumage.wing, LINE, INK)
        .fill(BODY, plumage.body)
        .fill(BELLY, WHITE.with_alpha(0.62))
        .stroke(BODY, LINE, INK)
        .outlined(beak, rgb(0xffa23a), LINE, INK);
    let bird = match wing {
        Wing::Crashed => bird.stroke("M3.2 -6.2L7.8 -1.6M7.8 -6.2L3.2 -1.6", 1.6, INK),
        _ => bird
            .fill(oval(5.6, -3.6, 2.1, 2.6), INK)
            .fill(circle(6.3, -4.6, 0.85), WHITE),
    };
    let wing = match wing {
        Wing::Up => "M0 1C-0.5 -6 -7 -12 -13 -11.5C-14 -5 -9.5 3.5 -2.5 3.5Z",
        Wing::Level => "M0.5 1C-3 -3.5 -10 -3 -14 0C-11 6 -3 7 0.5 1Z",
        Wing::Down | Wing::Crashed => "M0 0C-5 -1.5 -11 4 -11.5 11.5C-5 12 1 7 0 0Z",
    };
    (plumage.dress)(bird).outlined(wing, plumage.wing, LINE, INK)
}
