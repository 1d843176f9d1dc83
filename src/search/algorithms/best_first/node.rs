//! The nodes of a best-first search, and the way back from them to the start.

use crate::puzzle::{Board, Move, Path};
use crate::search::heuristic::{Incremental, Slide};
use crate::search::kernel::memory::Buffer;
use crate::search::kernel::step::{Step, Steps};
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};

#[derive(Clone, Copy)]
pub struct Node<W, S> {
    pub tiles: W,
    parent: Parent,
    pub g: u16,
    pub step: Step,
    state: S,
}

/// An expanded board's place in the trail.
#[derive(Clone, Copy)]
pub struct Parent(u32);

impl<W: Word, S: Copy> Node<W, S> {
    pub fn start(start: Board, heuristic: &impl Incremental<State = S>) -> Self {
        let mut state = heuristic.begin(start);
        heuristic.value(&mut state);
        Self { tiles: W::of(start), parent: Parent(0), g: 0, step: Step::start(start.blank()), state }
    }

    /// The successor by one of the steps that may follow its own.
    #[inline(always)]
    pub fn successor(
        &self,
        step: Step,
        parent: Parent,
        steps: &Steps<W>,
        heuristic: &impl Incremental<State = S>,
    ) -> Self {
        let slide = Slide::new(steps, self.tiles, step);
        let mut state = heuristic.advance(&self.state, slide);
        heuristic.value(&mut state);
        Self { tiles: slide.word(), parent, g: self.g.saturating_add(1), step, state }
    }

    #[inline(always)]
    pub fn h(&self, heuristic: &impl Incremental<State = S>) -> u8 {
        heuristic.value(&mut { self.state })
    }

    #[inline(always)]
    pub fn f(&self, heuristic: &impl Incremental<State = S>) -> u32 {
        u32::from(self.g) + u32::from(self.h(heuristic))
    }

    /// Its entry in the trail: four times its parent's place, plus its move.
    #[inline(always)]
    fn trail_entry(&self) -> u32 {
        self.parent.0 << 2 | self.step.direction() as u32
    }
}

/// How each expanded board was reached. The start must be the first.
#[derive(Default)]
pub struct Trail(Vec<u32>);

impl Trail {
    #[inline(always)]
    pub fn push<W: Word, S: Copy>(&mut self, node: &Node<W, S>, meter: &mut Meter) -> Result<Parent, Limit> {
        self.0.make_room(1, meter)?;
        self.0.push(node.trail_entry());
        Ok(Parent(self.0.len() as u32 - 1))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The path to a node other than the start. The trail is then emptied.
    pub fn take_path_to<W: Word, S: Copy>(&mut self, node: &Node<W, S>) -> Path {
        let (mut backwards, mut entry) = (Path::new(), node.trail_entry());
        loop {
            backwards.push(Move::from_digit(entry.into()));
            match entry as usize >> 2 {
                0 => break,
                parent => entry = self.0[parent],
            }
        }
        self.0.clear();
        backwards.reversed()
    }
}
