//! The signs over a race: countdown, place, progress, and what a spectator can do.

use macroquad::prelude::{Rect, vec2};
use wingbeat_shared::{
    Phase, Tick,
    board::Unit,
    race::Seat,
    rules::{BOOST_ONE, Control},
    units::{TICKS_PER_SECOND, race_time},
    wire::Command,
};

use super::parts::{self, BUTTON, GAP};
use crate::{
    game::{Game, Intent, Menu},
    gfx::{Art, Icon, Stamp, medal, plumage},
    netplay::{Bird, RaceView, RoomView, Solo},
    ui::{Button, Cut, Frame, Key, Kind, Page, Text, Tone},
};

const LEADERS_LISTED: usize = 5;
/// In ticks.
const SPLIT_SHOWN: u32 = 60;

/// Without a `room` the player is alone, and can start again at any time.
pub fn page(game: &Game, frame: &Frame, room: Option<&RoomView>, race: &RaceView) -> Page {
    let solo = game.alone.as_ref().map(|alone| &alone.solo);
    let replay = solo.filter(|solo| solo.is_replay());
    let leave = room.map_or(Intent::Leave, |_| Menu::Leave.into());
    let count = game.count().unwrap_or(0);
    let name = match race.is_flying() {
        true if count > 0 => "countdown",
        true => "race",
        false if replay.is_some() => "replay",
        false => "watch",
    };
    let mut page = Page {
        back: Some(leave.clone()),
        in_flight: race.is_flying(),
        restless: true,
        ..Page::named(name)
    };
    let Some((_, seat)) = game.subject() else {
        return page;
    };
    let bird = &race.birds[seat.index()];

    let mut area = frame.area.inset(10.0);
    let mut bar = area.row(40.0, 4.0);
    page.button(
        bar.cut_right(40.0),
        Button::new("Leave", leave).icon(Icon::Close),
    );
    bar.cut_right(GAP);
    let place = bar.cut_left(if frame.wide { 130.0 } else { 78.0 });
    bar.cut_right(if frame.wide { 82.0 } else { 0.0 });
    if race.birds.len() > 1 && count == 0 {
        page.text(
            place,
            Text::on_sky(parts::ordinal(bird.place), 36.0)
                .tone(Tone::Sun)
                .left(),
        );
        page.text(
            Rect { h: 16.0, ..area },
            Text::on_sky(format!("of {}", race.birds.len()), 14.0).left(),
        );
        if frame.wide && room.is_some() {
            leaders(
                &mut page,
                { area }.cut_right(136.0).offset(vec2(0.0, 4.0)),
                race,
                seat,
            );
        }
    }
    let middle = Rect {
        y: bar.y,
        h: 70.0,
        ..frame.area
    };
    match race.course.finish_x() {
        Some(finish) => progress(&mut page, bar.centred(420.0, 40.0), race, bird, finish),
        None if count == 0 => score(&mut page, middle, race, bird),
        None => {}
    }

    let mut banner = Rect {
        y: area.y + area.h * if frame.wide { 0.1 } else { 0.07 },
        h: 200.0,
        ..frame.area
    }
    .centred(350.0, 200.0);
    if let Some(solo) = replay {
        super::replay::controls(&mut page, frame, solo);
        if bird.pose.flight.is_over() {
            news(&mut page, banner, race, bird);
        }
        return page;
    }
    if room.is_none() {
        own_pace(&mut page, { area }.cut_right(40.0), solo);
    }
    if solo.is_some_and(|solo| solo.paused) {
        (page.name, page.in_flight) = ("paused", false);
        page.text(banner.row(80.0, GAP), Text::on_sky("Paused", 56.0));
        page.button(
            banner.cut_top(52.0).centred(180.0, 52.0),
            Button::new("Fly on", Intent::Pause(false)).primary(),
        );
        return page;
    }
    if count > 0 || race.time() < 30.0 {
        let words = match count {
            0 => "Go!".into(),
            1..=3 => count.to_string(),
            _ => "Get ready".into(),
        };
        page.text(banner.cut_top(80.0), Text::on_sky(words, 72.0));
    } else {
        news(&mut page, banner, race, bird);
    }

    area.cut_bottom(if frame.wide { 0.0 } else { 56.0 });
    if race.is_flying() {
        teach(&mut page, game, &mut area, race, frame.wide);
    } else if let (Some(room), None) = (room, &race.results) {
        spectate(&mut page, &mut area, race, seat, room);
    }
    if room.is_some_and(RoomView::is_host) && !race.is_flying() && may_call_time(race) {
        page.button(
            area.cut_bottom(BUTTON).centred(150.0, BUTTON),
            Button::new("Call time", Command::CallTime),
        );
    }
    page
}

