//! Beam search: breadth-first, but each layer keeps only the `width` new boards with the least `h`.
//!
//! What it drops is lost, so its path need not be short, and it gives up if a layer has no new board.
//!
//! ```
//! # use tilebench::{Answer, NamedGoal, Registry, Session};
//! let mut session = Session::new(&Registry::builtin().resolve("beam:width=1000")?);
//! let instance = NamedGoal::BlankLast.instance_from("8672543X1".parse()?);
//! let Answer::Path(path) = session.solve(instance)? else { panic!("it is solvable") };
//! assert!(session.counters().expanded <= 1000 * path.len() as u64);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::Arc;

use super::closed::Closed;
use super::node::{Node, Trail};
use crate::puzzle::{Instance, Path, Size};
use crate::search::goals::PerGoal;
use crate::search::heuristic::Incremental;
use crate::search::kernel::buckets::{Buckets, Key};
use crate::search::kernel::memory::Buffer;
use crate::search::kernel::step::Steps;
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};
use crate::search::solver::Search;

pub struct Beam<W: Word, H: Incremental> {
    heuristics: Arc<PerGoal<H>>,
    width: usize,
    steps: Steps<W>,
    layer: Vec<Node<W, H::State>>,
    candidates: Buckets<Node<W, H::State>>,
    /// The boards of all layers so far.
    closed: Closed<W>,
    trail: Trail,
}

impl<W: Word, H: Incremental> Beam<W, H> {
    pub fn new(size: Size, heuristics: Arc<PerGoal<H>>, width: usize) -> Self {
        let (steps, candidates) = (Steps::new(size), Buckets::default());
        Self {
            heuristics,
            width,
            steps,
            layer: Vec::new(),
            candidates,
            closed: Closed::default(),
            trail: Trail::default(),
        }
    }
}

impl<W: Word, H: Incremental> Search for Beam<W, H> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        let Self { heuristics, width, steps, layer, candidates, closed, trail } = self;
        let (heuristic, goal) = (heuristics.get(instance.goal()), W::of(instance.goal()));
        candidates.clear();
        candidates.push(Key::of_h(0), Node::start(instance.start(), heuristic), meter)?;
        loop {
            meter.store(candidates.len() + trail.len());
            layer.clear();
            layer.make_room(candidates.len().min(*width), meter)?;
            while layer.len() < *width
                && let Some(node) = candidates.pop()
            {
                if let Some(soon) = candidates.upcoming(8) {
                    closed.prefetch(soon.tiles);
                }
                if closed.insert(node.tiles, meter)? {
                    layer.push(node);
                }
            }
            if layer.is_empty() {
                return Err(Limit::GaveUp);
            }
            candidates.clear();
            for node in layer.iter() {
                let (onward, parent) = (steps[node.step].onward(), trail.push(node, meter)?);
                meter.expand(onward.len())?;
                for &step in onward {
                    let child = node.successor(step, parent, steps, heuristic);
                    if child.tiles == goal {
                        closed.clear(meter);
                        return Ok(trail.take_path_to(&child));
                    }
                    candidates.push(Key::of_h(child.h(heuristic)), child, meter)?;
                }
            }
        }
    }
}
