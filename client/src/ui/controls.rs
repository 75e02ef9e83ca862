//! Which button is pointed at, held or focused, and what pressing it means.

use macroquad::prelude::{Rect, Vec2};

use super::{Frame, Input, Key, Look, Page, draw::KNOB};
use crate::game::Intent;

/// Far more than any name, code, link or key.
const MOST_TYPED: usize = 400;
/// An arrow key moves a slider by this share of its length.
const NUDGE: f32 = 0.05;

/// Buttons are remembered by a point in them, since a page is made anew for every frame.
#[derive(Debug, Default)]
pub struct Controls {
    page: &'static str,
    pub pointer: Option<Vec2>,
    pub held: Option<Vec2>,
    /// Set once the keyboard has been used to move about.
    pub focus: Option<Vec2>,
}

impl Controls {
    /// A press that began on another page must not end on this one's buttons.
    pub fn turn_to(&mut self, page: &Page) {
        if self.page != page.name {
            *self = Self {
                page: page.name,
                ..Self::default()
            };
        }
    }

    pub fn handle(&mut self, page: &Page, frame: &Frame, input: Input) -> Option<Intent> {
        let button_at = |at: Vec2| page.buttons().filter(|(rect, _)| rect.contains(at)).last();
        match input {
            Input::Move(at) => {
                self.pointer = Some(at / frame.scale);
                return dragged(button_at(self.held?)?, at / frame.scale);
            }
            Input::Down(at) => {
                self.held = button_at(at / frame.scale).map(|(rect, _)| rect.center());
                self.focus = None;
                return dragged(button_at(self.held?)?, at / frame.scale);
            }
            Input::Up(at) => {
                self.pointer = None;
                let held = self.held.take()?;
                return button_at(at / frame.scale)
                    .filter(|(rect, button)| rect.contains(held) && button.look != Look::Slider)?
                    .1
                    .intent
                    .clone();
            }
            Input::Press(nth) => return page.buttons().nth(nth)?.1.intent.clone(),
            Input::Typed(text) => {
                return self.typing(page, Intent::Type(text.chars().take(MOST_TYPED).collect()));
            }
            Input::Insert(text) if text == " " && self.focus.is_some() => {}
            Input::Insert(text) => {
                return self.typing(
                    page,
                    Intent::Insert(text.chars().take(MOST_TYPED).collect()),
                );
            }
            Input::Key(key) => return self.key(page, key),
        }
        None
    }

    fn typing(&mut self, page: &Page, intent: Intent) -> Option<Intent> {
        page.field()?;
        self.focus = None;
        Some(intent)
    }

    fn key(&mut self, page: &Page, key: Key) -> Option<Intent> {
        let buttons: Vec<_> = page.buttons().collect();
        let focused = self
            .focus
            .and_then(|at| buttons.iter().rposition(|(rect, _)| rect.contains(at)));
        let primary = buttons
            .iter()
            .position(|(_, button)| button.look == Look::Primary);
        let current = focused.or(primary);
        let slider = focused.and_then(|nth| match buttons[nth].1.intent {
            Some(Intent::Slide(slider, share)) => Some((slider, share)),
            _ => None,
        });
        if let (Key::Left | Key::Right, Some((slider, share))) = (key, slider) {
            return Some(Intent::Slide(
                slider,
                share + if key == Key::Left { -NUDGE } else { NUDGE },
            ));
        }
        let direction = match key {
            Key::Retry | Key::Pause => {
                return page
                    .shortcuts
                    .iter()
                    .find(|(its, _)| *its == key)
                    .map(|(_, intent)| intent.clone());
            }
            Key::Escape => return page.back.clone(),
            _ if page.in_flight => return None,
            Key::Backspace => return self.typing(page, Intent::Erase),
            Key::Clear => return self.typing(page, Intent::Type(String::new())),
            Key::Space if focused.is_none() && page.field().is_some() => return None,
            Key::Enter | Key::Space => return buttons[current?].1.intent.clone(),
            Key::PageUp | Key::PageDown => {
                let wanted = if key == Key::PageUp {
                    crate::gfx::Icon::Back
                } else {
                    crate::gfx::Icon::Forward
                };
                let turns = |button: &super::Button| {
                    matches!(button.intent, Some(Intent::TurnTo(_) | Intent::Follow(_)))
                };
                return buttons
                    .iter()
                    .find(|(_, it)| it.icon == Some(wanted) && turns(it))?
                    .1
                    .intent
                    .clone();
            }
            Key::Next | Key::Previous => {
                let step = if key == Key::Next {
                    1
                } else {
                    buttons.len().checked_sub(1)?
                };
                let next = current.map_or(0, |current| (current + step) % buttons.len());
                self.focus = Some(buttons.get(next)?.0.center());
                return None;
            }
            Key::Up => Vec2::NEG_Y,
            Key::Down => Vec2::Y,
            Key::Left => Vec2::NEG_X,
            Key::Right => Vec2::X,
        };
        let from = buttons.get(current.unwrap_or(0))?.0;
        let next = nearest(from, direction, buttons.iter().map(|(rect, _)| *rect))
            .filter(|_| current.is_some());
        self.focus = Some(next.unwrap_or(from).center());
        None
    }
}

