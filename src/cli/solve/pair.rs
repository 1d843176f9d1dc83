//! `solve` on one pair, with all threads.

use std::time::Instant;

use anyhow::{Context as _, Result, anyhow};
use bytesize::ByteSize;

use super::{Arguments, Ready, prepare};
use crate::check::Outcome;
use crate::cli::Context;
use crate::cli::watch::{status, watch};
use crate::progress::Progress;
use crate::puzzle::{Answer, Board, Goal, Instance, NamedGoal, notation};
use crate::search::heuristic::pattern::LargeTables;
use crate::search::{
    Algorithm, Budget, Goals, Limit, Limits, Prepared, STRONGEST, has_table, prepare_builtin,
};
use crate::units::{counted, time};

/// What answers on a large size, if the smallest path has not been found within the limits.
const SECOND_BEST: &str = "beam:h=pdb:width=20000";
/// About how many bytes of a large table one thread builds in a second.
const BUILD_RATE: u64 = 20 << 20;

/// How a search ended, and the length that it showed no path to be shorter than.
struct Ending {
    answer: Result<Answer, Limit>,
    bound: Option<usize>,
}

pub fn solve(arguments: &Arguments, named: Option<&Algorithm>, context: &Context) -> Result<()> {
    let text = arguments.start.as_deref().unwrap_or_default();
    let goal =
        arguments.goal.clone().or(arguments.goal_flag.clone()).unwrap_or(Goal::Named(NamedGoal::BlankLast));
    let start = notation::parse(text, arguments.size)
        .or_else(|error| {
            notation::parse(text, arguments.size.or(goal.size().ok().flatten())).map_err(|_| error)
        })
        .with_context(|| format!("the start `{text:.80}`"))?;
    let instance = Instance::new(start, goal.board(start.size()).context("the goal")?)?;

    if !has_table(instance.size()) {
        context.stop_on_signals()?;
    }
    let Ending { mut answer, bound } = search(
        prepare(named, &[instance], context)?,
        instance,
        arguments.limits_on(instance.size()),
        context,
    );
    let shown = bound.map(|bound| format!(": no path has fewer than {bound} moves")).unwrap_or_default();
    let settles =
        named.is_none() && instance.size().is_large() && matches!(answer, Err(Limit::Nodes | Limit::Time));
    if settles {
        let prepared = prepare_builtin(SECOND_BEST, Goals::of(instance.goal()), &context.setup)?;
        answer = search(prepared, instance, arguments.limits.limits(), context).answer;
    }
    let answer = answer.map_err(|limit| anyhow!("{}{shown}", Outcome::Limit(limit)))?;

    let console = &context.console;
    let name = if let Goal::Named(name) = goal { format!(" ({name})") } else { String::new() };
    console.say(&format!("start:  {start}\ngoal:   {}{name}", instance.goal()))?;
    let Answer::Path(path) = answer else { return console.say(&why_unsolvable(instance)) };
    console.say(format!("length: {}\npath:   {path}", path.len()).trim_end())?;
    if settles {
        let (finding, better) = if bound == Some(path.len()) {
            ("This path is shortest, but may not be the smallest".to_owned(), "smallest")
        } else {
            (format!("This path may not be shortest, but{}", shown.trim_start_matches(':')), "shortest")
        };
        console.say(&format!("{finding}.\nFor the {better}, which can take days, add -a {STRONGEST}"))?;
    }
    if arguments.show {
        let captions = std::iter::once("start".to_owned())
            .chain((1..).zip(path.moves()).map(|(number, step)| format!("{number}: {}", step.letter())));
        for (caption, board) in captions.zip(path.boards_from(start)) {
            console.say(&format!("\n{caption}\n{}", board.grid().join("\n")))?;
        }
    }
    Ok(())
}

fn search(prepared: Prepared, instance: Instance, limits: Limits, context: &Context) -> Ending {
    let (budget, console) = (Budget::for_one_solve(limits, context.stop.clone()), &context.console);
    let ready = Ready::new(prepared, budget.clone(), context);
    let (mut session, started) = (ready.session(), Instant::now());
    let advice =
        || ready.prepared.name.starts_with("idastar-pdb").then(|| offer_large_tables(instance, context))?;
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

fn offer_large_tables(instance: Instance, context: &Context) -> Option<String> {
    let missing = LargeTables::missing(Goals::of(instance.goal()), &context.setup)?;
    let bytes = Some(missing.bytes()).filter(|&bytes| bytes > 0)?;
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
