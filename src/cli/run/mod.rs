mod answers;
mod failures;
mod programs;
mod reading;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use answers::AnswerOptions;
use anyhow::{Result, ensure};
use clap::Args;
use failures::{Explanations, FileOptions};
use programs::ProgramOptions;
use reading::{Files, ReadOptions};

use super::options::{self, LimitOptions};
use super::promises::PromiseOptions;
use super::watch::watch;
use super::{Context, Exit, report};
use crate::dataset::Dataset;
use crate::jobs::measure::{self, Plan};
use crate::program::{self, command_line};
use crate::puzzle::{Promise, Size};
use crate::report::check_baseline;
use crate::run::Entrant;
use crate::search::{Algorithm, Budget, Goals, STRONGEST};
use crate::store::{Folder, Machine, Manifest, Shard};

/// Solve datasets with several algorithms, cross-check the answers and report the times.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilebench run
  tilebench run pairs.csv -a astar,idastar --out reports/mine
  tilebench run -a idastar,astar:w=2,greedy,beam:width=10
  tilebench run korf100.txt --goal blank-first -a idastar-pdb
  tilebench run -a astar --program 'mine=python3 solver.py'
  tilebench run boards.csv -a none --answers model=answers.jsonl
  tilebench run -a astar --program mine=./a.out --program-format hdu3567")]
pub struct Arguments {
    /// Files of instances, folders of such files, or - for standard input [default: 200 built-in pairs of the 8-puzzle]
    #[arg(value_name = "DATASET")]
    datasets: Vec<PathBuf>,
    /// The algorithms, as `list` names them, with any options: astar:h=conflict:w=1.5. `none` runs no algorithm
    /// [default: all that suit the size]
    #[arg(short, long, value_name = "A,B", value_delimiter = ',')]
    algorithms: Vec<String>,
    /// How many passes to take the median time of
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = options::count(1..=1000))]
    repeats: u64,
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
    #[command(flatten)]
    promises: PromiseOptions,
    #[command(flatten)]
    programs: ProgramOptions,
    #[command(flatten)]
    answers: AnswerOptions,
    #[command(flatten)]
    reading: ReadOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<Exit> {
    // Names are checked first, since a large dataset takes a while to read.
    arguments.algorithms(&[], context)?;
    let Arguments { promises, programs, answers, reading, .. } = arguments;
    let mut outsiders =
        programs.entrants(promises, &reading.notations, arguments.limits.limits(), context)?;
    let has_programs = !outsiders.is_empty();
    let has_lines_programs = has_programs && programs.format().is_lines();
    let Files { datasets, answers: files } =
        reading.read(&arguments.datasets, answers, has_lines_programs, context)?;
    let mut file_options = Vec::new();
    for (named, file) in answers.files.iter().zip(files) {
        let (entrant, hints) = (named.name.clone(), file.account.hints.clone());
        file_options.push(FileOptions { entrant, notation: file.notation, hints });
        let promise = promises.given_for(&named.name, true).unwrap_or(Promise::Shortest);
        outsiders.push(Entrant::answers(&named.name, file, promise));
    }
    let sizes: Vec<_> = datasets.iter().flat_map(|dataset| &dataset.goals).map(|goal| goal.size()).collect();
    let algorithms = promises.applied_to(arguments.algorithms(&sizes, context)?);
    arguments.check_names(&algorithms, &outsiders)?;

    let path = arguments.out.clone().map_or_else(|| Folder::fresh(Path::new("reports"), ""), Ok)?;
    report::check_no_reports_in(&path)?;
    let mut folder = Folder::claim(&path, arguments.resume)?;
    context.stop_on_signals()?;
    let explanations =
        Explanations { arguments, context, folder: &path, files: file_options, to_print: Mutex::default() };
    let measured = arguments.measure(&datasets, &algorithms, outsiders, &explanations, &mut folder, context);
    if has_programs {
        program::kill_orphans();
    }
    let mut manifest = match measured {
        Ok(manifest) => manifest,
        Err(error) => {
            folder.remove_if_unused();
            if arguments.out.is_none() {
                // It was made for this run, and goes only if it is empty.
                let _ = std::fs::remove_dir(&path);
            }
            return Err(error);
        }
    };
    drop(folder);
    if !manifest.finished {
        let path = command_line([&path]);
        context.console.note(&format!(
            "interrupted: to finish the run, give the same command with --resume --out {path}"
        ));
        return Ok(Exit::Interrupted);
    }

    explanations.print()?;
    let summary = report::write(&path, arguments.baseline.clone(), context)?;
    // A baseline that had to be replaced is known only now.
    if summary.warnings() != manifest.all_warnings() {
        summary.warnings().iter().for_each(|warning| manifest.warn(warning.as_str()));
        manifest.save(&path)?;
    }
    let exit = report::show(&summary, &path, context)?;
    if arguments.algorithms.is_empty() && sizes.iter().any(|size| size.is_large()) {
        context.console.say(&format!(
            "\nAbove 16 cells a shortest path can take days to find, so only searches that may give longer ones were \
             chosen.\nEvery path was replayed, but its length is known to be within its promise only where the dataset \
             has the optimum.\nFor shortest paths, give -a {STRONGEST}, perhaps with --time-limit."
        ))?;
    }
    Ok(exit)
}

