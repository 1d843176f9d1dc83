//! Iterative-deepening A*, over any admissible heuristic.
//!
//! Each iteration is a depth-first search that tries moves in a fixed order, and turns back where
//! `f = g + h` is beyond a bound. No iteration below the optimal length reaches the goal, and the one at
//! that length reaches it first by the path that comes first in that order: the smallest, in the order `dlru`.
//!
//! The search descends with a [`Level`] of neighbouring boards at a time instead of one. Every depth still
//! sees its boards in dictionary order, so it finds the same path, and it counts the same boards.

use std::sync::Arc;

use crate::puzzle::{Instance, Move, Path, Size, Tiles};
use crate::search::heuristic::Incremental;
use crate::search::kernel::level::{Level, Levels};
use crate::search::kernel::step::Steps;
use crate::search::solver::Search;
use crate::search::{Limit, Meter, PerGoal};

pub struct IdaStar<H: Incremental> {
    heuristics: Arc<PerGoal<H>>,
    /// Whether the heuristic is known to be admissible.
    is_proved: bool,
    steps: Steps,
    levels: Levels<H::State>,
}

impl<H: Incremental> IdaStar<H> {
    pub fn new(size: Size, heuristics: Arc<PerGoal<H>>, order: [Move; 4], is_proved: bool) -> Self {
        Self { heuristics, is_proved, steps: Steps::in_order(size, order), levels: Levels::default() }
    }
}

impl<H: Incremental> Search for IdaStar<H> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        let (start, goal, steps) = (instance.start(), instance.goal(), &self.steps);
        let heuristic = self.heuristics.get(goal);
        let mut state = heuristic.begin(start);

        // Every move changes the colour of the blank's cell, so all paths to the goal have one parity.
        let h = usize::from(heuristic.value(&mut state)).max(1);
        let mut bound = h + (h + goal.size().distance(start.blank(), goal.blank())) % 2;
        loop {
            meter.deepen(bound)?;
            meter.store(bound + 1);
            let (root, deeper) = self.levels.restart(steps, start, state, bound, meter)?;
            meter.expand(0)?;
            let mut iteration = Iteration {
                goal: goal.packed(),
                bound,
                heuristic,
                is_proved: self.is_proved,
                steps,
                meter,
                path: Path::new(),
            };
            if iteration.descend(root, deeper, 1)?.is_some() {
                return Ok(iteration.path.reversed());
            }
            bound += 2;
        }
    }
}

struct Iteration<'a, H> {
    goal: Tiles,
    bound: usize,
    heuristic: &'a H,
    is_proved: bool,
    steps: &'a Steps,
    meter: &'a mut Meter,
    /// The moves, collected from the goal backwards.
    path: Path,
}

impl<H: Incremental> Iteration<'_, H> {
    /// Searches below the boards of `level`, whose successors are `g` moves from the start. Returns the first
    /// of those boards that leads to the goal.
    fn descend(
        &mut self,
        level: &Level<H::State>,
        deeper: &mut [Level<H::State>],
        g: usize,
    ) -> Result<Option<usize>, Limit> {
        let (next, deeper) = deeper.split_first_mut().expect("there is a level for every depth");
        let (most_h, mut moves) = (self.bound - g, level.moves());
        // Only a heuristic that overestimates lets the goal come up before the bound.
        let may_be_goal = most_h == 0 || (!self.is_proved && most_h.is_multiple_of(2));
        while let Some(batch) = moves.next_batch(self.meter)? {
            // The bound test: g + h <= bound.
            let within_bound = next.make(self.steps, self.heuristic, level, batch, |h| h <= most_h);
            self.meter.count(0, batch.len());
            let mut found = if may_be_goal { next.find(self.goal, batch) } else { None };
            if found.is_none() && g < self.bound {
                self.meter.count(within_bound, 0);
                found = self.descend(next, deeper, g + 1)?;
            }
            if let Some(place) = found {
                let (board, direction) = level.stop_at(batch, place, self.meter);
                self.path.push(direction);
                return Ok(Some(board));
            }
        }
        Ok(None)
    }
}
