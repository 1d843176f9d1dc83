//! The boards of a batch that have passed every test so far.

use crate::search::kernel::move_list::{ListedMove, MoveList};

const BATCH: usize = MoveList::MOST_BOARDS;

/// A board of the batch: the move that made it, the tile that moved, and its place.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub struct Candidate {
    pub listed: ListedMove,
    pub tile: u8,
    place: u8,
}

impl Candidate {
    #[inline(always)]
    pub fn place(self) -> usize {
        usize::from(self.place) % BATCH
    }
}

#[derive(Clone, Copy)]
pub struct Sieve {
    candidates: [Candidate; BATCH],
    passed: [bool; BATCH],
    len: usize,
}

impl Sieve {
    pub fn new() -> Self {
        Self { candidates: [Candidate::default(); _], passed: [false; _], len: 0 }
    }

    #[inline(always)]
    pub fn fill(&mut self, boards: impl ExactSizeIterator<Item = (ListedMove, u8)>) {
        self.len = boards.len();
        for (place, ((listed, tile), candidate)) in boards.zip(&mut self.candidates).enumerate() {
            *candidate = Candidate { listed, tile, place: place as u8 };
        }
    }

    #[inline(always)]
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates[..self.len]
    }

    /// All tests come before any write, so that no test waits to learn where a write goes.
    #[inline(always)]
    pub fn retain(&mut self, mut test: impl FnMut(Candidate) -> bool) {
        for (&candidate, passed) in self.candidates[..self.len].iter().zip(&mut self.passed) {
            *passed = test(candidate);
        }
        let mut kept = 0;
        for (place, &passed) in self.passed[..self.len].iter().enumerate() {
            self.candidates[kept % BATCH] = self.candidates[place];
            kept += usize::from(passed);
        }
        self.len = kept;
    }
}
