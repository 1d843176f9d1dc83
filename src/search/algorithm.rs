//! An algorithm's three stages: described, prepared for some goals, and at work on one thread.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::algorithms::astar::AStar;
use super::algorithms::idastar::IdaStar;
use super::heuristic::{self, Guide, Heuristic, Probe};
use super::solver::{Canonical, Search};
use super::{Budget, Counters, Goals, Limit, Limits, Meter, PerGoal, Setup, Solver, StopFlag};
use crate::puzzle::{Answer, Instance, Size};

type MakeSolver = Arc<dyn Fn() -> Box<dyn Solver> + Send + Sync>;
type Prepare = Arc<dyn Fn(Goals, &Setup) -> Result<MakeSolver> + Send + Sync>;

/// A named way to solve instances, for a [`Registry`](super::Registry).
#[derive(Clone)]
pub struct Algorithm {
    name: String,
    pub(crate) description: String,
    supports: fn(Size) -> bool,
    default_for: fn(Size) -> bool,
    /// Whether the search sees only canonical instances, so that the names of tiles cannot matter to it.
    pub(crate) canonical: bool,
    pub(crate) heuristic: Option<Probe>,
    prepare: Prepare,
}

impl Algorithm {
    /// Your own solver. `make` is called for each thread and size, and again after a panic or a limit.
    pub fn solver<S: Solver + 'static>(name: &str, make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        let make: MakeSolver = Arc::new(move || Box::new(make()));
        Self::new(name, false, Arc::new(move |_, _| Ok(make.clone())))
    }

    /// The built-in A* with your own heuristic, which must be [consistent](Heuristic::CONSISTENT).
    ///
    /// ```compile_fail,E0080
    /// # use tilebench::{Algorithm, Board, Heuristic};
    /// struct OnlyAdmissible;
    /// impl Heuristic for OnlyAdmissible {
    ///     const CONSISTENT: bool = false;
    ///     fn new(_goal: Board) -> Self { Self }
    ///     fn estimate(&self, _board: Board) -> u8 { 0 }
    /// }
    /// Algorithm::astar::<OnlyAdmissible>("refused");
    /// ```
    pub fn astar<H: Heuristic>(name: &str) -> Self {
        const { assert!(H::CONSISTENT, "A* needs a consistent heuristic: use Algorithm::idastar for this one") };
        let search = Self::search(name, |goals, setup| {
            let heuristics = Arc::new(heuristic::for_goals::<H>(goals, setup)?);
            Ok(move || AStar::new(goals.size(), Arc::clone(&heuristics)))
        });
        Self { heuristic: Some(Probe::of::<H>()), ..search }
    }

    /// The built-in IDA* with your own heuristic, which need only be admissible.
    pub fn idastar<H: Heuristic>(name: &str) -> Self {
        Self::guided_idastar(name, heuristic::for_goals::<H>, Probe::of::<H>())
    }

    pub(super) fn guided_idastar<G: Guide>(
        name: &str,
        guides: fn(Goals, &Setup) -> Result<PerGoal<G>>,
        probe: Probe,
    ) -> Self {
        let search = Self::search(name, move |goals, setup| {
            let guides = Arc::new(guides(goals, setup)?);
            Ok(move || IdaStar::new(goals.size(), Arc::clone(&guides)))
        });
        Self { heuristic: Some(probe), ..search }
    }

    /// A built-in search. `prepare` builds what all threads share, and returns how each makes its own.
    pub(super) fn search<S, M>(
        name: &str,
        prepare: impl Fn(Goals, &Setup) -> Result<M> + Send + Sync + 'static,
    ) -> Self
    where
        S: Search + 'static,
        M: Fn() -> S + Send + Sync + 'static,
    {
        let prepare = move |goals, setup: &Setup| -> Result<MakeSolver> {
            let make = prepare(goals, setup)?;
            Ok(Arc::new(move || Box::new(Canonical(make()))))
        };
        Self::new(name, true, Arc::new(prepare))
    }

    fn new(name: &str, canonical: bool, prepare: Prepare) -> Self {
        let (name, description) = (name.to_owned(), String::new());
        Self {
            name,
            description,
            supports: |_| true,
            default_for: |_| true,
            canonical,
            heuristic: None,
            prepare,
        }
    }

    /// Sets the line that `list` shows.
    pub fn about(self, description: &str) -> Self {
        Self { description: description.to_owned(), ..self }
    }

    /// Restricts the algorithm to some sizes. Its rows on the others are `unsupported`.
    pub fn only(self, supports: fn(Size) -> bool) -> Self {
        Self { supports, ..self }
    }

    /// Restricts the sizes on which the algorithm runs without being named.
    pub fn default_for(self, default_for: fn(Size) -> bool) -> Self {
        Self { default_for, ..self }
    }

    /// The name that `-a` takes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the algorithm works on a size.
    pub fn supports(&self, size: Size) -> bool {
        (self.supports)(size)
    }

    /// Whether the algorithm runs on a size without being named.
    pub fn is_default_for(&self, size: Size) -> bool {
        self.supports(size) && (self.default_for)(size)
    }

    /// Builds the tables that `instances` need, and returns a solver for them: the way to call an
    /// algorithm from a benchmark or a program.
    ///
    /// # Errors
    /// If the instances are not all of one supported size, or a large table cannot be stored.
    pub fn session(&self, instances: &[Instance]) -> Result<Session> {
        let goals = Goals::by_size(instances.iter().map(|instance| instance.goal()));
        ensure!(goals.len() == 1, "a session needs instances of exactly one size");
        let budget = Budget::new(Limits::default(), StopFlag::default());
        Ok(self.prepare(goals[0], &Setup::default())?.session(budget))
    }

    pub(crate) fn prepare(&self, goals: Goals, setup: &Setup) -> Result<Prepared> {
        ensure!(self.supports(goals.size()), "{} does not work on {} boards", self.name, goals.size());
        Ok(Prepared { goals, make: (self.prepare)(goals, setup)? })
    }
}

/// An algorithm whose tables are built.
#[derive(Clone)]
pub struct Prepared {
    goals: Goals,
    make: MakeSolver,
}

impl Prepared {
    pub fn size(&self) -> Size {
        self.goals.size()
    }

    pub fn session(&self, budget: Arc<Budget>) -> Session {
        Session { prepared: self.clone(), solver: None, meter: Meter::new(budget) }
    }
}

/// One thread's solver, with its buffers. See [`Algorithm::session`].
pub struct Session {
    prepared: Prepared,
    solver: Option<Box<dyn Solver>>,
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
        // Taken out, so that a solver that panics or stops halfway is never used again.
        let mut solver = self.solver.take().unwrap_or_else(|| {
            self.meter.release_all();
            (self.prepared.make)()
        });
        let answer = solver.solve(instance, &mut self.meter);
        if answer.is_ok() && !self.meter.holds_too_much() {
            self.solver = Some(solver);
        } else {
            drop(solver);
            self.meter.release_all();
        }
        answer
    }

    /// Replaces the time limit of later solves.
    pub(crate) fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.meter.time_limit = limit;
    }

    /// The work of the last solve.
    #[inline]
    pub fn counters(&self) -> Counters {
        self.meter.counters()
    }
}