fn dragged((rect, button): (Rect, &super::Button), to: Vec2) -> Option<Intent> {
    let Some(Intent::Slide(slider, _)) = button.intent else {
        return None;
    };
    Some(Intent::Slide(
        slider,
        ((to.x - rect.x - KNOB) / (rect.w - 2.0 * KNOB)).clamp(0.0, 1.0),
    ))
}

/// The nearest rectangle that lies in `direction`, preferring those that are in line.
fn nearest(from: Rect, direction: Vec2, others: impl Iterator<Item = Rect>) -> Option<Rect> {
    let gap = |other: &Rect| {
        ((other.center() - from.center()).abs() - (other.size() + from.size()) / 2.0)
            .max(Vec2::ZERO)
    };
    let cost = |other: &Rect| {
        let off_line = gap(other).dot(direction.perp().abs());
        gap(other).dot(direction.abs())
            + 4.0 * off_line
            + other.center().distance(from.center()) / 100.0
    };
    let reach = from.size().dot(direction.abs()) / 2.0;
    let ahead = others.filter(|other| (other.center() - from.center()).dot(direction) > reach);
    ahead.min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

#[cfg(test)]
mod tests {
    use macroquad::prelude::vec2;

    use super::*;
    use crate::ui::Button;

    fn menu() -> (Controls, Page, Frame) {
        let mut page = Page::named("menu");
        page.button(
            Rect::new(0.0, 0.0, 200.0, 40.0),
            Button::new("Make", Intent::Create).primary(),
        );
        page.button(
            Rect::new(0.0, 50.0, 90.0, 40.0),
            Button::new("Quick", Intent::Quick),
        );
        page.button(
            Rect::new(110.0, 50.0, 90.0, 40.0),
            Button::new("Leave", Intent::Leave),
        );
        let frame = Frame {
            scale: 1.0,
            area: Rect::new(0.0, 0.0, 200.0, 90.0),
            wide: true,
        };
        (Controls::default(), page, frame)
    }

    fn last_intent<const N: usize>(inputs: [Input; N], in_flight: bool) -> Option<Intent> {
        let (mut controls, page, frame) = menu();
        let page = Page { in_flight, ..page };
        inputs
            .map(|input| controls.handle(&page, &frame, input))
            .last()?
            .clone()
    }

    #[test]
    fn arrows_and_enter_reach_every_button() {
        let [down, right, enter] = [Key::Down, Key::Right, Key::Enter].map(Input::Key);
        assert_eq!(last_intent([enter.clone()], false), Some(Intent::Create));
        assert_eq!(
            last_intent([down.clone(), enter.clone()], false),
            Some(Intent::Quick)
        );
        assert_eq!(
            last_intent([down, right, enter], false),
            Some(Intent::Leave)
        );
    }

    #[test]
    fn a_tap_counts_only_if_it_ends_on_the_button_where_it_began() {
        let (quick, leave) = (vec2(10.0, 60.0), vec2(120.0, 60.0));
        assert_eq!(
            last_intent([Input::Down(quick), Input::Up(quick)], false),
            Some(Intent::Quick)
        );
        assert_eq!(
            last_intent([Input::Down(quick), Input::Up(leave)], false),
            None
        );
        assert_eq!(last_intent([Input::Up(leave)], false), None);
    }

    #[test]
    fn in_flight_space_presses_no_button() {
        assert_eq!(last_intent([Input::Key(Key::Space)], true), None);
    }
}
