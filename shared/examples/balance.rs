//! Measures how `sprint` treats flyers of different precision: `cargo run --release -p
//! wingbeat-shared --example balance`. docs/modes.md explains the figures.

use wingbeat_shared::{
    Course, Outcome, Rules, Seed, Tick,
    pilot::{Level, Pilot, Skill},
    race::CHASE,
    rng::Rng,
};

const RUNS: u64 = 1000;

fn fly(rules: Rules, skill: Skill, seed: u64, flyer: u64) -> Outcome {
    let course = Course::new(rules, Seed(Rng::new(seed).draw()));
    let mut pilot = Pilot::new(skill, Rng::new(!flyer).draw());
    pilot
        .fly(&course, Tick(rules.time_limit.min(60_000)))
        .0
        .outcome()
}

/// A sprint's time, counting the time limit for a flyer who never finished.
fn seconds(skill: Skill, seed: u64, flyer: u64) -> f64 {
    f64::from(
        fly(Rules::SPRINT, skill, seed, flyer)
            .finish_ms
            .unwrap_or(180_000),
    ) / 1000.0
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn variance(values: &[f64]) -> f64 {
    let mean = mean(values);
    values
        .iter()
        .map(|value| (value - mean).powi(2))
        .sum::<f64>()
        / (values.len() - 1) as f64
}

/// The standard deviations of a time that are due to the seed and to the flyer's own slips.
fn luck_and_form(skill: Skill) -> (f64, f64) {
    const TRIES: u64 = 40;
    let on_seed = |seed| (0..TRIES).map(move |nth| seconds(skill, seed, seed * TRIES + nth));
    let seeds: Vec<Vec<f64>> = (0..100).map(|seed| on_seed(seed).collect()).collect();
    let each = |measure: fn(&[f64]) -> f64| seeds.iter().map(|t| measure(t)).collect::<Vec<_>>();
    let form = mean(&each(variance));
    let luck = variance(&each(mean)) - form / TRIES as f64;
    (luck.max(0.0).sqrt(), form.sqrt())
}

/// The share of races, each on a new seed, in which `holds` is true of two flyers' times.
fn share(a: Skill, b: Skill, holds: fn(f64, f64) -> bool) -> f64 {
    let races = (0..RUNS).filter(|&n| holds(seconds(a, n, n), seconds(b, n, n + RUNS)));
    100.0 * races.count() as f64 / RUNS as f64
}

fn main() {
    let [easy, medium, hard] = Level::ALL.map(Level::skill);
    let good = Skill::new(150, 10, true);
    println!(
        "| flyer | sprint: 10th / median / 90th percentile, s | crashes | seed's luck, s | own form, s | survival: median gates |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    for (name, skill) in [
        ("expert", Skill::EXPERT),
        ("hard bot", hard),
        ("good player", good),
        ("medium bot", medium),
        ("beginner", Skill::BEGINNER),
        ("easy bot", easy),
    ] {
        let mut times: Vec<_> = (0..RUNS).map(|n| seconds(skill, n, n)).collect();
        times.sort_by(f64::total_cmp);
        let [fast, median, slow] = [1, 5, 9].map(|tenths| times[times.len() * tenths / 10]);
        let crashes = (0..RUNS).map(|n| f64::from(fly(Rules::SPRINT, skill, n, n).crashes));
        let crashes = mean(&crashes.collect::<Vec<_>>());
        let (luck, form) = luck_and_form(skill);
        let mut gates: Vec<_> = (0..101)
            .map(|n| fly(Rules::SURVIVAL, skill, n, n).gates)
            .collect();
        gates.sort_unstable();
        println!(
            "| {name} | {fast:.1} / {median:.1} / {slow:.1} | {crashes:.1} | {luck:.2} | {form:.2} | {} |",
            gates[50]
        );
    }

    let mut times: Vec<_> = (0..10_000).map(|n| seconds(Skill::EXPERT, n, n)).collect();
    times.sort_by(f64::total_cmp);
    for best in [10, 100] {
        let tied = times[..best]
            .windows(2)
            .filter(|pair| pair[0] == pair[1])
            .count();
        println!("of 10,000 expert runs, the best {best} hold {tied} ties");
    }
    let wins: fn(f64, f64) -> bool = |a, b| a < b;
    println!(
        "two experts tie on one course: {:.2}%",
        share(Skill::EXPERT, Skill::EXPERT, |a, b| a == b)
    );
    println!(
        "a beginner beats the easy bot: {:.1}%",
        share(Skill::BEGINNER, easy, wins)
    );
    println!(
        "a good player beats the hard bot: {:.1}%",
        share(good, hard, wins)
    );
    println!(
        "an expert beats the hard bot: {:.1}%",
        share(Skill::EXPERT, hard, wins)
    );
    let in_time = share(Skill::BEGINNER, Skill::EXPERT, |a, b| {
        a <= b + f64::from(CHASE / 60)
    });
    println!("a beginner finishes in a race that an expert wins: {in_time:.1}%");
}
