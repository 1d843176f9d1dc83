//! Manhattan distance plus linear conflicts.
//!
//! Tiles in their home row cannot pass each other inside it. Those that stay must already be in
//! order, so all but a longest increasing run have to leave and come back, at two moves each. The same
//! holds for columns. Counting pairs in conflict instead would overestimate: one tile that leaves can
//! settle several pairs.

use super::{Heuristic, Manhattan, Slide, TILE_VALUES};
use crate::puzzle::{Board, MAX_CELLS};

/// Lines of up to this many cells are looked up in a table.
const SHORT: usize = 4;
/// A short line's key has a digit for each cell: 0, or 1 more than the place of its tile's home.
const BASE: usize = SHORT + 1;

/// [`Manhattan`] distance, plus two moves for each tile that has to leave its home row or column.
pub struct LinearConflicts {
    manhattan: Manhattan,
    lines: Vec<Line>,
    /// By tile: its home column, which horizontal moves cross, and its home row, which vertical ones do.
    home_lines: [[u8; 2]; MAX_CELLS],
    /// By key: the moves to add for a line. Only where every line is short.
    penalties: Option<[u8; BASE.pow(SHORT as u32)]>,
}

struct Line {
    cells: Vec<usize>,
    /// By tile: 1 more than the place of its home along this line, or 0 if its home is elsewhere.
    digits: [u8; MAX_CELLS],
    /// Where the bits of the first cells are, with their weights in the key; a weight is 0 beyond the line's end.
    key_cells: [(u8, u8); SHORT],
    /// By cell: its weight in the key, or 0 outside the line.
    weights: [u8; TILE_VALUES],
}

impl Line {
    fn new(goal: Board, cells: Vec<usize>) -> Self {
        let (mut digits, mut key_cells, mut weights) = ([0; MAX_CELLS], [(0, 0); SHORT], [0; TILE_VALUES]);
        for (place, &cell) in cells.iter().enumerate() {
            digits[usize::from(goal.tile(cell))] = place as u8 + 1;
            if place < SHORT {
                weights[cell] = BASE.pow(place as u32) as u8;
                key_cells[place] = (Slide::bits_of(cell, goal.size()), weights[cell]);
            }
        }
        digits[0] = 0;
        Self { cells, digits, key_cells, weights }
    }

    #[inline(always)]
    fn digit(&self, tile: u8) -> usize {
        self.digits[usize::from(tile)].into()
    }

    fn penalty(&self, board: Board) -> u8 {
        penalty(self.cells.iter().map(|&cell| self.digit(board.tile(cell))))
    }
}

/// Two moves for each tile that has to leave a line with these digits.
fn penalty(digits: impl Iterator<Item = usize>) -> u8 {
    // Patience sorting, with a bit for the top of each pile. A tile that covers a pile instead of
    // starting one does not lengthen the longest increasing run.
    let (mut tops, mut leavers) = (0u32, 0);
    for place in digits.map(|digit| 1u32 << digit >> 1) {
        let higher = tops & place.wrapping_neg();
        tops ^= higher & higher.wrapping_neg() | place;
        leavers += u8::from(higher != 0);
    }
    2 * leavers
}

impl Heuristic for LinearConflicts {
    const CONSISTENT: bool = true;
    const MAX_CELLS: usize = MAX_CELLS;

    fn new(goal: Board) -> Self {
        let size = goal.size();
        let cells = || 0..size.cells();
        let columns =
            (0..size.columns()).map(|column| cells().filter(|&cell| size.column(cell) == column).collect());
        let rows = (0..size.rows()).map(|row| cells().filter(|&cell| size.row(cell) == row).collect());
        let lines: Vec<_> = columns.chain(rows).map(|cells| Line::new(goal, cells)).collect();
        let home_lines =
            goal.homes().map(|home| [size.column(home) as u8, (size.columns() + size.row(home)) as u8]);
        let digits = |key: usize| (0..SHORT as u32).map(move |place| key / BASE.pow(place) % BASE);
        let all_short = lines.iter().all(|line| line.cells.len() <= SHORT);
        let penalties = all_short.then(|| std::array::from_fn(|key| penalty(digits(key))));
        Self { manhattan: Manhattan::new(goal), lines, home_lines, penalties }
    }

    fn estimate(&self, board: Board) -> u8 {
        self.manhattan.estimate(board) + self.lines.iter().map(|line| line.penalty(board)).sum::<u8>()
    }

    /// A move keeps the order along its own direction. Of the lines across it, only the tile's home counts.
    #[inline(always)]
    fn update(&self, before: u8, slide: Slide) -> u8 {
        let tile = usize::from(slide.tile());
        let line =
            &self.lines[usize::from(self.home_lines[tile][usize::from(slide.direction().is_vertical())])];
        let estimate = self.manhattan.update(before, slide);
        let Some(penalties) = &self.penalties else {
            let board = slide.board();
            return estimate + line.penalty(board) - line.penalty(board.swap(slide.from(), slide.to()));
        };
        let key: usize = line
            .key_cells
            .iter()
            .map(|&(bits, weight)| line.digit(slide.tile_at(bits)) * usize::from(weight))
            .sum();
        let share =
            |cell: usize| usize::from(line.digits[tile]) * usize::from(line.weights[cell % TILE_VALUES]);
        estimate + penalties[key] - penalties[key + share(slide.from()) - share(slide.to())]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reversed_row_loses_two_tiles_and_not_three_pairs() {
        let conflicts = LinearConflicts::new("12345678X".parse().unwrap());
        assert_eq!(conflicts.estimate("32145678X".parse().unwrap()), 4 + 2 * 2);
        assert_eq!(conflicts.estimate("23145678X".parse().unwrap()), 4 + 2);
        assert!(conflicts.estimate("381654X27".parse().unwrap()) <= 26);
    }
}
