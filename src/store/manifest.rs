//! run.json: how a run was made.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Conditions, Machine, Shard};
use crate::check::IncidentNote;
use crate::dataset::{Fingerprint, Format, Label};
use crate::disk;
use crate::puzzle::Promise;
use crate::search::{Limits, Registry};

pub const MANIFEST: &str = "run.json";
/// The version of a run folder's files. Every later tilebench must open folders of every earlier version.
pub const FORMAT: u32 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// That of the files as they are.
    pub format_version: u32,
    /// That in which its first rows were timed. A resume or a merge writes today's format, and keeps this.
    #[serde(default)]
    pub first_format_version: u32,
    pub tool_version: Label,
    pub command: Label,
    pub started: Label,
    pub finished: bool,
    pub datasets: Vec<Fingerprint>,
    /// How each file was read.
    #[serde(default)]
    pub reading: Vec<Label>,
    #[serde(rename = "algorithms")]
    pub entrants: Vec<Profile>,
    pub repeats: usize,
    pub limits: Limits,
    pub shard: Option<Shard>,
    /// How many shards were put together to make it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub merged_shards: Option<u64>,
    pub threads: usize,
    #[serde(flatten)]
    pub machine: Machine,
    pub conditions: Conditions,
    /// The file also has those that follow from the other fields.
    #[serde(default)]
    pub warnings: Vec<Label>,
    /// The runs that were joined to make it, each with the entrants whose rows it gave.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joined: Vec<Manifest>,
}

/// What is recorded of an entrant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Profile {
    pub name: Label,
    #[serde(default)]
    pub promise: Promise,
    /// Whether it may be a witness. Anything else is under test.
    #[serde(default)]
    pub built_in: bool,
    pub setup_ns: u64,
    /// For an outside program, its format and its command, and the most memory that it was seen to use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<Label>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peak_bytes: Option<u64>,
    /// For a file of answers, their digest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<Label>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub incidents: Vec<IncidentNote>,
}

impl Profile {
    /// The judge's format that it speaks. Its times are then shares of whole processes.
    pub fn format(&self) -> Option<Format> {
        Format::named(self.program.as_ref()?.as_str().split_once(':')?.0)
    }

    /// Keeps the first incident of each kind, and returns whether this is one.
    pub fn add_incident(&mut self, note: &IncidentNote) -> bool {
        let is_new = self.incidents.iter().all(|known| known.kind != note.kind);
        if is_new {
            self.incidents.push(note.clone());
        }
        is_new
    }

    /// The incidents that fail the run.
    pub fn faults(&self) -> impl Iterator<Item = &IncidentNote> {
        self.incidents.iter().filter(|note| note.kind.fails())
    }

    pub fn add_usage(&mut self, setup_ns: u64, peak_bytes: Option<u64>) {
        self.setup_ns = self.setup_ns.max(setup_ns);
        self.peak_bytes = self.peak_bytes.max(peak_bytes);
    }
}

impl Manifest {
    pub fn exists_in(folder: &Path) -> bool {
        folder.join(MANIFEST).exists()
    }

    pub fn load(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format_version: u32,
        }
        let path = folder.join(MANIFEST);
        let load = || {
            let text = std::io::read_to_string(crate::dataset::read::decoded(std::fs::File::open(&path)?))?;
            let version = serde_json::from_str::<Version>(&text)?.format_version;
            ensure!(
                version <= FORMAT,
                "it has format version {version}, and this tilebench knows up to {FORMAT}: upgrade it"
            );
            let mut run: Self = serde_json::from_str(&text)?;
            run.migrate();
            let derived = run.derived_warnings();
            run.warnings.retain(|warning| !derived.contains(warning));
            Ok(run)
        };
        load().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Fills in what earlier formats did not record.
    fn migrate(&mut self) {
        self.joined.iter_mut().for_each(Self::migrate);
        if self.format_version < 3 {
            self.first_format_version = self.format_version;
            let registry = Registry::builtin();
            for entrant in &mut self.entrants {
                entrant.built_in =
                    entrant.program.is_none() && registry.resolve(entrant.name.as_str()).is_ok();
            }
        }
        if self.format_version == 1 {
            for entrant in &mut self.entrants {
                entrant.promise = entrant.format().map_or(Promise::Smallest, |format| format.promise);
            }
        }
    }

    /// Whether two runs' times were taken by the same rule. It changed after format 1.
    pub fn is_timed_like(&self, other: &Self) -> bool {
        (self.first_format_version == 1) == (other.first_format_version == 1)
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(&Self { warnings: self.all_warnings(), ..self.clone() })?;
        disk::write(&folder.join(MANIFEST), (json + "\n").as_bytes())
    }

    pub fn entrant(&self, name: &str) -> Option<&Profile> {
        self.entrants.iter().find(|entrant| entrant.name.as_str() == name)
    }

