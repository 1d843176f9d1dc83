//! A heuristic of your own in the built-in A* and IDA*.
//!
//!     cargo run --release --example own_heuristic -- verify -a astar-lines
//!     cargo run --release --example own_heuristic -- run -a astar,astar-lines,idastar-lines

use tilebench::{Algorithm, Board, Heuristic, Registry};

/// The tiles outside their home row, plus those outside their home column.
struct WrongLines {
    homes: [usize; 16],
}

impl Heuristic for WrongLines {
    const CONSISTENT: bool = true;

    fn new(goal: Board) -> Self {
        Self { homes: goal.cells_by_tile() }
    }

    fn estimate(&self, board: Board) -> u8 {
        let size = board.size();
        let cost = |(cell, tile): (usize, u8)| {
            let home = self.homes[usize::from(tile)];
            u8::from(size.row(cell) != size.row(home)) + u8::from(size.column(cell) != size.column(home))
        };
        board.tiles().enumerate().filter(|&(_, tile)| tile != 0).map(cost).sum()
    }
}

fn main() -> std::process::ExitCode {
    let (astar, idastar) =
        (Algorithm::astar::<WrongLines>("astar-lines"), Algorithm::idastar::<WrongLines>("idastar-lines"));
    tilebench::main(Registry::builtin().with(astar).with(idastar))
}
