use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use super::notation::{self, Style};
use super::{MAX_CELLS, Move, SMALL_CELLS, Size, SizeError};

/// An arrangement of the tiles `1..cells` and the blank, which is tile 0.
///
/// ```
/// use tilebench::{Board, Move};
///
/// let board: Board = "[[1, 2, 0], [4, 5, 3]]".parse()?;
/// assert_eq!(board.slide(Move::Down).unwrap().to_string(), "12345X");
/// assert_eq!(board.slide(Move::Up), None);
/// # Ok::<(), tilebench::BoardError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(16))]
pub struct Board([u8; 32]);

// The tiles come first, then zeros, and then these. As one array a board is copied in two moves that do not overlap.
const BLANK: usize = 29;
const SIDES: usize = 30;

/// Why some text or tiles are not a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum BoardError {
    #[error("there are no tiles")]
    Empty,
    #[error("`{0}` is not a tile: tiles are numbers, and the blank is 0, x, _, ., *, - or b")]
    NotATile(String),
    #[error("{} is repeated{}", name(*.tile), .missing.map(|tile| format!(" and {} is missing", name(tile))).unwrap_or_default())]
    Repeated { tile: u8, missing: Option<u8> },
    #[error("{} is missing", name(*.0))]
    Missing(u8),
    #[error(
        "the blank is missing: if a spreadsheet dropped a leading zero, put it back or write the blank as X"
    )]
    LeadingZeroDropped,
    #[error("there is no tile {tile} on a board of {cells} cells")]
    NoSuchTile { tile: u8, cells: usize },
    #[error("its rows differ in length")]
    Ragged,
    #[error("{0} cells make no rectangle of at least 2x2")]
    NoRectangle(usize),
    #[error("{0} cells make more than one shape: give the size, as in --size {1}")]
    AmbiguousSize(usize, Size),
    #[error("it has {cells} cells, but a {size} board has {}", size.cells())]
    WrongCellCount { cells: usize, size: Size },
    #[error("the sizes differ: {0} and {1}")]
    SizesDiffer(Size, Size),
    #[error(transparent)]
    Size(#[from] SizeError),
}

fn name(tile: u8) -> String {
    if tile == 0 { "the blank".to_owned() } else { format!("tile {tile}") }
}

impl Board {
    /// The board with these tiles, row by row.
    ///
    /// # Errors
    /// Unless `tiles` holds each of `0..size.cells()` once.
    pub fn new(size: Size, tiles: &[u8]) -> Result<Self, BoardError> {
        Self::check_tiles(tiles)?;
        if tiles.len() != size.cells() {
            return Err(BoardError::WrongCellCount { cells: tiles.len(), size });
        }
        Ok(Self::from_fn(size, |cell| tiles[cell]))
    }

    /// Checks that `tiles` holds each of `0..tiles.len()` once.
    pub(super) fn check_tiles(tiles: &[u8]) -> Result<(), BoardError> {
        let cells = tiles.len();
        if cells > MAX_CELLS {
            return Err(SizeError::TooLarge.into());
        }
        let present = tiles.iter().fold(0u32, |present, &tile| present | 1 << tile.min(31));
        let missing = present.trailing_ones() as usize;
        if missing == cells {
            return Ok(());
        }
        let repeated = (0..cells).find(|&cell| tiles[..cell].contains(&tiles[cell]));
        let largest = tiles.iter().copied().max().unwrap_or(0);
        Err(match repeated {
            Some(cell) => {
                // One tile too many on a whole board leaves nothing missing.
                let whole = missing + 1 == cells && matches!(missing, 4 | 9 | 16);
                BoardError::Repeated { tile: tiles[cell], missing: (!whole).then_some(missing as u8) }
            }
            None if usize::from(largest) == cells => BoardError::Missing(missing as u8),
            None => BoardError::NoSuchTile { tile: largest, cells },
        })
    }

    /// The board with `tile(cell)` in each cell. Those must make a board.
    #[inline(always)]
    pub(crate) fn from_fn(size: Size, mut tile: impl FnMut(usize) -> u8) -> Self {
        let (mut tiles, mut blank) = ([0; MAX_CELLS], 0);
        for (cell, place) in tiles.iter_mut().enumerate().take(size.cells()) {
            *place = tile(cell);
            blank = std::hint::select_unpredictable(*place == 0, cell, blank);
        }
        Self::from_parts(size, tiles, blank)
    }

