//! `cargo bench`. A name after `--` picks groups or benchmarks, as in `cargo bench -- deep/astar`.

mod algorithms;
mod peer;
mod pipeline;
mod primitives;

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};

fn main() {
    let criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    let mut criterion = criterion.sample_size(10).configure_from_args();
    algorithms::by_depth(&mut criterion);
    algorithms::beside_pathfinding(&mut criterion);
    algorithms::families(&mut criterion);
    algorithms::fifteen_puzzle(&mut criterion);
    algorithms::twenty_four_puzzle(&mut criterion);
    primitives::all(&mut criterion);
    pipeline::all(&mut criterion);
    criterion.final_summary();
}

type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// Times `work` on every item in turn. Criterion's throughput is then in items a second.
fn for_each<T: Copy, R>(group: &mut Group, name: &str, items: &[T], mut work: impl FnMut(T) -> R) {
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(items.len() as u64));
    group.bench_function(name, |bencher| {
        bencher.iter(|| items.iter().for_each(|&item| drop(std::hint::black_box(work(item)))));
    });
}

/// Times `work` on one item an iteration, and on the next item the next time, so that none is practised.
fn for_each_in_turn<T, R>(group: &mut Group, name: &str, items: &[T], mut work: impl FnMut(&T) -> R) {
    let mut items = items.iter().cycle();
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(1));
    group.bench_function(name, |bencher| bencher.iter(|| items.next().map(&mut work)));
}
