//! Options, promises, tables and incremental state, for a researcher's experiments.
//!
//!     cargo run --release --example own_family -- run -a idastar:h=fours,astar:h=rows:top=3:w=2,climb:moves=500
//!     cargo run --release --example own_family -- verify --size 4x4 -a idastar:h=rows,idastar:h=fours

use std::collections::HashSet;
use std::sync::Arc;

use tilebench::{
    Algorithm, Answer, Board, Heuristic, Incremental, Instance, Limit, Manhattan, Meter, Path,
    PatternDatabases, Promise, Registry, Slide, Solver,
};

/// The tiles' distances from their home rows, counted only in the first `rows` rows of the goal.
struct TopRows {
    homes: [usize; 16],
    rows: usize,
}

impl TopRows {
    fn cost(&self, board: Board, tile: u8, cell: usize) -> u8 {
        let [home, row] = [self.homes[usize::from(tile)], cell].map(|cell| board.size().row(cell));
        if tile != 0 && home < self.rows { home.abs_diff(row) as u8 } else { 0 }
    }
}

impl Incremental for TopRows {
    /// Anything that is `Copy` may be carried from a board to the next.
    type State = u8;
    const IS_CONSISTENT: bool = true;

    fn begin(&self, board: Board) -> u8 {
        board.tiles().enumerate().map(|(cell, tile)| self.cost(board, tile, cell)).sum()
    }

    fn advance(&self, before: &u8, slide: Slide) -> u8 {
        let cost = |cell| self.cost(slide.board(), slide.tile(), cell);
        before + cost(slide.to()) - cost(slide.from())
    }

    fn value(&self, state: &mut u8) -> u8 {
        *state
    }
}

/// Always steps to the best neighbour that it has not seen, and gives up when there is none.
struct Climber {
    /// By the cell of the goal's blank.
    heuristics: Arc<Vec<Manhattan>>,
    most_moves: usize,
}

impl Solver for Climber {
    fn solve(&mut self, instance: Instance, meter: &mut Meter) -> Result<Answer, Limit> {
        if !instance.is_solvable() {
            return Ok(Answer::Unsolvable);
        }
        let (instance, mut path, mut seen) = (instance.canonical(), Path::new(), HashSet::new());
        let (heuristic, mut board) = (&self.heuristics[instance.goal().blank()], instance.start());
        while board != instance.goal() {
            seen.insert(board);
            meter.expand(board.successors().count() - usize::from(!path.is_empty()))?;
            let unseen =
                board.successors().filter(|(_, next)| path.len() < self.most_moves && !seen.contains(next));
            let (direction, next) =
                unseen.min_by_key(|&(_, next)| heuristic.estimate(next)).ok_or(Limit::GaveUp)?;
            path.push(direction);
            board = next;
        }
        Ok(Answer::Path(path))
    }
}

fn main() -> std::process::ExitCode {
    let climb = Algorithm::family("climb", |options| {
        let most_moves = options.get("moves", 1000)?;
        let set_up = |size: tilebench::Size| {
            let goal = |blank| {
                let mut tiles: Vec<_> = (1..size.cells() as u8).collect();
                tiles.insert(blank, 0);
                Ok(Manhattan::new(Board::new(size, &tiles)?))
            };
            (0..size.cells()).map(goal).collect()
        };
        Ok(Algorithm::with_set_up("climb", set_up, move |heuristics| Climber { heuristics, most_moves }))
    });
    let registry = Registry::builtin()
        .with(climb.promising(Promise::Legal).about("Hill climbing"))
        .with_heuristic_from("rows", |options| {
            let rows = options.get("top", 2)?;
            Ok(move |goal: Board| Ok(TopRows { homes: goal.cells_by_tile(), rows }))
        })
        .with_heuristic_from("fours", |_| {
            Ok(|goal: Board| {
                let tiles: Vec<_> = (1..goal.size().cells() as u8).collect();
                PatternDatabases::new(goal, &tiles.chunks(4).collect::<Vec<_>>())
            })
        });
    tilebench::main(registry)
}
