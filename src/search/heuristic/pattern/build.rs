//! Filling a table by breadth-first search from the goal.
//!
//! Which moves a state has depends only on its zone, so the search keeps a bit set of orders for each zone, and
//! moves all of its orders at once. Every move changes the zone's colour, so layers alternate between two halves
//! of the zones. One half can be written in parallel while the other is read.

use rayon::prelude::*;

use super::cells::{Cells, members};
use super::layout::{self, TableLayout, Zone};
use super::table::Entries;
use crate::progress::Progress;
use crate::puzzle::factorial;
use crate::search::kernel::memory::zeroed;

/// Tables up to this length keep whole distances too.
const TINY_BYTES: usize = 100_000;

/// A zone while its table is built.
struct Orders<'a> {
    /// The moves that lead here.
    arrivals: Box<[Arrival]>,
    seen: &'a mut [u64],
    /// Those that were first seen in the latest layer of its colour.
    fresh: &'a mut [u64],
    any_fresh: bool,
    unseen: u32,
    /// Its part of the table.
    bits: &'a mut [u8],
    distances: &'a mut [u8],
}

#[derive(Clone, Copy)]
struct Arrival {
    /// The zone's place in the other half.
    source: u32,
    /// The tile's place in the order before the move, and after it.
    places: [u8; 2],
}

/// By those two places: what each order becomes. It is empty where a move keeps the order.
type Reorderings = Vec<Vec<Vec<u16>>>;

/// The memory that building takes, the table's included.
pub fn bytes(layout: &TableLayout) -> usize {
    3 * layout.bytes() + layout.zones.len() * (size_of::<Orders>() + 4 * layout.tiles * size_of::<Arrival>())
}

pub fn entries(layout: &TableLayout, goal: Zone, progress: &dyn Progress) -> Entries {
    let (grid, words, orders) = (layout.grid, layout.zone_bits / 64, factorial(layout.tiles));
    let (mut bits, mut seen, mut fresh) =
        (zeroed(layout.bytes()), zeroed(layout.bytes() / 8), zeroed(layout.bytes() / 8));
    let half = layout.zones.partition_point(|zone| grid.colour(zone.occupied) == 0);
    let place = |cells: Cells, cell: usize| (cells & ((1 << cell) - 1)).count_ones() as u8;

    let sets = (
        &layout.zones,
        seen.par_chunks_mut(words),
        fresh.par_chunks_mut(words),
        bits.par_chunks_mut(8 * words),
    );
    let mut zones: Vec<_> = sets
        .into_par_iter()
        .map(|(zone, seen, fresh, bits)| {
            // Each move out of the zone, made backwards.
            let arrivals = grid.moves(zone.occupied, zone.region).map(|(here, there)| {
                let before = zone.occupied ^ 1 << here ^ 1 << there;
                let source = layout.zone(before, here, grid.size.is_large());
                Arrival {
                    source: source.checked_sub(half).unwrap_or(source) as u32,
                    places: [place(before, there), place(zone.occupied, here)],
                }
            });
            let any_fresh = *zone == goal;
            (seen[0], fresh[0]) = (any_fresh.into(), any_fresh.into());
            Orders {
                arrivals: arrivals.collect(),
                seen,
                fresh,
                any_fresh,
                unseen: orders as u32 - u32::from(any_fresh),
                bits,
                distances: &mut [],
            }
        })
        .collect();

    let mut distances = zeroed(if layout.bytes() <= TINY_BYTES { 8 * layout.bytes() } else { 0 });
    zones
        .iter_mut()
        .zip(distances.chunks_mut(layout.zone_bits))
        .for_each(|(zone, distances)| zone.distances = distances);

    let reorderings = reorderings(layout);
    let (mut latest, mut next) = zones.split_at_mut(half);
    if grid.colour(goal.occupied) == 1 {
        std::mem::swap(&mut latest, &mut next);
    }
    for distance in 1.. {
        let advance = |zones: &mut [Orders]| {
            let found = zones.iter_mut().map(|zone| zone.advance(latest, &reorderings, distance)).sum();
            progress.advance(found);
            found
        };
        if next.par_chunks_mut(64).map(advance).sum::<u64>() == 0 {
            break;
        }
        std::mem::swap(&mut latest, &mut next);
    }
    drop(zones);
    Entries { bits, distances }
}

impl Orders<'_> {
    /// Makes the zone's part of the layer at `distance`, and returns how many states that is.
    fn advance(&mut self, latest: &[Orders], reorderings: &Reorderings, distance: u8) -> u64 {
        if std::mem::take(&mut self.any_fresh) {
            self.fresh.fill(0);
        }
        for &Arrival { source, places: [before, after] } in self.arrivals.iter().filter(|_| self.unseen > 0) {
            let source = &latest[source as usize];
            if source.any_fresh {
                add_reordered(
                    self.fresh,
                    source.fresh,
                    &reorderings[usize::from(before)][usize::from(after)],
                );
                self.any_fresh = true;
            }
        }
        if !self.any_fresh {
            return 0;
        }
        let (mut found, is_set) = (0, distance & 2 != 0);
        for ((fresh, seen), bits) in
            self.fresh.iter_mut().zip(&mut *self.seen).zip(self.bits.as_chunks_mut().0)
        {
            *fresh &= !*seen;
            *seen |= *fresh;
            found += fresh.count_ones();
            if is_set {
                *bits = (u64::from_le_bytes(*bits) | *fresh).to_le_bytes();
            }
        }
        for (&fresh, distances) in self.fresh.iter().zip(self.distances.chunks_mut(64)) {
            members(fresh).for_each(|order| distances[order] = distance);
        }
        (self.any_fresh, self.unseen) = (found > 0, self.unseen - found);
        found.into()
    }
}

fn add_reordered(target: &mut [u64], source: &[u64], reordering: &[u16]) {
    if reordering.is_empty() {
        target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
    }
    for (&word, orders) in source.iter().zip(reordering.chunks(64)) {
        for order in members(word).map(|bit| usize::from(orders[bit])) {
            target[order / 64] |= 1 << (order % 64);
        }
    }
}

fn reorderings(layout: &TableLayout) -> Reorderings {
    let orders = layout::orders(layout.tiles);
    let reordering = |from: usize, to: usize| {
        let moved = |(number, order): (usize, &Vec<u8>)| {
            let change: isize = order[from.min(to)..=from.max(to)]
                .iter()
                .map(|&other| layout::passing(order[from], other))
                .sum();
            number.wrapping_add_signed(to.cmp(&from) as isize * change) as u16
        };
        let needed = (1..layout.grid.size.columns()).contains(&from.abs_diff(to));
        if needed { orders.iter().enumerate().map(moved).collect() } else { Vec::new() }
    };
    let places = || 0..layout.tiles;
    places().map(|from| places().map(|to| reordering(from, to)).collect()).collect()
}