impl Arguments {
    fn algorithms(&self, sizes: &[Size], context: &Context) -> Result<Vec<Algorithm>> {
        let is_none = self.algorithms == ["none"] && context.registry.get("none").is_err();
        if is_none { Ok(Vec::new()) } else { context.registry.select(&self.algorithms, sizes) }
    }

    /// Refuses entrants that share a name, and options that name none of them.
    fn check_names(&self, algorithms: &[Algorithm], outsiders: &[Entrant]) -> Result<()> {
        let names: Vec<_> =
            algorithms.iter().map(Algorithm::name).chain(outsiders.iter().map(Entrant::name)).collect();
        ensure!(!names.is_empty(), "-a none leaves nothing to run: add a --program, or --answers");
        for (place, name) in names.iter().enumerate() {
            ensure!(
                !names[..place].contains(name),
                "the name `{name}` is taken by another entrant: give another"
            );
        }
        for name in self.reading.notations.iter().filter_map(|given| given.name.as_deref()) {
            ensure!(
                self.answers.has(name) || (self.programs.has(name) && self.programs.format().is_lines()),
                "--notation names `{name}`, which is no file of answers and no program in the format `lines`"
            );
        }
        check_baseline(self.baseline.as_deref(), names.iter().copied())?;
        self.promises.check(&names, !outsiders.is_empty())
    }

    fn measure(
        &self,
        datasets: &[Dataset],
        algorithms: &[Algorithm],
        outsiders: Vec<Entrant>,
        explanations: &Explanations,
        folder: &mut Folder,
        context: &Context,
    ) -> Result<Manifest> {
        let (goals, limits) = (Goals::by_size(measure::goals(datasets)), self.limits.limits());
        // Whoever gives a memory limit has shared the machine out already.
        let shard = self.shard.filter(|_| limits.memory_bytes.is_none()).unwrap_or(Shard::WHOLE);
        let processes = shard.side_by_side(rayon::current_num_threads(), Machine::cores());
        let budget = Budget::shared_among(processes, limits, context.stop.clone());
        let algorithms =
            algorithms.iter().map(|algorithm| Entrant::algorithm(algorithm, &goals, &context.setup, &budget));
        let entrants = algorithms.chain(outsiders.into_iter().map(Ok)).collect::<Result<Vec<_>>>()?;
        // The program's folder says nothing about the run.
        let name = context.words.first().and_then(|word| Path::new(word).file_name());
        let command =
            command_line(name.into_iter().chain(context.words.iter().skip(1).map(OsString::as_os_str)));
        let plan = Plan {
            datasets,
            entrants: &entrants,
            repeats: self.repeats as usize,
            budget: &budget,
            shard: self.shard,
            explainer: explanations,
            command,
        };
        watch(&budget, &context.console, || None, || plan.measure(folder, &context.setup))
    }
}
