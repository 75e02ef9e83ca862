//! Typing a room's code.

use super::parts::{self, BIG_BUTTON, GAP};
use crate::{
    game::{Game, Intent},
    ui::{Button, Cut, Field, Frame, Page},
};

pub fn page(game: &Game, frame: &Frame) -> Page {
    let (mut page, mut inside) = parts::typing_sheet("join", "Join a room", frame, 222.0);
    let field = Field {
        label: "Room code",
        value: String::new(),
        placeholder: "Room code",
        is_code: true,
    };
    parts::field(
        &mut page,
        &mut inside,
        game,
        field,
        "Type your host's code, or paste their link.",
    );
    let mut row = inside.cut_top(BIG_BUTTON);
    page.button(
        row.cut_left(136.0),
        Button::new("Only watch", Intent::Join { watch: true }),
    );
    row.cut_left(GAP);
    page.button(
        row,
        Button::new("Join", Intent::Join { watch: false }).primary(),
    );
    page
}
