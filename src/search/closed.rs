//! A*'s closed boards.
//!
//! A* cannot go on until it knows whether a board is new, and in a large table that is a wait on main
//! memory for every board. So once the table is large, a Bloom filter that fits the cache answers for
//! most new boards, and they enter the table a little later, when their slots have been fetched.

use super::board_map::BoardMap;
use super::memory::{prefetch, zeroed};
use super::{Limit, Meter};
use crate::puzzle::Tiles;

/// The filter is used with tables that have room for this many boards.
const LARGE: usize = 400_000;
const FILTER_WORDS: usize = 1 << 20;
const DELAY: usize = 16;
const NO_BOARD: Tiles = Tiles(0);

#[derive(Default)]
pub struct Closed {
    table: BoardMap<()>,
    filter: Box<[u64]>,
    filtering: bool,
    /// The latest boards, which may not be in the table yet.
    delayed: [Tiles; DELAY],
    oldest: usize,
}

impl Closed {
    pub fn clear(&mut self, meter: &mut Meter) {
        self.table.clear(meter);
        if std::mem::take(&mut self.filtering) {
            self.filter.fill(0);
        }
    }

    #[inline(always)]
    pub fn make_room(&mut self, more: usize, meter: &mut Meter) -> Result<(), Limit> {
        if !self.filtering && self.table.capacity() >= LARGE {
            self.start_filtering(meter)?;
        }
        self.table.make_room(more + 1, meter)
    }

    #[cold]
    fn start_filtering(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        if self.filter.is_empty() {
            meter.claim(FILTER_WORDS * size_of::<u64>())?;
            self.filter = zeroed(FILTER_WORDS);
        }
        for (tiles, ()) in self.table.iter() {
            mark(&mut self.filter, tiles);
        }
        self.delayed = [NO_BOARD; DELAY];
        self.filtering = true;
        Ok(())
    }

    #[inline(always)]
    pub fn prefetch(&self, tiles: Tiles) {
        if self.filtering {
            prefetch(&self.filter[place(tiles).0]);
        }
    }

    /// Adds a board, and returns whether it was new.
    #[inline(always)]
    pub fn insert(&mut self, tiles: Tiles) -> bool {
        if !self.filtering {
            return self.table.insert(tiles, ()).0;
        }
        if mark(&mut self.filter, tiles) {
            return !self.delayed.contains(&tiles) && self.table.insert(tiles, ()).0;
        }
        self.table.prefetch(tiles);
        self.oldest = (self.oldest + 1) % DELAY;
        self.table.insert(std::mem::replace(&mut self.delayed[self.oldest], tiles), ());
        true
    }
}

/// Sets a board's bits in the filter, and returns whether they were all set already.
#[inline(always)]
fn mark(filter: &mut [u64], tiles: Tiles) -> bool {
    let (word, bits) = place(tiles);
    let before = filter[word];
    filter[word] |= bits;
    before & bits == bits
}

/// A board's word in the filter, and its two bits there.
#[inline(always)]
fn place(tiles: Tiles) -> (usize, u64) {
    let hash = BoardMap::<()>::hash(tiles) >> 32;
    ((hash >> 12) as usize % FILTER_WORDS, 1 << (hash % 64) | 1 << (hash / 64 % 64))
}
