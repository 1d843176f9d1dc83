//! What a heuristic is told of a move.

use crate::puzzle::{Board, MAX_CELLS, Move, SMALL_CELLS, Size};
use crate::search::kernel::step::{Step, Steps};
use crate::search::kernel::word::{Word, with_word};

/// An array by tile of this length needs no check of an index that comes from a [`Slide`].
pub const TILE_VALUES: usize = MAX_CELLS.next_power_of_two();

/// A move as a heuristic sees it: one tile goes from a cell to the next.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    /// The packed board after the move. `is_wide` is a constant once a search has inlined this, so it costs no branch.
    word: u128,
    pub(super) is_wide: bool,
    size: Size,
    tile: u8,
    pub(super) step: Step,
    to: usize,
}

impl Slide {
    #[inline(always)]
    pub(crate) fn new<W: Word>(steps: &Steps<W>, before: W, step: Step) -> Self {
        Self::made(steps, steps[step].apply(before), steps[step].tile(before), step)
    }

    /// The same for a step that has been made, and has moved `tile`.
    #[inline(always)]
    pub(crate) fn made<W: Word>(steps: &Steps<W>, after: W, tile: u8, step: Step) -> Self {
        let (tile, to) = (tile % (1 << W::CELL_BITS), steps[step].destination.into());
        Self { word: after.into(), is_wide: W::CELLS > SMALL_CELLS, size: steps.size, tile, step, to }
    }

    /// The same from a board, unless the blank would leave it.
    pub(crate) fn of(before: Board, direction: Move) -> Option<Self> {
        let (size, after) = (before.size(), before.slide(direction)?);
        Some(Self {
            word: with_word!(size.is_large(), W => Into::into(W::of(after))),
            is_wide: size.is_large(),
            size,
            tile: before.tile(after.blank()),
            step: Step::start(before.blank()).then(direction, size)?,
            to: before.blank(),
        })
    }

    #[inline(always)]
    pub(crate) fn word<W: Word>(self) -> W {
        W::cut(self.word)
    }

    /// The board after the move.
    #[inline(always)]
    pub fn board(self) -> Board {
        with_word!(self.is_wide, W => self.word::<W>().board(self.size, self.from()))
    }

    /// The tile in a cell after the move, without making the whole board.
    #[inline(always)]
    pub fn tile_in(self, cell: usize) -> u8 {
        with_word!(self.is_wide, W => self.tile_at((W::CELL_BITS * cell) as u8))
    }

    /// Where a cell's bits begin, for [`Self::tile_at`].
    pub(super) fn bits_of(cell: usize, size: Size) -> u8 {
        with_word!(size.is_large(), W => (W::CELL_BITS * cell) as u8)
    }

    #[inline(always)]
    pub(super) fn tile_at(self, bits: u8) -> u8 {
        with_word!(self.is_wide, W => self.word::<W>().tile_at(bits))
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
