//! What a swarm counts, and its report.

use std::time::Duration;

use hdrhistogram::Histogram;
use serde::{Deserialize, Serialize};

pub struct Tally {
    pub runs: u64,
    pub mismatches: u64,
    pub refused: u64,
    pub dropped: u64,
    pub flaps: u64,
    pub down_bytes: u64,
    /// From a flap to an opponent, in microseconds.
    pub latency: Histogram<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub players: u32,
    pub runs: u64,
    pub mismatches: u64,
    pub refused: u64,
    pub dropped: u64,
    pub flaps_per_player_s: f64,
    pub down_bytes_per_player_s: f64,
    /// None when nobody had an opponent.
    pub p50_ms: Option<f64>,
    pub p99_ms: Option<f64>,
}

impl Tally {
    pub fn new() -> anyhow::Result<Self> {
        let latency = Histogram::new_with_max(600_000_000, 3)?;
        Ok(Self {
            runs: 0,
            mismatches: 0,
            refused: 0,
            dropped: 0,
            flaps: 0,
            down_bytes: 0,
            latency,
        })
    }

    pub fn report(&self, players: u32, measured: Duration) -> Report {
        let rate = |count: u64| {
            (100.0 * count as f64 / f64::from(players) / measured.as_secs_f64()).round() / 100.0
        };
        let quantile = |q| {
            (!self.latency.is_empty()).then(|| self.latency.value_at_quantile(q) as f64 / 1000.0)
        };
        Report {
            players,
            runs: self.runs,
            mismatches: self.mismatches,
            refused: self.refused,
            dropped: self.dropped,
            flaps_per_player_s: rate(self.flaps),
            down_bytes_per_player_s: rate(self.down_bytes),
            p50_ms: quantile(0.5),
            p99_ms: quantile(0.99),
        }
    }
}
