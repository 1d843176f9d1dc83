//! Checks of what every other verdict rests on: the parity rule, and the table.

use rayon::prelude::*;

use super::published;
use crate::check::replay;
use crate::dataset::Cases;
use crate::puzzle::{Answer, Board, Instance, Path, factorial};
use crate::search::{Census, Table};

/// How much was checked, and the first thing that is wrong.
#[derive(Debug, PartialEq, Eq)]
pub struct Coverage {
    pub checked: usize,
    pub error: Option<String>,
}

/// Checks, for every goal and every board, that parity calls it solvable just if a search reaches it.
pub fn parity(cases: &Cases) -> Coverage {
    let censuses = cases.censuses();
    let size = censuses[0].goal().size();
    let boards = factorial(size.cells()) as usize;
    let reached: Vec<_> = censuses
        .par_iter()
        .map(|census| {
            let mut reached = vec![false; boards];
            let instances = (0..=census.deepest()).flat_map(|depth| census.instances(depth));
            instances.for_each(|instance| reached[instance.start().rank() as usize] = true);
            reached
        })
        .collect();
    let error = (0..boards).into_par_iter().find_map_first(|rank| {
        let board = Board::unrank(size, rank as u64)?;
        censuses.iter().zip(&reached).find_map(|(census, reached)| {
            let instance = Instance::towards(census.goal(), board);
            (instance.is_solvable() != reached[rank])
                .then(|| format!("parity and search disagree on {instance}"))
        })
    });
    Coverage { checked: boards * censuses.len(), error }
}

/// Proves the table right by induction, whatever built it: the goal's path is empty, and every other
/// board's is the least of a move followed by the path of the board that the move leads to.
pub fn table(answer: impl Fn(Instance) -> Answer + Sync, cases: &Cases) -> Coverage {
    let path = |instance| if let Answer::Path(path) = answer(instance) { Some(path) } else { None };
    let least_by_neighbours = |instance: Instance| {
        let onward = instance.start().successors().map(|(direction, next)| {
            path(Instance::towards(instance.goal(), next)).map(|rest| (rest.len(), direction, rest))
        });
        let (_, direction, rest) = onward.min()??;
        Some(std::iter::once(direction).chain(rest.moves()).collect())
    };
    let error = (0..cases.count()).into_par_iter().find_map_first(|number| {
        let instance = cases.get(number);
        let due = if instance.start() == instance.goal() {
            Some(Path::new())
        } else {
            least_by_neighbours(instance)
        };
        let holds = path(instance).is_some_and(|path| replay(instance, &path).is_ok() && Some(path) == due);
        (!holds).then(|| format!("the table's answer to {instance} does not follow from its neighbours'"))
    });
    Coverage { checked: cases.count(), error }
}

/// Compares how many boards the table has at each distance with the published counts, for the goals that have them.
pub fn counts(table: &Table, cases: &Cases) -> Coverage {
    let known: Vec<_> = cases
        .censuses()
        .iter()
        .filter_map(|census| Some((census, published::counts(census.goal())?)))
        .collect();
    let error = known.par_iter().find_map_first(|&(census, (sequence, published))| {
        (lengths(table, census) != published)
            .then(|| format!("the distances to {} are not those of OEIS {sequence}", census.goal()))
    });
    Coverage { checked: known.len(), error }
}

fn lengths(table: &Table, census: &Census) -> Vec<u32> {
    let mut counts = Vec::new();
    for instance in (0..=census.deepest()).flat_map(|depth| census.instances(depth)) {
        if let Answer::Path(path) = table.answer(instance) {
            counts.resize(counts.len().max(path.len() + 1), 0);
            counts[path.len()] += 1;
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Goals;

    fn two_by_three() -> (Cases, Table) {
        let size = "2x3".parse().unwrap();
        (Cases::new(size, None), Table::new(Goals::all(size)))
    }

    #[test]
    fn the_table_has_the_published_counts() {
        for (size, goals) in
            [("3x3", 9), ("2x3", 4), ("3x2", 4), ("2x4", 4), ("4x2", 4), ("2x5", 4), ("2x2", 0)]
        {
            let size = size.parse().unwrap();
            let finding = counts(&Table::new(Goals::all(size)), &Cases::new(size, None));
            assert_eq!(finding, Coverage { checked: goals, error: None });
        }
    }

    #[test]
    fn one_wrong_entry_breaks_the_induction() {
        let (cases, right) = two_by_three();
        assert_eq!(table(|instance| right.answer(instance), &cases), Coverage { checked: 2160, error: None });
        let victim = cases.get(cases.at(5).start);
        let Answer::Path(path) = right.answer(victim) else { panic!("it is solvable") };
        let first = path.moves().next().unwrap();
        let detour = [first, first.opposite()].into_iter().chain(path.moves()).collect();
        for wrong in [Answer::Path(detour), Answer::Unsolvable] {
            let answer = |instance| if instance == victim { wrong.clone() } else { right.answer(instance) };
            assert!(table(answer, &cases).error.is_some());
        }
    }

    #[test]
    fn parity_is_checked_on_every_board_for_every_goal() {
        assert_eq!(parity(&two_by_three().0), Coverage { checked: 6 * 720, error: None });
    }
}
