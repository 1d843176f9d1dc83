//! Heuristics that add up a cost for each tile on its own. The blank costs nothing: a move that brings
//! a tile home brings the blank home for free, so counting it would overestimate.

use super::slide::{Slide, TILE_VALUES};
use super::traits::Heuristic;
use crate::puzzle::{Board, MAX_CELLS};
use crate::search::kernel::step::Step;

struct TileCosts {
    /// Each tile's cost, by cell and then by tile.
    cost: [[u8; MAX_CELLS]; MAX_CELLS],
    /// How a step changes the cost of the tile that it moves, by step and then by tile. No index needs checking.
    change: [[i8; TILE_VALUES]; 256],
}

impl TileCosts {
    /// `cost` gets a tile's cell and its home.
    fn new(goal: Board, cost: impl Fn(usize, usize) -> usize) -> Self {
        let mut costs = Self { cost: [[0; MAX_CELLS]; MAX_CELLS], change: [[0; TILE_VALUES]; 256] };
        for (home, tile) in goal.tiles().map(usize::from).enumerate().filter(|&(_, tile)| tile != 0) {
            for cell in 0..goal.size().cells() {
                costs.cost[cell][tile] = cost(cell, home) as u8;
            }
            for (to, step) in Step::all(goal.size()) {
                costs.change[step.index()][tile] =
                    costs.cost[to][tile].wrapping_sub(costs.cost[step.blank()][tile]).cast_signed();
            }
        }
        costs
    }

    #[inline]
    fn sum(&self, board: Board) -> u8 {
        board.tiles().zip(&self.cost).map(|(tile, costs)| costs[usize::from(tile)]).sum()
    }

    #[inline(always)]
    fn update(&self, before: u8, slide: Slide) -> u8 {
        before.wrapping_add_signed(self.change[slide.step.index()][usize::from(slide.tile())])
    }
}

macro_rules! tile_cost_heuristic {
    ($(#[$doc:meta])* $name:ident, |$goal:pat_param, $cell:ident, $home:ident| $cost:expr) => {
        $(#[$doc])*
        pub struct $name(TileCosts);

        impl Heuristic for $name {
            const CONSISTENT: bool = true;
            const MAX_CELLS: usize = MAX_CELLS;

            fn new(goal: Board) -> Self {
                let $goal = goal;
                Self(TileCosts::new(goal, |$cell, $home| $cost))
            }

            #[inline]
            fn estimate(&self, board: Board) -> u8 {
                self.0.sum(board)
            }

            #[inline(always)]
            fn update(&self, before: u8, slide: Slide) -> u8 {
                self.0.update(before, slide)
            }
        }
    };
}

tile_cost_heuristic! {
    /// The number of tiles that are not at home.
    Misplaced, |_, cell, home| usize::from(cell != home)
}

tile_cost_heuristic! {
    /// The sum of the tiles' distances from home.
    Manhattan, |goal, cell, home| goal.size().distance(cell, home)
}

/// No knowledge at all, which makes A* uniform-cost search and IDA* iterative deepening.
pub struct Zero;

impl Heuristic for Zero {
    const CONSISTENT: bool = true;
    const MAX_CELLS: usize = MAX_CELLS;

    fn new(_goal: Board) -> Self {
        Self
    }

    #[inline(always)]
    fn estimate(&self, _board: Board) -> u8 {
        0
    }
}
