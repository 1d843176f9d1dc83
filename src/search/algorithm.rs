//! An algorithm as the registry describes it, before any table is built.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::algorithms::Informed;
use super::heuristic::{Heuristic, NamedHeuristic};
use super::solver::{MakeSolver, Search, canonical};
use super::{Budget, Goals, Prepared, Session, Setup, Solver};
use crate::puzzle::{Instance, Size};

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
    pub(crate) pace: Pace,
    pub(crate) heuristic: Option<NamedHeuristic>,
    prepare: Prepare,
}

/// How long an algorithm takes, which decides how much of a size `verify` checks it on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// It looks its answers up in the exact table.
    Table,
    Quick,
    Slow,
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
        Self::informed(name, Informed::AStar, NamedHeuristic::of::<H>())
    }

    /// The built-in IDA* with your own heuristic, which need only be admissible.
    pub fn idastar<H: Heuristic>(name: &str) -> Self {
        Self::informed(name, Informed::IdaStar { is_proved: false }, NamedHeuristic::of::<H>())
    }

    pub(super) fn informed(name: &str, search: Informed, heuristic: NamedHeuristic) -> Self {
        let audited = Some(heuristic.clone());
        let prepare = move |goals, setup: &Setup| Ok(heuristic.build(goals, setup)?.guide(search, goals));
        Self { heuristic: audited, ..Self::new(name, true, Arc::new(prepare)) }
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
        Self::new(name, true, Arc::new(move |goals, setup| prepare(goals, setup).map(canonical)))
    }

    fn new(name: &str, canonical: bool, prepare: Prepare) -> Self {
        let (name, description) = (name.to_owned(), String::new());
        Self {
            name,
            description,
            supports: |_| true,
            default_for: |_| true,
            canonical,
            pace: if canonical { Pace::Quick } else { Pace::Slow },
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

    pub(super) fn paced(self, pace: Pace) -> Self {
        Self { pace, ..self }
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
        Ok(self.prepare(goals[0], &Setup::default())?.session(Arc::<Budget>::default()))
    }

    pub(crate) fn prepare(&self, goals: Goals, setup: &Setup) -> Result<Prepared> {
        ensure!(self.supports(goals.size()), "{} does not work on {} boards", self.name, goals.size());
        Ok(Prepared { goals, make: (self.prepare)(goals, setup)? })
    }
}
