//! The boards that `judge` tries, against the wrong searches that they are meant to catch.

#[path = "../faults/mistakes.rs"]
mod mistakes;

use std::collections::HashSet;

use mistakes::{Estimate, Graph, MISTAKES, Prefer, REPORTED, Search, Tie, Variant};
use tilebench::internals::traps;
use tilebench::{Answer, Board, Instance, Registry, Size};

use crate::{instance, solve};

/// One goal for each cell of the blank.
const GOALS: [&str; 9] = [
    "X12345678",
    "1X2345678",
    "12X345678",
    "123X45678",
    "1238X4765",
    "12345X678",
    "123456X78",
    "1234567X8",
    "12345678X",
];
const FIFTEEN: &str = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 X";

fn traps_of(goal: &str) -> Vec<Instance> {
    let goal: Board = goal.parse().unwrap();
    traps(goal.size(), Some(goal))
}

/// A goal's traps with their right lengths, ready for many searches.
struct Trial {
    graph: Graph,
    traps: Vec<(Instance, usize)>,
}

impl Trial {
    fn new(goal: &str) -> Self {
        let instances = traps_of(goal);
        let answers = solve(Registry::builtin().get("idastar").unwrap(), &instances);
        let with_length = |(trap, answer)| match answer {
            Answer::Path(path) => (trap, path.len()),
            Answer::Unsolvable => panic!("{trap} is unsolvable"),
        };
        let traps = instances.into_iter().zip(answers).map(with_length).collect();
        Self { graph: Graph::new(goal.parse().unwrap()), traps }
    }

    fn fails(&mut self, variant: Variant, place: usize) -> bool {
        let (trap, length) = self.traps[place];
        let start = self.graph.index(trap.start());
        self.graph.length(variant, start) > length
    }

    fn catches(&mut self, variant: Variant) -> bool {
        (0..self.traps.len()).any(|place| self.fails(variant, place))
    }
}

/// All variants, in an order that soon meets one of each kind. Those with weak estimates are slow, and come last.
fn variants() -> Vec<Variant> {
    let mut numbered: Vec<_> = Variant::all().into_iter().enumerate().collect();
    numbered.sort_by_key(|&(number, variant)| {
        (matches!(variant.estimate, Estimate::Misplaced | Estimate::MisplacedWithBlank), number % 23)
    });
    numbered.into_iter().map(|(_, variant)| variant).collect()
}

#[test]
fn each_goal_has_at_most_40_different_traps() {
    for goal in GOALS.into_iter().chain([FIFTEEN]) {
        let traps = traps_of(goal);
        assert!((4..=40).contains(&traps.len()), "{goal} has {}", traps.len());
        assert_eq!(traps.iter().collect::<HashSet<_>>().len(), traps.len(), "{goal}");
        assert!(
            traps.iter().all(|trap| trap.goal() == goal.parse().unwrap() && trap.is_solvable()),
            "{goal}"
        );
    }
    assert_eq!(traps("2x3".parse().unwrap(), None), []);
    assert_eq!(traps_of("X 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15"), []);
}

#[test]
fn traps_are_renamed_towards_any_goal() {
    let canonical = |goal| traps_of(goal).into_iter().map(Instance::canonical).collect::<Vec<_>>();
    assert_eq!(canonical("7568X4123"), canonical("1238X4765"));
    assert_eq!(canonical("21345678X"), traps_of("12345678X"));
}

#[test]
fn without_a_goal_the_goals_take_turns() {
    let all = traps(Size::EIGHT, None);
    for goal in GOALS {
        let own = traps_of(goal);
        let first = all.iter().position(|&trap| trap == own[0]).unwrap();
        assert!(all[first..].iter().step_by(GOALS.len()).eq(&own), "{goal}");
    }
    assert_eq!(all.len(), GOALS.map(|goal| traps_of(goal).len()).into_iter().sum::<usize>());
    assert_eq!(traps(Size::FIFTEEN, None), traps_of(FIFTEEN));
}

#[test]
fn the_reported_boards_are_kept() {
    for (start, goal, length) in REPORTED {
        assert!(Trial::new(goal).traps.contains(&(instance(start, goal), length)), "{start}");
    }
    assert_eq!(Variant::PAIRWISE.length(instance("8765X4213", "X12345678")), 30);
}

