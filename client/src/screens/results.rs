//! After a race: the podium, everyone's results or the series' points, and the rematch.

use macroquad::prelude::{Rect, vec2};
use wingbeat_shared::{
    Outcome, PX, PlayerId,
    board::Unit,
    rules::Goal,
    wire::{Command, Profile, Results, SaveState, SeriesTable},
};

use super::parts::{self, BIG_BUTTON, GAP};
use crate::{
    game::{Game, Intent, Menu},
    gfx::{Art, Stamp, Wing, medal},
    netplay::{RaceView, RoomView},
    ui::{Button, Cut, Frame, Key, Kind, Page, Text, Tone},
};

const ROW: f32 = 36.0;

/// A line of either table.
struct Line<'a> {
    place: u32,
    profile: &'a Profile,
    result: String,
    /// Under the name, and under the result.
    details: [String; 2],
    medal: Option<u32>,
}

pub fn page(game: &Game, frame: &Frame, room: Option<&RoomView>, race: &RaceView) -> Page {
    let me = race
        .own_bird()
        .map(|bird| bird.profile.id)
        .or(room.map(|room| room.own_id));
    let mut page = Page {
        back: Some(room.map_or(Intent::Leave, |_| Menu::Leave.into())),
        ..Page::named("results")
    };
    let Some(results) = &race.results else {
        return page;
    };
    let series_over = results
        .series
        .as_ref()
        .is_some_and(|table| table.raced >= table.of);
    let series = results
        .series
        .as_ref()
        .filter(|_| game.shows_series.unwrap_or(series_over));
    let lines = series.map_or_else(|| race_lines(race, results), series_lines);

    let mut stage = frame.stage();
    let mut side = if frame.wide {
        stage.cut_left(310.0)
    } else {
        stage.cut_top(270.0)
    };
    if frame.wide {
        stage.cut_left(12.0)
    } else {
        stage.cut_top(10.0)
    };
    let mut actions = stage.cut_bottom(BIG_BUTTON + 4.0);
    stage.cut_bottom(12.0);
    let own = side.cut_bottom(if frame.wide { 84.0 } else { 62.0 });
    let (verb, what) = match series {
        None => ("win", ""),
        Some(_) if series_over => ("win", " the series"),
        Some(_) => ("lead", ""),
    };
    let headline = match (
        lines.iter().filter(|line| line.place == 1).count(),
        lines.first(),
    ) {
        _ if lines.len() == 1 => "Race over".into(),
        (1, Some(first)) => match Some(first.profile.id) == me {
            true => format!("You {verb}{what}!"),
            false => format!("{} {verb}s{what}!", first.profile.name),
        },
        (tied, _) if lines[..tied].iter().all(|line| line.profile.bot.is_some()) => {
            format!("The bots {verb}{what}!")
        }
        _ => "It's a tie!".into(),
    };
    let mut top = side.cut_bottom(side.h.min(290.0));
    page.text(
        top.row(44.0, 12.0),
        Text::on_sky(headline, 32.0).tone(Tone::Sun),
    );
    podium(
        &mut page,
        game,
        Rect {
            h: top.h + 10.0,
            ..top
        }
        .centred(290.0, f32::MAX),
        &lines,
    );
    own_result(&mut page, game, own, race, room);

    page.add(stage, Kind::Panel);
    table(
        &mut page,
        game,
        stage.inset(12.0),
        &lines,
        (me, room),
        results
            .series
            .as_ref()
            .map(|table| (table, series.is_some())),
    );

    let again = if results.series.is_some() && !series_over {
        "Next race"
    } else {
        "Race again"
    };
    let ranks = race
        .mode
        .board()
        .filter(|_| game.alone.is_none())
        .map(|board| Button::new("Ranks", parts::leaderboard(board)));
    let (others, start) = match room {
        Some(room) if room.is_host() => (
            [Some(Button::new("Lobby", Command::Lobby)), None],
            parts::start_button(game, room, again, again),
        ),
        Some(room) => ([ranks, None], parts::start_button(game, room, again, again)),
        None => {
            page.shortcuts.push((Key::Retry, Intent::Retry));
            let copy = boast(game, race).map(|line| Button::new("Copy", Intent::Copy(line)));
            (
                [ranks, copy],
                Button::new("Try again", Intent::Retry).primary(),
            )
        }
    };
    let armed = game.results_are_armed();
    for button in [Button::new("Leave", Intent::Leave)]
        .into_iter()
        .chain(others.into_iter().flatten())
    {
        page.button(
            actions.cut_left(if frame.wide { 80.0 } else { 70.0 }),
            button.enabled(armed),
        );
        actions.cut_left(6.0);
    }
    page.button(actions, start.enabled(armed));
    page
}

