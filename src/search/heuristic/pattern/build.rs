//! Filling a table by breadth-first search from the goal.
//!
//! A state is the cells that the group occupies, the region that the blank is in, and the order of
//! the tiles. Which moves exist depends only on the first two, so the search keeps one bit set of
//! orders for each such pair, and moves all of its orders at once.

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use rayon::prelude::*;

use super::layout::{self, Cells, Pattern};
use crate::progress::Progress;
use crate::puzzle::Size;
use crate::search::kernel::memory::zeroed;
use crate::search::{Budget, Limits, StopFlag};

/// The orders of the tiles, for one placing and one region of the blank.
struct Region {
    cells: Cells,
    seen: Box<[u64]>,
    /// The orders that were first seen in this placing's latest layer.
    fresh: Box<[u64]>,
    any_fresh: bool,
}

struct Placing<'a> {
    occupied: Cells,
    regions: Vec<Region>,
    /// This placing's part of the table.
    values: &'a mut [u8],
}

struct Builder {
    size: Size,
    /// By placing number: its index among the placings of its colour.
    indices: Vec<usize>,
    /// By a tile's place in the order before a move, and after it: what each order becomes.
    reorderings: Vec<Vec<Vec<u16>>>,
}

pub fn table(pattern: Pattern, progress: &dyn Progress) -> Result<Box<[u8]>> {
    // The bit sets take a little over half as much as the table.
    let bytes = pattern.entries() as u64 / 4 * 7;
    ensure!(
        Budget::new(Limits::default(), StopFlag::default()).has_room_for(bytes),
        "building a pattern database takes {}, and there is not that much memory",
        ByteSize(bytes)
    );
    progress.begin(&format!("building a table of {} tiles", pattern.tiles()), pattern.entries() as u64);
    let mut table = zeroed(pattern.entries());

    // On a chessboard every move changes a tile's colour, so layers alternate between two halves of
    // the placings. One half can be written in parallel while the other is read.
    let colour = |cells| layout::members(cells).map(|cell| pattern.size.distance(0, cell)).sum::<usize>() % 2;
    let mut halves = [Vec::new(), Vec::new()];
    let mut indices = Vec::new();
    for (occupied, values) in pattern.placings().zip(table.chunks_mut(pattern.orders())) {
        let half = &mut halves[colour(occupied) ^ colour(pattern.homes)];
        indices.push(half.len());
        half.push(Placing::new(pattern, occupied, values));
    }

    let builder = Builder { size: pattern.size, indices, reorderings: reorderings(pattern) };
    let [mut latest, mut next] = halves;
    for depth in 1.. {
        let advance = |placing: &mut Placing| progress.advance(builder.advance(placing, &latest, depth));
        next.par_iter_mut().for_each(advance);
        if !next.iter().flat_map(|placing| &placing.regions).any(|region| region.any_fresh) {
            break;
        }
        std::mem::swap(&mut latest, &mut next);
    }
    Ok(table)
}

impl<'a> Placing<'a> {
    fn new(pattern: Pattern, occupied: Cells, values: &'a mut [u8]) -> Self {
        let mut regions = Vec::new();
        let mut covered = occupied;
        while let cell = covered.trailing_ones() as usize
            && cell < pattern.size.cells()
        {
            let cells = layout::region(pattern.size, occupied, cell);
            covered |= cells;
            let is_goal = (occupied, cells) == (pattern.homes, pattern.blank_region);
            let mut seen = vec![0; pattern.orders().div_ceil(64)].into_boxed_slice();
            seen[0] = u64::from(is_goal);
            regions.push(Region { cells, fresh: seen.clone(), seen, any_fresh: is_goal });
        }
        Self { occupied, regions, values }
    }
}

impl Builder {
    /// Makes a placing's part of the layer at `depth`, and returns how many entries of the table that fills.
    fn advance(&self, placing: &mut Placing, latest: &[Placing], depth: u8) -> u64 {
        for region in &mut placing.regions {
            self.gather(placing.occupied, region, latest);
        }
        if !placing.regions.iter().any(|region| region.any_fresh) {
            return 0;
        }
        let mut filled = 0;
        for (word, values) in placing.values.chunks_mut(64).enumerate() {
            let (mut seen, mut fresh) = (0, 0);
            for region in &mut placing.regions {
                seen |= region.seen[word];
                fresh |= region.fresh[word];
                region.seen[word] |= region.fresh[word];
            }
            for bit in ones(fresh & !seen) {
                values[bit] = depth;
                filled += 1;
            }
        }
        filled
    }

    /// Collects the unseen orders that one move brings from the latest layer into `region`.
    fn gather(&self, occupied: Cells, region: &mut Region, latest: &[Placing]) {
        if std::mem::take(&mut region.any_fresh) {
            region.fresh.fill(0);
        }
        let place = |cells: Cells, cell: usize| (cells & ((1 << cell) - 1)).count_ones() as usize;
        let mut any_arrived = false;
        for from in layout::members(region.cells) {
            for to in self.size.neighbours(from).filter(|to| occupied >> to & 1 == 1) {
                let before = occupied ^ 1 << from ^ 1 << to;
                let source =
                    &latest[self.indices[usize::from(layout::placing_numbers()[usize::from(before)])]];
                let blank_was_here = |source: &&Region| source.cells >> to & 1 == 1 && source.any_fresh;
                if let Some(source) = source.regions.iter().find(blank_was_here) {
                    let reordering = &self.reorderings[place(before, from)][place(occupied, to)];
                    add_reordered(&mut region.fresh, &source.fresh, reordering);
                    any_arrived = true;
                }
            }
        }
        if any_arrived {
            region.fresh.iter_mut().zip(&region.seen).for_each(|(fresh, seen)| *fresh &= !seen);
            region.any_fresh = region.fresh.iter().any(|&word| word != 0);
        }
    }
}

/// An empty `reordering` stands for a move that keeps the order.
fn add_reordered(target: &mut [u64], source: &[u64], reordering: &[u16]) {
    if reordering.is_empty() {
        target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
    }
    for (&word, orders) in source.iter().zip(reordering.chunks(64)) {
        for order in ones(word).map(|bit| usize::from(orders[bit])) {
            target[order / 64] |= 1 << (order % 64);
        }
    }
}

fn reorderings(pattern: Pattern) -> Vec<Vec<Vec<u16>>> {
    let orders = layout::orders(pattern.tiles());
    let reordering = |from: usize, to: usize| {
        let moved = |order: &Vec<u8>| {
            let mut order = order.clone();
            let tile = order.remove(from);
            order.insert(to, tile);
            layout::order_number(&order) as u16
        };
        let needed = (1..pattern.size.columns()).contains(&from.abs_diff(to));
        if needed { orders.iter().map(moved).collect() } else { Vec::new() }
    };
    let places = || 0..pattern.tiles();
    places().into_par_iter().map(|from| places().map(|to| reordering(from, to)).collect()).collect()
}

fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
