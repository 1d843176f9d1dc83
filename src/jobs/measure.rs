//! `run`'s job: timing every entrant on every dataset, into a folder.

use std::ops::ControlFlow;
use std::time::SystemTime;

use anyhow::{Result, bail, ensure};

use crate::check::{Attempt, Failure, Incident, Status, Verdict};
use crate::dataset::{Answers, Dataset, Label, Record};
use crate::program::Driver;
use crate::progress::Silent;
use crate::puzzle::{Board, Instance};
use crate::run::{Checked, Entrant, Given, Input, Pipeline, Policy, Sink, Unwritten};
use crate::search::{Budget, Goals, Setup};
use crate::store::{Conditions, FORMAT, Folder, Machine, Manifest, Profile, RowWriter, Shard};

pub struct Plan<'a> {
    pub datasets: &'a [Dataset],
    pub entrants: &'a [Entrant],
    pub repeats: usize,
    pub budget: &'a Budget,
    pub shard: Option<Shard>,
    /// The command line, for the record.
    pub command: String,
    pub explainer: &'a dyn Explainer,
}

/// Hears of each entrant's first failure and first incident of each kind, before they are written to the run.
pub trait Explainer: Sync {
    fn failure(&self, _finding: &Finding) -> Result<()> {
        Ok(())
    }

    fn incident(&self, _entrant: &str, _incident: &Incident) -> Result<()> {
        Ok(())
    }
}

impl Explainer for Silent {}

/// A failure, and where it was found.
pub struct Finding {
    pub dataset: Label,
    pub failure: Failure,
    /// All that the solver was given at once: a program may fail a case only in company.
    pub batch: Vec<Record>,
}

/// A goal for each size and cell of the blank that the datasets have.
pub fn goals(datasets: &[Dataset]) -> Vec<Board> {
    let mut seen = Vec::new();
    datasets
        .iter()
        .flat_map(|dataset| &dataset.goals)
        .copied()
        .filter(|&goal| Goals::note(&mut seen, goal))
        .collect()
}

impl Plan<'_> {
    /// Makes the run, or the rest of the one that is in the folder. If it is told to stop, it is left unfinished.
    pub fn measure(&self, folder: &mut Folder, setup: &Setup) -> Result<Manifest> {
        self.entrants.iter().try_for_each(|entrant| self.check_has_work(entrant))?;
        let mut part = self.manifest();
        let mut manifest = if Manifest::exists_in(&folder.path) {
            resumable(Manifest::load(&folder.path)?, &part)?
        } else {
            // From here on the folder can be resumed.
            folder.save(&part)?;
            part.clone()
        };
        let (mut records, mut explained) = (self.records(), Explained::nothing(&manifest));
        let done = folder.continue_rows(&manifest, &mut records, |rows| {
            rows.iter()
                .enumerate()
                .for_each(|(entrant, row)| _ = explained.add(entrant, row.status, row.verdict));
        })?;
        let total = manifest.instances();
        if manifest.finished && done == total {
            return Ok(manifest);
        }
        folder.migrate_rows(&manifest)?;
        manifest.format_version = FORMAT;
        manifest.finished = false;
        manifest.absorb(&part);
        folder.save(&manifest)?;

        setup.progress.begin("solving", (total - done) * (self.entrants.len() * self.repeats) as u64);
        let is_in_datasets =
            &|instance: Instance| self.datasets.iter().any(|dataset| dataset.filter.may_hold(instance));
        let (policy, goals) =
            (Policy::Timing { repeats: self.repeats, is_in_datasets }, &goals(self.datasets));
        let pipeline = Pipeline { entrants: self.entrants, policy, goals, setup, stop: &self.budget.stop };
        let input = Input {
            records: Box::new(records),
            first: done,
            restored: folder.checkpoint(),
            given: self.given(done),
        };
        let mut recorder = Recorder { plan: self, manifest: &mut manifest, folder, done, explained };
        let seen = pipeline.resume(input, &mut recorder)?;
        let done = recorder.done;

        part.conditions = seen.conditions();
        for (profile, costs) in part.entrants.iter_mut().zip(seen.entrants) {
            profile.add_usage(profile.setup_ns + costs.set_up.as_nanos() as u64, costs.peak_bytes);
        }
        manifest.absorb(&part);
        manifest.finished = done == total;
        folder.save(&manifest)?;
        Ok(manifest)
    }

    fn check_has_work(&self, entrant: &Entrant) -> Result<()> {
        let mut records = self.datasets.iter().flat_map(Dataset::records);
        let is_admitted =
            |record: Result<Record>| record.map_or(true, |record| entrant.admits(record.instance));
        ensure!(
            records.any(is_admitted),
            "{} can attempt none of the instances: {}",
            entrant.name(),
            entrant.scope()
        );
        Ok(())
    }

    fn manifest(&self) -> Manifest {
        let profile = |entrant: &Entrant| Profile {
            name: Label::new(entrant.name()),
            promise: entrant.source.promise,
            built_in: entrant.source.witness.is_some(),
            setup_ns: entrant.preparation.as_nanos() as u64,
            program: entrant.driver().map(Driver::description).map(Label::from),
            answers: entrant.file().map(|file| Label::new(&file.digest)),
            peak_bytes: None,
            incidents: Vec::new(),
        };
        Manifest {
            format_version: FORMAT,
            first_format_version: FORMAT,
            tool_version: Label::new(env!("CARGO_PKG_VERSION")),
            command: Label::new(&self.command),
            started: Label::new(&humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            finished: false,
            datasets: self.datasets.iter().map(|dataset| dataset.fingerprint.clone()).collect(),
            reading: self
                .datasets
                .iter()
                .filter_map(Dataset::description)
                .chain(self.files().map(Answers::description))
                .collect(),
            entrants: self.entrants.iter().map(profile).collect(),
            repeats: self.repeats,
            limits: self.budget.limits,
            shard: self.shard,
            merged_shards: None,
            threads: rayon::current_num_threads(),
            machine: Machine::this(),
            conditions: Conditions::default(),
            warnings: self
                .datasets
                .iter()
                .filter_map(Dataset::warning)
                .chain(self.files().flat_map(Answers::warnings))
                .map(Label::from)
                .collect(),
            joined: Vec::new(),
        }
    }

    fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    fn files(&self) -> impl Iterator<Item = &Answers> {
        self.entrants.iter().filter_map(Entrant::file)
    }

    /// The shard's share of something that every instance has.
    fn share<T>(
        &self,
        all: impl Iterator<Item = Result<T>> + Send,
    ) -> impl Iterator<Item = Result<T>> + Send {
        let Shard { number, count } = self.shard();
        (0..)
            .zip(all)
            .filter(move |(place, item)| item.is_err() || place % count == number - 1)
            .map(|(_, item)| item)
    }

    fn records(&self) -> impl Iterator<Item = Result<Record>> + Send {
        self.share(self.datasets.iter().flat_map(Dataset::records))
    }

    /// What the files of answers have for the instances after the first `done`.
    fn given(&self, done: u64) -> Vec<Given<'_>> {
        let mut given = Vec::new();
        for (entrant, file) in self.entrants.iter().map(Entrant::file).enumerate() {
            let Some(file) = file else { continue };
            let reported = self.share(file.for_each(self.datasets)).skip(done as usize);
            given.push(Given {
                entrant,
                attempts: Box::new(reported.map(|reported| reported.map(Attempt::from))),
            });
        }
        given
    }

    /// The name of the dataset that the shard's instance at `place` comes from.
    fn dataset_at(&self, place: u64) -> &Label {
        let (place, mut end) = (self.shard().place_in_whole(place), 0);
        let holds_it = |dataset: &&Dataset| {
            end += dataset.fingerprint.instances;
            place < end
        };
        &self.datasets.iter().find(holds_it).expect("every instance is in a dataset").fingerprint.name
    }
}

