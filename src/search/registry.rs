//! The one list of algorithms and heuristics.

use anyhow::{Context, Result, ensure};

use super::algorithms::Informed;
use super::algorithms::bfs::Bfs;
use super::algorithms::bidirectional::Bidirectional;
use super::algorithms::dfs::Dfs;
use super::families::{astar, bae, beam, greedy, idastar};
use super::heuristic::{self, Heuristic, HeuristicFamily, Incremental, NamedHeuristic};
use super::kernel::visited::{CantorSet, HashedSet, OrderedSet};
use super::kernel::word::with_word;
use super::solver::canonical;
use super::{Algorithm, Options, Pace, PerGoal, has_table};
use crate::puzzle::{Board, Move, Promise, Size};

/// Options that bring other code into play than any algorithm does without them.
const VARIANTS: [&str; 5] =
    ["astar:ties=deep", "astar:w=2", "astar:h=pdb", "idastar:order=ulrd", "idastar:prune=on"];

/// Prepares a search that needs nothing but the size and its word.
macro_rules! on_any_size {
    (|$size:ident, $word:ident| $search:expr) => {
        |goals, _| {
            let $size = goals.size();
            with_word!($size.is_large(), $word => canonical(move || $search))
        }
    };
}

/// The algorithms and heuristics that the command line offers.
#[derive(Clone)]
pub struct Registry {
    algorithms: Vec<Algorithm>,
    /// These run only when they are named, and give way to anything else of the same name.
    on_request: Vec<Algorithm>,
    heuristics: Vec<HeuristicFamily>,
}

type Sizes = fn(Size) -> bool;

fn is_narrow(size: Size) -> bool {
    size.rows().min(size.columns()) == 2
}

impl Registry {
    /// What a default run adds where too few of the twelve can finish.
    pub(crate) const ADDED_DEFAULTS: [(&str, Sizes); 5] = [
        ("bae:h=conflict", |size| is_narrow(size) && size.cells() == 14),
        ("astar:h=pdb", |size| is_narrow(size) && size.cells() == 16),
        ("astar:h=pdb:w=2", Size::is_large),
        ("astar:h=conflict:w=3", Size::is_large),
        ("beam:h=pdb:width=1000", Size::is_large),
    ];

    /// Everything that comes with tilebench.
    #[expect(clippy::missing_panics_doc, reason = "the lists are constant")]
    pub fn builtin() -> Self {
        let heuristics = heuristic::builtin();
        let h = |name: &str| {
            heuristics.iter().find(|family| family.usual.name == name).expect("it is built in").usual.clone()
        };
        let (small, medium) = (has_table, |size: Size| size.cells() <= 12);
        let algorithms = vec![
            Algorithm::search("bfs", on_any_size!(|size, W| Bfs::new(size, OrderedSet::<W>::default())))
                .about("Breadth-first search with an ordered set: the textbook baseline")
                .paced(Pace::Slow)
                .default_for(small),
            Algorithm::search("bfs-hash", on_any_size!(|size, W| Bfs::new(size, HashedSet::<W>::default())))
                .about("Breadth-first search with a hash set")
                .paced(Pace::Slow)
                .default_for(small),
            Algorithm::search("bfs-cantor", |goals, _| {
                let visited = CantorSet::new(goals.size());
                canonical(move || Bfs::new(goals.size(), visited.clone()))
            })
            .about("Breadth-first search with an array indexed by Cantor rank")
            .paced(Pace::Slow)
            .only(small),
            Algorithm::search("bidirectional", on_any_size!(|size, W| Bidirectional::<W>::new(size)))
                .about("Breadth-first search from both ends")
                .default_for(medium),
            astar("astar-misplaced", h("misplaced")).about("A* with misplaced tiles").default_for(small),
            astar("astar", h("manhattan")).about("A*, and weighted A*").default_for(medium),
            astar("astar-conflict", h("conflict")).about("A* with linear conflicts").default_for(medium),
            idastar("idastar", h("manhattan")).about("Iterative-deepening A*").default_for(small),
            idastar("idastar-conflict", h("conflict"))
                .about("IDA* with linear conflicts")
                .default_for(|size| has_table(size) || !(is_narrow(size) || size.is_large())),
            idastar("idastar-pdb", h("pdb"))
                .about("IDA* with small pattern databases")
                .default_for(|size| !size.is_large()),
            idastar("idastar-pdb-large", h("pdb-large"))
                .about("IDA* with large pattern databases")
                .default_for(|_| false),
            Algorithm::search("table", |goals, setup| {
                let table = setup.table(goals);
                canonical(move || table.clone())
            })
            .about("Every answer precomputed: the exact reference")
            .paced(Pace::Table)
            .only(small),
        ];
        let blind = |name, search| {
            let zero = h("zero");
            Algorithm::family(name, move |_| Ok(Algorithm::informed(search, zero.clone(), Promise::Smallest)))
        };
        let on_request = vec![
            blind("ucs", Informed::AStar).about("Uniform-cost search: A* without a heuristic"),
            blind("ids", Informed::IdaStar { order: Move::ALL, prunes: false })
                .about("Iterative deepening: IDA* without a heuristic")
                .default_for(|size| size.cells() <= 9),
            bae("bae", h("manhattan")).about("Bidirectional A* with the error term (BAE*, DIBBS)"),
            greedy("greedy", h("manhattan")).about("Greedy best-first search"),
            beam("beam", h("manhattan")).about("Beam search, which may give up"),
            Algorithm::search("dfs", on_any_size!(|size, W| Dfs::<W>::new(size)))
                .about("Depth-first search with a visited set")
                .paced(Pace::Slow)
                .promising(Promise::Legal),
        ];
        Self { algorithms, on_request, heuristics }
    }

