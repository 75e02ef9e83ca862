//! The `api-bench` command.

use clap::Parser;
use wingbeat_tests::api_bench::{self, Options};

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    api_bench::run(Options::parse()).await
}
