//! The tree that a depth-first search walks: all paths that never go straight back or, with pruning, fewer.

use std::sync::Arc;

use super::pruning::{Automaton, AutomatonState};
use crate::puzzle::{Board, Move, Path, Size};
use crate::search::heuristic::{Incremental, Slide};
use crate::search::kernel::move_list::MoveList;
use crate::search::kernel::step::{NextSteps, Step, Steps};
use crate::search::kernel::word::Word;
use crate::search::meter::Meter;

#[derive(Clone)]
pub struct Tree<W> {
    pub steps: Steps<W>,
    pub pruning: Option<Arc<Automaton>>,
}

/// A board of the tree, with all that is needed to search below it.
#[derive(Clone)]
pub struct Branch<W, S> {
    pub tiles: W,
    pub state: S,
    pub automaton_state: AutomatonState,
    pub next_steps: NextSteps,
    pub path: Path,
}

impl<W: Word> Tree<W> {
    /// The tree whose moves are tried in `order`.
    pub fn new(size: Size, order: [Move; 4], prunes: bool) -> Self {
        let pruning = prunes.then(|| Arc::new(Automaton::new::<W>(size, order)));
        Self { steps: Steps::in_order(size, order), pruning }
    }

    pub fn root<S>(&self, start: Board, state: S) -> Branch<W, S> {
        let automaton_state =
            self.pruning.as_ref().map(|pruning| pruning.start(start.blank())).unwrap_or_default();
        let next_steps = self.next_steps(Step::start(start.blank()), automaton_state);
        Branch { tiles: W::of(start), state, automaton_state, next_steps, path: Path::new() }
    }

    fn next_steps(&self, step: Step, automaton_state: AutomatonState) -> NextSteps {
        self.pruning
            .as_ref()
            .map_or(self.steps[step].next_steps(), |pruning| pruning.next_steps(automaton_state))
    }

    /// The branches one move further down whose `g + h` is within `bound`, in order.
    pub fn below<H: Incremental>(
        &self,
        branches: &[Branch<W, H::State>],
        heuristic: &H,
        bound: usize,
        meter: &mut Meter,
    ) -> Vec<Branch<W, H::State>> {
        let (mut moves, mut children) = (MoveList::new(), Vec::new());
        for branch in branches {
            let expanded = moves.fill([(0, branch.next_steps, true)].into_iter());
            meter.count(expanded, moves.as_slice().len());
            for step in moves.as_slice().iter().map(|listed| listed.step()) {
                let slide = Slide::new(&self.steps, branch.tiles, step);
                let (mut state, mut path) = (heuristic.advance(&branch.state, slide), branch.path.clone());
                path.push(step.direction());
                if path.len() + usize::from(heuristic.value(&mut state)) <= bound {
                    let automaton_state = self.pruning.as_ref().map_or(branch.automaton_state, |pruning| {
                        pruning.follow(branch.automaton_state, step)
                    });
                    children.push(Branch {
                        tiles: slide.word(),
                        state,
                        automaton_state,
                        next_steps: self.next_steps(step, automaton_state),
                        path,
                    });
                }
            }
        }
        children
    }
}
