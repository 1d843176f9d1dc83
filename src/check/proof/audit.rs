//! Auditing a heuristic on boards whose distances are known. No check of lengths can do this: a heuristic that overestimates
//! may still happen to give shortest paths.

use std::fmt;

use rayon::prelude::*;

use super::sample::Known;
use crate::puzzle::{Instance, Move};
use crate::search::Built;

#[derive(Clone, Copy, Debug, Default)]
pub struct Audit {
    pub boards: usize,
    /// Of the estimates.
    sum: u64,
    /// The boards other than the goal, and the sum of their estimates over their distances.
    unsolved: usize,
    ratios: f64,
    pub overestimates: Violations,
    /// Looked for only in a heuristic that declares consistency.
    pub inconsistencies: Violations,
    /// Where the value carried along a move differs from the value computed afresh.
    pub wrong_updates: Violations,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Violations {
    pub boards: usize,
    pub shallowest: Option<Violation>,
}

#[derive(Clone, Copy, Debug)]
pub struct Violation {
    instance: Instance,
    depth: usize,
    defect: Defect,
}

#[derive(Clone, Copy, Debug)]
enum Defect {
    Overestimate(u8),
    Jump { direction: Move, from: u8, to: u8 },
    Update { direction: Move, carried: u8, fresh: u8 },
}

impl Audit {
    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.boards as f64
    }

    /// Whether it is admissible, and keeps its word.
    pub fn passed(&self) -> bool {
        self.overestimates.boards == 0 && self.keeps_its_word()
    }

    /// Whether its update is right, and it is consistent if it says so.
    pub fn keeps_its_word(&self) -> bool {
        self.inconsistencies.boards == 0 && self.wrong_updates.boards == 0
    }

    /// The mean of the estimate over the true distance, away from the goal.
    pub fn mean_ratio(&self) -> f64 {
        self.ratios / self.unsolved as f64
    }

    pub fn and(self, later: Self) -> Self {
        Self {
            boards: self.boards + later.boards,
            sum: self.sum + later.sum,
            unsolved: self.unsolved + later.unsolved,
            ratios: self.ratios + later.ratios,
            overestimates: self.overestimates.and(later.overestimates),
            inconsistencies: self.inconsistencies.and(later.inconsistencies),
            wrong_updates: self.wrong_updates.and(later.wrong_updates),
        }
    }

    /// The audit of a single board.
    fn of(heuristic: &dyn Built, consistent: bool, known: Known) -> Self {
        let Known { instance, depth } = known;
        let estimate = heuristic.estimate(instance);
        let mut audit = Self { boards: 1, sum: estimate.into(), ..Self::default() };
        if depth > 0 {
            (audit.unsolved, audit.ratios) = (1, f64::from(estimate) / depth as f64);
        }
        if usize::from(estimate) > depth {
            audit.overestimates.note(known, Defect::Overestimate(estimate));
        }
        for (direction, next) in instance.start().successors() {
            let fresh = heuristic.estimate(Instance::towards(instance.goal(), next));
            if consistent && fresh.abs_diff(estimate) > 1 {
                audit.inconsistencies.note(known, Defect::Jump { direction, from: estimate, to: fresh });
            }
            let carried = heuristic.estimate_after(instance, direction);
            if carried != fresh {
                audit.wrong_updates.note(known, Defect::Update { direction, carried, fresh });
            }
        }
        audit
    }
}

impl Violations {
    /// Notes a defect in the audit of a single board, which counts once and shows its first.
    fn note(&mut self, Known { instance, depth }: Known, defect: Defect) {
        self.boards = 1;
        self.shallowest.get_or_insert(Violation { instance, depth, defect });
    }

    fn and(self, later: Self) -> Self {
        let shallowest = self.shallowest.into_iter().chain(later.shallowest).min_by_key(|found| found.depth);
        Self { boards: self.boards + later.boards, shallowest }
    }
}

/// Audits a heuristic, which may have declared that it is `consistent`.
pub fn audit(
    heuristic: &dyn Built,
    consistent: bool,
    boards: impl IndexedParallelIterator<Item = Known>,
) -> Audit {
    boards.map(|known| Audit::of(heuristic, consistent, known)).reduce(Audit::default, Audit::and)
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is at distance {}, ", self.instance, self.depth)?;
        match self.defect {
            Defect::Overestimate(estimate) => write!(f, "but the estimate is {estimate}"),
            Defect::Jump { direction, from, to } => {
                write!(f, "and move {} takes the estimate from {from} to {to}", direction.letter())
            }
            Defect::Update { direction, carried, fresh } => {
                write!(
                    f,
                    "and after move {} `update` gives {carried} but `estimate` {fresh}",
                    direction.letter()
                )
            }
        }
    }
}
