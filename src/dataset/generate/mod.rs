//! Making instances. Each depends only on the recipe and its own number.

mod cases;
mod random;
mod workloads;

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
pub use cases::Cases;
pub use random::Random;
use rayon::prelude::*;
pub use workloads::{Workload, workloads, workloads_of};

use super::{Label, Record};
use crate::puzzle::{Answer, Board, Claim, Instance, Size};
use crate::search::{Budget, Goals, Prepared, Session, Setup, fastest_for_many, has_table};

/// On the large sizes, an instance that is deeper than this may take minutes to solve, and a uniform one days.
const MOST_MOVES: usize = 60;

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub size: Size,
    pub seed: u64,
    /// Without one, every instance has a goal of its own.
    pub goal: Option<Board>,
    pub selection: Selection,
    /// The share of instances that are made unsolvable.
    pub unsolvable: f64,
    pub answers: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Selection {
    Uniform {
        count: u64,
    },
    Walks {
        count: u64,
        moves: usize,
    },
    Within {
        count: u64,
        depths: Depths,
    },
    PerDepth {
        each: u64,
        depths: Option<Depths>,
    },
    /// Every start, for the goal or for every canonical goal, whose tiles may be renamed at random.
    All {
        depths: Option<Depths>,
        renamed: bool,
    },
}

/// A range of optimal lengths, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Depths {
    pub least: usize,
    pub most: usize,
}

impl FromStr for Depths {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        let number = |text: &str| text.parse().context("write a depth, or a range as in 10..20");
        let depths = Self {
            least: number(least)?,
            most: if most.is_empty() { usize::MAX } else { number(most.trim_start_matches('='))? },
        };
        ensure!(depths.least <= depths.most, "the range ends before it begins");
        Ok(depths)
    }
}

impl Depths {
    pub const ALL: Self = Self { least: 0, most: usize::MAX };

    pub fn contains(self, depth: usize) -> bool {
        (self.least..=self.most).contains(&depth)
    }
}

impl fmt::Display for Depths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.most == usize::MAX {
            write!(f, "{}..", self.least)
        } else {
            write!(f, "{}..{}", self.least, self.most)
        }
    }
}

impl Recipe {
    /// Uniform solvable pairs.
    pub fn uniform(size: Size, seed: u64, count: u64) -> Self {
        Self {
            size,
            seed,
            goal: None,
            selection: Selection::Uniform { count },
            unsolvable: 0.0,
            answers: false,
        }
    }
}

pub struct Generator {
    recipe: Recipe,
    count: u64,
    /// The depths to draw from, cut to those that exist.
    depths: Depths,
    cases: Option<Cases>,
    solver: Option<Prepared>,
}

