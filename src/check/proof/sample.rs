//! Boards whose distances are known: all of a small size, and a sample of a large one.

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;

use crate::dataset::{Cases, Random};
use crate::puzzle::{Answer, Board, Instance, Size};
use crate::search::{Budget, Goals, Setup, steady};

/// Whole layers around each goal are taken until there are this many boards.
const NEAR: usize = 20_000;
/// For each goal, walks of these lengths are solved, this many of each.
const WALKS: [usize; 4] = [30, 60, 120, 1000];
const EACH: u64 = 8;
/// A walk that takes more is left out. Nodes, since the sample must not depend on the machine.
const MOST_NODES: u64 = 500_000;

/// A canonical instance and its optimal length.
#[derive(Clone, Copy)]
pub struct Known {
    pub instance: Instance,
    pub depth: usize,
}

/// Where heuristics are tightest, and so likeliest to overestimate.
pub struct Specimens {
    /// Every board within a distance of any canonical goal, and the least such distance.
    pub near: Vec<Known>,
    pub radius: usize,
    /// The boards along shortest paths.
    pub on_paths: Vec<Known>,
}

impl Specimens {
    pub fn new(size: Size, setup: &Setup) -> Result<Self> {
        let goals: Vec<_> = Goals::all(size).iter().collect();
        let solver = steady(Goals::all(size), setup)?;
        setup.progress.begin("finding shortest paths", goals.len() as u64 * EACH);
        let budget = Budget::of_nodes(MOST_NODES);
        let on_paths =
            goals.par_iter().flat_map(|&goal| (0..EACH).into_par_iter().map(move |round| (goal, round)));
        let on_paths = on_paths.flat_map_iter(|(goal, round)| {
            let (mut session, mut random) =
                (solver.session(budget.clone()), Random::new(round, goal.blank() as u64));
            let mut known = Vec::new();
            for start in WALKS.map(|moves| random.walk(goal, moves)) {
                if let Ok(Answer::Path(path)) = session.solve(Instance::towards(goal, start)) {
                    let depths = (0..=path.len()).rev();
                    known.extend(
                        path.boards_from(start)
                            .zip(depths)
                            .map(|(board, depth)| Known::new(goal, board, depth)),
                    );
                }
            }
            setup.progress.advance(1);
            known
        });
        let near: Vec<_> = goals.par_iter().map(|&goal| near(goal)).collect();
        let radius = near.iter().filter_map(|boards| Some(boards.last()?.depth)).min().unwrap_or(0);
        Ok(Self { near: near.concat(), radius, on_paths: on_paths.collect() })
    }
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
