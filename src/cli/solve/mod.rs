mod input;
mod pair;

use std::sync::Arc;

use anyhow::Result;
use clap::Args;

use super::options::{self, LimitOptions};
use super::{Context, Exit};
use crate::dataset::Format;
use crate::puzzle::{Answer, Goal, Instance, Size};
use crate::run::Watchdog;
use crate::search::fastest::PATIENCE;
use crate::search::{Algorithm, Budget, Goals, Limit, Limits, Prepared, Session, fastest};

/// Solve one pair, or a judge's input.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilebench solve 12X453786
  tilebench solve 564178X23 7568X4123 --show
  tilebench solve '[[4,1,2],[5,0,3]]' blank-last -a bfs
  tilebench solve --format hdu3567 < in.txt > out.txt")]
pub struct Arguments {
    /// The board to start from, row by row, with 0 or X for the blank
    #[arg(required_unless_present = "format")]
    start: Option<String>,
    /// A board, blank-last, blank-first or snail [default: blank-last]
    goal: Option<Goal>,
    /// The same as GOAL
    #[arg(long = "goal", value_name = "GOAL", conflicts_with = "goal", hide = true)]
    goal_flag: Option<Goal>,
    /// The size, where the boards do not show it
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// The algorithm [default: the fastest for this much input; above 16 cells, a path that may be longer
    /// if the shortest is not found within seconds]
    #[arg(short, long, value_name = "NAME")]
    algorithm: Option<String>,
    /// Draw every board on the way
    #[arg(long)]
    show: bool,
    /// Answer standard input as a program in this format would
    #[arg(long, value_name = "F", value_parser = options::format(), conflicts_with_all = ["start", "goal_flag", "size", "show"])]
    format: Option<Format>,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<Exit> {
    let named = arguments.algorithm.as_ref().map(|name| context.registry.resolve(name)).transpose()?;
    let named = named.as_ref();
    match arguments.format {
        Some(format) if format.is_lines() => input::answer_lines(arguments, named, context)?,
        Some(format) => input::answer_judge(arguments, format, named, context)?,
        None => pair::solve(arguments, named, context)?,
    }
    Ok(Exit::Success)
}

impl Arguments {
    /// The limits that were given or, where the search could take days and nobody has asked for that, one on nodes.
    fn limits_on(&self, size: Size) -> Limits {
        let limits = self.limits.limits();
        let is_unlimited = limits.nodes.is_none() && limits.time().is_none();
        if size.is_large() && self.algorithm.is_none() && is_unlimited {
            return Limits { nodes: Some(PATIENCE), ..limits };
        }
        limits
    }

    fn budget(&self, size: Size, context: &Context) -> Arc<Budget> {
        Budget::new(self.limits_on(size), context.stop.clone())
    }
}

/// The algorithm that was named, or else the fastest for these instances.
fn prepare(named: Option<&Algorithm>, instances: &[Instance], context: &Context) -> Result<Prepared> {
    let goals = Goals::by_size(instances.iter().map(|instance| instance.goal()))[0];
    match named {
        Some(algorithm) => algorithm.prepare(goals, &context.setup),
        None => fastest(instances, goals, &context.setup),
    }
}

/// An algorithm that is ready for some instances, under the limits.
struct Ready {
    prepared: Prepared,
    budget: Arc<Budget>,
    watchdog: Watchdog,
}

impl Ready {
    fn new(prepared: Prepared, budget: Arc<Budget>, context: &Context) -> Self {
        context.console.end_task();
        if budget.limits.time().is_some() {
            context.exit_when_stopped();
        }
        Self { watchdog: Watchdog::new(&prepared.name, &budget), prepared, budget }
    }

    fn session(&self) -> Session {
        self.prepared.session(self.budget.clone())
    }

    fn solve(&self, session: &mut Session, instance: Instance) -> Result<Answer, Limit> {
        let _watch = self.watchdog.watch(instance, session);
        session.solve(instance)
    }
}
