use super::{Depths, Generator, Recipe, Selection};
use crate::puzzle::{Instance, Size};
use crate::search::Setup;

/// A named set of instances to time solvers on.
#[derive(Clone, Debug)]
pub struct Workload {
    /// `shallow`, `medium` or `deep`.
    pub name: &'static str,
    /// Pairs with random goals.
    pub instances: Vec<Instance>,
}

/// The 8-puzzle instances of tilebench's own `cargo bench`: 5 to 10, 15 to 20 and 25 to 31 moves deep.
///
/// These are the first thousand of each.
pub fn workloads() -> Vec<Workload> {
    workloads_of(1000)
}

/// The first `count` of each.
#[expect(clippy::missing_panics_doc, reason = "the recipes are constant")]
pub fn workloads_of(count: u64) -> Vec<Workload> {
    let workload = |(name, least, most)| {
        let selection = Selection::Within { count, depths: Depths { least, most } };
        let recipe = Recipe { selection, ..Recipe::uniform(Size::EIGHT, 1, 0) };
        let generator = Generator::new(recipe, &Setup::default()).expect("these depths exist");
        Workload { name, instances: generator.into_records().map(|record| record.instance).collect() }
    };
    [("shallow", 5, 10), ("medium", 15, 20), ("deep", 25, 31)].map(workload).into()
}
