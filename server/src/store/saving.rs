//! Saving races with all that follows from them: runs, ratings, entries and events.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use sqlx::{QueryBuilder, Transaction};
use wingbeat_shared::{
    Mode, PlayerId, RaceId,
    board::{BoardKind, Period, Unit},
    wire::{SaveState, codec},
};

use super::{
    Connection, Engine, NewPlayer, Store, boards,
    entries::{Candidate, Offers, sort_key},
    events::News,
    fetch_in, insert, players,
    ratings::{Rated, Skills},
};
use crate::{
    room::{RaceRecord, RunRecord},
    scope::{Scope, day_of},
};

/// A race and the time at which it ended, which decides its day and its week.
type Ended = (RaceRecord, Timestamp);

struct NewRun<'a> {
    race: RaceId,
    run: &'a RunRecord,
    achieved_at: i64,
    sort_key: Option<i64>,
    rated: Option<Rated>,
}

/// One transaction that loads many players and races, by the code that saves live ones.
pub struct Import(Transaction<'static, Engine>);

impl Import {
    pub async fn add(&mut self, players: &[NewPlayer], races: &[Ended]) -> sqlx::Result<()> {
        players::add(&mut self.0, players).await?;
        save(&mut self.0, races).await
    }

    pub async fn commit(self) -> sqlx::Result<()> {
        self.0.commit().await
    }
}

impl Store {
    /// Saves all or none. Saving a race again changes nothing, so a commit whose fate is unknown
    /// can be repeated.
    pub async fn save_races(
        &self,
        races: &[Ended],
    ) -> sqlx::Result<Vec<Vec<(PlayerId, SaveState)>>> {
        let mut transaction = self.begin_write().await?;
        save(&mut transaction, races).await?;
        let mut saved = Vec::new();
        for race in races {
            saved.push(report(&mut transaction, race).await?);
        }
        transaction.commit().await?;
        self.news.notify_one();
        Ok(saved)
    }

    pub async fn import(&self) -> sqlx::Result<Import> {
        self.begin_write().await.map(Import)
    }
}

async fn save(db: &mut Connection, races: &[Ended]) -> sqlx::Result<()> {
    let races = unsaved(db, races).await?;
    let all_runs = races.iter().flat_map(|(race, _)| &race.runs);
    let players = all_runs.map(|run| run.player.0.cast_signed()).collect();
    let mut skills = Skills::read(db, players).await?;
    let (mut new_runs, mut offers, mut news) = (Vec::new(), Offers::default(), News::default());

    for (race, ended) in &races {
        let mut runs: Vec<_> = race.runs.iter().collect();
        runs.retain(|run| skills.knows(run.player));
        // Best first, so that a race sets at most one record.
        runs.sort_by_key(|run| run.place);
        let (unit, day) = (Unit::of(&race.course.rules), day_of(*ended));
        let scopes = Scope::of_run(race.mode, race.date, *ended);
        let achieved_at = ended.as_millisecond();
        news.race(race.id);
        let ratings = match Mode::RANKED.contains(&race.mode) {
            true => skills.rate(&runs),
            false => vec![None; runs.len()],
        };

        for (run, rated) in runs.iter().zip(ratings) {
            let candidate = |unit, score| Candidate {
                sort_key: sort_key(unit, score),
                achieved_at,
                run: run.id,
            };
            let score = unit.score(&run.outcome).filter(|_| !scopes.is_empty());
            let scored = score.map(|score| candidate(unit, score));
            if let Some(scored) = scored {
                news.run(db, race.id, &scopes, scored).await?;
                for scope in &scopes {
                    offers.add(run.player, *scope, scored);
                }
            }
            if let Some(rated) = rated {
                let scope = Scope::new(BoardKind::Rating, Period::All, day);
                offers.add(run.player, scope, candidate(Unit::Rating, rated.points));
            }
            new_runs.push(NewRun {
                race: race.id,
                run,
                achieved_at,
                sort_key: scored.map(|scored| scored.sort_key),
                rated,
            });
        }
    }

    insert_races(db, &races).await?;
    insert_runs(db, &new_runs).await?;
    skills.write(db).await?;
    offers.write(db).await?;
    news.write(db).await
}

async fn unsaved<'a>(db: &mut Connection, races: &'a [Ended]) -> sqlx::Result<Vec<&'a Ended>> {
    let id = |(race, _): &Ended| race.id.0.cast_signed();
    let query = QueryBuilder::new("SELECT id FROM races WHERE id");
    let saved: Vec<(i64,)> = fetch_in(db, query, races.iter().map(id).collect()).await?;
    let mut seen: HashSet<_> = saved.into_iter().map(|(id,)| id).collect();
    Ok(races.iter().filter(|race| seen.insert(id(race))).collect())
}

