//! Looking a board up in the tables of one partition, a move at a time.
//!
//! Each group has its own mirror. The search never sees it: it would rename the moves, and so change which path
//! is smallest.
//!
//! A move changes one group's state by one addition. Say that on 4x4 a group's tiles 0, 1 and 2 are in the cells 1, 3
//! and 8, and that tile 0 moves down to cell 5, jumping over the cells 2, 3 and 4:
//!
//! ```text
//!             index    occupied cells
//! before        0      1 0000 1010
//! change       +1      + 2^5 - 2^1      of the three tiles that it jumps over, only tile 1 counts
//! after         1      1 0010 1000
//! ```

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

/// What a partition of up to `GROUPS` groups knows of a board.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Lookup<const GROUPS: usize> {
    /// By group: the index of its permutation in the high half, and its occupied cells in the low half.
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
    /// How the permutation's index changes when this tile jumps over each other tile. It is 0 for those of other groups.
    jumps: [i32; TILE_VALUES],
    /// All ones at its group's state. Some processors hold every read back until they know where earlier writes go,
    /// so a state is changed through this, and not by its index.
    mask: [u64; GROUPS],
    group: usize,
    /// The lowest bit of the group's byte in [`Lookup::distances`].
    one: u64,
    steps: Arc<[MirroredStep; Step::MOVES]>,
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
    /// The cells that it jumps over in that order, by where their bits begin in the packed board. The blank's fills it up.
    jumped: [u8; 4],
    blank: u8,
}

struct Group {
    /// In the order of their homes in the mirror.
    tiles: Vec<usize>,
    /// The mirror image of each cell.
    cells: Vec<usize>,
}

pub struct Partition<const GROUPS: usize> {
    /// By tile. The blank, and numbers that are no tile, have a copy that is never used.
    rules: Box<[TileRule<GROUPS>; TILE_VALUES]>,
    groups: Vec<Group>,
}

fn mirrored_steps(size: Size, mirror: Mirror) -> [MirroredStep; Step::MOVES] {
    let mut steps = [MirroredStep::default(); Step::MOVES];
    for (destination, step) in Step::all(size) {
        let (from, to) = (mirror.image(step.blank()), mirror.image(destination));
        let mut between =
            (0..size.cells()).filter(|&cell| (from.min(to) + 1..from.max(to)).contains(&mirror.image(cell)));
        let jumped = [(); 4].map(|()| Slide::bits_of(between.next().unwrap_or(step.blank()), size));
        steps[step.index()] = MirroredStep {
            cells: (1 << to) - (1 << from),
            sign: to.cmp(&from) as i32,
            jumped,
            blank: from as u8,
        };
    }
    steps
}

impl<const GROUPS: usize> Partition<GROUPS> {
    /// `partition` has the homes of each group, and `table` gets a pattern's table.
    pub(super) fn new(
        goal: Board,
        partition: &[Cells],
        mut table: impl FnMut(Pattern) -> Result<Arc<PatternTable>>,
    ) -> Result<Self> {
        let (size, mut groups, mut by_tile) = (goal.size(), Vec::new(), vec![None; TILE_VALUES]);
        for (group, &homes) in partition.iter().enumerate() {
            let (pattern, mirror) = Pattern::canonical(size, homes, goal.blank());
            let (table, steps) = (table(pattern)?, Arc::new(mirrored_steps(size, mirror)));
            let mut homes: Vec<_> = members(homes).collect();
            homes.sort_by_key(|&home| mirror.image(home));
            let tiles: Vec<_> = homes.into_iter().map(|home| usize::from(goal.tile(home))).collect();
            for (number, &tile) in (0..).zip(&tiles) {
                let mut jumps = [0; TILE_VALUES];
                for (other_number, &other) in (0..).zip(&tiles) {
                    jumps[other] = layout::jump(number, other_number) as i32;
                }
                let mask = std::array::from_fn(|other| if other == group { u64::MAX } else { 0 });
                let (steps, layout, table) = (steps.clone(), table.layout.clone(), table.clone());
                by_tile[tile] =
                    Some(TileRule { jumps, mask, group, one: 1 << (8 * group), steps, layout, table });
            }
            groups.push(Group { tiles, cells: (0..size.cells()).map(|cell| mirror.image(cell)).collect() });
        }
        let filler = by_tile.iter().flatten().next().expect("there is a group");
        let rule = |tile: usize| by_tile[tile].as_ref().unwrap_or(filler).clone();
        Ok(Self { rules: Box::new(std::array::from_fn(rule)), groups })
    }

    /// Looks every group up afresh.
    pub fn begin(&self, board: Board) -> Lookup<GROUPS> {
        let mut lookup = Lookup { states: [0; GROUPS], distances: 0, bit: 0, tile: 0 };
        let cells = board.homes();
        for (state, group) in lookup.states.iter_mut().zip(&self.groups) {
            let (mut numbers, mut occupied) = ([0; MAX_CELLS], 0);
            for (number, &tile) in (0..).zip(&group.tiles) {
                let cell = group.cells[cells[tile]];
                numbers[cell] = number;
                occupied |= 1 << cell;
            }
            let permutation: SmallVec<[_; 8]> = members(occupied).map(|cell| numbers[cell]).collect();
            let index = layout::permutation_index(&permutation);
            *state = (index as u64) << 32 | u64::from(occupied);

            let (rule, blank) = (&self.rules[group.tiles[0]], group.cells[board.blank()]);
            lookup.distances += rule.one * u64::from(rule.table.distance(numbers, occupied, blank, index));
            lookup.bit = rule.layout.bit(occupied, blank, index, board.size().is_large()) as u32;
            lookup.tile = group.tiles[0] as u8;
        }
        lookup
    }

    /// Finds the moved tile's group in its table, and starts to fetch the entry.
    #[inline(always)]
    pub fn advance(&self, before: &Lookup<GROUPS>, slide: Slide) -> Lookup<GROUPS> {
        let rule = &self.rules[usize::from(slide.tile())];
        let step = &rule.steps[slide.step.index() % Step::MOVES];
        // Only above 16 cells can a mirror image have five columns, and so a move jump over four cells.
        let jumped = &step.jumped[..3 + usize::from(slide.is_wide)];
        let index_change: i32 = jumped.iter().map(|&bits| rule.jumps[usize::from(slide.tile_at(bits))]).sum();
        let change = ((i64::from(index_change * step.sign) << 32) + i64::from(step.cells)).cast_unsigned();
        let state = before.states[rule.group % GROUPS].wrapping_add(change);
        let bit = rule.layout.bit(state as Cells, step.blank.into(), (state >> 32) as usize, slide.is_wide);
        prefetch_at(&rule.table.entries.bits, bit / 8);
        Lookup {
            states: std::array::from_fn(|group| before.states[group].wrapping_add(change & rule.mask[group])),
            distances: before.distances + rule.one,
            bit: bit as u32,
            tile: slide.tile(),
        }
    }

    /// Reads the entry that was fetched, and adds up the groups' distances.
    #[inline(always)]
    pub fn sum(&self, lookup: &mut Lookup<GROUPS>) -> u8 {
        let rule = &self.rules[usize::from(lookup.tile) % TILE_VALUES];
        let (bit, two) = (u64::from(rule.table.get(lookup.bit as usize)), 2 * rule.one);
        // A distance that was 6 now counts as 7, or 0b111. If the table has a 0 for its second bit, it is really 5.
        lookup.distances -= (bit.wrapping_neg() ^ lookup.distances) & two;
        // The top byte of this product is the sum of all eight.
        (lookup.distances.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u8
    }
}
