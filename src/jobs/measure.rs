//! `run`'s job: timing every contender on every dataset, into a folder.

use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;
use std::time::SystemTime;

use anyhow::{Result, bail, ensure};

use crate::check::{Failure, Verdict};
use crate::dataset::{Dataset, Label, Record};
use crate::program::command_line;
use crate::run::Contender;
use crate::run::Entrant;
use crate::run::Pipeline;
use crate::run::Policy;
use crate::run::{Checked, Tagged};
use crate::search::{Budget, Goals, Limits, Setup, StopFlag};
use crate::store::{Conditions, Folder, Manifest, RowWriter, Shard};
use crate::store::{Entered, FORMAT, Machine};

/// How many failures are explained; results.csv has them all.
const MOST_FAILURES: usize = 5;

pub struct Plan {
    pub datasets: Vec<Dataset>,
    pub contenders: Vec<Contender>,
    pub repeats: usize,
    pub limits: Limits,
    pub shard: Option<Shard>,
    /// The command line, for the record.
    pub command: String,
}

pub struct Measured {
    pub manifest: Manifest,
    /// The first few failures, at most one of a kind for each solver.
    pub failures: Vec<Failed>,
}

pub struct Failed {
    pub dataset: Label,
    pub failure: Failure,
    /// All that the solver was given at once: a program may fail a case only in company.
    pub batch: Vec<Record>,
}

/// Makes the run, or the rest of the one that is in the folder. If `stop` is raised, it is left unfinished.
pub fn measure(plan: &Plan, folder: &mut Folder, setup: &Setup, stop: &StopFlag) -> Result<Measured> {
    let mut manifest = plan.manifest();
    let (mut done, mut kept_bytes) = (0, 0);
    if Manifest::exists_in(&folder.path) {
        manifest = resumable(Manifest::load(&folder.path)?, &manifest)?;
        (done, kept_bytes) = whole_instances(folder, plan.contenders.len() as u64)?;
    }
    let total = manifest.instances();
    ensure!(done <= total, "{} has more rows than its run has instances", folder.path.display());
    let mut failures = Vec::new();
    if manifest.finished && done == total {
        return Ok(Measured { manifest, failures });
    }

    let goals = plan.goals();
    let entrants = plan
        .contenders
        .iter()
        .map(|contender| Entrant::new(contender, &goals, setup))
        .collect::<Result<Vec<_>>>()?;
    for (entered, entrant) in manifest.algorithms.iter_mut().zip(&entrants) {
        entered.setup_ns = entrant.setup.as_nanos() as u64;
    }
    manifest.finished = false;
    manifest.save(&folder.path)?;
    folder.keep(kept_bytes)?;

    let policy = Policy { repeats: plan.repeats, ..Policy::default() };
    let mut pipeline = Pipeline::new(entrants, &goals, setup, Budget::new(plan.limits, stop.clone()), policy);
    setup.progress.begin("solving", (total - done) * (plan.contenders.len() * plan.repeats) as u64);
    pipeline.run(plan.records(done), true, &*setup.progress, |chunk| {
        for block in chunk.check(Block::new, |block, checked| block.add(plan, checked)) {
            folder.append(&block.rows.into_bytes())?;
            block.failures.into_iter().for_each(|failure| note(&mut failures, failure));
        }
        done += chunk.records.len() as u64;
        Ok(ControlFlow::Continue(()))
    })?;

    manifest.finished = done == total;
    manifest.conditions = manifest.conditions.and(pipeline.scheduler.conditions());
    manifest.save(&folder.path)?;
    Ok(Measured { manifest, failures })
}

