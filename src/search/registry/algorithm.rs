//! An algorithm as the registry describes it, before any table is built.
//!
//! Options change only its [`Method`]. What was declared beside that, such as its sizes or a promise, holds
//! whatever they are.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::entry::{Entry, Pace, Sizes};
use super::informed::Informed;
use super::named_heuristic::NamedHeuristic;
use super::options::{Configurable, Options};
use crate::puzzle::{Instance, MAX_CELLS, Promise, SMALL_CELLS, Size};
use crate::search::goals::Goals;
use crate::search::heuristic::Heuristic;
use crate::search::session::{Prepared, Session};
use crate::search::setup::Setup;
use crate::search::solver::{MakeSolver, Solver, canonical};

/// A named way to solve instances, for a [`Registry`](crate::Registry).
#[derive(Clone)]
pub struct Algorithm {
    pub(crate) entry: Entry,
    method: Method,
    /// The sizes on which it runs without being named.
    default_for: Sizes,
    /// In place of its method's own.
    declared_promise: Option<Promise>,
    /// In place of 16 for a user's solver, and of 25 for any other.
    declared_cells: Option<usize>,
}

/// What an algorithm does.
#[derive(Clone)]
pub(super) enum Method {
    /// It looks the answer up in the exact table.
    Table,
    /// A built-in search without a heuristic.
    Uninformed { prepare: fn(Size) -> MakeSolver, promise: Promise },
    /// A built-in search with one, which the option `h` replaces unless the search is fixed.
    Informed { search: Configurable<Informed>, heuristic: NamedHeuristic },
    /// A user's solver.
    Own { prepare: Arc<dyn Fn(Size) -> Result<MakeSolver> + Send + Sync> },
    /// Whichever algorithm a user's code makes of the options.
    Family { member: Configurable<Box<Algorithm>> },
}

/// Making one.
impl Algorithm {
    pub(super) fn new(entry: Entry, method: Method) -> Self {
        Self { entry, method, default_for: |_| true, declared_promise: None, declared_cells: None }
    }

    /// A built-in search whose settings `read` takes from the options, and the heuristic that it has without `h`.
    pub(crate) fn informed(
        entry: Entry,
        read: fn(&mut Options) -> Result<Informed>,
        heuristic: NamedHeuristic,
    ) -> Self {
        let search = Configurable::new(&entry.name, read);
        Self::new(entry, Method::Informed { search, heuristic })
    }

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
        let prepare = move |size| -> Result<MakeSolver> {
            let (tables, make) = (Arc::new(set_up(size)?), make.clone());
            Ok(Arc::new(move || Box::new(make(tables.clone()))))
        };
        Self::new(Entry::new(name, "").slow(), Method::Own { prepare: Arc::new(prepare) })
    }

    /// An algorithm that takes options, as in `-a name:depth=3`. Its rows carry the name as it was given.
    ///
    /// # Panics
    /// If `configure` fails on the defaults.
    pub fn family(
        name: &str,
        configure: impl Fn(&mut Options) -> Result<Self> + Send + Sync + 'static,
    ) -> Self {
        let member = Configurable::new(name, move |options| configure(options).map(Box::new));
        let (entry, default_for) =
            (Entry::new(name, &member.value.entry.description), member.value.default_for);
        Self::new(entry, Method::Family { member }).default_for(default_for)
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
        Self::informed(Entry::new(name, ""), Informed::astar, NamedHeuristic::unnamed::<H>())
    }

    /// The built-in IDA* with your own heuristic, which need only be admissible.
    pub fn idastar<H: Heuristic>(name: &str) -> Self {
        Self::informed(Entry::new(name, ""), Informed::idastar, NamedHeuristic::unnamed::<H>())
    }

    /// Sets the line that `list` shows.
    pub fn about(mut self, description: &str) -> Self {
        description.clone_into(&mut self.entry.description);
        self
    }

    /// Sets what it is held to, in place of its search's own promise. That of your own solver is [`Promise::Smallest`].
    pub fn promising(self, promise: Promise) -> Self {
        Self { declared_promise: Some(promise), ..self }
    }

    /// Restricts the algorithm to some sizes. Its rows on the others are `unsupported`.
    pub fn only(self, supports: fn(Size) -> bool) -> Self {
        Self { entry: self.entry.only(supports), ..self }
    }

    /// Lets your own solver have boards of up to this many cells, in place of 16: 25 for all sizes.
    ///
    /// A built-in search still gets no more than its heuristic takes.
    pub fn up_to_cells(self, most_cells: usize) -> Self {
        Self { declared_cells: Some(most_cells), ..self }
    }

    /// Restricts the sizes on which the algorithm runs without being named.
    pub fn default_for(self, default_for: fn(Size) -> bool) -> Self {
        Self { default_for, ..self }
    }

    /// The algorithm with these options, under the name that gave them.
    pub(super) fn configured(
        &self,
        name: &str,
        mut options: Options,
        heuristics: &[NamedHeuristic],
    ) -> Result<Self> {
        let mut configured = self.clone();
        name.clone_into(&mut configured.entry.name);
        match &mut configured.method {
            Method::Informed { search, heuristic } if !search.is_fixed() => {
                *heuristic = heuristic.or_chosen(&mut options, heuristics)?;
                search.configure(&mut options)?;
                ensure!(
                    heuristic.is_consistent || !search.value.needs_consistency(),
                    "it needs a consistent heuristic, and {} is none; `list` shows which are",
                    heuristic.short_name()
                );
            }
            Method::Family { member } => member.configure(&mut options)?,
            _ => {}
        }
        options.check_all_asked()?;
        Ok(configured)
    }
}

