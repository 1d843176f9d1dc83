use criterion::Criterion;
use tilebench::{Registry, Size, internals};

use crate::for_each;

pub fn all(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("generate-10000");
    for size in [Size::EIGHT, Size::FIFTEEN] {
        for_each(&mut group, &size.to_string(), &[size], |size| {
            internals::generate_csv(size, 10_000).unwrap()
        });
    }
    group.finish();

    let (registry, mut group) = (Registry::builtin(), criterion.benchmark_group("runner"));
    let algorithm = registry.get("bfs-hash").unwrap();
    for (name, threads) in [("one-thread", 1), ("all-threads", 0)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for_each(&mut group, name, &[algorithm], |algorithm| {
            let folder = tempfile::tempdir().unwrap();
            pool.install(|| internals::run(algorithm, folder.path()).unwrap());
        });
    }
}
