//! The `pathfinding` crate at its best: boards packed in a word, the heuristic updated by the moved tile, and
//! no move straight back.
//!
//! It returns any shortest path, and its tables are made outside the timer, so it does less than tilebench.

use std::hash::{Hash, Hasher};

use pathfinding::prelude::{astar, bfs, bfs_bidirectional, idastar};
use tilebench::{Board, Instance, Move};

#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    Bfs,
    Bidirectional,
    AStarMisplaced,
    AStar,
    IdaStar,
}

pub struct Case {
    ends: [State; 2],
    /// By cell: the cells next to it.
    adjacent: Vec<Vec<u8>>,
    /// By tile, then cell: the tile's share of the estimate.
    shares: [[u8; 16]; 16],
}

#[derive(Clone, Copy, Eq)]
struct State {
    bits: u64,
    blank: u8,
    /// The cell that the blank has come from, or its own at either end.
    came_from: u8,
    estimate: u8,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits
    }
}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bits.hash(hasher);
    }
}

impl Peer {
    pub fn of(algorithm: &str) -> Option<Self> {
        Some(match algorithm {
            "bfs-hash" => Self::Bfs,
            "bidirectional" => Self::Bidirectional,
            "astar-misplaced" => Self::AStarMisplaced,
            "astar" => Self::AStar,
            "idastar" => Self::IdaStar,
            _ => return None,
        })
    }

    pub fn case(self, instance: Instance) -> Case {
        let (size, homes) = (instance.size(), instance.goal().cells_by_tile());
        let most = if self == Self::AStarMisplaced { 1 } else { usize::MAX };
        let share =
            |tile: usize, cell| if tile == 0 { 0 } else { size.distance(cell, homes[tile]).min(most) as u8 };
        let shares = std::array::from_fn(|tile| std::array::from_fn(|cell| share(tile, cell)));
        let state = |board: Board| State {
            bits: board.tiles().zip((0..).step_by(4)).map(|(tile, shift)| u64::from(tile) << shift).sum(),
            blank: board.blank() as u8,
            came_from: board.blank() as u8,
            estimate: board.tiles().enumerate().map(|(cell, tile)| share(tile.into(), cell)).sum(),
        };
        let adjacent = |cell| {
            Move::ALL.iter().filter_map(|&direction| Some(size.neighbour(cell, direction)? as u8)).collect()
        };
        Case {
            ends: [instance.start(), instance.goal()].map(state),
            adjacent: (0..size.cells()).map(adjacent).collect(),
            shares,
        }
    }

    pub fn length(self, case: &Case) -> usize {
        let [start, goal] = &case.ends;
        let moves = |&state: &State| {
            let onward =
                case.adjacent[usize::from(state.blank)].iter().filter(move |&&cell| cell != state.came_from);
            onward.map(move |&cell| case.slide(state, cell))
        };
        let priced = |state: &State| moves(state).map(|next| (next, 1_u32));
        let (estimate, is_goal) = (|state: &State| u32::from(state.estimate), |state: &State| state == goal);
        let boards = match self {
            Self::Bfs => bfs(start, moves, is_goal),
            Self::Bidirectional => bfs_bidirectional(start, goal, moves, moves),
            Self::AStarMisplaced | Self::AStar => {
                astar(start, priced, estimate, is_goal).map(|(boards, _)| boards)
            }
            Self::IdaStar => idastar(start, priced, estimate, is_goal).map(|(boards, _)| boards),
        };
        boards.expect("the instance is solvable").len() - 1
    }
}

impl Case {
    #[inline]
    fn slide(&self, state: State, cell: u8) -> State {
        let tile = state.bits >> (4 * cell) & 15;
        let shares = &self.shares[tile as usize];
        State {
            bits: state.bits - (tile << (4 * cell)) + (tile << (4 * state.blank)),
            blank: cell,
            came_from: state.blank,
            estimate: state.estimate + shares[usize::from(state.blank % 16)] - shares[usize::from(cell % 16)],
        }
    }
}
