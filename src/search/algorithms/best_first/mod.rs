//! The searches that keep a list of open boards in the order of a heuristic, and the parts that they share.

mod astar;
mod bae;
mod beam;
mod closed;
mod node;
mod sweep;
mod weighted;

pub use astar::AStar;
pub use bae::Bae;
pub use beam::Beam;
pub use weighted::{BestFirst, Priority};
