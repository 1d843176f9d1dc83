//! The one list of algorithms.

use anyhow::{Result, anyhow, ensure};

use super::algorithms::Informed;
use super::algorithms::bfs::Bfs;
use super::algorithms::bidirectional::Bidirectional;
use super::heuristic::{Heuristic, LinearConflicts, Manhattan, Misplaced, NamedHeuristic, pattern};
use super::kernel::visited::{CantorSet, HashedSet, OrderedSet};
use super::{Algorithm, Pace, has_table};
use crate::puzzle::{Instance, Size};

/// The algorithms that the command line offers.
#[derive(Clone)]
pub struct Registry(Vec<Algorithm>);

impl Registry {
    /// Every algorithm that comes with tilebench.
    pub fn builtin() -> Self {
        let (small, idastar) = (has_table, Informed::IdaStar { is_proved: true });
        Self(vec![
            Algorithm::search("bfs", |goals, _| Ok(move || Bfs::new(goals.size(), OrderedSet::default())))
                .about("Breadth-first search with an ordered set: the textbook baseline")
                .paced(Pace::Slow)
                .default_for(small),
            Algorithm::search("bfs-hash", |goals, _| {
                Ok(move || Bfs::new(goals.size(), HashedSet::default()))
            })
            .about("Breadth-first search with a hash set")
            .paced(Pace::Slow)
            .default_for(small),
            Algorithm::search("bfs-cantor", |goals, _| {
                let visited = CantorSet::new(goals.size());
                Ok(move || Bfs::new(goals.size(), visited.clone()))
            })
            .about("Breadth-first search with an array indexed by Cantor rank")
            .paced(Pace::Slow)
            .only(small),
            Algorithm::search("bidirectional", |goals, _| Ok(move || Bidirectional::new(goals.size())))
                .about("Breadth-first search from both ends")
                .default_for(|size| size.cells() <= 12),
            Algorithm::astar::<Misplaced>("astar-misplaced")
                .about("A* with misplaced tiles")
                .paced(Pace::Slow)
                .default_for(small),
            Algorithm::astar::<Manhattan>("astar")
                .about("A* with Manhattan distance")
                .default_for(|size| size.cells() <= 12),
            Algorithm::astar::<LinearConflicts>("astar-conflict")
                .about("A* with Manhattan distance and linear conflicts")
                .default_for(|size| size.cells() <= 12),
            Algorithm::informed("idastar", idastar, NamedHeuristic::of::<Manhattan>())
                .about("IDA* with Manhattan distance")
                .default_for(small),
            Algorithm::informed("idastar-conflict", idastar, NamedHeuristic::of::<LinearConflicts>())
                .about("IDA* with Manhattan distance and linear conflicts")
                .default_for(|size| has_table(size) || size.rows().min(size.columns()) > 2),
            Algorithm::informed(
                "idastar-pdb",
                idastar,
                NamedHeuristic::new("small pattern databases", pattern::small),
            )
            .about("IDA* with small pattern databases, built on the spot"),
            Algorithm::informed(
                "idastar-pdb-large",
                idastar,
                NamedHeuristic::new("large pattern databases", pattern::large),
            )
            .about("IDA* with 7-8 pattern databases, kept on disk")
            .only(|size| size == Size::FIFTEEN)
            .default_for(|_| false),
            Algorithm::search("table", |goals, setup| {
                let table = setup.table(goals);
                Ok(move || table.clone())
            })
            .about("Every answer precomputed: the exact reference")
            .paced(Pace::Table)
            .only(small),
        ])
    }

    /// Adds an algorithm.
    ///
    /// # Panics
    /// If its name is taken, or is not made of letters, digits and `-_.+*`, with a letter or digit first.
    pub fn with(mut self, algorithm: Algorithm) -> Self {
        self.check_new_name(algorithm.name()).unwrap_or_else(|error| panic!("{error}"));
        self.0.push(algorithm);
        self
    }

    /// The algorithms, in the order of the reports.
    pub fn iter(&self) -> impl Iterator<Item = &Algorithm> {
        self.0.iter()
    }

    /// The algorithm with this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn get(&self, name: &str) -> Result<&Algorithm> {
        self.iter().find(|algorithm| algorithm.name() == name).ok_or_else(|| {
            let known: Vec<_> = self.iter().map(Algorithm::name).collect();
            anyhow!("unknown algorithm `{name}`; the algorithms are {}", known.join(", "))
        })
    }

    /// The algorithms with these names or, without names, those that are defaults for all of `sizes`.
    pub(crate) fn select(&self, names: &[String], sizes: &[Size]) -> Result<Vec<&Algorithm>> {
        if names.is_empty() {
            return Ok(self
                .iter()
                .filter(|algorithm| sizes.iter().all(|&size| algorithm.is_default_for(size)))
                .collect());
        }
        for (place, name) in names.iter().enumerate() {
            ensure!(!names[..place].contains(name), "the algorithm `{name}` is named twice");
        }
        names.iter().map(|name| self.get(name)).collect()
    }

    /// Names go into CSV cells, comma-separated lists and commands as they are.
    pub(crate) fn check_new_name(&self, name: &str) -> Result<()> {
        let plain = name.chars().all(|c| c.is_alphanumeric() || "-_.+*".contains(c));
        ensure!(
            plain && name.starts_with(char::is_alphanumeric),
            "`{name}` cannot be a name: use letters, digits and -_.+*, with a letter or digit first"
        );
        ensure!(self.get(name).is_err(), "the name `{name}` is taken");
        Ok(())
    }
}

/// The built-in algorithm that is expected to be done soonest with very many instances of a size.
pub fn fastest_for_many(size: Size) -> Algorithm {
    builtin(if has_table(size) { "table" } else { "idastar-pdb" })
}

/// The same for these instances, all of one size. Tables pay only when there is enough to solve.
pub fn fastest(instances: &[Instance]) -> Algorithm {
    let size = instances.first().map_or(Size::EIGHT, |instance| instance.size());
    let is_near = |instance: &Instance| Manhattan::new(instance.goal()).estimate(instance.start()) <= 12;
    match (size.cells(), instances.len()) {
        (..=9, ..4000) => builtin("idastar"),
        (10, ..10_000) => builtin("idastar-pdb"),
        (11.., ..100) if size.rows().min(size.columns()) > 2 && instances.iter().all(is_near) => {
            builtin("idastar-conflict")
        }
        _ => fastest_for_many(size),
    }
}

fn builtin(name: &str) -> Algorithm {
    Registry::builtin().get(name).expect("a built-in algorithm").clone()
}
