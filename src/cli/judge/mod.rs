mod wording;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use wording::{acceptance, explain, failures_by_kind};

use super::repeat::Repeat;
use super::{Context, Exit, options};
use crate::dataset::{Depths, Format, printable};
use crate::disk;
use crate::jobs::judge::{Amount, Counterexample, Judge, Judgement};
use crate::program::{self, Program, command_line};
use crate::puzzle::{Board, Goal, Promise, Size};
use crate::store::Folder;
use crate::sync::lock;
use crate::units::counted;

const FILES: [&str; 3] = ["input.txt", "expected.txt", "actual.txt"];
/// Where no progress bar can be seen, a line is written after this long, and again whenever the time has doubled.
const FIRST_NOTE: Duration = Duration::from_secs(5);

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
    /// How many cases [default: the traps, then three seconds' worth]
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
    arguments.check_out()?;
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

    let (started, note_due) = (Instant::now(), Mutex::new(FIRST_NOTE));
    let on_progress = |cases| {
        let (cases, mut due) = (counted(cases, "case"), lock(&note_due));
        if !console.detail(&cases) && started.elapsed() >= *due {
            *due = 2 * started.elapsed();
            console.note(&format!("still judging: {cases} so far"));
        }
    };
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
        on_progress: &on_progress,
    }
    .run();
    program::kill_orphans();
    let Judgement { score, reach, counterexample, survey } = judgement?;
    if let Some(example) = &counterexample {
        console.say(&explain(example, score.cases))?;
        if let Some(survey) = &survey {
            console.say("")?;
            console.table(&failures_by_kind(survey), usize::MAX)?;
        }
        let folder = arguments.save(example)?;
        let files = FILES[..2 + usize::from(example.output.is_some())].join(", ");
        console.say(&format!("\n{files} are in {}", printable(&folder.to_string_lossy())))?;
        let input = command_line([folder.join(FILES[0])]);
        console.say(&format!("to repeat the failure: {} < {input}", command_line(&arguments.command)))?;
        let cases = survey.map_or(score.cases, |survey| survey.cases);
        console.say(&format!("to judge again:        {}", arguments.again(seed, cases, context)))?;
        return Ok(Exit::CheckFailed);
    }
    if context.stop.is_raised() {
        console.note(&format!("interrupted after {} without a failure", counted(score.cases, "case")));
        return Ok(Exit::Interrupted);
    }
    if score.only_gave_up() {
        let cases = counted(score.gave_up, "case");
        console.say(&format!("FAILED no-answer: it gave up on {cases}, and found no path at all."))?;
        return Ok(Exit::CheckFailed);
    }
    console.say(&acceptance(&score, &format, promise, reach.as_ref(), amount).join("\n"))?;
    Ok(Exit::Success)
}

impl Arguments {
    /// Refuses, before any work, a folder that a failure could not be saved in.
    fn check_out(&self) -> Result<()> {
        let Some(out) = &self.out else { return Ok(()) };
        fs::create_dir_all(out)
            .and_then(|()| tempfile::tempfile_in(out))
            .with_context(|| format!("cannot write to {}", out.display()))?;
        for name in FILES {
            ensure!(!out.join(name).exists(), "{} already holds {name}: choose another --out", out.display());
        }
        Ok(())
    }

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
        let (input, actual) = (self.format.input(&example.cases), example.output.as_ref());
        for (name, contents) in FILES.into_iter().zip([&input, &expected].into_iter().chain(actual)) {
            disk::write(&folder.join(name), contents)?;
        }
        Ok(folder)
    }

    /// The command that gives the program the same cases in the same batches.
    fn again(&self, seed: u64, cases: u64, context: &Context) -> String {
        let is_kept = |option: &str, _: &str| !["seed", "count", "out"].contains(&option);
        let mut again = Repeat::new(context, "judge").given_options(is_kept).option("seed", &seed);
        if !self.all {
            again = again.option("count", &cases);
        }
        again.words(["--"]).words(&self.command).line()
    }
}