/// Starting again, and without a server, pausing.
fn own_pace(page: &mut Page, mut column: Rect, solo: Option<&Solo>) {
    page.button(
        column.row(40.0, 4.0),
        Button::new("Try again", Intent::Retry).icon(Icon::Again),
    );
    page.shortcuts.push((Key::Retry, Intent::Retry));
    if let Some(solo) = solo {
        page.button(
            column.cut_top(40.0),
            Button::new("Pause", Intent::Pause(!solo.paused)).icon(Icon::Pause),
        );
        page.shortcuts
            .push((Key::Pause, Intent::Pause(!solo.paused)));
    }
}

/// Every bird on a track from the start to the finish, with the time and the boost below.
fn progress(page: &mut Page, area: Rect, race: &RaceView, followed: &Bird, finish: i32) {
    let track = area.inset(12.0).centred(f32::MAX, 12.0);
    page.add(track.inset(-2.0), Kind::Patch(Tone::Veil));
    let at = |bird: &Bird| {
        let share = (bird.pose.flight.x() as f32 / finish as f32).min(1.0);
        vec2(track.x + 6.0 + (track.w - 12.0) * share, track.center().y)
    };
    page.add(
        Rect {
            w: at(followed).x - track.x + 6.0,
            ..track
        },
        Kind::Patch(Tone::Sun),
    );
    for bird in race
        .birds
        .iter()
        .filter(|bird| !std::ptr::eq(*bird, followed))
    {
        page.art(Art::Disc, Stamp::at(at(bird)).size(6.5), Tone::Dark);
        page.art(
            Art::Disc,
            Stamp::at(at(bird)).size(4.8),
            Tone::Exact(plumage(bird.profile.colour).body),
        );
    }
    parts::bird(page, at(followed), followed.profile.colour, 0.8);

    let flight = &followed.pose.flight;
    let ms = flight
        .outcome()
        .finish_ms
        .unwrap_or(flight.tick.0 * 1000 / TICKS_PER_SECOND);
    let mut below = Rect {
        y: area.bottom() - 2.0,
        h: 22.0,
        ..track
    };
    page.text(
        below.cut_left(70.0),
        Text::on_sky(format!("{}.{}", ms / 1000, ms / 100 % 10), 18.0).left(),
    );
    let percent = flight.boost * 100 / BOOST_ONE;
    if percent > 0 && !flight.is_over() {
        page.text(
            below,
            Text::on_sky(format!("+{percent}% speed"), 18.0)
                .tone(Tone::Sun)
                .right(),
        );
    }
}

fn score(page: &mut Page, area: Rect, race: &RaceView, followed: &Bird) {
    let (unit, gates) = (Unit::of(&race.course.rules), followed.pose.flight.gates);
    page.text(
        area,
        Text::on_sky(
            unit.score(&followed.pose.flight.outcome())
                .unwrap_or(0)
                .to_string(),
            56.0,
        ),
    );
    if let Some((_, metal)) = medal(gates).filter(|_| unit == Unit::Gates) {
        let aside = 30.0 + 18.0 * gates.to_string().len() as f32;
        page.art(
            Art::Medal,
            Stamp::at(area.center() + vec2(aside, 0.0)).size(1.4),
            Tone::Exact(metal),
        );
    }
}

fn leaders(page: &mut Page, mut area: Rect, race: &RaceView, followed: Seat) {
    let mut birds: Vec<_> = Seat::number(&race.birds).collect();
    birds.sort_by_key(|(seat, bird)| (bird.place, *seat != followed));
    for (seat, bird) in birds.into_iter().take(LEADERS_LISTED) {
        let mut row = area.row(17.0, 2.0);
        let tone = if seat == followed {
            Tone::Sun
        } else {
            Tone::WHITE
        };
        page.add(row, Kind::Patch(Tone::Veil));
        page.text(
            row.cut_left(20.0),
            Text::new(bird.place.to_string(), 11.0).tone(tone),
        );
        page.art(
            Art::Disc,
            Stamp::at(row.cut_left(10.0).center()).size(4.0),
            Tone::Exact(plumage(bird.profile.colour).body),
        );
        let name = parts::bird_name(&bird.profile, race.birds.iter().map(|bird| &bird.profile));
        page.text(row.inset(3.0), Text::new(name, 11.0).tone(tone).left());
    }
}

