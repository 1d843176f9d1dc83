//! How tiles are split into groups, and the mirror images in which a board is looked up.

use super::layout::Cells;
use crate::puzzle::{Board, Size};

/// A symmetry of the board. Its image is never wider than tall, so a move passes at most three tiles.
#[derive(Clone, Copy)]
pub struct Mirror {
    size: Size,
    transpose: bool,
    flip_rows: bool,
    flip_columns: bool,
}

impl Mirror {
    pub fn image_size(self) -> Size {
        if self.transpose { self.size.transposed() } else { self.size }
    }

    pub fn image(self, cell: usize) -> usize {
        let flip = |flipped, place, places: usize| if flipped { places - 1 - place } else { place };
        let row = flip(self.flip_rows, self.size.row(cell), self.size.rows());
        let column = flip(self.flip_columns, self.size.column(cell), self.size.columns());
        if self.transpose { column * self.size.rows() + row } else { row * self.size.columns() + column }
    }
}

/// The mirror that brings the goal's blank closest to the top left, and a second that groups tiles otherwise.
pub fn mirrors(goal: Board) -> [Mirror; 2] {
    let (size, blank) = (goal.size(), goal.blank());
    let first = Mirror {
        size,
        transpose: size.columns() > size.rows(),
        flip_rows: 2 * size.row(blank) >= size.rows(),
        flip_columns: 2 * size.column(blank) >= size.columns(),
    };
    if size.rows() == size.columns() {
        [first, Mirror { transpose: true, ..first }]
    } else {
        [first, Mirror { flip_rows: !first.flip_rows, flip_columns: !first.flip_columns, ..first }]
    }
}

/// An order of the image's cells, and the lengths of the stretches that it is cut into.
pub struct Partition {
    cells: Vec<usize>,
    group_sizes: &'static [usize],
}

impl Partition {
    pub fn small(size: Size) -> Self {
        let group_sizes: &[usize] = match size.cells() {
            4 => &[1, 2],
            6 => &[2, 3],
            8 => &[3, 4],
            9 => &[3, 5],
            10 => &[4, 5],
            12 => &[5, 6],
            14 => &[6, 7],
            15 => &[2, 6, 6],
            _ => &[3, 6, 6],
        };
        let cells = if size == Size::FIFTEEN {
            // The top row, then two blocks of 3x2: compact groups hold more of the tiles that hinder each other.
            vec![1, 2, 3, 0, 4, 5, 8, 9, 12, 13, 6, 7, 10, 11, 14, 15]
        } else {
            (0..size.cells()).collect()
        };
        Self { cells, group_sizes }
    }

    /// The two halves of a 4x4 board. The blank is always in the upper, so all goals share the lower's table.
    pub fn large() -> Self {
        Self { cells: (0..Size::FIFTEEN.cells()).collect(), group_sizes: &[7, 8] }
    }

    /// The homes of each group, around a blank in this cell.
    pub fn groups(&self, blank: usize) -> Vec<Cells> {
        let mut cells = self.cells.iter().filter(|&&cell| cell != blank);
        self.group_sizes
            .iter()
            .map(|&tiles| cells.by_ref().take(tiles).map(|cell| 1 << cell).sum::<Cells>())
            .collect()
    }
}
