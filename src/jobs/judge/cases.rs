//! The cases that a program is tried on.

use anyhow::{Result, ensure};

use super::{Amount, Judge};
use crate::dataset::{Depths, Generator, Recipe, Selection};
use crate::puzzle::{Answer, Board, Instance};
use crate::search::has_table;

impl Judge<'_> {
    /// Edge cases and every depth, shallowest first, and last of all uniform cases without end.
    pub(super) fn generators(&self) -> Result<Vec<Generator>> {
        let format = self.format;
        let base = Recipe {
            goal: format.goal_board(),
            answers: !has_table(format.size),
            ..Recipe::uniform(format.size, self.seed, 0)
        };
        let solvable = |selection| Recipe { selection, ..base };
        let unsolvable = |selection| format.unsolvable.map(|_| Recipe { selection, unsolvable: 1.0, ..base });
        let all = |least, most| Selection::All { depths: Some(Depths { least, most }), renamed: true };
        let endless = 1 << 48;
        let recipes = if self.amount == Amount::All {
            ensure!(
                has_table(format.size),
                "--all is for the 3x3 formats: there are too many {} boards",
                format.size
            );
            vec![Some(solvable(all(0, usize::MAX))), unsolvable(all(0, usize::MAX))]
        } else if let Some(most) = format.deepest {
            let depths = Depths { least: 0, most };
            vec![
                Some(solvable(Selection::PerDepth { each: 1, depths: Some(depths) })),
                unsolvable(Selection::Walks { count: 4, moves: 10 }),
                Some(Recipe { unsolvable: 0.1, ..solvable(Selection::Within { count: endless, depths }) }),
            ]
        } else {
            let each = |each: usize| solvable(Selection::PerDepth { each: each as u64, depths: None });
            vec![
                Some(each(1)),
                unsolvable(all(0, 1)),
                Some(solvable(all(0, 1))),
                // Another seed, or these would begin with the same draws as the first.
                Some(Recipe { seed: !self.seed, ..each(format.batch / 40) }),
                Some(Recipe {
                    unsolvable: format.unsolvable.map_or(0.0, |_| 0.1),
                    ..solvable(Selection::Uniform { count: endless })
                }),
            ]
        };
        recipes.into_iter().flatten().map(|recipe| Generator::new(recipe, self.setup)).collect()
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
        let generator = most.map(|most| {
            let depths = Some(Depths { least: 0, most });
            let selection = if has_table(case.size()) {
                Selection::All { depths, renamed: false }
            } else {
                Selection::PerDepth { each: 10, depths }
            };
            let recipe = Recipe {
                goal: Some(case.goal()),
                selection,
                unsolvable,
                ..Recipe::uniform(case.size(), self.seed, 0)
            };
            Generator::new(recipe, self.setup)
        });
        Ok(generator.transpose()?.into_iter().flat_map(Generator::into_records).map(|record| record.instance))
    }
}

/// The boards that a case's shortest path passes, from the goal back.
pub fn on_the_way(case: Instance, answer: &Answer) -> Vec<Instance> {
    let Answer::Path(path) = answer else { return Vec::new() };
    let mut boards: Vec<Board> = path.boards_from(case.start()).skip(1).collect();
    boards.reverse();
    boards.into_iter().map(|board| Instance::towards(case.goal(), board.packed())).collect()
}