impl Generator {
    pub fn new(recipe: Recipe, setup: &Setup) -> Result<Self> {
        let (size, selection) = (recipe.size, recipe.selection);
        let (by_depth, wanted) = match selection {
            Selection::Uniform { .. } | Selection::Walks { .. } => (false, None),
            Selection::Within { depths, .. } => (true, Some(depths)),
            Selection::PerDepth { depths, .. } | Selection::All { depths, .. } => (true, depths),
        };
        let cases = (by_depth && has_table(size)).then(|| Cases::new(size, recipe.goal));
        // Deeper boards than these are too rare, or too slow to solve, to be found by trying.
        let deepest = cases.as_ref().map_or((3 * size.cells()).min(MOST_MOVES), Cases::deepest);
        let mut depths = wanted.unwrap_or(Depths { least: 0, most: deepest });
        ensure!(
            cases.is_none() || depths.least <= deepest,
            "no such {size} instance is deeper than {deepest}"
        );
        if cases.is_some() || depths.most == usize::MAX {
            depths.most = depths.most.min(deepest).max(depths.least);
        }
        ensure!(
            depths.most <= deepest,
            "exact depths on {size} go up to {deepest}; for deeper boards use --walk, or uniform ones"
        );

        let count = match (selection, &cases) {
            (
                Selection::Uniform { count }
                | Selection::Walks { count, .. }
                | Selection::Within { count, .. },
                _,
            ) => count,
            (Selection::PerDepth { each, .. }, _) => each
                .checked_mul((depths.most - depths.least + 1) as u64)
                .context("that is too many instances")?,
            (Selection::All { .. }, Some(cases)) => numbers(cases, depths).len() as u64,
            (Selection::All { .. }, None) => {
                bail!("there are too many {size} boards to list all: the limit is 10 cells")
            }
        };
        let is_shallow = by_depth || matches!(selection, Selection::Walks { moves: ..=MOST_MOVES, .. });
        ensure!(
            !recipe.answers || !size.is_large() || is_shallow,
            "an answer on {size} can take days: with --answers, give --depth or --walk of up to {MOST_MOVES} moves"
        );
        let goals = recipe.goal.map_or(Goals::all(size), Goals::of);
        let needs_solver = recipe.answers || (by_depth && cases.is_none());
        let solver = needs_solver.then(|| fastest_for_many(goals, setup)).transpose()?;
        Ok(Self { recipe, count, depths, cases, solver })
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// Some of the records, made on this thread.
    pub fn records(&self, numbers: Range<u64>) -> impl Iterator<Item = Record> {
        let mut session = self.session();
        numbers.map(move |number| self.record(number, &mut session))
    }

    /// All the records, made a block at a time on all threads.
    pub fn into_records(self) -> impl Iterator<Item = Record> + Send {
        let block = self.block_len() * rayon::current_num_threads() as u64;
        (0..self.count.div_ceil(block)).flat_map(move |index| {
            let numbers = index * block..self.count.min((index + 1) * block);
            let make = |session: &mut _, number| self.record(number, session);
            numbers.into_par_iter().map_init(|| self.session(), make).collect::<Vec<_>>()
        })
    }

    /// How many records are a few milliseconds' work.
    pub fn block_len(&self) -> u64 {
        if self.solver.is_some() && !has_table(self.recipe.size) { 4 } else { 4096 }
    }

    fn session(&self) -> Option<Session> {
        self.solver.as_ref().map(|solver| solver.session(Budget::unlimited()))
    }

    fn record(&self, number: u64, session: &mut Option<Session>) -> Record {
        let mut solve = |instance| {
            session.as_mut().expect("the recipe needs a solver").solve(instance).expect("there are no limits")
        };
        let mut instance = self.solvable_instance(number, &mut solve);
        // Spread evenly, so that the share is exact.
        let unsolvable_before = |number: u64| (number as f64 * self.recipe.unsolvable + 0.5) as u64;
        if unsolvable_before(number + 1) > unsolvable_before(number) {
            instance = Instance::towards(instance.goal(), instance.start().with_other_parity());
        }
        let expected = self.recipe.answers.then(|| Claim::from(solve(instance)));
        Record { id: Label::number(number + 1), instance, expected }
    }

    fn solvable_instance(&self, number: u64, solve: impl FnMut(Instance) -> Answer) -> Instance {
        let Recipe { size, seed, goal, selection, .. } = self.recipe;
        let random = &mut Random::new(seed, number);
        let any_goal = |random: &mut Random| goal.unwrap_or_else(|| random.board(size));
        let depths = match selection {
            Selection::Uniform { .. } => {
                let goal = any_goal(random);
                return random.instance(goal);
            }
            Selection::Walks { moves, .. } => {
                let goal = any_goal(random);
                return Instance::towards(goal, random.walk(goal, moves));
            }
            Selection::PerDepth { each, .. } => {
                let depth = self.depths.least + (number / each) as usize;
                Depths { least: depth, most: depth }
            }
            Selection::Within { .. } | Selection::All { .. } => self.depths,
        };
        let Some(cases) = &self.cases else {
            let depth = depths.least + random.below(depths.most - depths.least + 1);
            return at_depth(any_goal(random), depth, random, solve);
        };
        let numbers = numbers(cases, depths);
        let (index, renamed) = match selection {
            Selection::All { renamed, .. } => (number as usize, renamed),
            _ => (random.below(numbers.len()), true),
        };
        let case = cases.get(numbers.start + index);
        if renamed && goal.is_none() { random.renamed(case) } else { case }
    }
}

fn numbers(cases: &Cases, depths: Depths) -> Range<usize> {
    cases.at(depths.least).start..cases.at(depths.most).end
}

/// Walks until the board is deep enough. The end of its shortest path is a shortest path too.
fn at_depth(
    goal: Board,
    depth: usize,
    random: &mut Random,
    mut solve: impl FnMut(Instance) -> Answer,
) -> Instance {
    let mut board = random.walk(goal, depth);
    loop {
        let Answer::Path(path) = solve(Instance::towards(goal, board)) else {
            unreachable!("a walk can be walked back")
        };
        if let Some(excess) = path.len().checked_sub(depth) {
            let start = path.boards_from(board).nth(excess).expect("the path is legal");
            return Instance::towards(goal, start);
        }
        board = random.walk(board, 4 + depth - path.len());
    }
}
