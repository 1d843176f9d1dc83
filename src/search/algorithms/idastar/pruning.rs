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
use crate::search::kernel::step::{Offer, Step, Steps};
use crate::search::kernel::visited::{HashedSet, Visited};
use crate::search::kernel::word::Word;

/// A state of the automaton: its number, below that the number of its offer, and in the lowest three bits how many
/// steps that has.
#[derive(Clone, Copy, Default)]
pub struct Link(u32);

/// One for each cell and set of directions.
const OFFERS: usize = 32 * 16;

impl Link {
    fn new(state: u32, cell: usize, directions: u32) -> Self {
        let state = state.checked_mul(8 * OFFERS as u32).expect("the strings are few");
        Self(state + 8 * (16 * cell as u32 + directions) + directions.count_ones())
    }

    #[inline(always)]
    fn state(self) -> usize {
        self.0 as usize / (8 * OFFERS)
    }
}

pub struct Automaton {
    /// By state, then direction.
    links: Box<[[Link; 4]]>,
    /// By cell.
    starts: Box<[Link]>,
    offers: [u64; OFFERS],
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
        strings.iter().for_each(|(cell, path)| trie.forbid(*cell, path));
        trie.complete();

        let link = |state: u32| {
            let Some(node) = trie.nodes.get(state as usize) else { return Link::default() };
            let directions: u32 = (0..4).map(|place| u32::from(node.next[place] != FORBIDDEN) << place).sum();
            Link::new(state, node.cell, directions)
        };
        let offer = |number: usize| {
            let allowed = order.into_iter().filter(|&direction| number >> direction as usize & 1 == 1);
            Offer::of(allowed.filter_map(|direction| Step::start(number / 16).then(direction, size))).listed
        };
        Self {
            links: trie.nodes.iter().map(|node| node.next.map(link)).collect(),
            starts: (0..size.cells() as u32).map(link).collect(),
            offers: std::array::from_fn(offer),
        }
    }

    pub fn start(&self, cell: usize) -> Link {
        self.starts[cell]
    }

    /// The state after one of the steps that it offers.
    #[inline(always)]
    pub fn follow(&self, link: Link, step: Step) -> Link {
        let next = self.links[link.state()][step.direction() as usize];
        prefetch_at(&self.links, next.state());
        next
    }

    /// The steps that complete no forbidden string.
    #[inline(always)]
    pub fn offer(&self, link: Link) -> Offer {
        Offer { listed: self.offers[link.0 as usize / 8 % OFFERS], count: link.0 as u8 % 8 }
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
            found.extend((!new).then_some(child));
            Visit { new, target: false }
        });
    });
    found.into_iter().map(|board| queue.path_to(board)).collect()
}
