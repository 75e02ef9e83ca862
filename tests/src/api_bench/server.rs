//! The server that is being measured.

use std::{path::Path, process::Stdio};

use anyhow::Context;
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};

pub struct Server {
    pub url: String,
    /// Requests made one after another share a connection.
    client: reqwest::Client,
    process: Child,
    _stdout: Lines<BufReader<ChildStdout>>,
}

impl Server {
    pub async fn start(data: &Path) -> anyhow::Result<Self> {
        let program = std::env::current_exe()?.with_file_name("server-under-test");
        let mut process = Command::new(&program)
            .args(["--listen", "127.0.0.1:0", "--no-rate-limits", "--data"])
            .arg(data)
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .with_context(|| format!("cannot start {program:?}; build wingbeat-tests first"))?;
        let mut lines = BufReader::new(process.stdout.take().context("no output")?).lines();
        while let Some(line) = lines.next_line().await? {
            if let Some((_, link)) = line.split_once("Play:") {
                return Ok(Self {
                    url: link.trim().trim_end_matches('/').into(),
                    client: reqwest::Client::builder().no_proxy().build()?,
                    process,
                    _stdout: lines,
                });
            }
        }
        anyhow::bail!("the server did not start")
    }

    pub async fn get(&self, path: &str) -> anyhow::Result<Vec<u8>> {
        let response = self
            .client
            .get(format!("{}{path}", self.url))
            .send()
            .await?;
        Ok(response.error_for_status()?.bytes().await?.into())
    }

    /// None except on Linux.
    pub fn peak_memory_kib(&self) -> Option<u64> {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.id()?)).ok()?;
        let (_, rest) = status.split_once("VmHWM:")?;
        rest.split_whitespace().next()?.parse().ok()
    }
}
