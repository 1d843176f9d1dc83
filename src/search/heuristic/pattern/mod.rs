//! Additive pattern databases.
//!
//! The tiles are split into groups. A group's table holds, for every placing of its tiles, the fewest
//! moves of those tiles that bring them home. No move belongs to two groups, so the values add up.
//! A table keeps the least value over the regions that the blank can be in, which is admissible but
//! not consistent.

mod build;
mod cache;
mod layout;
mod partition;
mod view;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
pub use cache::{CACHE_VARIABLE, Cache};
use layout::Pattern;
use partition::Partition;
use view::{Reading, View};

use super::{Incremental, Slide};
use crate::puzzle::Board;
use crate::search::{Goals, PerGoal, Setup};

/// The larger of two sums: a board is looked up as two of its mirror images, which group its tiles differently.
pub struct PatternDatabases([View; 2]);

/// A table's entries.
enum Values {
    Built(Box<[u8]>),
    Mapped(memmap2::Mmap),
}

impl Values {
    #[inline(always)]
    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Built(values) => values,
            Self::Mapped(file) => file,
        }
    }
}

pub fn small(goals: Goals, setup: &Setup) -> Result<PerGoal<PatternDatabases>> {
    for_goals(goals, &Partition::small(goals.size()), |pattern| {
        build::table(pattern, &*setup.progress).map(Values::Built)
    })
}

pub fn large(goals: Goals, setup: &Setup) -> Result<PerGoal<PatternDatabases>> {
    let cache = Cache::new(setup.cache.clone())?;
    for_goals(goals, &Partition::large(), |pattern| {
        cache.load_or_build(pattern, &*setup.progress).map(Values::Mapped)
    })
}

fn for_goals(
    goals: Goals,
    partition: &Partition,
    make_table: impl Fn(Pattern) -> Result<Values>,
) -> Result<PerGoal<PatternDatabases>> {
    // Mirroring brings different goals to the same patterns, so most tables are shared.
    let mut tables = HashMap::<Pattern, Arc<Values>>::new();
    let mut table = |pattern| {
        let table = tables.get(&pattern).cloned().map_or_else(|| make_table(pattern).map(Arc::new), Ok)?;
        tables.insert(pattern, Arc::clone(&table));
        Ok(table)
    };
    PerGoal::new(goals, |goal| {
        let [first, second] = partition::mirrors(goal);
        Ok(PatternDatabases([
            View::new(goal, first, partition, &mut table)?,
            View::new(goal, second, partition, &mut table)?,
        ]))
    })
}

impl Incremental for PatternDatabases {
    type State = [Reading; 2];
    const IS_CONSISTENT: bool = false;
    const FETCHES: bool = true;

    fn begin(&self, board: Board) -> Self::State {
        [self.0[0].read(board), self.0[1].read(board)]
    }

    #[inline(always)]
    fn advance(&self, before: &Self::State, slide: Slide) -> Self::State {
        [self.0[0].advance(&before[0], slide), self.0[1].advance(&before[1], slide)]
    }

    #[inline(always)]
    fn value(&self, [first, second]: &mut Self::State) -> u8 {
        self.0[0].sum(first).max(self.0[1].sum(second))
    }
}