    /// Adds an algorithm.
    ///
    /// # Panics
    /// If its name is taken, or is not made of letters, digits and `-_.+*`, with a letter or digit first.
    pub fn with(mut self, algorithm: Algorithm) -> Self {
        self.check_new_name(algorithm.name()).unwrap_or_else(|error| panic!("{error}"));
        self.on_request.retain(|other| other.name() != algorithm.name());
        self.algorithms.push(algorithm);
        self
    }

    /// Adds a heuristic that every family can take by name, as in `-a astar:h=NAME:w=2`.
    ///
    /// # Panics
    /// As [`with`](Self::with) does.
    pub fn with_heuristic<H: Heuristic>(self, name: &str) -> Self {
        self.with_heuristic_from(name, |_| Ok(|goal| Ok(H::new(goal))))
    }

    /// The same for a heuristic with options or a state of its own. `configure` reads the options, and returns
    /// how to make the heuristic for a goal.
    ///
    /// # Panics
    /// As [`with`](Self::with) does, and if `configure` fails on the defaults.
    pub fn with_heuristic_from<H, M>(
        mut self,
        name: &str,
        configure: impl Fn(&mut Options) -> Result<M> + Send + Sync + 'static,
    ) -> Self
    where
        H: Incremental,
        M: Fn(Board) -> Result<H> + Send + Sync + 'static,
    {
        let is_taken = self.heuristics.iter().any(|family| family.usual.name == name);
        check_name(name, is_taken).unwrap_or_else(|error| panic!("{error}"));
        let name = name.to_owned();
        self.heuristics.push(HeuristicFamily::new("", move |options| {
            let make = configure(options)?;
            Ok(NamedHeuristic::new(&name, move |goals, _| PerGoal::new(goals, &make)))
        }));
        self
    }

    /// The twelve that give the smallest path and then your own, in the order of the reports.
    pub fn iter(&self) -> impl Iterator<Item = &Algorithm> {
        self.algorithms.iter()
    }

    pub(crate) fn on_request(&self) -> &[Algorithm] {
        &self.on_request
    }

    pub(crate) fn heuristics(&self) -> &[HeuristicFamily] {
        &self.heuristics
    }

    /// The algorithm with this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn get(&self, name: &str) -> Result<&Algorithm> {
        let all = || self.iter().chain(&self.on_request);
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
            Options::parse(parts, &self.heuristics).and_then(|options| algorithm.configured(name, options));
        configured.with_context(|| format!("`{name}`"))
    }

    /// The algorithms with these names or, without names, those that are defaults for all of `sizes`.
    pub(crate) fn select(&self, names: &[String], sizes: &[Size]) -> Result<Vec<Algorithm>> {
        if names.is_empty() {
            let usual =
                self.iter().filter(|algorithm| sizes.iter().all(|&size| algorithm.is_default_for(size)));
            // What is added for a harder size also finishes on the easier ones, but not the other way round.
            let needs_more = |size: &Size| Self::ADDED_DEFAULTS.iter().any(|(_, is_needed)| is_needed(*size));
            let hardest = sizes.iter().copied().filter(needs_more).max_by_key(|size| size.cells());
            let added =
                Self::ADDED_DEFAULTS.into_iter().filter(|&(_, is_needed)| hardest.is_some_and(is_needed));
            return usual.cloned().map(Ok).chain(added.map(|(name, _)| self.resolve(name))).collect();
        }
        for (place, name) in names.iter().enumerate() {
            ensure!(!names[..place].contains(name), "the algorithm `{name}` is named twice");
        }
        names.iter().map(|name| self.resolve(name)).collect()
    }

    /// One of every kind that suits a size: what `verify` checks unless it is given names.
    pub(crate) fn every_kind(&self, size: Size) -> Vec<Algorithm> {
        let variants = VARIANTS.map(|name| self.resolve(name).expect("it is built in"));
        let all = self.iter().chain(&self.on_request).cloned().chain(variants);
        all.filter(|algorithm| algorithm.is_default_for(size)).collect()
    }

    pub(crate) fn check_new_name(&self, name: &str) -> Result<()> {
        check_name(name, self.iter().any(|algorithm| algorithm.name() == name))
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
