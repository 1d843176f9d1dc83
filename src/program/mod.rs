//! Outside programs: their processes, what is said to them, and shrinking what they fail on.

mod batch;
#[cfg_attr(not(unix), path = "no_child.rs")]
mod child;
mod lines;
mod reply;
mod shrink;

use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::time::Duration;

use anyhow::{Result, anyhow};
pub use batch::Batch;
use child::Child;
pub use child::{ending_signals, kill_orphans};
pub use lines::Conversation;
pub use shrink::Shrinker;

use crate::check::{Outcome, Verdict};
use crate::dataset::printable;
use crate::search::{Limit, StopFlag};

/// A program that prints more than this is stopped.
const MOST_OUTPUT: usize = 16 << 20;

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

impl Program {
    fn start(&self) -> Result<Child> {
        Child::spawn(self).map_err(|error| {
            const NOT_EXECUTABLE: i32 = 8;
            let is_its_fault = matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::PermissionDenied
            ) || error.raw_os_error() == Some(NOT_EXECUTABLE);
            let message =
                format!("cannot start `{}`: {error}", printable(&self.command[0].to_string_lossy()));
            if is_its_fault { CannotStart(message).into() } else { anyhow!(message) }
        })
    }
}

/// A program is missing or not executable, as opposed to the system having no room for it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CannotStart(String);

impl From<CannotStart> for Outcome {
    fn from(CannotStart(message): CannotStart) -> Self {
        Self::fault(Verdict::NoAnswer, message)
    }
}

/// How long a program may compute, and how long it may sleep.
#[derive(Clone, Copy)]
struct Allowance {
    cpu: Duration,
    sleep: Duration,
}

impl Allowance {
    fn of(time_limit: Duration) -> Self {
        Self { cpu: time_limit, sleep: 2 * time_limit }
    }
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
    /// Together with that of some later work.
    pub fn then(self, later: Self) -> Self {
        Self {
            wall: self.wall + later.wall,
            cpu: self.cpu + later.cpu,
            asleep: self.asleep + later.asleep,
            ..self.max(later)
        }
    }

    /// With the time that is too short to be seen of a process counted as sleep, and not as a wait for a processor.
    pub fn with_doubt(self) -> Self {
        let unaccounted = self.wall.saturating_sub(self.cpu + self.asleep);
        Self { asleep: self.asleep + unaccounted.min(Duration::from_millis(20)), ..self }
    }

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
    /// It waited for more input, though it had a question to answer.
    Stalled,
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
            End::Stalled => Outcome::fault(
                Verdict::NoAnswer,
                "waited for more input without an answer: print one line for each line read",
            ),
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
