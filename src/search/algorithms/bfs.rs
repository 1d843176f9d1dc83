//! Breadth-first search, over any kind of visited set.
//!
//! The [`Queue`] reaches every board by its smallest shortest path, so the first sight of the goal
//! is the answer.
//!
//! ```
//! # use tilebench::{Answer, NamedGoal, Registry, Session};
//! let mut session = Session::new(&Registry::builtin().resolve("bfs-hash")?);
//! let instance = NamedGoal::BlankLast.instance_from("1253467X8".parse()?);
//! assert_eq!(session.solve(instance)?, Answer::Path("rullurdrulldrrd".parse()?));
//! assert!(session.counters().stored > 5000); // every board within 14 moves, and more
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::puzzle::{Instance, Path, Size};
use crate::search::kernel::queue::{Queue, Visit};
use crate::search::kernel::visited::Visited;
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};
use crate::search::solver::Search;

pub struct Bfs<W, V> {
    queue: Queue<W>,
    visited: V,
}

impl<W: Word, V: Visited<W>> Bfs<W, V> {
    pub fn new(size: Size, visited: V) -> Self {
        Self { queue: Queue::new(size), visited }
    }
}

impl<W: Word, V: Visited<W>> Search for Bfs<W, V> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        let Self { queue, visited } = self;
        let goal = W::of(instance.goal());
        queue.restart(instance.start(), meter)?;
        visited.make_room(1, meter)?;
        visited.insert(W::of(instance.start()));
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
