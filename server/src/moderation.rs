//! Carries bans and renames from the command line, which is another process, into open rooms.

use std::{sync::Arc, time::Duration};

use crate::{hub::Hub, room::Event, store::Store};

const POLL: Duration = Duration::from_millis(500);

pub async fn follow(store: Store, hub: Arc<Hub>) -> sqlx::Result<()> {
    let mut seen = store.latest_moderation().await?;
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(POLL).await;
            // What cannot be read now is read at the next look.
            for (number, account) in store.moderated_after(seen).await.unwrap_or_default() {
                let (player, banned) = (account.player.id, account.banned);
                tracing::info!(%player, banned, "the operator has changed a player");
                let event = match banned {
                    true => Event::Banned(player),
                    false => Event::Renamed(account.player),
                };
                hub.tell_rooms_of(player, &event);
                seen = number;
            }
        }
    });
    Ok(())
}
