//! Bidirectional A* with the error term: Sadhukhan's BAE*, also published by Sewell and Jacobson as DIBBS.
//!
//! Each side orders its boards by `b = g + h + (g - h')`, where `h` estimates the way ahead and `h'` the
//! way back, so `g - h'` is the error that the heuristic is known to have made. A consistent heuristic
//! never lets `b` fall along a path. A path that neither side has found yet passes an open board of each, and
//! is at least as long as the mean of their `b`. So once the best meeting is no longer than the mean of the two
//! least, it is shortest. All paths have one parity, so that holds as soon as none can be two moves shorter.
//!
//! ```
//! # use tilebench::{Answer, NamedGoal, Registry, Session};
//! let mut session = Session::new(&Registry::builtin().resolve("bae")?);
//! let instance = NamedGoal::BlankLast.instance_from("8672543X1".parse()?);
//! let Answer::Path(path) = session.solve(instance)? else { panic!("it is solvable") };
//! assert_eq!(path.len(), 31);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::Arc;

use crate::puzzle::{Board, Instance, Move, Path, Size};
use crate::search::goals::PerGoal;
use crate::search::heuristic::{Incremental, Slide};
use crate::search::kernel::board_map::BoardMap;
use crate::search::kernel::buckets::{Buckets, Key};
use crate::search::kernel::step::{Step, Steps};
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};
use crate::search::solver::Search;

/// The two sides, as indices.
const FORWARD: usize = 0;
const BACKWARD: usize = 1;
/// Boards of one `b` are expanded this many at a time, so that their look-ups wait on memory together.
const BATCH: usize = 32;

pub struct Bae<W: Word, H: Incremental> {
    heuristics: Arc<PerGoal<H>>,
    sides: Sides<W, H::State>,
}

impl<W: Word, H: Incremental> Bae<W, H> {
    pub fn new(size: Size, heuristics: Arc<PerGoal<H>>) -> Self {
        Self { heuristics, sides: Sides::new(size) }
    }
}

impl<W: Word, H: Incremental> Search for Bae<W, H> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        // The backward side's heuristic needs a canonical goal too, so it has its own names for the tiles.
        let reverse = Instance::towards(instance.start(), instance.goal()).canonical();
        let heuristics = [self.heuristics.get(instance.goal()), self.heuristics.get(reverse.goal())];
        let sides = &mut self.sides;
        sides.restart(FORWARD, [instance.start(), reverse.goal()], heuristics, meter)?;
        sides.restart(BACKWARD, [instance.goal(), reverse.start()], heuristics, meter)?;

        let mut best = None;
        while sides.may_improve_on(best) {
            let side = sides.smaller();
            sides.take_batch(side);
            sides.expand_batch(side, heuristics, meter)?;
            sides.open_children(side, &mut best, heuristics, meter)?;
            meter.store(sides.costs.len());
        }

        let path = sides.path_through(best.expect("the goal can be reached").board);
        sides.costs.clear(meter);
        Ok(path)
    }
}

/// A board that both sides have reached, and the length of the path through it.
#[derive(Clone, Copy)]
struct Meeting {
    board: Board,
    length: u64,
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

/// An open board of either side, as each side's heuristic sees it.
#[derive(Clone, Copy)]
struct TwoWayNode<W, S> {
    /// Under each side's names for the tiles. The forward ones identify the board.
    tiles: [W; 2],
    states: [S; 2],
    g: u8,
    step: Step,
}

impl<W: Word, S: Copy> TwoWayNode<W, S> {
    #[inline(always)]
    fn successor(&self, step: Step, steps: &Steps<W>, heuristics: [&impl Incremental<State = S>; 2]) -> Self {
        let slides = self.tiles.map(|tiles| Slide::new(steps, tiles, step));
        let states =
            [FORWARD, BACKWARD].map(|side| heuristics[side].advance(&self.states[side], slides[side]));
        Self { tiles: slides.map(Slide::word), states, g: self.g + 1, step }
    }

