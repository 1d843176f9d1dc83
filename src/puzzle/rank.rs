//! Cantor ranks: a board's place among all boards of its size, in dictionary order.

use super::{Board, MAX_CELLS, Size};

const MOST_RANKED_CELLS: usize = 20;

pub const fn factorial(n: usize) -> u64 {
    if n == 0 { 1 } else { n as u64 * factorial(n - 1) }
}

impl Board {
    /// The board's Cantor rank: from 0, for the blank first and the tiles in order, to `cells! - 1`.
    ///
    /// # Panics
    /// On 5x5, which has more boards than a `u64` can number.
    pub fn rank(self) -> u64 {
        let cells = self.size().cells();
        assert!(cells <= MOST_RANKED_CELLS, "a {} board has no rank", self.size());
        prefix_rank(&self.padded()[..cells], cells)
    }

    /// The board with a Cantor rank, if the rank is below `cells!` and the size is not 5x5.
    pub fn unrank(size: Size, rank: u64) -> Option<Self> {
        let cells = size.cells();
        if cells > MOST_RANKED_CELLS || rank >= factorial(cells) {
            return None;
        }
        let tiles = unrank(rank, cells);
        Some(Self::from_fn(size, |cell| tiles[cell]))
    }
}

/// The order of `0..numbers` that has a rank, and then zeros.
fn unrank(mut rank: u64, numbers: usize) -> [u8; MAX_CELLS] {
    let mut order = [0; MAX_CELLS];
    for cell in (0..numbers).rev() {
        let choices = (numbers - cell) as u64;
        let digit = (rank % choices) as u8;
        order[cell + 1..numbers].iter_mut().for_each(|later| *later += u8::from(*later >= digit));
        (order[cell], rank) = (digit, rank / choices);
    }
    order
}

/// The rank of `prefix` among all ways to fill as many cells from `0..numbers`.
///
/// Each cell is a digit: the number of smaller tiles that are still unused.
pub fn prefix_rank(prefix: &[u8], numbers: usize) -> u64 {
    let mut unused = u32::MAX;
    prefix.iter().enumerate().fold(0, |rank, (cell, &tile)| {
        unused ^= 1 << tile;
        rank * (numbers - cell) as u64 + u64::from((unused & ((1 << tile) - 1)).count_ones())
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
}
