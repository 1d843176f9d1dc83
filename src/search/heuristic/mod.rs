//! Estimates of the distance to the goal.

mod conflicts;
mod euclid;
mod gaschnig;
mod named;
pub mod pattern;
mod tile_costs;
mod walking;

pub use conflicts::LinearConflicts;
pub use named::{Built, HeuristicFamily, NamedHeuristic};
use tile_costs::Zero;
pub use tile_costs::{Manhattan, Misplaced};

use super::Pace;
use super::kernel::step::{Step, Steps};
use crate::puzzle::{Board, Move, Size, Tiles};

/// The heuristics that come with tilebench.
pub(super) fn builtin() -> Vec<HeuristicFamily> {
    let weak = |heuristic: NamedHeuristic| heuristic.paced(Pace::Slow);
    let heuristics = [
        (NamedHeuristic::plain("manhattan", Manhattan::new), "The sum of the tiles' distances from home"),
        (weak(NamedHeuristic::plain("zero", Zero::new)), "Always 0"),
        (
            weak(NamedHeuristic::plain("misplaced", Misplaced::new)),
            "The number of tiles that are not at home",
        ),
        (
            NamedHeuristic::plain("euclid", euclid::Euclid::new),
            "The sum of straight-line distances, rounded up",
        ),
        (
            weak(NamedHeuristic::plain("gaschnig", gaschnig::Gaschnig::new)),
            "The moves if any tile could jump to the blank",
        ),
        (NamedHeuristic::plain("conflict", LinearConflicts::new), "Manhattan distance and linear conflicts"),
        (
            NamedHeuristic::new("walking", walking::for_goals).only(walking::has_small_tables),
            "Walking distance",
        ),
        (NamedHeuristic::new("pdb", pattern::small), "Additive pattern databases, built on the spot"),
        (
            NamedHeuristic::new("pdb-large", pattern::large).only(|size| size == Size::FIFTEEN).costly(),
            "7-8 pattern databases, kept on disk",
        ),
    ];
    let family = |(mut heuristic, about): (NamedHeuristic, _)| {
        heuristic.is_proved = true;
        HeuristicFamily::new(about, move |_| Ok(heuristic.clone()))
    };
    heuristics.map(family).into()
}

/// An estimate of the moves that a board needs, for the built-in searches.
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

/// A heuristic that carries more than its value from a board to the next. Every [`Heuristic`] is one.
pub trait Incremental: Send + Sync + 'static {
    /// What it knows of a board.
    type State: Copy + Send;
    /// Whether no move changes the value by more than one. `verify` audits it.
    const IS_CONSISTENT: bool;
    /// Whether `advance` only starts to fetch from memory, so that `value` is best called a while later.
    #[doc(hidden)]
    const FETCHES: bool = false;

    /// The state of a board.
    fn begin(&self, board: Board) -> Self::State;
    /// The state after a move, from a state that is new or whose value has been taken.
    fn advance(&self, before: &Self::State, slide: Slide) -> Self::State;
    /// The estimate. It may complete the state, and must then give the same value again.
    fn value(&self, state: &mut Self::State) -> u8;
}

impl<H: Heuristic> Incremental for H {
    type State = u8;
    const IS_CONSISTENT: bool = H::CONSISTENT;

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
