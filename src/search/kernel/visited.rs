//! The three ways in which breadth-first search can remember boards.

use std::collections::BTreeSet;

use super::board_map::BoardMap;
use super::ranks::RankTable;
use super::word::Word;
use crate::puzzle::{Size, factorial};
use crate::search::meter::{Limit, Meter};

pub trait Visited<W>: Send {
    fn clear(&mut self, meter: &mut Meter);

    /// Makes room for `more` boards, if the meter allows it.
    fn make_room(&mut self, more: usize, meter: &mut Meter) -> Result<(), Limit>;

    /// Hears which boards are about to be inserted.
    fn prefetch(&self, _boards: impl Iterator<Item = W>) {}

    /// Adds a board, and returns whether it was new.
    fn insert(&mut self, tiles: W) -> bool;
}

/// A search tree, as textbooks have it.
#[derive(Default)]
pub struct OrderedSet<W> {
    boards: BTreeSet<W>,
    claimed_boards: usize,
}

impl<W> OrderedSet<W> {
    /// A B-tree's nodes are at least half full, and have headers.
    const BYTES_PER_BOARD: usize = 3 * size_of::<W>();
}

impl<W: Word> Visited<W> for OrderedSet<W> {
    fn clear(&mut self, meter: &mut Meter) {
        self.boards.clear();
        meter.release(std::mem::take(&mut self.claimed_boards) * Self::BYTES_PER_BOARD);
    }

    fn make_room(&mut self, more: usize, meter: &mut Meter) -> Result<(), Limit> {
        let lacking = (self.boards.len() + more).saturating_sub(self.claimed_boards);
        meter.claim(lacking * Self::BYTES_PER_BOARD)?;
        self.claimed_boards += lacking;
        Ok(())
    }

    fn insert(&mut self, tiles: W) -> bool {
        self.boards.insert(tiles)
    }
}

#[derive(Default)]
pub struct HashedSet<W: Word>(BoardMap<W, ()>);

impl<W: Word> Visited<W> for HashedSet<W> {
    fn clear(&mut self, meter: &mut Meter) {
        self.0.clear(meter);
    }

    fn make_room(&mut self, more: usize, meter: &mut Meter) -> Result<(), Limit> {
        self.0.make_room(more, meter)
    }

    #[inline(always)]
    fn prefetch(&self, boards: impl Iterator<Item = W>) {
        self.0.prefetch_all(boards);
    }

    #[inline(always)]
    fn insert(&mut self, tiles: W) -> bool {
        self.0.insert(tiles, ()).0
    }
}

/// One bit for every board that there is, at the board's Cantor rank.
#[derive(Clone)]
pub struct CantorSet {
    ranks: RankTable,
    bits: Box<[u64]>,
}

impl CantorSet {
    pub fn new(size: Size) -> Self {
        let words = factorial(size.cells()).div_ceil(64) as usize;
        Self { ranks: RankTable::new(size.cells()), bits: vec![0; words].into() }
    }
}

impl Visited<u64> for CantorSet {
    fn clear(&mut self, _meter: &mut Meter) {
        self.bits.fill(0);
    }

    fn make_room(&mut self, _more: usize, _meter: &mut Meter) -> Result<(), Limit> {
        Ok(())
    }

    #[inline(always)]
    fn insert(&mut self, tiles: u64) -> bool {
        let rank = self.ranks.rank(tiles);
        let (word, bit) = (&mut self.bits[rank / 64], 1 << (rank % 64));
        let new = *word & bit == 0;
        *word |= bit;
        new
    }
}
