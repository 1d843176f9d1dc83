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
    sum: u64,
    away: usize,
    shares: f64,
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

    pub fn passed(&self) -> bool {
        [self.overestimates, self.inconsistencies, self.wrong_updates].iter().all(|found| found.boards == 0)
    }

    /// The mean of the estimate over the true distance, away from the goal.
    pub fn mean_share(&self) -> f64 {
        self.shares / self.away as f64
    }

    pub fn and(self, later: Self) -> Self {
        let join = |a: Violations, b: Violations| Violations {
            boards: a.boards + b.boards,
            shallowest: a.shallowest.into_iter().chain(b.shallowest).min_by_key(|violation| violation.depth),
        };
        Self {
            boards: self.boards + later.boards,
            sum: self.sum + later.sum,
            away: self.away + later.away,
            shares: self.shares + later.shares,
            overestimates: join(self.overestimates, later.overestimates),
            inconsistencies: join(self.inconsistencies, later.inconsistencies),
            wrong_updates: join(self.wrong_updates, later.wrong_updates),
        }
    }

    fn add(&mut self, heuristic: &dyn Built, consistent: bool, instance: Instance, depth: usize) {
        let note = |found: &mut Violations, defect: Option<Defect>| {
            if let Some(defect) = defect {
                found.boards += 1;
                found.shallowest = found
                    .shallowest
                    .filter(|known| known.depth <= depth)
                    .or(Some(Violation { instance, depth, defect }));
            }
        };
        let estimate = heuristic.estimate(instance);
        let (mut jump, mut update) = (None, None);
        for (direction, next) in instance.start().successors() {
            let fresh = heuristic.estimate(Instance::towards(instance.goal(), next));
            let carried = heuristic.estimate_after(instance, direction);
            jump = jump.or((consistent && fresh.abs_diff(estimate) > 1).then_some(Defect::Jump {
                direction,
                from: estimate,
                to: fresh,
            }));
            update = update.or((carried != fresh).then_some(Defect::Update { direction, carried, fresh }));
        }
        self.boards += 1;
        self.sum += u64::from(estimate);
        if depth > 0 {
            self.away += 1;
            self.shares += f64::from(estimate) / depth as f64;
        }
        note(
            &mut self.overestimates,
            (usize::from(estimate) > depth).then_some(Defect::Overestimate(estimate)),
        );
        note(&mut self.inconsistencies, jump);
        note(&mut self.wrong_updates, update);
    }
}

pub fn audit(
    heuristic: &dyn Built,
    consistent: bool,
    boards: impl IndexedParallelIterator<Item = Known>,
) -> Audit {
    let add = |mut audit: Audit, Known { instance, depth }| {
        audit.add(heuristic, consistent, instance, depth);
        audit
    };
    boards.fold(Audit::default, add).reduce(Audit::default, Audit::and)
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
