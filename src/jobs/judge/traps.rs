//! Boards on which common mistakes give too long a path. Some are too rare for random cases to meet.
//!
//! tests/faults/methods.rs has the wrong searches that they are checked with.

use crate::puzzle::{Board, Instance, NamedGoal, Size};

struct Traps {
    size: Size,
    goal: NamedGoal,
    starts: &'static [&'static str],
}

#[rustfmt::skip]
static TRAPS: [Traps; 3] = [
    Traps {
        size: Size::EIGHT,
        goal: NamedGoal::BlankLast,
        starts: &[
            // A* closes a board when it is generated.
            "1354X8762", "1237X8564", "1238674X5", "16248X735",
            // Manhattan distance counts the blank.
            "71324658X", "34512678X", "2731568X4", "51328X467",
            // Conflicts are counted pair by pair: these are all the boards on which that overestimates
            // somewhere along every shortest path.
            "381654X27", "687354X21", "78X654123", "87X654321", "687X54321", "8X7654321", "X87654321", "6875X4321",
            "8576X4321",
        ],
    },
    Traps {
        size: Size::EIGHT,
        goal: NamedGoal::Snail,
        starts: &[
            // A* closes a board when it is generated.
            "1236X5478", "1237X6458",
            // Manhattan distance counts the blank.
            "1235478X6", "1235876X4", "1X3765284", "1X3765842",
            // Public solutions to P1379 give 17 and 26 for these.
            "813X62745", "7635X8241",
        ],
    },
    Traps {
        size: Size::FIFTEEN,
        goal: NamedGoal::BlankLast,
        starts: &[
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
        ],
    },
];

/// Those for a goal, or for all the goals of a size that have any. The names of tiles do not matter to a mistake.
#[expect(clippy::missing_panics_doc, reason = "the boards are constant")]
pub fn for_goal(size: Size, goal: Option<Board>) -> Vec<Instance> {
    let instances = |traps: &'static Traps| {
        let own = traps.goal.board(size);
        let goal = Some(goal.unwrap_or(own)).filter(|goal| goal.blank() == own.blank());
        let start = |start: &str| start.parse::<Board>().expect("it is a board");
        traps
            .starts
            .iter()
            .filter_map(move |text| Some(Instance::towards(own, start(text)).renamed_towards(goal?)))
    };
    TRAPS.iter().filter(|traps| traps.size == size).flat_map(instances).collect()
}
