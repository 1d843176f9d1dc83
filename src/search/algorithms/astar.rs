//! A*, over any consistent heuristic.
//!
//! Boards are expanded in order of `f = g + h` and, where that ties, in dictionary order of their
//! paths. A consistent heuristic never lets `f` fall along a path, so in this order a board comes up
//! first by the smallest of its shortest paths. It is closed then, on expansion: to drop duplicates
//! as they are generated would keep the earliest path, which need not be the smallest.
//!
//! That order needs no heap. The open boards stand on a stack in dictionary order, and a board's
//! successors take its place, which keeps the order. One sweep down the stack expands the boards whose
//! `f` is within a bound and sets the others aside, still in order, for the next sweep.

use std::sync::Arc;

use crate::puzzle::{Board, Instance, Move, Path, Size, Tiles};
use crate::search::heuristic::{Heuristic, Slide};
use crate::search::kernel::closed::Closed;
use crate::search::kernel::memory::Buffer;
use crate::search::kernel::step::{Step, Steps};
use crate::search::solver::Search;
use crate::search::{Limit, Meter, PerGoal};

#[derive(Clone, Copy)]
struct Node {
    tiles: Tiles,
    /// The parent's place in the trail.
    parent: u32,
    g: u16,
    h: u8,
    step: Step,
}

impl Node {
    fn f(&self) -> u16 {
        self.g + u16::from(self.h)
    }

    fn link(&self) -> Link {
        Link(self.parent << 2 | self.step.direction() as u32)
    }

    #[inline(always)]
    fn successor(&self, steps: &Steps, step: Step, heuristic: &impl Heuristic, parent: u32) -> Self {
        let slide = Slide::new(steps, self.tiles, step);
        Self {
            tiles: slide.board().packed(),
            parent,
            g: self.g + 1,
            h: heuristic.update(self.h, slide),
            step,
        }
    }
}

/// How a closed board was reached: its parent's place in the trail, and below that the move.
#[derive(Clone, Copy)]
struct Link(u32);

/// How many boards are taken off the stack between looks at the limits and at the room in the lists.
const STRETCH: usize = 64;
/// How far down the stack boards are fetched from the closed table, ahead of their turn.
const LOOK_AHEAD: usize = 8;

pub struct AStar<H> {
    heuristics: Arc<PerGoal<H>>,
    lists: Lists,
}

struct Lists {
    steps: Steps,
    /// The smallest path is on top.
    open: Vec<Node>,
    /// The boards set aside, smallest path first.
    later: Vec<Node>,
    closed: Closed,
    trail: Vec<Link>,
}

impl<H> AStar<H> {
    pub fn new(size: Size, heuristics: Arc<PerGoal<H>>) -> Self {
        let (steps, closed) = (Steps::new(size), Closed::default());
        Self {
            heuristics,
            lists: Lists { steps, open: Vec::new(), later: Vec::new(), closed, trail: Vec::new() },
        }
    }
}

impl<H: Heuristic> Search for AStar<H> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        let (heuristic, lists) = (self.heuristics.get(instance.goal()), &mut self.lists);
        let start = instance.start();
        let (h, step) = (heuristic.estimate(start), Step::start(start.blank()));
        lists.open.make_room(1, meter)?;
        lists.open.push(Node { tiles: start.packed(), parent: 0, g: 0, h, step });
        loop {
            let bound = lists.open.iter().map(Node::f).min().expect("the goal can be reached");
            let found = lists.sweep(bound, instance.goal(), heuristic, meter);
            meter.store(lists.open.len() + lists.later.len() + lists.trail.len());
            if let Some(goal) = found? {
                let path = lists.path_to(goal);
                lists.clear(meter);
                return Ok(path);
            }
            lists.open.make_room(lists.later.len(), meter)?;
            lists.open.extend(lists.later.drain(..).rev());
        }
    }
}

impl Lists {
    /// Expands every board whose `f` is within `bound`, and returns the goal if it comes up.
    fn sweep(
        &mut self,
        bound: u16,
        goal: Board,
        heuristic: &impl Heuristic,
        meter: &mut Meter,
    ) -> Result<Option<Node>, Limit> {
        while !self.open.is_empty() {
            let stretch = meter.allowance()?.min(STRETCH);
            self.open.make_room(3 * stretch + 1, meter)?;
            self.later.make_room(3 * stretch, meter)?;
            self.trail.make_room(stretch, meter)?;
            self.closed.make_room(stretch, meter)?;
            if let Some(goal) = self.take(stretch, bound, goal.packed(), heuristic, meter) {
                return Ok(Some(goal));
            }
        }
        Ok(None)
    }

    /// Deals with the next few open boards.
    #[inline(never)]
    fn take(
        &mut self,
        boards: usize,
        bound: u16,
        goal: Tiles,
        heuristic: &impl Heuristic,
        meter: &mut Meter,
    ) -> Option<Node> {
        // The top of the stack, while it is too fresh to be worth storing.
        let mut top = None;
        for _ in 0..boards {
            let node = top.take().or_else(|| self.pop())?;
            if node.f() > bound {
                self.later.push(node);
            } else if node.tiles == goal {
                return Some(node);
            } else if self.closed.insert(node.tiles) {
                meter.count(1, self.steps[node.step].successor_count.into());
                top = self.expand(node, bound, heuristic);
            }
        }
        self.open.extend(top);
        None
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Node> {
        if let Some(soon) = self.open.get(self.open.len().wrapping_sub(LOOK_AHEAD)) {
            self.closed.prefetch(soon.tiles);
        }
        self.open.pop()
    }

    /// Puts a board's successors in its place, except that the first is returned.
    #[inline(always)]
    fn expand(&mut self, node: Node, bound: u16, heuristic: &impl Heuristic) -> Option<Node> {
        let (rule, place) = (&self.steps[node.step], self.trail.len() as u32);
        self.trail.push(node.link());
        let count = usize::from(rule.successor_count);
        let successor = |turn: usize| node.successor(&self.steps, rule.successors[turn], heuristic, place);
        // Three are made however many there are, to spare a loop of unpredictable length. Only a start has four.
        let next = [successor(0), successor(1), successor(2)];
        if count < 4 && node.g + u16::from(next[0].h.min(next[1].h).min(next[2].h)) >= bound {
            // All would be set aside in their turn, so they skip the stack.
            self.later.extend_from_slice(&next);
            self.later.truncate(self.later.len() + count - 3);
            return None;
        }
        self.open.extend((count == 4).then(|| successor(3)));
        for turn in [2, 1] {
            if turn < count {
                self.open.push(next[turn]);
                self.closed.prefetch_filter(next[turn].tiles);
            }
        }
        Some(next[0])
    }

    fn path_to(&self, node: Node) -> Path {
        let links = std::iter::successors(Some(node.link()), |link| Some(self.trail[link.0 as usize >> 2]));
        links.take(node.g.into()).map(|link| Move::from_digit(link.0.into())).collect::<Path>().reversed()
    }

    fn clear(&mut self, meter: &mut Meter) {
        self.open.clear();
        self.later.clear();
        self.trail.clear();
        self.closed.clear(meter);
    }
}
