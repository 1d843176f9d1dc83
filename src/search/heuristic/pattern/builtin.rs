//! `pdb` and `pdb-large`: the databases of the partitions that tilebench has chosen.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::cache::Cache;
use super::cells::Cells;
use super::databases::{MOST_GROUPS, PatternDatabases};
use super::drawings::Drawings;
use super::store::TableStore;
use super::table::Pattern;
use crate::progress::Progress;
use crate::puzzle::{Board, Size};
use crate::search::goals::{Goals, PerGoal};

/// Most partitions have no more groups than this.
const FEW_GROUPS: usize = 4;

/// Two partitions for each goal. With few groups a search's state is smaller, and so quicker to copy.
#[derive(Clone)]
pub enum TwoPartitions {
    FewGroups(Arc<PerGoal<PatternDatabases<2, FEW_GROUPS>>>),
    ManyGroups(Arc<PerGoal<PatternDatabases<2, MOST_GROUPS>>>),
}

impl TwoPartitions {
    /// The ones that are built on the spot.
    pub fn small(goals: Goals, progress: &dyn Progress) -> Result<Self> {
        Self::new(goals, |goal| Drawings::SMALL.partitions(goal), &mut TableStore::default(), progress)
    }

    /// The ones that are kept on disk.
    pub fn large(goals: Goals, cache: Cache, progress: &dyn Progress) -> Result<Self> {
        Self::new(
            goals,
            |goal| Drawings::LARGE.partitions(goal),
            &mut TableStore::with_cache(cache),
            progress,
        )
    }

    pub fn new(
        goals: Goals,
        partitions: impl Fn(Board) -> Option<[Vec<Cells>; 2]>,
        store: &mut TableStore,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let of = |goal| partitions(goal).context("there are no groups for this size");
        if goals.iter().filter_map(&partitions).flatten().all(|groups| groups.len() <= FEW_GROUPS) {
            let databases =
                PerGoal::new(goals, |goal| PatternDatabases::of(goal, &of(goal)?, store, progress))?;
            Ok(Self::FewGroups(Arc::new(databases)))
        } else {
            let databases =
                PerGoal::new(goals, |goal| PatternDatabases::of(goal, &of(goal)?, store, progress))?;
            Ok(Self::ManyGroups(Arc::new(databases)))
        }
    }
}

pub fn has_large_tables(size: Size) -> bool {
    Drawings::LARGE.partitions(Board::canonical_goal(size, 0)).is_some()
}

/// The large tables that some goals need and a cache lacks.
pub struct MissingTables(HashSet<Pattern>);

impl MissingTables {
    /// Nothing if the size has no large tables.
    pub fn new(goals: Goals, cache: &Cache) -> Option<Self> {
        let mut patterns = HashSet::new();
        for goal in goals.iter() {
            for homes in Drawings::LARGE.partitions(goal)?.concat() {
                let (pattern, _) = Pattern::canonical(goal.size(), homes, goal.blank());
                patterns.insert(pattern);
            }
        }
        patterns.retain(|&pattern| !cache.has(pattern));
        Some(Self(patterns))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&self) -> u64 {
        let mut store = TableStore::default();
        let layouts = self.0.iter().filter_map(|&pattern| store.layout(pattern).ok());
        layouts.map(|layout| layout.bytes() as u64).sum()
    }
}
