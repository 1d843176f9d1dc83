//! Where a table keeps each state of a group.
//!
//! A state is a zone and a permutation. The zone is the set of cells that the group's tiles occupy, together with the
//! region that the blank is in. The permutation is the order in which those tiles stand, row by row, numbered
//! from 0 within their group.
//!
//! A permutation's index adds up, for each tile `n`, `n!` times the smaller tiles that come after it. Take a group of three:
//!
//! ```text
//! . 2 .    It occupies the cells 1, 3 and 5, and the blank is in the region {4, 6, 7, 8}.
//! 0 X 1    The permutation is 2 0 1, and its index is 2·2! + 0·1! = 4.
//! . . .    So the state's bit is its zone's number times `zone_bits`, plus 4.
//! ```
//!
//! A move along a row keeps the permutation. If tile 2 moves down, it jumps over tile 0, which takes 2! off the
//! index: 0 2 1 has the index 2. So a search follows the index by a few additions, and never works it out anew.

use super::cells::{Adjacency, Cells, members};
use crate::puzzle::{MAX_CELLS, Size, factorial};
use crate::search::kernel::memory::zeroed;

#[derive(Clone, Copy, PartialEq)]
pub struct Zone {
    pub occupied: Cells,
    pub region: Cells,
}

/// The zones of one set of occupied cells, in half a cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Placing {
    first_zone: u32,
    /// By cell: which of the zones has the blank there.
    cells: [u8; MAX_CELLS],
}

/// The same for all groups of one number of tiles on one size.
pub struct TableLayout {
    pub grid: Adjacency,
    pub tiles: usize,
    /// Those of colour 0 come first.
    pub zones: Vec<Zone>,
    /// The room for a zone's permutations, a bit each, in whole words.
    pub zone_bits: usize,
    /// By the low and the high bits of a set of occupied cells: two numbers whose sum is its place in `placings`.
    /// `high` has the place of the first set with those high bits, and `low` how far after that one it comes.
    low: [u16; 1 << split(true)],
    high: [u32; 1 << (split(true) + 1)],
    placings: Box<[Placing]>,
}

/// How many of a set's bits are its low ones.
const fn split(is_large: bool) -> usize {
    if is_large { 12 } else { 8 }
}

#[inline(always)]
fn halves(occupied: Cells, is_large: bool) -> (usize, usize) {
    let (bits, split) = (occupied as usize, split(is_large));
    (bits % (1 << split), (bits >> split) % (2 << split))
}

impl TableLayout {
    /// Nothing, if a table would have more bits than a `u32` can number.
    #[expect(clippy::large_stack_arrays, reason = "behind a pointer they would cost each look-up a read")]
    pub fn new(size: Size, tiles: usize) -> Option<Self> {
        let (grid, zone_bits) = (Adjacency::new(size), (factorial(tiles) as usize).next_multiple_of(64));
        let all: Vec<_> = sets(tiles).take_while(|&occupied| occupied <= grid.all).collect();
        let (mut low, mut high, mut placings) = ([0; _], [u32::MAX; _], zeroed::<Placing>(all.len()));
        for (place, &occupied) in (0..).zip(&all) {
            // In ascending order, the sets with the same high bits are together.
            let (low_bits, high_bits) = halves(occupied, size.is_large());
            high[high_bits] = high[high_bits].min(place);
            low[low_bits] = (place - high[high_bits]) as u16;
        }
        let mut zones = Vec::new();
        for colour in [0, 1] {
            for (placing, &occupied) in
                placings.iter_mut().zip(&all).filter(|(_, occupied)| grid.colour(**occupied) == colour)
            {
                placing.first_zone = zones.len() as u32;
                for (number, region) in (0..).zip(grid.regions(occupied)) {
                    members(region).for_each(|blank| placing.cells[blank] = number);
                    zones.push(Zone { occupied, region });
                }
            }
        }
        u32::try_from(zones.len() * zone_bits).ok()?;
        Some(Self { grid, tiles, zones, zone_bits, low, high, placings })
    }

    /// The length of a table.
    pub fn bytes(&self) -> usize {
        self.zones.len() * self.zone_bits / 8
    }

    /// The number of a zone. `is_large` is passed in because a search knows it as it is compiled.
    #[inline(always)]
    pub fn zone(&self, occupied: Cells, blank: usize, is_large: bool) -> usize {
        let (low, high) = halves(occupied, is_large);
        let placing = &self.placings[usize::from(self.low[low]) + self.high[high] as usize];
        placing.first_zone as usize + usize::from(placing.cells[blank])
    }

    /// A state's bit in a table.
    #[inline(always)]
    pub fn bit(&self, occupied: Cells, blank: usize, index: usize, is_large: bool) -> usize {
        self.zone(occupied, blank, is_large) * self.zone_bits + index
    }
}

/// Every set of `count` cells, in ascending order, by Gosper's rule.
///
/// The lowest run of ones carries one place up, and the rest of it goes to the bottom: `0b01110` is followed by `0b10011`.
fn sets(count: usize) -> impl Iterator<Item = Cells> {
    std::iter::successors(Some((1 << count) - 1), |&set: &Cells| {
        let carried = set + (1 << set.trailing_zeros());
        Some(carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    })
}

/// How a permutation's index changes when tile `a` jumps from before tile `b` to after it.
#[inline]
pub fn jump(a: u8, b: u8) -> isize {
    const FACTORIALS: [isize; 8] = [1, 1, 2, 6, 24, 120, 720, 5040];
    b.cmp(&a) as isize * FACTORIALS[usize::from(a.max(b))]
}

/// The index of a group's tiles as they stand, row by row.
pub fn permutation_index(tiles: &[u8]) -> usize {
    let mut index = 0;
    for (place, &tile) in tiles.iter().enumerate() {
        for &later in &tiles[place..] {
            // Only a smaller tile that has jumped over this one adds to the index.
            index += jump(later, tile).max(0);
        }
    }
    index as usize
}

/// Every permutation of `tiles` tiles, by index.
pub fn permutations(tiles: usize) -> Vec<Vec<u8>> {
    let mut all = vec![Vec::new()];
    for tile in 0..tiles {
        let mut longer = Vec::new();
        for smaller_after_it in 0..=tile {
            for shorter in &all {
                let (before, after) = shorter.split_at(tile - smaller_after_it);
                longer.push([before, &[tile as u8], after].concat());
            }
        }
        all = longer;
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn permutations_are_numbered_without_gaps() {
        let indices: Vec<_> = permutations(5).iter().map(|tiles| permutation_index(tiles)).collect();
        assert_eq!(indices, (0..120).collect::<Vec<_>>());
    }

    #[test]
    fn the_worked_example() {
        assert_eq!((permutation_index(&[2, 0, 1]), jump(2, 0), permutation_index(&[0, 2, 1])), (4, -2, 2));
    }
}
