//! One group's distances from its goal, in one bit each.
//!
//! A move of one of the group's tiles changes the distance by exactly one, and the two possible results differ
//! in their second lowest bit. So that bit is all that a search needs, and a table is an eighth as large as one
//! of bytes. A start's distance is found by following the table down to the goal.
//!
//! For example, a move from the distance 6 leads to 5 or 7, which are `0b101` and `0b111`.

use std::sync::Arc;

use super::cells::{Adjacency, Cells, Mirror, members};
use super::layout::{self, TableLayout, Zone};
use crate::puzzle::{MAX_CELLS, Size};

/// All that decides a table's contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    pub size: Size,
    pub homes: Cells,
    /// The cells that the goal's blank can reach without moving a tile of the group.
    pub blank_region: Cells,
}

impl Pattern {
    /// The least of a group's mirror images, and the mirror that gives it. So symmetric groups share a table.
    pub fn canonical(size: Size, homes: Cells, blank: usize) -> (Self, Mirror) {
        let region = Adjacency::new(size).region(homes, blank);
        let image = |mirror: Mirror| {
            (
                Self {
                    size: mirror.image_size(),
                    homes: mirror.images(homes),
                    blank_region: mirror.images(region),
                },
                mirror,
            )
        };
        Mirror::all(size).map(image).min_by_key(|&(pattern, _)| pattern).expect("there is a mirror")
    }

    pub fn tiles(self) -> usize {
        self.homes.count_ones() as usize
    }

    pub fn goal(self) -> Zone {
        Zone { occupied: self.homes, region: self.blank_region }
    }
}

pub struct PatternTable {
    pub layout: Arc<TableLayout>,
    pub homes: Cells,
    pub entries: Entries,
}

pub struct Entries {
    pub bits: Box<[u8]>,
    /// Whole distances, which only a tiny table has. Its searches are so short that following it down to the goal
    /// would be a large part of them.
    pub distances: Box<[u8]>,
}

impl PatternTable {
    /// The second lowest bit of a state's distance.
    #[inline(always)]
    pub fn get(&self, bit: usize) -> u8 {
        self.entries.bits[bit / 8] >> (bit % 8) & 1
    }

    /// A state's whole distance. `tiles` has the group's own numbers for its tiles in the `occupied` cells, and
    /// `index` is that of their permutation.
    pub fn distance(
        &self,
        mut tiles: [u8; MAX_CELLS],
        mut occupied: Cells,
        mut blank: usize,
        mut index: usize,
    ) -> u8 {
        let (layout, grid, is_large) = (&self.layout, self.layout.grid, self.layout.grid.size.is_large());
        let bit = layout.bit(occupied, blank, index, is_large);
        if let Some(&distance) = self.entries.distances.get(bit) {
            return distance;
        }
        // The distance's two lowest bits tell a closer state from a further one. The lowest is the zone's colour.
        let low_bits = 2 * self.get(bit) + grid.colour(occupied ^ self.homes);
        for moves in 0..u8::MAX {
            let closer = grid.moves(occupied, grid.region(occupied, blank)).find_map(|(from, to)| {
                let jumped = members(occupied & ((1 << from.max(to)) - (2 << from.min(to))));
                let change: isize = jumped.map(|cell| layout::jump(tiles[from], tiles[cell])).sum();
                let index = index.wrapping_add_signed(to.cmp(&from) as isize * change);
                let bit = self.get(layout.bit(occupied ^ 1 << from ^ 1 << to, from, index, is_large));
                (bit == low_bits.wrapping_sub(moves + 1) >> 1 & 1).then_some((from, to, index))
            });
            let Some((from, to, reordered)) = closer else { return moves };
            (tiles[to], occupied, blank, index) =
                (tiles[from], occupied ^ 1 << from ^ 1 << to, from, reordered);
        }
        unreachable!("no state is that far from its goal")
    }
}
