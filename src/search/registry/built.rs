//! A heuristic of any type behind one trait, so that it can be chosen at run time.
//!
//! Only the choice goes through the trait. The search that it returns is compiled for the heuristic's own type.

use std::sync::Arc;

use super::informed::Informed;
use crate::puzzle::{Instance, Move, Size};
use crate::search::goals::PerGoal;
use crate::search::heuristic::pattern::TwoPartitions;
use crate::search::heuristic::{Incremental, Slide};
use crate::search::solver::MakeSolver;

/// A heuristic with its tables for some goals. The instances must be canonical.
pub trait Built: Send + Sync {
    /// A search that is compiled for this heuristic.
    fn guide(self: Arc<Self>, search: Informed, size: Size) -> MakeSolver;

    fn estimate(&self, instance: Instance) -> u8;

    /// The value that a search arrives at by making a legal move from the start.
    fn estimate_after(&self, instance: Instance, direction: Move) -> u8;
}

impl<H: Incremental> Built for PerGoal<H> {
    fn guide(self: Arc<Self>, search: Informed, size: Size) -> MakeSolver {
        search.with(self, size)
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

impl From<TwoPartitions> for Arc<dyn Built> {
    fn from(databases: TwoPartitions) -> Self {
        match databases {
            TwoPartitions::FewGroups(databases) => databases,
            TwoPartitions::ManyGroups(databases) => databases,
        }
    }
}
