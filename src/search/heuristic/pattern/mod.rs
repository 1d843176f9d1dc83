//! Additive pattern databases that know where the blank is: Robert Clausecker's zero-aware tables.
//!
//! The tiles are split into groups. A group's table holds, for every placing of its tiles and region of the blank,
//! the fewest moves of those tiles that bring them home. No move belongs to two groups, so the values add up, and
//! a move changes the sum by exactly one.
//!
//! | File | Its job |
//! |---|---|
//! | `cells` | Sets of cells, and the symmetries of a board |
//! | `layout` | The index of a group's state in its table |
//! | `table` | A table of one bit for each state |
//! | `build`, `cache`, `store` | Filling a table, keeping it on disk, and getting each one once |
//! | `partition` | Following a board through one partition's tables, a move at a time |
//! | `databases` | The heuristic: the largest of several partitions' sums |
//! | `drawings`, `builtin` | The partitions of `pdb` and `pdb-large` |

mod build;
mod builtin;
mod cache;
mod cells;
mod databases;
mod drawings;
mod layout;
mod partition;
mod store;
mod table;

pub use builtin::{MissingTables, TwoPartitions, has_large_tables};
pub use cache::{CACHE_VARIABLE, Cache};
pub use cells::{Adjacency, Cells, Mirror, members};
pub use databases::PatternDatabases;
pub use store::TableStore;
