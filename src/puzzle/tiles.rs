/// The tiles of a board without its size: four bits a cell, cell 0 lowest, 0 for the blank.
///
/// Searches hold millions of these, and know the size already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tiles(pub u64);

const ONE_IN_EACH_CELL: u64 = 0x1111_1111_1111_1111;

impl Tiles {
    #[inline]
    pub fn pack(tiles: impl IntoIterator<Item = u8>) -> Self {
        Self(tiles.into_iter().enumerate().fold(0, |bits, (cell, tile)| bits | u64::from(tile) << (4 * cell)))
    }

    #[inline]
    pub const fn get(self, cell: usize) -> u8 {
        (self.0 >> (4 * cell) & 15) as u8
    }

    /// The blank's cell.
    #[inline]
    pub const fn blank(self) -> usize {
        // Subtracting one from every cell borrows first at the lowest cell that holds zero.
        let borrows = self.0.wrapping_sub(ONE_IN_EACH_CELL) & !self.0 & (ONE_IN_EACH_CELL << 3);
        borrows.trailing_zeros() as usize / 4
    }

    #[inline]
    pub const fn swap(self, a: usize, b: usize) -> Self {
        let difference = (self.get(a) ^ self.get(b)) as u64;
        Self(self.0 ^ difference << (4 * a) ^ difference << (4 * b))
    }

    /// The order of the tiles alone: the blank's cell is cut out and the tiles count from 0.
    #[inline]
    pub const fn without_blank(self, cells: usize) -> Self {
        let before_blank = (1 << (4 * self.blank())) - 1;
        let closed_up = self.0 & before_blank | self.0 >> 4 & !before_blank;
        Self(closed_up - (ONE_IN_EACH_CELL >> (4 * (17 - cells))))
    }

    /// For each of the first `cells` cells, how many earlier cells hold a smaller number.
    #[inline]
    pub fn smaller_before(self, cells: usize) -> impl Iterator<Item = usize> {
        // Sixteen counters in one word: counter `n` is how many numbers so far are below `n`.
        let mut counters = Self(0);
        (0..cells).map(move |cell| {
            let number = usize::from(self.get(cell));
            let smaller = counters.get(number);
            counters.0 += ONE_IN_EACH_CELL << 4 << (4 * number);
            usize::from(smaller)
        })
    }
}
