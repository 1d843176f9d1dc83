//! Walking distance, after Ken'ichiro Takahashi.
//!
//! Forget where in its row a tile stands, and keep only how many tiles of each home row each row holds. The
//! vertical moves that sort those counts are a lower bound on the real ones, and the same holds for columns
//! and horizontal moves. Each move counts in one of the two, so their sum is consistent.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::slide::Slide;
use super::traits::Incremental;
use crate::puzzle::{Board, MAX_CELLS, Move, Size};
use crate::search::goals::{Goals, PerGoal};

const MOST_LINES: usize = 5;

/// By line, then home line: how many tiles.
type Counts = [[u8; MOST_LINES]; MOST_LINES];

/// The rows or the columns of a goal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Lines {
    count: usize,
    len: usize,
    blanks_home: usize,
}

/// A state of the counts: 256 times its number, plus its distance. State 5, at distance 3, is `0x503`.
type CountsState = u32;

/// Every state of the counts, numbered in the order in which a search from the goal finds them.
struct WalkTable {
    states: HashMap<Counts, CountsState>,
    /// By state, then [`move_kind`].
    next: Vec<[CountsState; MOVE_KINDS]>,
}

const MOVE_KINDS: usize = 2 * MOST_LINES;

/// A move as the counts see it: whether the blank goes to a later line, and the home line of the tile that makes way.
fn move_kind(is_later: bool, home: usize) -> usize {
    2 * home + usize::from(is_later)
}

impl WalkTable {
    fn new(lines: Lines) -> Self {
        let mut goal = Counts::default();
        for (line, counts) in goal.iter_mut().enumerate().take(lines.count) {
            counts[line] = lines.len as u8 - u8::from(line == lines.blanks_home);
        }
        let mut walks = Self { states: HashMap::from([(goal, 0)]), next: Vec::new() };
        let mut found = vec![(goal, lines.blanks_home, 0)];
        while let Some(&(counts, blank, distance)) = found.get(walks.next.len()) {
            let mut next = [0; MOVE_KINDS];
            for line in [blank.wrapping_sub(1), blank + 1].into_iter().filter(|&line| line < lines.count) {
                for home in (0..lines.count).filter(|&home| counts[line][home] > 0) {
                    let mut after = counts;
                    after[line][home] -= 1;
                    after[blank][home] += 1;
                    next[move_kind(line > blank, home)] = *walks.states.entry(after).or_insert_with(|| {
                        found.push((after, line, distance + 1));
                        ((found.len() as CountsState - 1) << 8) + distance + 1
                    });
                }
            }
            walks.next.push(next);
        }
        walks
    }
}

/// Columns first, then rows.
pub struct WalkingDistance {
    walks: [Arc<WalkTable>; 2],
    /// By tile.
    homes: [[usize; 2]; MAX_CELLS],
    /// Each [`move_kind`], by direction and then by tile.
    move_kinds: [[u8; MAX_CELLS]; 4],
}

fn lines_of(size: Size, cell: usize) -> [usize; 2] {
    [size.column(cell), size.row(cell)]
}

impl WalkingDistance {
    /// Whether the rows and the columns of a size each have under 65,536 states.
    pub fn supports(size: Size) -> bool {
        size.rows().max(size.columns()) <= 4 || size.cells() == 10
    }

    /// Goals whose blanks share a row or a column share its table.
    pub fn for_goals(goals: Goals) -> Result<PerGoal<Self>> {
        let (size, mut built) = (goals.size(), HashMap::new());
        PerGoal::new(goals, |goal| {
            let homes = goal.homes().map(|home| lines_of(size, home));
            let sides = [size.columns(), size.rows()];
            let lines = [0, 1].map(|axis| Lines {
                count: sides[axis],
                len: sides[1 - axis],
                blanks_home: homes[0][axis],
            });
            let walks = lines.map(|lines| {
                Arc::clone(built.entry(lines).or_insert_with(|| Arc::new(WalkTable::new(lines))))
            });
            let move_kinds = Move::ALL.map(|direction| {
                let is_later = matches!(direction, Move::Down | Move::Right);
                homes.map(|home| move_kind(is_later, home[usize::from(direction.is_vertical())]) as u8)
            });
            Ok(Self { walks, homes, move_kinds })
        })
    }
}

impl Incremental for WalkingDistance {
    /// The columns' state, and above it the rows'.
    type State = u64;
    const IS_CONSISTENT: bool = true;

    fn begin(&self, board: Board) -> u64 {
        let [columns, rows] = [0, 1].map(|axis| {
            let mut counts = Counts::default();
            for (cell, tile) in board.tiles().enumerate().filter(|&(_, tile)| tile != 0) {
                counts[lines_of(board.size(), cell)[axis]][self.homes[usize::from(tile)][axis]] += 1;
            }
            u64::from(self.walks[axis].states[&counts])
        });
        rows << 32 | columns
    }

    #[inline(always)]
    fn advance(&self, &before: &u64, slide: Slide) -> u64 {
        let axis = usize::from(slide.direction().is_vertical());
        let (walk, move_kind) = (
            (before >> (32 * axis)) as CountsState,
            self.move_kinds[slide.direction() as usize][usize::from(slide.tile())],
        );
        let after = self.walks[axis].next[walk as usize >> 8][usize::from(move_kind)];
        // Replaces one half of the state, since `walk ^ walk ^ after` is `after`.
        before ^ u64::from(walk ^ after) << (32 * axis)
    }

    #[inline(always)]
    fn value(&self, &mut state: &mut u64) -> u8 {
        // The distances are the lowest bytes of the halves: 0x0000_0503_0000_0704 gives 3 + 4.
        (state + (state >> 32)) as u8
    }
}
