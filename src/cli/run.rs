use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use super::options::{self, Dialect, LimitOptions};
use super::{Context, Exit, judge};
use crate::dataset::{Columns, Dataset, Format, Label, read};
use crate::jobs::measure::{Failed, Plan, measure};
use crate::program::{self, Program, command_line};
use crate::puzzle::{Goal, Size};
use crate::run::Contender;
use crate::store::{Folder, Shard, write_atomically};

/// How long one process of an outside program may take, unless a limit is given.
const PROGRAM_TIME_LIMIT: Duration = Duration::from_mins(1);

/// Solve datasets with several algorithms, cross-check the answers and report the times.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilebench run
  tilebench run pairs.csv -a astar,idastar --out reports/mine
  tilebench run korf100.txt --goal blank-first -a idastar-pdb
  tilebench run -a astar --program mine=./a.out --program-format hdu3567")]
pub struct Arguments {
    /// Files of instances, or - for standard input [default: 200 built-in pairs of the 8-puzzle]
    #[arg(value_name = "DATASET")]
    datasets: Vec<PathBuf>,
    /// The algorithms, as `list` names them [default: all that suit the size]
    #[arg(short, long, value_name = "A,B", value_delimiter = ',')]
    algorithms: Vec<String>,
    /// How many passes to take the median time of
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeats: u16,
    /// The run's folder, which must not hold a run [default: a new one under reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Finish the run in --out; the other arguments must be as they were
    #[arg(long, requires = "out")]
    resume: bool,
    /// Solve only the K-th of N shares; `report` merges them
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// The algorithm that speeds are relative to [default: the slowest]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// An outside program to compare; may be repeated. The command is split into words, and no shell runs it
    #[arg(long = "program", value_name = "NAME=COMMAND", requires = "program_format")]
    programs: Vec<String>,
    /// The format that the outside programs speak
    #[arg(long, value_name = "F", requires = "programs", value_parser = options::format())]
    program_format: Option<&'static Format>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Reading datasets")]
#[group(requires = "datasets")]
struct Reading {
    /// The goal, for files without goals: a board, blank-last, blank-first or snail
    #[arg(long, value_name = "G")]
    goal: Option<Goal>,
    /// The size, where the boards do not show it
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// Read a judge's input
    #[arg(long, value_name = "F", value_parser = options::dialect())]
    format: Option<Dialect>,
    /// The column of starts, if several hold boards
    #[arg(long, value_name = "NAME")]
    start_column: Option<String>,
    /// The column of goals, if it is not called `goal`
    #[arg(long, value_name = "NAME")]
    goal_column: Option<String>,
    /// The column of expected lengths, if it is not called `length`
    #[arg(long, value_name = "NAME")]
    length_column: Option<String>,
}

pub fn execute(arguments: Arguments, context: &Context) -> Result<Exit> {
    let plan = arguments.plan(context)?;
    let path = arguments.out.clone().map_or_else(|| Folder::fresh(Path::new("reports"), ""), Ok)?;
    let mut folder = Folder::claim(&path, arguments.resume)?;
    let console = &context.console;

    context.stop_on_interrupt()?;
    let measured = measure(&plan, &mut folder, &context.setup, &context.stop);
    if !arguments.programs.is_empty() {
        program::kill_orphans();
    }
    drop(folder);
    let measured = measured.inspect_err(|_| Folder::remove_if_unused(&path))?;
    if !measured.manifest.finished {
        console.note(&format!(
            "interrupted: to finish the run, give the same command with --resume --out {}",
            command_line([&path])
        ));
        return Ok(Exit::Interrupted);
    }

    for (number, failed @ Failed { dataset, failure, .. }) in (1..).zip(&measured.failures) {
        let again = arguments.repeat(failed, &path.join(format!("failure-{number}.csv")), context)?;
        console.say(&format!(
            "FAILED {}: {dataset}, id {}\n{failure}\n  to repeat it: {again}\n",
            failure.headline(),
            failure.record.id
        ))?;
    }
    super::report::show(&path, arguments.baseline, context)
}

impl Arguments {
    fn plan(&self, context: &Context) -> Result<Plan> {
        // Names are checked first, since a large dataset takes a while to read.
        context.registry.select(&self.algorithms, &[])?;
        let programs = self.programs(context)?;
        let datasets = self.datasets(context)?;
        let sizes: Vec<_> =
            datasets.iter().flat_map(|dataset| &dataset.goals).map(|goals| goals.size()).collect();
        let algorithms = context.registry.select(&self.algorithms, &sizes)?;
        let contenders: Vec<_> =
            algorithms.into_iter().cloned().map(Contender::Algorithm).chain(programs).collect();
        if let Some(baseline) = &self.baseline {
            ensure!(
                contenders.iter().any(|contender| contender.name() == baseline),
                "the baseline `{baseline}` is not in the run"
            );
        }
        // The program's folder says nothing about the run.
        let name = context.words.first().and_then(|word| Path::new(word).file_name());
        let command =
            command_line(name.into_iter().chain(context.words.iter().skip(1).map(OsString::as_os_str)));
        Ok(Plan {
            datasets,
            contenders,
            repeats: self.repeats.into(),
            limits: self.limits.limits(),
            shard: self.shard,
            command,
        })
    }