    /// Its priority on a side: `g + h + (g - h')`.
    #[inline(always)]
    fn b(&mut self, side: usize, heuristics: [&impl Incremental<State = S>; 2]) -> u16 {
        let h = [FORWARD, BACKWARD].map(|side| u16::from(heuristics[side].value(&mut self.states[side])));
        (2 * u16::from(self.g) + h[side]).saturating_sub(h[1 - side])
    }
}

/// The lists of both sides.
struct Sides<W: Word, S> {
    steps: Steps<W>,
    open: [Buckets<TwoWayNode<W, S>>; 2],
    costs: BoardMap<W, Costs>,
    /// The boards that are being expanded, and their successors.
    batch: Vec<TwoWayNode<W, S>>,
    children: Vec<TwoWayNode<W, S>>,
}

impl<W: Word, S: Copy> Sides<W, S> {
    fn new(size: Size) -> Self {
        Self {
            steps: Steps::new(size),
            open: Default::default(),
            costs: BoardMap::default(),
            batch: Vec::with_capacity(BATCH),
            children: Vec::with_capacity(4 * BATCH),
        }
    }

    /// Leaves a side with only its root open, which is given under each side's names.
    fn restart(
        &mut self,
        side: usize,
        root: [Board; 2],
        heuristics: [&impl Incremental<State = S>; 2],
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let states = [FORWARD, BACKWARD].map(|side| heuristics[side].begin(root[side]));
        let mut root =
            TwoWayNode { tiles: root.map(W::of), states, g: 0, step: Step::start(root[side].blank()) };
        self.open[side].clear();
        self.open[side].push(Key::of_priority(root.b(side, heuristics)), root, meter)?;
        self.costs.make_room(1, meter)?;
        self.costs.entry(root.tiles[FORWARD]).0[side] = 0;
        Ok(())
    }

    /// Whether a path that is two moves shorter than the best so far could still be found.
    #[inline(always)]
    fn may_improve_on(&self, best: Option<Meeting>) -> bool {
        let [Some(forward), Some(backward)] = self.open.each_ref().map(Buckets::least) else { return false };
        best.is_none_or(|best| forward.priority() + backward.priority() + 4 <= 2 * best.length)
    }

    /// The side with fewer open boards.
    #[inline(always)]
    fn smaller(&self) -> usize {
        if self.open[BACKWARD].len() < self.open[FORWARD].len() { BACKWARD } else { FORWARD }
    }

    /// Takes some of a side's boards with the least `b`.
    #[inline(always)]
    fn take_batch(&mut self, side: usize) {
        let open = &mut self.open[side];
        let least = open.least();
        while self.batch.len() < BATCH
            && open.least() == least
            && let Some(node) = open.pop()
        {
            self.costs.prefetch(node.tiles[FORWARD]);
            self.batch.push(node);
        }
    }

    #[inline(always)]
    fn expand_batch(
        &mut self,
        side: usize,
        heuristics: [&impl Incremental<State = S>; 2],
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let Self { steps, costs, batch, children, .. } = self;
        for node in batch.iter() {
            // A shorter path may have reached the board since it was opened.
            if costs.get(node.tiles[FORWARD]).unwrap_or_default().0[side] < node.g {
                continue;
            }
            let onward = steps[node.step].onward();
            meter.expand(onward.len())?;
            for &step in onward {
                let child = node.successor(step, steps, heuristics);
                costs.prefetch(child.tiles[FORWARD]);
                children.push(child);
            }
        }
        batch.clear();
        Ok(())
    }

    /// Opens the children that are new to their side or reached by a shorter path, and notes a better meeting.
    #[inline(always)]
    fn open_children(
        &mut self,
        side: usize,
        best: &mut Option<Meeting>,
        heuristics: [&impl Incremental<State = S>; 2],
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        self.costs.make_room(self.children.len(), meter)?;
        for child in &mut self.children {
            let Costs(costs) = self.costs.entry(child.tiles[FORWARD]);
            if child.g >= costs[side] {
                continue;
            }
            costs[side] = child.g;
            let length = u64::from(costs[FORWARD]) + u64::from(costs[BACKWARD]);
            if costs[1 - side] != UNREACHED && best.is_none_or(|best| length < best.length) {
                let board = child.tiles[FORWARD].board(self.steps.size, child.step.blank());
                *best = Some(Meeting { board, length });
            }
            self.open[side].push(Key::of_priority(child.b(side, heuristics)), *child, meter)?;
        }
        self.children.clear();
        Ok(())
    }

    fn path_through(&self, meeting: Board) -> Path {
        let mut path = self.way_back(meeting, FORWARD).map(Move::opposite).collect::<Path>().reversed();
        path.extend(self.way_back(meeting, BACKWARD));
        path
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
