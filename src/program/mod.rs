//! Outside programs: processes, limits, replies and shrinking.

#[cfg_attr(not(unix), path = "no_child.rs")]
mod child;
mod reply;
mod shrink;

use std::ffi::{OsStr, OsString};
use std::time::Duration;

use anyhow::{Context, Result};
pub use child::kill_orphans;
pub use shrink::Shrinker;

use crate::check::{Outcome, Verdict};
use crate::dataset::{Format, printable};
use crate::puzzle::{Instance, NamedGoal, Promise};
use crate::search::{Limit, StopFlag};

/// A program that prints more than this is stopped.
pub const MOST_OUTPUT: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct Program {
    /// The executable and its arguments. No shell sees them.
    pub command: Vec<OsString>,
    pub format: &'static Format,
    pub promise: Promise,
    /// For each process, by the wall clock.
    pub time_limit: Duration,
    pub memory_limit: u64,
    pub stop: StopFlag,
}

/// What one process cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub wall: Duration,
    pub cpu: Duration,
    pub peak_bytes: u64,
}

impl Usage {
    /// The greater of each figure.
    pub fn max(self, other: Self) -> Self {
        Self {
            wall: self.wall.max(other.wall),
            cpu: self.cpu.max(other.cpu),
            peak_bytes: self.peak_bytes.max(other.peak_bytes),
        }
    }
}

/// How a process ended.
#[derive(Debug)]
enum End {
    Success,
    /// With the signal or the exit status, in words.
    Crash(String),
    Limit(Limit),
    Flood,
    LeftChildren,
}

struct Execution {
    end: End,
    stdout: Vec<u8>,
    stderr_tail: Vec<u8>,
    usage: Usage,
}

/// What one process made of its cases.
pub struct Batch {
    pub outcomes: Vec<Outcome>,
    pub output: Vec<u8>,
    pub usage: Usage,
}

/// Words as one would type them into a shell.
pub fn command_line<W: AsRef<OsStr>>(words: impl IntoIterator<Item = W>) -> String {
    let quote = |word: W| {
        let word = word.as_ref().to_string_lossy();
        // Quotes around `a=b,c` would be harmless, but hard on the eye.
        let is_plain =
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./,=".contains(c));
        if is_plain {
            word.into_owned()
        } else {
            shlex::try_quote(&printable(&word)).unwrap_or_default().into_owned()
        }
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

impl Program {
    /// Gives one process these instances, which the judge must allow.
    pub fn answer(&self, instances: &[Instance]) -> Result<Batch> {
        let Execution { end, stdout, stderr_tail, usage } =
            child::execute(self, &self.format.input(instances))
                .with_context(|| format!("cannot start `{}`", self.command[0].display()))?;
        let mishap = match end {
            End::Success => None,
            End::Limit(limit) => Some(Outcome::Limit(limit)),
            End::Flood => Some(Outcome::fault(
                Verdict::ExtraOutput,
                format!("output limit: more than {} MiB", MOST_OUTPUT >> 20),
            )),
            End::LeftChildren => {
                Some(Outcome::fault(Verdict::StrayProcess, "left a child process running, which was killed"))
            }
            End::Crash(cause) => {
                let tail = String::from_utf8_lossy(&stderr_tail);
                let lines: Vec<_> =
                    tail.trim().lines().flat_map(|line| ["\n    | ".into(), printable(line)]).collect();
                let stderr = if lines.is_empty() { "" } else { "; the end of stderr:" };
                Some(Outcome::fault(Verdict::NoAnswer, format!("crash: {cause}{stderr}{}", lines.concat())))
            }
        };
        let outcomes = reply::outcomes(self.format, instances, &stdout, mishap);
        Ok(Batch { outcomes, output: stdout, usage })
    }

    /// The time of a process whose one case is already solved: the least of three tries.
    pub fn start_up(&self) -> Result<Duration> {
        let goal = self.format.goal_board().unwrap_or(NamedGoal::BlankLast.board(self.format.size));
        let mut least = Duration::MAX;
        for _ in 0..3 {
            let batch = self.answer(&[Instance::towards(goal, goal.packed())])?;
            if batch.outcomes[0].claim().is_none() {
                return Ok(Duration::ZERO);
            }
            least = least.min(batch.usage.wall);
        }
        Ok(least)
    }
}
