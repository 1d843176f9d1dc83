//! Best-first search: A* with deep ties, weighted A* and greedy search.
//!
//! The open board with the least `g + w * h` is expanded next and, where that ties, the deepest. While the
//! goal is still to come, some open board is on a shortest path and has a priority of at most `w` times
//! its length, so the goal comes up by a path that is no longer than that. With a consistent heuristic that
//! holds even though no board is expanded twice. With any other, a board is reopened when a shorter path
//! reaches it. Greedy search goes by `h` alone, and promises no length.
//!
//! ```
//! # use tilebench::{Answer, NamedGoal, Registry, Session};
//! let mut session = Session::new(&Registry::builtin().resolve("astar:w=1.5")?);
//! let instance = NamedGoal::BlankLast.instance_from("8672543X1".parse()?);
//! let Answer::Path(path) = session.solve(instance)? else { panic!("it is solvable") };
//! assert!((31..=46).contains(&path.len())); // the shortest has 31 moves
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::Arc;

use super::closed::Reopening;
use super::node::{Node, Trail};
use crate::puzzle::{Instance, Path, Size};
use crate::search::goals::PerGoal;
use crate::search::heuristic::Incremental;
use crate::search::kernel::buckets::{Buckets, Key};
use crate::search::kernel::step::Steps;
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};
use crate::search::solver::Search;

/// Priorities are whole numbers of millionths.
const ONE: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub enum Priority {
    Weighted(f64),
    Greedy,
}

pub struct BestFirst<W: Word, H: Incremental> {
    heuristics: Arc<PerGoal<H>>,
    /// The weight of `h` in millionths. Greedy search has none.
    weight: Option<u64>,
    steps: Steps<W>,
    open: Buckets<Node<W, H::State>>,
    closed: Reopening<W>,
    trail: Trail,
}

impl<W: Word, H: Incremental> BestFirst<W, H> {
    pub fn new(size: Size, heuristics: Arc<PerGoal<H>>, priority: Priority) -> Self {
        let weight = match priority {
            // Rounded down, so that the bound holds. The small addition keeps 1.15 from becoming 1.149999.
            Priority::Weighted(weight) => Some((weight * ONE as f64 + 1e-3) as u64),
            Priority::Greedy => None,
        };
        let closed = Reopening::new(weight.is_some() && !H::IS_CONSISTENT);
        Self {
            heuristics,
            weight,
            steps: Steps::new(size),
            open: Buckets::default(),
            closed,
            trail: Trail::default(),
        }
    }
}

impl<W: Word, H: Incremental> Search for BestFirst<W, H> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        let Self { heuristics, weight, steps, open, closed, trail } = self;
        let (heuristic, goal) = (heuristics.get(instance.goal()), W::of(instance.goal()));
        let key = |node: &Node<W, _>| match (*weight, node.g, node.h(heuristic)) {
            (Some(weight), g, h) => Key::new(ONE * u64::from(g) + weight * u64::from(h), h, g),
            (None, _, h) => Key::of_h(h),
        };
        let start = Node::start(instance.start(), heuristic);
        open.push(key(&start), start, meter)?;
        loop {
            let node = open.pop().expect("the goal can be reached");
            if let Some(soon) = open.upcoming(3) {
                closed.prefetch_onward(soon, steps);
            }
            if node.tiles == goal {
                open.clear();
                closed.clear(meter);
                return Ok(trail.take_path_to(&node));
            }
            if closed.insert(node.tiles, node.g, meter)? {
                let (onward, parent) = (steps[node.step].onward(), trail.push(&node, meter)?);
                meter.expand(onward.len())?;
                for &step in onward {
                    let child = node.successor(step, parent, steps, heuristic);
                    // Only a child that is closer to the goal can be next.
                    let is_closer = child.h(heuristic) < node.h(heuristic);
                    closed.prefetch(std::hint::select_unpredictable(is_closer, child.tiles, node.tiles));
                    open.push(key(&child), child, meter)?;
                }
                meter.store(open.len() + trail.len());
            }
        }
    }
}
