//! The sum of the tiles' straight-line distances from home, rounded up.
//!
//! A move changes one distance by at most 1, and so the rounded sum too: it is consistent.

use super::slide::Slide;
use super::traits::Incremental;
use crate::puzzle::{Board, MAX_CELLS};

/// Distances are whole numbers of such small parts that sums are exact and a carried one never drifts.
const ONE: u64 = 1 << 40;

/// By tile, then cell.
pub struct Euclid([[u64; MAX_CELLS]; MAX_CELLS]);

impl Euclid {
    pub fn new(goal: Board) -> Self {
        let (size, homes) = (goal.size(), goal.homes());
        let distance = |tile: usize, cell: usize| {
            let apart = [
                size.row(cell).abs_diff(size.row(homes[tile])),
                size.column(cell).abs_diff(size.column(homes[tile])),
            ];
            let squared: u128 = apart.iter().map(|&cells| (cells as u128 * u128::from(ONE)).pow(2)).sum();
            if tile == 0 { 0 } else { squared.isqrt() as u64 }
        };
        Self(std::array::from_fn(|tile| std::array::from_fn(|cell| distance(tile, cell))))
    }
}

impl Incremental for Euclid {
    type State = u64;
    const IS_CONSISTENT: bool = true;
    const MOST_CELLS: usize = MAX_CELLS;

    fn begin(&self, board: Board) -> u64 {
        board.tiles().enumerate().map(|(cell, tile)| self.0[usize::from(tile)][cell]).sum()
    }

    #[inline(always)]
    fn advance(&self, before: &u64, slide: Slide) -> u64 {
        let distances = &self.0[usize::from(slide.tile())];
        before + distances[slide.to()] - distances[slide.from()]
    }

    #[inline(always)]
    fn value(&self, sum: &mut u64) -> u8 {
        sum.div_ceil(ONE) as u8
    }
}
