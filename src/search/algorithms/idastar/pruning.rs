//! Duplicate pruning for depth-first search, after Taylor and Korf (1993).
//!
//! A string of moves is forbidden if, from the same cell, a shorter string or an earlier one of the same length
//! has the same effect. A path that holds a forbidden string gets better by the exchange, so the best path holds
//! none. A breadth-first search from each cell finds the short forbidden strings, and an automaton recognises them.

use rayon::prelude::*;

use super::trie::{FORBIDDEN, Trie};
use crate::puzzle::{Board, Move, Path, Size};
use crate::search::kernel::memory::prefetch_at;
use crate::search::kernel::queue::{Queue, Visit};
use crate::search::kernel::step::{NextSteps, Step, Steps};
use crate::search::kernel::visited::{HashedSet, Visited};
use crate::search::kernel::word::Word;

/// A state of the automaton, which also tells the steps that it allows, so that those need no look-up of the state.
///
/// From the highest bits down it holds the state's number, five bits of the blank's cell, a bit for each direction that
/// is allowed, and three bits of how many those are. State 5, in cell 3, which allows `d` and `r`, is `101 00011 0101 010`.
#[derive(Clone, Copy, Default)]
pub struct AutomatonState(u32);

/// One for each cell and set of directions.
const STEP_SETS: usize = 32 * 16;

impl AutomatonState {
    fn new(number: u32, cell: usize, directions: u32) -> Self {
        let number = number.checked_mul(8 * STEP_SETS as u32).expect("the strings are few");
        Self(number + 8 * (16 * cell as u32 + directions) + directions.count_ones())
    }

    #[inline(always)]
    fn number(self) -> usize {
        self.0 as usize / (8 * STEP_SETS)
    }

    #[inline(always)]
    fn step_set(self) -> usize {
        self.0 as usize / 8 % STEP_SETS
    }

    #[inline(always)]
    fn step_count(self) -> u8 {
        self.0 as u8 % 8
    }
}

pub struct Automaton {
    /// The next state, by a state's number and then by direction.
    transitions: Box<[[AutomatonState; 4]]>,
    /// The first state, by the blank's cell.
    starts: Box<[AutomatonState]>,
    /// Packed as in [`NextSteps`].
    step_sets: [u64; STEP_SETS],
}

impl Automaton {
    /// For a search that tries moves in this order.
    pub fn new<W: Word>(size: Size, order: [Move; 4]) -> Self {
        let from_cell = |cell| duplicates::<W>(size, order, cell).into_iter().map(move |path| (cell, path));
        let mut strings: Vec<_> = (0..size.cells()).into_par_iter().flat_map_iter(from_cell).collect();
        for (cell, step) in Step::all(size) {
            strings.push((cell, Path::from_iter([step.direction(), step.direction().opposite()])));
        }
        strings.sort_by_key(|(_, path)| path.len());
        let mut trie = Trie::new(size);
        for (cell, path) in &strings {
            trie.forbid(*cell, path);
        }
        trie.complete();

        let state = |number: u32| {
            let Some(node) = trie.nodes.get(number as usize) else { return AutomatonState::default() };
            let directions: u32 = (0..4).map(|place| u32::from(node.next[place] != FORBIDDEN) << place).sum();
            AutomatonState::new(number, node.cell, directions)
        };
        let step_set = |number: usize| {
            let allowed = order.into_iter().filter(|&direction| number >> direction as usize & 1 == 1);
            NextSteps::of(allowed.filter_map(|direction| Step::start(number / 16).then(direction, size)))
                .packed
        };
        Self {
            transitions: trie.nodes.iter().map(|node| node.next.map(state)).collect(),
            starts: (0..size.cells() as u32).map(state).collect(),
            step_sets: std::array::from_fn(step_set),
        }
    }

    pub fn start(&self, cell: usize) -> AutomatonState {
        self.starts[cell]
    }

    /// The state after one of the steps that it allows.
    #[inline(always)]
    pub fn follow(&self, state: AutomatonState, step: Step) -> AutomatonState {
        let next = self.transitions[state.number()][step.direction() as usize];
        prefetch_at(&self.transitions, next.number());
        next
    }

    /// The steps that complete no forbidden string.
    #[inline(always)]
    pub fn next_steps(&self, state: AutomatonState) -> NextSteps {
        NextSteps { packed: self.step_sets[state.step_set()], count: state.step_count() }
    }
}

/// The paths from a cell by which a breadth-first search comes to a board that it has already reached.
fn duplicates<W: Word>(size: Size, order: [Move; 4], cell: usize) -> Vec<Path> {
    // Longer strings take longer to find, and only the long searches of larger boards win that back.
    let most_boards = size.cells().pow(4).min(200_000);
    let (mut queue, mut visited) =
        (Queue::with_steps(Steps::<W>::in_order(size, order)), HashedSet::default());
    let (root, mut found) = (Board::canonical_goal(size, cell), Vec::new());
    queue.explore(root, most_boards, |queue, meter| {
        visited.make_room(queue.successors().len() + 1, meter).expect("there are no limits");
        visited.insert(W::of(root));
        visited.prefetch(queue.successors().iter().map(|child| child.tiles));
        queue.sift(meter, |child, _| {
            let new = visited.insert(child.tiles);
            if !new {
                found.push(child);
            }
            Visit { new, target: false }
        });
    });
    found.into_iter().map(|board| queue.path_to(board)).collect()
}
