//! The puzzle itself: sizes, boards, moves, paths and instances. No I/O.

mod board;
mod claim;
mod goal;
mod instance;
mod moves;
pub mod notation;
mod path;
mod path_notation;
mod promise;
mod rank;
mod size;

pub use board::{Board, BoardError};
pub use claim::Claim;
pub use goal::{Goal, NamedGoal};
pub use instance::{Answer, Instance};
pub use moves::Move;
pub use path::{NotAMove, Path};
pub use path_notation::{Notation, TRIAL_PATHS, spells_moves};
pub use promise::{NotAPromise, Promise};
pub use rank::{factorial, prefix_rank};
pub use size::{MAX_CELLS, SMALL_CELLS, Size, SizeError, TOO_LARGE};

/// Stores a type as the text that it shows and parses.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&self.to_string())
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
use serde_as_text;

#[cfg(test)]
mod tests;