#[test]
fn every_trap_catches_some_variant() {
    let (variants, reported) = (variants(), REPORTED.map(|(start, goal, _)| instance(start, goal)));
    for goal in GOALS.into_iter().chain([FIFTEEN]) {
        let mut trial = Trial::new(goal);
        for place in 0..trial.traps.len() {
            let (trap, _) = trial.traps[place];
            let is_trap =
                reported.contains(&trap) || variants.iter().any(|&variant| trial.fails(variant, place));
            assert!(is_trap, "{trap} is no trap");
        }
    }
}

#[test]
fn the_first_four_traps_show_every_mistake() {
    let variants = variants();
    for goal in GOALS {
        let mut trial = Trial::new(goal);
        trial.traps.truncate(4);
        for mistake in MISTAKES {
            let mut makers = variants.iter().filter(|variant| variant.mistake() == Some(mistake));
            assert!(makers.any(|&variant| trial.catches(variant)), "{mistake:?} for {goal}");
        }
    }
}

#[test]
fn each_mistake_is_caught_wherever_it_can_go_wrong() {
    // The cells of the goal's blank for which a search can go wrong.
    const ANY: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7, 8];
    const RIM: &[usize] = &[0, 1, 2, 3, 5, 6, 7, 8];
    let searches = [
        (Search::Reopening, Estimate::PairsInConflict, RIM),
        (Search::NoReopening, Estimate::PairsInConflict, ANY),
        (Search::NoReopening, Estimate::ManhattanWithBlank, ANY),
        (Search::ClosingEarly, Estimate::Manhattan, ANY),
        (Search::ClosingEarly, Estimate::Conflicts, ANY),
        (Search::ClosingEarly, Estimate::Euclidean, ANY),
        (Search::ClosingEarly, Estimate::Misplaced, RIM),
        (Search::ClosingEarly, Estimate::MisplacedWithBlank, ANY),
    ];
    let variants = Variant::all();
    for (blank, goal) in GOALS.into_iter().enumerate() {
        let mut trial = Trial::new(goal);
        // Shallow traps are the quicker to solve.
        trial.traps.sort_by_key(|&(_, length)| length);
        for (search, estimate, _) in searches.into_iter().filter(|(_, _, blanks)| blanks.contains(&blank)) {
            let is_wanted = |variant: &&Variant| {
                (variant.search, variant.estimate, variant.prefer) == (search, estimate, Prefer::LeastH)
            };
            // The step meets every rule for ties, with several orders of moves.
            for &variant in variants.iter().filter(is_wanted).step_by(11) {
                assert!(trial.catches(variant), "{variant:?} for {goal}");
            }
        }
    }
}

#[test]
fn ida_star_is_caught_in_every_order_of_moves_that_can_go_wrong() {
    // By the cell of the goal's blank: how many of the 24 orders can.
    let searches = [
        (Estimate::PairsInConflict, [24, 18, 24, 18, 0, 18, 24, 18, 24]),
        (Estimate::ManhattanWithBlank, [18, 0, 18, 0, 0, 0, 18, 0, 18]),
    ];
    let variants = Variant::all();
    for (blank, goal) in GOALS.into_iter().enumerate() {
        let mut trial = Trial::new(goal);
        for (estimate, expected) in searches {
            let is_wanted =
                |variant: &&Variant| (variant.search, variant.estimate) == (Search::IdaStar, estimate);
            let caught = variants.iter().filter(is_wanted).filter(|&&variant| trial.catches(variant));
            assert_eq!(caught.count(), expected[blank], "{estimate:?} for {goal}");
        }
    }
}

#[test]
fn the_4x4_traps_show_every_mistake() {
    let (mut trial, variants) = (Trial::new(FIFTEEN), variants());
    for mistake in MISTAKES {
        let mut makers = variants.iter().filter(|variant| variant.mistake() == Some(mistake));
        assert!(makers.any(|&variant| trial.catches(variant)), "{mistake:?}");
    }
}

#[test]
fn a_search_without_a_mistake_passes_every_trap() {
    let mut trial = Trial::new("12345678X");
    for search in [Search::Reopening, Search::NoReopening, Search::IdaStar] {
        for tie in [Tie::LastIn, Tie::CppHeap, Tie::JavaHeap, Tie::Path, Tie::Board] {
            let variant = Variant { search, estimate: Estimate::Conflicts, tie, ..Variant::PAIRWISE };
            assert!(!trial.catches(variant), "{variant:?}");
        }
    }
}