async fn insert_races(db: &mut Connection, races: &[&Ended]) -> sqlx::Result<()> {
    let into = "INSERT INTO races (id, mode, rules_version, rules, seed, day, birds, bots)";
    insert(db, into, races, "", |mut row, (race, _)| {
        row.push_bind(race.id.0.cast_signed())
            .push_bind(race.mode.name())
            .push_bind(i64::from(Mode::RULES_VERSION))
            .push_bind(codec::encode(&race.course.rules))
            .push_bind(race.course.seed.0.cast_signed())
            .push_bind(race.date.map(|date| date.to_string()))
            .push_bind(i64::from(race.birds))
            .push_bind(codec::encode(&race.bots));
    })
    .await
}

async fn insert_runs(db: &mut Connection, runs: &[NewRun<'_>]) -> sqlx::Result<()> {
    let into = "INSERT INTO runs (id, race_id, player_id, achieved_at, sort_key, place, rating,
        rating_change, ticks, finish_ms, gates, distance, flaps, crashes, inputs)";
    insert(db, into, runs, "", |mut row, new| {
        let (run, outcome) = (new.run, new.run.outcome);
        row.push_bind(run.id.0.cast_signed())
            .push_bind(new.race.0.cast_signed())
            .push_bind(run.player.0.cast_signed())
            .push_bind(new.achieved_at)
            .push_bind(new.sort_key)
            .push_bind(i64::from(run.place))
            .push_bind(new.rated.map(|rated| i64::from(rated.points)))
            .push_bind(new.rated.map(|rated| i64::from(rated.change)))
            .push_bind(i64::from(outcome.ticks.0))
            .push_bind(outcome.finish_ms.map(i64::from))
            .push_bind(i64::from(outcome.gates))
            .push_bind(i64::from(outcome.distance))
            .push_bind(i64::from(outcome.flaps))
            .push_bind(i64::from(outcome.crashes))
            .push_bind(codec::encode(&run.inputs));
    })
    .await
}

/// What to tell each player whose run is stored. One who was deleted or banned meanwhile has none.
async fn report(
    db: &mut Connection,
    (race, ended): &Ended,
) -> sqlx::Result<Vec<(PlayerId, SaveState)>> {
    let stored: Vec<i64> = sqlx::query_scalar("SELECT id FROM runs WHERE race_id = $1")
        .bind(race.id.0.cast_signed())
        .fetch_all(&mut *db)
        .await?;
    let players: Vec<_> = race.runs.iter().map(|run| run.player).collect();
    let entries = match Scope::of_run(race.mode, race.date, *ended).first() {
        Some(longest) => boards::ranked(db, *longest, &players).await?,
        None => Vec::new(),
    };
    let entries: HashMap<_, _> = entries.iter().map(|it| (it.player_id, it)).collect();
    let state = |run: &RunRecord| {
        let id = run.id.0.cast_signed();
        let entry = entries.get(&run.player.0.cast_signed());
        let state = SaveState::Saved {
            run: run.id,
            personal_best: entry.is_some_and(|entry| entry.run_id == Some(id)),
            rank: entry.map(|entry| entry.rank as u32),
        };
        stored.contains(&id).then_some((run.player, state))
    };
    Ok(race.runs.iter().filter_map(state).collect())
}
