//! Parts that tilebench's own benchmarks time. Not part of the API: any of it may change.

use std::path::Path;

use anyhow::Result;

use crate::dataset::{Columns, Dataset, Generator, Recipe, read};
use crate::jobs::measure::{Plan, measure};
use crate::puzzle::{Board, Instance, RankTable, Size};
use crate::run::Contender;
use crate::search::kernel::visited::{CantorSet, HashedSet, OrderedSet, Visited};
use crate::search::{Algorithm, Budget, Limits, Meter, Setup, StopFlag};
use crate::store::Folder;

/// The instances of a dataset file.
pub fn read(path: &Path) -> Result<Vec<Instance>> {
    Dataset::open(path, &read::Options::default())?.records()?.map(|record| Ok(record?.instance)).collect()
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
    move |board| table.rank(board.packed())
}

/// Fills a visited set with boards and clears it, and counts the new ones.
pub type FillSet = Box<dyn FnMut(&[Board]) -> Result<usize>>;

pub fn visited_sets(size: Size) -> [(&'static str, FillSet); 3] {
    fn fill(mut set: impl Visited + 'static) -> FillSet {
        let mut meter = Meter::new(Budget::unlimited());
        Box::new(move |boards| {
            set.make_room(boards.len(), &mut meter)?;
            let new = boards.iter().filter(|board| set.insert(board.packed())).count();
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

/// One pass over the built-in dataset, into a new folder, on the current thread pool.
pub fn run(algorithm: &Algorithm, out: &Path) -> Result<()> {
    let (datasets, contenders) = (vec![Dataset::built_in()?], vec![Contender::Algorithm(algorithm.clone())]);
    let plan = Plan {
        datasets,
        contenders,
        repeats: 1,
        limits: Limits::default(),
        shard: None,
        command: String::new(),
    };
    measure(&plan, &mut Folder::claim(out, false)?, &Setup::default(), &StopFlag::default()).map(drop)
}
