//! A priority queue for searches, whose many items have few different ranks.
//!
//! The items of each rank stand on a stack of their own, and only the ranks that have any are kept in
//! order. A new rank is nearly always close to the least, so a sorted list beats a heap.

use super::memory::Buffer;
use crate::search::meter::{Limit, Meter};

/// An item's place in the order: by priority, then by `h`, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u64);

impl Rank {
    /// The priority must be below 2^40, and be the same whenever `h` and `cost` are.
    #[inline(always)]
    pub fn new(priority: u64, h: u8, cost: u16) -> Self {
        Self(priority << 24 | u64::from(h) << 16 | u64::from(cost))
    }

    pub fn priority(self) -> u64 {
        self.0 >> 24
    }

    #[inline(always)]
    fn bucket(self) -> usize {
        usize::from(self.0 as u16) << 8 | usize::from((self.0 >> 16) as u8)
    }
}

pub struct Buckets<T> {
    stacks: Vec<Vec<T>>,
    /// The least comes last.
    ranks: Vec<Rank>,
    len: usize,
}

impl<T> Default for Buckets<T> {
    fn default() -> Self {
        Self { stacks: Vec::new(), ranks: Vec::new(), len: 0 }
    }
}

impl<T: Copy> Buckets<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.ranks.drain(..).for_each(|rank| self.stacks[rank.bucket()].clear());
        self.len = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, rank: Rank, item: T, meter: &mut Meter) -> Result<(), Limit> {
        if rank.bucket() >= self.stacks.len() {
            self.grow(rank.bucket() + 1, meter)?;
        }
        let bucket = &mut self.stacks[rank.bucket()];
        if bucket.is_empty() {
            self.ranks.push(rank);
            let mut place = self.ranks.len() - 1;
            while place > 0 && self.ranks[place - 1] < rank {
                self.ranks.swap(place - 1, place);
                place -= 1;
            }
        }
        bucket.make_room(1, meter)?;
        bucket.push(item);
        self.len += 1;
        Ok(())
    }

    #[cold]
    fn grow(&mut self, len: usize, meter: &mut Meter) -> Result<(), Limit> {
        meter.claim((len - self.stacks.len()) * size_of::<Vec<T>>())?;
        self.stacks.resize_with(len, Vec::new);
        Ok(())
    }

    #[inline(always)]
    pub fn least(&self) -> Option<Rank> {
        self.ranks.last().copied()
    }

    /// The latest item of the least rank.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        let rank = self.least()?;
        let bucket = &mut self.stacks[rank.bucket()];
        if bucket.len() == 1 {
            self.ranks.pop();
        }
        self.len -= 1;
        bucket.pop()
    }

    /// An item that is likely to be popped after `pops` others, so that what it needs can be fetched ahead.
    #[inline(always)]
    pub fn upcoming(&self, pops: usize) -> Option<&T> {
        let bucket = &self.stacks[self.least()?.bucket()];
        bucket.get(bucket.len().wrapping_sub(pops + 1))
    }
}
