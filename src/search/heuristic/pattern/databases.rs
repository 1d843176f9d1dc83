//! The heuristic itself: the largest of several partitions' sums.

use anyhow::{Result, ensure};

use super::cells::Cells;
use super::partition::{Lookup, Partition};
use super::store::TableStore;
use crate::progress::{Progress, Silent};
use crate::puzzle::{Board, MAX_CELLS};
use crate::search::heuristic::slide::Slide;
use crate::search::heuristic::traits::Incremental;

/// The index of a group's permutation must fit sixteen bits.
const MOST_TILES: usize = 8;
/// Each group's distance is a byte of one word.
pub const MOST_GROUPS: usize = 8;

/// Additive pattern databases with groups of your choice, for
/// [`Registry::with_heuristic_from`](crate::Registry::with_heuristic_from).
///
/// A partition splits the tiles into groups, and its value is the sum of the groups' distances. The estimate
/// is the largest value of `PARTITIONS` partitions.
///
/// ```
/// use tilebench::{Incremental, NamedGoal, PatternDatabases, Size};
///
/// let (goal, board) = (NamedGoal::BlankLast.board(Size::EIGHT), "8672543X1".parse()?);
/// let rows: &[&[u8]] = &[&[1, 2, 3], &[4, 5, 6], &[7, 8]];
/// let columns: &[&[u8]] = &[&[1, 4, 7], &[2, 5, 8], &[3, 6]];
/// let one = PatternDatabases::new(goal, rows)?;
/// let both = PatternDatabases::largest_of(goal, [rows, columns])?;
/// assert!(both.value(&mut both.begin(board)) >= one.value(&mut one.begin(board)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PatternDatabases<const PARTITIONS: usize = 1, const GROUPS: usize = MOST_GROUPS>(
    [Partition<GROUPS>; PARTITIONS],
);

impl PatternDatabases {
    /// Builds a table for each group of tiles.
    ///
    /// # Errors
    /// Unless every tile is in exactly one of at most eight groups of at most eight, or if memory is short.
    pub fn new(goal: Board, groups: &[&[u8]]) -> Result<Self> {
        Self::largest_of(goal, [groups])
    }
}

impl<const PARTITIONS: usize> PatternDatabases<PARTITIONS> {
    /// The same for several partitions. Groups that are mirror images of each other share a table.
    ///
    /// # Errors
    /// As [`new`](PatternDatabases::new), for any of the partitions.
    pub fn largest_of(goal: Board, partitions: [&[&[u8]]; PARTITIONS]) -> Result<Self> {
        const { assert!(PARTITIONS > 0, "there must be a partition") };
        for groups in partitions {
            check_partition(goal, groups)?;
        }
        let homes = goal.homes();
        let homes_of = |group: &&[u8]| group.iter().map(|&tile| 1 << homes[usize::from(tile)]).sum();
        let partitions = partitions.map(|groups| groups.iter().map(homes_of).collect());
        Self::of(goal, &partitions, &mut TableStore::default(), &Silent)
    }
}

fn check_partition(goal: Board, groups: &[&[u8]]) -> Result<()> {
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
    Ok(())
}

impl<const PARTITIONS: usize, const GROUPS: usize> PatternDatabases<PARTITIONS, GROUPS> {
    /// Each partition is given by the homes of its groups.
    pub(crate) fn of(
        goal: Board,
        partitions: &[Vec<Cells>; PARTITIONS],
        store: &mut TableStore,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut built = Vec::new();
        for groups in partitions {
            built.push(Partition::new(goal, groups, |pattern| store.table(pattern, progress))?);
        }
        Ok(Self(built.try_into().unwrap_or_else(|_| unreachable!("each has been built"))))
    }
}

impl<const PARTITIONS: usize, const GROUPS: usize> Incremental for PatternDatabases<PARTITIONS, GROUPS> {
    type State = [Lookup<GROUPS>; PARTITIONS];
    const IS_CONSISTENT: bool = true;
    const MOST_CELLS: usize = MAX_CELLS;
    const PARTS: usize = PARTITIONS;

    fn begin(&self, board: Board) -> Self::State {
        self.0.each_ref().map(|partition| partition.begin(board))
    }

    #[inline(always)]
    fn advance(&self, before: &Self::State, slide: Slide) -> Self::State {
        let mut after = *before;
        for part in 0..PARTITIONS {
            self.advance_part(part, &mut after, before, slide);
        }
        after
    }

    #[inline(always)]
    fn value(&self, lookups: &mut Self::State) -> u8 {
        let mut most = 0;
        for (partition, lookup) in self.0.iter().zip(lookups) {
            most = most.max(partition.sum(lookup));
        }
        most
    }

    #[inline(always)]
    fn advance_part(&self, part: usize, after: &mut Self::State, before: &Self::State, slide: Slide) {
        after[part] = self.0[part].advance(&before[part], slide);
    }

    #[inline(always)]
    fn value_of_part(&self, part: usize, lookups: &mut Self::State) -> u8 {
        self.0[part].sum(&mut lookups[part])
    }
}
