//! Cantor ranks: a board's place among all boards of its size, in dictionary order.

use super::{Board, Size, Tiles};

pub const fn factorial(n: usize) -> u64 {
    if n == 0 { 1 } else { n as u64 * factorial(n - 1) }
}

impl Board {
    /// The board's Cantor rank: from 0, for the blank first and the tiles in order, to `cells! - 1`.
    pub fn rank(self) -> u64 {
        let cells = self.size().cells();
        prefix_rank(self.packed(), cells, cells)
    }

    /// The board with a Cantor rank, if the rank is below `cells!`.
    pub fn unrank(size: Size, mut rank: u64) -> Option<Self> {
        let cells = size.cells();
        if rank >= factorial(cells) {
            return None;
        }
        let mut unused: Vec<u8> = (0..cells as u8).collect();
        let tiles = (0..cells).rev().map(|later_cells| {
            let digit = rank / factorial(later_cells);
            rank %= factorial(later_cells);
            unused.remove(digit as usize)
        });
        Some(Self::from_packed(size, Tiles::pack(tiles)))
    }
}

/// The rank of the first `prefix` cells among all ways to fill them from `0..cells`.
///
/// Each cell is a digit: the number of smaller tiles that are still unused.
fn prefix_rank(tiles: Tiles, prefix: usize, cells: usize) -> u64 {
    tiles.smaller_before(prefix).enumerate().fold(0, |rank, (cell, smaller)| {
        rank * (cells - cell) as u64 + u64::from(tiles.get(cell)) - smaller as u64
    })
}

/// Ranks permutations of up to ten numbers with two look-ups.
///
/// The digits of the front half follow from the front half alone, and those of the back half from
/// the order within the back half.
pub struct RankTable {
    front: Box<[u32]>,
    back: Box<[u8]>,
    front_bits: usize,
}

impl RankTable {
    pub const MAX_CELLS: usize = 10;

    pub fn new(cells: usize) -> Self {
        assert!(cells <= Self::MAX_CELLS);
        let (front_cells, back_cells) = (cells / 2, cells.div_ceil(2));
        let mut front = vec![0; 1 << (4 * front_cells)].into_boxed_slice();
        for tiles in arrangements(front_cells, cells) {
            front[tiles.0 as usize] = (prefix_rank(tiles, front_cells, cells) * factorial(back_cells)) as u32;
        }
        let mut back = vec![0; 1 << (4 * back_cells)].into_boxed_slice();
        for tiles in arrangements(back_cells, cells) {
            let smaller =
                |cell| (0..back_cells).filter(|&other| tiles.get(other) < tiles.get(cell)).count() as u8;
            let order = Tiles::pack((0..back_cells).map(smaller));
            back[tiles.0 as usize] = prefix_rank(order, back_cells, back_cells) as u8;
        }
        Self { front, back, front_bits: 4 * front_cells }
    }

    #[inline]
    pub fn rank(&self, tiles: Tiles) -> usize {
        let bits = tiles.0 as usize;
        self.front[bits & (self.front.len() - 1)] as usize
            + usize::from(self.back[(tiles.0 >> self.front_bits) as usize])
    }
}

/// Every way to fill `length` cells with different numbers below `numbers`.
fn arrangements(length: usize, numbers: usize) -> Vec<Tiles> {
    (0..length).fold(vec![Tiles(0)], |shorter, cell| {
        let extend = |tiles: Tiles| {
            let unused = move |&number: &u8| (0..cell).all(|earlier| tiles.get(earlier) != number);
            (0..numbers as u8)
                .filter(unused)
                .map(move |number| Tiles(tiles.0 | u64::from(number) << (4 * cell)))
        };
        shorter.into_iter().flat_map(extend).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_ranks() {
        let rank = |text: &str| text.parse::<Board>().unwrap().rank();
        assert_eq!(rank("012345678"), 0);
        assert_eq!(rank("123456780"), 46_233);
        assert_eq!(rank("876543210"), 362_879);
        assert_eq!(rank("15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0"), 20_922_789_887_999);
        assert_eq!(Board::unrank(Size::EIGHT, 362_880), None);
    }

    #[test]
    fn the_tables_agree_with_the_definition() {
        for size in Size::all().filter(|size| size.cells() <= RankTable::MAX_CELLS) {
            let table = RankTable::new(size.cells());
            for rank in (0..factorial(size.cells())).step_by(if size.cells() > 8 { 101 } else { 1 }) {
                let board = Board::unrank(size, rank).unwrap();
                assert_eq!((board.rank(), table.rank(board.packed()) as u64), (rank, rank));
            }
        }
    }
}
