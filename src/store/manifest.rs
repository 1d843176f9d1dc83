//! run.json: how a run was made.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, System};

use super::{Conditions, write_atomically};
use crate::dataset::{Fingerprint, Label};
use crate::search::Limits;

pub const MANIFEST: &str = "run.json";
/// The version of a run folder's files. Every later tilebench must open folders of every earlier version.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub tool_version: Label,
    pub command: Label,
    pub started: Label,
    pub finished: bool,
    pub datasets: Vec<Fingerprint>,
    pub algorithms: Vec<Entered>,
    pub repeats: usize,
    pub limits: Limits,
    pub shard: Option<Shard>,
    pub threads: usize,
    #[serde(flatten)]
    pub machine: Machine,
    pub conditions: Conditions,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entered {
    pub name: Label,
    pub setup_ns: u64,
    /// For an outside program, its format and its command.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<Label>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: Label,
    pub cores: usize,
    pub os: Label,
    pub compiler: Label,
    pub debug_build: bool,
}

impl Machine {
    pub fn this() -> Self {
        let cpu = System::new().ok().and_then(|mut system| {
            system.refresh_cpu_list(CpuRefreshKind::nothing());
            Some(Label::new(system.cpus().first()?.brand()))
        });
        Self {
            cpu: cpu.unwrap_or_default(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            os: Label::new(&format!("{} {}", std::env::consts::OS, std::env::consts::ARCH)),
            compiler: Label::new(env!("TILEBENCH_COMPILER")),
            debug_build: cfg!(debug_assertions),
        }
    }
}

/// Every `count`-th instance, from the `number`-th on. Dealing them out in turn keeps shards equally hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub number: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    pub fn share_of(self, instances: u64) -> u64 {
        (instances + 1).saturating_sub(self.number).div_ceil(self.count.max(1))
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(number, count)| Some((number.parse().ok()?, count.parse().ok()?)));
        let (number, count) = numbers.context("write K/N, as in 2/8")?;
        ensure!((1..=count).contains(&number), "shards count from 1 to N");
        Ok(Self { number, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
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
            Ok(serde_json::from_str(&text)?)
        };
        load().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        write_atomically(&folder.join(MANIFEST), (serde_json::to_string_pretty(self)? + "\n").as_bytes())
    }

    /// How many instances the run has once it is finished.
    pub fn instances(&self) -> u64 {
        self.shard
            .unwrap_or(Shard::WHOLE)
            .share_of(self.datasets.iter().map(|dataset| dataset.instances).sum())
    }

    pub fn rows(&self) -> u64 {
        self.instances() * self.algorithms.len() as u64
    }

    /// The first thing, apart from the shard and the threads, that keeps two parts from making one run.
    pub fn mismatch(&self, other: &Self) -> Option<&'static str> {
        let entrants = |run: &Self| {
            run.algorithms
                .iter()
                .map(|entered| (entered.name.clone(), entered.program.clone()))
                .collect::<Vec<_>>()
        };
        [
            (self.datasets != other.datasets, "the datasets"),
            (entrants(self) != entrants(other), "the algorithms"),
            (self.repeats != other.repeats, "the repeats"),
            (self.limits != other.limits, "the limits"),
            (self.tool_version != other.tool_version, "the versions of tilebench"),
            (self.machine.debug_build != other.machine.debug_build, "the builds (debug and release)"),
        ]
        .into_iter()
        .find_map(|(differs, what)| differs.then_some(what))
    }

    /// What makes the times less trustworthy, each with its remedy.
    pub fn warnings(&self) -> Vec<String> {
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
        warnings
    }
}
