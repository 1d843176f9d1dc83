//! What algorithms need before their first solve.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::{Prepared, Table};
use crate::progress::{Progress, Silent};
use crate::puzzle::{Board, MAX_CELLS, Size};
use crate::sync::lock;

/// Some of the canonical goals of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Goals {
    size: Size,
    /// A bit for each cell that a goal has its blank in.
    blanks: u32,
}

impl Goals {
    pub fn all(size: Size) -> Self {
        Self { size, blanks: u32::MAX }
    }

    /// The canonical goal that stands for `goal`.
    pub fn of(goal: Board) -> Self {
        Self { size: goal.size(), blanks: 1 << goal.blank() }
    }

    /// The goals that stand for these, with an entry for each size.
    pub fn by_size(goals: impl IntoIterator<Item = Board>) -> Vec<Self> {
        let mut list = Vec::new();
        for goal in goals {
            Self::note(&mut list, goal);
        }
        list
    }

    /// Adds `goal` to the entry of its size in a list, and returns whether that changed the list.
    #[inline]
    pub fn note(list: &mut Vec<Self>, goal: Board) -> bool {
        let Some(goals) = list.iter_mut().find(|goals| goals.size == goal.size()) else {
            list.push(Self::of(goal));
            return true;
        };
        let is_new = !goals.contains(goal);
        goals.blanks |= Self::of(goal).blanks;
        is_new
    }

    pub fn size(self) -> Size {
        self.size
    }

    #[inline]
    pub fn contains(self, goal: Board) -> bool {
        goal.size() == self.size && self.blanks >> goal.blank() & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Board> {
        Board::canonical_goals(self.size).filter(move |&goal| self.contains(goal))
    }
}

/// Something for each of some [`Goals`].
pub struct PerGoal<T>([Option<Box<T>>; MAX_CELLS]);

impl<T> PerGoal<T> {
    pub fn new(goals: Goals, mut make: impl FnMut(Board) -> Result<T>) -> Result<Self> {
        let mut values = [const { None }; MAX_CELLS];
        for goal in goals.iter() {
            values[goal.blank()] = Some(Box::new(make(goal)?));
        }
        Ok(Self(values))
    }

    #[inline]
    pub fn get(&self, goal: Board) -> &T {
        self.0[goal.blank()]
            .as_deref()
            .expect("the solver was prepared for a goal with its blank in this cell")
    }
}

/// Where tables come from, and who hears about their progress.
pub struct Setup {
    /// The folder of the large tables; without one, the user's cache folder.
    pub cache: Option<PathBuf>,
    pub progress: Arc<dyn Progress>,
    /// The checker and the `table` algorithm share these.
    tables: Mutex<HashMap<Goals, Arc<Table>>>,
    /// A job may need the reference solver in several places, and its tables can be large.
    references: Mutex<HashMap<Goals, Prepared>>,
}

impl Setup {
    pub fn new(cache: Option<PathBuf>, progress: Arc<dyn Progress>) -> Self {
        Self { cache, progress, tables: Mutex::default(), references: Mutex::default() }
    }

    pub(super) fn reference(
        &self,
        goals: Goals,
        prepare: impl FnOnce() -> Result<Prepared>,
    ) -> Result<Prepared> {
        let known = lock(&self.references).get(&goals).cloned();
        let prepared = known.map_or_else(prepare, Ok)?;
        Ok(lock(&self.references).entry(goals).or_insert(prepared).clone())
    }

    pub fn table(&self, goals: Goals) -> Arc<Table> {
        lock(&self.tables).entry(goals).or_insert_with(|| Arc::new(Table::new(goals))).clone()
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self::new(
            std::env::var_os(super::heuristic::pattern::CACHE_VARIABLE).map(PathBuf::from),
            Arc::new(Silent),
        )
    }
}