/// What it is.
impl Algorithm {
    /// The name that `-a` takes.
    pub fn name(&self) -> &str {
        &self.entry.name
    }

    /// What it is held to.
    pub fn promise(&self) -> Promise {
        self.declared_promise.unwrap_or_else(|| self.method.promise())
    }

    /// Whether the algorithm works on a size.
    pub fn supports(&self, size: Size) -> bool {
        size.cells() <= self.most_cells() && self.suits(size)
    }

    /// Whether the algorithm runs on a size without being named.
    pub fn is_default_for(&self, size: Size) -> bool {
        self.supports(size) && (self.default_for)(size)
    }

    /// Whether its search, its heuristic and its promise all come with tilebench. Anything else is under test.
    pub(crate) fn is_built_in(&self) -> bool {
        let has_our_code = match &self.method {
            Method::Table | Method::Uninformed { .. } => true,
            Method::Informed { heuristic, .. } => heuristic.is_built_in,
            Method::Own { .. } | Method::Family { .. } => false,
        };
        has_our_code && self.promise() == self.method.promise()
    }

    /// Whether its answers are those of the table that checks them.
    pub(crate) fn is_table(&self) -> bool {
        matches!(self.method, Method::Table)
    }

    /// Whether the search sees only canonical instances, so that the names of tiles cannot matter to it.
    pub(crate) fn is_canonical(&self) -> bool {
        !matches!(self.innermost(), Method::Own { .. })
    }

    pub(crate) fn heuristic(&self) -> Option<&NamedHeuristic> {
        if let Method::Informed { heuristic, .. } = self.innermost() { Some(heuristic) } else { None }
    }

    /// Whether its promise rests on a heuristic that never overestimates. A weaker one than the search's own
    /// does not: whoever declared it may have a heuristic that overestimates on purpose.
    pub(crate) fn needs_admissibility(&self) -> bool {
        match self.promise() {
            Promise::Smallest | Promise::Shortest => true,
            Promise::Factor(factor) => {
                matches!(self.innermost().promise(), Promise::Factor(own) if factor <= own)
            }
            Promise::Legal => false,
        }
    }

