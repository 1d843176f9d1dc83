//! The heuristics and the algorithms that come with tilebench.

use super::algorithm::{Algorithm, Method};
use super::entry::{Entry, Sizes};
use super::informed::{Informed, Ties};
use super::named_heuristic::NamedHeuristic;
use super::options::Configurable;
use crate::puzzle::{Move, Promise, Size};
use crate::search::algorithms::bfs::Bfs;
use crate::search::algorithms::bidirectional::Bidirectional;
use crate::search::algorithms::dfs::Dfs;
use crate::search::algorithms::table::has_table;
use crate::search::heuristic::pattern::{Cache, TwoPartitions, has_large_tables};
use crate::search::heuristic::{
    Euclid, Gaschnig, Heuristic, LinearConflicts, Manhattan, Misplaced, WalkingDistance, Zero,
};
use crate::search::kernel::visited::{CantorSet, HashedSet, OrderedSet};
use crate::search::kernel::word::with_word;
use crate::search::solver::{MakeSolver, canonical};

/// A row of the table of algorithms. Its kind says which commands take it when no algorithm is named.
#[derive(Clone)]
pub enum Row {
    /// `run` and `verify` take it, on the sizes that it is a default for.
    Main(Algorithm),
    /// The same for a user's.
    Own(Algorithm),
    /// Only `verify` does.
    OnRequest(Algorithm),
    /// Options that bring other code into play, for `verify`.
    Variant(&'static str),
    /// What `run` adds on sizes where too few main ones can finish.
    Extra(&'static str, Sizes),
}

impl Row {
    /// Its name without any options.
    pub fn base_name(&self) -> &str {
        match self {
            Self::Main(algorithm) | Self::Own(algorithm) | Self::OnRequest(algorithm) => algorithm.name(),
            Self::Variant(name) | Self::Extra(name, _) => name.split(':').next().unwrap_or_default(),
        }
    }
}

pub fn heuristics() -> Vec<NamedHeuristic> {
    use NamedHeuristic as H;
    vec![
        H::plain(Entry::new("manhattan", "The sum of the tiles' distances from home"), Manhattan::new),
        H::plain(Entry::new("zero", "Always 0").slow(), Zero::new),
        H::plain(Entry::new("misplaced", "The number of tiles that are not at home").slow(), Misplaced::new),
        H::plain(Entry::new("euclid", "The sum of straight-line distances, rounded up"), Euclid::new),
        H::plain(
            Entry::new("gaschnig", "The moves if any tile could jump to the blank").slow(),
            Gaschnig::new,
        ),
        H::plain(Entry::new("conflict", "Manhattan distance and linear conflicts"), LinearConflicts::new),
        H::for_goals(
            Entry::new("walking", "Walking distance").only(WalkingDistance::supports),
            WalkingDistance::for_goals,
        ),
        H::databases(Entry::new("pdb", "Additive pattern databases, built on the spot"), |goals, setup| {
            TwoPartitions::small(goals, &*setup.progress)
        }),
        H::databases(
            Entry::new("pdb-large", "Larger pattern databases, kept on disk").only(has_large_tables),
            |goals, setup| TwoPartitions::large(goals, Cache::new(setup.cache.clone())?, &*setup.progress),
        )
        .on_disk(),
    ]
}

/// In the order of the reports.
#[rustfmt::skip]
pub fn algorithms(heuristics: &[NamedHeuristic]) -> Vec<Row> {
    use Row::{Extra, OnRequest, Variant};
    let h = |name: &str| heuristics.iter().find(|h| h.entry.name == name).expect("it is built in").clone();
    let main = |default_for, algorithm: Algorithm| Row::Main(algorithm.default_for(default_for));
    let smallest = |entry, prepare| Algorithm::new(entry, Method::Uninformed { prepare, promise: Promise::Smallest });
    let legal = |entry, prepare| Algorithm::new(entry, Method::Uninformed { prepare, promise: Promise::Legal });
    let astar = |entry, name| Algorithm::informed(entry, Informed::astar, h(name));
    let idastar = |entry, name| Algorithm::informed(entry, Informed::idastar, h(name));
    let manhattan = |entry, read| Algorithm::informed(entry, read, h("manhattan"));
    let blind = |entry, search| {
        Algorithm::new(entry, Method::Informed { search: Configurable::fixed(search), heuristic: h("zero") })
    };
    let entry = Entry::new;
    vec![
        main(up_to::<10>, smallest(
            entry("bfs", "Breadth-first search with an ordered set: the textbook baseline").slow(),
            |size| with_word!(size.is_large(), W => canonical(move || Bfs::new(size, OrderedSet::<W>::default()))),
        )),
        main(up_to::<10>, smallest(
            entry("bfs-hash", "Breadth-first search with a hash set").slow(),
            |size| with_word!(size.is_large(), W => canonical(move || Bfs::new(size, HashedSet::<W>::default()))),
        )),
        main(up_to::<10>, smallest(
            entry("bfs-cantor", "Breadth-first search with an array indexed by Cantor rank").slow().only(has_table),
            bfs_cantor,
        )),
        main(up_to::<12>, smallest(
            entry("bidirectional", "Breadth-first search from both ends"),
            |size| with_word!(size.is_large(), W => canonical(move || Bidirectional::<W>::new(size))),
        )),
        main(up_to::<10>, astar(entry("astar-misplaced", "A* with misplaced tiles"), "misplaced")),
        main(up_to::<12>, astar(entry("astar", "A*, and weighted A*"), "manhattan")),
        main(up_to::<12>, astar(entry("astar-conflict", "A* with linear conflicts"), "conflict")),
        main(up_to::<10>, idastar(entry("idastar", "Iterative-deepening A*"), "manhattan")),
        main(suits_conflicts, idastar(entry("idastar-conflict", "IDA* with linear conflicts"), "conflict")),
        main(up_to::<16>, idastar(entry("idastar-pdb", "IDA* with small pattern databases"), "pdb")),
        main(|_| false, idastar(entry("idastar-pdb-large", "IDA* with large pattern databases"), "pdb-large")),
        main(up_to::<10>, Algorithm::new(
            entry("table", "Every answer precomputed: the exact reference").only(has_table),
            Method::Table,
        )),

        OnRequest(blind(
            entry("ucs", "Uniform-cost search: A* without a heuristic"),
            Informed::AStar { weight: 1.0, ties: Ties::SmallestPath },
        )),
        OnRequest(blind(
            entry("ids", "Iterative deepening: IDA* without a heuristic"),
            Informed::IdaStar { order: Move::ALL, prunes: false },
        ).default_for(up_to::<9>)),
        OnRequest(manhattan(entry("bae", "Bidirectional A* with the error term (BAE*, DIBBS)"), |_| Ok(Informed::Bae))),
        OnRequest(manhattan(entry("greedy", "Greedy best-first search"), |_| Ok(Informed::Greedy))),
        OnRequest(manhattan(entry("beam", "Beam search, which may give up").slow(), Informed::beam)),
        OnRequest(legal(
            entry("dfs", "Depth-first search with a visited set").slow(),
            |size| with_word!(size.is_large(), W => canonical(move || Dfs::<W>::new(size))),
        )),

        Variant("astar:ties=deep"),
        Variant("astar:w=2"),
        Variant("astar:h=pdb"),
        Variant("idastar:order=ulrd"),
        Variant("idastar:prune=on"),

        Extra("bae:h=conflict", |size| is_narrow(size) && size.cells() == 14),
        Extra("astar:h=pdb", |size| is_narrow(size) && size.cells() == 16),
        Extra("astar:h=pdb:w=2", Size::is_large),
        Extra("astar:h=conflict:w=3", Size::is_large),
        Extra("beam:h=pdb:width=1000", Size::is_large),
    ]
}

/// The threads share the tables of ranks.
fn bfs_cantor(size: Size) -> MakeSolver {
    let visited = CantorSet::new(size);
    canonical(move || Bfs::new(size, visited.clone()))
}

fn up_to<const CELLS: usize>(size: Size) -> bool {
    size.cells() <= CELLS
}

fn is_narrow(size: Size) -> bool {
    size.rows().min(size.columns()) == 2
}

/// The tiles of a long, narrow board get in each other's way far more than linear conflicts can see.
fn suits_conflicts(size: Size) -> bool {
    if is_narrow(size) { size.cells() <= 10 } else { size.cells() <= 16 }
}
