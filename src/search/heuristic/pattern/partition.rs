//! Looking a board up in the tables of one partition, a move at a time.
//!
//! Each group has its own mirror. The search never sees it: it would rename the moves, and so change which path
//! is smallest.

use std::sync::Arc;

use anyhow::Result;
use smallvec::SmallVec;

use super::cells::{Cells, Mirror, members};
use super::layout::{self, TableLayout};
use super::table::{Pattern, PatternTable};
use crate::puzzle::{Board, MAX_CELLS, Size};
use crate::search::heuristic::slide::{Slide, TILE_VALUES};
use crate::search::kernel::memory::prefetch_at;
use crate::search::kernel::step::Step;

/// What a view of up to `GROUPS` groups knows of a board.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Lookup<const GROUPS: usize> {
    /// By group: its occupied cells, and above them the number of its order.
    states: [u64; GROUPS],
    /// A byte for each group. Until its table has been read, the group that moved last counts as further away.
    distances: u64,
    /// That group's bit in its table, and one of its tiles.
    bit: u32,
    tile: u8,
}

/// All that the move of one tile needs.
#[derive(Clone)]
#[repr(C, align(64))]
struct TileRule<const GROUPS: usize> {
    /// By tile: what it adds to the group's order that this one passes it.
    passing: [i32; TILE_VALUES],
    /// All ones at its group's state. Some processors hold every read back until they know where earlier writes go,
    /// so a state is changed through this, and not by its index.
    mask: [u64; GROUPS],
    group: usize,
    /// The lowest bit of the group's distance.
    one: u64,
    images: Arc<[MirroredStep; Step::MOVES]>,
    layout: Arc<TableLayout>,
    table: Arc<PatternTable>,
}

/// A step as it looks in a group's mirror.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct MirroredStep {
    /// What it adds to the occupied cells.
    cells: i32,
    /// Whether the tile moves later (1) or earlier (-1) in the image's reading order.
    sign: i32,
    /// Where the bits are of the tiles that it passes in that order, filled up with the blank's.
    passed: [u8; 4],
    blank: u8,
}

struct Group {
    /// In the order of their homes in the mirror.
    tiles: Vec<usize>,
    /// By cell: its image.
    cells: Vec<usize>,
}

pub struct Partition<const GROUPS: usize> {
    /// By tile. The blank is a copy of some tile, and is never looked up.
    members: Box<[TileRule<GROUPS>; TILE_VALUES]>,
    groups: Vec<Group>,
}

fn images(size: Size, mirror: Mirror) -> [MirroredStep; Step::MOVES] {
    let mut images = [MirroredStep::default(); Step::MOVES];
    for (destination, step) in Step::all(size) {
        let (from, to) = (mirror.image(step.blank()), mirror.image(destination));
        let mut between =
            (0..size.cells()).filter(|&cell| (from.min(to) + 1..from.max(to)).contains(&mirror.image(cell)));
        let passed = [(); 4].map(|()| Slide::bits_of(between.next().unwrap_or(step.blank()), size));
        images[step.index()] = MirroredStep {
            cells: (1 << to) - (1 << from),
            sign: to.cmp(&from) as i32,
            passed,
            blank: from as u8,
        };
    }
    images
}

