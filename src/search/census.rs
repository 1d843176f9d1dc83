//! Every board that can reach a goal, by distance.

use super::kernel::queue::{Queue, Visit};
use super::kernel::visited::{CantorSet, Visited};
use super::kernel::word::Word;
use crate::puzzle::{Board, Instance};

pub struct Census {
    goal: Board,
    layers: Vec<Vec<u64>>,
}

impl Census {
    /// Takes the census by one complete search. The size must [have a table](super::has_table).
    pub fn new(goal: Board) -> Self {
        let mut visited = CantorSet::new(goal.size());
        visited.insert(u64::of(goal));
        let mut layers = Vec::new();
        Queue::<u64>::new(goal.size()).explore(goal, usize::MAX, |queue, meter| {
            if queue.depth() == layers.len() {
                layers.push(queue.layer().iter().map(|node| node.tiles).collect());
            }
            queue.sift(meter, |child, _| Visit { new: visited.insert(child.tiles), target: false });
        });
        Self { goal, layers }
    }

    pub fn goal(&self) -> Board {
        self.goal
    }

    /// The greatest distance of any board.
    pub fn deepest(&self) -> usize {
        self.layers.len() - 1
    }

    /// How many boards are at a distance.
    pub fn count(&self, depth: usize) -> usize {
        self.layers.get(depth).map_or(0, Vec::len)
    }

    /// The instance that starts from one of the boards at a distance.
    pub fn instance(&self, depth: usize, index: usize) -> Instance {
        let tiles = self.layers[depth][index];
        Instance::towards(self.goal, Board::from_fn(self.goal.size(), |cell| tiles.tile_at(4 * cell as u8)))
    }

    /// The instances of one depth.
    pub fn instances(&self, depth: usize) -> impl Iterator<Item = Instance> {
        (0..self.count(depth)).map(move |index| self.instance(depth, index))
    }
}