/// How the followed flight ended, or how long the race has left.
fn news(page: &mut Page, mut banner: Rect, race: &RaceView, bird: &Bird) {
    let flight = &bird.pose.flight;
    let left = race
        .cutoff
        .since(Tick(race.time() as u32))
        .div_ceil(TICKS_PER_SECOND);
    let (headline, detail) = match flight.phase {
        Phase::Finished { ms } => ("Finished!", race_time(ms)),
        Phase::Crashed => {
            let unit = Unit::of(&race.course.rules);
            (
                "Crashed!",
                unit.score(&flight.outcome())
                    .map_or(Unit::Gates.show(flight.gates), |score| unit.show(score)),
            )
        }
        _ if race.results.is_some() || left == 0 => ("Time!", String::new()),
        _ if let Some(split) = race
            .split
            .filter(|split| flight.tick < split.at + SPLIT_SHOWN) =>
        {
            let tone = if split.behind_ms > 0 {
                Tone::Coral
            } else {
                Tone::Leaf
            };
            return page.text(
                banner.cut_top(34.0),
                Text::on_sky(format!("{:+.2}", f64::from(split.behind_ms) / 1000.0), 30.0)
                    .tone(tone),
            );
        }
        _ if left <= 60 && race.birds.len() > 1 => {
            let tone = if left <= 10 { Tone::Sun } else { Tone::WHITE };
            return page.text(
                banner.cut_top(24.0),
                Text::on_sky(format!("{left} s left"), 20.0).tone(tone),
            );
        }
        _ => return,
    };
    page.text(
        banner.cut_top(56.0),
        Text::on_sky(headline, 46.0).tone(Tone::Sun),
    );
    page.text(banner.cut_top(34.0), Text::on_sky(detail, 26.0));
}

/// The one control, until it has been used, and again after each crash.
fn teach(page: &mut Page, game: &Game, area: &mut Rect, race: &RaceView, wide: bool) {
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

fn spectate(page: &mut Page, area: &mut Rect, race: &RaceView, followed: Seat, room: &RoomView) {
    let mut flying: Vec<_> = Seat::number(&race.birds)
        .filter(|(_, bird)| !bird.pose.flight.is_over())
        .map(|(seat, _)| seat)
        .collect();
    if Some(followed) == race.own_seat() || flying.is_empty() {
        return;
    }
    // From the one after the followed bird, round to it.
    flying.sort_by_key(|seat| (*seat <= followed, *seat));
    flying.retain(|seat| *seat != followed);
    let mut bar = area.cut_bottom(BUTTON).centred(340.0, BUTTON);
    area.cut_bottom(GAP);
    if let (Some(next), Some(previous)) = (flying.first(), flying.last()) {
        page.button(
            bar.cut_left(BUTTON),
            Button::new("Follow the previous bird", Intent::Follow(*previous)).icon(Icon::Back),
        );
        page.button(
            bar.cut_right(BUTTON),
            Button::new("Follow the next bird", Intent::Follow(*next)).icon(Icon::Forward),
        );
    }
    let mut plate = bar.centred(240.0, BUTTON);
    page.add(plate, Kind::Patch(Tone::Veil));
    plate = plate.inset(4.0);
    let name = parts::bird_name(
        &race.birds[followed.index()].profile,
        race.birds.iter().map(|bird| &bird.profile),
    );
    page.text(plate.cut_top(20.0), Text::new(name, 16.0).tone(Tone::WHITE));
    let waits = room.me().is_some_and(|me| !me.watching);
    page.text(
        plate,
        Text::new(
            if waits {
                "Watching. You fly the next race."
            } else {
                "Watching"
            },
            12.0,
        )
        .tone(Tone::Sun),
    );
}

/// The server decides; this only keeps the button away when it would be refused or do nothing.
fn may_call_time(race: &RaceView) -> bool {
    let humans = || race.birds.iter().filter(|bird| bird.profile.bot.is_none());
    let shortened = race.cutoff.0 < race.course.rules.time_limit;
    let flying = humans().filter(|bird| !bird.pose.flight.is_over()).count();
    race.results.is_none()
        && match race.course.finish_x() {
            Some(_) => shortened && flying > 0 && f64::from(race.cutoff.0) - race.time() > 200.0,
            None => !shortened && flying == 1,
        }
}
