//! Solving a board in one call.
//!
//! Tables take a while to build, and nobody can tell how many calls will follow. So each thread searches without
//! tables until that has cost a little, and only then has them built. All threads share them from then on.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{LazyLock, Mutex};

use anyhow::{Error, Result};

use crate::puzzle::{Answer, Instance};
use crate::search::fastest::{FEW_NODES, PATIENCE, fastest_for_many, without_tables};
use crate::search::{Budget, Goals, Prepared, Session, Setup};
use crate::sync::lock;

/// It holds the tables.
static SETUP: LazyLock<Setup> = LazyLock::new(Setup::default);

thread_local! {
    static STAGES: RefCell<HashMap<Goals, Stage>> = RefCell::default();
}

/// Solves an instance by the quickest method.
///
/// Up to 16 cells the path is the smallest: the shortest, and of those the first in the order `d < l < r < u`. Above
/// that it is a shortest one, if a few seconds' search finds it.
///
/// Tables are built once they pay, and are kept until the program ends, so it is quick in a loop too. Any number
/// of threads may call it. To choose the algorithm or the limits, or to cancel a solve, use a [`Session`].
///
/// ```
/// use tilebench::{Answer, Instance, NamedGoal};
///
/// let instance = Instance::new("564178X23".parse()?, "7568X4123".parse()?)?;
/// assert_eq!(tilebench::solve(instance)?, Answer::Path("urrulldr".parse()?));
///
/// let swapped = NamedGoal::BlankLast.instance_from("21345678X".parse()?);
/// assert_eq!(tilebench::solve(swapped)?, Answer::Unsolvable);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Above 16 cells, if 50 million expansions find no path. The error then downcasts to
/// [`Limit::Nodes`](crate::Limit::Nodes), and says how long a path must at least be. On any size, if the tables do not
/// fit the memory.
pub fn solve(instance: Instance) -> Result<Answer> {
    let most_nodes = if instance.size().is_large() { PATIENCE } else { u64::MAX };
    STAGES.with_borrow_mut(|stages| {
        let stage = match stages.entry(Goals::of(instance.goal())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Stage::first(instance)?),
        };
        stage.solve(instance, most_nodes)
    })
}

/// How one thread solves the instances of one canonical goal.
enum Stage {
    WithoutTables { session: Session, expanded: u64 },
    WithTables(Session),
}

impl Stage {
    fn first(instance: Instance) -> Result<Self> {
        let prepared = without_tables(Goals::of(instance.goal()), &SETUP)?;
        Ok(Self::WithoutTables { session: prepared.session(Budget::of_nodes(FEW_NODES)), expanded: 0 })
    }

    fn solve(&mut self, instance: Instance, most_nodes: u64) -> Result<Answer> {
        match self {
            Self::WithTables(session) => {
                session.solve(instance).map_err(|limit| match session.lower_bound() {
                    Some(bound) => Error::new(limit).context(format!(
                        "no answer within the {limit}: no path has fewer than {bound} moves"
                    )),
                    None => Error::new(limit),
                })
            }
            Self::WithoutTables { session, expanded } => {
                if *expanded < FEW_NODES
                    && let Ok(answer) = session.solve(instance)
                {
                    *expanded += session.counters().expanded;
                    return Ok(answer);
                }
                let prepared = with_tables(Goals::of(instance.goal()))?;
                *self = Self::WithTables(prepared.session(Budget::of_nodes(most_nodes)));
                self.solve(instance, most_nodes)
            }
        }
    }
}

/// One caller has the tables built, and the others wait for them.
///
/// The caller may be one of rayon's threads, which take up other jobs whenever they wait for rayon. Such a job could
/// call [`solve`] and wait for this lock for ever. So the building has a thread and a pool of its own.
fn with_tables(goals: Goals) -> Result<Prepared> {
    static BUILDING: Mutex<()> = Mutex::new(());
    let _building = lock(&BUILDING);
    let pool = rayon::ThreadPoolBuilder::new().build()?;
    let built =
        std::thread::scope(|scope| scope.spawn(|| pool.install(|| fastest_for_many(goals, &SETUP))).join());
    built.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dataset::Random;
    use crate::puzzle::{NamedGoal, Size};
    use crate::search::Limit;

    #[test]
    fn tables_are_built_only_once_they_pay() {
        let (goal, mut random) = (NamedGoal::Snail.board(Size::EIGHT), Random::new(1, 0));
        let mut stage = Stage::first(random.instance(goal)).unwrap();
        let has_tables = [(); 1000].map(|()| {
            stage.solve(random.instance(goal), u64::MAX).unwrap();
            matches!(stage, Stage::WithTables(_))
        });
        assert_eq!((has_tables[10], has_tables[999]), (false, true));
    }

    #[test]
    fn a_hard_large_board_ends_at_the_node_limit_with_a_bound() {
        let instance = Random::new(1, 0).instance(NamedGoal::BlankFirst.board(Size::TWENTY_FOUR));
        let error = Stage::first(instance).unwrap().solve(instance, 1000).unwrap_err();
        assert_eq!(error.downcast_ref(), Some(&Limit::Nodes));
        assert!(
            error.to_string().starts_with("no answer within the node limit: no path has fewer than "),
            "{error}"
        );
    }
}
