//! Which goals tables are built for.
//!
//! Renaming the tiles turns any goal into a canonical one, which has its tiles in reading order. So a size has
//! only one goal that needs tables for each cell of the blank.

use anyhow::Result;

use crate::puzzle::{Board, MAX_CELLS, Size};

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
