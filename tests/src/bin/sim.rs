//! The `sim` command.

use clap::Parser;
use wingbeat_tests::sim::party;

/// Races Wingbeat's real room against its real netplay on a simulated, unreliable network.
#[derive(Parser)]
#[command(name = "sim", version)]
struct Options {
    /// The least number of races to fly
    #[arg(long, value_name = "N", default_value_t = 1000)]
    races: u64,
    /// The first party's seed. Each party of five races takes the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() -> anyhow::Result<()> {
    let Options { races, seed } = Options::parse();
    println!("{}", serde_json::json!(party::run(seed, races, None)?));
    Ok(())
}