/// A saved daily run as a line for a chat.
fn boast(game: &Game, race: &RaceView) -> Option<String> {
    let Some(SaveState::Saved { run, .. }) = race.save else {
        return None;
    };
    let (site, _) = game.netplay.room()?.invitation.url.rsplit_once("/r/")?;
    let time = Unit::Ms.show(race.own_standing()?.outcome.finish_ms?);
    Some(format!(
        "Wingbeat daily {}: {time}. Race my ghost: {site}/runs/{run}",
        race.daily.as_ref()?
    ))
}

fn race_lines<'a>(race: &'a RaceView, results: &Results) -> Vec<Line<'a>> {
    let rules = &race.course.rules;
    let unit = Unit::of(rules);
    let best = results
        .standings
        .first()
        .and_then(|first| unit.score(&first.outcome));
    let line = |standing: &wingbeat_shared::race::Standing| {
        let Outcome {
            flaps,
            crashes,
            gates,
            ..
        } = standing.outcome;
        let score = unit.score(&standing.outcome);
        let behind = score
            .zip(best)
            .map(|(score, best)| score.abs_diff(best))
            .filter(|gap| *gap > 0);
        let (result, gap) = match (score, race.course.finish_x()) {
            (None, Some(finish)) => (
                format!(
                    "{}%",
                    standing.outcome.distance as i32 * 100 / (finish / PX)
                ),
                "did not finish".into(),
            ),
            (_, Some(_)) => (
                unit.show(score.unwrap_or(0)),
                behind
                    .map(|gap| format!("+{}", unit.show(gap)))
                    .unwrap_or_default(),
            ),
            (_, None) if crashes == 0 => (unit.show(score.unwrap_or(0)), "still flying".into()),
            (_, None) => (
                unit.show(score.unwrap_or(0)),
                behind
                    .map(|gap| format!("{gap} behind"))
                    .unwrap_or_default(),
            ),
        };
        Line {
            place: standing.place,
            profile: &race.birds[standing.seat.index()].profile,
            details: [
                format!(
                    "{} · {}",
                    parts::counted(flaps, "flap", "flaps"),
                    parts::counted(crashes, "crash", "crashes")
                ),
                gap,
            ],
            medal: (rules.goal == Goal::Endless).then_some(gates),
            result,
        }
    };
    results.standings.iter().map(line).collect()
}

fn series_lines(table: &SeriesTable) -> Vec<Line<'_>> {
    let lines = table.rows.iter().map(|row| Line {
        place: 1 + table
            .rows
            .partition_point(|other| other.points > row.points) as u32,
        profile: &row.profile,
        result: format!(
            "{} {}",
            row.points,
            if row.points == 1 { "point" } else { "points" }
        ),
        details: Default::default(),
        medal: None,
    });
    lines.collect()
}

fn podium(page: &mut Page, game: &Game, area: Rect, lines: &[Line]) {
    for (mut column, nth) in area.columns(3, 4.0).zip([1, 0, 2]) {
        let Some(line) = lines.get(nth) else { continue };
        let step = (line.place as usize - 1).min(2);
        let block = column.cut_bottom((area.h - 62.0) * [1.0, 0.74, 0.54][step]);
        page.add(block, Kind::Block(Tone::Podium(step)));
        page.text(
            Rect {
                h: block.h - 10.0,
                ..block
            },
            Text::new(line.place.to_string(), 30.0).tone(Tone::Dark),
        );
        let wing = if step == 0 {
            parts::beating(game)
        } else {
            Wing::Level
        };
        page.art(
            Art::Bird(line.profile.colour, wing),
            Stamp::at(column.cut_bottom(30.0).center()).size(1.3),
            Tone::WHITE,
        );
        page.text(
            column.cut_bottom(38.0).cut_top(20.0),
            Text::on_sky(&line.profile.name, 14.0),
        );
    }
}

