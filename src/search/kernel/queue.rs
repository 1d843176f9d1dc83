//! The queue of a breadth-first search.
//!
//! Boards are expanded in the order in which they came, and their moves are tried smallest first.
//! So each layer stands in the order of its paths, and every board is first reached by the smallest
//! of its shortest paths.

use std::ops::Range;

use super::memory::Buffer;
use super::move_list::MoveList;
use super::step::{Step, Steps};
use super::word::Word;
use crate::puzzle::{Board, Path, Size};
use crate::search::meter::{Budget, Limit, Meter};

#[derive(Clone, Copy)]
pub struct Reached<W> {
    pub tiles: W,
    parent: u32,
    pub step: Step,
}

/// What a search makes of a board that the queue generates.
#[derive(Clone, Copy)]
pub struct Visit {
    /// The board joins the next layer.
    pub new: bool,
    /// The search ends here.
    pub target: bool,
}

pub struct Queue<W> {
    steps: Steps<W>,
    /// Every board so far. Expanded ones stay, because paths lead back through them.
    nodes: Vec<Reached<W>>,
    layer_start: usize,
    layer_end: usize,
    depth: usize,
    /// The boards that were expanded last, their moves and their successors.
    batch: Range<usize>,
    moves: MoveList,
    successors: Vec<Reached<W>>,
}

impl<W: Word> Queue<W> {
    pub fn new(size: Size) -> Self {
        Self::with_steps(Steps::new(size))
    }

    pub fn with_steps(steps: Steps<W>) -> Self {
        Self {
            steps,
            nodes: Vec::new(),
            layer_start: 0,
            layer_end: 0,
            depth: 0,
            batch: 0..0,
            moves: MoveList::new(),
            successors: Vec::new(),
        }
    }

    pub fn restart(&mut self, root: Board, meter: &mut Meter) -> Result<(), Limit> {
        self.nodes.clear();
        self.nodes.make_room(1, meter)?;
        self.nodes.push(Reached { tiles: W::of(root), parent: 0, step: Step::start(root.blank()) });
        (self.batch, self.layer_start, self.layer_end, self.depth) = (0..0, 0, 1, 0);
        Ok(())
    }

    /// The number of boards held.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The layer being expanded. It is empty once every board has been reached.
    pub fn layer(&self) -> &[Reached<W>] {
        &self.nodes[self.layer_start..self.layer_end]
    }

    /// That layer's distance from the root.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Makes the successors of some more boards of the layer. [`Self::sift`] must follow.
    ///
    /// The two are apart so that the caller can start to fetch what it will look the successors up in.
    #[inline(always)]
    pub fn generate(&mut self, meter: &mut Meter) -> Result<&[Reached<W>], Limit> {
        let boards =
            meter.expansions_allowed()?.min(MoveList::MOST_BOARDS).min(self.layer_end - self.batch.end);
        self.batch = self.batch.end..self.batch.end + boards;
        let batch = &self.nodes[self.batch.clone()];
        self.moves.fill(
            batch.iter().enumerate().map(|(place, node)| (place, self.steps[node.step].next_steps(), true)),
        );
        self.successors.clear();
        self.successors.extend(self.moves.as_slice().iter().map(|listed| Reached {
            tiles: self.steps[listed.step()].apply(batch[listed.board()].tiles),
            parent: (self.batch.start + listed.board()) as u32,
            step: listed.step(),
        }));
        self.nodes.make_room(self.successors.len(), meter)?;
        Ok(&self.successors)
    }

    /// Queues those successors that are new, up to the first target, which it returns.
    ///
    /// `visit` gets each successor, and the place in the layer of the board that it came from.
    #[inline(always)]
    pub fn sift(
        &mut self,
        meter: &mut Meter,
        mut visit: impl FnMut(Reached<W>, usize) -> Visit,
    ) -> Option<Reached<W>> {
        for (number, group) in self.successors.chunks(Chosen::MOST).enumerate() {
            let mut are_new = Chosen::default();
            let found = group.iter().enumerate().position(|(place, &child)| {
                let Visit { new, target } = visit(child, child.parent as usize - self.layer_start);
                are_new.set(place, new);
                target
            });
            self.nodes.extend(are_new.places().map(|place| group[place]));
            if let Some(place) = found {
                let child = group[place];
                meter.count(child.parent as usize + 1 - self.batch.start, number * Chosen::MOST + place + 1);
                return Some(child);
            }
        }
        meter.count(self.batch.len(), self.successors.len());
        if self.batch.end == self.layer_end {
            (self.layer_start, self.layer_end) = (self.layer_end, self.nodes.len());
            self.depth += 1;
        }
        None
    }

    /// Generates batch after batch, for `sift` to sift, until every board is reached or `most_boards` are.
    pub fn explore(&mut self, root: Board, most_boards: usize, mut sift: impl FnMut(&mut Self, &mut Meter)) {
        let mut meter = Meter::new(Budget::unlimited());
        self.restart(root, &mut meter).expect("there are no limits");
        while !self.layer().is_empty() && self.len() < most_boards {
            self.generate(&mut meter).expect("there are no limits");
            sift(self, &mut meter);
        }
    }

    pub fn successors(&self) -> &[Reached<W>] {
        &self.successors
    }

    pub fn path_to(&self, node: Reached<W>) -> Path {
        let ancestors = std::iter::successors(Some(node), |node| Some(self.nodes[node.parent as usize]));
        let steps = ancestors.map(|node| node.step).take_while(|step| !step.is_start());
        steps.map(Step::direction).collect::<Path>().reversed()
    }
}

/// Some places in a group, a bit each. Choosing one takes no branch, which the processor would guess wrong.
#[derive(Default)]
struct Chosen(u64);

impl Chosen {
    const MOST: usize = 64;

    #[inline(always)]
    fn set(&mut self, place: usize, is_chosen: bool) {
        self.0 |= u64::from(is_chosen) << place;
    }

    #[inline(always)]
    fn places(mut self) -> impl Iterator<Item = usize> {
        (0..self.0.count_ones()).map(move |_| {
            let place = self.0.trailing_zeros() as usize;
            // Clears the lowest bit: 0b10100 & 0b10011 = 0b10000.
            self.0 &= self.0 - 1;
            place
        })
    }
}
