//! The stack of a depth-first search that descends with a batch of boards at a time.
//!
//! Whether a board is to be expanded then becomes a filter instead of a branch that the processor guesses
//! wrong, and the table look-ups of a batch wait on memory together.

use super::pruning::AutomatonState;
use super::sieve::{Candidate, Sieve};
use super::tree::{Branch, Tree};
use crate::puzzle::Move;
use crate::search::heuristic::{Incremental, Slide};
use crate::search::kernel::memory::Buffer;
use crate::search::kernel::move_list::{ListedMove, MoveList};
use crate::search::kernel::step::{NextSteps, Steps};
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};

const BATCH: usize = MoveList::MOST_BOARDS;

/// The latest batch of boards at one depth, with the states of their heuristic and of the pruning automaton.
#[derive(Clone, Copy)]
pub struct Level<W, S> {
    tiles: [W; BATCH],
    states: [S; BATCH],
    automaton_states: [AutomatonState; BATCH],
    sieve: Sieve,
    /// The moves of those boards that are to be expanded.
    moves: MoveList,
}

/// A level for each depth.
pub struct Levels<W, S>(Vec<Level<W, S>>);

impl<W, S> Default for Levels<W, S> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

type RootAndDeeper<'a, W, S> = (&'a Level<W, S>, &'a mut [Level<W, S>]);

impl<W: Word, S: Copy> Levels<W, S> {
    /// A level of one branch alone, and `depth` more below it.
    #[inline]
    pub fn restart(
        &mut self,
        branch: &Branch<W, S>,
        depth: usize,
        meter: &mut Meter,
    ) -> Result<RootAndDeeper<'_, W, S>, Limit> {
        let &Branch { tiles, state, automaton_state, next_steps, .. } = branch;
        self.0.make_room((depth + 1).saturating_sub(self.0.len()), meter)?;
        while self.0.len() <= depth {
            self.0.push(Level {
                tiles: [tiles; _],
                states: [state; _],
                automaton_states: [automaton_state; _],
                sieve: Sieve::new(),
                moves: MoveList::new(),
            });
        }
        let (root, deeper) = self.0.split_first_mut().expect("it has just been filled");
        (root.tiles[0], root.states[0], root.automaton_states[0]) = (tiles, state, automaton_state);
        root.moves.fill([(0, next_steps, true)].into_iter());
        Ok((root, deeper))
    }
}

impl<W: Word, S: Copy> Level<W, S> {
    #[inline(always)]
    pub fn moves(&self) -> Waiting<'_> {
        Waiting(self.moves.as_slice())
    }

    /// Becomes the boards that a batch of moves from `level` leads to, and lists the moves of those whose
    /// estimate is at most `most`. Returns how many of them have any.
    #[inline(always)]
    pub fn make<H: Incremental<State = S>>(
        &mut self,
        tree: &Tree<W>,
        heuristic: &H,
        level: &Self,
        batch: &[ListedMove],
        most: usize,
    ) -> usize {
        let steps = &tree.steps;
        match tree.pruning.as_deref() {
            None => {
                self.fill(steps, heuristic, level, batch, most, |listed, _| steps[listed.step()].next_steps())
            }
            Some(pruning) => self.fill(steps, heuristic, level, batch, most, |listed, automaton_state| {
                *automaton_state = pruning.follow(level.automaton_states[listed.board()], listed.step());
                pruning.next_steps(*automaton_state)
            }),
        }
    }

    // On its own, its loop has all the registers.
    #[inline(never)]
    fn fill<H: Incremental<State = S>>(
        &mut self,
        steps: &Steps<W>,
        heuristic: &H,
        level: &Self,
        batch: &[ListedMove],
        most: usize,
        next_steps: impl Fn(ListedMove, &mut AutomatonState) -> NextSteps,
    ) -> usize {
        let slide = |listed: ListedMove| Slide::new(steps, level.tiles[listed.board()], listed.step());
        if H::PARTS > 0 {
            self.sieve.fill(batch.iter().zip(&mut self.tiles).map(|(&listed, tiles)| {
                let slide = slide(listed);
                *tiles = slide.word();
                (listed, slide.tile())
            }));
            for part in 0..H::PARTS {
                self.sift(steps, heuristic, level, part, most);
            }
            let within = self.sieve.candidates().iter().map(|board| (board.place(), board.listed));
            return self.moves.fill(within.map(|(place, listed)| {
                (place, next_steps(listed, &mut self.automaton_states[place]), true)
            }));
        }
        let boards = batch.iter().zip(&mut self.tiles).zip(&mut self.states).zip(&mut self.automaton_states);
        self.moves.fill(boards.enumerate().map(|(place, (((&listed, tiles), state), automaton_state))| {
            let slide = slide(listed);
            (*tiles, *state) = (slide.word(), heuristic.advance(&level.states[listed.board()], slide));
            let is_within = usize::from(heuristic.value(state)) <= most;
            (place, next_steps(listed, automaton_state), is_within)
        }))
    }

    /// Keeps those boards in the sieve for which one part of the estimate is at most `most`.
    #[inline(always)]
    fn sift<H: Incremental<State = S>>(
        &mut self,
        steps: &Steps<W>,
        heuristic: &H,
        level: &Self,
        part: usize,
        most: usize,
    ) {
        for board @ &Candidate { listed, tile, .. } in self.sieve.candidates() {
            let slide = Slide::made(steps, self.tiles[board.place()], tile, listed.step());
            heuristic.advance_part(
                part,
                &mut self.states[board.place()],
                &level.states[listed.board()],
                slide,
            );
        }
        self.sieve.retain(|board| {
            usize::from(heuristic.value_of_part(part, &mut self.states[board.place()])) <= most
        });
    }

    /// The place of `goal` among the boards that `batch` has made.
    #[inline(always)]
    pub fn find(&self, goal: W, batch: &[ListedMove]) -> Option<usize> {
        // It is hardly ever there, and that is quicker to see eight boards at a time. Any beyond the batch do no harm.
        let eights = &self.tiles.as_chunks::<8>().0[..batch.len().div_ceil(8)];
        if eights.iter().all(|eight| eight.iter().all(|&tiles| tiles != goal)) {
            return None;
        }
        self.tiles[..batch.len()].iter().position(|&tiles| tiles == goal)
    }

    /// Ends the search at a move of a batch, and returns that move's board and direction. The counters give
    /// back what lies beyond it, which a search of one board at a time would not have got to.
    pub fn stop_at(&self, batch: &[ListedMove], place: usize, meter: &mut Meter) -> (usize, Move) {
        let listed = batch[place];
        meter.uncount(self.moves.boards_after(listed.board()), batch.len() - place - 1);
        (listed.board(), listed.step().direction())
    }
}

/// The moves of a level that are still to be made.
pub struct Waiting<'a>(&'a [ListedMove]);

impl<'a> Waiting<'a> {
    /// As many as fit a level and the meter allows.
    #[inline(always)]
    pub fn next_batch(&mut self, meter: &mut Meter) -> Result<Option<&'a [ListedMove]>, Limit> {
        // They are split evenly, because a small batch costs nearly as much as a large one.
        let even_share = match self.0.len() {
            0 => return Ok(None),
            few @ ..=BATCH => few,
            many => BATCH.min(many / 2),
        };
        Ok(self.0.split_off(..even_share.min(meter.expansions_allowed()?)))
    }
}
