//! Gaschnig's heuristic: the moves that it would take if any tile could jump into the blank's cell.
//!
//! The misplaced tiles form cycles, each standing on the home of the next. Every tile takes a jump, and a
//! cycle without the blank one more to open it. Being the exact cost of an easier puzzle, it is consistent.

use super::slide::Slide;
use super::traits::Heuristic;
use crate::puzzle::{Board, MAX_CELLS};

pub struct Gaschnig {
    goal: Board,
    homes: [usize; MAX_CELLS],
}

impl Heuristic for Gaschnig {
    const CONSISTENT: bool = true;
    const MAX_CELLS: usize = MAX_CELLS;

    fn new(goal: Board) -> Self {
        Self { goal, homes: goal.homes() }
    }

    fn estimate(&self, board: Board) -> u8 {
        let is_misplaced = |cell| u32::from(board.tile(cell) != self.goal.tile(cell)) << cell;
        let mut left: u32 = (0..board.size().cells()).map(is_misplaced).sum();
        let misplaced = left.count_ones() as u8;
        let mut cycles = 0;
        while left != 0 {
            let mut cell = left.trailing_zeros() as usize;
            while left >> cell & 1 == 1 {
                left ^= 1 << cell;
                cell = self.homes[usize::from(board.tile(cell))];
            }
            cycles += 1;
        }
        // The blank takes no jump of its own, and its cycle is open already.
        misplaced + cycles - 2 * u8::from(board.blank() != self.homes[0])
    }

    /// A move either joins the tile's cycle to the blank's, or splits the blank's in two.
    #[inline(always)]
    fn update(&self, before: u8, slide: Slide) -> u8 {
        let next = |cell| self.homes[usize::from(slide.tile_in(cell))];
        let home = next(slide.to());
        let mut cell = home;
        while (cell != slide.from()) & (cell != slide.to()) {
            cell = next(cell);
        }
        // A new cycle takes a jump to open, unless it is one tile at home. The reverse move undoes that.
        let is_split = cell == slide.to();
        let is_better = if is_split { home == slide.to() } else { home != slide.from() };
        if is_better { before - 1 } else { before + 1 }
    }
}
