//! Breadth-first search, over any kind of visited set.
//!
//! The [`Queue`] reaches every board by its smallest shortest path, so the first sight of the goal
//! is the answer.

use crate::puzzle::{Instance, Path, Size};
use crate::search::kernel::queue::{Queue, Visit};
use crate::search::kernel::visited::Visited;
use crate::search::solver::Search;
use crate::search::{Limit, Meter};

pub struct Bfs<V> {
    queue: Queue,
    visited: V,
}

impl<V: Visited> Bfs<V> {
    pub fn new(size: Size, visited: V) -> Self {
        Self { queue: Queue::new(size), visited }
    }
}

impl<V: Visited> Search for Bfs<V> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        let Self { queue, visited } = self;
        let goal = instance.goal().packed();
        queue.restart(instance.start(), meter)?;
        visited.make_room(1, meter)?;
        visited.insert(instance.start().packed());
        loop {
            let successors = queue.generate(meter)?;
            visited.make_room(successors.len(), meter)?;
            visited.prefetch(successors.iter().map(|child| child.tiles));
            let found = queue.sift(meter, |child, _| Visit {
                new: visited.insert(child.tiles),
                target: child.tiles == goal,
            });
            meter.store(queue.len());
            if let Some(node) = found {
                // Cleared now, so that the cost falls on this instance and not on the next.
                visited.clear(meter);
                return Ok(queue.path_to(node));
            }
        }
    }
}
