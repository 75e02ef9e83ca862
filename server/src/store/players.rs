//! Players, their tokens and their profiles.

use jiff::{Timestamp, civil::Date};
use sha2::{Digest, Sha256};
use sqlx::FromRow;
use wingbeat_shared::{
    PlayerId, Token,
    board::{BoardKind, Period, Player},
    ids::id_bits,
    units::TICKS_PER_SECOND,
};

use super::{Account, Connection, Store, insert, search, timestamp};
use crate::{
    model::{Profile, Totals},
    name::Name,
};

pub struct NewPlayer {
    pub id: PlayerId,
    pub name: Name,
    pub token: Token,
    pub created_at: Timestamp,
}

#[derive(FromRow)]
struct ProfileRow {
    name: String,
    created_at: i64,
    runs: i64,
    rated_runs: i64,
    wins: i64,
    gates: i64,
    flaps: i64,
    crashes: i64,
    ticks: i64,
}

impl Store {
    pub async fn sign_up(&self, name: Name) -> sqlx::Result<(Player, Token)> {
        let id = PlayerId(id_bits(rand::random()));
        let token = Token(hex::encode(rand::random::<[u8; 16]>()));
        let new = NewPlayer {
            id,
            name: name.clone(),
            token: token.clone(),
            created_at: Timestamp::now(),
        };
        let mut transaction = self.begin_write().await?;
        add(&mut transaction, &[new]).await?;
        transaction.commit().await?;
        let name = name.into();
        Ok((Player { id, name }, token))
    }

    pub async fn account_with(&self, token: &Token) -> sqlx::Result<Option<Account>> {
        sqlx::query_as("SELECT id, name, runs, banned FROM players WHERE token_hash = $1")
            .bind(hash(token))
            .fetch_optional(&self.readers)
            .await
    }

    pub async fn rename(&self, id: PlayerId, name: &Name) -> sqlx::Result<()> {
        let mut transaction = self.begin_write().await?;
        rename(&mut transaction, id, name).await?;
        transaction.commit().await
    }

    /// With the player's places on the boards that are open on `today`.
    pub async fn profile(&self, id: PlayerId, today: Date) -> sqlx::Result<Option<Profile>> {
        let row: Option<ProfileRow> = sqlx::query_as(
            "SELECT name, created_at, runs, rated_runs, wins, gates, flaps, crashes, ticks
             FROM players WHERE id = $1 AND banned = 0",
        )
        .bind(id.0.cast_signed())
        .fetch_optional(&self.readers)
        .await?;
        let Some(row) = row else { return Ok(None) };
        let boards = self.places_of(id, today).await?;
        let rating = boards.get(&BoardKind::Rating);
        Ok(Some(Profile {
            id,
            name: row.name,
            tag: id.tag(),
            created_at: timestamp(row.created_at)?,
            rating: rating.and_then(|periods| Some(periods.get(&Period::All)?.score)),
            boards,
            totals: Totals {
                runs: row.runs as u64,
                rated_runs: row.rated_runs as u64,
                wins: row.wins as u64,
                gates: row.gates as u64,
                flaps: row.flaps as u64,
                crashes: row.crashes as u64,
                seconds: row.ticks as u64 / u64::from(TICKS_PER_SECOND),
            },
        }))
    }

    /// Their runs and board entries go with them.
    pub async fn delete_player(&self, id: PlayerId) -> sqlx::Result<()> {
        sqlx::query("DELETE FROM players WHERE id = $1")
            .bind(id.0.cast_signed())
            .execute(&self.writer)
            .await?;
        Ok(())
    }
}

pub(super) async fn add(db: &mut Connection, players: &[NewPlayer]) -> sqlx::Result<()> {
    let into = "INSERT INTO players (id, name, token_hash, created_at)";
    insert(db, into, players, "", |mut row, player| {
        row.push_bind(player.id.0.cast_signed())
            .push_bind(player.name.as_str())
            .push_bind(hash(&player.token))
            .push_bind(player.created_at.as_millisecond());
    })
    .await?;
    let names: Vec<_> = players.iter().map(|new| (new.id, &new.name)).collect();
    search::index(db, &names).await
}

pub(super) async fn rename(db: &mut Connection, id: PlayerId, name: &Name) -> sqlx::Result<()> {
    let renamed = sqlx::query("UPDATE players SET name = $2 WHERE id = $1")
        .bind(id.0.cast_signed())
        .bind(name.as_str())
        .execute(&mut *db)
        .await?;
    if renamed.rows_affected() > 0 {
        search::forget(db, id).await?;
        search::index(db, &[(id, name)]).await?;
    }
    Ok(())
}

pub(super) fn player(id: i64, name: String) -> Player {
    Player {
        id: PlayerId(id.cast_unsigned()),
        name,
    }
}

/// A token is 128 random bits, so a plain hash is enough. People copy tokens between devices, and
/// may add spaces or capitals on the way.
fn hash(token: &Token) -> Vec<u8> {
    let typed: String = token.0.split_whitespace().collect();
    Sha256::digest(typed.to_ascii_lowercase()).to_vec()
}
