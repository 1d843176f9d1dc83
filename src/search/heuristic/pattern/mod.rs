//! Additive pattern databases that know where the blank is: Robert Clausecker's zero-aware tables.
//!
//! The tiles are split into groups. A group's table holds, for every placing of its tiles and region of the blank,
//! the fewest moves of those tiles that bring them home. No move belongs to two groups, so the values add up, and
//! a move changes the sum by exactly one.

mod build;
mod cache;
mod cells;
mod layout;
mod partition;
mod shelf;
mod table;
mod view;

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
pub use cache::{CACHE_VARIABLE, Cache};
pub use cells::{Adjacency, Cells, Mirror, members};
use partition::Partitions;
pub use shelf::Shelf;
use table::Pattern;
use view::{Reading, View};

use super::{Built, Incremental, Slide};
use crate::progress::{Progress, Silent};
use crate::puzzle::{Board, MAX_CELLS, Size};
use crate::search::{Goals, PerGoal, Setup};

/// An order's number must fit sixteen bits.
const MOST_TILES: usize = 8;
const MOST_GROUPS: usize = 8;
/// Most partitions have no more, and a smaller state is quicker to copy.
const FEW_GROUPS: usize = 4;

/// The largest of the sums of `VIEWS` partitions.
pub struct Sums<const VIEWS: usize, const GROUPS: usize>([View<GROUPS>; VIEWS]);

/// Additive pattern databases with groups of your choice, for
/// [`Registry::with_heuristic_from`](crate::Registry::with_heuristic_from).
///
/// Its value is the sum over the groups, without the second partition that `pdb` adds.
pub type PatternDatabases = Sums<1, MOST_GROUPS>;

impl PatternDatabases {
    /// Builds a table for each group of tiles.
    ///
    /// # Errors
    /// Unless every tile is in exactly one of at most eight groups of at most eight, or if memory is short.
    pub fn new(goal: Board, groups: &[&[u8]]) -> Result<Self> {
        let (size, mut tiles, homes) = (goal.size(), groups.concat(), goal.homes());
        tiles.sort_unstable();
        ensure!(
            tiles.into_iter().eq(1..size.cells() as u8),
            "the groups must hold each tile of a {size} board once"
        );
        ensure!(
            groups.len() <= MOST_GROUPS && groups.iter().all(|group| (1..=MOST_TILES).contains(&group.len())),
            "there may be up to {MOST_GROUPS} groups, of 1 to {MOST_TILES} tiles each"
        );
        let cells = |group: &&[u8]| group.iter().map(|&tile| 1 << homes[usize::from(tile)]).sum();
        Self::of(goal, &[groups.iter().map(cells).collect()], &mut Shelf::default(), &Silent)
    }
}

impl<const VIEWS: usize, const GROUPS: usize> Sums<VIEWS, GROUPS> {
    /// Each partition has the homes of its groups.
    pub(crate) fn of(
        goal: Board,
        partitions: &[Vec<Cells>; VIEWS],
        shelf: &mut Shelf,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let view = |partition: &Vec<_>| View::new(goal, partition, |pattern| shelf.table(pattern, progress));
        let views = partitions.iter().map(view).collect::<Result<Vec<_>>>()?;
        Ok(Self(views.try_into().unwrap_or_else(|_| unreachable!("there is a view for each partition"))))
    }
}

impl<const VIEWS: usize, const GROUPS: usize> Incremental for Sums<VIEWS, GROUPS> {
    type State = [Reading<GROUPS>; VIEWS];
    const IS_CONSISTENT: bool = true;
    const MOST_CELLS: usize = MAX_CELLS;
    const PARTS: usize = VIEWS;

    fn begin(&self, board: Board) -> Self::State {
        self.0.each_ref().map(|view| view.read(board))
    }

    #[inline(always)]
    fn advance(&self, before: &Self::State, slide: Slide) -> Self::State {
        let mut after = *before;
        for part in 0..VIEWS {
            self.advance_part(part, &mut after, before, slide);
        }
        after
    }

    #[inline(always)]
    fn value(&self, readings: &mut Self::State) -> u8 {
        let mut most = 0;
        for (view, reading) in self.0.iter().zip(readings) {
            most = most.max(view.sum(reading));
        }
        most
    }

    #[inline(always)]
    fn advance_part(&self, part: usize, after: &mut Self::State, before: &Self::State, slide: Slide) {
        after[part] = self.0[part].advance(&before[part], slide);
    }

    #[inline(always)]
    fn value_of_part(&self, part: usize, readings: &mut Self::State) -> u8 {
        self.0[part].sum(&mut readings[part])
    }
}

pub fn small(goals: Goals, setup: &Setup) -> Result<Arc<dyn Built>> {
    for_goals(goals, |goal| Partitions::SMALL.of(goal), &mut Shelf::default(), &*setup.progress)
}

pub fn large(goals: Goals, setup: &Setup) -> Result<Arc<dyn Built>> {
    let mut shelf = Shelf::with_cache(Cache::new(setup.cache.clone())?);
    for_goals(goals, |goal| Partitions::LARGE.of(goal), &mut shelf, &*setup.progress)
}

pub fn has_large(size: Size) -> bool {
    Partitions::LARGE.of(Board::canonical_goal(size, 0)).is_some()
}

/// Some of the large tables.
pub struct LargeTables(HashSet<Pattern>);

impl LargeTables {
    /// Those that some goals need and the cache lacks. Nothing if there can be none.
    pub fn missing(goals: Goals, setup: &Setup) -> Option<Self> {
        let mut patterns = HashSet::new();
        for goal in goals.iter() {
            let groups = Partitions::LARGE.of(goal)?.concat();
            patterns
                .extend(groups.into_iter().map(|homes| Pattern::least(goal.size(), homes, goal.blank()).0));
        }
        let cache = Cache::new(setup.cache.clone()).ok()?;
        patterns.retain(|&pattern| !cache.has(pattern));
        Some(Self(patterns))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&self) -> u64 {
        let mut layouts = Shelf::default();
        self.0
            .iter()
            .filter_map(|&pattern| layouts.layout(pattern).ok())
            .map(|layout| layout.bytes() as u64)
            .sum()
    }
}

pub fn for_goals(
    goals: Goals,
    partitions: impl Fn(Board) -> Option<[Vec<Cells>; 2]>,
    shelf: &mut Shelf,
    progress: &dyn Progress,
) -> Result<Arc<dyn Built>> {
    let of = |goal| partitions(goal).context("there are no groups for this size");
    Ok(if goals.iter().filter_map(&partitions).flatten().any(|groups| groups.len() > FEW_GROUPS) {
        Arc::new(PerGoal::new(goals, |goal| Sums::<2, MOST_GROUPS>::of(goal, &of(goal)?, shelf, progress))?)
    } else {
        Arc::new(PerGoal::new(goals, |goal| Sums::<2, FEW_GROUPS>::of(goal, &of(goal)?, shelf, progress))?)
    })
}
