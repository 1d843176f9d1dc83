//! Breadth-first search from both ends, a whole layer at a time, the smaller layer first.
//!
//! Stopping at the first meeting gives a shortest path, but not the smallest: the backward side
//! meets boards in an order that says nothing about paths from the start. Two rules mend that.
//!
//! 1. **Only the forward side may end the search.** Its layers stand in the order of their paths, and
//!    every shortest path crosses the layer that it is making. So its first step onto a board of the
//!    backward side completes the smallest first half.
//! 2. **The second half is found afresh.** The backward side keeps only distances to the goal. From the
//!    meeting, the smallest move that lowers the distance is taken, again and again.
//!
//! ```
//! # use tilebench::{Answer, NamedGoal, Registry, Session};
//! let mut session = Session::new(&Registry::builtin().resolve("bidirectional")?);
//! let instance = NamedGoal::BlankLast.instance_from("1253467X8".parse()?);
//! assert_eq!(session.solve(instance)?, Answer::Path("rullurdrulldrrd".parse()?));
//! assert!(session.counters().stored < 1000); // a tenth of what one side alone would store
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::puzzle::{Board, Instance, Move, Path, Size};
use crate::search::kernel::board_map::BoardMap;
use crate::search::kernel::queue::{Queue, Reached, Visit};
use crate::search::kernel::word::Word;
use crate::search::meter::{Limit, Meter};
use crate::search::solver::Search;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Forward,
    Backward,
}

/// Which side reached a board and, for the backward side, the board's distance to the goal.
#[derive(Clone, Copy, Default, PartialEq)]
struct Mark(u8);

impl Mark {
    fn new(side: Side, depth: usize) -> Self {
        Self(if side == Side::Forward { u8::MAX } else { depth as u8 })
    }

    fn side(self) -> Side {
        if self.0 == u8::MAX { Side::Forward } else { Side::Backward }
    }
}

pub struct Bidirectional<W> {
    forward: Queue<W>,
    backward: Queue<W>,
    marks: BoardMap<W, Mark>,
}

impl<W: Word> Bidirectional<W> {
    pub fn new(size: Size) -> Self {
        Self { forward: Queue::new(size), backward: Queue::new(size), marks: BoardMap::default() }
    }

    /// Expands one layer of a side, up to its first step onto a board of the other side.
    fn expand_layer(&mut self, side: Side, meter: &mut Meter) -> Result<Option<Reached<W>>, Limit> {
        let (queue, other) = match side {
            Side::Forward => (&mut self.forward, &self.backward),
            Side::Backward => (&mut self.backward, &self.forward),
        };
        let depth = queue.depth();
        let mark = Mark::new(side, depth + 1);
        let mut meeting = None;
        while queue.depth() == depth && meeting.is_none() {
            let successors = queue.generate(meter)?;
            self.marks.make_room(successors.len(), meter)?;
            self.marks.prefetch_all(successors.iter().map(|child| child.tiles));
            meeting = queue.sift(meter, |child, _| {
                let (new, mark) = self.marks.insert(child.tiles, mark);
                Visit { new, target: mark.side() != side }
            });
            meter.store(queue.len() + other.len());
        }
        Ok(meeting)
    }

    /// The smallest shortest path to the goal from a board of the backward side's last whole layer.
    fn second_half(&self, mut board: Board) -> impl Iterator<Item = Move> {
        (0..self.backward.depth()).rev().map(move |distance| {
            let closer = Some(Mark::new(Side::Backward, distance));
            let (direction, next) = board
                .successors()
                .find(|(_, next)| self.marks.get(W::of(*next)) == closer)
                .expect("the backward side reached this board from a closer one");
            board = next;
            direction
        })
    }
}

impl<W: Word> Search for Bidirectional<W> {
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit> {
        self.forward.restart(instance.start(), meter)?;
        self.backward.restart(instance.goal(), meter)?;
        self.marks.make_room(2, meter)?;
        self.marks.insert(W::of(instance.start()), Mark::new(Side::Forward, 0));
        self.marks.insert(W::of(instance.goal()), Mark::new(Side::Backward, 0));

        let mut sides_touch = false;
        let meeting = loop {
            if !sides_touch && self.backward.layer().len() < self.forward.layer().len() {
                sides_touch = self.expand_layer(Side::Backward, meter)?.is_some();
            } else if let Some(meeting) = self.expand_layer(Side::Forward, meter)? {
                break meeting;
            }
        };

        let mut path = self.forward.path_to(meeting);
        path.extend(self.second_half(meeting.tiles.board(instance.size(), meeting.step.blank())));
        self.marks.clear(meter);
        Ok(path)
    }
}
