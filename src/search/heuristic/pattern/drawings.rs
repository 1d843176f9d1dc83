//! How the tiles are split into groups, for each size and cell of the goal's blank.

use super::cells::{Cells, Mirror};
use crate::puzzle::{Board, Size};

/// A file of partitions, which `benches/tuning/groups.rs` has chosen by measurement.
///
/// A line draws two partitions of one goal row by row, with a letter for each group and a dot for the blank, as in
/// `.aa/bba/bba`. Other goals are mirror images of those.
#[derive(Clone, Copy)]
pub struct Drawings(&'static str);

impl Drawings {
    pub const SMALL: Self = Self(include_str!("small.txt"));
    pub const LARGE: Self = Self(include_str!("large.txt"));

    /// The homes of each group, in each of the two partitions. Nothing if the size has none.
    pub fn partitions(self, goal: Board) -> Option<[Vec<Cells>; 2]> {
        self.0.lines().find_map(|line| {
            let (first, second) = line.split_once(' ')?;
            let size = Size::new(first.split('/').count(), first.find('/')?).ok()?;
            // Each row before the cell has added a slash.
            let letter = |drawing: &str, cell: usize| drawing.as_bytes()[cell + size.row(cell)];
            let fits = |mirror: &Mirror| {
                mirror.image_size() == size && letter(first, mirror.image(goal.blank())) == b'.'
            };
            let mirror = Mirror::all(goal.size()).find(fits)?;
            Some([first, second].map(|drawing| {
                let homes = |group| {
                    (0..size.cells())
                        .map(|cell| Cells::from(letter(drawing, mirror.image(cell)) == group) << cell)
                        .sum()
                };
                (b'a'..=b'z').map(homes).take_while(|&homes| homes != 0).collect()
            }))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::has_large_tables;
    use super::*;

    #[test]
    fn every_tile_of_every_goal_is_in_one_group() {
        for goal in Size::all().flat_map(Board::canonical_goals) {
            let (size, large) = (goal.size(), Drawings::LARGE.partitions(goal));
            assert_eq!((large.is_some(), has_large_tables(size)), (size.cells() >= 14, size.cells() >= 14));
            for groups in
                Drawings::SMALL.partitions(goal).unwrap().into_iter().chain(large.into_iter().flatten())
            {
                assert_eq!(
                    groups.iter().sum::<Cells>(),
                    (1 << size.cells()) - 1 - (1 << goal.blank()),
                    "{goal:?}"
                );
            }
        }
    }
}