    fn datasets(&self, context: &Context) -> Result<Vec<Dataset>> {
        if self.datasets.is_empty() {
            return Ok(vec![Dataset::built_in()?]);
        }
        let Reading { goal, size, format, start_column, goal_column, length_column } = &self.reading;
        let format = format.and_then(|format| format.0);
        format.map(|format| options::check_format(format, *size, goal.as_ref())).transpose()?;
        let [start_column, goal_column, length_column] =
            [start_column, goal_column, length_column].map(Clone::clone);
        let options = read::Options {
            size: *size,
            goal: goal.clone(),
            format,
            start_column,
            goal_column,
            length_column,
        };

        context.setup.progress.begin("reading", 0);
        let mut datasets: Vec<Dataset> = Vec::new();
        for path in &self.datasets {
            let mut dataset = Dataset::open(path, &options)?;
            if datasets.iter().any(|other| other.fingerprint.name == dataset.fingerprint.name) {
                dataset.fingerprint.name =
                    Label::new(&format!("{} ({})", dataset.fingerprint.name, datasets.len() + 1));
            }
            if !dataset.likelier_goals.is_empty() {
                let goals: Vec<_> =
                    dataset.likelier_goals.iter().map(|goal| format!("--goal {goal}")).collect();
                let (name, goals) = (&dataset.fingerprint.name, goals.join(" or "));
                context.console.note(&format!("warning: nearly every instance of {name} is unsolvable for this goal, but solvable with {goals}"));
            }
            datasets.push(dataset);
        }
        Ok(datasets)
    }

    fn programs(&self, context: &Context) -> Result<Vec<Contender>> {
        let (mut programs, limits) = (Vec::<Contender>::new(), self.limits.limits());
        for (text, format) in self.programs.iter().filter_map(|text| Some((text, self.program_format?))) {
            let (name, command) =
                text.split_once('=').with_context(|| format!("`{text}`: write --program NAME=COMMAND"))?;
            context.registry.check_new_name(name)?;
            ensure!(programs.iter().all(|other| other.name() != name), "two programs are called `{name}`");
            let words = shlex::split(command)
                .filter(|words| !words.is_empty())
                .with_context(|| format!("`{command}` is no command"))?;
            let program = Program {
                command: words.into_iter().map(OsString::from).collect(),
                format,
                promise: format.promise,
                time_limit: limits.time().unwrap_or(PROGRAM_TIME_LIMIT),
                memory_limit: limits.memory_bytes.unwrap_or(judge::MEMORY_LIMIT),
                stop: context.stop.clone(),
            };
            programs.push(Contender::Program { name: name.to_owned(), program });
        }
        Ok(programs)
    }

    /// Saves a failed instance as a dataset of its own, and returns the command that checks it again.
    fn repeat(
        &self,
        Failed { failure, batch, .. }: &Failed,
        file: &Path,
        context: &Context,
    ) -> Result<String> {
        let columns = Columns { answers: batch.iter().any(|record| record.expected.is_some()) };
        write_atomically(
            file,
            &[columns.header().as_bytes(), &columns.rows(batch.iter().cloned())].concat(),
        )?;
        let involved =
            || std::iter::once(&failure.solver).chain(failure.against.as_ref().map(|(name, _)| name));
        let algorithms: Vec<_> =
            involved().map(String::as_str).filter(|name| context.registry.get(name).is_ok()).collect();
        let algorithms = if algorithms.is_empty() { "idastar-pdb".to_owned() } else { algorithms.join(",") };
        let mut words: Vec<OsString> = vec!["run".into(), file.into(), "-a".into(), algorithms.into()];
        let programs =
            self.programs.iter().filter(|text| involved().any(|name| text.starts_with(&format!("{name}="))));
        words.extend(programs.flat_map(|text| ["--program".into(), text.into()]));
        if let Some(format) = self.program_format.filter(|_| words.len() > 4) {
            words.extend(["--program-format".into(), format.name.into()]);
        }
        Ok(context.command(words))
    }
}
