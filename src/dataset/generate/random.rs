//! Random boards that stay the same for a seed on every machine and in every version.
//!
//! Libraries promise that only for a generator's raw words, so ranges and shuffles are made here.

#![expect(missing_docs, reason = "it is public only through `internals`")]

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::puzzle::{Board, Instance, MAX_CELLS, Move, Size};

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// One of a seed's independent streams. With a stream for each instance, threads do not matter.
    #[inline]
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(xxh3_64_with_seed(&stream.to_le_bytes(), seed)))
    }

    /// A number below `bound`. The bias is under `bound` in 2^64.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    #[inline(always)]
    pub fn board(&mut self, size: Size) -> Board {
        // Drawn first, so that no exchange waits to learn where the one before it goes.
        let (mut others, mut tiles) = ([0; MAX_CELLS], [0; MAX_CELLS]);
        (1..size.cells()).for_each(|last| others[last] = self.below(last + 1) as u8);
        for (last, other) in others.into_iter().map(usize::from).enumerate().take(size.cells()) {
            tiles[last] = tiles[other];
            tiles[other] = last as u8;
        }
        Board::from_fn(size, |cell| tiles[cell])
    }

    /// A start that is uniform among those that can reach `goal`.
    #[inline]
    pub fn instance(&mut self, goal: Board) -> Instance {
        // The exchange pairs every board that cannot with exactly one that can.
        let start = self.board(goal.size());
        let start = std::hint::select_unpredictable(
            start.parity() == goal.parity(),
            start,
            start.with_other_parity(),
        );
        Instance::towards(goal, start)
    }

    /// The same problem with the tiles renamed at random.
    pub fn renamed(&mut self, instance: Instance) -> Instance {
        let names = self.board(instance.size());
        instance.renamed_towards(names.swap(names.blank(), instance.goal().blank()))
    }

    /// The board after some random moves, none of which undoes the one before.
    pub fn walk(&mut self, mut board: Board, moves: usize) -> Board {
        let mut last = None;
        for _ in 0..moves {
            // Listed without a branch, since the blank is at an edge as often as not.
            let (mut choices, mut count) = ([(Move::Down, 0); 4], 0);
            for direction in Move::ALL {
                let cell = board.size().neighbour(board.blank(), direction);
                choices[count] = (direction, cell.unwrap_or(0));
                count += usize::from(cell.is_some() & (Some(direction.opposite()) != last));
            }
            let (direction, cell) = choices[self.below(count)];
            (board, last) = (board.with_blank_in(cell), Some(direction));
        }
        board
    }
}
