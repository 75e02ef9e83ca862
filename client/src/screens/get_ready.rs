//! Teaching a mode's control.

use macroquad::prelude::{Rect, vec2};
use wingbeat_shared::{Phase, rules::Control};

use super::parts;
use crate::{
    game::Game,
    gfx::{Art, Stamp},
    netplay::RaceView,
    ui::{Cut, Kind, Page, Text, Tone},
};

/// The one control, until it has been used, and again after each crash.
pub fn teach(page: &mut Page, game: &Game, area: &mut Rect, race: &RaceView, wide: bool) {
    let Some(flight) = race.own_flight() else {
        return;
    };
    let press = if game.platform.has_touch() {
        "Tap"
    } else {
        "Press Space or click"
    };
    if flight.flaps == 0 && flight.crashes == 0 {
        area.cut_bottom(if wide { 50.0 } else { 20.0 });
        let card = area.cut_bottom(92.0).centred(340.0, 92.0);
        page.add(card, Kind::Panel);
        let mut inside = card.inset(10.0);
        let stage = inside.cut_left(74.0).center();
        // The bird on the card hops as a flapped one does.
        let hop = if game.is_calm() {
            0.5
        } else {
            (game.now.0 % 600) as f32 / 600.0
        };
        let bird =
            Stamp::at(stage + vec2(0.0, 12.0 - 84.0 * hop * (1.0 - hop))).angle(hop * 0.8 - 0.4);
        let rings = race.course.rules.rings.is_some();
        let (how, aim) = match race.course.rules.twists.control {
            Control::Hold if game.platform.has_touch() => (
                "Touch and hold to rise".into(),
                "Let go to sink. Keep off the ceiling.",
            ),
            Control::Hold => (
                "Hold Space to rise".into(),
                "Let go to sink. Keep off the ceiling.",
            ),
            Control::FlapWhenFalling => (
                format!("{press} to flap"),
                "It works only while you fall, and each flap is a point.",
            ),
            Control::Flap if rings => (
                format!("{press} to flap"),
                "Fly through the middle of each ring to go faster.",
            ),
            Control::Flap => (
                format!("{press} to flap"),
                "Fly through the gaps. You have one life.",
            ),
        };
        let halves = [Art::RingBack, Art::RingFront].map(|half| rings.then_some(half));
        let [back, front] = halves.map(|half| half.map(|half| (half, Stamp::at(stage).size(1.25))));
        for (art, stamp) in [
            back,
            Some((
                Art::Bird(parts::own_colour(game), parts::beating(game)),
                bird,
            )),
            front,
        ]
        .into_iter()
        .flatten()
        {
            page.art(art, stamp, Tone::WHITE);
        }
        page.text(inside.cut_top(34.0), Text::new(how, 20.0).left());
        page.text(
            inside,
            Text {
                size: 14.0,
                ..Text::note(aim).left()
            },
        );
    } else if matches!(flight.phase, Phase::Perched { .. }) && flight.can_flap() {
        area.cut_bottom(60.0);
        page.text(
            area.cut_bottom(30.0),
            Text::on_sky(format!("{press} to fly on"), 22.0),
        );
    }
}
