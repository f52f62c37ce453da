//! The parser, and the twin's step for more and more robots.
//!
//! `RABONA_PERCEPTS` may name a file with one percept a line, to compare with another parser.
#![allow(missing_docs, reason = "criterion's macros declare public functions")]

mod common;

use std::hint::black_box;
use std::time::{Duration, Instant};

use common::Parade;
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use rabona::kinematics::RobotType;
use rabona::protocol::simspark::Percept;

fn parser(criterion: &mut Criterion) {
    let text = match std::env::var_os("RABONA_PERCEPTS") {
        Some(path) => std::fs::read_to_string(path).unwrap(),
        None => include_str!("../tests/fixtures/recording-1.txt").to_owned(),
    };
    let mut messages = text.lines().filter(|line| line.starts_with('(')).cycle();
    criterion.bench_function("parse a percept", |bencher| {
        bencher.iter(|| black_box(&Percept::parse(messages.next().unwrap().as_bytes())).is_ok())
    });
}

/// Only the twin is timed: sensors, dynamics and referee.
fn twin(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("step the twin, walking robots");
    let without_toes =
        [1, 2, 6, 12, 22].map(|robots| (robots.to_string(), robots, Parade::rehearse(robots, 500)));
    let with_toes =
        ("1 with toes".to_owned(), 1, Parade::rehearse_types(&[RobotType::NAO[4]], 500));
    for (name, robots, parade) in without_toes.into_iter().chain([with_toes]) {
        group.throughput(Throughput::Elements(robots as u64));
        group.bench_function(BenchmarkId::from_parameter(name), |bencher| {
            bencher.iter_custom(|steps| {
                let (rounds, started) = (steps.div_ceil(500), Instant::now());
                (0..rounds).for_each(|_| parade.replay());
                started.elapsed().mul_f64(steps as f64 / (500 * rounds) as f64)
            });
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_secs(1)).measurement_time(Duration::from_secs(2));
    targets = parser, twin
}
criterion_main!(benches);
