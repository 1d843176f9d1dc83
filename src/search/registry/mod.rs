//! Names, options, sizes and defaults: the only place where a heuristic meets a search.
//!
//! `builtin.rs` is the table of everything that comes with tilebench.

mod algorithm;
mod built;
mod builtin;
mod entry;
mod informed;
mod named_heuristic;
mod options;

pub use algorithm::Algorithm;
use anyhow::{Context, Result, ensure};
pub use built::Built;
use builtin::Row;
use entry::Sizes;
pub use entry::{Entry, Pace};
pub use informed::Informed;
pub use named_heuristic::NamedHeuristic;
pub use options::Options;

use crate::puzzle::{Board, Size};
use crate::search::heuristic::{Heuristic, Incremental};

/// The algorithms and heuristics that the command line offers.
#[derive(Clone)]
pub struct Registry {
    rows: Vec<Row>,
    heuristics: Vec<NamedHeuristic>,
}

/// Filling it.
impl Registry {
    /// Everything that comes with tilebench.
    pub fn builtin() -> Self {
        let heuristics = builtin::heuristics();
        Self { rows: builtin::algorithms(&heuristics), heuristics }
    }

    /// Adds an algorithm. If a built-in one has its name, it replaces that one in this registry.
    ///
    /// # Panics
    /// If you have added that name before, or it is not made of letters, digits and `-_.+*`, with a letter or digit first.
    pub fn with(mut self, algorithm: Algorithm) -> Self {
        let name = algorithm.name();
        let is_taken = self.rows.iter().any(|row| matches!(row, Row::Own(own) if own.name() == name));
        check_name(name, is_taken).unwrap_or_else(|error| panic!("{error}"));
        // The built-in one's variants go with it, since the new one need not take their options.
        self.rows.retain(|row| row.base_name() != name);
        let place = self.iter().count();
        self.rows.insert(place, Row::Own(algorithm));
        self
    }

    /// Adds a heuristic that every family can take by name, as in `-a astar:h=NAME:w=2`.
    ///
    /// # Panics
    /// If a heuristic has that name, or it is none that [`with`](Self::with) allows.
    pub fn with_heuristic<H: Heuristic>(self, name: &str) -> Self {
        self.with_heuristic_from(name, |_| Ok(|goal| Ok(H::new(goal))))
    }

    /// The same for a heuristic with options or a state of its own. `configure` reads the options, and returns
    /// how to make the heuristic for a goal.
    ///
    /// # Panics
    /// As [`with_heuristic`](Self::with_heuristic) does, and if `configure` fails on the defaults.
    pub fn with_heuristic_from<H, M>(
        mut self,
        name: &str,
        configure: impl Fn(&mut Options) -> Result<M> + Send + Sync + 'static,
    ) -> Self
    where
        H: Incremental,
        M: Fn(Board) -> Result<H> + Send + Sync + 'static,
    {
        let is_taken = self.heuristics.iter().any(|heuristic| heuristic.entry.name == name);
        check_name(name, is_taken).unwrap_or_else(|error| panic!("{error}"));
        self.heuristics.push(NamedHeuristic::own(name, configure));
        self
    }

    /// Sets the line that `list` shows for a heuristic.
    ///
    /// # Panics
    /// If no heuristic has that name.
    pub fn about_heuristic(mut self, name: &str, description: &str) -> Self {
        let found = self.heuristics.iter_mut().find(|heuristic| heuristic.entry.name == name);
        let heuristic = found.unwrap_or_else(|| panic!("there is no heuristic `{name}` to describe"));
        description.clone_into(&mut heuristic.entry.description);
        self
    }
}

/// Looking things up.
impl Registry {
    /// The twelve that give the smallest path and then your own, in the order of the reports.
    pub fn iter(&self) -> impl Iterator<Item = &Algorithm> {
        self.rows.iter().filter_map(|row| match row {
            Row::Main(algorithm) | Row::Own(algorithm) => Some(algorithm),
            _ => None,
        })
    }

    /// Those that `run` takes only when they are named.
    pub(crate) fn on_request(&self) -> impl Iterator<Item = &Algorithm> {
        self.rows
            .iter()
            .filter_map(|row| if let Row::OnRequest(algorithm) = row { Some(algorithm) } else { None })
    }

    /// What a default run adds, and on which sizes.
    pub(crate) fn extras(&self) -> impl Iterator<Item = (&'static str, Sizes)> {
        self.rows
            .iter()
            .filter_map(|row| if let &Row::Extra(name, sizes) = row { Some((name, sizes)) } else { None })
    }

    pub(crate) fn heuristics(&self) -> &[NamedHeuristic] {
        &self.heuristics
    }

