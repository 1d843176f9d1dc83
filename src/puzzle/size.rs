use std::fmt;
use std::str::FromStr;

use super::Move;

/// The most cells that a board can have.
pub const MAX_CELLS: usize = 25;
/// Every rectangle of up to this many cells is a size. The large sizes are 4x5, 5x4 and 5x5.
pub const SMALL_CELLS: usize = 16;

pub const TOO_LARGE: &str = "larger than the limit of 16 cells, and is not 4x5, 5x4 or 5x5";

/// The shape of a board, written `ROWSxCOLUMNS`. Cells are numbered row by row from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    pub(super) rows: u8,
    pub(super) columns: u8,
}

/// Why there is no such [`Size`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// The text is not `ROWSxCOLUMNS`.
    #[error("`{0}` is not a size: write ROWSxCOLUMNS, as in 3x3")]
    Syntax(String),
    /// Fewer than two rows or columns.
    #[error("a board needs at least 2 rows and 2 columns")]
    TooSmall,
    /// More than 16 cells, and none of 4x5, 5x4 and 5x5.
    #[error("the board is {TOO_LARGE}")]
    TooLarge,
}

impl Size {
    /// The 8-puzzle, 3x3.
    pub const EIGHT: Self = Self { rows: 3, columns: 3 };
    /// The 15-puzzle, 4x4.
    pub const FIFTEEN: Self = Self { rows: 4, columns: 4 };
    /// The 24-puzzle, 5x5.
    pub const TWENTY_FOUR: Self = Self { rows: 5, columns: 5 };

    /// The size with these sides.
    ///
    /// # Errors
    /// If a side is shorter than 2, or there are more than 16 cells and the size is not 4x5, 5x4 or 5x5.
    pub fn new(rows: usize, columns: usize) -> Result<Self, SizeError> {
        if rows.saturating_mul(columns) > SMALL_CELLS && rows.max(columns) > 5 {
            Err(SizeError::TooLarge)
        } else if rows < 2 || columns < 2 {
            Err(SizeError::TooSmall)
        } else {
            Ok(Self { rows: rows as u8, columns: columns as u8 })
        }
    }

    /// Every size that there is.
    pub fn all() -> impl Iterator<Item = Self> {
        let sides = || 2..=SMALL_CELLS / 2;
        sides().flat_map(move |rows| sides().filter_map(move |columns| Self::new(rows, columns).ok()))
    }

    /// The number of rows.
    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    /// The number of columns.
    pub const fn columns(self) -> usize {
        self.columns as usize
    }

    /// The number of cells, the blank's included.
    pub const fn cells(self) -> usize {
        self.rows() * self.columns()
    }

    /// Whether it has more than 16 cells.
    #[inline(always)]
    pub(crate) const fn is_large(self) -> bool {
        self.cells() > SMALL_CELLS
    }

    /// The row that a cell is in.
    pub const fn row(self, cell: usize) -> usize {
        cell / self.columns()
    }

    /// The column that a cell is in.
    pub const fn column(self, cell: usize) -> usize {
        cell % self.columns()
    }

    /// The number of moves between two cells.
    pub const fn distance(self, a: usize, b: usize) -> usize {
        self.row(a).abs_diff(self.row(b)) + self.column(a).abs_diff(self.column(b))
    }

    /// The cell next to `cell` in a direction, unless that is off the board.
    #[inline]
    pub const fn neighbour(self, cell: usize, direction: Move) -> Option<usize> {
        match direction {
            Move::Down if cell + self.columns() < self.cells() => Some(cell + self.columns()),
            Move::Left if self.column(cell) > 0 => Some(cell - 1),
            Move::Right if self.column(cell) + 1 < self.columns() => Some(cell + 1),
            Move::Up if cell >= self.columns() => Some(cell - self.columns()),
            _ => None,
        }
    }

    pub(crate) const fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows }
    }

    /// The size as it is written; no side has two digits.
    pub(crate) const fn spelling(self) -> [u8; 3] {
        [b'0' + self.rows, b'x', b'0' + self.columns]
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.spelling()))
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let sides = text.split_once(['x', 'X', '×']);
        match sides.map(|(rows, columns)| (rows.trim().parse(), columns.trim().parse())) {
            Some((Ok(rows), Ok(columns))) => Self::new(rows, columns),
            _ => Err(SizeError::Syntax(text.to_owned())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_run_from_2x2_to_5x5() {
        let all: Vec<_> = Size::all().map(|size| size.to_string()).collect();
        let expected =
            "2x2 2x3 2x4 2x5 2x6 2x7 2x8 3x2 3x3 3x4 3x5 4x2 4x3 4x4 4x5 5x2 5x3 5x4 5x5 6x2 7x2 8x2";
        assert_eq!(all.join(" "), expected);
        assert_eq!("1x9".parse::<Size>(), Err(SizeError::TooSmall));
        assert_eq!("9x1".parse::<Size>(), Err(SizeError::TooSmall));
        assert_eq!("3x6".parse::<Size>(), Err(SizeError::TooLarge));
        assert_eq!("9".parse::<Size>(), Err(SizeError::Syntax("9".into())));
    }

    #[test]
    fn rows_come_first() {
        let size: Size = "2 X 5".parse().unwrap();
        assert_eq!((size.rows(), size.columns(), size.distance(0, 9)), (2, 5, 5));
        assert_eq!(Move::ALL.map(|direction| size.neighbour(4, direction)), [Some(9), Some(3), None, None]);
        assert_eq!(Move::ALL.map(|direction| size.neighbour(5, direction)), [None, None, Some(6), Some(0)]);
    }
}
