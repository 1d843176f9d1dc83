//! The searches, one a file. Each begins with the argument for why its path keeps its promise.

pub mod best_first;
pub mod bfs;
pub mod bidirectional;
pub mod dfs;
pub mod idastar;
pub mod table;

use std::sync::Arc;

use best_first::{AStar, Bae, Beam, BestFirst, Priority};
use idastar::{IdaStar, Tree};

use super::heuristic::Incremental;
use super::kernel::word::with_word;
use super::solver::{MakeSolver, canonical};
use super::{Goals, PerGoal};
use crate::puzzle::{Move, SMALL_CELLS, Size};

/// The searches that take a heuristic, with their settings.
#[derive(Clone, Copy)]
pub enum Informed {
    AStar,
    BestFirst(Priority),
    IdaStar { order: [Move; 4], prunes: bool },
    Bae,
    Beam { width: usize },
}

impl Informed {
    /// The goals that it needs the heuristic for. A search from both ends has any start for a goal too.
    pub fn goals(self, goals: Goals) -> Goals {
        if matches!(self, Self::Bae) { Goals::all(goals.size()) } else { goals }
    }

    pub fn with<H: Incremental>(self, heuristics: Arc<PerGoal<H>>, size: Size) -> MakeSolver {
        let h = move || heuristics.clone();
        // The first test keeps the wide searches from being compiled for a heuristic that cannot use them.
        with_word!(const { H::MOST_CELLS > SMALL_CELLS } && size.is_large(), W => match self {
            Self::AStar => canonical(move || AStar::<W, H>::new(size, h())),
            Self::BestFirst(priority) => canonical(move || BestFirst::<W, H>::new(size, h(), priority)),
            Self::IdaStar { order, prunes } => {
                let tree = Tree::<W>::new(size, order, prunes);
                canonical(move || IdaStar::new(tree.clone(), h()))
            }
            Self::Bae => canonical(move || Bae::<W, H>::new(size, h())),
            Self::Beam { width } => canonical(move || Beam::<W, H>::new(size, h(), width)),
        })
    }
}
