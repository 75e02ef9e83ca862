//! The command line.

use std::{
    fs::File,
    io::{IsTerminal, Read},
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use clap::{Args, Parser, Subcommand, builder::BoolishValueParser};
use url::Url;
use wingbeat_shared::{
    replay::{self, MAX_REPLAY_BYTES},
    wire::Reach,
};

use crate::{Config, Server};

/// Serves Wingbeat: the browser game, its race rooms and its leaderboards.
#[derive(Parser)]
#[command(name = "wingbeat-server", version)]
struct Cli {
    #[command(flatten)]
    serve: Serve,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Args)]
struct Serve {
    /// Where to listen: a port, or an address and a port
    #[arg(long, env = "WINGBEAT_LISTEN", value_name = "ADDR")]
    #[arg(default_value = "0.0.0.0:7878", value_parser = listen_address)]
    listen: SocketAddr,
    /// The folder that holds wingbeat.db [default: wingbeat in your data directory]
    #[arg(long, env = "WINGBEAT_DATA", value_name = "DIR", global = true)]
    data: Option<PathBuf>,
    /// The address to put in invitations, such as https://wingbeat.example.org
    #[arg(long, env = "WINGBEAT_PUBLIC_URL", value_name = "URL", value_parser = public_url)]
    public_url: Option<Url>,
    /// Lift the limits on each network address, for load tests
    #[arg(long, env = "WINGBEAT_NO_RATE_LIMITS", value_parser = BoolishValueParser::new())]
    no_rate_limits: bool,
    #[command(flatten)]
    edge: crate::Edge,
}

#[derive(Subcommand)]
enum Command {
    /// Fly a replay file again, and check the result that it claims
    Verify { file: PathBuf },
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let done = match cli.command {
        Some(Command::Verify { file }) => verify(&file),
        None => serve(cli.serve),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn verify(file: &Path) -> anyhow::Result<()> {
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|open| {
            open.take(MAX_REPLAY_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
        })
        .with_context(|| format!("cannot read {file:?}"))?;
    let verdict = replay::verify_file(&bytes).map_err(|why| anyhow::anyhow!("{file:?}: {why}"))?;
    println!("{verdict}");
    Ok(())
}

#[tokio::main]
async fn serve(flags: Serve) -> anyhow::Result<()> {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        // Or a log on a full disk would make every task that logs panic, the saver among them.
        .log_internal_errors(false)
        .with_ansi(std::io::stderr().is_terminal())
        .init();
    let data = match flags.data {
        Some(data) => data,
        None => directories::BaseDirs::new()
            .context("there is no home folder to keep the data in; name a folder with --data")?
            .data_dir()
            .join("wingbeat"),
    };
    let stop = stop_signal().context("cannot listen for signals")?;
    let server = Server::bind(Config {
        listen: flags.listen,
        data: data.clone(),
        public_url: flags.public_url,
        edge: flags.edge,
        rate_limits: !flags.no_rate_limits,
    })
    .await?;

    let (link, reach) = server.link_for_friends();
    println!("Wingbeat is running. Ctrl-C stops it.");
    println!("  Play:    {}", server.own_link());
    match reach {
        Reach::Anywhere => println!("  Friends: {link}"),
        Reach::SameNetwork => println!("  Friends: {link} (on the same network only)"),
        Reach::ThisComputer => {
            println!("  Friends: no address of this server is known to reach them")
        }
    }
    if reach != Reach::Anywhere {
        println!("           For distant friends, see \"Friends far away\" in the README.");
    }
    println!("  Data:    {}", data.display());
    server.run(stop).await
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.trim();
    if let Ok(port) = text.trim_start_matches(':').parse::<u16>() {
        return Ok((Ipv4Addr::UNSPECIFIED, port).into());
    }
    let first = text.to_socket_addrs().ok().and_then(|mut all| all.next());
    first.ok_or(
        "expected a port or an address with a port, such as 7878, 127.0.0.1:7878 or [::]:7878",
    )
}

fn public_url(text: &str) -> Result<Url, &'static str> {
    crate::invite::web_address(text)
        .ok_or("expected an address that starts with http:// or https://")
}
