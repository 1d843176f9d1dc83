use std::cell::LazyCell;
use std::path::Path;

use criterion::Criterion;
use tilebench::{Algorithm, Answer, Instance, Registry, Size, internals};

use crate::peer::Peer;
use crate::{Group, for_each, for_each_in_turn};

/// More than a branch predictor or a processor's own cache can remember.
const POOL: u64 = 100_000;

fn solve_in_turn(group: &mut Group, algorithm: &Algorithm, instances: &[Instance]) {
    // Lazy, so that a benchmark that is filtered out builds no tables.
    let mut session = LazyCell::new(|| algorithm.session(instances).unwrap());
    for_each_in_turn(group, algorithm.name(), instances, |&instance| session.solve(instance).unwrap());
}

fn eight_puzzle_algorithms() -> Vec<Algorithm> {
    Registry::builtin().iter().filter(|algorithm| algorithm.supports(Size::EIGHT)).cloned().collect()
}

pub fn by_depth(criterion: &mut Criterion) {
    for workload in internals::workloads(POOL) {
        let mut group = criterion.benchmark_group(workload.name);
        for algorithm in eight_puzzle_algorithms() {
            solve_in_turn(&mut group, &algorithm, &workload.instances);
        }
    }
}

/// The instances of `tilebench generate --seed 1`, for every algorithm and for its peer.
pub fn beside_pathfinding(criterion: &mut Criterion) {
    let instances = internals::uniform(Size::EIGHT, 1, 10 * POOL).unwrap();
    let mut group = criterion.benchmark_group("uniform");
    for algorithm in eight_puzzle_algorithms() {
        solve_in_turn(&mut group, &algorithm, &instances);
        if let Some(peer) = Peer::of(algorithm.name()) {
            let cases: Vec<_> =
                instances[..POOL as usize].iter().map(|&instance| peer.case(instance)).collect();
            let ours = algorithm.session(&instances[..1]).unwrap().solve(instances[0]).unwrap();
            assert!(matches!(ours, Answer::Path(path) if path.len() == peer.length(&cases[0])));
            for_each_in_turn(&mut group, &format!("pathfinding-{}", algorithm.name()), &cases, |case| {
                peer.length(case)
            });
        }
    }
}

/// These differ too much in hardness to take turns, so every iteration solves the whole set.
pub fn fifteen_puzzle(criterion: &mut Criterion) {
    let read =
        |name| internals::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("datasets").join(name)).unwrap();
    let (registry, easy, uniform) = (Registry::builtin(), read("4x4-easy.csv"), read("4x4-uniform.csv"));
    let sets: [(_, &[Instance], &[&str]); 2] = [
        ("4x4-easy", &easy, &["astar", "astar-conflict", "idastar", "idastar-conflict", "idastar-pdb"]),
        ("4x4-uniform", &uniform[..10], &["idastar-pdb"]),
    ];
    for (set, instances, names) in sets {
        let mut group = criterion.benchmark_group(set);
        for name in names {
            let mut session = LazyCell::new(|| registry.get(name).unwrap().session(instances).unwrap());
            for_each(&mut group, name, instances, |instance| session.solve(instance).unwrap());
        }
    }
}
