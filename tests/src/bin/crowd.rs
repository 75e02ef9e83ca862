//! Fills a room with flyers who never crash, for the frame benchmark: `crowd LINK COUNT`.

use anyhow::Context;
use futures_util::future::join_all;
use wingbeat::{netplay::Config, socket::ServerUrl};
use wingbeat_shared::pilot::Skill;
use wingbeat_tests::{flyer::Flyer, player::Player};

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let argument = |nth| std::env::args().nth(nth).context("usage: crowd LINK COUNT");
    let (server, code) = ServerUrl::with_code(&argument(1)?)?;
    let flyers = (0..argument(2)?.parse()?).map(async |seed| {
        let flyer = Flyer::new(Skill::EXPERT, seed, None);
        let mut player = Player::new(server.clone(), Config::default(), code, flyer);
        loop {
            player.step().await;
        }
    });
    join_all(flyers).await;
    Ok(())
}
