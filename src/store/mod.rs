//! A run's folder on disk.

mod folder;
mod join;
mod machine;
mod manifest;
mod merge;
mod row;
mod row_writer;
mod rows;
mod shard;
mod shards;

pub use folder::Folder;
pub use machine::{Conditions, Machine};
pub use manifest::{FORMAT, Manifest, Profile};
pub use merge::merge;
pub use row::Row;
pub use row_writer::RowWriter;
pub use rows::Rows;
pub use shard::Shard;
