mod wording;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use wording::{describe, explain, failures_by_kind, spent};

use super::{Context, Exit, options};
use crate::dataset::{Depths, Format, printable};
use crate::disk;
use crate::jobs::judge::{Amount, Counterexample, Judge, Judgement};
use crate::program::{self, Program, command_line};
use crate::puzzle::{Board, Goal, Promise, Size};
use crate::store::Folder;
use crate::units::{count, counted};

const FILES: [&str; 3] = ["input.txt", "expected.txt", "actual.txt"];

/// Test a program in any language in the `lines` format or a judge's, and shrink its first failure.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilebench judge --format hdu3567 -- ./a.out
  tilebench judge --format lines --size 4x4 --depth 1..30 -- python3 solver.py
  tilebench judge --format hdu1043 --shortest --all -- python3 solution.py")]
pub struct Arguments {
    /// The format that the program speaks
    #[arg(long, value_name = "F", value_parser = options::format())]
    format: Format,
    /// The size of the boards, for `lines` [default: 3x3]
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// One goal for all cases, where the format has none: a board, blank-last, blank-first or snail
    #[arg(long, value_name = "G")]
    goal: Option<Goal>,
    /// Only solvable cases whose optimal length is in this range, as in 1..20 or 1..
    #[arg(long, value_name = "A..B")]
    depth: Option<Depths>,
    /// Go on after the first failure, and count the failures of each kind
    #[arg(long)]
    keep_going: bool,
    /// The same seed gives the same cases [default: one is drawn and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many cases [default: every depth, then a few seconds' worth]
    #[arg(long, value_name = "N", value_parser = options::count(1..=1 << 48))]
    count: Option<u64>,
    /// Every case, on sizes of up to 10 cells
    #[arg(long, conflicts_with = "count")]
    all: bool,
    /// Fail paths that are not shortest, even where the judge accepts them
    #[arg(long)]
    shortest: bool,
    /// What the program is held to: smallest, shortest, a factor such as 1.5, or legal [default: the judge's own rule]
    #[arg(long, value_name = "P", conflicts_with = "shortest")]
    promise: Option<Promise>,
    /// The most CPU time for one process, or in `lines` for one case; it may sleep for twice as long
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = options::duration)]
    time_limit: Duration,
    /// The most memory for one process and its children [default: 2GiB]
    #[arg(long, value_name = "BYTES", value_parser = options::bytes)]
    memory_limit: Option<u64>,
    /// How long to spend on shrinking a failure [default: 10s, plus twenty time limits for a hang]
    #[arg(long, value_name = "TIME", value_parser = options::duration)]
    shrink_time: Option<Duration>,
    /// Where to save a failure [default: a new folder under reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The program and its arguments; no shell runs it
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<Exit> {
    let ((format, goal), console) = (arguments.format()?, &context.console);
    if let Some(out) = &arguments.out {
        fs::create_dir_all(out)
            .and_then(|()| tempfile::tempfile_in(out))
            .with_context(|| format!("cannot write to {}", out.display()))?;
        let taken = FILES.into_iter().find(|name| out.join(name).exists());
        ensure!(
            taken.is_none(),
            "{} already holds {}: choose another --out",
            out.display(),
            taken.unwrap_or_default()
        );
    }
    let program = Program {
        command: arguments.command.clone(),
        time_limit: arguments.time_limit,
        memory_limit: arguments.memory_limit.unwrap_or(options::PROGRAM_MEMORY),
        stop: context.stop.clone(),
    };
    let shortest = (arguments.shortest && !format.promise.is_optimal()).then_some(Promise::Shortest);
    let promise = arguments.promise.or(shortest).unwrap_or(format.promise);
    let seed = arguments.seed.unwrap_or_else(options::draw_seed);
    let amount =
        if arguments.all { Amount::All } else { arguments.count.map_or(Amount::AFewSeconds, Amount::Count) };
    console.note(&format!("seed: {seed}"));

    context.stop_on_signals()?;
    let judgement = Judge {
        program,
        format,
        goal,
        depths: arguments.depth,
        keep_going: arguments.keep_going,
        promise,
        seed,
        amount,
        shrink_time: arguments.shrink_time,
        setup: &context.setup,
    }
    .run();
    program::kill_orphans();
    let Judgement { cases, longer, usage, reach, counterexample, survey } = judgement?;
    if let Some(example) = &counterexample {
        console.say(&explain(example, cases))?;
        survey.iter().try_for_each(|survey| {
            console.say("").and_then(|()| console.table(&failures_by_kind(survey), usize::MAX))
        })?;
        let folder = arguments.save(example)?;
        let input = command_line([folder.join(FILES[0])]);
        console.say(&format!(
            "\n{} are in {}",
            FILES[..2 + usize::from(example.process.is_some())].join(", "),
            printable(&folder.to_string_lossy())
        ))?;
        console.say(&format!("to repeat the failure: {} < {input}", command_line(&arguments.command)))?;
        console.say(&format!(
            "to judge again:        {}",
            arguments.again(seed, survey.map_or(cases, |survey| survey.cases), goal, context)
        ))?;
        return Ok(Exit::CheckFailed);
    }
    if context.stop.is_raised() {
        console.note(&format!("interrupted after {} without a failure", counted(cases, "case")));
        return Ok(Exit::Interrupted);
    }
    console.say(&format!("Accepted: {} of {format}.", counted(cases, "case")))?;
    if !arguments.all {
        console.say(&reach.as_ref().map_or_else(
            || format!("That is next to none of the {} cases, which are too many for --all.", format.size),
            describe,
        ))?;
    }
    if !promise.is_optimal() {
        console.say(&format!(
            "Not shortest: {} of them. That is allowed, but not with --shortest.",
            count(longer)
        ))?;
    }
    console.say(&format!(
        "The most that one {} took: {}.",
        if format.is_lines() { "case" } else { "process" },
        spent(usage)
    ))?;
    Ok(Exit::Success)
}

