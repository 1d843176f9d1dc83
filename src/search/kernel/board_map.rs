//! A hash map from boards, made for searches that fill it and empty it thousands of times a second.
//!
//! It differs from `HashMap` in two ways that the searches' speed rests on. An insertion branches on
//! a collision, which is rare, but not on whether the board was new, which is a coin toss. And
//! clearing it writes nothing, fourteen times in fifteen.

use super::memory::{prefetch, zeroed};
use crate::puzzle::Tiles;
use crate::search::{Limit, Meter};

/// Fifteen cells determine the sixteenth, so a slot has four bits left for the round that filled it.
/// Slots from earlier rounds count as empty.
const ONE_ROUND: u64 = 1 << 60;
const KEY_BITS: u64 = ONE_ROUND - 1;
const FEWEST_SLOTS: usize = 1 << 8;
/// A megabyte of slots.
const CACHED_SLOTS: usize = 1 << 17;
const MANY_SLOTS: usize = 1 << 21;
const VERY_MANY_SLOTS: usize = 1 << 24;

pub struct BoardMap<V> {
    slots: Box<[u64]>,
    values: Box<[V]>,
    round: u64,
    len: usize,
    /// How many boards fit before the table must grow.
    capacity: usize,
    /// The most boards held in any round since the slots were wiped.
    recent_peak: usize,
}

impl<V: Copy + Default> Default for BoardMap<V> {
    fn default() -> Self {
        Self::with_slots(0)
    }
}

impl<V: Copy + Default> BoardMap<V> {
    const SLOT_BYTES: usize = size_of::<u64>() + size_of::<V>();

    fn with_slots(slots: usize) -> Self {
        // A sparse table has fewer collisions, and a dense one fewer cache misses and bytes.
        let capacity = match slots {
            _ if slots <= CACHED_SLOTS => slots / 8,
            _ if slots <= MANY_SLOTS => slots / 3,
            _ => slots / 4 * 3,
        };
        Self {
            slots: zeroed(slots),
            values: zeroed(slots),
            round: ONE_ROUND,
            len: 0,
            capacity,
            recent_peak: 0,
        }
    }

    pub fn clear(&mut self, meter: &mut Meter) {
        self.recent_peak = self.recent_peak.max(std::mem::take(&mut self.len));
        if let Some(round) = self.round.checked_add(ONE_ROUND) {
            self.round = round;
        } else if self.recent_peak < self.capacity / 32 {
            // One hard instance must not slow down all the easy ones after it.
            meter.release(std::mem::take(self).slots.len() * Self::SLOT_BYTES);
        } else {
            self.slots.fill(0);
            (self.round, self.recent_peak) = (ONE_ROUND, 0);
        }
    }

