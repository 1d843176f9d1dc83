//! Estimates of the distance to the goal.

mod conflicts;
pub mod pattern;
mod probe;
mod tile_costs;

use anyhow::Result;
pub use conflicts::LinearConflicts;
pub use probe::{Estimator, Probe};
pub use tile_costs::{Manhattan, Misplaced};

use super::kernel::step::{Step, Steps};
use super::{Goals, PerGoal, Setup};
use crate::puzzle::{Board, Move, Tiles};

/// An estimate of the moves that a board needs, for the built-in A* and IDA*.
///
/// It must be admissible: never above the true distance. `verify` audits that on every board.
pub trait Heuristic: Send + Sync + Sized + 'static {
    /// Whether no move changes the estimate by more than one. A* needs this, and `verify` audits it.
    const CONSISTENT: bool;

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

/// A move as a heuristic sees it: one tile goes from a cell to the next.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    board: Board,
    tile: u8,
    pub(super) step: Step,
    to: usize,
}

impl Slide {
    #[inline(always)]
    pub(super) fn new(steps: &Steps, before: Tiles, step: Step) -> Self {
        let rule = &steps[step];
        let board = Board::from_packed(steps.size, rule.apply(before));
        Self { board, tile: rule.tile(before), step, to: rule.destination.into() }
    }

    /// The board after the move.
    #[inline(always)]
    pub fn board(self) -> Board {
        self.board
    }

    /// The tile that moved.
    #[inline(always)]
    pub fn tile(self) -> u8 {
        self.tile
    }

    /// The cell that the tile left, where the blank is now.
    #[inline(always)]
    pub fn from(self) -> usize {
        self.step.index() / 4
    }

    /// The cell that the tile is in now.
    #[inline(always)]
    pub fn to(self) -> usize {
        self.to
    }

    /// The blank's move.
    #[inline(always)]
    pub fn direction(self) -> Move {
        self.step.direction()
    }
}

/// A heuristic that may carry more than its value from a board to the next.
pub trait Guide: Send + Sync + 'static {
    type State: Copy + Send;
    /// Whether `advance` only starts to fetch from memory, so that `value` is best called a while later.
    const FETCHES: bool;

    fn begin(&self, board: Board) -> Self::State;
    /// The state after a move, from a state that is new or whose value has been taken.
    fn advance(&self, before: &Self::State, slide: Slide) -> Self::State;
    fn value(&self, state: &mut Self::State) -> u8;
}

impl<H: Heuristic> Guide for H {
    type State = u8;
    const FETCHES: bool = false;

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

pub(super) fn for_goals<H: Heuristic>(goals: Goals, _setup: &Setup) -> Result<PerGoal<H>> {
    PerGoal::new(goals, |goal| Ok(H::new(goal)))
}
