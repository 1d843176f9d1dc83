//! The searches, one a file. Each begins with the argument for why its path keeps its promise.

mod astar;
mod bae;
mod beam;
pub mod best_first;
pub mod bfs;
pub mod bidirectional;
pub mod dfs;
mod idastar;
pub mod table;

use std::sync::Arc;

use super::heuristic::Incremental;
use super::solver::{MakeSolver, canonical};
use super::{Goals, PerGoal};
use crate::puzzle::{Move, Size};

/// The searches that take a heuristic, with their settings.
#[derive(Clone, Copy)]
pub enum Informed {
    AStar,
    BestFirst(best_first::Priority),
    IdaStar { order: [Move; 4], is_proved: bool },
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
        match self {
            Self::AStar => canonical(move || astar::AStar::new(size, h())),
            Self::BestFirst(priority) => canonical(move || best_first::BestFirst::new(size, h(), priority)),
            Self::IdaStar { order, is_proved } => {
                canonical(move || idastar::IdaStar::new(size, h(), order, is_proved))
            }
            Self::Bae => canonical(move || bae::Bae::new(size, h())),
            Self::Beam { width } => canonical(move || beam::Beam::new(size, h(), width)),
        }
    }
}
