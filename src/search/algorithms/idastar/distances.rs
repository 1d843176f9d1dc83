//! A lower bound on a path's length that rests on no heuristic.

use crate::puzzle::{Instance, MAX_CELLS, Size};

/// The moves between any two cells.
pub struct Distances([[u8; MAX_CELLS]; MAX_CELLS]);

impl Distances {
    pub fn new(size: Size) -> Self {
        Self(std::array::from_fn(|from| std::array::from_fn(|to| size.distance(from, to) as u8)))
    }

    /// The Manhattan distance of a canonical instance.
    pub fn manhattan(&self, instance: Instance) -> usize {
        let (mut sum, goals_blank) = (0, instance.goal().blank());
        for (tile, distances) in instance.start().tiles().map(usize::from).zip(&self.0) {
            if tile != 0 {
                let home = if tile <= goals_blank { tile - 1 } else { tile };
                sum += usize::from(distances[home]);
            }
        }
        sum
    }
}
