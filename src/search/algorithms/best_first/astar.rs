//! A*, over any consistent heuristic.
//!
//! Boards are expanded in order of `f = g + h` and, where that ties, in dictionary order of their
//! paths. A consistent heuristic never lets `f` fall along a path, so in this order a board comes up
//! first by the smallest of its shortest paths. It is closed then, on expansion: to drop duplicates
//! as they are generated would keep the earliest path, which need not be the smallest.
//!
//! ```
//! # use tilebench::{Answer, NamedGoal, Registry, Session};
//! let mut session = Session::new(&Registry::builtin().resolve("astar:h=conflict")?);
//! let instance = NamedGoal::BlankLast.instance_from("1253467X8".parse()?);
//! assert_eq!(session.solve(instance)?, Answer::Path("rullurdrulldrrd".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::Arc;

use super::closed::Closed;
use super::node::{Node, Trail};
use super::sweep::OpenStack;
use crate::puzzle::{Instance, Path, Size};
use crate::search::goals::PerGoal;
use crate::search::heuristic::Incremental;
use crate::search::kernel::step::Steps;
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};
use crate::search::solver::Search;

pub struct AStar<W: Word, H: Incremental> {
    heuristics: Arc<PerGoal<H>>,
    steps: Steps<W>,
    open: OpenStack<W, H::State>,
    closed: Closed<W>,
    trail: Trail,
}

impl<W: Word, H: Incremental> AStar<W, H> {
    pub fn new(size: Size, heuristics: Arc<PerGoal<H>>) -> Self {
        Self {
            heuristics,
            steps: Steps::new(size),
            open: OpenStack::default(),
            closed: Closed::default(),
            trail: Trail::default(),
        }
    }
}

impl<W: Word, H: Incremental> Search for AStar<W, H> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        let Self { heuristics, steps, open, closed, trail } = self;
        let (heuristic, goal) = (heuristics.get(instance.goal()), W::of(instance.goal()));
        open.restart(Node::start(instance.start(), heuristic), heuristic, meter)?;
        loop {
            // The open boards with the least `f`, smallest path first.
            let mut best = open.sweep(heuristic, meter)?;
            meter.raise_bound(best.f as usize)?;
            while let Some(node) = best.pop(closed, meter)? {
                if node.tiles == goal {
                    meter.store(open.len() + trail.len());
                    closed.clear(meter);
                    return Ok(trail.take_path_to(&node));
                }
                if closed.insert(node.tiles, meter)? {
                    meter.expand(steps[node.step].successor_count.into())?;
                    let parent = trail.push(&node, meter)?;
                    best.push_successors(&node, parent, steps, closed, meter)?;
                }
            }
            meter.store(open.len() + trail.len());
        }
    }
}
