//! What the registry says of an algorithm or a heuristic, apart from what it does.

use crate::puzzle::Size;

/// A set of sizes.
pub type Sizes = fn(Size) -> bool;

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    /// The line that `list` shows.
    pub description: String,
    /// The sizes that it works on.
    pub sizes: Sizes,
    pub pace: Pace,
}

/// How long a search takes, which decides how much of a size `verify` checks it on. A heuristic has the pace of
/// the searches that it guides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pace {
    /// It only looks its answers up.
    Instant,
    Quick,
    Slow,
}

impl Entry {
    /// A quick one for all sizes.
    pub fn new(name: &str, description: &str) -> Self {
        Self {
            name: name.to_owned(),
            description: description.to_owned(),
            sizes: |_| true,
            pace: Pace::Quick,
        }
    }

    pub fn only(self, sizes: Sizes) -> Self {
        Self { sizes, ..self }
    }

    pub fn slow(self) -> Self {
        Self { pace: Pace::Slow, ..self }
    }
}
