use std::fmt;

use smallvec::SmallVec;

use super::{Board, BoardError, MAX_CELLS, Path, Size};

/// A start and a goal of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    start: Board,
    goal: Board,
}

/// What a solver returns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// A path that keeps the solver's [`Promise`](crate::Promise).
    Path(Path),
    /// No moves lead from the start to the goal.
    Unsolvable,
}

impl Instance {
    /// Pairs two boards.
    ///
    /// # Errors
    /// If their sizes differ.
    #[inline]
    pub fn new(start: Board, goal: Board) -> Result<Self, BoardError> {
        if start.size() != goal.size() {
            return Err(BoardError::SizesDiffer(start.size(), goal.size()));
        }
        Ok(Self::towards(goal, start))
    }

    #[inline]
    pub(crate) const fn towards(goal: Board, start: Board) -> Self {
        Self { start, goal }
    }

    /// The board to start from.
    #[inline]
    pub const fn start(self) -> Board {
        self.start
    }

    /// The board to reach.
    #[inline]
    pub const fn goal(self) -> Board {
        self.goal
    }

    /// The size of both boards.
    #[inline]
    pub const fn size(self) -> Size {
        self.goal.size()
    }

    /// Bytes that identify the instance, the same on every machine and in every version.
    #[inline]
    pub(crate) fn to_bytes(self) -> SmallVec<[u8; 64]> {
        // The sides, and then each board: a byte for each tile, or up to 16 cells half a byte.
        let (mut bytes, board_len) = ([0; 64], if self.size().is_large() { MAX_CELLS } else { 8 });
        (bytes[0], bytes[1]) = (self.size().rows, self.size().columns);
        for (tiles, at) in [(self.start.padded(), 2), (self.goal.padded(), 2 + board_len)] {
            if self.size().is_large() {
                bytes[at..][..MAX_CELLS].copy_from_slice(tiles);
            } else {
                (0..8).for_each(|pair| bytes[at + pair] = tiles[2 * pair] | tiles[2 * pair + 1] << 4);
            }
        }
        SmallVec::from_buf_and_len(bytes, 2 + 2 * board_len)
    }

    /// Whether any path exists, by parity and without a search.
    #[inline]
    pub fn is_solvable(self) -> bool {
        self.start().parity() == self.goal().parity()
    }

    /// The same problem with the tiles renamed so that the goal has them in reading order.
    ///
    /// Paths name only the blank's moves, so the answer is the same.
    #[inline(always)]
    pub fn canonical(self) -> Self {
        self.renamed_towards(Board::canonical_goal(self.size(), self.goal.blank()))
    }

    /// The same problem with the tiles renamed to give `goal`, whose blank must be in the same cell.
    #[inline(always)]
    pub(crate) fn renamed_towards(self, goal: Board) -> Self {
        debug_assert_eq!(goal.blank(), self.goal.blank());
        // The remainders spare the checks of indices.
        let mut names = [0; 32];
        for (&old, &new) in self.goal.padded().iter().zip(goal.padded()).take(goal.size().cells()) {
            names[usize::from(old % 32)] = new;
        }
        let mut tiles = [0; MAX_CELLS];
        for (tile, &old) in tiles.iter_mut().zip(self.start.padded()).take(goal.size().cells()) {
            *tile = names[usize::from(old % 32)];
        }
        Self::towards(goal, Board::from_parts(goal.size(), tiles, self.start.blank()))
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", self.start(), self.goal())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn instance(start: &str, goal: &str) -> Instance {
        Instance::new(start.parse().unwrap(), goal.parse().unwrap()).unwrap()
    }

    #[test]
    fn renaming_orders_the_goal() {
        assert_eq!(instance("2831X4765", "1238X4765").canonical().to_string(), "2431X5678 -> 1234X5678");
    }

    #[test]
    fn the_blanks_row_counts_on_even_widths_only() {
        assert!(instance("1X/32", "12/3X").is_solvable());
        assert!(!instance("1X/23", "12/3X").is_solvable());
        assert!(instance("12X/453", "123/45X").is_solvable());
        assert!(!instance("1X3245678", "X12345678").is_solvable());
    }

    #[test]
    fn sizes_must_agree() {
        let error = Instance::new("123/45X".parse().unwrap(), "12/34/5X".parse().unwrap()).unwrap_err();
        assert_eq!(error.to_string(), "the sizes differ: 2x3 and 3x2");
    }
}
