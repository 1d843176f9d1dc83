//! All that differs between operating systems: starting a process, talking to it, sampling it and killing it.
//!
//! Each system gives a `Process` with the same methods. None of them knows of limits.

#[cfg(unix)]
mod unix;
#[cfg(not(unix))]
mod unsupported;

use std::time::Duration;

#[cfg(unix)]
pub use unix::{Process, ending_signals, is_not_executable, kill_orphans};
#[cfg(not(unix))]
pub use unsupported::{Process, ending_signals, is_not_executable, kill_orphans};

/// What has been read from a process.
#[derive(Default)]
pub struct Streams {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Readiness {
    Ready,
    Quiet,
    /// There is no pipe left to wait for.
    Closed,
}

/// A process and all that it has started, at one moment.
pub struct Sample {
    /// Since its start.
    pub cpu: Duration,
    /// Resident memory that it is known to have held at once.
    pub peak_bytes: Option<u64>,
    /// Whether any thread has a processor, or waits for one.
    pub is_awake: bool,
}

/// How the process that we started has ended.
#[derive(Clone)]
pub struct Exit {
    /// The signal or the status in words, unless it was a success.
    pub failure: Option<String>,
    /// Whether that was one of the signals that end whole jobs.
    pub was_told_to_end: bool,
    pub cpu: Duration,
    pub peak_bytes: Option<u64>,
}
