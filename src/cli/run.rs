use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, ensure};
use clap::Args;

use super::options::{self, Dialect, LimitOptions};
use super::programs::ProgramOptions;
use super::watch::watch;
use super::{Context, Exit, report};
use crate::dataset::{Columns, Dataset, Label, printable, read};
use crate::disk;
use crate::jobs::measure::{self, Finding, Plan};
use crate::program::{self, command_line};
use crate::puzzle::{Goal, Size};
use crate::run::Entrant;
use crate::search::{Algorithm, Budget, Goals, STRONGEST};
use crate::store::{Folder, Manifest, Shard};

/// How many failures are printed; the run's folder has the rest.
const MOST_PRINTED: usize = 5;

/// Solve datasets with several algorithms, cross-check the answers and report the times.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilebench run
  tilebench run pairs.csv -a astar,idastar --out reports/mine
  tilebench run -a idastar,astar:w=2,greedy,beam:width=10
  tilebench run korf100.txt --goal blank-first -a idastar-pdb
  tilebench run -a astar --program 'mine=python3 solver.py'
  tilebench run -a astar --program mine=./a.out --program-format hdu3567")]
pub struct Arguments {
    /// Files of instances, folders of such files, or - for standard input [default: 200 built-in pairs of the 8-puzzle]
    #[arg(value_name = "DATASET")]
    datasets: Vec<PathBuf>,
    /// The algorithms, as `list` names them, with any options: astar:h=conflict:w=1.5 [default: all that suit the size]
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
    programs: ProgramOptions,
    #[command(flatten)]
    reading: ReadOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Reading datasets")]
#[group(requires = "datasets")]
struct ReadOptions {
    /// The goal, for files without goals: a board, blank-last, blank-first or snail
    #[arg(long, value_name = "G")]
    goal: Option<Goal>,
    /// The size, where the boards do not show it
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// Read a judge's input
    #[arg(long, value_name = "F", value_parser = options::dialect())]
    format: Option<Dialect>,
    /// Boards take turns as start and goal
    #[arg(long, conflicts_with_all = ["goal", "format"])]
    pairs: bool,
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

pub fn execute(arguments: &Arguments, context: &Context) -> Result<Exit> {
    // Names are checked first, since a large dataset takes a while to read.
    context.registry.select(&arguments.algorithms, &[])?;
    let programs = arguments.programs.entrants(arguments.limits.limits(), context)?;
    let datasets = arguments.datasets(context)?;
    let sizes: Vec<_> = datasets.iter().flat_map(|dataset| &dataset.goals).map(|goal| goal.size()).collect();
    let algorithms = context.registry.select(&arguments.algorithms, &sizes)?;
    let names: Vec<_> =
        algorithms.iter().map(Algorithm::name).chain(programs.iter().map(Entrant::name)).collect();
    for (place, name) in names.iter().enumerate() {
        ensure!(
            !names[..place].contains(name),
            "two entrants are called `{name}`: give the program another name"
        );
    }
    if let Some(baseline) = &arguments.baseline {
        ensure!(names.contains(&baseline.as_str()), "the baseline `{baseline}` is not in the run");
    }

    let has_programs = !programs.is_empty();
    let path = arguments.out.clone().map_or_else(|| Folder::fresh(Path::new("reports"), ""), Ok)?;
    report::check_no_reports_in(&path)?;
    let mut folder = Folder::claim(&path, arguments.resume)?;
    context.stop_on_signals()?;
    let explained = Mutex::new(Vec::new());
    let explain = |finding: Finding| {
        let text = arguments.explain(&finding, &path, context)?;
        explained
            .lock()
            .expect("no thread has panicked")
            .extend(finding.failure.verdict.fails().then_some(text));
        Ok(())
    };
    let measured = arguments.measure(&datasets, &algorithms, programs, &explain, &mut folder, context);
    if has_programs {
        program::kill_orphans();
    }
    let mut manifest = match measured {
        Ok(manifest) => manifest,
        Err(error) => {
            folder.remove_if_unused();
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

    explained.into_inner()?.iter().take(MOST_PRINTED).try_for_each(|text| context.console.say(text))?;
    if path.join(report::FAILURES).exists() {
        let folder = printable(&path.join(report::FAILURES).to_string_lossy()).into_owned();
        context.console.say(&format!("Each entrant's first failures are explained in {folder}\n"))?;
    }
    let summary = report::write(&path, arguments.baseline.clone(), context)?;
    let known = manifest.all_warnings();
    if summary.warnings() != known {
        summary
            .warnings()
            .iter()
            .filter(|warning| !known.contains(warning))
            .for_each(|warning| manifest.warn(warning.as_str()));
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
    fn measure(
        &self,
        datasets: &[Dataset],
        algorithms: &[Algorithm],
        programs: Vec<Entrant>,
        explain: &(dyn Fn(Finding) -> Result<()> + Sync),
        folder: &mut Folder,
        context: &Context,
    ) -> Result<Manifest> {
        let (goals, budget) = (
            Goals::by_size(measure::goals(datasets)),
            Budget::new(self.limits.limits(), context.stop.clone()),
        );
        let algorithms =
            algorithms.iter().map(|algorithm| Entrant::algorithm(algorithm, &goals, &context.setup, &budget));
        let entrants = &algorithms.chain(programs.into_iter().map(Ok)).collect::<Result<Vec<_>>>()?;
        // The program's folder says nothing about the run.
        let name = context.words.first().and_then(|word| Path::new(word).file_name());
        let command =
            command_line(name.into_iter().chain(context.words.iter().skip(1).map(OsString::as_os_str)));
        let plan = Plan {
            datasets,
            entrants,
            repeats: self.repeats as usize,
            budget: &budget,
            shard: self.shard,
            explain,
            command,
        };
        watch(&budget, &context.console, || None, || plan.measure(folder, &context.setup))
    }

    fn datasets(&self, context: &Context) -> Result<Vec<Dataset>> {
        if self.datasets.is_empty() {
            return Ok(vec![Dataset::built_in()?]);
        }
        let ReadOptions { goal, size, format, pairs, start_column, goal_column, length_column } =
            &self.reading;
        let format = format.and_then(|format| format.0);
        format.map(|format| options::check_format(&format, *size, goal.as_ref())).transpose()?;
        let [start_column, goal_column, length_column] =
            [start_column, goal_column, length_column].map(Clone::clone);
        let options = read::Hints {
            size: *size,
            goal: goal.clone(),
            format,
            pairs: *pairs,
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
            dataset.description().inspect(|line| context.console.note(line.as_str()));
            if let Some(warning) = dataset.warning() {
                context.console.note(&format!("warning: {warning}"));
            }
            datasets.push(dataset);
        }
        Ok(datasets)
    }

    /// Adds a failure to its entrant's file, and returns the text.
    fn explain(&self, finding: &Finding, run: &Path, context: &Context) -> Result<String> {
        let Finding { dataset, failure, .. } = finding;
        let mut datasets = (1..u32::MAX).map(|number| run.join(format!("failure-{number}.csv")));
        let again =
            self.repeat(finding, &datasets.find(|file| !file.exists()).unwrap_or_default(), context)?;
        let (headline, id) = (failure.headline(), &failure.record.id);
        let text = format!("FAILED {headline}: {dataset}, id {id}\n{failure}\n  to repeat it: {again}\n");

        let name = if failure.verdict.fails() && !failure.verdict.blames_solver() {
            "the dataset"
        } else {
            &failure.source.name
        };
        let file = run.join(report::FAILURES).join(name.replace([':', '*', '/'], "_") + ".txt");
        fs::create_dir_all(run.join(report::FAILURES))?;
        let earlier = fs::read_to_string(&file).map(|earlier| earlier + "\n").unwrap_or_default();
        disk::write(&file, (earlier + &text).as_bytes()).map(|()| text)
    }

    /// Saves a failed instance as a dataset of its own, and returns the command that checks it again.
    fn repeat(
        &self,
        Finding { failure, batch, .. }: &Finding,
        file: &Path,
        context: &Context,
    ) -> Result<String> {
        let columns = Columns { answers: batch.iter().any(|record| record.expected.is_some()) };
        disk::write(file, &[columns.header().as_bytes(), &columns.rows(batch.iter().cloned())].concat())?;
        let involved = || {
            std::iter::once(&*failure.source.name)
                .chain(failure.against.as_ref().map(|(name, _)| name.as_str()))
        };
        let is_algorithm = |name: &&str| !self.programs.has(name) && context.registry.resolve(name).is_ok();
        let algorithms: Vec<_> = involved().filter(is_algorithm).collect();
        let stand_in = if failure.record.instance.size().is_large() { "greedy" } else { "idastar-pdb" };
        let algorithms = if algorithms.is_empty() { stand_in.to_owned() } else { algorithms.join(",") };
        let mut words: Vec<OsString> = vec!["run".into(), file.into(), "-a".into(), algorithms.into()];
        words.extend(
            self.programs.words_for(|name| involved().any(|other| other == name)).map(OsString::from),
        );
        words.extend(self.limits.words().map(OsString::from));
        Ok(context.command(words))
    }
}
