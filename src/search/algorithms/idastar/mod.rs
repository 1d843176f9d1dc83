//! Iterative-deepening A*, over any admissible heuristic.
//!
//! Each iteration is a depth-first search that tries moves in a fixed order, and turns back where
//! `f = g + h` is beyond a bound. No iteration below the optimal length reaches the goal, and the one at
//! that length reaches it first by the path that comes first in that order: the smallest, in the order `dlru`.
//!
//! The search descends with a [`Level`] of neighbouring boards at a time instead of one. Every depth still
//! sees its boards in dictionary order, so it finds the same path, and it counts the same boards.
//! Pruning takes only such paths out of the [`Tree`] as are never the first, so the path stays the same too.
//!
//! ```
//! # use tilebench::{Answer, NamedGoal, Registry, Session};
//! let mut session = Session::new(&Registry::builtin().resolve("idastar:h=conflict:prune=on")?);
//! let instance = NamedGoal::BlankLast.instance_from("1253467X8".parse()?);
//! assert_eq!(session.solve(instance)?, Answer::Path("rullurdrulldrrd".parse()?));
//! assert_eq!(session.counters().stored, 16); // only the boards on the path
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod distances;
mod level;
mod pruning;
mod sieve;
mod tree;
mod trie;

use std::sync::Arc;

use distances::Distances;
use level::{Level, Levels};
use tree::Branch;
pub use tree::Tree;

use crate::puzzle::{Instance, Path};
use crate::search::goals::PerGoal;
use crate::search::heuristic::Incremental;
use crate::search::kernel::team;
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};
use crate::search::solver::Search;

/// Branches differ widely in size, so each thread needs many.
const BRANCHES_PER_THREAD: usize = 200;

pub struct IdaStar<W: Word, H: Incremental> {
    heuristics: Arc<PerGoal<H>>,
    distances: Distances,
    tree: Tree<W>,
    levels: Levels<W, H::State>,
}

impl<W: Word, H: Incremental> IdaStar<W, H> {
    pub fn new(tree: Tree<W>, heuristics: Arc<PerGoal<H>>) -> Self {
        Self { heuristics, distances: Distances::new(tree.steps.size), tree, levels: Levels::default() }
    }
}

impl<W: Word, H: Incremental> Search for IdaStar<W, H> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        let Self { heuristics, distances, tree, levels } = self;
        let (start, goal) = (instance.start(), instance.goal());
        let heuristic = heuristics.get(goal);
        let mut root = tree.root(start, heuristic.begin(start));

        // Every move changes the Manhattan distance by one, so every path to the goal has its parity.
        let manhattan = distances.manhattan(instance);
        let h = usize::from(heuristic.value(&mut root.state)).max(1);
        let bound = h + (h + manhattan) % 2;
        let mut iteration = Iteration { goal: W::of(goal), bound, manhattan, heuristic, tree };
        loop {
            meter.raise_bound(iteration.bound)?;
            meter.store(iteration.bound + 1);
            let found = match meter.threads() {
                1 => iteration.search(&root, levels, meter)?,
                threads => iteration.share(&root, threads, meter)?,
            };
            if let Some(path) = found {
                return Ok(path);
            }
            iteration.bound += 2;
        }
    }
}

struct Iteration<'a, W, H> {
    goal: W,
    bound: usize,
    /// The start's Manhattan distance.
    manhattan: usize,
    heuristic: &'a H,
    tree: &'a Tree<W>,
}

impl<W: Word, H: Incremental> Iteration<'_, W, H> {
    /// The first path through a branch that reaches the goal within the bound.
    fn search(
        &self,
        branch: &Branch<W, H::State>,
        levels: &mut Levels<W, H::State>,
        meter: &mut Meter,
    ) -> Result<Option<Path>, Limit> {
        let (root, deeper) = levels.restart(branch, self.bound - branch.path.len(), meter)?;
        meter.expand(0)?;
        let mut backwards = Path::new();
        let found = self.descend(root, deeper, branch.path.len() + 1, &mut backwards, meter)?;
        Ok(found.map(|_| branch.path.moves().chain(backwards.moves().rev()).collect()))
    }

    /// Searches below the boards of `level`, whose successors are `g` moves from the start. Returns the first
    /// of those boards that leads to the goal, and adds its moves to `backwards`, the last first.
    fn descend(
        &self,
        level: &Level<W, H::State>,
        deeper: &mut [Level<W, H::State>],
        g: usize,
        backwards: &mut Path,
        meter: &mut Meter,
    ) -> Result<Option<usize>, Limit> {
        let (next, deeper) = deeper.split_first_mut().expect("there is a level for every depth");
        let (most_h, mut moves) = (self.bound - g, level.moves());
        // A heuristic that overestimates lets the goal come up before the bound. But it cannot come up before
        // the start's Manhattan distance, and that spares most boards the test.
        let may_be_goal = g >= self.manhattan && most_h.is_multiple_of(2);
        while let Some(batch) = moves.next_batch(meter)? {
            // The bound test: g + h <= bound.
            let within_bound = next.make(self.tree, self.heuristic, level, batch, most_h);
            meter.count(0, batch.len());
            let mut found = if may_be_goal { next.find(self.goal, batch) } else { None };
            if found.is_none() && g < self.bound {
                meter.count(within_bound, 0);
                found = self.descend(next, deeper, g + 1, backwards, meter)?;
            }
            if let Some(place) = found {
                let (board, direction) = level.stop_at(batch, place, meter);
                backwards.push(direction);
                return Ok(Some(board));
            }
        }
        Ok(None)
    }

    /// The same as [`Self::search`], with the tree cut into branches for several threads.
    fn share(
        &self,
        root: &Branch<W, H::State>,
        threads: usize,
        meter: &mut Meter,
    ) -> Result<Option<Path>, Limit> {
        let mut branches = vec![root.clone()];
        for _ in 1..self.bound {
            branches = self.tree.below(&branches, self.heuristic, self.bound, meter);
            if let Some(found) = branches.iter().find(|branch| branch.tiles == self.goal) {
                return Ok(Some(found.path.clone()));
            } else if branches.len() >= threads * BRANCHES_PER_THREAD {
                break;
            }
        }
        team::first_of(&branches, meter, |branch, levels, meter| self.search(branch, levels, meter))
    }
}
