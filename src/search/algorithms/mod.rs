//! The searches, one a file. Each begins with the argument for why its path keeps its promise.

pub mod astar;
pub mod bfs;
pub mod bidirectional;
pub mod idastar;
pub mod table;
