//! A priority queue for searches, whose many items have few different keys.
//!
//! The items of each key stand on a stack of their own, and only the keys that have any are kept in
//! order. A new key is nearly always close to the least, so a sorted list beats a heap.

use super::memory::Buffer;
use crate::search::meter::{Limit, Meter};

/// An item's place in the order: by priority, then by `h`, the least first.
///
/// From the highest bits down it holds the priority, 8 bits of `h` and 16 of `g`. So one comparison orders two keys,
/// and `g` and `h` number the key's stack. Priority 50 with `h` = 20 and `g` = 30 is `0x32_14_001E`, on stack `0x1E14`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    /// The priority must be below 2^40, and be the same whenever `h` and `g` are.
    #[inline(always)]
    pub fn new(priority: u64, h: u8, g: u16) -> Self {
        Self(priority << 24 | u64::from(h) << 16 | u64::from(g))
    }

    /// By `h` alone.
    #[inline(always)]
    pub fn of_h(h: u8) -> Self {
        Self::new(0, h, 0)
    }

    /// By a small priority alone, which is then also the number of its stack.
    #[inline(always)]
    pub fn of_priority(priority: u16) -> Self {
        Self::new(priority.into(), priority as u8, priority >> 8)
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
    /// The keys that have items. The least comes last.
    keys: Vec<Key>,
    len: usize,
}

impl<T> Default for Buckets<T> {
    fn default() -> Self {
        Self { stacks: Vec::new(), keys: Vec::new(), len: 0 }
    }
}

impl<T: Copy> Buckets<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.keys.drain(..).for_each(|key| self.stacks[key.bucket()].clear());
        self.len = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, key: Key, item: T, meter: &mut Meter) -> Result<(), Limit> {
        if key.bucket() >= self.stacks.len() {
            self.grow(key.bucket() + 1, meter)?;
        }
        let bucket = &mut self.stacks[key.bucket()];
        if bucket.is_empty() {
            self.keys.push(key);
            let mut place = self.keys.len() - 1;
            while place > 0 && self.keys[place - 1] < key {
                self.keys.swap(place - 1, place);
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
    pub fn least(&self) -> Option<Key> {
        self.keys.last().copied()
    }

    /// The latest item of the least key.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        let key = self.least()?;
        let bucket = &mut self.stacks[key.bucket()];
        if bucket.len() == 1 {
            self.keys.pop();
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
