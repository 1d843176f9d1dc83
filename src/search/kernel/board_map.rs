//! A hash map from boards, made for searches that fill it and empty it thousands of times a second.
//!
//! It differs from `HashMap` in two ways that the searches' speed rests on. An insertion branches on
//! a collision, which is rare, but not on whether the board was new, which is a coin toss. And
//! clearing it writes nothing, fourteen times in fifteen.

use super::memory::{prefetch, zeroed};
use super::word::Word;
use crate::search::meter::{Limit, Meter};

const FEWEST_SLOTS: usize = 1 << 8;
/// A megabyte of slots.
const CACHED_SLOTS: usize = 1 << 17;
const MANY_SLOTS: usize = 1 << 21;
const VERY_MANY_SLOTS: usize = 1 << 24;

pub struct BoardMap<W, V> {
    slots: Box<[W]>,
    values: Box<[V]>,
    /// How often the map has been cleared since its slots were wiped, plus one, in the top four bits.
    round: W,
    len: usize,
    /// How many boards fit before the table must grow.
    capacity: usize,
    /// The most boards held in any round since the slots were wiped.
    recent_peak: usize,
}

impl<W: Word, V: Copy + Default> Default for BoardMap<W, V> {
    fn default() -> Self {
        Self::with_slots(0)
    }
}

impl<W: Word, V: Copy + Default> BoardMap<W, V> {
    const SLOT_BYTES: usize = size_of::<W>() + size_of::<V>();

    /// A board's other cells determine its last, so a slot has its top four bits left for the round that
    /// filled it. Slots from earlier rounds count as empty.
    #[inline(always)]
    fn key_bits() -> W {
        W::max_value() >> 4
    }

    fn one_round() -> W {
        Self::key_bits() + W::one()
    }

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
            round: Self::one_round(),
            len: 0,
            capacity,
            recent_peak: 0,
        }
    }

    pub fn clear(&mut self, meter: &mut Meter) {
        self.recent_peak = self.recent_peak.max(std::mem::take(&mut self.len));
        if let Some(round) = self.round.checked_add(&Self::one_round()) {
            self.round = round;
        } else if self.recent_peak < self.capacity / 32 {
            // One hard instance must not slow down all the easy ones after it.
            meter.release(std::mem::take(self).slots.len() * Self::SLOT_BYTES);
        } else {
            self.slots.fill(W::zero());
            (self.round, self.recent_peak) = (Self::one_round(), 0);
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
    pub fn insert(&mut self, tiles: W, value: V) -> (bool, V) {
        let (at, new) = self.place(tiles, value);
        (new, if size_of::<V>() == 0 { value } else { self.values[at] })
    }

    /// Adds a board unless it is there. Returns its slot, and whether it was new.
    #[inline(always)]
    fn place(&mut self, tiles: W, value: V) -> (usize, bool) {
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
    pub fn entry(&mut self, tiles: W) -> &mut V {
        let at = self.place(tiles, V::default()).0;
        &mut self.values[at]
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The boards, each without the top four bits, and their values.
    pub fn iter(&self) -> impl Iterator<Item = (W, V)> {
        self.iter_from(0).take(self.len)
    }

    fn iter_from(&self, first: usize) -> impl Iterator<Item = (W, V)> {
        let filled =
            self.slots[first..].iter().zip(&self.values[first..]).filter(|&(&slot, _)| slot >= self.round);
        filled.map(|(&slot, &value)| (slot & Self::key_bits(), value))
    }

    /// A hash that is good in its high bits, and ignores the top four bits of the word.
    #[inline(always)]
    pub fn hash(tiles: W) -> u64 {
        const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
        let key: u128 = (tiles << 4).into();
        (key as u64 ^ ((key >> 64) as u64).wrapping_mul(GOLDEN).rotate_left(32)).wrapping_mul(GOLDEN)
    }

    #[inline]
    pub fn get(&self, tiles: W) -> Option<V> {
        let key = self.key(tiles);
        let at = self.find(key);
        (self.slots[at] == key).then(|| self.values[at])
    }

    #[inline(always)]
    pub fn prefetch(&self, tiles: W) {
        let home = self.home(self.key(tiles));
        if let Some(slot) = self.slots.get(home) {
            prefetch(slot);
        }
        if size_of::<V>() > 0
            && let Some(value) = self.values.get(home)
        {
            prefetch(value);
        }
    }

    /// Starts to fetch the slots of many boards, unless the table is small enough to be in the cache.
    #[inline(always)]
    pub fn prefetch_all(&self, boards: impl Iterator<Item = W>) {
        if self.slots.len() > CACHED_SLOTS {
            boards.for_each(|tiles| self.prefetch(tiles));
        }
    }

    #[inline(always)]
    fn key(&self, tiles: W) -> W {
        tiles & Self::key_bits() | self.round
    }

    /// The slot to try first. Growing keeps the slots in order, so it reads and writes in sequence.
    #[inline(always)]
    fn home(&self, key: W) -> usize {
        ((u128::from(Self::hash(key)) * self.slots.len() as u128) >> 64) as usize
    }

    /// The slot that holds `key`, or else the empty one where it belongs.
    #[inline(always)]
    fn find(&self, key: W) -> usize {
        let mut at = self.home(key);
        // One comparison asks whether the slot has another board of this round. With 16 bits, and the key 0x3ABC:
        //   slot 0x3ABC, this board:        0x0000 - 1 wraps round, so stop
        //   slot 0x2DEF, an earlier round:  0x1753 - 1 is not below 0x0FFF, so stop
        //   slot 0x3DEF, another board:     0x0753 - 1 is below it, so go on
        while (self.slots[at] ^ key).wrapping_sub(&W::one()) < Self::key_bits() {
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
    use crate::search::meter::Budget;

    #[test]
    fn it_keeps_first_values_through_growth_and_forgets_them_when_cleared() {
        let mut meter = Meter::new(Budget::unlimited());
        let mut map = BoardMap::<u64, u64>::default();
        for round in 0..50 {
            let keys = if round == 3 { 0..5000 } else { 0..20 };
            for key in keys.clone() {
                map.make_room(1, &mut meter).unwrap();
                assert_eq!(map.get(key), None);
                assert_eq!(map.insert(key, key + round), (true, key + round));
            }
            assert!(keys.into_iter().all(|key| map.insert(key, 0) == (false, key + round)));
            map.clear(&mut meter);
        }
        assert_eq!(map.slots.len(), FEWEST_SLOTS);
    }

    #[test]
    fn a_table_of_several_pieces_grows_whole() {
        let (mut map, mut meter) =
            (BoardMap::<u64, u8>::with_slots(2 * MANY_SLOTS), Meter::new(Budget::unlimited()));
        assert!((0..10_000).all(|key| map.insert(key, key as u8).0));
        map.grow(&mut meter).unwrap();
        assert!((0..10_000).all(|key| map.get(key) == Some(key as u8)));
    }
}
