//! Measures the API of a real server process on a database that `fill` has made.

mod baseline;
mod server;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Context;
use clap::{Parser, value_parser};
use futures_util::future::try_join_all;
use serde_json::Value;
use wingbeat_server::store::DATABASE_FILE;

use self::{baseline::Database, server::Server};
use crate::{fill, swarm};

/// How many connections ask for pages, without pause, while the swarm races.
const LOAD_CONNECTIONS: usize = 8;
/// A count takes so long that fewer must do.
const COUNTS: usize = 50;

/// Prints how fast the API answers, beside a plain SQL count. Build the whole package in release
/// first: this starts the server that lies beside it.
#[derive(Debug, Parser)]
#[command(name = "api-bench", version)]
pub struct Options {
    /// A throw-away folder; it is filled first unless it holds a database
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// How many players to fill it with
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    #[arg(value_parser = value_parser!(u32).range(100..=10_000_000))]
    players: u32,
    /// How many requests of each kind to time
    #[arg(long, value_name = "N", default_value_t = 2000)]
    #[arg(value_parser = value_parser!(u32).range(1..=100_000))]
    requests: u32,
    /// How long a swarm races, first alone and then under API load; 0 leaves that out
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    race: u32,
}

pub async fn run(options: Options) -> anyhow::Result<()> {
    let (data, players) = (options.data, options.players);
    if !data.join(DATABASE_FILE).exists() {
        let (data, began) = (data.clone(), Instant::now());
        fill::run(&fill::Options { data, players }).await?;
        println!("filled in {:.0?}", began.elapsed());
    }
    let began = Instant::now();
    let server = Server::start(&data).await?;
    server.get("/api/v1/leaderboards/sprint").await?;
    println!("from start to the first page: {:.0?}", began.elapsed());

    let database = Database::open(&data).await?;
    println!("{}\n", database.describe().await?);
    println!("| request | median, ms | p99, ms |\n| --- | ---: | ---: |");
    let count = options.requests as usize;
    let anyone = database.players(count).await?;
    let in_tie = database.players_in_largest_tie(count).await?;
    let board = |name| format!("/api/v1/leaderboards/{name}");
    let each = |path: &str, ids: &[String]| -> Vec<_> {
        ids.iter().map(|id| format!("{path}{id}")).collect()
    };
    let around = |name, ids| each(&format!("{}?around=", board(name)), ids);

    for (name, whom, ids) in [
        ("sprint", "any player", &anyone),
        ("survival", "a player in the largest tie", &in_tie),
    ] {
        time(&server, &format!("{name}: top"), &vec![board(name); count]).await?;
        let around = around(name, ids);
        time(&server, &format!("{name}: around {whom}"), &around).await?;
        let cursors = field(&server, &around, "next").await?;
        let deep = each(&format!("{}?cursor=", board(name)), &cursors);
        time(&server, &format!("{name}: by a cursor from there"), &deep).await?;
    }
    time(
        &server,
        "rating: around any player",
        &around("rating", &anyone),
    )
    .await?;
    let profiles = each("/api/v1/players/", &anyone);
    time(&server, "profile", &profiles).await?;
    let names = field(&server, &profiles, "name").await?;
    let typed = (names.iter().enumerate()).map(|(n, name)| name.chars().take(1 + n % 12).collect());
    let searches = each("/api/v1/players?name=", &typed.collect::<Vec<_>>());
    time(&server, "search, by 1 to 12 letters", &searches).await?;
    for name in ["sprint", "survival"] {
        let times = database
            .count_ranks(name, &anyone[..count.min(COUNTS)])
            .await?;
        row(
            &format!("baseline: one {name} rank by `COUNT(*)`, without HTTP"),
            times,
        );
    }

    if options.race > 0 {
        race_under_load(&server, options.race, &around("sprint", &anyone)).await?;
    }
    if let Some(kib) = server.peak_memory_kib() {
        println!("\nthe server's peak memory: {} MiB", kib / 1024);
    }
    Ok(())
}

async fn time(server: &Server, what: &str, paths: &[String]) -> anyhow::Result<()> {
    let mut times = Vec::new();
    for path in paths {
        let began = Instant::now();
        server.get(path).await?;
        times.push(began.elapsed());
    }
    row(what, times);
    Ok(())
}

fn row(what: &str, mut times: Vec<Duration>) {
    times.sort_unstable();
    let at = |percent: usize| {
        let time = times.get(times.len() * percent / 100);
        time.map_or(f64::NAN, |time| time.as_secs_f64() * 1000.0)
    };
    println!("| {what} | {:.2} | {:.2} |", at(50), at(99));
}

/// One field of each answer that has it.
async fn field(server: &Server, paths: &[String], name: &str) -> anyhow::Result<Vec<String>> {
    let mut values = Vec::new();
    for path in paths {
        let answer: Value = serde_json::from_slice(&server.get(path).await?)?;
        values.extend(answer[name].as_str().map(String::from));
    }
    Ok(values)
}

async fn race_under_load(server: &Server, seconds: u32, paths: &[String]) -> anyhow::Result<()> {
    let flags = format!(
        "swarm --url {} --players 64 --gates 3 --seconds {seconds}",
        server.url
    );
    let swarm = swarm::Options::try_parse_from(flags.split(' '))?;
    // On threads of its own, so that making the load does not delay the players.
    let race = async || {
        let swarm = swarm.clone();
        let race = move || tokio::runtime::Runtime::new()?.block_on(swarm::run(swarm));
        let report = tokio::task::spawn_blocking(race).await??;
        let p99 = report.p99_ms.context("no flap reached an opponent")?;
        let refused = report.refused;
        anyhow::Ok(format!(
            "{p99:.1} ms from flap to opponent at p99, {refused} flaps refused"
        ))
    };
    println!("\n64 players racing, and no API load: {}", race().await?);

    let (began, answered) = (Instant::now(), std::cell::Cell::new(0u32));
    let ask = async |first: usize| {
        for path in paths
            .iter()
            .cycle()
            .skip(first * paths.len() / LOAD_CONNECTIONS)
        {
            server.get(path).await?;
            answered.set(answered.get() + 1);
        }
        anyhow::Ok(())
    };
    let loaded = tokio::select! {
        report = race() => report?,
        failed = try_join_all((0..LOAD_CONNECTIONS).map(ask)) => return failed.map(drop),
    };
    let rate = f64::from(answered.get()) / began.elapsed().as_secs_f64();
    println!("64 players racing, and {rate:.0} pages a second: {loaded}");
    Ok(())
}
