//! Auditing a heuristic on every board. No check of lengths can do this: a heuristic that overestimates
//! may still happen to give shortest paths.

use std::fmt;

use rayon::prelude::*;

use crate::dataset::Cases;
use crate::progress::Progress;
use crate::puzzle::{Instance, Move};
use crate::search::heuristic::Estimator;

#[derive(Clone, Copy, Debug, Default)]
pub struct Audit {
    pub boards: usize,
    sum: u64,
    pub overestimates: Violations,
    /// Looked for only in a heuristic that declares consistency.
    pub inconsistencies: Violations,
    /// Where the value carried along a move differs from the value computed afresh.
    pub wrong_updates: Violations,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Violations {
    pub boards: usize,
    pub shallowest: Option<Counterexample>,
}

#[derive(Clone, Copy, Debug)]
pub struct Counterexample {
    instance: Instance,
    depth: usize,
    flaw: Flaw,
}

#[derive(Clone, Copy, Debug)]
enum Flaw {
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

    /// `later` must be of cases that come after this one's, so that the first counterexample is the shallowest.
    fn then(self, later: Self) -> Self {
        let join = |a: Violations, b: Violations| Violations {
            boards: a.boards + b.boards,
            shallowest: a.shallowest.or(b.shallowest),
        };
        Self {
            boards: self.boards + later.boards,
            sum: self.sum + later.sum,
            overestimates: join(self.overestimates, later.overestimates),
            inconsistencies: join(self.inconsistencies, later.inconsistencies),
            wrong_updates: join(self.wrong_updates, later.wrong_updates),
        }
    }

    fn add(&mut self, estimator: &dyn Estimator, consistent: bool, instance: Instance, depth: usize) {
        let note = |found: &mut Violations, flaw: Option<Flaw>| {
            found.boards += usize::from(flaw.is_some());
            found.shallowest = found.shallowest.or(flaw.map(|flaw| Counterexample { instance, depth, flaw }));
        };
        let estimate = estimator.estimate(instance);
        let (mut jump, mut update) = (None, None);
        for (direction, next) in instance.start().successors() {
            let fresh = estimator.estimate(Instance::towards(instance.goal(), next.packed()));
            let carried = estimator.estimate_after(instance, direction);
            jump = jump.or((consistent && fresh.abs_diff(estimate) > 1).then_some(Flaw::Jump {
                direction,
                from: estimate,
                to: fresh,
            }));
            update = update.or((carried != fresh).then_some(Flaw::Update { direction, carried, fresh }));
        }
        self.boards += 1;
        self.sum += u64::from(estimate);
        note(
            &mut self.overestimates,
            (usize::from(estimate) > depth).then_some(Flaw::Overestimate(estimate)),
        );
        note(&mut self.inconsistencies, jump);
        note(&mut self.wrong_updates, update);
    }
}

pub fn audit(estimator: &dyn Estimator, consistent: bool, cases: &Cases, progress: &dyn Progress) -> Audit {
    let layers = (0..=cases.deepest())
        .into_par_iter()
        .flat_map(|depth| cases.censuses().par_iter().map(move |census| (depth, census)));
    let audits = layers.map(|(depth, census)| {
        let mut audit = Audit::default();
        census.instances(depth).for_each(|instance| audit.add(estimator, consistent, instance, depth));
        progress.advance(audit.boards as u64);
        audit
    });
    audits.reduce(Audit::default, Audit::then)
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is at distance {}, ", self.instance, self.depth)?;
        match self.flaw {
            Flaw::Overestimate(estimate) => write!(f, "but the estimate is {estimate}"),
            Flaw::Jump { direction, from, to } => {
                write!(f, "and move {} takes the estimate from {from} to {to}", direction.letter())
            }
            Flaw::Update { direction, carried, fresh } => {
                write!(
                    f,
                    "and after move {} `update` gives {carried} but `estimate` {fresh}",
                    direction.letter()
                )
            }
        }
    }
}
