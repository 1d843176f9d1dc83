//! Options that several subcommands share.

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::dataset::{FORMATS, Format, LINES};
use crate::puzzle::{Goal, Size};
use crate::search::Limits;
use crate::search::heuristic::pattern::CACHE_VARIABLE;
use crate::units::whole_number;

/// The memory limit of an outside program, unless one is given.
pub const PROGRAM_MEMORY: u64 = 2 << 30;

#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub struct MachineOptions {
    /// How many threads work [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Where the large pattern databases are kept [default: the user's cache folder]
    #[arg(long, global = true, value_name = "DIR", env = CACHE_VARIABLE, hide_env_values = true)]
    pub cache_dir: Option<PathBuf>,
}

impl MachineOptions {
    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        // Users' solvers may recurse, and should have at least the stack that a main thread has.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .stack_size(16 << 20);
        pool.build().context("cannot start the threads")
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits on each solve")]
#[expect(clippy::struct_field_names, reason = "they are the names of the flags")]
pub struct LimitOptions {
    /// The most boards to expand
    #[arg(long, value_name = "N", value_parser = count(1..=u64::MAX))]
    node_limit: Option<u64>,
    /// The most time, as in 500ms or 5s [default: none, but a minute of CPU time for a program]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time_limit: Option<Duration>,
    /// The most memory, as in 2GiB [default: the threads share three quarters of what is available; 2GiB for a program]
    #[arg(long, value_name = "BYTES", value_parser = bytes)]
    memory_limit: Option<u64>,
}

impl LimitOptions {
    pub fn limits(&self) -> Limits {
        Limits {
            nodes: self.node_limit,
            time_ns: self.time_limit.map(|limit| limit.as_nanos() as u64),
            memory_bytes: self.memory_limit,
            moves: None,
        }
    }
}

/// The value of an option such as `--promise [NAME=]P`, which is for one entrant or for all.
#[derive(Clone)]
pub struct ForEntrant<T> {
    pub name: Option<String>,
    pub value: T,
}

impl<T: FromStr<Err: Display>> FromStr for ForEntrant<T> {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        // An algorithm's name may have a `=` of its own, as in `astar:h=mine=legal`.
        let (name, value) = match text.rsplit_once('=') {
            Some((name, value)) => (Some(name.to_owned()), value),
            None => (None, text),
        };
        Ok(Self { name, value: value.parse().map_err(|error| anyhow!("{error}"))? })
    }
}

impl<T: Copy> ForEntrant<T> {
    /// Of several, the last counts.
    pub fn named(given: &[Self], name: &str) -> Option<T> {
        given.iter().rfind(|one| one.name.as_deref() == Some(name)).map(|one| one.value)
    }

    pub fn for_all(given: &[Self]) -> Option<T> {
        given.iter().rfind(|one| one.name.is_none()).map(|one| one.value)
    }
}

/// A count within a range, written as `1000000`, `1_000_000` or `1e6`.
pub fn count(range: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64> + Clone {
    move |text| {
        let text = text.replace('_', "");

        let count = text
            .parse()
            .ok()
            .or_else(|| whole_number(&text))
            .context("write a whole number, as in 500 or 1e6")?;
        ensure!(range.contains(&count), "it must be from {} to {}", range.start(), range.end());
        Ok(count)
    }
}

pub fn duration(text: &str) -> Result<Duration> {
    const YEAR: Duration = Duration::from_hours(24 * 365);
    let duration = humantime::parse_duration(text)?;
    ensure!(!duration.is_zero() && duration <= YEAR, "it must be more than nothing, and at most a year");
    Ok(duration)
}

pub fn bytes(text: &str) -> Result<u64> {
    let bytes = text.parse::<bytesize::ByteSize>().map_err(|error| anyhow!(error))?.as_u64();
    ensure!(bytes >= 1000, "that is under a kilobyte: give a unit, as in 256MiB");
    Ok(bytes)
}

/// A format that programs speak.
pub fn format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(std::iter::once(LINES.name).chain(FORMATS.iter().map(|format| format.name)))
        .map(|name| Format::named(&name).unwrap_or(LINES))
}

/// A judge's format, or `csv` for tilebench's own.
#[derive(Clone, Copy)]
pub struct Dialect(pub Option<Format>);

pub fn dialect() -> impl TypedValueParser<Value = Dialect> {
    PossibleValuesParser::new(std::iter::once("csv").chain(FORMATS.iter().map(|format| format.name)))
        .map(|name| Dialect(Format::named(&name)))
}

/// The size that was given, or else that of a written goal, or else 3x3.
pub fn size_of(size: Option<Size>, goal: Option<&Goal>) -> Result<Size> {
    match (size, goal) {
        (Some(size), _) => Ok(size),
        (None, Some(goal)) => Ok(goal.size().context("--goal")?.unwrap_or(Size::EIGHT)),
        (None, None) => Ok(Size::EIGHT),
    }
}

/// Refuses a size or a goal that the judge's format rules out.
pub fn check_format(format: &Format, size: Option<Size>, goal: Option<&Goal>) -> Result<()> {
    ensure!(size.is_none_or(|size| size == format.size), "{format} has only {} boards", format.size);
    if let (Some(fixed), Some(goal)) = (format.goal, goal) {
        ensure!(goal.board(format.size)? == fixed.board(format.size), "{format}'s goal is always {fixed}");
    }
    Ok(())
}

/// A seed that is short enough to type again.
pub fn draw_seed() -> u64 {
    // A hash map's keys come from the system's source of randomness.
    RandomState::new().hash_one(()) >> 32
}