fn resumable(earlier: Manifest, now: &Manifest) -> Result<Manifest> {
    ensure!(
        earlier.joined.is_empty(),
        "cannot resume, because the folder holds several runs that were joined"
    );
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

/// The kinds of failure that have been explained.
struct Explained {
    /// By entrant.
    is_program: Vec<bool>,
    /// Each verdict with its entrant, unless the dataset is in doubt.
    kinds: Vec<(Verdict, Option<usize>)>,
}

impl Explained {
    fn nothing(run: &Manifest) -> Self {
        Self {
            is_program: run.entrants.iter().map(|profile| profile.program.is_some()).collect(),
            kinds: Vec::new(),
        }
    }

    /// Says whether this is the first failure of its kind. A program that is stopped by a limit counts as one.
    #[inline]
    fn add(&mut self, entrant: usize, status: Status, verdict: Verdict) -> bool {
        let is_stopped = status == Status::Limit && self.is_program[entrant];
        let kind = (verdict, Some(entrant).filter(|_| verdict.blames_solver() || !verdict.fails()));
        let is_news = (verdict.fails() || is_stopped) && !self.kinds.contains(&kind);
        if is_news {
            self.kinds.push(kind);
        }
        is_news
    }
}

/// Writes the rows, and passes the first failures on.
struct Recorder<'a> {
    plan: &'a Plan<'a>,
    manifest: &'a mut Manifest,
    folder: &'a mut Folder,
    done: u64,
    explained: Explained,
}

impl Sink for Recorder<'_> {
    fn take<'a>(&mut self, instances: impl Iterator<Item = Checked<'a>>) -> Result<ControlFlow<()>> {
        let (plan, mut rows) = (self.plan, RowWriter::new());
        let mut findings = Vec::new();
        for checked in instances {
            let (dataset, evidence) = (plan.dataset_at(checked.place()), &checked.evidence);
            let attempts = plan.entrants.iter().enumerate().map(|(number, entrant)| {
                let (attempt, verdict) = checked.attempt(number);
                if self.explained.add(number, attempt.outcome.status(), verdict) {
                    let (failure, batch) =
                        (evidence.failure(&entrant.source, &attempt), checked.batch(number));
                    findings.push(Finding { dataset: dataset.clone(), failure, batch: batch.to_vec() });
                }
                (entrant.name(), attempt, verdict)
            });
            rows.write(dataset, evidence.record, evidence.optimal(), attempts);
            self.done += 1;
        }
        findings.iter().try_for_each(|finding| plan.explainer.failure(finding))?;
        self.folder.append(&rows.into_bytes()).map(ControlFlow::Continue)
    }

    fn note(&mut self, entrant: usize, incident: Incident) -> Result<()> {
        if self.manifest.entrants[entrant].add_incident(&incident.note) {
            self.plan.explainer.incident(self.plan.entrants[entrant].name(), &incident)?;
            self.folder.save(self.manifest)?;
        }
        Ok(())
    }

    fn save(&mut self, unwritten: &Unwritten) -> Result<()> {
        self.folder.save_checkpoint(unwritten)
    }
}