    /// The algorithm with this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn get(&self, name: &str) -> Result<&Algorithm> {
        let all = || self.iter().chain(self.on_request());
        all().find(|algorithm| algorithm.name() == name).with_context(|| {
            let known: Vec<_> = all().map(Algorithm::name).collect();
            format!("unknown algorithm `{name}`; the algorithms are {}", known.join(", "))
        })
    }

    /// The algorithm that a name with options stands for, as `-a` takes it: `astar:h=conflict:w=1.5`.
    ///
    /// # Errors
    /// If there is none, or it has no such options.
    pub fn resolve(&self, name: &str) -> Result<Algorithm> {
        let mut parts = name.split(':');
        let algorithm = self.get(parts.next().unwrap_or_default())?;
        let configured =
            Options::parse(parts).and_then(|options| algorithm.configured(name, options, &self.heuristics));
        configured.with_context(|| format!("`{name}`"))
    }

    /// The algorithms with these names or, without names, those of a default run on `sizes`.
    pub(crate) fn select(&self, names: &[String], sizes: &[Size]) -> Result<Vec<Algorithm>> {
        if names.is_empty() {
            return self.defaults(sizes);
        }
        for (place, name) in names.iter().enumerate() {
            ensure!(!names[..place].contains(name), "the algorithm `{name}` is named twice");
        }
        names.iter().map(|name| self.resolve(name)).collect()
    }

    fn defaults(&self, sizes: &[Size]) -> Result<Vec<Algorithm>> {
        let suits_all = |algorithm: &&Algorithm| sizes.iter().all(|&size| algorithm.is_default_for(size));
        let mut defaults: Vec<_> = self.iter().filter(suits_all).cloned().collect();
        // What is added for a larger size also finishes on the smaller ones, but not the other way round.
        let has_extras = |size: &Size| self.extras().any(|(_, is_for)| is_for(*size));
        if let Some(largest) = sizes.iter().copied().filter(has_extras).max_by_key(|size| size.cells()) {
            for (name, _) in self.extras().filter(|(_, is_for)| is_for(largest)) {
                defaults.push(self.resolve(name)?);
            }
        }
        Ok(defaults)
    }

    /// One of every kind that suits a size: what `verify` checks unless it is given names.
    pub(crate) fn every_kind(&self, size: Size) -> Result<Vec<Algorithm>> {
        let mut kinds = Vec::new();
        for row in &self.rows {
            match row {
                Row::Main(algorithm) | Row::Own(algorithm) | Row::OnRequest(algorithm) => {
                    kinds.push(algorithm.clone());
                }
                Row::Variant(name) => kinds.push(self.resolve(name)?),
                Row::Extra(..) => {}
            }
        }
        kinds.retain(|algorithm| algorithm.is_default_for(size));
        Ok(kinds)
    }
}

/// Names go into CSV cells, comma-separated lists and commands as they are.
fn check_name(name: &str, is_taken: bool) -> Result<()> {
    let plain = name.chars().all(|c| c.is_alphanumeric() || "-_.+*".contains(c));
    ensure!(
        plain && name.starts_with(char::is_alphanumeric),
        "`{name}` cannot be a name: use letters, digits and -_.+*, with a letter or digit first"
    );
    ensure!(!is_taken, "the name `{name}` is taken");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Promise;
    use crate::search::heuristic::Manhattan;

    fn defaults(registry: &Registry, sizes: &str) -> String {
        let sizes: Vec<_> = sizes.split(' ').map(|size| size.parse().unwrap()).collect();
        let algorithms = registry.select(&[], &sizes).unwrap();
        algorithms.iter().map(Algorithm::name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_defaults_of_each_size() {
        let small = "bfs bfs-hash bfs-cantor bidirectional astar-misplaced astar astar-conflict idastar \
                     idastar-conflict idastar-pdb table";
        for (sizes, names) in [
            ("3x3 2x5", small),
            ("3x4", "bidirectional astar astar-conflict idastar-conflict idastar-pdb"),
            ("2x6", "bidirectional astar astar-conflict idastar-pdb"),
            ("3x3 3x5 4x4", "idastar-conflict idastar-pdb"),
            ("7x2 4x4", "idastar-pdb bae:h=conflict"),
            ("2x7 2x8", "idastar-pdb astar:h=pdb"),
            ("3x3 4x5 5x5", "astar:h=pdb:w=2 astar:h=conflict:w=3 beam:h=pdb:width=1000"),
        ] {
            assert_eq!(defaults(&Registry::builtin(), sizes), names);
        }
    }

    #[test]
    fn the_variants_of_a_replaced_algorithm_go_with_it() {
        let registry = Registry::builtin().with(Algorithm::idastar::<Manhattan>("astar"));
        assert_eq!(defaults(&registry, "5x5"), "astar beam:h=pdb:width=1000");
        assert!(
            registry.every_kind(Size::EIGHT).unwrap().iter().all(|kind| !kind.name().starts_with("astar:"))
        );
    }

    #[test]
    fn only_our_search_with_our_heuristic_and_its_own_promise_is_built_in() {
        let registry = Registry::builtin()
            .with_heuristic::<Manhattan>("own")
            .with(Algorithm::idastar::<Manhattan>("mine"));
        let algorithm = |name| registry.resolve(name).unwrap();
        for name in ["table", "bfs", "ids", "bae", "astar:ties=deep", "idastar:h=pdb", "mine:h=conflict"] {
            assert!(algorithm(name).is_built_in(), "{name}");
            assert!(!algorithm(name).promising(Promise::Legal).is_built_in(), "{name}");
        }
        for name in ["mine", "astar:h=own"] {
            assert!(!algorithm(name).is_built_in(), "{name}");
        }
        for name in ["astar:w=2", "greedy", "beam", "dfs"] {
            assert!(algorithm(name).is_built_in(), "{name}");
            assert!(!algorithm(name).promising(Promise::Shortest).is_built_in(), "{name}");
        }
        assert!(!algorithm("bae").promising(Promise::Smallest).is_built_in());
    }

    #[test]
    fn a_heuristic_is_described_and_is_named_with_its_options() {
        let registry = Registry::builtin()
            .with_heuristic_from("own", |options| {
                options.get("k", 1).map(|_| |goal| Ok(Manhattan::new(goal)))
            })
            .about_heuristic("own", "Mine");
        let algorithm = registry.resolve("astar:w=2:k=3:h=own").unwrap();
        let Entry { name, description, .. } = &algorithm.heuristic().unwrap().entry;
        assert_eq!([name, description], ["own:k=3", "Mine"]);
    }
}