/// Never says "saved" before the server does.
fn own_result(page: &mut Page, game: &Game, panel: Rect, race: &RaceView, room: Option<&RoomView>) {
    page.add(panel, Kind::Panel);
    let mut inside = panel.inset(GAP).centred(f32::MAX, 50.0);
    let Some(standing) = race.own_standing() else {
        let watching = room.and_then(RoomView::me).is_some_and(|me| me.watching);
        return page.text(
            inside,
            Text::new(
                if watching {
                    "You are watching."
                } else {
                    "You fly the next race."
                },
                17.0,
            ),
        );
    };
    let outcome = &standing.outcome;
    let unit = Unit::of(&race.course.rules);
    let metal = medal(outcome.gates).filter(|_| unit == Unit::Gates);
    let facts = [
        (race.birds.len() > 1).then(|| parts::ordinal(standing.place)),
        Some(
            unit.score(outcome)
                .map_or("did not finish".into(), |score| unit.show(score)),
        ),
        metal.map(|(name, _)| format!("{name} medal")),
    ];
    let facts = facts
        .into_iter()
        .flatten()
        .collect::<Vec<String>>()
        .join(" · ");
    page.text(
        inside.cut_top(inside.h * 0.56),
        Text::new(format!("You: {facts}"), 19.0),
    );
    let (words, tone) = match race.save {
        _ if let Some(alone) = &game.alone => match (&alone.run, alone.best) {
            (Some(_), _) => ("A race against a ghost ranks nowhere.".into(), Tone::Soft),
            (None, Some(true)) => ("Your best in practice!".into(), Tone::Good),
            (None, _) => (super::practice::record(game), Tone::Soft),
        },
        None if race.daily.is_some() && outcome.finish_ms.is_none() => (
            "Only a finish counts on the daily board.".into(),
            Tone::Soft,
        ),
        _ if outcome.flaps == 0 && race.save.is_none() => (
            "Without a flap, there is no run to save.".into(),
            Tone::Soft,
        ),
        None => ("Saving...".into(), Tone::Soft),
        Some(SaveState::Delayed) => ("Not saved yet. The server keeps trying.".into(), Tone::Bad),
        Some(SaveState::Dropped) => ("The server could not save this run.".into(), Tone::Bad),
        Some(SaveState::Saved {
            personal_best,
            rank,
            ..
        }) => {
            let (words, tone) = if personal_best {
                ("New personal best!", Tone::Good)
            } else {
                ("Saved.", Tone::Soft)
            };
            (
                rank.map_or(words.into(), |rank| {
                    format!("{words} You rank {}.", parts::ordinal(rank))
                }),
                tone,
            )
        }
    };
    page.text(inside, Text::new(words, 14.0).tone(tone));
}

/// `series` is its table, and whether that is what the lines are of.
fn table(
    page: &mut Page,
    game: &Game,
    mut area: Rect,
    lines: &[Line],
    (me, room): (Option<PlayerId>, Option<&RoomView>),
    series: Option<(&SeriesTable, bool)>,
) {
    let mut bar = area.row(32.0, 6.0);
    let fit = ((area.h + 3.0) / (ROW + 3.0)) as usize;
    let shown = parts::pager(page, game, bar.cut_right(116.0), lines.len(), fit);
    bar.cut_right(6.0);
    match series {
        Some((table, shown)) => parts::choice(page, bar, &[false, true], shown, |series| {
            Button::new(
                if series {
                    "Series".into()
                } else {
                    format!("Race {}/{}", table.raced, table.of)
                },
                Intent::ShowSeries(series),
            )
        }),
        None => page.text(bar.inset(4.0), Text::new("Results", 20.0).left()),
    }
    for line in &lines[shown] {
        let mut row = area.row(ROW, 3.0);
        let is_me = Some(line.profile.id) == me;
        let [tone, soft] = if is_me {
            [Tone::Dark; 2]
        } else {
            [Tone::Text, Tone::Soft]
        };
        page.add(row, Kind::Patch(if is_me { Tone::Sun } else { Tone::Row }));
        page.text(
            row.cut_left(30.0),
            Text::new(line.place.to_string(), 16.0).tone(tone),
        );
        parts::bird(
            page,
            row.cut_left(34.0).center() + vec2(-2.0, 2.0),
            line.profile.colour,
            0.68,
        );
        row.cut_right(10.0);
        let result = row.cut_right(88.0);
        if let Some((_, metal)) = line.medal.and_then(medal) {
            page.art(
                Art::Medal,
                Stamp::at(row.cut_right(24.0).center()),
                Tone::Exact(metal),
            );
        }
        let ready = room
            .and_then(|room| room.member(line.profile.id))
            .is_some_and(|member| member.ready);
        if ready {
            page.icon(
                row.cut_right(22.0).center(),
                crate::gfx::Icon::Check,
                0.7,
                if is_me { Tone::Dark } else { Tone::Good },
            );
        }
        let name = parts::bird_name(line.profile, lines.iter().map(|line| line.profile));
        let texts = [
            Text::new(name, 15.0).left(),
            Text::new(&line.result, 15.0).right(),
        ];
        for ((mut cell, text), detail) in [row, result].into_iter().zip(texts).zip(&line.details) {
            if !detail.is_empty() {
                cell.cut_top(2.0);
                let below = cell.cut_bottom(16.0).offset(vec2(0.0, -2.0));
                page.text(
                    below,
                    Text {
                        words: detail.clone(),
                        size: 11.0,
                        ..text.clone()
                    }
                    .tone(soft),
                );
            }
            page.text(cell, text.tone(tone));
        }
    }
}
