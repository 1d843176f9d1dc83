//! A heuristic of any type under a name, so that any informed search and the audit can take it.

use std::sync::Arc;

use anyhow::Result;

use super::{Heuristic, Incremental, Slide};
use crate::puzzle::{Instance, Move};
use crate::search::algorithms::Informed;
use crate::search::kernel::step::{Step, Steps};
use crate::search::solver::MakeSolver;
use crate::search::{Goals, PerGoal, Setup};

type Build = dyn Fn(Goals, &Setup) -> Result<Arc<dyn Built>> + Send + Sync;

#[derive(Clone)]
pub struct NamedHeuristic {
    pub name: String,
    pub consistent: bool,
    build: Arc<Build>,
}

impl NamedHeuristic {
    pub fn new<H: Incremental>(
        name: &str,
        build: impl Fn(Goals, &Setup) -> Result<PerGoal<H>> + Send + Sync + 'static,
    ) -> Self {
        let build =
            move |goals, setup: &Setup| -> Result<Arc<dyn Built>> { Ok(Arc::new(build(goals, setup)?)) };
        Self { name: name.to_owned(), consistent: H::IS_CONSISTENT, build: Arc::new(build) }
    }

    /// Named after its type.
    pub fn of<H: Heuristic>() -> Self {
        Self::new(std::any::type_name::<H>(), |goals, _| PerGoal::new(goals, |goal| Ok(H::new(goal))))
    }

    /// The name without the path of a module.
    pub fn short_name(&self) -> &str {
        let before_generics = self.name.find('<').unwrap_or(self.name.len());
        &self.name[self.name[..before_generics].rfind("::").map_or(0, |at| at + 2)..]
    }

    pub fn build(&self, goals: Goals, setup: &Setup) -> Result<Arc<dyn Built>> {
        (self.build)(goals, setup)
    }
}

/// A heuristic with its tables for some goals. The instances must be canonical.
pub trait Built: Send + Sync {
    /// A search that is compiled for this heuristic.
    fn guide(self: Arc<Self>, search: Informed, goals: Goals) -> MakeSolver;

    fn estimate(&self, instance: Instance) -> u8;

    /// The value that a search arrives at by making a legal move from the start.
    fn estimate_after(&self, instance: Instance, direction: Move, steps: &Steps) -> u8;
}

impl<H: Incremental> Built for PerGoal<H> {
    fn guide(self: Arc<Self>, search: Informed, goals: Goals) -> MakeSolver {
        search.with(self, goals.size())
    }

    fn estimate(&self, instance: Instance) -> u8 {
        let heuristic = self.get(instance.goal());
        heuristic.value(&mut heuristic.begin(instance.start()))
    }

    fn estimate_after(&self, instance: Instance, direction: Move, steps: &Steps) -> u8 {
        let (heuristic, start) = (self.get(instance.goal()), instance.start());
        let step = Step::start(start.blank()).then(direction, start.size()).expect("a legal move");
        heuristic
            .value(&mut heuristic.advance(&heuristic.begin(start), Slide::new(steps, start.packed(), step)))
    }
}
