//! What a search asks of a heuristic.

use super::slide::Slide;
use crate::puzzle::{Board, SMALL_CELLS};

/// An estimate of the moves that a board needs, for the built-in searches.
///
/// For shortest paths it must be admissible: never above the true distance. `verify` audits that on every board.
pub trait Heuristic: Send + Sync + Sized + 'static {
    /// Whether no move changes the estimate by more than one. A* needs this, and `verify` audits it.
    const CONSISTENT: bool;
    /// The most cells of a board that it can take: 25 for all sizes.
    const MAX_CELLS: usize = SMALL_CELLS;

    /// Makes the heuristic for a goal; this counts as set-up.
    ///
    /// Tiles are renamed first, so the goal has them in reading order, with the blank in any cell.
    fn new(goal: Board) -> Self;

    /// The estimate for a board.
    fn estimate(&self, board: Board) -> u8;

    /// The estimate after a move, given the one before it. Override it where that is quicker than
    /// [`estimate`](Self::estimate); `verify` checks that the two agree.
    #[inline(always)]
    fn update(&self, before: u8, slide: Slide) -> u8 {
        let _ = before;
        self.estimate(slide.board())
    }
}

/// A heuristic that carries more than its value from a board to the next. Every [`Heuristic`] is one.
pub trait Incremental: Send + Sync + 'static {
    /// What it knows of a board.
    type State: Copy + Send + Sync;
    /// Whether no move changes the value by more than one. `verify` audits it.
    const IS_CONSISTENT: bool;
    /// The most cells of a board that it can take: 25 for all sizes.
    const MOST_CELLS: usize = SMALL_CELLS;
    /// If not 0, the estimate is the largest of so many parts, each of which waits on memory. IDA* then starts a
    /// part for a whole batch before it takes its values, and spares a board the rest once one is beyond the bound.
    #[doc(hidden)]
    const PARTS: usize = 0;

    /// The state of a board.
    fn begin(&self, board: Board) -> Self::State;
    /// The state after a move, from a state that is new or whose value has been taken.
    fn advance(&self, before: &Self::State, slide: Slide) -> Self::State;
    /// The estimate. It may complete the state, and must then give the same value again.
    fn value(&self, state: &mut Self::State) -> u8;

    #[doc(hidden)]
    fn advance_part(&self, _part: usize, after: &mut Self::State, before: &Self::State, slide: Slide) {
        *after = self.advance(before, slide);
    }

    #[doc(hidden)]
    fn value_of_part(&self, _part: usize, state: &mut Self::State) -> u8 {
        self.value(state)
    }
}

impl<H: Heuristic> Incremental for H {
    type State = u8;
    const IS_CONSISTENT: bool = H::CONSISTENT;
    const MOST_CELLS: usize = H::MAX_CELLS;

    fn begin(&self, board: Board) -> u8 {
        self.estimate(board)
    }

    #[inline(always)]
    fn advance(&self, &before: &u8, slide: Slide) -> u8 {
        self.update(before, slide)
    }

    #[inline(always)]
    fn value(&self, &mut estimate: &mut u8) -> u8 {
        estimate
    }
}
