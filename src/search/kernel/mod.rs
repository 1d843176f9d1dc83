//! What makes the searches fast: moves from a table, lists without branches, and hash tables that fetch ahead.

pub mod board_map;
pub mod buckets;
pub mod closed;
pub mod level;
pub mod memory;
pub mod move_list;
pub mod node;
pub mod pruning;
pub mod queue;
pub mod ranks;
pub mod sieve;
pub mod step;
pub mod sweep;
pub mod team;
pub mod tree;
mod trie;
pub mod visited;
pub mod word;
