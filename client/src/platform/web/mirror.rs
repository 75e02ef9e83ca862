//! The page's buttons and words, told to the browser. It lays real elements over the canvas for
//! typing, for copying and for screen readers.

use macroquad::prelude::Rect;
use serde::Serialize;

use crate::{
    game::Intent,
    ui::{Field, Frame, Kind, Page},
};

#[derive(Default, PartialEq, Serialize)]
pub struct Mirror {
    screen: &'static str,
    words: Vec<String>,
    buttons: Vec<Button>,
    field: Option<([f32; 4], Field)>,
}

#[derive(PartialEq, Serialize)]
struct Button {
    label: String,
    /// In device pixels.
    rect: [f32; 4],
    /// A browser copies and shares only from within a real click.
    needs_gesture: bool,
}

impl Mirror {
    pub fn of(page: &Page, frame: &Frame) -> Self {
        let pixels = |rect: Rect| {
            [rect.x, rect.y, rect.w, rect.h].map(|length| (length * frame.scale).round())
        };
        let words = page.widgets.iter().filter_map(|(_, kind)| match kind {
            Kind::Text(text) if !page.restless || text.wraps => Some(text.words.clone()),
            _ => None,
        });
        let buttons = page.buttons().map(|(rect, button)| Button {
            label: button.label.clone(),
            rect: pixels(rect),
            needs_gesture: matches!(button.intent, Some(Intent::Copy(_) | Intent::Share(_))),
        });
        Self {
            screen: page.name,
            words: words.collect(),
            buttons: buttons.collect(),
            field: page
                .field()
                .map(|(rect, field)| (pixels(rect), field.clone())),
        }
    }
}
