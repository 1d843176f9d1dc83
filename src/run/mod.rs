//! Scheduling and timing.

mod chunk;
mod conditions;
mod entrant;
mod panics;
mod pipeline;
mod scheduler;
mod timing;
mod worker;

pub use chunk::{Checked, Tagged};
pub use entrant::{Contender, Engine, Entrant};
pub use pipeline::Pipeline;
pub use scheduler::Policy;
