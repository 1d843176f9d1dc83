//! A run's folder on disk.

mod conditions;
mod folder;
mod manifest;
mod merge;
mod rows;

pub use conditions::Conditions;
pub use folder::Folder;
pub use manifest::{FORMAT, Machine, Manifest, Profile, Shard};
pub use merge::merge;
pub use rows::{Row, RowWriter, Rows};
