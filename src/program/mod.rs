//! Outside programs: their processes, what is said to them, and shrinking what they fail on.

mod batch;
#[cfg_attr(not(unix), path = "no_child.rs")]
mod child;
mod reply;
mod shrink;

use std::ffi::{OsStr, OsString};
use std::time::Duration;

pub use batch::Batch;
pub use child::{ending_signals, kill_orphans};
pub use shrink::Shrinker;

use crate::check::{Outcome, Verdict};
use crate::dataset::printable;
use crate::search::{Limit, StopFlag};

/// A program that prints more than this is stopped.
const MOST_OUTPUT: usize = 16 << 20;
/// A program may sleep for this many times its limit on CPU time.
const SLEEP_FACTOR: u32 = 2;

/// A command and its limits, which hold for all its processes together.
#[derive(Clone, Debug)]
pub struct Program {
    /// The executable and its arguments. No shell sees them.
    pub command: Vec<OsString>,
    /// On CPU time.
    pub time_limit: Duration,
    pub memory_limit: u64,
    pub stop: StopFlag,
}

/// What some work cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub wall: Duration,
    pub cpu: Duration,
    /// The time in which it had no use for a processor.
    pub asleep: Duration,
    pub peak_bytes: u64,
}

impl Usage {
    /// The greater of each figure.
    pub fn max(self, other: Self) -> Self {
        Self {
            wall: self.wall.max(other.wall),
            cpu: self.cpu.max(other.cpu),
            asleep: self.asleep.max(other.asleep),
            peak_bytes: self.peak_bytes.max(other.peak_bytes),
        }
    }
}

/// How a process ended.
#[derive(Debug, PartialEq)]
enum End {
    Success,
    /// With the signal or the exit status, in words.
    Crash(String),
    Limit(Limit),
    Flood,
    LeftChildren,
}

/// What is left of a process.
struct Ended {
    end: End,
    output: Vec<u8>,
    /// The end of its stderr.
    errors: Vec<u8>,
    usage: Usage,
}

impl Ended {
    /// What stands in for the answers that it did not give, unless it ended as it should.
    fn interruption(&self) -> Option<Outcome> {
        Some(match &self.end {
            End::Success => return None,
            &End::Limit(limit) => Outcome::Limit(limit),
            End::Flood => Outcome::fault(
                Verdict::ExtraOutput,
                format!("output limit: more than {} MiB", MOST_OUTPUT >> 20),
            ),
            End::LeftChildren => {
                Outcome::fault(Verdict::StrayProcess, "left a child process running, which was killed")
            }
            End::Crash(cause) => {
                let errors = String::from_utf8_lossy(&self.errors);
                let lines: String =
                    errors.trim().lines().flat_map(|line| ["\n    | ".into(), printable(line)]).collect();
                let stderr = if lines.is_empty() { "" } else { "; the end of stderr:" };
                Outcome::fault(Verdict::NoAnswer, format!("crash: {cause}{stderr}{lines}"))
            }
        })
    }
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
