//! A solver of your own, with the whole command line around it.
//!
//!     cargo run --release --example own_solver -- run -a bfs-hash,my-bfs
//!     cargo run --release --example own_solver -- verify --size 2x3 -a my-bfs

use std::collections::{HashSet, VecDeque};

use tilebench::{Algorithm, Answer, Instance, Limit, Meter, Path, Registry, Solver};

struct MyBfs;

impl Solver for MyBfs {
    fn solve(&mut self, instance: Instance, meter: &mut Meter) -> Result<Answer, Limit> {
        let mut seen = HashSet::from([instance.start()]);
        let mut queue = VecDeque::from_iter(instance.is_solvable().then(|| (instance.start(), Path::new())));
        while let Some((board, path)) = queue.pop_front() {
            if board == instance.goal() {
                return Ok(Answer::Path(path));
            }
            meter.expand(board.successors().count() - usize::from(!path.is_empty()))?;
            for (direction, next) in board.successors().filter(|&(_, next)| seen.insert(next)) {
                queue.push_back((next, path.moves().chain([direction]).collect()));
            }
            meter.store(seen.len());
        }
        Ok(Answer::Unsolvable)
    }
}

/// The solver under its name. `own_bench.rs` times it.
pub fn algorithm() -> Algorithm {
    Algorithm::solver("my-bfs", || MyBfs).only(|size| size.cells() <= 10)
}

fn main() -> std::process::ExitCode {
    tilebench::main(Registry::builtin().with(algorithm()))
}
