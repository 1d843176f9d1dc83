//! The cases that a program is tried on.

use anyhow::{Result, ensure};

use super::{Amount, Judge, traps};
use crate::dataset::{Depths, Generator, Random, Recipe, Selection};
use crate::puzzle::{Answer, Board, Instance};
use crate::search::{Budget, has_table};

/// More cases than anyone will wait for.
const ENDLESS: u64 = 1 << 48;

/// The most traps that are given however slow the program is.
const MOST_TRAPS: usize = 40;
/// A walk of up to this many moves is a shortest path, on any size.
const EASY_MOVES: usize = 6;

pub struct Suite {
    pub cases: Box<dyn Iterator<Item = Instance> + Send>,
    /// How many traps come first.
    pub traps: u64,
    /// How many cases are to be given, unless time decides that.
    pub count: Option<u64>,
}

impl Judge<'_> {
    /// The depths that were asked for, within what the format allows.
    fn depths(&self) -> Result<Depths> {
        let (asked, deepest) =
            (self.depths.unwrap_or(Depths::ALL), self.format.deepest.unwrap_or(usize::MAX));
        let is_within = asked.least <= deepest && (asked.most <= deepest || asked.most == usize::MAX);
        ensure!(is_within, "{}'s cases need at most {deepest} moves", self.format);
        Ok(Depths { most: asked.most.min(deepest), ..asked })
    }

    fn recipe(&self, selection: Selection) -> Recipe {
        Recipe { goal: self.goal, selection, ..Recipe::uniform(self.format.size, self.seed, 0) }
    }

    /// The same with a share of unsolvable cases, if there are to be any. They have no depth.
    fn unsolvable(&self, selection: Selection, share: f64) -> Option<Recipe> {
        (self.format.unsolvable.is_some() && self.depths.is_none())
            .then(|| Recipe { unsolvable: share, ..self.recipe(selection) })
    }

    fn generators(&self, recipes: impl IntoIterator<Item = Option<Recipe>>) -> Result<Vec<Generator>> {
        recipes.into_iter().flatten().map(|recipe| Generator::new(recipe, self.setup)).collect()
    }

    /// Every case, where there are few enough.
    pub(super) fn all(&self) -> Result<Vec<Generator>> {
        let size = self.format.size;
        ensure!(has_table(size), "--all is for sizes of up to 10 cells: there are too many {size} boards");
        let all = Selection::All { depths: Some(self.depths()?), renamed: true };
        self.generators([Some(self.recipe(all)), self.unsolvable(all, 1.0)])
    }

    /// The traps, an unsolvable case, one of every depth, edge cases, more of every depth, and then uniform cases.
    pub(super) fn suite(&self) -> Result<Suite> {
        if self.amount == Amount::All {
            let all = self.all()?;
            let count = Some(all.iter().map(Generator::count).sum());
            return Ok(Suite { cases: Box::new(instances(all)), traps: 0, count });
        }
        let (depths, is_small) = (self.depths()?, has_table(self.format.size));
        let each = |each| self.recipe(Selection::PerDepth { each, depths: Some(depths) });
        let nearest = Selection::All { depths: Some(Depths { least: 0, most: 1 }), renamed: true };
        let walks = |count, moves| Selection::Walks { count, moves };
        let uniform = match self.depths {
            None if is_small => Selection::Uniform { count: ENDLESS },
            _ => Selection::Within { count: ENDLESS, depths },
        };
        let first = self.generators([self.unsolvable(walks(1, 4), 1.0), Some(each(1))])?;
        let later = self.generators([
            self.unsolvable(if is_small { nearest } else { walks(4, 10) }, 1.0),
            (is_small && depths.contains(0) && depths.contains(1)).then(|| self.recipe(nearest)),
            // Another seed, or these would begin with the same draws as the first.
            is_small.then(|| Recipe { seed: !self.seed, ..each(self.format.batch as u64 / 40) }),
            self.unsolvable(uniform, 0.1).or(Some(self.recipe(uniform))),
        ])?;
        let mut traps = self.traps(depths)?;
        let other_traps = traps.split_off(traps.len().min(MOST_TRAPS));
        Ok(Suite {
            traps: traps.len() as u64,
            cases: Box::new(
                traps.into_iter().chain(instances(first)).chain(other_traps).chain(instances(later)),
            ),
            count: if let Amount::Count(count) = self.amount { Some(count) } else { None },
        })
    }

    fn traps(&self, depths: Depths) -> Result<Vec<Instance>> {
        let (mut reference, mut within) = (self.reference()?.session(Budget::unlimited()), Vec::new());
        for trap in traps::for_goal(self.format.size, self.goal) {
            if matches!(reference.solve(trap)?, Answer::Path(path) if depths.contains(path.len())) {
                within.push(trap);
            }
        }
        Ok(within)
    }

    /// What a `lines` program is set up on. It is no deeper than the cases may be.
    pub(super) fn easy_case(&self, goal: Board) -> Instance {
        let moves = EASY_MOVES.min(self.depths.unwrap_or(Depths::ALL).most);
        Instance::towards(goal, Random::new(0, 0).walk(goal, moves))
    }

    /// The boards that a case's shortest path passes, from the goal back, as far as their depths were asked for.
    pub(super) fn on_the_way(
        &self,
        case: Instance,
        answer: &Answer,
    ) -> Result<impl Iterator<Item = Instance> + use<>> {
        let boards: Vec<Board> = if let Answer::Path(path) = answer {
            path.boards_from(case.start()).skip(1).collect()
        } else {
            Vec::new()
        };
        Ok(boards
            .into_iter()
            .rev()
            .skip(self.depths()?.least)
            .map(move |board| Instance::towards(case.goal(), board)))
    }

    /// Instances with the same goal that are shallower, shallowest first. For an unsolvable one, those nearest to solved.
    pub(super) fn shallower(
        &self,
        case: Instance,
        answer: &Answer,
    ) -> Result<impl Iterator<Item = Instance> + use<>> {
        let (most, unsolvable) = match answer {
            Answer::Path(path) => (path.len().checked_sub(1), 0.0),
            Answer::Unsolvable => (Some(4), 1.0),
        };
        let least = self.depths()?.least;
        let recipe = most.filter(|&most| most >= least).map(|most| {
            let depths = Some(Depths { least, most });
            let selection = if has_table(case.size()) {
                Selection::All { depths, renamed: false }
            } else {
                Selection::PerDepth { each: 10, depths }
            };
            Recipe { goal: Some(case.goal()), unsolvable, ..self.recipe(selection) }
        });
        Ok(instances(self.generators([recipe])?))
    }
}

fn instances(generators: Vec<Generator>) -> impl Iterator<Item = Instance> + Send {
    generators.into_iter().flat_map(Generator::into_records).map(|record| record.instance)
}
