//! The searches that take a heuristic: their options, what each choice promises, and the code that it runs.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};

use super::options::Options;
use crate::puzzle::{Move, Promise, SMALL_CELLS, Size};
use crate::search::algorithms::best_first::{AStar, Bae, Beam, BestFirst, Priority};
use crate::search::algorithms::idastar::{IdaStar, Tree};
use crate::search::goals::{Goals, PerGoal};
use crate::search::heuristic::Incremental;
use crate::search::kernel::word::{Word, with_word};
use crate::search::solver::{MakeSolver, canonical};

const MOST_WEIGHT: f64 = 1000.0;
const MOST_WIDTH: usize = 1 << 28;

/// A search with its settings, which lacks only a heuristic.
#[derive(Clone, Copy)]
pub enum Informed {
    AStar { weight: f64, ties: Ties },
    IdaStar { order: [Move; 4], prunes: bool },
    Bae,
    Greedy,
    Beam { width: usize },
}

/// Which board A* expands, of those with the least `f`.
#[derive(Clone, Copy, PartialEq)]
pub enum Ties {
    SmallestPath,
    Deepest,
}

impl Informed {
    pub fn astar(options: &mut Options) -> Result<Self> {
        let weight = options.get("w", 1.0)?;
        ensure!((1.0..=MOST_WEIGHT).contains(&weight), "`w` must be from 1 to {MOST_WEIGHT}");
        let ties = match options.ask("ties", &"path") {
            None | Some("path") => Ties::SmallestPath,
            Some("deep") => Ties::Deepest,
            Some(_) => bail!("`ties` must be path or deep"),
        };
        Ok(Self::AStar { weight, ties })
    }

    pub fn idastar(options: &mut Options) -> Result<Self> {
        let Order(order) = options.get("order", Order(Move::ALL))?;
        let prunes = match options.ask("prune", &"off") {
            None | Some("off") => false,
            Some("on") => true,
            Some(_) => bail!("`prune` must be off or on"),
        };
        Ok(Self::IdaStar { order, prunes })
    }

    pub fn beam(options: &mut Options) -> Result<Self> {
        let width = options.get("width", 100)?;
        ensure!((1..=MOST_WIDTH).contains(&width), "`width` must be from 1 to {MOST_WIDTH}");
        Ok(Self::Beam { width })
    }

    /// What it promises with an admissible heuristic, which may be consistent too.
    pub fn promise(self, is_consistent: bool) -> Promise {
        match self {
            Self::AStar { weight, .. } if weight > 1.0 => Promise::Factor(weight),
            Self::AStar { ties: Ties::SmallestPath, .. } if is_consistent => Promise::Smallest,
            Self::IdaStar { order: Move::ALL, .. } => Promise::Smallest,
            Self::AStar { .. } | Self::IdaStar { .. } | Self::Bae => Promise::Shortest,
            Self::Greedy | Self::Beam { .. } => Promise::Legal,
        }
    }

    pub fn needs_consistency(self) -> bool {
        matches!(self, Self::Bae)
    }

    /// The goals that it needs the heuristic for. A search from both ends has any start for a goal too.
    pub fn goals(self, goals: Goals) -> Goals {
        if matches!(self, Self::Bae) { Goals::all(goals.size()) } else { goals }
    }

    /// The search, compiled for a heuristic.
    pub fn with<H: Incremental>(self, heuristics: Arc<PerGoal<H>>, size: Size) -> MakeSolver {
        // The first test keeps the wide searches from being compiled for a heuristic that cannot use them.
        with_word!(const { H::MOST_CELLS > SMALL_CELLS } && size.is_large(), W => self.on_word::<W, H>(heuristics, size))
    }

    fn on_word<W: Word + 'static, H: Incremental>(
        self,
        heuristics: Arc<PerGoal<H>>,
        size: Size,
    ) -> MakeSolver {
        let h = move || heuristics.clone();
        match self {
            Self::AStar { .. } if self.promise(H::IS_CONSISTENT) == Promise::Smallest => {
                canonical(move || AStar::<W, H>::new(size, h()))
            }
            Self::AStar { weight, .. } => {
                canonical(move || BestFirst::<W, H>::new(size, h(), Priority::Weighted(weight)))
            }
            Self::Greedy => canonical(move || BestFirst::<W, H>::new(size, h(), Priority::Greedy)),
            Self::IdaStar { order, prunes } => {
                let tree = Tree::<W>::new(size, order, prunes);
                canonical(move || IdaStar::new(tree.clone(), h()))
            }
            Self::Bae => canonical(move || Bae::<W, H>::new(size, h())),
            Self::Beam { width } => canonical(move || Beam::<W, H>::new(size, h(), width)),
        }
    }
}

/// The order in which moves are tried.
struct Order([Move; 4]);

impl FromStr for Order {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let moves: Option<Vec<_>> = text.chars().map(Move::from_letter).collect();
        let order = moves.and_then(|moves| <[Move; 4]>::try_from(moves).ok());
        let order = order.filter(|order| Move::ALL.iter().all(|direction| order.contains(direction)));
        order.map(Self).ok_or_else(|| anyhow!("give each of d, l, r and u once, as in ulrd"))
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|direction| direction.letter().fmt(f))
    }
}
