//! Where a table keeps each placing of a group's tiles: by the cells that they occupy, then by their order.

use std::sync::LazyLock;

use crate::puzzle::{Size, factorial};

/// A set of cells, one bit each.
pub type Cells = u16;

pub fn members(cells: Cells) -> impl Iterator<Item = usize> {
    (0..Cells::BITS as usize).filter(move |cell| cells >> cell & 1 == 1)
}

/// All that decides a table's contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub size: Size,
    pub homes: Cells,
    /// The cells that the goal's blank can reach without moving a tile of the group.
    pub blank_region: Cells,
}

impl Pattern {
    pub fn new(size: Size, homes: Cells, blank: usize) -> Self {
        Self { size, homes, blank_region: region(size, homes, blank) }
    }

    pub fn tiles(self) -> usize {
        self.homes.count_ones() as usize
    }

    /// The number of orders that the group's tiles can stand in.
    pub fn orders(self) -> usize {
        factorial(self.tiles()) as usize
    }

    /// Every set of cells that the group can occupy, in the table's order.
    pub fn placings(self) -> impl Iterator<Item = Cells> {
        let every_cell = Cells::MAX >> (Cells::BITS as usize - self.size.cells());
        (0..=every_cell).filter(move |cells| cells.count_ones() == self.homes.count_ones())
    }

    pub fn entries(self) -> usize {
        self.placings().count() * self.orders()
    }
}

/// The cells that a blank can reach without entering an occupied one.
pub fn region(size: Size, occupied: Cells, blank: usize) -> Cells {
    let (mut reached, mut fresh): (Cells, Cells) = (0, 1 << blank);
    while fresh != 0 {
        let cell = fresh.trailing_zeros() as usize;
        reached |= 1 << cell;
        fresh = size.neighbours(cell).fold(fresh, |fresh, next| fresh | 1 << next) & !occupied & !reached;
    }
    reached
}

/// For every set of cells, its place among the sets of as many cells.
pub fn placing_numbers() -> &'static [u16; 1 << 16] {
    static NUMBERS: LazyLock<Box<[u16; 1 << 16]>> = LazyLock::new(|| {
        let mut counts = [0; 17];
        let number = |cells: Cells| {
            let count = &mut counts[cells.count_ones() as usize];
            std::mem::replace(count, *count + 1)
        };
        (0..=Cells::MAX).map(number).collect::<Box<[u16]>>().try_into().expect("one number for each set")
    });
    &NUMBERS
}

/// What it adds to an order's number that two tiles, counted within their group, stand the wrong way round.
///
/// Tile `n` can precede up to `n` smaller ones, so these weights make a factorial number system. A
/// move changes the number only by the weights of the few pairs that it turns round.
pub fn pair_weight(a: usize, b: usize) -> usize {
    factorial(a.max(b)) as usize
}

/// The number of an order: the group's tiles as they stand, row by row.
pub fn order_number(order: &[u8]) -> usize {
    let weigh = |(place, &tile): (usize, &u8)| {
        order[place..].iter().filter(|&&later| later < tile).count() * pair_weight(tile.into(), 0)
    };
    order.iter().enumerate().map(weigh).sum()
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