    #[inline(always)]
    pub(crate) fn from_parts(size: Size, tiles: [u8; MAX_CELLS], blank: usize) -> Self {
        let mut bytes = [0; 32];
        bytes[..MAX_CELLS].copy_from_slice(&tiles);
        (bytes[BLANK], bytes[SIDES], bytes[SIDES + 1]) = (blank as u8, size.rows, size.columns);
        Self(bytes)
    }

    /// The tiles row by row, and then zeros.
    #[inline(always)]
    pub(crate) const fn padded(&self) -> &[u8; MAX_CELLS] {
        self.0.first_chunk().expect("the tiles come first")
    }

    /// The board's shape.
    #[inline]
    pub const fn size(self) -> Size {
        Size { rows: self.0[SIDES], columns: self.0[SIDES + 1] }
    }

    /// The tile in a cell; 0 for the blank.
    #[inline]
    pub const fn tile(self, cell: usize) -> u8 {
        self.padded()[cell]
    }

    /// The tiles, row by row.
    #[inline]
    pub fn tiles(self) -> impl Iterator<Item = u8> {
        (0..self.size().cells().min(MAX_CELLS)).map(move |cell| self.0[cell])
    }

    /// The cell of each tile, indexed by tile.
    ///
    /// # Panics
    /// Above 16 cells, where [`homes`](Self::homes) takes its place.
    #[inline]
    pub fn cells_by_tile(self) -> [usize; SMALL_CELLS] {
        assert!(!self.size().is_large(), "a {} board needs Board::homes", self.size());
        let homes = self.homes();
        std::array::from_fn(|tile| homes[tile])
    }

    /// The same as [`cells_by_tile`](Self::cells_by_tile), with room for the tiles of every size.
    #[inline]
    pub fn homes(self) -> [usize; MAX_CELLS] {
        let mut cells = [0; MAX_CELLS];
        for (cell, tile) in self.tiles().enumerate() {
            cells[usize::from(tile)] = cell;
        }
        cells
    }

    /// The blank's cell.
    #[inline]
    pub const fn blank(self) -> usize {
        self.0[BLANK] as usize
    }

    /// The board after a move, unless the blank would leave it.
    #[inline(always)]
    pub fn slide(self, direction: Move) -> Option<Self> {
        Some(self.with_blank_in(self.size().neighbour(self.blank(), direction)?))
    }

    /// The board with the blank and the tile in this cell exchanged.
    #[inline(always)]
    pub(crate) fn with_blank_in(self, cell: usize) -> Self {
        let (blank, tile) = (self.blank(), self.0[cell % 32]);
        self.xor(blank, tile).xor(cell, tile).xor(BLANK, (blank ^ cell) as u8)
    }

    /// Every legal move, smallest first, with the board that it leads to.
    #[inline]
    pub fn successors(self) -> impl Iterator<Item = (Move, Self)> {
        // The boards are made last: inside the filter, each would be copied several times.
        let onward = move |direction| Some((direction, self.size().neighbour(self.blank(), direction)?));
        Move::ALL
            .into_iter()
            .filter_map(onward)
            .map(move |(direction, cell)| (direction, self.with_blank_in(cell)))
    }

    /// The number of pairs of tiles that stand in the wrong order, read row by row. The blank is no tile.
    pub fn inversions(self) -> usize {
        self.larger_before().map(|larger| larger.count_ones() as usize).sum()
    }

    /// For each cell, a bit for each larger tile in an earlier cell. The blank has none.
    #[inline(always)]
    fn larger_before(&self) -> impl Iterator<Item = u32> {
        let mut seen = 0u32;
        self.0.iter().take(self.size().cells()).map(move |&tile| {
            // Tile 1 has the lowest bit, and the blank wraps round to one that is never set.
            let bit = u32::from(tile).wrapping_sub(1) % 32;
            let larger = seen >> bit;
            seen |= 1 << tile >> 1;
            larger
        })
    }

    /// What no move changes: two boards can reach each other exactly when this is equal.
    ///
    /// A vertical move carries a tile past `columns - 1` others. On an even width that flips the
    /// parity of the inversions, so the blank's row is added to flip it back.
    #[inline(always)]
    pub(crate) fn parity(self) -> usize {
        (self.larger_before().fold(0, |all, larger| all ^ larger).count_ones() as usize + self.blank_parity())
            % 2
    }

    /// The blank's share of the parity, which is all of it on a board whose tiles are in order.
    #[inline(always)]
    pub(crate) fn blank_parity(self) -> usize {
        if self.size().columns().is_multiple_of(2) { self.size().row(self.blank()) % 2 } else { 0 }
    }

    /// The board with two tiles exchanged, which no moves can bring about.
    pub(crate) fn with_other_parity(self) -> Self {
        if self.blank() < 2 { self.swap(2, 3) } else { self.swap(0, 1) }
    }

