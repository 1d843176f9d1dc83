//! The pipeline from instances to verdicts, and the three jobs that use it: measuring, verifying and judging.

mod chunk;
mod conditions;
mod entrant;
mod folder;
pub mod judge;
mod manifest;
mod measure;
mod panics;
mod pipeline;
mod rows;
mod scheduler;
mod timer;
pub mod verify;
mod worker;

pub use conditions::Conditions;
pub use entrant::Contender;
pub use folder::{Folder, write_atomically};
pub use manifest::{Manifest, Shard};
pub use measure::{Failed, Plan, measure};
pub use rows::{Row, RowWriter, Rows};
