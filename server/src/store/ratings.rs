//! The skills of the players in a batch of races, from reading them to writing them back.

use std::collections::{BTreeMap, HashMap};

use sqlx::QueryBuilder;
use wingbeat_shared::PlayerId;

use super::{Connection, fetch_in, insert};
use crate::{
    rating::{self, Skill},
    room::RunRecord,
};

#[derive(Clone, Copy)]
pub(super) struct Rated {
    pub points: u32,
    pub change: i32,
}

pub(super) struct Skills {
    stored: HashMap<PlayerId, Skill>,
    changed: BTreeMap<PlayerId, Skill>,
}

impl Skills {
    pub async fn read(db: &mut Connection, players: Vec<i64>) -> sqlx::Result<Self> {
        let query = QueryBuilder::new(
            "SELECT id, mean, uncertainty FROM players LEFT JOIN skills ON player_id = id
             WHERE banned = 0 AND id",
        );
        let rows: Vec<(i64, Option<f64>, Option<f64>)> = fetch_in(db, query, players).await?;
        let stored = rows.into_iter().map(|(id, mean, uncertainty)| {
            let skill = mean.zip(uncertainty).map(Skill::from).unwrap_or_default();
            (PlayerId(id.cast_unsigned()), skill)
        });
        Ok(Self {
            stored: stored.collect(),
            changed: BTreeMap::new(),
        })
    }

    /// False for a player who has been deleted or banned.
    pub fn knows(&self, player: PlayerId) -> bool {
        self.stored.contains_key(&player)
    }

    /// The new rating for each of a race's runs. Flying alone rates nobody.
    pub fn rate(&mut self, runs: &[&RunRecord]) -> Vec<Option<Rated>> {
        if runs.len() < 2 {
            return vec![None; runs.len()];
        }
        let skill = |player| self.changed.get(player).or(self.stored.get(player));
        let field: Vec<_> = (runs.iter())
            .map(|run| (skill(&run.player).copied().unwrap_or_default(), run.place))
            .collect();
        let after = rating::after_race(&field);
        let players = runs.iter().map(|run| run.player);
        self.changed.extend(players.zip(after.iter().copied()));
        let rated = field.iter().zip(after).map(|((before, _), after)| {
            let points = rating::points(after);
            let change = points as i32 - rating::points(*before) as i32;
            Some(Rated { points, change })
        });
        rated.collect()
    }

    pub async fn write(self, db: &mut Connection) -> sqlx::Result<()> {
        let into = "INSERT INTO skills (player_id, mean, uncertainty)";
        let on_conflict = "ON CONFLICT (player_id)
            DO UPDATE SET mean = excluded.mean, uncertainty = excluded.uncertainty";
        let changed: Vec<_> = self.changed.into_iter().collect();
        insert(db, into, &changed, on_conflict, |mut row, (id, skill)| {
            row.push_bind(id.0.cast_signed())
                .push_bind(skill.rating)
                .push_bind(skill.uncertainty);
        })
        .await
    }
}
