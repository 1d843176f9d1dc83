//! Parts that tilebench's own benchmarks and experiments use. Not part of the API: any of it may change.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

pub use crate::dataset::Random;
pub use crate::dataset::workloads_of as workloads;
use crate::dataset::{Columns, Dataset, Generator, Recipe, read};
pub use crate::jobs::judge::traps::for_goal as traps;
use crate::jobs::measure::Plan;
use crate::progress::Silent;
use crate::puzzle::{Board, Instance, Size};
use crate::report::Paired;
use crate::run::Entrant;
use crate::search::heuristic::Incremental;
pub use crate::search::heuristic::pattern::{Adjacency, Cells, Mirror, members};
use crate::search::heuristic::pattern::{PatternDatabases, TableStore, TwoPartitions};
use crate::search::kernel::ranks::RankTable;
use crate::search::kernel::visited::{CantorSet, HashedSet, OrderedSet, Visited};
use crate::search::kernel::word::Word;
use crate::search::{
    Algorithm, Budget, Entry, Goals, Informed, Meter, NamedHeuristic, Registry, Session, Setup,
};
use crate::store::Folder;

/// The instances of a dataset file.
pub fn read(path: &Path) -> Result<Vec<Instance>> {
    Dataset::open(path, &read::Hints::default())?.records().map(|record| Ok(record?.instance)).collect()
}

/// The instances that `generate --size --seed --count` writes.
pub fn uniform(size: Size, seed: u64, count: u64) -> Result<Vec<Instance>> {
    let generator = Generator::new(Recipe::uniform(size, seed, count), &Setup::default())?;
    Ok(generator.records(0..count).map(|record| record.instance).collect())
}

/// Uniform pairs as CSV, made on this thread.
pub fn generate_csv(size: Size, count: u64) -> Result<Vec<u8>> {
    let generator = Generator::new(Recipe::uniform(size, 1, count), &Setup::default())?;
    Ok(Columns { answers: false }.rows(generator.records(0..count)))
}

pub fn rank_by_table(size: Size) -> impl Fn(Board) -> usize {
    let table = RankTable::new(size.cells());
    move |board| table.rank(u64::of(board))
}

/// Fills a visited set with boards and clears it, and counts the new ones.
pub type FillSet = Box<dyn FnMut(&[Board]) -> Result<usize>>;

pub fn visited_sets(size: Size) -> [(&'static str, FillSet); 3] {
    fn fill(mut set: impl Visited<u64> + 'static) -> FillSet {
        let mut meter = Meter::new(Budget::unlimited());
        Box::new(move |boards| {
            set.make_room(boards.len(), &mut meter)?;
            let new = boards.iter().filter(|board| set.insert(u64::of(**board))).count();
            set.clear(&mut meter);
            Ok(new)
        })
    }
    [
        ("ordered", fill(OrderedSet::default())),
        ("hashed", fill(HashedSet::default())),
        ("cantor", fill(CantorSet::new(size))),
    ]
}

/// The share of 2,000 samples of `sample_len` pairs of times whose interval holds the ratio of all the
/// pairs; nothing if such samples get no interval.
pub fn interval_coverage(times: &[[u64; 2]], sample_len: usize) -> Option<f64> {
    const SAMPLES: u32 = 2000;
    let ratio = |times: &mut dyn Iterator<Item = [u64; 2]>| {
        let mut paired = Paired::default();
        (0..).zip(times).for_each(|(place, pair)| paired.add(place, pair));
        paired.ratio()
    };
    let (truth, mut random) = (ratio(&mut times.iter().copied())?.value, Random::new(1, 0));
    let covers = |_| {
        let (low, high) = ratio(&mut (0..sample_len).map(|_| times[random.below(times.len())]))?.interval?;
        Some(u32::from((low..=high).contains(&truth)))
    };
    Some(f64::from((0..SAMPLES).map(covers).sum::<Option<u32>>()?) / f64::from(SAMPLES))
}

/// One pass over the built-in dataset, into a new folder, on the current thread pool.
pub fn run(algorithm: &Algorithm, out: &Path) -> Result<()> {
    let (datasets, setup, budget) = (&[Dataset::built_in()?], &Setup::default(), &Budget::unlimited());
    let entrants = &[Entrant::algorithm(algorithm, &[Goals::all(Size::EIGHT)], setup, budget)?];
    let plan = Plan {
        datasets,
        entrants,
        repeats: 1,
        budget,
        shard: None,
        command: String::new(),
        explainer: &Silent,
    };
    plan.measure(&mut Folder::claim(out, false)?, setup).map(drop)
}

/// Measures groups of tiles, each given by the cells of its homes. No table is built twice.
#[derive(Default)]
pub struct GroupTrials(TableStore);

impl GroupTrials {
    /// One group's distance on each board.
    pub fn distances(&mut self, goal: Board, group: Cells, boards: &[Board]) -> Result<Vec<u8>> {
        let table = <PatternDatabases>::of(goal, &[vec![group]], &mut self.0, &Silent)?;
        Ok(boards.par_iter().map(|&board| table.value(&mut table.begin(board))).collect())
    }

    /// What IDA* with pruning generates on each start, unless it expands more than `most` boards.
    pub fn generated(
        &mut self,
        goal: Board,
        partitions: &[Vec<Cells>; 2],
        starts: &[Board],
        most: u64,
    ) -> Result<Vec<Option<u64>>> {
        let databases =
            TwoPartitions::new(Goals::of(goal), |_| Some(partitions.clone()), &mut self.0, &Silent)?;
        let heuristic = NamedHeuristic::databases(Entry::new("trial", ""), move |_, _| Ok(databases.clone()));
        let trial = Algorithm::informed(Entry::new("trial", ""), Informed::idastar, heuristic);
        let pruning = Registry::builtin().with(trial).resolve("trial:prune=on")?;
        let (prepared, budget) =
            (pruning.prepare(Goals::of(goal), &Setup::default())?, Budget::of_nodes(most));
        let solve = |session: &mut Session, &start| {
            session.solve(Instance::towards(goal, start)).ok().map(|_| session.counters().generated)
        };
        Ok(starts.par_iter().map_init(|| prepared.session(budget.clone()), solve).collect())
    }
}