    #[inline]
    pub(crate) fn swap(self, a: usize, b: usize) -> Self {
        let (both, moves_blank) = (self.0[a] ^ self.0[b], (self.blank() == a) | (self.blank() == b));
        let blanks = std::hint::select_unpredictable(moves_blank, (a ^ b) as u8, 0);
        self.xor(a, both).xor(b, both).xor(BLANK, blanks)
    }

    /// Changes one byte by working on all at once. After a write of that byte alone, a copy of the board would stall.
    #[inline(always)]
    fn xor(self, place: usize, bits: u8) -> Self {
        const MASKS: [u8; 64] = {
            let mut masks = [0; 64];
            masks[32] = u8::MAX;
            masks
        };
        let mask = &MASKS[32 - place % 32..];
        Self(std::array::from_fn(|byte| self.0[byte] ^ mask[byte] & bits))
    }

    /// The tiles in reading order around a blank in this cell.
    #[inline(always)]
    pub(crate) fn canonical_goal(size: Size, blank: usize) -> Self {
        let (cells, gap) = (size.cells() as u8, blank as u8);
        let tile = |cell: u8| if cell == gap || cell >= cells { 0 } else { cell + u8::from(cell < gap) };
        Self::from_parts(size, std::array::from_fn(|cell| tile(cell as u8)), blank)
    }

    /// One goal for each cell that the blank can have.
    pub(crate) fn canonical_goals(size: Size) -> impl Iterator<Item = Self> {
        (0..size.cells()).map(move |blank| Self::canonical_goal(size, blank))
    }

    /// The board drawn on several lines.
    pub(crate) fn grid(self) -> Vec<String> {
        let width = if self.size().cells() > 10 { 2 } else { 1 };
        let draw = |tile| if tile == 0 { format!("{:>width$}", 'X') } else { format!("{tile:>width$}") };
        let cells: Vec<_> = self.tiles().map(draw).collect();
        cells.chunks(self.size().columns()).map(|row| row.join(" ")).collect()
    }
}

impl Hash for Board {
    /// One write, since solvers keep boards in hash sets.
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        if self.size().is_large() {
            state.write(&self.0[1..MAX_CELLS]);
        } else {
            let eight = |first: usize| u64::from_le_bytes(std::array::from_fn(|cell| self.0[first + cell]));
            state.write_u64(eight(0) | eight(8) << 4);
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&Style::standard(self.size()).spell(*self)))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({})", self.size())
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        notation::parse(text, None)
    }
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

    use super::*;

    fn board(text: &str) -> Board {
        text.parse().unwrap()
    }

    #[test]
    fn inversions_leave_out_the_blank() {
        assert_eq!(board("1X3245678").inversions(), 1);
        assert_eq!(board("8765X4321").inversions(), 28);
        assert_eq!(board("15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 X").inversions(), 105);
    }

    #[test]
    fn no_move_changes_parity_and_an_exchange_does() {
        for goal in Size::all().flat_map(Board::canonical_goals) {
            assert_eq!(goal.inversions(), 0);
            assert!(goal.successors().all(|(_, next)| next.parity() == goal.parity()), "{goal:?}");
            assert_ne!(goal.with_other_parity().parity(), goal.parity());
            assert_eq!(goal.with_other_parity().blank(), goal.blank());
        }
    }

    #[test]
    fn a_move_exchanges_two_cells_and_changes_the_hash() {
        let hash = |board| BuildHasherDefault::<DefaultHasher>::default().hash_one(board);
        for board in Size::all().flat_map(Board::canonical_goals) {
            for (direction, next) in board.successors() {
                let mut tiles: Vec<_> = board.tiles().collect();
                tiles.swap(board.blank(), board.size().neighbour(board.blank(), direction).unwrap());
                assert_eq!(
                    (Board::new(board.size(), &tiles), board.slide(direction)),
                    (Ok(next), Some(next))
                );
                assert_ne!(hash(board), hash(next));
            }
        }
    }

    #[test]
    fn canonical_goals_count_around_the_blank() {
        assert_eq!(Board::canonical_goal(Size::EIGHT, 4), board("1234X5678"));
        assert_eq!(Board::canonical_goal(Size::FIFTEEN, 15), board("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 X"));
    }

    #[test]
    fn a_grid_aligns_its_columns() {
        assert_eq!(board("12X/453").grid(), ["1 2 X", "4 5 3"]);
        assert_eq!(board("1 2 3 4 5 6/7 8 9 10 11 0").grid(), [" 1  2  3  4  5  6", " 7  8  9 10 11  X"]);
    }
}
