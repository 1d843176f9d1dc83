//! An algorithm with its tables built, and at work on one thread.

use std::sync::Arc;

use super::solver::MakeSolver;
use super::{Budget, Counters, Goals, Limit, Meter, Solver};
use crate::puzzle::{Answer, Instance, Size};

/// An algorithm whose tables are built.
#[derive(Clone)]
pub struct Prepared {
    pub name: Arc<str>,
    pub(super) goals: Goals,
    pub(super) make: MakeSolver,
}

impl Prepared {
    pub fn size(&self) -> Size {
        self.goals.size()
    }

    pub fn session(&self, budget: Arc<Budget>) -> Session {
        Session { prepared: self.clone(), solver: None, is_warm: false, meter: Meter::new(budget) }
    }
}

/// One thread's solver, with its buffers. See [`Algorithm::session`](super::Algorithm::session).
pub struct Session {
    prepared: Prepared,
    solver: Option<Box<dyn Solver>>,
    is_warm: bool,
    meter: Meter,
}

impl Session {
    /// Solves an instance.
    ///
    /// # Errors
    /// If memory runs out.
    ///
    /// # Panics
    /// If the instance's size, or the cell of its goal's blank, is none that the session was made for.
    #[inline(always)]
    pub fn solve(&mut self, instance: Instance) -> Result<Answer, Limit> {
        assert!(self.prepared.goals.contains(instance.goal()), "the session was not made for this goal");
        self.meter.restart();
        self.get_ready();
        // Taken out, so that a solver that panics or stops halfway is never used again.
        let mut solver = self.solver.take().expect("it was just made");
        self.is_warm = false;
        let answer = solver.solve(instance, &mut self.meter);
        if answer.is_ok() && self.meter.memory.may_keep() {
            self.is_warm = true;
            self.solver = Some(solver);
        } else {
            drop(solver);
            self.meter.memory.release_all();
        }
        answer
    }

    /// Whether the solver has answered, and so has made whatever it makes on first use.
    pub(crate) fn is_warm(&self) -> bool {
        self.is_warm
    }

    /// Makes the solver, if there is none, so that no solve has to.
    #[inline]
    pub(crate) fn get_ready(&mut self) {
        if self.solver.is_none() {
            self.meter.memory.release_all();
            self.solver = Some((self.prepared.make)());
        }
    }

    /// The length that the last solve showed no path to be shorter than. IDA* and A* show one even if a limit stops them.
    pub fn lower_bound(&self) -> Option<usize> {
        self.meter.bound()
    }

    /// The work of the last solve.
    #[inline]
    pub fn counters(&self) -> Counters {
        self.meter.counters()
    }
}
