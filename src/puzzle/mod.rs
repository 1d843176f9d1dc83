//! The puzzle itself: sizes, boards, moves, paths and instances. No I/O.

mod board;
mod claim;
mod goal;
mod instance;
mod moves;
pub mod notation;
mod path;
mod promise;
mod rank;
mod size;
mod tiles;

pub use board::{Board, BoardError};
pub use claim::Claim;
pub use goal::{Goal, NamedGoal};
pub use instance::{Answer, Instance};
pub use moves::Move;
pub use path::{NotAMove, Path};
pub use promise::Promise;
pub use rank::{RankTable, factorial};
pub use size::{MAX_CELLS, Size, SizeError};
pub use tiles::Tiles;

#[cfg(test)]
mod tests;
