//! A heuristic apart from its search, for the audit.

use std::sync::Arc;

use anyhow::Result;

use super::{Guide, Heuristic, Slide, for_goals};
use crate::puzzle::{Instance, Move};
use crate::search::kernel::step::{Step, Steps};
use crate::search::{Goals, PerGoal, Setup};

/// A heuristic's values on canonical instances.
pub trait Estimator: Sync {
    fn estimate(&self, instance: Instance) -> u8;

    /// The value that a search arrives at by making a legal move from the start.
    fn estimate_after(&self, instance: Instance, direction: Move) -> u8;
}

struct Guides<G> {
    guides: PerGoal<G>,
    steps: Steps,
}

impl<G: Guide> Estimator for Guides<G> {
    fn estimate(&self, instance: Instance) -> u8 {
        let guide = self.guides.get(instance.goal());
        guide.value(&mut guide.begin(instance.start()))
    }

    fn estimate_after(&self, instance: Instance, direction: Move) -> u8 {
        let (guide, start) = (self.guides.get(instance.goal()), instance.start());
        let step = Step::start(start.blank()).then(direction, start.size()).expect("a legal move");
        let slide = Slide::new(&self.steps, start.packed(), step);
        guide.value(&mut guide.advance(&guide.begin(start), slide))
    }
}

type MakeEstimator = Arc<dyn Fn(Goals, &Setup) -> Result<Box<dyn Estimator>> + Send + Sync>;

#[derive(Clone)]
pub struct Probe {
    /// The full name of the heuristic's type, by which two algorithms are seen to share it.
    pub id: &'static str,
    pub consistent: bool,
    make: MakeEstimator,
}

impl Probe {
    pub fn of<H: Heuristic>() -> Self {
        Self::new(std::any::type_name::<H>(), H::CONSISTENT, for_goals::<H>)
    }

    pub fn new<G: Guide>(
        id: &'static str,
        consistent: bool,
        guides: fn(Goals, &Setup) -> Result<PerGoal<G>>,
    ) -> Self {
        Self {
            id,
            consistent,
            make: Arc::new(move |goals, setup| {
                Ok(Box::new(Guides { guides: guides(goals, setup)?, steps: Steps::new(goals.size()) }))
            }),
        }
    }

    /// The name without the path of its module.
    pub fn name(&self) -> &'static str {
        let before_generics = self.id.find('<').unwrap_or(self.id.len());
        &self.id[self.id[..before_generics].rfind("::").map_or(0, |at| at + 2)..]
    }

    pub fn estimator(&self, goals: Goals, setup: &Setup) -> Result<Box<dyn Estimator>> {
        (self.make)(goals, setup)
    }
}
