//! Scheduling and timing: from instances to checked attempts.

mod chunk;
mod entrant;
mod open_chunk;
mod panics;
mod pipeline;
mod runner;
mod scheduler;
mod timing;
mod warm_up;
mod watchdog;

pub use chunk::{Checked, Unwritten};
pub use entrant::Entrant;
pub use pipeline::{Pipeline, Sink};
pub use scheduler::Policy;
pub use timing::Observations;
pub use watchdog::Watchdog;
