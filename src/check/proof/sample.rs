//! Boards whose distances are known: all of a small size, and a sample of a large one.

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;

use crate::dataset::{Cases, Random};
use crate::progress::Progress;
use crate::puzzle::{Answer, Board, Instance, NamedGoal, Size};
use crate::search::{Budget, Goals, Prepared, Session, Setup, steady};

/// Whole layers around each goal are taken until there are this many boards.
const NEAR: usize = 20_000;
/// For each goal, walks of these lengths are solved, this many of each.
const WALKS: [usize; 4] = [30, 60, 120, 1000];
const EACH: u64 = 8;
/// A walk that takes more is left out. Nodes, since the sample must not depend on the machine.
const MOST_NODES_FOR_A_WALK: u64 = 500_000;
/// So many uniform boards are drawn, and the first so many of them are solved.
const UNIFORM: u64 = 10_000;
const UNIFORM_SOLVED: usize = 200;
const MOST_NODES_FOR_A_UNIFORM_BOARD: u64 = 20_000_000;

/// A canonical instance and its optimal length.
#[derive(Clone, Copy)]
pub struct Known {
    pub instance: Instance,
    pub depth: usize,
}

/// The boards of a large size that heuristics are audited on.
pub struct Specimens {
    /// The boards nearest to each canonical goal. Here heuristics are tightest, and so likeliest to overestimate.
    pub near: Vec<Known>,
    /// Every board within this distance is among them.
    pub radius: usize,
    /// The boards along shortest paths.
    pub on_paths: Vec<Known>,
    /// Only these are typical, so the means are of these. Their goal has the blank in a corner, as in published means.
    pub uniform: Vec<Instance>,
    /// The first of those with their distances. It is empty if any is too hard, since the rest would be a biased sample.
    pub uniform_solved: Vec<Known>,
}

impl Specimens {
    pub fn new(size: Size, setup: &Setup) -> Result<Self> {
        let goals: Vec<_> = Goals::all(size).iter().collect();
        let solver = steady(Goals::all(size), setup)?;
        let near: Vec<_> = goals.par_iter().map(|&goal| near(goal)).collect();
        let radius = near.iter().filter_map(|boards| Some(boards.last()?.depth)).min().unwrap_or(0);
        let on_paths = on_paths(&goals, &solver, &*setup.progress);

        let goal = NamedGoal::BlankLast.board(size);
        let uniform: Vec<_> = (0..UNIFORM).map(|number| Random::new(0, number).instance(goal)).collect();
        let uniform_solved = if size.is_large() {
            Vec::new()
        } else {
            solve_all(&uniform[..UNIFORM_SOLVED], &solver, &*setup.progress).unwrap_or_default()
        };
        Ok(Self { near: near.concat(), radius, on_paths, uniform, uniform_solved })
    }
}

fn on_paths(goals: &[Board], solver: &Prepared, progress: &dyn Progress) -> Vec<Known> {
    progress.begin("finding shortest paths", goals.len() as u64 * EACH);
    let budget = Budget::of_nodes(MOST_NODES_FOR_A_WALK);
    let walk_of_each_length = |(goal, round): (Board, u64)| {
        let (mut session, mut random) =
            (solver.session(budget.clone()), Random::new(round, goal.blank() as u64));
        let mut known = Vec::new();
        for start in WALKS.map(|moves| random.walk(goal, moves)) {
            let Ok(Answer::Path(path)) = session.solve(Instance::towards(goal, start)) else { continue };
            for (moves, board) in path.boards_from(start).enumerate() {
                known.push(Known::new(goal, board, path.len() - moves));
            }
        }
        progress.advance(1);
        known
    };
    let rounds = goals.par_iter().flat_map(|&goal| (0..EACH).into_par_iter().map(move |round| (goal, round)));
    rounds.flat_map_iter(walk_of_each_length).collect()
}

/// Nothing, unless every one is solved within the limit.
fn solve_all(instances: &[Instance], solver: &Prepared, progress: &dyn Progress) -> Option<Vec<Known>> {
    progress.begin("solving uniform boards", instances.len() as u64);
    let budget = Budget::of_nodes(MOST_NODES_FOR_A_UNIFORM_BOARD);
    let solve = |session: &mut Session, &instance| {
        let Ok(Answer::Path(path)) = session.solve(instance) else { return None };
        progress.advance(1);
        Some(Known { instance, depth: path.len() })
    };
    instances.par_iter().map_init(|| solver.session(budget.clone()), solve).collect()
}

impl Known {
    /// Every case of a small size.
    pub fn all(cases: &Cases) -> impl IndexedParallelIterator<Item = Self> {
        (0..cases.count())
            .into_par_iter()
            .map(|number| Self { instance: cases.get(number), depth: cases.depth(number) })
    }

    fn new(goal: Board, board: Board, depth: usize) -> Self {
        Self { instance: Instance::towards(goal, board), depth }
    }
}

fn near(goal: Board) -> Vec<Known> {
    let (mut seen, mut layer, mut known) = (HashSet::from([goal]), vec![goal], Vec::new());
    for depth in 0.. {
        known.extend(layer.iter().map(|&board| Known::new(goal, board, depth)));
        if known.len() >= NEAR {
            break;
        }
        layer = layer
            .iter()
            .flat_map(|board| board.successors())
            .map(|(_, next)| next)
            .filter(|&next| seen.insert(next))
            .collect();
    }
    known
}
