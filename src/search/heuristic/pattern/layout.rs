//! Where a table keeps each state of a group: by the cells that its tiles occupy and the region that the blank
//! is in, which together are a zone, and then by the order in which the tiles stand, row by row.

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
    /// The room for a zone's orders, a bit each, in whole words.
    pub zone_bits: usize,
    /// By the low and the high bits of a set of occupied cells: two numbers whose sum is its place in `placings`.
    low: [u16; 1 << split(true)],
    high: [u32; 1 << (split(true) + 1)],
    placings: Box<[Placing]>,
}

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

    /// A search knows `is_large` of its size as it is compiled.
    #[inline(always)]
    pub fn zone(&self, occupied: Cells, blank: usize, is_large: bool) -> usize {
        let (low, high) = halves(occupied, is_large);
        let placing = &self.placings[usize::from(self.low[low]) + self.high[high] as usize];
        placing.first_zone as usize + usize::from(placing.cells[blank])
    }

    /// A state's bit in a table.
    #[inline(always)]
    pub fn bit(&self, occupied: Cells, blank: usize, order: usize, is_large: bool) -> usize {
        self.zone(occupied, blank, is_large) * self.zone_bits + order
    }
}

/// Every set of `count` cells, in ascending order, by Gosper's rule.
fn sets(count: usize) -> impl Iterator<Item = Cells> {
    std::iter::successors(Some((1 << count) - 1), |&set: &Cells| {
        let carried = set + (1 << set.trailing_zeros());
        Some(carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    })
}

/// What it adds to the number of a group's order that its tile `a` moves from before its tile `b` to after it.
///
/// Tile `n` can precede up to `n` smaller ones, so weights of `n!` make a factorial number system. A move changes
/// the number only by the weights of the few pairs that it turns round.
#[inline]
pub fn passing(a: u8, b: u8) -> isize {
    const WEIGHTS: [isize; 8] = [1, 1, 2, 6, 24, 120, 720, 5040];
    b.cmp(&a) as isize * WEIGHTS[usize::from(a.max(b))]
}

/// The number of an order: the group's tiles as they stand, row by row.
pub fn order_number(order: &[u8]) -> usize {
    let weigh = |(place, &tile): (usize, &u8)| {
        order[place..].iter().map(|&later| passing(later, tile).max(0)).sum::<isize>()
    };
    order.iter().enumerate().map(weigh).sum::<isize>() as usize
}

/// Every order of `tiles` tiles, by number.
pub fn orders(tiles: usize) -> Vec<Vec<u8>> {
    (0..tiles).fold(vec![Vec::new()], |shorter, tile| {
        let with_tile = |preceded: usize, order: &Vec<u8>| {
            let (before, after) = order.split_at(tile - preceded);
            [before, &[tile as u8], after].concat()
        };
        (0..=tile).flat_map(|preceded| shorter.iter().map(move |order| with_tile(preceded, order))).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_are_numbered_without_gaps() {
        let numbers: Vec<_> = orders(5).iter().map(|order| order_number(order)).collect();
        assert_eq!(numbers, (0..120).collect::<Vec<_>>());
    }
}
