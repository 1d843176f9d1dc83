//! Filling a table by breadth-first search from the goal.
//!
//! Which moves a state has depends only on its zone, so the search keeps a bit set of permutations for each
//! zone, and moves them all at once. Every move changes the zone's colour, so layers alternate between two
//! halves of the zones. One half can be written in parallel while the other is read.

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
struct GrowingZone<'a> {
    /// The moves that lead here.
    arrivals: Box<[Arrival]>,
    /// A bit for each permutation.
    seen: &'a mut [u64],
    /// Those that were first seen in the latest layer of its colour.
    fresh: &'a mut [u64],
    any_fresh: bool,
    unseen: u32,
    /// Its part of the table, and of the whole distances if those are kept.
    bits: &'a mut [u8],
    distances: &'a mut [u8],
}

#[derive(Clone, Copy)]
struct Arrival {
    /// The zone's place in the other half.
    source: u32,
    /// The tile's place in the permutation before the move, and after it.
    places: [u8; 2],
}

/// By those two places: what each permutation's index becomes. It is empty where a move changes none.
type Reorderings = Vec<Vec<Vec<u16>>>;

/// The memory that building takes, the table's included.
pub fn bytes(layout: &TableLayout) -> usize {
    3 * layout.bytes()
        + layout.zones.len() * (size_of::<GrowingZone>() + 4 * layout.tiles * size_of::<Arrival>())
}

pub fn entries(layout: &TableLayout, goal: Zone, progress: &dyn Progress) -> Entries {
    let (grid, words, permutations) = (layout.grid, layout.zone_bits / 64, factorial(layout.tiles));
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
            GrowingZone {
                arrivals: arrivals.collect(),
                seen,
                fresh,
                any_fresh,
                unseen: permutations as u32 - u32::from(any_fresh),
                bits,
                distances: &mut [],
            }
        })
        .collect();

    let mut distances = zeroed(if layout.bytes() <= TINY_BYTES { 8 * layout.bytes() } else { 0 });
    for (zone, distances) in zones.iter_mut().zip(distances.chunks_mut(layout.zone_bits)) {
        zone.distances = distances;
    }

    let reorderings = reorderings(layout);
    let (mut latest, mut next) = zones.split_at_mut(half);
    if grid.colour(goal.occupied) == 1 {
        std::mem::swap(&mut latest, &mut next);
    }
    for distance in 1.. {
        let advance = |zones: &mut [GrowingZone]| {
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

impl GrowingZone<'_> {
    /// Makes the zone's part of the layer at `distance`, and returns how many states that is.
    fn advance(&mut self, latest: &[GrowingZone], reorderings: &Reorderings, distance: u8) -> u64 {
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
            members(fresh).for_each(|index| distances[index] = distance);
        }
        (self.any_fresh, self.unseen) = (found > 0, self.unseen - found);
        found.into()
    }
}

fn add_reordered(target: &mut [u64], source: &[u64], reordering: &[u16]) {
    if reordering.is_empty() {
        target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
    }
    for (&word, indices) in source.iter().zip(reordering.chunks(64)) {
        for index in members(word).map(|bit| usize::from(indices[bit])) {
            target[index / 64] |= 1 << (index % 64);
        }
    }
}

fn reorderings(layout: &TableLayout) -> Reorderings {
    let permutations = layout::permutations(layout.tiles);
    let reordering = |from: usize, to: usize| {
        // A vertical move jumps over fewer tiles than a row has, and any other over none.
        if !(1..layout.grid.size.columns()).contains(&from.abs_diff(to)) {
            return Vec::new();
        }
        let moved = |(index, tiles): (usize, &Vec<u8>)| {
            let jumped = &tiles[from.min(to)..=from.max(to)];
            let change: isize = jumped.iter().map(|&other| layout::jump(tiles[from], other)).sum();
            index.wrapping_add_signed(to.cmp(&from) as isize * change) as u16
        };
        permutations.iter().enumerate().map(moved).collect()
    };
    let places = || 0..layout.tiles;
    places().map(|from| places().map(|to| reordering(from, to)).collect()).collect()
}