    /// Makes room for `more` boards, if the meter allows it. Every insertion needs room.
    #[inline(always)]
    pub fn make_room(&mut self, more: usize, meter: &mut Meter) -> Result<(), Limit> {
        while self.len + more > self.capacity {
            self.grow(meter)?;
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        let slots = match self.slots.len() {
            // Memory is what limits the largest searches, so their tables grow by less.
            slots @ VERY_MANY_SLOTS.. => slots / 2 * 3,
            slots => FEWEST_SLOTS.max(2 * slots),
        };
        meter.claim(slots * Self::SLOT_BYTES)?;
        let mut old = std::mem::replace(self, Self::with_slots(slots));
        let old_bytes = old.slots.len() * Self::SLOT_BYTES;
        // The old table is given back piece by piece as the new one fills, so the two are never whole at once.
        while !old.slots.is_empty() {
            let kept = old.slots.len().saturating_sub(MANY_SLOTS);
            for (tiles, value) in old.iter_from(kept) {
                self.insert(tiles, value);
            }
            (old.slots, old.values) = (shortened(old.slots, kept), shortened(old.values, kept));
        }
        meter.release(old_bytes);
        Ok(())
    }

    /// Adds a board unless it is there. Returns whether it was new, and the value that it now has.
    #[inline(always)]
    pub fn insert(&mut self, tiles: Tiles, value: V) -> (bool, V) {
        let (at, new) = self.place(tiles, value);
        (new, if size_of::<V>() == 0 { value } else { self.values[at] })
    }

    /// Adds a board unless it is there. Returns its slot, and whether it was new.
    #[inline(always)]
    fn place(&mut self, tiles: Tiles, value: V) -> (usize, bool) {
        let key = self.key(tiles);
        let at = self.find(key);
        let new = std::mem::replace(&mut self.slots[at], key) != key;
        self.len += usize::from(new);
        if size_of::<V>() > 0 {
            self.values[at] = std::hint::select_unpredictable(new, value, self.values[at]);
        }
        (at, new)
    }

    /// A board's value, which is the default if the board is new.
    #[inline(always)]
    pub fn entry(&mut self, tiles: Tiles) -> &mut V {
        let at = self.place(tiles, V::default()).0;
        &mut self.values[at]
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The boards, each without its sixteenth cell, and their values.
    pub fn iter(&self) -> impl Iterator<Item = (Tiles, V)> {
        self.iter_from(0).take(self.len)
    }

    fn iter_from(&self, first: usize) -> impl Iterator<Item = (Tiles, V)> {
        let filled =
            self.slots[first..].iter().zip(&self.values[first..]).filter(|&(&slot, _)| slot >= self.round);
        filled.map(|(&slot, &value)| (Tiles(slot & KEY_BITS), value))
    }

    /// A hash that is good in its high bits, and ignores the sixteenth cell.
    #[inline(always)]
    pub fn hash(tiles: Tiles) -> u64 {
        (tiles.0 << 4).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }

    #[inline]
    pub fn get(&self, tiles: Tiles) -> Option<V> {
        let key = self.key(tiles);
        let at = self.find(key);
        (self.slots[at] == key).then(|| self.values[at])
    }

    #[inline(always)]
    pub fn prefetch(&self, tiles: Tiles) {
        let home = self.home(self.key(tiles));
        self.slots.get(home).inspect(|slot| prefetch(*slot));
        self.values.get(home).filter(|_| size_of::<V>() > 0).inspect(|value| prefetch(*value));
    }

    /// Starts to fetch the slots of many boards, unless the table is small enough to be in the cache.
    #[inline(always)]
    pub fn prefetch_all(&self, boards: impl Iterator<Item = Tiles>) {
        if self.slots.len() > CACHED_SLOTS {
            boards.for_each(|tiles| self.prefetch(tiles));
        }
    }

    #[inline(always)]
    fn key(&self, tiles: Tiles) -> u64 {
        tiles.0 & KEY_BITS | self.round
    }

    /// The slot to try first. Growing keeps the slots in order, so it reads and writes in sequence.
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        ((u128::from(Self::hash(Tiles(key))) * self.slots.len() as u128) >> 64) as usize
    }

    /// The slot that holds `key`, or else the empty one where it belongs.
    #[inline(always)]
    fn find(&self, key: u64) -> usize {
        let mut at = self.home(key);
        // One comparison for "of this round, and another board": only then is the difference in 1..=KEY_BITS.
        while (self.slots[at] ^ key).wrapping_sub(1) < KEY_BITS {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        at
    }
}

fn shortened<T>(items: Box<[T]>, len: usize) -> Box<[T]> {
    let mut items = items.into_vec();
    items.truncate(len);
    items.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Budget;

    #[test]
    fn it_keeps_first_values_through_growth_and_forgets_them_when_cleared() {
        let mut meter = Meter::new(Budget::unlimited());
        let mut map = BoardMap::<u64>::default();
        for round in 0..50 {
            let keys = if round == 3 { 0..5000 } else { 0..20 };
            for key in keys.clone() {
                map.make_room(1, &mut meter).unwrap();
                assert_eq!(map.get(Tiles(key)), None);
                assert_eq!(map.insert(Tiles(key), key + round), (true, key + round));
            }
            assert!(keys.into_iter().all(|key| map.insert(Tiles(key), 0) == (false, key + round)));
            map.clear(&mut meter);
        }
        assert_eq!(map.slots.len(), FEWEST_SLOTS);
    }

    #[test]
    fn a_table_of_several_pieces_grows_whole() {
        let (mut map, mut meter) =
            (BoardMap::<u8>::with_slots(2 * MANY_SLOTS), Meter::new(Budget::unlimited()));
        assert!((0..10_000).all(|key| map.insert(Tiles(key), key as u8).0));
        map.grow(&mut meter).unwrap();
        assert!((0..10_000).all(|key| map.get(Tiles(key)) == Some(key as u8)));
    }
}
