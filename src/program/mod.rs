//! Outside programs. From the bottom up: the `platform` starts, samples and kills processes; the `supervisor`
//! holds one to its limits; a `protocol` says what it is given and reads what it prints.
//!
//! `run` and `judge` both get at a program through a [`Driver`], so they cannot disagree about it.

mod command;
mod platform;
mod protocol;
mod shrink;
mod supervisor;

use std::ffi::OsString;
use std::time::Duration;

pub use command::{command_line, split_command};
pub use platform::{ending_signals, kill_orphans};
pub use protocol::{Driver, Protocol};
pub use shrink::Shrinker;
pub use supervisor::CannotStart;

use crate::search::StopFlag;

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
