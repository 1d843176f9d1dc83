//! Looking a board up in the tables, through one mirror, a move at a time.
//!
//! The search never sees the mirror: it would rename the moves, and so change which path is smallest.

use std::sync::Arc;

use anyhow::Result;

use super::Values;
use super::layout::{self, Cells, Pattern};
use super::partition::Mirror;
use crate::puzzle::{Board, MAX_CELLS};
use crate::search::heuristic::Slide;
use crate::search::kernel::memory::prefetch;
use crate::search::kernel::step::Step;

/// Each has sixteen bits of a word.
pub const MOST_GROUPS: usize = 4;

/// What a view knows of a board.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// Sixteen bits for each group: its cells, and the number of its tiles' order.
    occupied: u64,
    orders: u64,
    /// A byte for each group. That of the group which moved last is still to be read, from `entry`.
    values: u32,
    /// A place in a table, and below it the number of the table's group.
    entry: u32,
}

#[derive(Clone)]
struct Group {
    number: u8,
    table: Arc<Values>,
    orders: usize,
}

impl Group {
    #[inline(always)]
    fn shift(&self) -> u8 {
        16 * self.number
    }
}

/// A step as it looks in the mirror.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Image {
    /// The two cells between which the tile moves.
    cells: Cells,
    /// Whether the tile moves later (1) or earlier (-1) in the image's reading order.
    sign: i16,
    /// Where the bits are of the tiles that it passes in that order, filled up with the blank's.
    passed: [u8; 3],
}

pub struct View {
    mirror: Mirror,
    /// By tile. The blank is given some group, and is never looked up.
    groups: [Group; MAX_CELLS],
    /// By group.
    tables: [Arc<Values>; MOST_GROUPS],
    /// By two tiles: what it adds to their group's order that the first moves from before the second to after it.
    passing: [[i16; MAX_CELLS]; MAX_CELLS],
    images: [Image; Step::MOVES],
    placing_numbers: &'static [u16; 1 << 16],
}

impl View {
    /// The `partition` has the homes of each group, in the mirror.
    pub(super) fn new(
        goal: Board,
        mirror: Mirror,
        partition: &[Cells],
        mut table: impl FnMut(Pattern) -> Result<Arc<Values>>,
    ) -> Result<Self> {
        let size = goal.size();
        let mut real_cells = [0; MAX_CELLS];
        (0..size.cells()).for_each(|cell| real_cells[mirror.image(cell)] = cell);

        let blank = mirror.image(goal.blank());
        let mut groups = Vec::new();
        let mut group_of = [0; MAX_CELLS];
        let mut passing = [[0; MAX_CELLS]; MAX_CELLS];
        for &homes in partition {
            let tiles =
                || layout::members(homes).map(|home| usize::from(goal.tile(real_cells[home]))).enumerate();
            for (a, first) in tiles() {
                group_of[first] = groups.len();
                for (b, second) in tiles() {
                    passing[first][second] =
                        b.cmp(&a) as i16 * (layout::pair_weight(a, b) as u16).cast_signed();
                }
            }
            let pattern = Pattern::new(mirror.image_size(), homes, blank);
            groups.push(Group {
                number: groups.len() as u8,
                table: table(pattern)?,
                orders: pattern.orders(),
            });
        }
        let tables = std::array::from_fn(|number| groups[number % groups.len()].table.clone());

        let mut images = [Image::default(); Step::MOVES];
        for (destination, step) in Step::all(size) {
            let (from, to) = (mirror.image(step.blank()), mirror.image(destination));
            let mut passed = [4 * step.blank() as u8; 3];
            for (slot, between) in passed.iter_mut().zip(from.min(to) + 1..from.max(to)) {
                *slot = 4 * real_cells[between] as u8;
            }
            images[step.index()] = Image { cells: 1 << from | 1 << to, sign: to.cmp(&from) as i16, passed };
        }

        let groups = group_of.map(|group| groups[group].clone());
        Ok(Self { mirror, groups, tables, passing, images, placing_numbers: layout::placing_numbers() })
    }

    pub fn read(&self, board: Board) -> Reading {
        let mut image = [0; MAX_CELLS];
        board.tiles().enumerate().for_each(|(cell, tile)| image[self.mirror.image(cell)] = usize::from(tile));
        let mut reading = Reading::default();
        for (cell, &tile) in image.iter().enumerate().filter(|&(_, &tile)| tile != 0) {
            // A pair is the wrong way round if passing would lower the order.
            let order: u64 = image[cell..]
                .iter()
                .map(|&later| u64::from(self.passing[tile][later].min(0).unsigned_abs()))
                .sum();
            reading.occupied |= 1 << cell << self.groups[tile].shift();
            reading.orders += order << self.groups[tile].shift();
        }
        for tile in 1..board.size().cells() {
            reading = self.fetch(reading.occupied, reading.orders, reading.values, tile);
            self.sum(&mut reading);
        }
        reading
    }

    #[inline(always)]
    pub fn advance(&self, before: &Reading, slide: Slide) -> Reading {
        let tile = usize::from(slide.tile());
        let (shift, image) = (self.groups[tile].shift(), &self.images[slide.step.index() % Step::MOVES]);
        let pass =
            |bits: u8| i64::from(self.passing[tile][(slide.board().packed().0 >> bits) as usize % MAX_CELLS]);
        let change =
            i64::from(image.sign) * (pass(image.passed[0]) + pass(image.passed[1]) + pass(image.passed[2]));
        let occupied = before.occupied ^ u64::from(image.cells) << shift;
        self.fetch(occupied, before.orders.wrapping_add_signed(change << shift), before.values, tile)
    }

    /// Finds the entry of a tile's group, and starts to fetch it.
    #[inline(always)]
    fn fetch(&self, occupied: u64, orders: u64, values: u32, tile: usize) -> Reading {
        let group = &self.groups[tile];
        let field = |bits: u64| usize::from((bits >> group.shift()) as u16);
        let entry = usize::from(self.placing_numbers[field(occupied)]) * group.orders + field(orders);
        prefetch(&group.table.as_slice()[entry]);
        Reading { occupied, orders, values, entry: (entry * MOST_GROUPS) as u32 + u32::from(group.number) }
    }

    /// Reads the entry that was fetched, and adds up the groups' values.
    #[inline(always)]
    pub fn sum(&self, reading: &mut Reading) -> u8 {
        let (entry, group) = (reading.entry as usize / MOST_GROUPS, reading.entry as usize % MOST_GROUPS);
        let value = self.tables[group].as_slice()[entry];
        reading.values = reading.values & !(0xFF << (8 * group)) | u32::from(value) << (8 * group);
        (reading.values.wrapping_mul(0x0101_0101) >> 24) as u8
    }
}
