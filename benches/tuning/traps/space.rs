//! All the boards of a 3x3 goal, and where among them a wrong search can fail.

use std::collections::HashMap;

use tilebench::internals::{Mirror, Random};
use tilebench::{Board, Size};

use crate::mistakes::{ESTIMATES, Estimate, Graph, MOVE, Prefer, Search, Variant};

/// So many suspects are all tried. More are sampled, until so many boards have been expanded.
const FEW_SUSPECTS: usize = 5000;
const SAMPLE_EXPANSIONS: u64 = 600_000;
/// Counting misplaced tiles is too slow beyond this depth, so there it is taken to be right.
const DEEPEST_FOR_MISPLACED: usize = 20;

/// A program to be caught: a variant that solves to one of the space's goals.
#[derive(Clone, Copy)]
pub struct Solver {
    pub variant: Variant,
    pub goal: usize,
}

/// Boards are numbered from the first goal outwards. For each other goal, a number stands for the mirror image.
pub struct Space {
    pub goals: Vec<Board>,
    pub depths: Vec<usize>,
    mirrors: Vec<Mirror>,
    graphs: Vec<Graph>,
    /// By board, whether a search may fail on it. On the others it is provably right.
    suspects: HashMap<(Search, Estimate, Prefer), Vec<bool>>,
}

impl Space {
    /// The goals' blanks must be mirror images of each other.
    pub fn new(goals: Vec<Board>) -> Self {
        let mirror = |goal: &Board| {
            let mut mirrors = Mirror::all(Size::EIGHT);
            mirrors.find(|mirror| mirror.image(goals[0].blank()) == goal.blank()).expect("they are symmetric")
        };
        let mirrors = goals.iter().map(mirror).collect();
        let mut graphs: Vec<_> = goals.iter().copied().map(Graph::new).collect();

        // Breadth first, since a graph numbers boards as it meets them.
        let (mut depths, mut closer) = (vec![0], Vec::new());
        while let Some(&depth) = depths.get(closer.len()) {
            let board = closer.len() as u32;
            let neighbours = graphs[0].neighbours(board);
            for next in neighbours {
                if next as usize == depths.len() {
                    depths.push(depth + 1);
                }
            }
            closer.push(neighbours.into_iter().filter(|&next| next < board).collect());
        }

        let mut suspects = HashMap::new();
        for estimate in ESTIMATES {
            let h: Vec<_> =
                (0..depths.len() as u32).map(|board| graphs[0].estimate(estimate, board)).collect();
            for prefer in [Prefer::Nothing, Prefer::LeastH, Prefer::LeastG] {
                for search in [Search::Reopening, Search::NoReopening, Search::ClosingEarly, Search::IdaStar]
                {
                    let boards = match search {
                        Search::Reopening | Search::IdaStar => overestimated(&h, &depths, &closer),
                        // The node on the shortest path has the lesser g, so it wins a tie.
                        Search::NoReopening if prefer == Prefer::LeastG => f_falls(&h, &closer, 2 * MOVE + 1),
                        Search::NoReopening => f_falls(&h, &closer, 2 * MOVE),
                        // With a consistent h, the parent with the lesser g is always expanded first.
                        Search::ClosingEarly => {
                            vec![prefer != Prefer::LeastG || !estimate.is_consistent(); depths.len()]
                        }
                    };
                    suspects.insert((search, estimate, prefer), boards);
                }
            }
        }
        Self { goals, depths, mirrors, graphs, suspects }
    }

    /// The board that a number stands for under a goal.
    pub fn board(&self, goal: usize, number: usize) -> Board {
        let (mirror, homes) = (self.mirrors[goal], self.goals[0].cells_by_tile());
        let mut tiles = [0; 9];
        for (cell, tile) in self.graphs[0].board(number as u32).tiles().enumerate() {
            tiles[mirror.image(cell)] = self.goals[goal].tile(mirror.image(homes[usize::from(tile)]));
        }
        Board::new(Size::EIGHT, &tiles).expect("a mirror keeps every tile")
    }

    fn suspects(&self, variant: Variant) -> &[bool] {
        &self.suspects[&(variant.search, variant.estimate, variant.prefer)]
    }

    pub fn fails(&mut self, Solver { variant, goal }: Solver, number: usize) -> bool {
        let counts_misplaced = matches!(variant.estimate, Estimate::Misplaced | Estimate::MisplacedWithBlank);
        if !self.suspects(variant)[number] || counts_misplaced && self.depths[number] > DEEPEST_FOR_MISPLACED
        {
            return false;
        }
        let board = self.board(goal, number);
        let start = self.graphs[goal].index(board);
        self.graphs[goal].length(variant, start) > self.depths[number]
    }

    /// Up to `wanted` boards on which a solver fails, shallowest first.
    pub fn scan(&mut self, solver: Solver, wanted: usize, random: &mut Random) -> Vec<usize> {
        let is_suspect = self.suspects(solver.variant);
        let suspects: Vec<_> = (0..self.depths.len()).filter(|&number| is_suspect[number]).collect();
        let is_sampled = suspects.len() > FEW_SUSPECTS;
        let limit = if is_sampled { self.graphs[solver.goal].expanded + SAMPLE_EXPANSIONS } else { u64::MAX };
        let (mut found, mut place) = (Vec::new(), 0);
        while place < suspects.len() && found.len() < wanted && self.graphs[solver.goal].expanded < limit {
            if self.fails(solver, suspects[place]) {
                found.push(suspects[place]);
            }
            // The strides grow, so that each depth gets about as many tries.
            place += 1 + if is_sampled { random.below(1 + place / 300) } else { 0 };
        }
        found
    }
}

/// The boards on whose every shortest path f somewhere reaches the next possible length, which is two more.
/// Only there can a search that reopens boards finish by a longer path.
fn overestimated(h: &[u32], depths: &[usize], closer: &[Vec<u32>]) -> Vec<bool> {
    let mut is_overestimated = vec![false];
    for board in 1..h.len() {
        let is_too_high = h[board] >= (depths[board] as u32 + 2) * MOVE;
        is_overestimated
            .push(is_too_high || closer[board].iter().all(|&next| is_overestimated[next as usize]));
    }
    is_overestimated
}

/// The boards on whose every shortest path f somewhere is `fall` below an earlier value. Only there can A* expand
/// a board of the path by a detour, which costs two moves, before it gets there by the path.
fn f_falls(h: &[u32], closer: &[Vec<u32>], fall: u32) -> Vec<bool> {
    // By board: the least f on the best path from it that has no such fall.
    let mut least_f = vec![Some(0)];
    for board in 1..h.len() {
        let onward = closer[board].iter().filter_map(|&next| least_f[next as usize]).max().map(|f| f + MOVE);
        least_f.push(onward.filter(|&f| h[board] < f + fall).map(|f| f.min(h[board])));
    }
    least_f.iter().map(Option::is_none).collect()
}
