//! The searches. Each file begins with the argument for why its path keeps its promise, and has an example.

pub mod best_first;
pub mod bfs;
pub mod bidirectional;
pub mod dfs;
pub mod idastar;
pub mod table;
