//! A heuristic of any type under a name, so that any informed search and the audit can take it.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Heuristic, Incremental, Slide};
use crate::puzzle::{Board, Instance, MAX_CELLS, Move, Size};
use crate::search::algorithms::Informed;
use crate::search::solver::MakeSolver;
use crate::search::{Goals, Options, Pace, PerGoal, Setup};

type Build = dyn Fn(Goals, &Setup) -> Result<Arc<dyn Built>> + Send + Sync;
type FromOptions = dyn Fn(&mut Options) -> Result<NamedHeuristic> + Send + Sync;

#[derive(Clone)]
pub struct NamedHeuristic {
    pub name: String,
    pub consistent: bool,
    /// Whether it is built in, and so known to be admissible.
    pub is_proved: bool,
    /// Whether its tables take so long that nobody should wait for them unasked.
    pub is_costly: bool,
    pub supports: fn(Size) -> bool,
    pub most_cells: usize,
    /// That of the searches that it guides.
    pub pace: Pace,
    build: Arc<Build>,
}

impl NamedHeuristic {
    pub fn new<H: Incremental>(
        name: &str,
        build: impl Fn(Goals, &Setup) -> Result<PerGoal<H>> + Send + Sync + 'static,
    ) -> Self {
        let build =
            move |goals, setup: &Setup| -> Result<Arc<dyn Built>> { Ok(Arc::new(build(goals, setup)?)) };
        Self { consistent: H::IS_CONSISTENT, most_cells: H::MOST_CELLS, ..Self::of_any_type(name, build) }
    }

    /// A consistent one for all sizes, whose type may depend on the size.
    pub fn of_any_type(
        name: &str,
        build: impl Fn(Goals, &Setup) -> Result<Arc<dyn Built>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.to_owned(),
            consistent: true,
            is_proved: false,
            is_costly: false,
            supports: |_| true,
            most_cells: MAX_CELLS,
            pace: Pace::Quick,
            build: Arc::new(build),
        }
    }

    /// Named after its type.
    pub fn of<H: Heuristic>() -> Self {
        Self::plain(std::any::type_name::<H>(), H::new)
    }

    /// One whose goals share no tables.
    pub fn plain<H: Incremental>(name: &str, make: fn(Board) -> H) -> Self {
        Self::new(name, move |goals, _| PerGoal::new(goals, |goal| Ok(make(goal))))
    }

    pub fn only(self, supports: fn(Size) -> bool) -> Self {
        Self { supports, ..self }
    }

    pub fn costly(self) -> Self {
        Self { is_costly: true, ..self }
    }

    pub fn paced(self, pace: Pace) -> Self {
        Self { pace, ..self }
    }

    /// The name without the path of a module.
    pub fn short_name(&self) -> &str {
        let before_generics = self.name.find('<').unwrap_or(self.name.len());
        &self.name[self.name[..before_generics].rfind("::").map_or(0, |at| at + 2)..]
    }

    pub fn suits(&self, size: Size) -> bool {
        size.cells() <= self.most_cells && (self.supports)(size)
    }

    pub fn build(&self, goals: Goals, setup: &Setup) -> Result<Arc<dyn Built>> {
        ensure!(self.suits(goals.size()), "{} does not work on {} boards", self.name, goals.size());
        (self.build)(goals, setup)
    }
}

/// What `h=NAME` stands for: a heuristic that may have options.
#[derive(Clone)]
pub struct HeuristicFamily {
    pub description: &'static str,
    /// With its options at their defaults, and what those are.
    pub usual: NamedHeuristic,
    pub options: String,
    configure: Arc<FromOptions>,
}

impl HeuristicFamily {
    pub fn new(
        description: &'static str,
        configure: impl Fn(&mut Options) -> Result<NamedHeuristic> + Send + Sync + 'static,
    ) -> Self {
        let mut options = Options::default();
        let usual =
            configure(&mut options).unwrap_or_else(|error| panic!("the defaults of a heuristic: {error}"));
        Self { description, usual, options: options.defaults(), configure: Arc::new(configure) }
    }

    pub fn configure(&self, options: &mut Options) -> Result<NamedHeuristic> {
        (self.configure)(options)
    }
}

/// A heuristic with its tables for some goals. The instances must be canonical.
pub trait Built: Send + Sync {
    /// A search that is compiled for this heuristic.
    fn guide(self: Arc<Self>, search: Informed, goals: Goals) -> MakeSolver;

    fn estimate(&self, instance: Instance) -> u8;

    /// The value that a search arrives at by making a legal move from the start.
    fn estimate_after(&self, instance: Instance, direction: Move) -> u8;
}

impl<H: Incremental> Built for PerGoal<H> {
    fn guide(self: Arc<Self>, search: Informed, goals: Goals) -> MakeSolver {
        search.with(self, goals.size())
    }

    fn estimate(&self, instance: Instance) -> u8 {
        let heuristic = self.get(instance.goal());
        heuristic.value(&mut heuristic.begin(instance.start()))
    }

    fn estimate_after(&self, instance: Instance, direction: Move) -> u8 {
        let (heuristic, start) = (self.get(instance.goal()), instance.start());
        let slide = Slide::of(start, direction).expect("a legal move");
        heuristic.value(&mut heuristic.advance(&heuristic.begin(start), slide))
    }
}