    /// The run in which an entrant was timed: this one, or one of those that were joined to make it.
    pub fn origin(&self, entrant: &str) -> &Self {
        self.joined.iter().find(|run| run.entrant(entrant).is_some()).unwrap_or(self)
    }

    /// What to do about it if it is unfinished.
    pub fn remedy(&self) -> &'static str {
        if self.joined.is_empty() { "finish it with --resume" } else { "remove it and join the runs again" }
    }

    pub fn origins(&self) -> &[Self] {
        if self.joined.is_empty() { std::slice::from_ref(self) } else { &self.joined }
    }

    /// The entrants' names, as a list.
    pub fn names(&self) -> String {
        self.entrants.iter().map(|entrant| entrant.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// How many instances in a row an entrant's times were measured together for.
    pub fn measured_together(&self, entrant: &Profile) -> u64 {
        let batch = entrant.format().map_or(1, |format| format.batch as u64);
        if batch > 1 { batch * self.origin(entrant.name.as_str()).merged_shards.unwrap_or(1) } else { 1 }
    }

    /// How many instances the run has once it is finished.
    pub fn instances(&self) -> u64 {
        self.shard
            .unwrap_or(Shard::WHOLE)
            .share_of(self.datasets.iter().map(|dataset| dataset.instances).sum())
    }

    pub fn rows(&self) -> u64 {
        self.instances() * self.entrants.len() as u64
    }

    /// The first thing, apart from the shard and the threads, that keeps two parts from making one run.
    pub fn mismatch(&self, other: &Self) -> Option<&'static str> {
        let is_same = |(a, b): (&Profile, &Profile)| a.name == b.name;
        let pairs = || self.entrants.iter().zip(&other.entrants);
        [
            (self.datasets != other.datasets, "the datasets"),
            (self.entrants.len() != other.entrants.len() || !pairs().all(is_same), "the algorithms"),
            (pairs().any(|(a, b)| a.program != b.program), "the programs' commands"),
            (pairs().any(|(a, b)| a.answers != b.answers), "the files of answers"),
            (pairs().any(|(a, b)| a.promise != b.promise), "the promises"),
            (self.repeats != other.repeats, "the repeats"),
            (self.limits != other.limits, "the limits"),
            (self.machine.debug_build != other.machine.debug_build, "the builds (debug and release)"),
        ]
        .into_iter()
        .find_map(|(differs, what)| differs.then_some(what))
    }

    /// Takes in another part of the same run: a shard, or what a resume adds.
    pub fn absorb(&mut self, part: &Self) {
        const MIXED: &str = " and others";
        self.conditions = self.conditions.and(part.conditions);
        for (ours, theirs) in self.entrants.iter_mut().zip(&part.entrants) {
            ours.add_usage(theirs.setup_ns, theirs.peak_bytes);
            theirs.incidents.iter().for_each(|note| _ = ours.add_incident(note));
        }
        part.warnings.iter().for_each(|warning| self.warn(warning.as_str()));
        let first_cpu = self.machine.cpu.as_str().trim_end_matches(MIXED).to_owned();
        if first_cpu != part.machine.cpu.as_str() {
            self.warn(&format!("a part of the run was timed on another processor, {}", part.machine.cpu));
            self.machine.cpu = (first_cpu + MIXED).into();
        }
        if !self.is_same_version(part) {
            self.warn("parts of the run were timed by different versions of tilebench");
        }
    }

    pub fn is_same_version(&self, other: &Self) -> bool {
        self.tool_version == other.tool_version && self.first_format_version == other.first_format_version
    }

    pub fn warn(&mut self, warning: &str) {
        let warning = Label::new(warning);
        if !self.all_warnings().contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn all_warnings(&self) -> Vec<Label> {
        [self.warnings.clone(), self.derived_warnings()].concat()
    }

    fn derived_warnings(&self) -> Vec<Label> {
        if self.joined.is_empty() { self.machine_warnings() } else { super::join::warnings(&self.joined) }
    }

    /// What makes the times less trustworthy, each with its remedy.
    fn machine_warnings(&self) -> Vec<Label> {
        let mut warnings = Vec::new();
        if self.machine.debug_build {
            warnings.push("this is a debug build, whose times mean little: build with --release".to_owned());
        }
        let cores = self.machine.cores;
        if self.threads > cores {
            warnings.push(format!(
                "{} threads share {cores} cores, so times include waiting: use --threads {cores} or fewer",
                self.threads
            ));
        } else if let Some(share) = self.conditions.cpu_share.filter(|_| self.conditions.is_busy()) {
            warnings.push(format!(
                "the machine was busy: the solvers had a processor for {:.0}% of their time; close other programs, or use fewer --threads",
                100.0 * share
            ));
        }
        warnings.into_iter().map(Label::from).collect()
    }
}