impl<const GROUPS: usize> Partition<GROUPS> {
    /// The `partition` has the homes of each group.
    pub(super) fn new(
        goal: Board,
        partition: &[Cells],
        mut table: impl FnMut(Pattern) -> Result<Arc<PatternTable>>,
    ) -> Result<Self> {
        let (size, mut groups, mut by_tile) = (goal.size(), Vec::new(), vec![None; TILE_VALUES]);
        for (group, &homes) in partition.iter().enumerate() {
            let (pattern, mirror) = Pattern::canonical(size, homes, goal.blank());
            let (table, images) = (table(pattern)?, Arc::new(images(size, mirror)));
            let mut homes: Vec<_> = members(homes).collect();
            homes.sort_by_key(|&home| mirror.image(home));
            let tiles: Vec<_> = homes.into_iter().map(|home| usize::from(goal.tile(home))).collect();
            for (number, &tile) in (0..).zip(&tiles) {
                let mut passing = [0; TILE_VALUES];
                (0..).zip(&tiles).for_each(|(theirs, &other)| {
                    passing[other] = layout::passing(number, theirs) as i32;
                });
                let mask = std::array::from_fn(|other| if other == group { u64::MAX } else { 0 });
                let (images, layout, table) = (images.clone(), table.layout.clone(), table.clone());
                by_tile[tile] =
                    Some(TileRule { passing, mask, group, one: 1 << (8 * group), images, layout, table });
            }
            groups.push(Group { tiles, cells: (0..size.cells()).map(|cell| mirror.image(cell)).collect() });
        }
        let member = |tile: usize| {
            by_tile[tile..].iter().chain(&by_tile).flatten().next().expect("there is a group").clone()
        };
        Ok(Self { members: Box::new(std::array::from_fn(member)), groups })
    }

    pub fn begin(&self, board: Board) -> Lookup<GROUPS> {
        let (mut lookup, cells) =
            (Lookup { states: [0; GROUPS], distances: 0, bit: 0, tile: 0 }, board.homes());
        for (state, group) in lookup.states.iter_mut().zip(&self.groups) {
            let (member, mut numbers, mut occupied) = (&self.members[group.tiles[0]], [0; MAX_CELLS], 0);
            for (number, &tile) in (0..).zip(&group.tiles) {
                let cell = group.cells[cells[tile]];
                (numbers[cell], occupied) = (number, occupied | 1 << cell);
            }
            let order = layout::order_number(
                &members(occupied).map(|cell| numbers[cell]).collect::<SmallVec<[_; 8]>>(),
            );
            let blank = group.cells[board.blank()];
            *state = (order as u64) << 32 | u64::from(occupied);
            lookup.distances +=
                member.one * u64::from(member.table.distance(numbers, occupied, blank, order));
            (lookup.bit, lookup.tile) = (
                member.layout.bit(occupied, blank, order, board.size().is_large()) as u32,
                group.tiles[0] as u8,
            );
        }
        lookup
    }

    /// Finds the moved tile's group in its table, and starts to fetch the entry.
    #[inline(always)]
    pub fn advance(&self, before: &Lookup<GROUPS>, slide: Slide) -> Lookup<GROUPS> {
        let member = &self.members[usize::from(slide.tile())];
        let image = &member.images[slide.step.index() % Step::MOVES];
        let passed = &image.passed[..3 + usize::from(slide.is_wide)];
        let reordering: i32 =
            passed.iter().map(|&bits| member.passing[usize::from(slide.tile_at(bits))]).sum();
        let change = ((i64::from(reordering * image.sign) << 32) + i64::from(image.cells)).cast_unsigned();
        let state = before.states[member.group % GROUPS].wrapping_add(change);
        let bit =
            member.layout.bit(state as Cells, image.blank.into(), (state >> 32) as usize, slide.is_wide);
        prefetch_at(&member.table.entries.bits, bit / 8);
        Lookup {
            states: std::array::from_fn(|group| {
                before.states[group].wrapping_add(change & member.mask[group])
            }),
            distances: before.distances + member.one,
            bit: bit as u32,
            tile: slide.tile(),
        }
    }

    /// Reads the entry that was fetched, and adds up the groups' distances.
    #[inline(always)]
    pub fn sum(&self, lookup: &mut Lookup<GROUPS>) -> u8 {
        let member = &self.members[usize::from(lookup.tile) % TILE_VALUES];
        let (bit, two) = (u64::from(member.table.get(lookup.bit as usize)), 2 * member.one);
        lookup.distances -= (bit.wrapping_neg() ^ lookup.distances) & two;
        (lookup.distances.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u8
    }
}
