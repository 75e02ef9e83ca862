//! Players and their tokens.

use jiff::Timestamp;
use sha2::{Digest, Sha256};
use wingbeat_shared::{PlayerId, Token, board::Player, ids::id_bits};

use super::Store;
use crate::name::Name;

impl Store {
    pub async fn sign_up(&self, name: Name) -> sqlx::Result<(Player, Token)> {
        let id = PlayerId(id_bits(rand::random()));
        let token = Token(hex::encode(rand::random::<[u8; 16]>()));
        sqlx::query(
            "INSERT INTO players (id, name, token_hash, created_at) VALUES ($1, $2, $3, $4)",
        )
        .bind(id.0.cast_signed())
        .bind(name.as_str())
        .bind(hash(&token))
        .bind(Timestamp::now().as_millisecond())
        .execute(&self.writer)
        .await?;
        Ok((
            Player {
                id,
                name: name.into(),
            },
            token,
        ))
    }

    pub async fn player_with(&self, token: &Token) -> sqlx::Result<Option<Player>> {
        let row = sqlx::query_as("SELECT id, name FROM players WHERE token_hash = $1")
            .bind(hash(token))
            .fetch_optional(&self.readers)
            .await?;
        Ok(row.map(|(id, name)| player(id, name)))
    }

    pub async fn rename(&self, id: PlayerId, name: &Name) -> sqlx::Result<()> {
        sqlx::query("UPDATE players SET name = $2 WHERE id = $1")
            .bind(id.0.cast_signed())
            .bind(name.as_str())
            .execute(&self.writer)
            .await?;
        Ok(())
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
