//! `solve` on one pair, with all threads.

use std::time::Instant;

use anyhow::{Context as _, Result, anyhow};
use bytesize::ByteSize;

use super::{Arguments, Ready, prepare};
use crate::check::Outcome;
use crate::cli::Context;
use crate::cli::watch::{status, watch};
use crate::progress::Progress;
use crate::puzzle::{Answer, Board, Goal, Instance, NamedGoal, Path, notation};
use crate::search::fastest::{cost_of_strongest, second_best};
use crate::search::{Algorithm, Budget, Goals, Limit, Limits, Prepared, STRONGEST, has_table};
use crate::units::{counted, time};

/// About how many bytes of a large table one thread builds in a second.
const BUILD_RATE: u64 = 20 << 20;

/// How a search ended, and the length that it showed no path to be shorter than.
struct Ending {
    answer: Result<Answer, Limit>,
    bound: Option<usize>,
}

pub fn solve(arguments: &Arguments, named: Option<&Algorithm>, context: &Context) -> Result<()> {
    let goal =
        arguments.goal.clone().or(arguments.goal_flag.clone()).unwrap_or(Goal::Named(NamedGoal::BlankLast));
    let start = read_start(arguments, &goal)?;
    let instance = Instance::new(start, goal.board(start.size()).context("the goal")?)?;

    if !has_table(instance.size()) {
        context.stop_on_signals()?;
    }
    let (prepared, limits) = (prepare(named, &[instance], context)?, arguments.limits_on(instance.size()));
    let Ending { mut answer, bound } = search(prepared, instance, limits, context);
    let takes_second_best =
        named.is_none() && instance.size().is_large() && matches!(answer, Err(Limit::Nodes | Limit::Time));
    if takes_second_best {
        let prepared = second_best(Goals::of(instance.goal()), &context.setup)?;
        answer = search(prepared, instance, arguments.limits.limits(), context).answer;
    }
    let answer = answer.map_err(|limit| match bound {
        Some(bound) => anyhow!("{}: no path has fewer than {bound} moves", Outcome::Limit(limit)),
        None => anyhow!("{}", Outcome::Limit(limit)),
    })?;

    let console = &context.console;
    let name = if let Goal::Named(name) = goal { format!(" ({name})") } else { String::new() };
    console.say(&format!("start:  {start}\ngoal:   {}{name}", instance.goal()))?;
    let Answer::Path(path) = answer else { return console.say(&why_unsolvable(instance)) };
    console.say(format!("length: {}\npath:   {path}", path.len()).trim_end())?;
    if takes_second_best {
        console.say(&what_it_lacks(&path, bound))?;
    }
    if arguments.show {
        let moves = (1..).zip(path.moves()).map(|(number, step)| format!("{number}: {}", step.letter()));
        for (caption, board) in std::iter::once("start".to_owned()).chain(moves).zip(path.boards_from(start))
        {
            console.say(&format!("\n{caption}\n{}", board.grid().join("\n")))?;
        }
    }
    Ok(())
}

/// A start that does not show its size takes that of the goal.
fn read_start(arguments: &Arguments, goal: &Goal) -> Result<Board> {
    let text = arguments.start.as_deref().unwrap_or_default();
    let with_the_goals_size = || notation::parse(text, arguments.size.or(goal.size().ok().flatten()));
    notation::parse(text, arguments.size)
        .or_else(|error| with_the_goals_size().map_err(|_| error))
        .with_context(|| format!("the start `{text:.80}`"))
}

/// What is not known of a second-best path, where no path is shorter than `bound`.
fn what_it_lacks(path: &Path, bound: Option<usize>) -> String {
    let (finding, better) = match bound {
        Some(bound) if bound == path.len() => {
            ("is shortest, but may not be the smallest".to_owned(), "smallest")
        }
        Some(bound) => (format!("may not be shortest, but no path has fewer than {bound} moves"), "shortest"),
        None => ("may not be shortest".to_owned(), "shortest"),
    };
    format!("This path {finding}.\nFor the {better}, which can take days, add -a {STRONGEST}")
}

fn search(prepared: Prepared, instance: Instance, limits: Limits, context: &Context) -> Ending {
    let (budget, console) = (Budget::for_one_solve(limits, context.stop.clone()), &context.console);
    let ready = Ready::new(prepared, budget.clone(), context);
    let (mut session, started) = (ready.session(), Instant::now());
    let advice = || offer_large_tables(&ready.prepared, context);
    console.begin(&ready.prepared.name, 0);
    let answer = watch(&budget, console, advice, || ready.solve(&mut session, instance));
    console.end_task();
    let bound = session.lower_bound();
    if !has_table(instance.size()) && session.counters().expanded > 0 {
        let (status, time) =
            (status(bound, session.counters().expanded), time(started.elapsed().as_nanos() as f64));
        console.note(&format!("{}: {status} in {time}", ready.prepared.name));
    }
    Ending { answer, bound }
}

fn offer_large_tables(prepared: &Prepared, context: &Context) -> Option<String> {
    let bytes = cost_of_strongest(prepared, &context.setup)?;
    Some(format!(
        "-a {STRONGEST} is several times faster. It first builds {} of tables, in about {} s on one core, and keeps them \
         for later solves.",
        ByteSize(bytes),
        bytes.div_ceil(BUILD_RATE),
    ))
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
        counted(board.inversions() as u64, "inversion") + &row
    };
    let invariant = if even_width { "the inversions plus the blank's row" } else { "the inversions" };
    let (start, goal) = (describe(instance.start()), describe(instance.goal()));
    format!(
        "unsolvable: the start has {start} and the goal has {goal}, and no move changes whether {invariant} are odd or even"
    )
}
