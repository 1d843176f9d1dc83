//! Every solvable case of a small size, shallowest first.

use std::ops::Range;

use rayon::prelude::*;

use crate::puzzle::{Board, Instance, Size};
use crate::search::Census;

pub struct Cases {
    censuses: Vec<Census>,
    /// The number of each depth's first case, and last the number of all cases.
    firsts: Vec<usize>,
}

impl Cases {
    /// The cases of one goal, or else of every canonical goal.
    pub fn new(size: Size, goal: Option<Board>) -> Self {
        let goals = goal.map_or_else(|| Board::canonical_goals(size).collect(), |goal| vec![goal]);
        let censuses: Vec<_> = goals.into_par_iter().map(Census::new).collect();
        let mut firsts = vec![0];
        for depth in 0..=censuses.iter().map(Census::deepest).max().unwrap_or(0) {
            firsts.push(firsts[depth] + censuses.iter().map(|census| census.count(depth)).sum::<usize>());
        }
        Self { censuses, firsts }
    }

    pub fn censuses(&self) -> &[Census] {
        &self.censuses
    }

    pub fn count(&self) -> usize {
        self.firsts[self.deepest() + 1]
    }

    pub fn deepest(&self) -> usize {
        self.firsts.len() - 2
    }

    /// The numbers of the cases at a depth.
    pub fn at(&self, depth: usize) -> Range<usize> {
        self.firsts[depth]..self.firsts[depth + 1]
    }

    pub fn depth(&self, number: usize) -> usize {
        self.firsts.partition_point(|&first| first <= number) - 1
    }

    pub fn get(&self, number: usize) -> Instance {
        let depth = self.depth(number);
        let mut index = number - self.firsts[depth];
        for census in &self.censuses {
            match index.checked_sub(census.count(depth)) {
                Some(later) => index = later,
                None => return census.instance(depth, index),
            }
        }
        unreachable!("the censuses hold as many cases as were counted")
    }
}
