//! The searches, one a file. Each begins with the argument for why its path keeps its promise.

pub mod astar;
pub mod bfs;
pub mod bidirectional;
pub mod idastar;
pub mod table;

use std::sync::Arc;

use super::PerGoal;
use super::heuristic::Incremental;
use super::solver::{MakeSolver, canonical};
use crate::puzzle::Size;

/// The searches that take a heuristic.
#[derive(Clone, Copy)]
pub enum Informed {
    AStar,
    IdaStar { is_proved: bool },
}

impl Informed {
    pub fn with<H: Incremental>(self, heuristics: Arc<PerGoal<H>>, size: Size) -> MakeSolver {
        match self {
            Self::AStar => canonical(move || astar::AStar::new(size, heuristics.clone())),
            Self::IdaStar { is_proved } => {
                canonical(move || idastar::IdaStar::new(size, heuristics.clone(), is_proved))
            }
        }
    }
}
