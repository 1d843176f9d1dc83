//! The algorithms and the puzzle, through the public API.

mod counters;
mod families;
mod imports;
mod intervals;
mod known_answers;
mod properties;
mod reference;
mod registry;
mod sessions;
mod traps;

use tilebench::{Algorithm, Answer, Board, Instance, Registry, Size};

fn instance(start: &str, goal: &str) -> Instance {
    Instance::new(start.parse().unwrap(), goal.parse().unwrap()).unwrap()
}

/// Every algorithm that works on a size and keeps nothing on disk.
fn algorithms(size: Size) -> Vec<Algorithm> {
    let registry = Registry::builtin();
    registry
        .iter()
        .filter(|algorithm| algorithm.supports(size) && algorithm.name() != "idastar-pdb-large")
        .cloned()
        .collect()
}

fn solve(algorithm: &Algorithm, instances: &[Instance]) -> Vec<Answer> {
    let mut session = algorithm.session(instances).unwrap();
    instances.iter().map(|&instance| session.solve(instance).unwrap()).collect()
}

fn boards(size: Size) -> impl Iterator<Item = Board> {
    (0..).map_while(move |rank| Board::unrank(size, rank))
}