impl Arguments {
    /// The format with the size that was asked for, and the goal that all cases are to have.
    fn format(&self) -> Result<(Format, Option<Board>)> {
        let mut format = self.format;
        if format.is_lines() {
            format.size = options::size_of(self.size, self.goal.as_ref())?;
        }
        options::check_format(&format, self.size, self.goal.as_ref())?;
        let goal = self.goal.as_ref().map(|goal| goal.board(format.size)).transpose().context("--goal")?;
        Ok((format, goal.or(format.goal_board())))
    }

    fn save(&self, example: &Counterexample) -> Result<PathBuf> {
        let folder = self.out.clone().map_or_else(|| Folder::fresh(Path::new("reports"), "judge-"), Ok)?;
        let mut expected = Vec::new();
        (1..)
            .zip(&example.answers)
            .for_each(|(case, answer)| self.format.write_reply(case, answer, &mut expected));
        let (input, actual) =
            (self.format.input(&example.cases), example.process.as_ref().map(|process| &process.output));
        for (name, contents) in FILES.into_iter().zip([&input, &expected].into_iter().chain(actual)) {
            disk::write(&folder.join(name), contents)?;
        }
        Ok(folder)
    }

    /// The command that gives the program the same cases in the same batches.
    fn again(&self, seed: u64, cases: u64, goal: Option<Board>, context: &Context) -> String {
        let mut words = vec![
            "judge".to_owned(),
            "--format".into(),
            self.format.name.into(),
            "--seed".into(),
            seed.to_string(),
        ];
        words.extend(if self.all { vec!["--all".into()] } else { vec!["--count".into(), cases.to_string()] });
        let size = self.size.or(goal.map(Board::size)).filter(|_| self.format.is_lines());
        words.extend(size.iter().flat_map(|size| ["--size".into(), size.to_string()]));
        words.extend(
            goal.iter().filter(|_| self.goal.is_some()).flat_map(|goal| ["--goal".into(), goal.to_string()]),
        );
        words.extend(self.depth.iter().flat_map(|depths| ["--depth".into(), depths.to_string()]));
        words.extend(self.keep_going.then(|| "--keep-going".into()));
        words.extend(self.shortest.then(|| "--shortest".into()));
        words.extend(self.promise.iter().flat_map(|promise| ["--promise".into(), promise.to_string()]));
        words.extend(["--time-limit".into(), humantime::format_duration(self.time_limit).to_string()]);
        words.extend(self.memory_limit.iter().flat_map(|bytes| ["--memory-limit".into(), bytes.to_string()]));
        words.push("--".into());
        context.command(words.into_iter().map(OsString::from).chain(self.command.iter().cloned()))
    }
}
