//! An open list in order of `f` and then of paths, without a heap.
//!
//! The open boards stand on a stack in dictionary order, and a board's successors take its place, which
//! keeps the order. One sweep down the stack gives out the boards with the least `f` and sets the others
//! aside, still in order, for the next sweep.

use super::closed::Closed;
use super::node::{Node, Parent};
use crate::search::heuristic::Incremental;
use crate::search::kernel::memory::Buffer;
use crate::search::kernel::step::Steps;
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};

/// How far down the stack boards are fetched from the closed list, ahead of their turn.
const LOOK_AHEAD: usize = 8;

pub struct OpenStack<W, S> {
    /// The smallest path is on top.
    stack: Vec<Node<W, S>>,
    /// The smallest path comes first.
    set_aside: Vec<Node<W, S>>,
    /// The least `f` of those.
    next_f: u32,
}

impl<W, S> Default for OpenStack<W, S> {
    fn default() -> Self {
        Self { stack: Vec::new(), set_aside: Vec::new(), next_f: 0 }
    }
}

impl<W: Word, S: Copy> OpenStack<W, S> {
    pub fn restart(
        &mut self,
        start: Node<W, S>,
        heuristic: &impl Incremental<State = S>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        self.stack.clear();
        self.set_aside.clear();
        self.set_aside.make_room(1, meter)?;
        self.set_aside.push(start);
        self.next_f = start.f(heuristic);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.stack.len() + self.set_aside.len()
    }

    /// Begins with the boards that have the least `f`, once the sweep before is over.
    pub fn sweep<'a, H: Incremental<State = S>>(
        &'a mut self,
        heuristic: &'a H,
        meter: &mut Meter,
    ) -> Result<Sweep<'a, W, H>, Limit> {
        assert!(!self.set_aside.is_empty(), "the goal can be reached");
        let f = std::mem::replace(&mut self.next_f, u32::MAX);
        self.stack.make_room(self.set_aside.len(), meter)?;
        self.stack.extend(self.set_aside.drain(..).rev());
        Ok(Sweep { open: self, heuristic, f, top: None })
    }
}

pub struct Sweep<'a, W, H: Incremental> {
    open: &'a mut OpenStack<W, H::State>,
    heuristic: &'a H,
    pub f: u32,
    /// The top of the stack, while it is too fresh to be worth storing.
    top: Option<Node<W, H::State>>,
}

impl<W: Word, H: Incremental> Sweep<'_, W, H> {
    /// The board with the smallest path, of those with the least `f`.
    #[inline(always)]
    pub fn pop(&mut self, closed: &Closed<W>, meter: &mut Meter) -> Result<Option<Node<W, H::State>>, Limit> {
        let OpenStack { stack, set_aside, next_f } = self.open;
        while let Some(node) = self.top.take().or_else(|| {
            if let Some(soon) = stack.get(stack.len().wrapping_sub(LOOK_AHEAD)) {
                closed.prefetch(soon.tiles);
            }
            stack.pop()
        }) {
            if node.f(self.heuristic) <= self.f {
                return Ok(Some(node));
            }
            set_aside.make_room(1, meter)?;
            set_aside.push(node);
            *next_f = node.f(self.heuristic).min(*next_f);
        }
        Ok(None)
    }

    /// Puts the successors of the board that was popped last in its place.
    #[inline(always)]
    pub fn push_successors(
        &mut self,
        node: &Node<W, H::State>,
        parent: Parent,
        steps: &Steps<W>,
        closed: &Closed<W>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (OpenStack { stack, set_aside, next_f }, heuristic) = (&mut *self.open, self.heuristic);
        let (count, onward) = (usize::from(steps[node.step].successor_count), &steps[node.step].successors);
        // Three are made however many there are, to spare a loop of unpredictable length. Only a start has four.
        let next = [
            node.successor(onward[0], parent, steps, heuristic),
            node.successor(onward[1], parent, steps, heuristic),
            node.successor(onward[2], parent, steps, heuristic),
        ];
        let least_h = next[0].h(heuristic).min(next[1].h(heuristic)).min(next[2].h(heuristic));
        let least_f = u32::from(next[0].g) + u32::from(least_h);
        if count < 4 && least_f > self.f {
            // All would be set aside in their turn, so they skip the stack.
            set_aside.make_room(3, meter)?;
            set_aside.extend_from_slice(&next);
            set_aside.truncate(set_aside.len() + count - 3);
            *next_f = least_f.min(*next_f);
            return Ok(());
        }
        stack.make_room(3, meter)?;
        if count == 4 {
            stack.push(node.successor(onward[3], parent, steps, heuristic));
        }
        for turn in [2, 1] {
            if turn < count {
                stack.push(next[turn]);
                closed.prefetch_first(next[turn].tiles);
            }
        }
        self.top = Some(next[0]);
        Ok(())
    }
}
