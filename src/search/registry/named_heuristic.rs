//! A heuristic as the registry describes it, before any table is built.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::built::Built;
use super::entry::Entry;
use super::options::{Configurable, Options};
use crate::puzzle::{Board, MAX_CELLS, Size};
use crate::search::goals::{Goals, PerGoal};
use crate::search::heuristic::pattern::TwoPartitions;
use crate::search::heuristic::{Heuristic, Incremental};
use crate::search::setup::Setup;

type Build = Arc<dyn Fn(Goals, &Setup) -> Result<Arc<dyn Built>> + Send + Sync>;

/// What `h=NAME` stands for.
#[derive(Clone)]
pub struct NamedHeuristic {
    pub entry: Entry,
    /// What it declares. `verify` audits that.
    pub is_consistent: bool,
    /// Whether it comes with tilebench. Any other is under test.
    pub(super) is_built_in: bool,
    /// Whether its tables are kept on disk. They take so long that nobody should wait for them unasked.
    pub is_on_disk: bool,
    most_cells: usize,
    build: Configurable<Build>,
}

impl NamedHeuristic {
    /// A built-in one that is made for each goal on its own.
    pub(super) fn plain<H: Incremental>(entry: Entry, make: fn(Board) -> H) -> Self {
        Self::for_goals(entry, move |goals| PerGoal::new(goals, |goal| Ok(make(goal))))
    }

    /// A built-in one whose goals share tables.
    pub(super) fn for_goals<H: Incremental>(
        entry: Entry,
        make: impl Fn(Goals) -> Result<PerGoal<H>> + Send + Sync + 'static,
    ) -> Self {
        let build: Build = Arc::new(move |goals, _| Ok(Arc::new(make(goals)?)));
        Self { is_built_in: true, ..Self::of_type::<H>(entry, Configurable::fixed(build)) }
    }

    /// Built-in pattern databases, whose type depends on their groups.
    pub fn databases(
        entry: Entry,
        make: impl Fn(Goals, &Setup) -> Result<TwoPartitions> + Send + Sync + 'static,
    ) -> Self {
        let build: Build = Arc::new(move |goals, setup| Ok(make(goals, setup)?.into()));
        let build = Configurable::fixed(build);
        Self {
            entry,
            is_consistent: true,
            is_built_in: true,
            is_on_disk: false,
            most_cells: MAX_CELLS,
            build,
        }
    }

    /// A user's. `configure` reads its options, and returns how to make it for a goal.
    pub(super) fn own<H, M>(
        name: &str,
        configure: impl Fn(&mut Options) -> Result<M> + Send + Sync + 'static,
    ) -> Self
    where
        H: Incremental,
        M: Fn(Board) -> Result<H> + Send + Sync + 'static,
    {
        let read = move |options: &mut Options| -> Result<Build> {
            let make = configure(options)?;
            Ok(Arc::new(move |goals, _| Ok(Arc::new(PerGoal::new(goals, &make)?))))
        };
        Self::of_type::<H>(Entry::new(name, ""), Configurable::new(name, read))
    }

    /// A user's that has no name but that of its type.
    pub(super) fn unnamed<H: Heuristic>() -> Self {
        Self::own(std::any::type_name::<H>(), |_| Ok(|goal| Ok(H::new(goal))))
    }

    fn of_type<H: Incremental>(entry: Entry, build: Configurable<Build>) -> Self {
        let (is_consistent, most_cells) = (H::IS_CONSISTENT, H::MOST_CELLS);
        Self { entry, is_consistent, is_built_in: false, is_on_disk: false, most_cells, build }
    }

    pub(super) fn on_disk(self) -> Self {
        Self { is_on_disk: true, ..self }
    }

    /// The one of `all` that the option `h` names, or else this one. It reads its own options, and is named
    /// with them, as in `rows:top=3`, so this must come before the search reads its own.
    pub(super) fn or_chosen(&self, options: &mut Options, all: &[Self]) -> Result<Self> {
        let Some(name) = options.ask("h", &self.short_name()) else { return Ok(self.clone()) };
        let found = all.iter().find(|heuristic| heuristic.entry.name == name).with_context(|| {
            let names: Vec<_> = all.iter().map(Self::short_name).collect();
            format!("unknown heuristic `{name}`; the heuristics are {}", names.join(", "))
        })?;
        let mut chosen = found.clone();
        chosen.build.configure(options)?;
        chosen.entry.name += &options.suffix();
        Ok(chosen)
    }

    /// Its name, without the path of a module if it is named after its type.
    pub fn short_name(&self) -> &str {
        let name = &self.entry.name;
        let before_generics = name.split('<').next().unwrap_or_default();
        &name[before_generics.rfind("::").map_or(0, |at| at + 2)..]
    }

    /// Its options, with their defaults.
    pub fn options(&self) -> &str {
        &self.build.defaults
    }

    pub fn supports(&self, size: Size) -> bool {
        size.cells() <= self.most_cells && (self.entry.sizes)(size)
    }

    pub fn build(&self, goals: Goals, setup: &Setup) -> Result<Arc<dyn Built>> {
        ensure!(
            self.supports(goals.size()),
            "{} does not work on {} boards",
            self.short_name(),
            goals.size()
        );
        (self.build.value)(goals, setup)
    }
}
