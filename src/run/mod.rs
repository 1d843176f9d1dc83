//! Scheduling and timing: from instances to checked attempts. `timing.rs` has the whole rule for a row's time.

mod chunk;
mod entrant;
mod in_process;
mod observations;
mod open_chunk;
mod panics;
mod pipeline;
mod reference;
mod scheduler;
mod timing;
mod watchdog;

pub use chunk::{Checked, Unwritten};
pub use entrant::Entrant;
pub use observations::Observations;
pub use pipeline::{Pipeline, Sink};
pub use scheduler::{Given, Input};
pub use timing::Policy;
pub use watchdog::Watchdog;
