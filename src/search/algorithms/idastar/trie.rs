//! Strings of moves, kept so that the end of any of them can be recognised a move at a time.

use std::collections::VecDeque;

use crate::puzzle::{Move, Path, Size};

/// In place of a next node: the move completes a forbidden string.
pub const FORBIDDEN: u32 = u32::MAX;
/// In place of a next node: no forbidden string goes on with this move.
const ABSENT: u32 = u32::MAX - 1;

/// The beginnings of the forbidden strings. The first nodes are the empty strings from each cell.
pub struct Trie {
    size: Size,
    pub nodes: Vec<Prefix>,
}

#[derive(Clone, Copy)]
pub struct Prefix {
    /// Where the string leaves the blank.
    pub cell: usize,
    pub next: [u32; 4],
}

impl Trie {
    pub fn new(size: Size) -> Self {
        Self { size, nodes: (0..size.cells()).map(|cell| Prefix { cell, next: [ABSENT; 4] }).collect() }
    }

    /// Adds a string, unless a shorter one that ends it is forbidden already.
    pub fn forbid(&mut self, cell: usize, path: &Path) {
        let (size, moves) = (self.size, path.moves().collect::<Vec<_>>());
        let next_cell = |cell, direction| size.neighbour(cell, direction).expect("the string is legal");
        let follow =
            |state: u32, &direction: &Move| Some(self.nodes.get(state as usize)?.next[direction as usize]);
        let mut later_cell = cell;
        for skipped in 1..moves.len() {
            later_cell = next_cell(later_cell, moves[skipped - 1]);
            if moves[skipped..].iter().try_fold(later_cell as u32, follow) == Some(FORBIDDEN) {
                return;
            }
        }
        let (&last, before) = moves.split_last().expect("the string is not empty");
        let mut state = cell;
        for &direction in before {
            if self.nodes[state].next[direction as usize] == ABSENT {
                self.nodes[state].next[direction as usize] = self.nodes.len() as u32;
                self.nodes
                    .push(Prefix { cell: next_cell(self.nodes[state].cell, direction), next: [ABSENT; 4] });
            }
            state = self.nodes[state].next[direction as usize] as usize;
        }
        self.nodes[state].next[last as usize] = FORBIDDEN;
    }

    /// Makes the trie an automaton, as Aho and Corasick do. A move that would leave it leads to the node of the
    /// longest suffix that is still in it.
    pub fn complete(&mut self) {
        let size = self.size;
        let mut waiting: VecDeque<_> = (0..size.cells()).map(|root| (root, None)).collect();
        while let Some((state, suffix)) = waiting.pop_front() {
            for direction in Move::ALL {
                let from_suffix = match suffix {
                    Some(suffix) => self.nodes[suffix as usize].next[direction as usize],
                    None => size.neighbour(state, direction).map_or(FORBIDDEN, |root| root as u32),
                };
                match &mut self.nodes[state].next[direction as usize] {
                    &mut FORBIDDEN => {}
                    next @ &mut ABSENT => *next = from_suffix,
                    longer => waiting.push_back((*longer as usize, Some(from_suffix))),
                }
            }
        }
    }
}
