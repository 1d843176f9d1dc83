mod pair;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, bail};
use clap::Args;

use super::options::{self, LimitOptions};
use super::{Context, Exit};
use crate::check::Outcome;
use crate::dataset::{Format, LINES, Record, Reply, parse_line, read, write_in_order};
use crate::puzzle::{Answer, Goal, Instance, Size};
use crate::run::Watchdog;
use crate::search::{
    Algorithm, Budget, Counters, Goals, Limit, Limits, Prepared, Session, fastest, fastest_for_many,
    has_table, prepare_builtin,
};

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
        Some(format) if format.reply == Reply::Line => solve_lines(arguments, named, context)?,
        Some(format) => solve_input(arguments, format, named, context)?,
        None => pair::solve(arguments, named, context)?,
    }
    Ok(Exit::Success)
}

/// How many boards of a large size are expanded in search of the smallest path, if no algorithm or limit is given.
const PATIENCE: u64 = 50_000_000;

impl Arguments {
    fn limits_on(&self, size: Size) -> Limits {
        let limits = self.limits.limits();
        let could_take_days = size.is_large() && self.algorithm.is_none() && limits.time().is_none();
        Limits { nodes: limits.nodes.or(could_take_days.then_some(PATIENCE)), ..limits }
    }

    fn budget(&self, size: Size, context: &Context) -> Arc<Budget> {
        Budget::new(self.limits_on(size), context.stop.clone())
    }
}

/// The algorithm that was named, or else the fastest for these instances.
fn prepare(named: Option<&Algorithm>, instances: &[Instance], context: &Context) -> Result<Prepared> {
    let goals = Goals::by_size(instances.iter().map(|instance| instance.goal()))[0];
    named.map_or_else(
        || fastest(instances, goals, &context.setup),
        |named| named.prepare(goals, &context.setup),
    )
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

/// Answers each line before it reads the next.
fn solve_lines(arguments: &Arguments, named: Option<&Algorithm>, context: &Context) -> Result<()> {
    let mut solvers = HashMap::new();
    for (number, line) in (1..).zip(io::stdin().lines()) {
        let line = line.with_context(|| format!("stdin, line {number}"))?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let instance = parse_line(line).with_context(|| format!("stdin, line {number}"))?;
        let (ready, session) = match solvers.entry(Goals::of(instance.goal())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                // Chosen by the size alone, so that all tables are built at the first sight of a goal.
                let (goals, setup) = (*place.key(), &context.setup);
                let prepared = match (named, goals.size().cells()) {
                    (Some(algorithm), _) => algorithm.prepare(goals, setup),
                    (None, ..=9) => prepare_builtin("idastar", goals, setup),
                    (None, _) => fastest_for_many(goals, setup),
                };
                let ready = Ready::new(prepared?, arguments.budget(goals.size(), context), context);
                let session = ready.session();
                place.insert((ready, session))
            }
        };
        let mut reply = Vec::new();
        match ready.solve(session, instance) {
            Ok(answer) => LINES.write_reply(number, &answer, &mut reply),
            Err(Limit::Interrupted) => bail!(Limit::Interrupted),
            Err(_) => reply.extend(b"gave-up"),
        }
        let (Counters { expanded, generated, stored }, reply) =
            (session.counters(), String::from_utf8(reply)?);
        writeln!(
            io::stdout(),
            "{} expanded={expanded} generated={generated} stored={stored}",
            reply.trim_end()
        )?;
    }
    Ok(())
}

fn solve_input(
    arguments: &Arguments,
    format: Format,
    named: Option<&Algorithm>,
    context: &Context,
) -> Result<()> {
    let options = read::Hints { format: Some(format), ..read::Hints::default() };
    let mut instances = Vec::new();
    let mut take = |record: Record| {
        instances.push(record.instance);
        Ok(())
    };
    read::records(Box::new(io::stdin()), "stdin", &options, &mut read::Account::default(), &mut take)?;
    anyhow::ensure!(
        instances.iter().all(|instance| instance.size() == format.size),
        "{format} has only {} boards",
        format.size
    );
    let ready =
        Ready::new(prepare(named, &instances, context)?, arguments.budget(format.size, context), context);

    let longest_block = if has_table(format.size) { 4096 } else { 4 };
    let block_len = instances.len().div_ceil(rayon::current_num_threads()).min(longest_block);
    write_in_order(&mut io::stdout().lock(), instances.len() as u64, block_len as u64, |cases| {
        let (mut session, mut text) = (ready.session(), Vec::new());
        for case in cases {
            let answer = ready
                .solve(&mut session, instances[case as usize])
                .map_err(|limit| anyhow!("case {}: {}", case + 1, Outcome::Limit(limit)))?;
            format.write_reply(case + 1, &answer, &mut text);
        }
        Ok(text)
    })
}
