//! Boards on which common mistakes give too long a path. Some are too rare for random cases to meet.
//!
//! Tiles can be renamed, so a trap serves every goal whose blank is in the same cell. tests/faults/mistakes.rs has
//! the wrong searches, and benches/tuning/traps/ chooses the 3x3 traps with them.

use crate::puzzle::{Board, Instance, NamedGoal, Size};

/// A line for each trap, which begins with its start and its goal. The first four of a goal show every mistake.
const EIGHT: &str = include_str!("traps.txt");

/// The starts for blank-last.
const FIFTEEN: [&str; 8] = [
    // A* closes a board when it is generated.
    "1 2 3 4 5 X 7 8 9 6 14 15 13 11 12 10",
    "1 2 3 4 5 11 8 10 X 9 6 7 13 14 15 12",
    // Manhattan distance counts the blank.
    "5 1 2 3 6 X 7 4 13 10 11 8 14 9 15 12",
    "5 1 3 4 2 6 11 7 9 10 X 12 13 14 8 15",
    // Conflicts are counted pair by pair.
    "1 2 3 4 7 10 5 6 9 12 X 8 13 14 11 15",
    "X 2 3 4 1 6 7 8 5 13 11 10 14 15 9 12",
    "4 5 2 8 3 X 10 7 1 9 6 12 13 14 11 15",
    "3 4 6 2 1 5 7 8 9 11 X 12 13 10 14 15",
];

/// A goal's traps, of which there are at most 40, with the best first.
///
/// Without a goal, those of all goals: each goal's first, then each goal's second, and so on. A caller that stops
/// early has then tried the best of each.
pub fn for_goal(size: Size, goal: Option<Board>) -> Vec<Instance> {
    let traps = of_size(size);
    if let Some(goal) = goal {
        let own = traps.into_iter().filter(|trap| trap.goal().blank() == goal.blank());
        return own.map(|trap| trap.renamed_towards(goal)).collect();
    }
    let by_goal: Vec<_> = traps.chunk_by(|a, b| a.goal() == b.goal()).collect();
    let most = by_goal.iter().map(|traps| traps.len()).max().unwrap_or(0);
    let mut interleaved = Vec::new();
    for place in 0..most {
        interleaved.extend(by_goal.iter().filter_map(|traps| traps.get(place)));
    }
    interleaved
}

/// All the traps of a size, goal by goal.
fn of_size(size: Size) -> Vec<Instance> {
    let board = |text: &str| text.parse::<Board>().expect("it is a board");
    let trap = |line: &str| {
        let words: Vec<_> = line.split(' ').collect();
        Instance::towards(board(words[1]), board(words[0]))
    };
    match size {
        Size::EIGHT => {
            EIGHT.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(trap).collect()
        }
        Size::FIFTEEN => {
            let goal = NamedGoal::BlankLast.board(size);
            FIFTEEN.map(|start| Instance::towards(goal, board(start))).to_vec()
        }
        _ => Vec::new(),
    }
}
