//! What makes the searches fast: moves from a table, lists without branches, and hash tables that fetch ahead.
//! Nothing here knows a heuristic.

pub mod board_map;
pub mod buckets;
pub mod memory;
pub mod move_list;
pub mod queue;
pub mod ranks;
pub mod step;
pub mod team;
pub mod visited;
pub mod word;
