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

use anyhow::{Result, ensure};
pub use cache::{CACHE_VARIABLE, Cache};
use layout::{Cells, Pattern};
use partition::{Mirror, Partition};
use view::{MOST_GROUPS, Reading, View};

use super::{Incremental, Slide};
use crate::progress::Silent;
use crate::puzzle::Board;
use crate::search::{Goals, PerGoal, Setup};

/// The most tiles in a group, whose table then takes 495 MiB on 4x4.
const MOST_TILES: usize = 8;

/// The larger of two sums: a board is looked up as two of its mirror images, which group its tiles differently.
pub struct Mirrored([View; 2]);

/// Additive pattern databases with groups of your choice, for
/// [`Registry::with_heuristic_from`](crate::Registry::with_heuristic_from).
///
/// Its value is the sum over the groups, without the look-up in a mirror that `pdb` adds.
pub struct PatternDatabases(View);

impl PatternDatabases {
    /// Builds a table for each group of tiles.
    ///
    /// # Errors
    /// Unless every tile is in exactly one of at most four groups of at most eight, or if memory is short.
    pub fn new(goal: Board, groups: &[&[u8]]) -> Result<Self> {
        let (size, mut tiles) = (goal.size(), groups.concat());
        tiles.sort_unstable();
        ensure!(
            tiles.into_iter().eq(1..size.cells() as u8),
            "the groups must hold each tile of a {size} board once"
        );
        ensure!(
            groups.len() <= MOST_GROUPS && groups.iter().all(|group| (1..=MOST_TILES).contains(&group.len())),
            "there may be up to {MOST_GROUPS} groups, of 1 to {MOST_TILES} tiles each"
        );
        let ([mirror, _], homes) = (partition::mirrors(goal), goal.cells_by_tile());
        let cells = |group: &&[u8]| {
            group.iter().map(|&tile| 1 << mirror.image(homes[usize::from(tile)])).sum::<Cells>()
        };
        let table = |pattern| Ok(Arc::new(Values::Built(build::table(pattern, &Silent)?)));
        View::new(goal, mirror, &groups.iter().map(cells).collect::<Vec<_>>(), table).map(Self)
    }
}

impl Incremental for PatternDatabases {
    type State = Reading;
    const IS_CONSISTENT: bool = false;
    const FETCHES: bool = true;

    fn begin(&self, board: Board) -> Reading {
        self.0.read(board)
    }

    #[inline(always)]
    fn advance(&self, before: &Reading, slide: Slide) -> Reading {
        self.0.advance(before, slide)
    }

    #[inline(always)]
    fn value(&self, reading: &mut Reading) -> u8 {
        self.0.sum(reading)
    }
}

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

pub fn small(goals: Goals, setup: &Setup) -> Result<PerGoal<Mirrored>> {
    for_goals(goals, &Partition::small(goals.size()), |pattern| {
        build::table(pattern, &*setup.progress).map(Values::Built)
    })
}

pub fn large(goals: Goals, setup: &Setup) -> Result<PerGoal<Mirrored>> {
    let cache = Cache::new(setup.cache.clone())?;
    for_goals(goals, &Partition::large(), |pattern| {
        cache.load_or_build(pattern, &*setup.progress).map(Values::Mapped)
    })
}

fn for_goals(
    goals: Goals,
    partition: &Partition,
    make_table: impl Fn(Pattern) -> Result<Values>,
) -> Result<PerGoal<Mirrored>> {
    // Mirroring brings different goals to the same patterns, so most tables are shared.
    let mut tables = HashMap::<Pattern, Arc<Values>>::new();
    let mut table = |pattern| {
        let table = tables.get(&pattern).cloned().map_or_else(|| make_table(pattern).map(Arc::new), Ok)?;
        tables.insert(pattern, Arc::clone(&table));
        Ok(table)
    };
    PerGoal::new(goals, |goal| {
        let mut view = |mirror: Mirror| {
            View::new(goal, mirror, &partition.groups(mirror.image(goal.blank())), &mut table)
        };
        let [first, second] = partition::mirrors(goal);
        Ok(Mirrored([view(first)?, view(second)?]))
    })
}

impl Incremental for Mirrored {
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
