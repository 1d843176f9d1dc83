//! Walking distance, after Ken'ichiro Takahashi.
//!
//! Forget where in its row a tile stands, and keep only how many tiles of each home row each row holds. The
//! vertical moves that sort those counts are a lower bound on the real ones, and the same holds for columns
//! and horizontal moves. Each move counts in one of the two, so their sum is consistent.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::{Incremental, Slide};
use crate::puzzle::{Board, MAX_CELLS, Move, Size};
use crate::search::{Goals, PerGoal, Setup};

const MOST_LINES: usize = 5;

/// By line, then home line: how many tiles.
type Counts = [[u8; MOST_LINES]; MOST_LINES];

/// Whether each way of counting has under 65,536 states.
pub fn has_small_tables(size: Size) -> bool {
    size.rows().max(size.columns()) <= 4 || size.cells() == 10
}

/// The rows or the columns of a goal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Lines {
    count: usize,
    len: usize,
    blanks_home: usize,
}

/// Every state of the counts, numbered in the order in which a search from the goal finds them.
struct Walks {
    numbers: HashMap<Counts, u16>,
    distances: Vec<u8>,
    /// By state, whether the blank moves to a later line, and the home line of the tile that makes way.
    next: Vec<[[u16; MOST_LINES]; 2]>,
}

impl Walks {
    fn new(lines: Lines) -> Self {
        let mut goal = Counts::default();
        (0..lines.count)
            .for_each(|line| goal[line][line] = lines.len as u8 - u8::from(line == lines.blanks_home));
        let mut walks = Self { numbers: HashMap::from([(goal, 0)]), distances: vec![0], next: Vec::new() };
        let mut states = vec![(goal, lines.blanks_home)];
        while let Some(&(counts, blank)) = states.get(walks.next.len()) {
            let mut next = [[0; MOST_LINES]; 2];
            for (next, line) in next
                .iter_mut()
                .zip([blank.wrapping_sub(1), blank + 1])
                .filter(|&(_, line)| line < lines.count)
            {
                for home in (0..lines.count).filter(|&home| counts[line][home] > 0) {
                    let mut after = counts;
                    after[line][home] -= 1;
                    after[blank][home] += 1;
                    next[home] = *walks.numbers.entry(after).or_insert_with(|| {
                        walks.distances.push(walks.distances[walks.next.len()] + 1);
                        states.push((after, line));
                        u16::try_from(states.len() - 1).expect("the tables are small")
                    });
                }
            }
            walks.next.push(next);
        }
        walks
    }
}

/// Columns first, then rows: the one that a move changes is at `is_vertical`.
pub struct WalkingDistance {
    walks: [Arc<Walks>; 2],
    /// By tile.
    homes: [[usize; 2]; MAX_CELLS],
}

fn lines_of(size: Size, cell: usize) -> [usize; 2] {
    [size.column(cell), size.row(cell)]
}

pub fn for_goals(goals: Goals, _setup: &Setup) -> Result<PerGoal<WalkingDistance>> {
    let (size, mut built) = (goals.size(), HashMap::new());
    PerGoal::new(goals, |goal| {
        let homes = goal.cells_by_tile().map(|home| lines_of(size, home));
        let sides = [size.columns(), size.rows()];
        let lines = [0, 1].map(|axis| Lines {
            count: sides[axis],
            len: sides[1 - axis],
            blanks_home: homes[0][axis],
        });
        let walks =
            lines.map(|lines| Arc::clone(built.entry(lines).or_insert_with(|| Arc::new(Walks::new(lines)))));
        Ok(WalkingDistance { walks, homes })
    })
}

impl Incremental for WalkingDistance {
    type State = [u16; 2];
    const IS_CONSISTENT: bool = true;

    fn begin(&self, board: Board) -> [u16; 2] {
        [0, 1].map(|axis| {
            let mut counts = Counts::default();
            for (cell, tile) in board.tiles().enumerate().filter(|&(_, tile)| tile != 0) {
                counts[lines_of(board.size(), cell)[axis]][self.homes[usize::from(tile)][axis]] += 1;
            }
            self.walks[axis].numbers[&counts]
        })
    }

    #[inline(always)]
    fn advance(&self, &[columns, rows]: &[u16; 2], slide: Slide) -> [u16; 2] {
        let is_vertical = slide.direction().is_vertical();
        let (axis, is_later) =
            (usize::from(is_vertical), matches!(slide.direction(), Move::Down | Move::Right));
        let before = std::hint::select_unpredictable(is_vertical, rows, columns);
        let home = self.homes[usize::from(slide.tile())][axis];
        let after = self.walks[axis].next[usize::from(before)][usize::from(is_later)][home];
        std::hint::select_unpredictable(is_vertical, [columns, after], [after, rows])
    }

    #[inline(always)]
    fn value(&self, &mut [columns, rows]: &mut [u16; 2]) -> u8 {
        self.walks[0].distances[usize::from(columns)] + self.walks[1].distances[usize::from(rows)]
    }
}