    pub(crate) fn pace(&self) -> Pace {
        match &self.method {
            Method::Table => Pace::Instant,
            Method::Informed { heuristic, .. } => self.entry.pace.max(heuristic.entry.pace),
            Method::Family { member } => member.value.pace(),
            Method::Uninformed { .. } | Method::Own { .. } => self.entry.pace,
        }
    }

    /// Its options with their defaults, as in `h=manhattan w=1 ties=path`.
    pub(crate) fn options(&self) -> String {
        match &self.method {
            Method::Informed { search, heuristic } if !search.is_fixed() => {
                format!("h={} {}", heuristic.short_name(), search.defaults).trim_end().to_owned()
            }
            Method::Family { member } => member.defaults.clone(),
            _ => String::new(),
        }
    }

    fn most_cells(&self) -> usize {
        self.declared_cells.unwrap_or_else(|| match &self.method {
            Method::Own { .. } => SMALL_CELLS,
            Method::Family { member } => member.value.most_cells(),
            _ => MAX_CELLS,
        })
    }

    /// Whether a size is allowed, leaving [`Self::most_cells`] aside.
    fn suits(&self, size: Size) -> bool {
        let suits_its_method = match &self.method {
            Method::Informed { heuristic, .. } => heuristic.supports(size),
            Method::Family { member } => member.value.suits(size),
            _ => true,
        };
        suits_its_method && (self.entry.sizes)(size)
    }

    /// Its method or, for a family, that of the member.
    fn innermost(&self) -> &Method {
        if let Method::Family { member } = &self.method { member.value.innermost() } else { &self.method }
    }
}

/// Using it.
impl Algorithm {
    /// A [`Session`] with the tables that `instances` need already built, as a benchmark wants it.
    ///
    /// # Errors
    /// If the algorithm does not work on their size, or a table cannot be built or stored.
    pub fn session(&self, instances: &[Instance]) -> Result<Session> {
        let mut session = Session::new(self);
        for goals in Goals::by_size(instances.iter().map(|instance| instance.goal())) {
            session.add_worker(goals)?;
        }
        Ok(session)
    }

    /// Builds the tables for some goals.
    pub(crate) fn prepare(&self, goals: Goals, setup: &Setup) -> Result<Prepared> {
        ensure!(self.supports(goals.size()), "{} does not work on {} boards", self.name(), goals.size());
        let (goals, make) = self.method.prepare(goals, setup)?;
        Ok(Prepared { name: self.name().into(), goals, make })
    }
}

impl Session {
    /// A session of an algorithm, which builds tables as it meets the goals that need them.
    pub fn new(algorithm: &Algorithm) -> Self {
        let (algorithm, setup) = (algorithm.clone(), Setup::default());
        Self::preparing_by(Box::new(move |goals| algorithm.prepare(goals, &setup)))
    }
}

impl Method {
    fn promise(&self) -> Promise {
        match self {
            Self::Table | Self::Own { .. } => Promise::Smallest,
            Self::Uninformed { promise, .. } => *promise,
            Self::Informed { search, heuristic } => search.value.promise(heuristic.is_consistent),
            Self::Family { member } => member.value.promise(),
        }
    }

    /// Builds what all threads share. Returns the goals that this is enough for, which may be more than were
    /// asked for, and how each thread makes its solver.
    fn prepare(&self, goals: Goals, setup: &Setup) -> Result<(Goals, MakeSolver)> {
        let size = goals.size();
        match self {
            Self::Table => {
                let table = setup.table(goals);
                Ok((goals, canonical(move || table.clone())))
            }
            Self::Uninformed { prepare, .. } => Ok((Goals::all(size), prepare(size))),
            Self::Informed { search, heuristic } => {
                let goals = search.value.goals(goals);
                Ok((goals, heuristic.build(goals, setup)?.guide(search.value, size)))
            }
            Self::Own { prepare } => Ok((Goals::all(size), prepare(size)?)),
            Self::Family { member } => member.value.method.prepare(goals, setup),
        }
    }
}
