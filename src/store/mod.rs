//! A run's folder on disk.

mod conditions;
mod folder;
mod manifest;
mod merge;
mod rows;

pub use conditions::Conditions;
pub use folder::{Folder, write_atomically};
pub use manifest::{Entered, FORMAT, Machine, Manifest, Shard};
pub use merge::merge;
pub use rows::{Row, RowWriter, Rows};
