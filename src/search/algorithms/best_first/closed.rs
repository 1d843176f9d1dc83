//! The closed boards of a best-first search.
//!
//! A* cannot go on until it knows whether a board is new, and in a large table that is a wait on main
//! memory for every board. So once the table is large, a Bloom filter that fits the cache answers for
//! most new boards, and they enter the table a little later, when their slots have been fetched.

use super::node::Node;
use crate::search::kernel::board_map::BoardMap;
use crate::search::kernel::memory::{prefetch, zeroed};
use crate::search::kernel::step::Steps;
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};

/// The filter is used with tables that have room for this many boards.
const LARGE: usize = 400_000;
const FILTER_WORDS: usize = 1 << 20;
/// Room is made for this many boards at a time.
const STRETCH: usize = 64;
/// A new board enters the table this many new boards later.
const DELAY: usize = 16;

#[derive(Default)]
pub struct Closed<W: Word> {
    table: BoardMap<W, ()>,
    /// How many more boards the table is known to have room for.
    room: usize,
    filter: Box<[u64]>,
    filtering: bool,
    /// The latest boards, which may not be in the table yet.
    delayed: [W; DELAY],
    oldest: usize,
}

impl<W: Word> Closed<W> {
    pub fn clear(&mut self, meter: &mut Meter) {
        self.table.clear(meter);
        self.room = 0;
        if std::mem::take(&mut self.filtering) {
            self.filter.fill(0);
        }
    }

    /// Adds a board, and returns whether it was new.
    #[inline(always)]
    pub fn insert(&mut self, tiles: W, meter: &mut Meter) -> Result<bool, Limit> {
        if self.room == 0 {
            self.make_room(meter)?;
        }
        self.room -= 1;
        Ok(if self.filtering { self.insert_filtered(tiles) } else { self.table.insert(tiles, ()).0 })
    }

    #[inline(never)]
    fn make_room(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        if !self.filtering && self.table.capacity() >= LARGE {
            self.start_filtering(meter)?;
        }
        self.room = STRETCH;
        self.table.make_room(STRETCH, meter)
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
        self.delayed = [W::zero(); DELAY];
        self.filtering = true;
        Ok(())
    }

    /// Starts to fetch all that inserting a board will read.
    #[inline(always)]
    pub fn prefetch(&self, tiles: W) {
        if self.filtering {
            self.prefetch_first(tiles);
        }
        self.table.prefetch(tiles);
    }

    /// Only what it will read first, for a board that may well not be inserted soon.
    #[inline(always)]
    pub fn prefetch_first(&self, tiles: W) {
        if self.filtering {
            prefetch(&self.filter[place(tiles).0]);
        } else {
            self.table.prefetch_all([tiles].into_iter());
        }
    }

    #[inline(always)]
    fn insert_filtered(&mut self, tiles: W) -> bool {
        if mark(&mut self.filter, tiles) {
            return !self.delayed.contains(&tiles) && self.table.insert(tiles, ()).0;
        }
        self.table.prefetch(tiles);
        self.oldest = (self.oldest + 1) % DELAY;
        self.table.insert(std::mem::replace(&mut self.delayed[self.oldest], tiles), ());
        true
    }
}

/// A closed list that may let a board be expanded again, when a shorter path has reached it.
pub enum Reopening<W: Word> {
    Never(Closed<W>),
    /// Each board has its least `g` plus one. A new board has 0, which less one wraps round to more than any `g`.
    WhenShorter(BoardMap<W, u16>),
}

impl<W: Word> Reopening<W> {
    pub fn new(reopens: bool) -> Self {
        if reopens { Self::WhenShorter(BoardMap::default()) } else { Self::Never(Closed::default()) }
    }

    pub fn clear(&mut self, meter: &mut Meter) {
        match self {
            Self::Never(closed) => closed.clear(meter),
            Self::WhenShorter(costs) => costs.clear(meter),
        }
    }

    /// Closes a board that was reached in `g` moves, and returns whether it is to be expanded.
    #[inline(always)]
    pub fn insert(&mut self, tiles: W, g: u16, meter: &mut Meter) -> Result<bool, Limit> {
        match self {
            Self::Never(closed) => closed.insert(tiles, meter),
            Self::WhenShorter(costs) => {
                costs.make_room(1, meter)?;
                let cost = costs.entry(tiles);
                let least = cost.wrapping_sub(1);
                *cost = g.min(least).saturating_add(1);
                Ok(g < least)
            }
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, tiles: W) {
        match self {
            Self::Never(closed) => closed.prefetch(tiles),
            Self::WhenShorter(costs) => costs.prefetch(tiles),
        }
    }

    /// Starts to fetch for a board and, where memory is the wait, for its successors, which may follow it at once.
    #[inline(always)]
    pub fn prefetch_onward<S>(&self, node: &Node<W, S>, steps: &Steps<W>) {
        self.prefetch(node.tiles);
        if let Self::Never(closed) = self
            && closed.filtering
        {
            for &step in &steps[node.step].successors[..3] {
                closed.prefetch_first(steps[step].apply(node.tiles));
            }
        }
    }
}

/// Sets a board's bits in the filter, and returns whether they were all set already.
#[inline(always)]
fn mark(filter: &mut [u64], tiles: impl Word) -> bool {
    let (word, bits) = place(tiles);
    let before = filter[word];
    filter[word] |= bits;
    before & bits == bits
}

/// A board's word in the filter, and its three bits there. The top 20 bits of its hash choose the word, and the
/// next three groups of six choose a bit each.
#[inline(always)]
fn place<W: Word>(tiles: W) -> (usize, u64) {
    let hash = BoardMap::<W, ()>::hash(tiles) >> 26;
    ((hash >> 18) as usize % FILTER_WORDS, 1 << (hash % 64) | 1 << (hash / 64 % 64) | 1 << (hash / 4096 % 64))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::search::meter::Budget;

    #[test]
    fn it_is_exact_before_and_after_the_filter_starts() {
        let (mut closed, mut meter) = (Closed::default(), Meter::new(Budget::unlimited()));
        for _ in 0..2 {
            let mut plain = HashSet::new();
            for fresh in 1..500_000_u64 {
                // Repeats of a moment ago, which are still delayed, and of long ago.
                for key in [fresh, fresh - fresh % 37 + 1, fresh / 2 + 1] {
                    assert_eq!(closed.insert(key, &mut meter), Ok(plain.insert(key)));
                }
            }
            assert!(closed.filtering);
            closed.clear(&mut meter);
        }
    }
}
