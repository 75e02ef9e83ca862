//! Races and their runs.

use jiff::Timestamp;
use sqlx::{FromRow, Transaction};
use wingbeat_shared::{
    Mode, Outcome, PlayerId, RaceId, RunId, Seed, Tick,
    board::Player,
    replay::Replay,
    wire::{SaveState, codec},
};

use super::{Engine, Store, boards, corrupt, players, timestamp};
use crate::room::{RaceRecord, RunRecord};

pub struct StoredRun {
    pub id: RunId,
    pub race: RaceId,
    pub player: Player,
    pub mode: String,
    pub rules_version: u32,
    pub place: u32,
    pub birds: u32,
    /// RFC 3339, in UTC.
    pub achieved_at: String,
    pub replay: Replay,
}

#[derive(FromRow)]
struct RunRow {
    race_id: i64,
    player_id: i64,
    name: String,
    mode: String,
    rules_version: i64,
    rules: Vec<u8>,
    seed: i64,
    birds: i64,
    ended_at: i64,
    place: i64,
    ticks: i64,
    finish_ms: Option<i64>,
    gates: i64,
    distance: i64,
    flaps: i64,
    crashes: i64,
    inputs: Vec<u8>,
}

impl Store {
    /// Saves races, each with the time at which it ended, all or none. Saving one again changes
    /// nothing, so a commit whose fate is unknown can be repeated.
    pub async fn save_races(
        &self,
        races: &[(RaceRecord, Timestamp)],
    ) -> sqlx::Result<Vec<Vec<(PlayerId, SaveState)>>> {
        let mut transaction = self.begin_write().await?;
        let mut saved = Vec::new();
        for (race, ended) in races {
            saved.push(save_race(&mut transaction, race, ended.as_millisecond()).await?);
        }
        transaction.commit().await?;
        Ok(saved)
    }

    pub async fn run(&self, id: RunId) -> sqlx::Result<Option<StoredRun>> {
        let row: Option<RunRow> = sqlx::query_as(
            "SELECT race_id, player_id, name, mode, rules_version, rules, seed, birds, ended_at,
                    place, ticks, finish_ms, gates, distance, flaps, crashes, inputs
             FROM runs
             JOIN races ON races.id = race_id
             JOIN players ON players.id = player_id
             WHERE runs.id = $1",
        )
        .bind(id.0.cast_signed())
        .fetch_optional(&self.readers)
        .await?;
        let Some(row) = row else { return Ok(None) };
        Ok(Some(StoredRun {
            id,
            race: RaceId(row.race_id.cast_unsigned()),
            player: players::player(row.player_id, row.name),
            mode: row.mode,
            rules_version: row.rules_version as u32,
            place: row.place as u32,
            birds: row.birds as u32,
            achieved_at: timestamp(row.ended_at)?,
            replay: Replay {
                rules: codec::decode(&row.rules).map_err(corrupt)?,
                seed: Seed(row.seed.cast_unsigned()),
                inputs: codec::decode(&row.inputs).map_err(corrupt)?,
                result: Outcome {
                    ticks: Tick(row.ticks as u32),
                    finish_ms: row.finish_ms.map(|ms| ms as u32),
                    gates: row.gates as u32,
                    distance: row.distance as u32,
                    flaps: row.flaps as u32,
                    crashes: row.crashes as u32,
                },
            },
        }))
    }
}

async fn save_race(
    transaction: &mut Transaction<'_, Engine>,
    race: &RaceRecord,
    ended_at: i64,
) -> sqlx::Result<Vec<(PlayerId, SaveState)>> {
    sqlx::query(
        "INSERT INTO races (id, mode, rules_version, rules, seed, birds, ended_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING",
    )
    .bind(race.id.0.cast_signed())
    .bind(race.mode.name())
    .bind(i64::from(Mode::RULES_VERSION))
    .bind(codec::encode(&race.course.rules))
    .bind(race.course.seed.0.cast_signed())
    .bind(i64::from(race.birds))
    .bind(ended_at)
    .execute(&mut **transaction)
    .await?;

    let mut saved = Vec::new();
    for run in &race.runs {
        if save_run(transaction, race.id, run).await? {
            let personal_best = boards::offer(transaction, race.mode, run, ended_at).await?;
            saved.push((
                run.player,
                SaveState::Saved {
                    run: run.id,
                    personal_best,
                    rank: None,
                },
            ));
        }
    }
    Ok(saved)
}

/// False if the player has been deleted since the race.
async fn save_run(
    transaction: &mut Transaction<'_, Engine>,
    race: RaceId,
    run: &RunRecord,
) -> sqlx::Result<bool> {
    let outcome = &run.outcome;
    let done = sqlx::query(
        "INSERT INTO runs (id, race_id, player_id, place, ticks, finish_ms, gates, distance, flaps,
                           crashes, inputs)
         SELECT $1, $2, id, $4, $5, $6, $7, $8, $9, $10, $11 FROM players WHERE id = $3
         ON CONFLICT (id) DO UPDATE SET place = excluded.place",
    )
    .bind(run.id.0.cast_signed())
    .bind(race.0.cast_signed())
    .bind(run.player.0.cast_signed())
    .bind(i64::from(run.place))
    .bind(i64::from(outcome.ticks.0))
    .bind(outcome.finish_ms.map(i64::from))
    .bind(i64::from(outcome.gates))
    .bind(i64::from(outcome.distance))
    .bind(i64::from(outcome.flaps))
    .bind(i64::from(outcome.crashes))
    .bind(codec::encode(&run.inputs))
    .execute(&mut **transaction)
    .await?;
    Ok(done.rows_affected() > 0)
}
