//! The `swarm` command.

use std::process::ExitCode;

use clap::Parser;
use wingbeat_tests::swarm::{self, Options};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match swarm::run(Options::parse()).await {
        Ok(report) => {
            println!("{}", serde_json::json!(report));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
