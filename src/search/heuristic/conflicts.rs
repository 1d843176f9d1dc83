//! Manhattan distance plus linear conflicts.
//!
//! Tiles in their home row cannot pass each other inside it. Those that stay must already be in
//! order, so all but a longest increasing run have to leave and come back, at two moves each. The same
//! holds for columns. Counting pairs in conflict instead would overestimate: one tile that leaves can
//! settle several pairs.

use super::slide::{Slide, TILE_VALUES};
use super::tile_costs::Manhattan;
use super::traits::Heuristic;
use crate::puzzle::{Board, MAX_CELLS};
use crate::search::kernel::memory::boxed;
use crate::search::kernel::step::Step;

/// Lines of up to this many cells are looked up in a table.
const SHORT: usize = 5;
/// A short line's key has a digit for each cell: 0, or 1 more than the place of its tile's home.
/// In the top row of the 8-puzzle, the tiles 3, 7 and 1 have the digits 3, 0 and 1, and so the key 3 + 0·6 + 1·36.
const BASE: usize = SHORT + 1;
const KEYS: usize = BASE.pow(SHORT as u32).next_power_of_two();

/// [`Manhattan`] distance, plus two moves for each tile that has to leave its home row or column.
pub struct LinearConflicts {
    manhattan: Manhattan,
    lines: Vec<Line>,
    /// By tile: its home column, which horizontal moves cross, and its home row, which vertical ones do.
    home_lines: [[usize; 2]; MAX_CELLS],
    /// Only where every line is short.
    tables: Option<Box<Tables>>,
}

struct Line {
    cells: Vec<usize>,
    /// By tile: 1 more than the place of its home along this line, or 0 if its home is elsewhere.
    digits: [usize; MAX_CELLS],
}

/// What a move does to the penalty of the moved tile's home line, by a few look-ups and no loop.
///
/// A spot names a cell together with its column or its row. It is where the cell's bits begin in the packed board,
/// plus 128 for the row.
struct Tables {
    /// By step, then tile.
    crossings: Box<[[Crossing; TILE_VALUES]; Step::MOVES]>,
    /// By spot, then tile: what the tile adds to the line's key there.
    shares: Box<[[u16; TILE_VALUES]; 256]>,
    /// By key.
    penalties: [u8; KEYS],
    has_five_in_line: bool,
}

/// A tile's move into its home line or out of it. For any other move it is all zeros.
#[derive(Clone, Copy, Default)]
struct Crossing {
    /// The spots of the line's other cells, filled up with the blank's.
    others: [u8; SHORT - 1],
    /// The tile's share of the line's key before the move, and after it.
    shares: [u16; 2],
}

impl Line {
    fn new(goal: Board, cells: Vec<usize>) -> Self {
        let mut digits = [0; MAX_CELLS];
        for (digit, &cell) in (1..).zip(&cells) {
            digits[usize::from(goal.tile(cell))] = digit;
        }
        digits[0] = 0;
        Self { cells, digits }
    }

    fn penalty(&self, board: Board) -> u8 {
        penalty(self.cells.iter().map(|&cell| self.digits[usize::from(board.tile(cell))]))
    }

    /// What a tile in a cell adds to the key.
    fn share(&self, cell: usize, tile: usize) -> u16 {
        let place = self.cells.iter().position(|&own| own == cell);
        place.map_or(0, |place| self.digits[tile] * BASE.pow(place as u32)) as u16
    }
}

/// Two moves for each tile that has to leave a line with these digits.
fn penalty(digits: impl Iterator<Item = usize>) -> u8 {
    // Patience sorting, with a bit for the top of each pile. A tile that covers a pile instead of
    // starting one does not lengthen the longest increasing run.
    // For 2 3 1 the tops are {2}, then {2, 3}, and then 1 covers 2, so one tile leaves. `higher` has the
    // tops above the new tile, and `x & -x` is the lowest bit of `x`.
    let (mut tops, mut leavers) = (0u32, 0);
    for place in digits.map(|digit| 1u32 << digit >> 1) {
        let higher = tops & place.wrapping_neg();
        tops ^= higher & higher.wrapping_neg() | place;
        leavers += u8::from(higher != 0);
    }
    2 * leavers
}

impl Tables {
    fn new(goal: Board, lines: &[Line], home_lines: &[[usize; 2]]) -> Self {
        let (size, tiles) = (goal.size(), 1..goal.size().cells());
        let mut crossings = boxed([Crossing::default(); TILE_VALUES]);
        let mut shares = boxed([0; TILE_VALUES]);
        for (to, step) in Step::all(size) {
            let (from, axis) = (step.blank(), usize::from(step.direction().is_vertical()));
            let spot = |cell| Slide::bits_of(cell, size) + 128 * axis as u8;
            for tile in tiles.clone() {
                let line = &lines[home_lines[tile][axis]];
                let mut others = line.cells.iter().copied().filter(|&cell| cell != from && cell != to);
                shares[usize::from(spot(to))][tile] = line.share(to, tile);
                if line.cells.contains(&from) || line.cells.contains(&to) {
                    crossings[step.index()][tile] = Crossing {
                        others: [(); SHORT - 1].map(|()| spot(others.next().unwrap_or(from))),
                        shares: [from, to].map(|cell| line.share(cell, tile)),
                    };
                }
            }
        }
        let digits = |key: usize| (0..SHORT as u32).map(move |place| key / BASE.pow(place) % BASE);
        Self {
            crossings,
            shares,
            penalties: std::array::from_fn(|key| penalty(digits(key))),
            has_five_in_line: size.rows().max(size.columns()) == SHORT,
        }
    }

    #[inline(always)]
    fn update(&self, estimate: u8, slide: Slide) -> u8 {
        let Crossing { others, shares: own } =
            &self.crossings[slide.step.index() % Step::MOVES][usize::from(slide.tile())];
        let share = |spot: u8| self.shares[usize::from(spot)][usize::from(slide.tile_at(spot))];
        let key = share(others[0])
            + share(others[1])
            + share(others[2])
            + if self.has_five_in_line { share(others[3]) } else { 0 };
        let [before, after] = own.map(|own| self.penalties[usize::from(key + own) % KEYS]);
        estimate + after - before
    }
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
        let home_lines = goal.homes().map(|home| [size.column(home), size.columns() + size.row(home)]);
        let all_short = lines.iter().all(|line| line.cells.len() <= SHORT);
        let tables = all_short.then(|| Box::new(Tables::new(goal, &lines, &home_lines)));
        Self { manhattan: Manhattan::new(goal), lines, home_lines, tables }
    }

    fn estimate(&self, board: Board) -> u8 {
        self.manhattan.estimate(board) + self.lines.iter().map(|line| line.penalty(board)).sum::<u8>()
    }

    /// A move keeps the order along its own direction. Of the lines across it, only the tile's home counts.
    #[inline(always)]
    fn update(&self, before: u8, slide: Slide) -> u8 {
        let estimate = self.manhattan.update(before, slide);
        if let Some(tables) = &self.tables {
            return tables.update(estimate, slide);
        }
        let axis = usize::from(slide.direction().is_vertical());
        let (line, board) = (&self.lines[self.home_lines[usize::from(slide.tile())][axis]], slide.board());
        estimate + line.penalty(board) - line.penalty(board.swap(slide.from(), slide.to()))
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
