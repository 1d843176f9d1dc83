//! The cases that a program is tried on.

use anyhow::{Result, ensure};

use super::{Amount, Judge, traps};
use crate::dataset::{Depths, Generator, Label, Recipe, Record, Selection};
use crate::puzzle::{Answer, Board, Instance};
use crate::search::{Budget, Goals, fastest, has_table};

/// More cases than anyone will wait for.
const ENDLESS: u64 = 1 << 48;

/// The cases in their order, and how many of them are always tried, however slow the program is.
pub struct Suite {
    pub records: Box<dyn Iterator<Item = Record> + Send>,
    pub sweep: u64,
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
        let size = self.format.size;
        Recipe {
            goal: self.goal,
            answers: !has_table(size),
            selection,
            ..Recipe::uniform(size, self.seed, 0)
        }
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

    /// A case of every depth, the traps, edge cases, more of every depth, and last of all uniform cases without end.
    pub(super) fn suite(&self) -> Result<Suite> {
        let (depths, is_small) = (self.depths()?, has_table(self.format.size));
        let each = |each| self.recipe(Selection::PerDepth { each, depths: Some(depths) });
        let nearest = Selection::All { depths: Some(Depths { least: 0, most: 1 }), renamed: true };
        let [first, later, endless] = if self.amount == Amount::All {
            [self.all()?, Vec::new(), Vec::new()]
        } else {
            let edges = [
                self.unsolvable(
                    if is_small { nearest } else { Selection::Walks { count: 4, moves: 10 } },
                    1.0,
                ),
                (is_small && depths.contains(0) && depths.contains(1)).then(|| self.recipe(nearest)),
                // Another seed, or these would begin with the same draws as the first.
                is_small.then(|| Recipe { seed: !self.seed, ..each(self.format.batch as u64 / 40) }),
            ];
            let uniform = match self.depths {
                None if is_small => Selection::Uniform { count: ENDLESS },
                _ => Selection::Within { count: ENDLESS, depths },
            };
            let uniform = self.unsolvable(uniform, 0.1).or(Some(self.recipe(uniform)));
            [self.generators([Some(each(1))])?, self.generators(edges)?, self.generators([uniform])?]
        };
        let traps = if self.amount == Amount::All { Vec::new() } else { self.traps(depths)? };
        let sweep = first.iter().chain(&later).map(Generator::count).sum::<u64>() + traps.len() as u64;
        let records = |generators: Vec<Generator>| generators.into_iter().flat_map(Generator::into_records);
        Ok(Suite {
            records: Box::new(records(first).chain(traps).chain(records(later)).chain(records(endless))),
            sweep,
        })
    }

    fn traps(&self, depths: Depths) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        for instances in traps::for_goal(self.format.size, self.goal).chunk_by(|a, b| a.goal() == b.goal()) {
            let solver = fastest(instances, Goals::of(instances[0].goal()), self.setup)?;
            let mut session = solver.session(Budget::unlimited());
            for &instance in instances {
                let answer = session.solve(instance)?;
                if matches!(&answer, Answer::Path(path) if depths.contains(path.len())) {
                    records.push(Record { id: Label::default(), instance, expected: Some(answer.into()) });
                }
            }
        }
        Ok(records)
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
            Recipe { goal: Some(case.goal()), unsolvable, answers: false, ..self.recipe(selection) }
        });
        Ok(self
            .generators([recipe])?
            .into_iter()
            .flat_map(Generator::into_records)
            .map(|record| record.instance))
    }
}
