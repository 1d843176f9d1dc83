//! Iterative-deepening A*, over any admissible heuristic.
//!
//! Each iteration is a depth-first search that tries moves smallest first, and turns back where the
//! heuristic shows that the goal is beyond the bound. No iteration below the optimal length reaches the
//! goal, and the one at that length reaches it first by the smallest path.
//!
//! The search descends with a batch of neighbouring boards at a time instead of one. Every depth still
//! sees its boards in dictionary order, but whether a board is within the bound becomes a filter
//! instead of a branch that the processor guesses wrong, and table look-ups wait on memory together.

use std::sync::Arc;

use crate::puzzle::{Instance, Path, Size, Tiles};
use crate::search::heuristic::{Guide, Slide};
use crate::search::kernel::memory::Buffer;
use crate::search::kernel::move_list::{Listed, MoveList};
use crate::search::kernel::step::{Step, Steps};
use crate::search::solver::Search;
use crate::search::{Limit, Meter, PerGoal};

const BATCH: usize = MoveList::MOST_BOARDS;

/// The latest batch of boards at one depth.
#[derive(Clone, Copy)]
struct Level<S> {
    tiles: [Tiles; BATCH],
    states: [S; BATCH],
    /// The moves of those boards that are within the bound.
    moves: MoveList,
}

pub struct IdaStar<G: Guide> {
    guides: Arc<PerGoal<G>>,
    steps: Steps,
    levels: Vec<Level<G::State>>,
}

impl<G: Guide> IdaStar<G> {
    pub fn new(size: Size, guides: Arc<PerGoal<G>>) -> Self {
        Self { guides, steps: Steps::new(size), levels: Vec::new() }
    }
}

impl<G: Guide> Search for IdaStar<G> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        let (start, goal) = (instance.start(), instance.goal());
        let guide = self.guides.get(goal);
        let mut state = guide.begin(start);
        let mut descent =
            Descent { goal: goal.packed(), guide, steps: &self.steps, meter, path: Path::new() };

        // Every move changes the colour of the blank's cell, so all paths to the goal have one parity.
        let estimate = usize::from(guide.value(&mut state)).max(1);
        let mut bound = estimate + (estimate + goal.size().distance(start.blank(), goal.blank())) % 2;
        loop {
            self.levels.make_room(bound.saturating_sub(self.levels.len()), descent.meter)?;
            while self.levels.len() < bound {
                self.levels.push(Level {
                    tiles: [start.packed(); _],
                    states: [state; _],
                    moves: MoveList::new(),
                });
            }
            let (root, deeper) = self.levels[..bound].split_first_mut().expect("the bound is at least 1");
            (root.tiles[0], root.states[0]) = (start.packed(), state);
            root.moves.fill(&self.steps, [(Step::start(start.blank()), true)].into_iter());
            descent.meter.store(bound + 1);
            descent.meter.expand(0)?;
            if descent.descend(root, deeper)?.is_some() {
                return Ok(descent.path.reversed());
            }
            bound += 2;
        }
    }
}

struct Descent<'a, G> {
    goal: Tiles,
    guide: &'a G,
    steps: &'a Steps,
    meter: &'a mut Meter,
    /// The moves, collected from the goal backwards.
    path: Path,
}

impl<G: Guide> Descent<'_, G> {
    /// Finds the first board of `level` that reaches the goal in one move more than there are `deeper` levels.
    fn descend(
        &mut self,
        level: &Level<G::State>,
        deeper: &mut [Level<G::State>],
    ) -> Result<Option<usize>, Limit> {
        let mut waiting = level.moves.as_slice();
        while !waiting.is_empty() {
            let batch;
            (batch, waiting) = waiting.split_at(self.batch_size(waiting.len())?);
            let found = if let Some((next, deeper)) = deeper.split_first_mut() {
                let within_bound = make_moves(self.steps, self.guide, level, batch, next, deeper.len() + 1);
                self.meter.count(within_bound, batch.len());
                self.descend(next, deeper)?
            } else {
                self.meter.count(0, batch.len());
                batch.iter().position(|listed| {
                    self.steps[listed.step()].apply(level.tiles[listed.board()]) == self.goal
                })
            };
            if let Some(place) = found {
                // The counters leave out what lies beyond the path, as a search of one board at a time would.
                let board = batch[place].board();
                self.meter.uncount(level.moves.boards_after(board), batch.len() - place - 1);
                self.path.push(batch[place].step().direction());
                return Ok(Some(board));
            }
        }
        Ok(None)
    }

    /// Splits evenly, because a small batch costs nearly as much as a large one.
    #[inline(always)]
    fn batch_size(&mut self, waiting: usize) -> Result<usize, Limit> {
        let even_share = if waiting > BATCH { BATCH.min(waiting / 2) } else { waiting };
        Ok(even_share.min(self.meter.allowance()?))
    }
}

/// Makes a batch of moves into `next`, and returns how many of the boards may reach the goal in `moves_left`.
#[inline(always)]
fn make_moves<G: Guide>(
    steps: &Steps,
    guide: &G,
    level: &Level<G::State>,
    batch: &[Listed],
    next: &mut Level<G::State>,
    moves_left: usize,
) -> usize {
    let make = |listed: &Listed, tiles: &mut Tiles, state: &mut G::State| {
        let slide = Slide::new(steps, level.tiles[listed.board()], listed.step());
        (*tiles, *state) = (slide.board().packed(), guide.advance(&level.states[listed.board()], slide));
    };
    if G::FETCHES {
        for ((listed, tiles), state) in batch.iter().zip(&mut next.tiles).zip(&mut next.states) {
            make(listed, tiles, state);
        }
    }
    let boards = batch.iter().zip(&mut next.tiles).zip(&mut next.states).map(|((listed, tiles), state)| {
        if !G::FETCHES {
            make(listed, tiles, state);
        }
        (listed.step(), usize::from(guide.value(state)) <= moves_left)
    });
    next.moves.fill(steps, boards)
}