impl Plan {
    fn manifest(&self) -> Manifest {
        let entered = |contender: &Contender| Entered {
            name: Label::new(contender.name()),
            setup_ns: 0,
            program: contender.program().map(|program| {
                Label::new(&format!("{}: {}", program.format, command_line(&program.command)))
            }),
        };
        Manifest {
            format_version: FORMAT,
            tool_version: Label::new(env!("CARGO_PKG_VERSION")),
            command: Label::new(&self.command),
            started: Label::new(&humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            finished: false,
            datasets: self.datasets.iter().map(|dataset| dataset.fingerprint.clone()).collect(),
            algorithms: self.contenders.iter().map(entered).collect(),
            repeats: self.repeats,
            limits: self.limits,
            shard: self.shard,
            threads: rayon::current_num_threads(),
            machine: Machine::this(),
            conditions: Conditions::default(),
        }
    }

    fn goals(&self) -> Vec<Goals> {
        Goals::by_size(self.datasets.iter().flat_map(|dataset| &dataset.goals).flat_map(|goals| goals.iter()))
    }

    /// The shard's records after the first `done`, each tagged with its dataset.
    fn records(&self, done: u64) -> impl Iterator<Item = Result<Tagged>> {
        let Shard { number, count } = self.shard.unwrap_or(Shard::WHOLE);
        let all = self.datasets.iter().enumerate().flat_map(|(tag, dataset)| {
            let records = dataset.records().unwrap_or_else(|error| Box::new(std::iter::once(Err(error))));
            records.map(move |record| record.map(|record| Tagged { tag, record }))
        });
        let is_ours = move |place: u64| place % count == number - 1 && place / count >= done;
        (0..)
            .zip(all)
            .filter(move |(place, tagged)| tagged.is_err() || is_ours(*place))
            .map(|(_, tagged)| tagged)
    }
}

fn resumable(earlier: Manifest, now: &Manifest) -> Result<Manifest> {
    let other_shard = (earlier.shard != now.shard).then_some("the shards");
    let other_threads = (earlier.threads != now.threads).then_some("the numbers of threads");
    if let Some(what) = earlier.mismatch(now).or(other_shard).or(other_threads) {
        bail!(
            "cannot resume, because {what} differ; the run was begun on {} threads with: {}",
            earlier.threads,
            earlier.command
        );
    }
    Ok(earlier)
}

/// How many instances have all their rows in the folder, and where the last of those rows ends.
fn whole_instances(folder: &Folder, rows_each: u64) -> Result<(u64, u64)> {
    let mut file = BufReader::with_capacity(1 << 16, folder.results()?);
    let (mut line, mut lines, mut bytes, mut whole) = (Vec::new(), 0, 0, (0, 0));
    // No cell holds a line end. After a crash, a file may end in half a line, or in zeros.
    while file.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") && !line.contains(&0) {
        bytes += line.len() as u64;
        if lines % rows_each == 0 {
            whole = (lines / rows_each, bytes);
        }
        lines += 1;
        line.clear();
    }
    Ok(whole)
}

/// What becomes of a block of checked instances.
struct Block {
    rows: RowWriter,
    failures: Vec<Failed>,
}

impl Block {
    fn new() -> Self {
        Self { rows: RowWriter::new(), failures: Vec::new() }
    }

    #[inline]
    fn add(&mut self, plan: &Plan, checked: &Checked) {
        let dataset = &plan.datasets[checked.tagged.tag].fingerprint.name;
        for (entrant, contender) in plan.contenders.iter().enumerate() {
            let ruling = checked.evidence.ruling(entrant);
            self.rows.write(dataset, checked, entrant, contender.name(), ruling);
            if ruling.verdict.fails() && is_news(&self.failures, contender.name(), ruling.verdict) {
                let (failure, batch) =
                    (checked.failure(entrant, ruling.verdict), checked.batch(entrant).cloned().collect());
                self.failures.push(Failed { dataset: dataset.clone(), failure, batch });
            }
        }
    }
}

fn is_news(failures: &[Failed], solver: &str, verdict: Verdict) -> bool {
    let is_like = |Failed { failure: known, .. }: &Failed| {
        known.verdict == verdict && (known.solver == solver || !verdict.blames_solver())
    };
    failures.len() < MOST_FAILURES && !failures.iter().any(is_like)
}

fn note(failures: &mut Vec<Failed>, failed: Failed) {
    if is_news(failures, &failed.failure.solver, failed.failure.verdict) {
        failures.push(failed);
    }
}
