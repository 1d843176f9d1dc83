//! The stack of a depth-first search that descends with a batch of boards at a time.
//!
//! Whether a board is to be expanded then becomes a filter instead of a branch that the processor guesses
//! wrong, and the table look-ups of a batch wait on memory together.

use super::memory::Buffer;
use super::move_list::{Listed, MoveList};
use super::step::{Step, Steps};
use crate::puzzle::{Board, Move, Tiles};
use crate::search::heuristic::{Incremental, Slide};
use crate::search::{Limit, Meter};

const BATCH: usize = MoveList::MOST_BOARDS;

/// The latest batch of boards at one depth, with their heuristic's states.
#[derive(Clone, Copy)]
pub struct Level<S> {
    tiles: [Tiles; BATCH],
    states: [S; BATCH],
    /// The moves of those boards that are to be expanded.
    moves: MoveList,
}

pub struct Levels<S>(Vec<Level<S>>);

impl<S> Default for Levels<S> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

type RootAndDeeper<'a, S> = (&'a Level<S>, &'a mut [Level<S>]);

impl<S: Copy> Levels<S> {
    /// A level of the start alone, and one for each depth down to `depth`.
    pub fn restart(
        &mut self,
        steps: &Steps,
        start: Board,
        state: S,
        depth: usize,
        meter: &mut Meter,
    ) -> Result<RootAndDeeper<'_, S>, Limit> {
        self.0.make_room((depth + 1).saturating_sub(self.0.len()), meter)?;
        while self.0.len() <= depth {
            self.0.push(Level { tiles: [start.packed(); _], states: [state; _], moves: MoveList::new() });
        }
        let (root, deeper) = self.0.split_first_mut().expect("it has just been filled");
        (root.tiles[0], root.states[0]) = (start.packed(), state);
        root.moves.fill(steps, [(Step::start(start.blank()), true)].into_iter());
        Ok((root, deeper))
    }
}

impl<S: Copy> Level<S> {
    #[inline(always)]
    pub fn moves(&self) -> Waiting<'_> {
        Waiting(self.moves.as_slice())
    }

    /// Becomes the boards that a batch of moves from `level` leads to. Returns for how many of them
    /// `expands` accepts the estimate.
    // On its own, its loop has all the registers.
    #[inline(never)]
    pub fn make<H: Incremental<State = S>>(
        &mut self,
        steps: &Steps,
        heuristic: &H,
        level: &Self,
        batch: &[Listed],
        expands: impl Fn(usize) -> bool,
    ) -> usize {
        let make = |listed: &Listed, tiles: &mut Tiles, state: &mut S| {
            let slide = Slide::new(steps, level.tiles[listed.board()], listed.step());
            (*tiles, *state) =
                (slide.board().packed(), heuristic.advance(&level.states[listed.board()], slide));
        };
        if H::FETCHES {
            for ((listed, tiles), state) in batch.iter().zip(&mut self.tiles).zip(&mut self.states) {
                make(listed, tiles, state);
            }
        }
        let boards =
            batch.iter().zip(&mut self.tiles).zip(&mut self.states).map(|((listed, tiles), state)| {
                if !H::FETCHES {
                    make(listed, tiles, state);
                }
                (listed.step(), expands(heuristic.value(state).into()))
            });
        self.moves.fill(steps, boards)
    }

    /// The place of `goal` among the boards that `batch` has made.
    #[inline(always)]
    pub fn find(&self, goal: Tiles, batch: &[Listed]) -> Option<usize> {
        self.tiles[..batch.len()].iter().position(|&tiles| tiles == goal)
    }

    /// Ends the search at a move of a batch, and returns that move's board and direction. The counters give
    /// back what lies beyond it, which a search of one board at a time would not have got to.
    pub fn stop_at(&self, batch: &[Listed], place: usize, meter: &mut Meter) -> (usize, Move) {
        let listed = batch[place];
        meter.uncount(self.moves.boards_after(listed.board()), batch.len() - place - 1);
        (listed.board(), listed.step().direction())
    }
}

/// The moves of a level that are still to be made.
pub struct Waiting<'a>(&'a [Listed]);

impl<'a> Waiting<'a> {
    /// As many as fit a level and the meter allows.
    #[inline(always)]
    pub fn next_batch(&mut self, meter: &mut Meter) -> Result<Option<&'a [Listed]>, Limit> {
        // They are split evenly, because a small batch costs nearly as much as a large one.
        let even_share = match self.0.len() {
            0 => return Ok(None),
            few @ ..=BATCH => few,
            many => BATCH.min(many / 2),
        };
        Ok(self.0.split_off(..even_share.min(meter.allowance()?)))
    }
}
