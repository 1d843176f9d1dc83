//! An algorithm as the registry describes it, before any table is built.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::algorithms::Informed;
use super::heuristic::{Heuristic, NamedHeuristic};
use super::solver::MakeSolver;
use super::{Budget, Goals, Options, Prepared, Session, Setup, Solver, families};
use crate::puzzle::{Instance, MAX_CELLS, Promise, SMALL_CELLS, Size};

type Prepare = Arc<dyn Fn(Goals, &Setup) -> Result<MakeSolver> + Send + Sync>;
type Configure = Arc<dyn Fn(&mut Options) -> Result<Algorithm> + Send + Sync>;

/// A named way to solve instances, for a [`Registry`](super::Registry).
#[derive(Clone)]
pub struct Algorithm {
    name: String,
    pub(crate) description: String,
    promise: Promise,
    supports: fn(Size) -> bool,
    most_cells: usize,
    default_for: fn(Size) -> bool,
    /// Whether the search sees only canonical instances, so that the names of tiles cannot matter to it.
    pub(crate) canonical: bool,
    pub(crate) pace: Pace,
    /// Whether both its search and its heuristic come with tilebench. Anything else is under test.
    is_built_in: bool,
    /// The heuristic that its promise rests on.
    pub(crate) audited: Option<NamedHeuristic>,
    prepare: Prepare,
    /// Its options with their defaults, and how to make it with others.
    pub(crate) options: String,
    configure: Option<Configure>,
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
        Self::with_set_up(name, |_| Ok(()), move |_| make())
    }

    /// Your own solver with tables. `set_up` builds them once for each size, and is timed as set-up.
    pub fn with_set_up<T: Send + Sync + 'static, S: Solver + 'static>(
        name: &str,
        set_up: impl Fn(Size) -> Result<T> + Send + Sync + 'static,
        make: impl Fn(Arc<T>) -> S + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(make);
        let prepare = move |goals: Goals, _: &Setup| -> Result<MakeSolver> {
            let (tables, make) = (Arc::new(set_up(goals.size())?), make.clone());
            Ok(Arc::new(move || Box::new(make(tables.clone()))))
        };
        Self {
            canonical: false,
            is_built_in: false,
            pace: Pace::Slow,
            most_cells: SMALL_CELLS,
            ..Self::new(name, Arc::new(prepare))
        }
    }

    /// An algorithm that takes options, as in `-a name:depth=3`. Its rows carry the name as it was given.
    ///
    /// # Panics
    /// If `configure` fails on the defaults.
    pub fn family(
        name: &str,
        configure: impl Fn(&mut Options) -> Result<Self> + Send + Sync + 'static,
    ) -> Self {
        let mut options = Options::default();
        let usual = configure(&mut options).unwrap_or_else(|error| panic!("the defaults of {name}: {error}"));
        Self {
            name: name.to_owned(),
            options: options.defaults(),
            configure: Some(Arc::new(configure)),
            ..usual
        }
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
        families::astar(name, NamedHeuristic::of::<H>())
    }

    /// The built-in IDA* with your own heuristic, which need only be admissible.
    pub fn idastar<H: Heuristic>(name: &str) -> Self {
        families::idastar(name, NamedHeuristic::of::<H>())
    }

    /// A built-in search with a heuristic.
    pub(super) fn informed(search: Informed, heuristic: NamedHeuristic, promise: Promise) -> Self {
        let NamedHeuristic { supports, most_cells, pace, is_proved: is_built_in, .. } = heuristic;
        let audited = (promise != Promise::Legal).then(|| heuristic.clone());
        let prepare =
            move |goals, setup: &Setup| Ok(heuristic.build(search.goals(goals), setup)?.guide(search, goals));
        Self { promise, supports, most_cells, pace, audited, is_built_in, ..Self::new("", Arc::new(prepare)) }
    }

    /// A built-in search without one. `prepare` builds what all threads share, and returns how each makes its own.
    pub(super) fn search(name: &str, prepare: fn(Goals, &Setup) -> MakeSolver) -> Self {
        Self::new(name, Arc::new(move |goals, setup| Ok(prepare(goals, setup))))
    }

    fn new(name: &str, prepare: Prepare) -> Self {
        Self {
            name: name.to_owned(),
            description: String::new(),
            promise: Promise::Smallest,
            supports: |_| true,
            most_cells: MAX_CELLS,
            default_for: |_| true,
            canonical: true,
            is_built_in: true,
            pace: Pace::Quick,
            audited: None,
            prepare,
            options: String::new(),
            configure: None,
        }
    }

    /// Changes the algorithm, and what any options make of it.
    fn amend(mut self, change: impl Fn(&mut Self) + Copy + Send + Sync + 'static) -> Self {
        change(&mut self);
        let amended = |configure: Configure| -> Configure {
            Arc::new(move |options| {
                let mut configured = configure(options)?;
                change(&mut configured);
                Ok(configured)
            })
        };
        Self { configure: self.configure.map(amended), ..self }
    }

    /// Sets the line that `list` shows.
    pub fn about(self, description: &str) -> Self {
        Self { description: description.to_owned(), ..self }
    }

    /// Sets what it is held to, in place of [`Promise::Smallest`].
    pub fn promising(self, promise: Promise) -> Self {
        self.amend(move |algorithm| {
            // A stronger promise than the search's own is a claim to be tested.
            algorithm.is_built_in &= algorithm.promise.is_optimal();
            algorithm.promise = promise;
            // A heuristic may then overestimate on purpose.
            algorithm.audited.take_if(|_| !promise.is_optimal());
        })
    }

    /// Restricts the algorithm to some sizes. Its rows on the others are `unsupported`.
    pub fn only(self, supports: fn(Size) -> bool) -> Self {
        self.amend(move |algorithm| algorithm.supports = supports)
    }

    /// Lets your own solver have boards of up to this many cells, in place of 16: 25 for all sizes.
    pub fn up_to_cells(self, most_cells: usize) -> Self {
        self.amend(move |algorithm| {
            // A built-in search is compiled for as many cells as its heuristic takes.
            algorithm.most_cells =
                if algorithm.canonical { algorithm.most_cells.min(most_cells) } else { most_cells };
        })
    }

    /// Restricts the sizes on which the algorithm runs without being named.
    pub fn default_for(self, default_for: fn(Size) -> bool) -> Self {
        Self { default_for, ..self }
    }

    pub(super) fn paced(self, pace: Pace) -> Self {
        self.amend(move |algorithm| algorithm.pace = pace)
    }

    /// The algorithm with these options, under the name that gave them.
    pub(super) fn configured(&self, name: &str, mut options: Options) -> Result<Self> {
        let configured =
            self.configure.as_ref().map_or_else(|| Ok(self.clone()), |configure| configure(&mut options))?;
        options.check_all_asked()?;
        Ok(Self { name: name.to_owned(), default_for: self.default_for, ..configured })
    }

    /// What it is held to.
    pub fn promise(&self) -> Promise {
        self.promise
    }

    /// Whether its answers may confirm those of others: it is built in, and finds shortest paths.
    pub(crate) fn is_witness(&self) -> bool {
        self.is_built_in && self.promise.is_optimal()
    }

    /// The name that `-a` takes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the algorithm works on a size.
    pub fn supports(&self, size: Size) -> bool {
        size.cells() <= self.most_cells && (self.supports)(size)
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
        Ok(self
            .prepare(goals[0], &Setup::default())?
            .session(Budget::new(Default::default(), Default::default())))
    }

    pub(crate) fn prepare(&self, goals: Goals, setup: &Setup) -> Result<Prepared> {
        ensure!(self.supports(goals.size()), "{} does not work on {} boards", self.name, goals.size());
        Ok(Prepared { name: self.name.as_str().into(), goals, make: (self.prepare)(goals, setup)? })
    }
}
