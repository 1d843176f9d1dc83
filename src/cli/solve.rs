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
use crate::puzzle::{Answer, Board, Goal, Instance, NamedGoal, Size, notation};
use crate::run::Watchdog;
use crate::search::{Algorithm, Budget, Counters, Goals, Limit, Prepared, Session, fastest, has_table};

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
    /// The algorithm [default: the fastest for this much input]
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
        None => solve_pair(arguments, named, context)?,
    }
    Ok(Exit::Success)
}

/// An algorithm that is ready for some instances, under the limits.
struct Ready {
    prepared: Prepared,
    budget: Arc<Budget>,
    watchdog: Watchdog,
}

impl Ready {
    fn new(
        arguments: &Arguments,
        named: Option<&Algorithm>,
        instances: &[Instance],
        context: &Context,
    ) -> Result<Self> {
        let goals = Goals::by_size(instances.iter().map(|instance| instance.goal()));
        let algorithm = named.cloned().unwrap_or_else(|| fastest(instances));
        let prepared = algorithm.prepare(goals[0], &context.setup)?;
        context.console.end_task();
        let budget = Budget::new(arguments.limits.limits(), context.stop.clone());
        if budget.limits.time().is_some() {
            context.exit_when_stopped();
        }
        Ok(Self { prepared, watchdog: Watchdog::new(algorithm.name(), &budget), budget })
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
                let usual = context.registry.get(if instance.size().cells() <= 9 {
                    "idastar"
                } else {
                    "idastar-pdb"
                })?;
                let ready = Ready::new(arguments, named.or(Some(usual)), &[instance], context)?;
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
    let ready = Ready::new(arguments, named, &instances, context)?;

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

fn solve_pair(arguments: &Arguments, named: Option<&Algorithm>, context: &Context) -> Result<()> {
    let text = arguments.start.as_deref().unwrap_or_default();
    let goal =
        arguments.goal.clone().or(arguments.goal_flag.clone()).unwrap_or(Goal::Named(NamedGoal::BlankLast));
    let start = notation::parse(text, arguments.size)
        .or_else(|error| {
            notation::parse(text, arguments.size.or(goal.size().ok().flatten())).map_err(|_| error)
        })
        .with_context(|| format!("the start `{text:.80}`"))?;
    let instance = Instance::new(start, goal.board(start.size()).context("the goal")?)?;
    let ready = Ready::new(arguments, named, &[instance], context)?;
    let answer =
        ready.solve(&mut ready.session(), instance).map_err(|limit| anyhow!("{}", Outcome::Limit(limit)))?;

    let console = &context.console;
    let name = if let Goal::Named(name) = goal { format!(" ({name})") } else { String::new() };
    console.say(&format!("start:  {start}\ngoal:   {}{name}", instance.goal()))?;
    let Answer::Path(path) = answer else { return console.say(&why_unsolvable(instance)) };
    console.say(format!("length: {}\npath:   {path}", path.len()).trim_end())?;
    if arguments.show {
        let captions = std::iter::once("start".to_owned())
            .chain((1..).zip(path.moves()).map(|(number, step)| format!("{number}: {}", step.letter())));
        for (caption, board) in captions.zip(path.boards_from(start)) {
            console.say(&format!("\n{caption}\n{}", board.grid().join("\n")))?;
        }
    }
    Ok(())
}

fn why_unsolvable(instance: Instance) -> String {
    let size = instance.size();
    let even_width = size.columns().is_multiple_of(2);
    let describe = |board: Board| {
        let row = if even_width {
            format!(" with the blank in row {}", size.row(board.blank()) + 1)
        } else {
            String::new()
        };
        crate::units::counted(board.inversions() as u64, "inversion") + &row
    };
    let invariant = if even_width { "the inversions plus the blank's row" } else { "the inversions" };
    let (start, goal) = (describe(instance.start()), describe(instance.goal()));
    format!(
        "unsolvable: the start has {start} and the goal has {goal}, and no move changes whether {invariant} are odd or even"
    )
}
