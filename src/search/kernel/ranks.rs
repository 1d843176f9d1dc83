//! Cantor ranks of packed boards, by two look-ups.
//!
//! The digits of the front half follow from the front half alone, and those of the back half from the order
//! within the back half. In 2 0 3 1, the front `2 0` gives 2·3! + 0·2! = 12, and the back `3 1` is in the order `1 0`,
//! which gives 1. So the rank is 13.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::puzzle::{factorial, prefix_rank};

#[derive(Clone)]
pub struct RankTable {
    front: Arc<[u32]>,
    back: Arc<[u8]>,
    front_bits: usize,
}

impl RankTable {
    pub const MAX_CELLS: usize = 10;

    pub fn new(cells: usize) -> Self {
        assert!(cells <= Self::MAX_CELLS);
        let (front_cells, back_cells) = (cells / 2, cells.div_ceil(2));
        let place = |tiles: &[u8]| tiles.iter().rev().fold(0, |word, &tile| word << 4 | usize::from(tile));
        let mut front = vec![0; 1 << (4 * front_cells)];
        for_each_arrangement(&mut Vec::new(), front_cells, cells, &mut |tiles| {
            front[place(tiles)] = (prefix_rank(tiles, cells) * factorial(back_cells)) as u32;
        });
        let mut back = vec![0; 1 << (4 * back_cells)];
        for_each_arrangement(&mut Vec::new(), back_cells, cells, &mut |tiles| {
            let order: SmallVec<[_; 8]> =
                tiles.iter().map(|tile| tiles.iter().filter(|&other| other < tile).count() as u8).collect();
            back[place(tiles)] = prefix_rank(&order, back_cells) as u8;
        });
        Self { front: front.into(), back: back.into(), front_bits: 4 * front_cells }
    }

    #[inline]
    pub fn rank(&self, tiles: u64) -> usize {
        self.front[tiles as usize & (self.front.len() - 1)] as usize
            + usize::from(self.back[(tiles >> self.front_bits) as usize])
    }
}

/// Visits every way to go on from `tiles` to `length` different numbers below `numbers`.
fn for_each_arrangement(tiles: &mut Vec<u8>, length: usize, numbers: usize, visit: &mut impl FnMut(&[u8])) {
    if tiles.len() == length {
        return visit(tiles);
    }
    for number in 0..numbers as u8 {
        if !tiles.contains(&number) {
            tiles.push(number);
            for_each_arrangement(tiles, length, numbers, visit);
            tiles.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Board, Size};
    use crate::search::kernel::word::Word;

    #[test]
    fn the_tables_agree_with_the_definition() {
        for size in Size::all().filter(|size| size.cells() <= RankTable::MAX_CELLS) {
            let table = RankTable::new(size.cells());
            for rank in (0..factorial(size.cells())).step_by(if size.cells() > 8 { 101 } else { 1 }) {
                let board = Board::unrank(size, rank).unwrap();
                assert_eq!((board.rank(), table.rank(u64::of(board)) as u64), (rank, rank));
            }
        }
    }
}
