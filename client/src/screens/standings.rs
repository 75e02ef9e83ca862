//! The table of a race's results, or of a series' points.

use macroquad::prelude::{Rect, vec2};
use wingbeat_shared::{
    Outcome, PX, PlayerId,
    board::Unit,
    rules::Goal,
    wire::{Profile, Results, SeriesTable},
};

use super::parts;
use crate::{
    game::{Game, Intent},
    gfx::{Art, Stamp, medal},
    netplay::{RaceView, RoomView},
    ui::{Button, Cut, Kind, Page, Text, Tone},
};

const ROW: f32 = 36.0;

/// A line of either table.
pub struct Line<'a> {
    pub place: u32,
    pub profile: &'a Profile,
    result: String,
    /// Under the name, and under the result.
    details: [String; 2],
    medal: Option<u32>,
}

pub fn race_lines<'a>(race: &'a RaceView, results: &Results) -> Vec<Line<'a>> {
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

pub fn series_lines(table: &SeriesTable) -> Vec<Line<'_>> {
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

/// `series` is its table, and whether that is what the lines are of.
pub fn table(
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
