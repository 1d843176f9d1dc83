use std::cell::LazyCell;
use std::path::Path;

use criterion::Criterion;
use tilebench::{Algorithm, Answer, Instance, Registry, Size, internals};

use crate::peer::Peer;
use crate::{Group, for_each};

fn solve_all(group: &mut Group, algorithm: &Algorithm, instances: &[Instance]) {
    // Lazy, so that a benchmark that is filtered out builds no tables.
    let mut session = LazyCell::new(|| algorithm.session(instances).unwrap());
    for_each(group, algorithm.name(), instances, |instance| session.solve(instance).unwrap());
}

/// Breadth-first search from one end takes milliseconds, so it gets fewer instances.
fn is_slow(algorithm: &Algorithm) -> bool {
    algorithm.name().starts_with("bfs")
}

pub fn by_depth(criterion: &mut Criterion) {
    let registry = Registry::builtin();
    for workload in tilebench::workloads() {
        let mut group = criterion.benchmark_group(workload.name);
        for algorithm in registry.iter().filter(|algorithm| algorithm.supports(Size::EIGHT)) {
            let is_slow = is_slow(algorithm) || algorithm.name() == "astar-misplaced";
            solve_all(&mut group, algorithm, &workload.instances[..if is_slow { 20 } else { 1000 }]);
        }
    }
}

/// The first instances of `tilebench generate --seed 1`, for every algorithm and for its peer.
pub fn beside_pathfinding(criterion: &mut Criterion) {
    let all = internals::uniform(Size::EIGHT, 1, 100_000).unwrap();
    let (registry, mut group) = (Registry::builtin(), criterion.benchmark_group("uniform"));
    for algorithm in registry.iter().filter(|algorithm| algorithm.supports(Size::EIGHT)) {
        let count = match algorithm.name() {
            "table" => all.len(),
            _ if is_slow(algorithm) => 100,
            _ => 1000,
        };
        solve_all(&mut group, algorithm, &all[..count]);

        if let Some(peer) = Peer::of(algorithm.name()) {
            let cases: Vec<_> = all[..count].iter().map(|&instance| peer.case(instance)).collect();
            let ours = algorithm.session(&all[..1]).unwrap().solve(all[0]).unwrap();
            assert!(matches!(ours, Answer::Path(path) if path.len() == peer.length(&cases[0])));
            let cases: Vec<_> = cases.iter().collect();
            for_each(&mut group, &format!("pathfinding-{}", algorithm.name()), &cases, |case| {
                peer.length(case)
            });
        }
    }
}

pub fn fifteen_puzzle(criterion: &mut Criterion) {
    let read =
        |name| internals::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("datasets").join(name)).unwrap();
    let (registry, easy, uniform) = (Registry::builtin(), read("4x4-easy.csv"), read("4x4-uniform.csv"));
    let mut group = criterion.benchmark_group("4x4-easy");
    for name in ["astar", "astar-conflict", "idastar", "idastar-conflict", "idastar-pdb"] {
        solve_all(&mut group, registry.get(name).unwrap(), &easy);
    }
    group.finish();
    solve_all(
        &mut criterion.benchmark_group("4x4-uniform"),
        registry.get("idastar-pdb").unwrap(),
        &uniform[..10],
    );
}
