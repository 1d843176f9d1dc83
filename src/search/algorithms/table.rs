//! Every answer, computed in advance by one complete breadth-first search from each goal.
//!
//! A board's answer is a move, followed by the answer of a neighbour that is one move closer. The
//! search offers a board every such choice, and the board keeps the least.
//!
//! ```
//! # use tilebench::{Answer, NamedGoal, Registry, Session};
//! let mut session = Session::new(&Registry::builtin().resolve("table")?);
//! let instance = NamedGoal::BlankLast.instance_from("1253467X8".parse()?);
//! assert_eq!(session.solve(instance)?, Answer::Path("rullurdrulldrrd".parse()?));
//! assert_eq!(session.counters().expanded, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::convert::Infallible;
use std::sync::Arc;

use rayon::prelude::*;

use crate::puzzle::{Answer, Board, Instance, MAX_CELLS, Move, Path, Size, factorial};
use crate::search::goals::Goals;
use crate::search::kernel::memory::zeroed;
use crate::search::kernel::queue::{Queue, Visit};
use crate::search::kernel::ranks::RankTable;
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};
use crate::search::solver::{Search, solve_canonically};

/// Whether a size is small enough to hold every board.
pub fn has_table(size: Size) -> bool {
    size.cells() <= RankTable::MAX_CELLS
}

/// An answer's length, and below it as many of its first moves as fit. The lesser is the better.
///
/// The length is the top byte, and then come two bits for each move, the first highest. So `ld` is `00000010 01 00`
/// followed by zeros, and with `r` before it `00000011 10 01 00`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Packed(u64);

impl Packed {
    const MOVES: usize = 28;
    const MOVE_BITS: usize = 2 * Self::MOVES;
    const GOAL: Self = Self(0);
    const UNREACHED: Self = Self(u64::MAX);

    fn len(self) -> usize {
        (self.0 >> Self::MOVE_BITS) as usize
    }

    fn first_moves(self) -> Path {
        Path::from_word(self.0 << (64 - Self::MOVE_BITS), self.len().min(Self::MOVES))
    }

    fn preceded_by(self, direction: Move) -> Self {
        let moves = self.0 & ((1 << Self::MOVE_BITS) - 1);
        Self(
            (self.len() as u64 + 1) << Self::MOVE_BITS
                | (direction as u64) << (Self::MOVE_BITS - 2)
                | moves >> 2,
        )
    }
}

/// Numbers the boards that can reach a goal, without gaps.
struct Numbering {
    ranks: RankTable,
    cells: usize,
    boards_per_blank: usize,
}

impl Numbering {
    /// Ranks `2n` and `2n + 1` differ by one exchange of tiles, so just one of them can be reached, and it gets the number `n`.
    #[inline(always)]
    fn of(&self, tiles: u64, blank: usize) -> usize {
        // The order of the tiles alone: the blank's cell is cut out, and the tiles count from 0.
        // So `3X/12`, packed as 0x2103, closes up to 0x213 and becomes 0x102.
        let before_blank = (1 << (4 * blank)) - 1;
        let closed_up = tiles & before_blank | tiles >> 4 & !before_blank;
        let order = closed_up - (0x1111_1111_1111_1111 >> (4 * (17 - self.cells)));
        blank * self.boards_per_blank + self.ranks.rank(order) / 2
    }
}

pub struct Table {
    size: Size,
    numbering: Numbering,
    boards: usize,
    /// The entries of all goals, goal after goal.
    entries: Box<[u64]>,
    /// Where each goal's entries begin, by the cell of its blank.
    offsets: [usize; MAX_CELLS],
}

impl Table {
    pub fn new(goals: Goals) -> Self {
        let (size, cells) = (goals.size(), goals.size().cells());
        let boards_per_blank = factorial(cells - 1) as usize / 2;
        let numbering = Numbering { ranks: RankTable::new(cells - 1), cells, boards_per_blank };
        let boards = cells * boards_per_blank;
        let goals: Vec<_> = goals.iter().collect();

        let mut entries = zeroed(goals.len() * boards);
        entries
            .par_chunks_mut(boards)
            .zip(&goals)
            .for_each(|(entries, &goal)| fill(entries, goal, &numbering));
        let mut offsets = [entries.len(); MAX_CELLS];
        for (place, goal) in goals.iter().enumerate() {
            offsets[goal.blank()] = place * boards;
        }
        Self { size, numbering, boards, entries, offsets }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The answer to any instance whose goal the table was made for.
    #[inline]
    pub fn answer(&self, instance: Instance) -> Answer {
        let Ok(answer) = solve_canonically(
            instance,
            #[inline(always)]
            |instance| Ok::<_, Infallible>(self.path(instance)),
        );
        answer
    }

    #[inline(always)]
    fn path(&self, instance: Instance) -> Path {
        let place = self.offsets[instance.goal().blank()]
            + self.numbering.of(u64::of(instance.start()), instance.start().blank());
        let entry = Packed(self.entries[place]);
        if entry.len() <= Packed::MOVES { entry.first_moves() } else { self.long_path(instance, entry) }
    }

    /// The rest of a path that is too long for its entry is the answer of the board that it gets to.
    #[cold]
    fn long_path(&self, instance: Instance, entry: Packed) -> Path {
        let mut path = entry.first_moves();
        let reached =
            path.boards_from(instance.start()).nth(path.len()).expect("the table's moves are legal");
        path.extend(self.path(Instance::towards(instance.goal(), reached)).moves());
        path
    }
}

fn fill(entries: &mut [u64], goal: Board, numbering: &Numbering) {
    entries.fill(Packed::UNREACHED.0);
    entries[numbering.of(u64::of(goal), goal.blank())] = Packed::GOAL.0;
    let mut layer = vec![Packed::GOAL];
    Queue::<u64>::new(goal.size()).explore(goal, usize::MAX, |queue, meter| {
        let depth = queue.depth();
        queue.sift(meter, |child, parent| {
            let offer = layer[parent].preceded_by(child.step.direction().opposite());
            let entry = &mut entries[numbering.of(child.tiles, child.step.blank())];
            let new = Packed(*entry) == Packed::UNREACHED;
            *entry = offer.min(Packed(*entry)).0;
            Visit { new, target: false }
        });
        if queue.depth() > depth {
            layer.clear();
            layer.extend(
                queue.layer().iter().map(|node| Packed(entries[numbering.of(node.tiles, node.step.blank())])),
            );
        }
    });
}

impl Search for Arc<Table> {
    #[inline(always)]
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        meter.store(self.boards);
        Ok(self.path(instance))
    }
}
