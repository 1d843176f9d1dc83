//! Estimates of the distance to the goal. Nothing here knows an algorithm.

mod conflicts;
mod euclid;
mod gaschnig;
pub mod pattern;
mod slide;
mod tile_costs;
mod traits;
mod walking;

pub use conflicts::LinearConflicts;
pub use euclid::Euclid;
pub use gaschnig::Gaschnig;
pub use slide::Slide;
pub use tile_costs::{Manhattan, Misplaced, Zero};
pub use traits::{Heuristic, Incremental};
pub use walking::WalkingDistance;
