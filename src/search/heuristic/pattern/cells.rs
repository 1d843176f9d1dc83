//! Sets of cells, and the symmetries of a board.

#![expect(missing_docs, reason = "it is public only through `internals`")]

use crate::puzzle::Size;

/// A set of cells, one bit each.
pub type Cells = u32;

/// The cells of a set, in ascending order: `0b10110` has 1, 2 and 4.
#[inline]
pub fn members(cells: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut left = cells.into();
    std::iter::from_fn(move || {
        let lowest = (left != 0).then(|| left.trailing_zeros() as usize);
        left &= left.wrapping_sub(1);
        lowest
    })
}

/// Which cells of a size are next to which.
#[derive(Clone, Copy)]
pub struct Adjacency {
    pub size: Size,
    pub all: Cells,
    first_column: Cells,
    /// As on a chessboard.
    black: Cells,
}

impl Adjacency {
    pub fn new(size: Size) -> Self {
        let those = |test: &dyn Fn(usize) -> bool| {
            (0..size.cells()).map(|cell| Cells::from(test(cell)) << cell).sum()
        };
        let (first_column, black) =
            (those(&|cell| size.column(cell) == 0), those(&|cell| size.distance(0, cell) % 2 == 1));
        Self { size, all: those(&|_| true), first_column, black }
    }

    /// The cells that are next to any of these.
    ///
    /// A shift by one goes sideways, and a shift by a row up or down. On 3x3, cell 3 gives 4, 0 and 6. It does not
    /// give 2, since the mask stops the first column from going left.
    #[inline]
    pub fn around(self, cells: Cells) -> Cells {
        let sideways = cells << 1 & !self.first_column | (cells & !self.first_column) >> 1;
        (sideways | cells << self.size.columns() | cells >> self.size.columns()) & self.all
    }

    /// The cells that a blank can reach without entering an occupied one.
    #[inline]
    pub fn region(self, occupied: Cells, blank: usize) -> Cells {
        let mut reached = 1 << blank;
        while let more @ 1.. = self.around(reached) & !occupied & !reached {
            reached |= more;
        }
        reached
    }

    /// The regions that some occupied cells leave.
    pub fn regions(self, occupied: Cells) -> impl Iterator<Item = Cells> {
        let mut free = self.all & !occupied;
        std::iter::from_fn(move || {
            let region = self.region(occupied, members(free).next()?);
            free ^= region;
            Some(region)
        })
    }

    /// The moves into a region: from an occupied cell, to one of its own.
    #[inline]
    pub fn moves(self, occupied: Cells, region: Cells) -> impl Iterator<Item = (usize, usize)> {
        members(self.around(region) & occupied)
            .flat_map(move |from| members(self.around(1 << from) & region).map(move |to| (from, to)))
    }

    /// 0 or 1. Every move of a tile changes it.
    #[inline]
    pub fn colour(self, occupied: Cells) -> u8 {
        (occupied & self.black).count_ones() as u8 % 2
    }
}

/// A symmetry of the board. Its image is never wider than tall, so that a move jumps over few tiles in reading order.
#[derive(Clone, Copy)]
pub struct Mirror {
    size: Size,
    transpose: bool,
    flip_rows: bool,
    flip_columns: bool,
}

impl Mirror {
    pub fn all(size: Size) -> impl Iterator<Item = Self> {
        let mirror = move |bits: u8| Self {
            size,
            transpose: bits & 4 != 0,
            flip_rows: bits & 2 != 0,
            flip_columns: bits & 1 != 0,
        };
        (0..8).map(mirror).filter(|mirror| mirror.image_size().rows() >= mirror.image_size().columns())
    }

    pub fn image_size(self) -> Size {
        if self.transpose { self.size.transposed() } else { self.size }
    }

    pub fn image(self, cell: usize) -> usize {
        let flip = |flipped, place, places: usize| if flipped { places - 1 - place } else { place };
        let row = flip(self.flip_rows, self.size.row(cell), self.size.rows());
        let column = flip(self.flip_columns, self.size.column(cell), self.size.columns());
        if self.transpose { column * self.size.rows() + row } else { row * self.size.columns() + column }
    }

    pub fn images(self, cells: Cells) -> Cells {
        members(cells).map(|cell| 1 << self.image(cell)).sum()
    }
}
