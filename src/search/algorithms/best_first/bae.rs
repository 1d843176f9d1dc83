//! Bidirectional A* with the error term: Sadhukhan's BAE*, also published by Sewell and Jacobson as DIBBS.
//!
//! Each side orders its boards by `b = g + h + (g - h')`, where `h` estimates the way ahead and `h'` the
//! way back, so `g - h'` is the error that the heuristic is known to have made. A consistent heuristic
//! never lets `b` fall along a path. A path that neither side has found yet passes an open board of each, and
//! is at least as long as the mean of their `b`. So once the best meeting is no longer than the mean of the two
//! least, it is shortest. All paths have one parity, so that holds as soon as none can be two moves shorter.

use std::sync::Arc;

use crate::puzzle::{Board, Instance, Move, Path, Size};
use crate::search::goals::PerGoal;
use crate::search::heuristic::{Incremental, Slide};
use crate::search::kernel::board_map::BoardMap;
use crate::search::kernel::buckets::{Buckets, Rank};
use crate::search::kernel::step::{Step, Steps};
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};
use crate::search::solver::Search;

const FORWARD: usize = 0;
const BACKWARD: usize = 1;
/// Boards of one `b` are expanded this many at a time, so that their look-ups wait on memory together.
const BATCH: usize = 32;

/// By side: the board with its tiles named so that the side's target is canonical, and its heuristic's state.
#[derive(Clone, Copy)]
struct TwoWayNode<W, S> {
    tiles: [W; 2],
    states: [S; 2],
    g: u8,
    step: Step,
}

/// By side: the least `g` by which it has reached a board.
#[derive(Clone, Copy)]
struct Costs([u8; 2]);

const UNREACHED: u8 = u8::MAX;

impl Default for Costs {
    fn default() -> Self {
        Self([UNREACHED; 2])
    }
}

pub struct Bae<W: Word, H: Incremental> {
    heuristics: Arc<PerGoal<H>>,
    steps: Steps<W>,
    open: [Buckets<TwoWayNode<W, H::State>>; 2],
    costs: BoardMap<W, Costs>,
}

impl<W: Word, H: Incremental> Bae<W, H> {
    pub fn new(size: Size, heuristics: Arc<PerGoal<H>>) -> Self {
        Self { heuristics, steps: Steps::new(size), open: Default::default(), costs: BoardMap::default() }
    }

    /// The moves from a board back to where a side began.
    fn way_back(&self, mut board: Board, side: usize) -> impl Iterator<Item = Move> {
        let cost = move |board: Board| self.costs.get(W::of(board)).unwrap_or_default().0[side];
        std::iter::from_fn(move || {
            let (direction, next) = board.successors().find(|&(_, next)| cost(next) < cost(board))?;
            board = next;
            Some(direction)
        })
    }
}

impl<W: Word, H: Incremental> Search for Bae<W, H> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        let Self { heuristics, steps, open, costs } = self;
        let reverse = Instance::towards(instance.start(), instance.goal()).canonical();
        let heuristics = [instance, reverse].map(|way| heuristics.get(way.goal()));
        let rank = |node: &mut TwoWayNode<W, H::State>, side: usize| {
            let h = [FORWARD, BACKWARD].map(|way| u16::from(heuristics[way].value(&mut node.states[way])));
            let b = (2 * u16::from(node.g) + h[side]).saturating_sub(h[1 - side]);
            Rank::new(b.into(), b as u8, b >> 8)
        };
        for (side, boards) in
            [[instance.start(), reverse.goal()], [instance.goal(), reverse.start()]].into_iter().enumerate()
        {
            let states = [FORWARD, BACKWARD].map(|way| heuristics[way].begin(boards[way]));
            let mut root =
                TwoWayNode { tiles: boards.map(W::of), states, g: 0, step: Step::start(boards[0].blank()) };
            open[side].clear();
            open[side].push(rank(&mut root, side), root, meter)?;
            costs.make_room(1, meter)?;
            costs.entry(root.tiles[FORWARD]).0[side] = 0;
        }

        let (mut shortest, mut meeting) = (u64::from(u32::MAX), instance.start());
        let (mut batch, mut children) = (Vec::with_capacity(BATCH), Vec::with_capacity(4 * BATCH));
        while let [Some(forward), Some(backward)] = open.each_ref().map(Buckets::least)
            && 2 * shortest >= forward.priority() + backward.priority() + 4
        {
            let (side, least) = if open[BACKWARD].len() < open[FORWARD].len() {
                (BACKWARD, backward)
            } else {
                (FORWARD, forward)
            };
            while batch.len() < BATCH && open[side].least() == Some(least) {
                batch.extend(open[side].pop().inspect(|node| costs.prefetch(node.tiles[FORWARD])));
            }
            // A board that has since been reached by a shorter path is passed over.
            for node in batch
                .drain(..)
                .filter(|node| costs.get(node.tiles[FORWARD]).unwrap_or_default().0[side] == node.g)
            {
                meter.expand(steps[node.step].onward().len())?;
                for &step in steps[node.step].onward() {
                    let slides = node.tiles.map(|tiles| Slide::new(steps, tiles, step));
                    let states = [FORWARD, BACKWARD]
                        .map(|way| heuristics[way].advance(&node.states[way], slides[way]));
                    let tiles = slides.map(Slide::word);
                    costs.prefetch(tiles[FORWARD]);
                    children.push(TwoWayNode { tiles, states, g: node.g + 1, step });
                }
            }
            costs.make_room(children.len(), meter)?;
            for mut child in children.drain(..) {
                let Costs(known) = costs.entry(child.tiles[FORWARD]);
                if child.g < known[side] {
                    known[side] = child.g;
                    let length = u64::from(known[FORWARD]) + u64::from(known[BACKWARD]);
                    if known[1 - side] != UNREACHED && length < shortest {
                        (shortest, meeting) =
                            (length, child.tiles[FORWARD].board(steps.size, child.step.blank()));
                    }
                    open[side].push(rank(&mut child, side), child, meter)?;
                }
            }
            meter.store(costs.len());
        }

        let first_half = self.way_back(meeting, FORWARD).map(Move::opposite).collect::<Path>().reversed();
        let path = first_half.moves().chain(self.way_back(meeting, BACKWARD)).collect();
        self.costs.clear(meter);
        Ok(path)
    }
}
