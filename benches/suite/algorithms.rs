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

fn dataset(name: &str) -> Vec<Instance> {
    internals::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("datasets").join(name)).unwrap()
}

/// Boards of the 15-puzzle differ too much in hardness to take turns, so every iteration solves them all.
fn solve_whole(criterion: &mut Criterion, group: &str, names: &[&str], instances: &[Instance]) {
    let mut group = criterion.benchmark_group(group);
    for name in names {
        let mut session =
            LazyCell::new(|| Registry::builtin().resolve(name).unwrap().session(instances).unwrap());
        for_each(&mut group, name, instances, |instance| session.solve(instance).unwrap());
    }
}

pub fn fifteen_puzzle(criterion: &mut Criterion) {
    let names = [
        "astar",
        "astar-conflict",
        "astar:ties=deep",
        "bae",
        "idastar",
        "idastar-conflict",
        "idastar:h=walking",
        "idastar-pdb",
    ];
    solve_whole(criterion, "4x4-easy", &names, &dataset("4x4-easy.csv"));
    solve_whole(
        criterion,
        "4x4-uniform",
        &["idastar-pdb", "idastar-pdb:prune=on"],
        &dataset("4x4-uniform.csv")[..10],
    );
}

pub fn twenty_four_puzzle(criterion: &mut Criterion) {
    let names = ["astar", "bae", "idastar", "idastar-conflict:prune=on", "idastar-pdb:prune=on"];
    solve_whole(criterion, "5x5-easy", &names, &dataset("5x5-easy.csv"));
    let uniform = internals::uniform(Size::TWENTY_FOUR, 1, 10).unwrap();
    solve_whole(
        criterion,
        "5x5-suboptimal",
        &["astar:w=5", "astar:h=conflict:w=3", "beam:width=1000"],
        &uniform,
    );
}

/// The searches that take options, on uniform pairs of the 8-puzzle and on ten uniform boards of the 15-puzzle.
pub fn families(criterion: &mut Criterion) {
    let registry = Registry::builtin();
    let heuristics = ["euclid", "gaschnig", "walking"].map(|name| format!("astar:h={name}"));
    let names = ["ucs", "ids", "dfs", "bae", "greedy", "beam", "astar:ties=deep", "astar:w=2", "astar:h=pdb"];
    let (instances, mut group) =
        (internals::uniform(Size::EIGHT, 1, POOL).unwrap(), criterion.benchmark_group("families"));
    for name in names.into_iter().chain(heuristics.iter().map(String::as_str)) {
        solve_in_turn(&mut group, &registry.resolve(name).unwrap(), &instances);
    }
    group.finish();
    let instances = &dataset("4x4-uniform.csv")[..10];
    solve_whole(
        criterion,
        "4x4-suboptimal",
        &["astar:w=2", "astar:w=3", "greedy", "beam:width=1000"],
        instances,
    );
}
