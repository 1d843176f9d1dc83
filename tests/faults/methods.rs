//! Wrong methods that public solutions use. Each gives a legal path that is too long, on only a few boards.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use tilebench::{Board, Instance};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mistake {
    /// Linear conflicts are counted pair by pair.
    PairsInConflict,
    /// Manhattan distance counts the blank.
    BlankInManhattan,
    /// A board is closed as soon as it is generated.
    ClosedEarly,
}

pub const MISTAKES: [Mistake; 3] =
    [Mistake::PairsInConflict, Mistake::BlankInManhattan, Mistake::ClosedEarly];
/// A* is written in many ways: with four rules for ties, and with or without reopening closed boards.
pub const HABITS: std::ops::Range<usize> = 0..8;

pub fn estimate(mistake: Mistake, board: Board, homes: &[usize]) -> usize {
    let size = board.size();
    let counts_blank = mistake == Mistake::BlankInManhattan;
    let counted = board.tiles().enumerate().filter(|&(_, tile)| counts_blank || tile != 0);
    let tiles: Vec<_> = counted.map(|(cell, tile)| [cell, homes[usize::from(tile)]]).collect();
    let distances = tiles.iter().map(|&[cell, home]| size.distance(cell, home));
    let conflict = |a: [usize; 2], b: [usize; 2]| {
        let cells = [a[0], a[1], b[0], b[1]];
        let in_line =
            |line: fn(_, _) -> usize| cells.iter().all(|&cell| line(size, cell) == line(size, a[0]));
        a[0] < b[0] && a[1] > b[1] && (in_line(tilebench::Size::row) || in_line(tilebench::Size::column))
    };
    match mistake {
        Mistake::BlankInManhattan | Mistake::ClosedEarly => distances.sum(),
        Mistake::PairsInConflict => {
            let pairs = tiles.iter().flat_map(|&a| tiles.iter().filter(move |&&b| conflict(a, b)));
            distances.sum::<usize>() + 2 * pairs.count()
        }
    }
}

/// The length that an A* with a mistake finds.
pub fn length(instance: Instance, mistake: Mistake, habit: usize) -> usize {
    let homes = instance.goal().cells_by_tile();
    let (mut costs, mut closed, mut generated) = (HashMap::from([(instance.start(), 0)]), HashSet::new(), 0);
    let mut open = BinaryHeap::from([Reverse((0, 0, 0, instance.start()))]);
    loop {
        let Reverse((_, _, g, board)) = open.pop().unwrap();
        if board == instance.goal() {
            return g;
        }
        if !closed.insert(board) && habit < 4 {
            continue;
        }
        for (_, next) in board.successors() {
            if costs.get(&next).is_none_or(|&cost| g + 1 < cost && mistake != Mistake::ClosedEarly) {
                costs.insert(next, g + 1);
                generated += 1;
                let h = estimate(mistake, next, &homes);
                let tie = [h, g, generated, usize::MAX - generated][habit % 4];
                open.push(Reverse((g + 1 + h, tie, g + 1, next)));
            }
        }
    }
}
