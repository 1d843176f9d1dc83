//! The queue of a breadth-first search.
//!
//! Boards are expanded in the order in which they came, and their moves are tried smallest first.
//! So each layer stands in the order of its paths, and every board is first reached by the smallest
//! of its shortest paths.

use super::memory::Buffer;
use super::move_list::MoveList;
use super::step::{Step, Steps};
use super::{Limit, Meter};
use crate::puzzle::{Board, Path, Size, Tiles};

#[derive(Clone, Copy)]
pub struct Node {
    pub tiles: Tiles,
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

pub struct Queue {
    steps: Steps,
    /// Every board so far. Expanded ones stay, because paths lead back through them.
    nodes: Vec<Node>,
    next: usize,
    layer_start: usize,
    layer_end: usize,
    depth: usize,
    moves: MoveList,
}

impl Queue {
    pub fn new(size: Size) -> Self {
        let (steps, moves) = (Steps::new(size), MoveList::new());
        Self { steps, nodes: Vec::new(), next: 0, layer_start: 0, layer_end: 0, depth: 0, moves }
    }

    pub fn restart(&mut self, root: Board, meter: &mut Meter) -> Result<(), Limit> {
        self.nodes.clear();
        self.nodes.make_room(1, meter)?;
        self.nodes.push(Node { tiles: root.packed(), parent: 0, step: Step::start(root.blank()) });
        (self.next, self.layer_start, self.layer_end, self.depth) = (0, 0, 1, 0);
        Ok(())
    }

    /// The number of boards held.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The layer being expanded. It is empty once every board has been reached.
    pub fn layer(&self) -> &[Node] {
        &self.nodes[self.layer_start..self.layer_end]
    }

    /// That layer's distance from the root.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The most boards that the next call of [`Self::expand_some`] can visit.
    pub fn most_visits(&self) -> usize {
        3 * MoveList::MOST_BOARDS.min(self.layer_end - self.next) + 1
    }

    /// Expands some more of the layer, and returns the first target among the successors.
    ///
    /// `visit` gets each successor, and the place in the layer of the board that it came from.
    #[inline(always)]
    pub fn expand_some(
        &mut self,
        meter: &mut Meter,
        mut visit: impl FnMut(Node, usize) -> Visit,
    ) -> Result<Option<Node>, Limit> {
        let first = self.next;
        let boards = meter.allowance()?.min(MoveList::MOST_BOARDS).min(self.layer_end - first);
        self.moves.fill(&self.steps, self.nodes[first..][..boards].iter().map(|node| (node.step, true)));
        let moves = self.moves.as_slice();
        let generated = moves.len();
        self.nodes.make_room(generated, meter)?;

        let mut len = self.nodes.len();
        self.nodes.resize(len + generated, self.nodes[0]);
        let nodes = self.nodes.as_mut_slice();
        for (tried, listed) in moves.iter().enumerate() {
            let (parent, step) = (first + listed.board(), listed.step());
            let child =
                Node { tiles: self.steps[step].apply(nodes[parent].tiles), parent: parent as u32, step };
            let Visit { new, target } = visit(child, parent - self.layer_start);
            // Writing every child and keeping the new ones avoids a branch that cannot be predicted.
            nodes[len] = child;
            len += usize::from(new);
            if target {
                self.nodes.truncate(len);
                meter.count(parent + 1 - first, tried + 1);
                return Ok(Some(child));
            }
        }
        self.nodes.truncate(len);
        meter.count(boards, generated);

        self.next += boards;
        if self.next == self.layer_end {
            (self.layer_start, self.layer_end) = (self.layer_end, len);
            self.depth += 1;
        }
        Ok(None)
    }

    pub fn path_to(&self, node: Node) -> Path {
        let ancestors = std::iter::successors(Some(node), |node| Some(self.nodes[node.parent as usize]));
        let steps = ancestors.map(|node| node.step).take_while(|step| !step.is_start());
        steps.map(Step::direction).collect::<Path>().reversed()
    }
}
