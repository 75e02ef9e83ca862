//! A database that another program has locked.

use sqlx::Executor;

use super::scene::races_go_on_and_are_saved_later;
use crate::harness::TestServer;

#[tokio::test]
async fn while_the_database_is_locked_races_go_on_and_are_saved_afterwards() {
    let server = TestServer::start(&[]).await;
    let mut other_program = server.database().await;
    races_go_on_and_are_saved_later(&server, async |blocked| {
        let statement = if blocked { "BEGIN EXCLUSIVE" } else { "COMMIT" };
        other_program.execute(statement).await.unwrap();
    })
    .await;
}
