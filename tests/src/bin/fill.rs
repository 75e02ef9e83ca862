//! The `fill` command.

use clap::Parser;
use wingbeat_tests::fill::{self, Options};

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    fill::run(&Options::parse()).await
}
