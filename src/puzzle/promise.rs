use std::fmt;
use std::str::FromStr;

/// What a solver says of its paths, and is held to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Promise {
    /// The shortest path that comes first in the order `d < l < r < u`.
    #[default]
    Smallest,
    /// Any shortest path.
    Shortest,
    /// A path of at most this many times the optimal length.
    Factor(f64),
    /// Any path that reaches the goal. The solver may also give up.
    Legal,
}

impl Promise {
    pub(crate) fn is_optimal(self) -> bool {
        matches!(self, Self::Smallest | Self::Shortest)
    }

    /// Whether a length keeps the promise, where the best path has the length `best`.
    #[inline]
    pub(crate) fn allows(self, length: u64, best: u64) -> bool {
        match self {
            Self::Smallest | Self::Shortest => length <= best,
            // 1.15 times 20 is a hair under 23 in binary.
            Self::Factor(factor) => length as f64 <= factor * best as f64 + 1e-6,
            Self::Legal => true,
        }
    }
}

/// Text that names no promise.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no promise: give smallest, shortest, legal, or a factor from 1 up, such as 1.5")]
pub struct NotAPromise(String);

impl FromStr for Promise {
    type Err = NotAPromise;

    fn from_str(text: &str) -> Result<Self, NotAPromise> {
        match (text, text.parse::<f64>()) {
            ("smallest", _) => Ok(Self::Smallest),
            ("shortest", _) | (_, Ok(1.0)) => Ok(Self::Shortest),
            ("legal", _) => Ok(Self::Legal),
            (_, Ok(factor @ 1.0..=f64::MAX)) => Ok(Self::Factor(factor)),
            _ => Err(NotAPromise(text.to_owned())),
        }
    }
}

impl fmt::Display for Promise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Smallest => f.write_str("smallest"),
            Self::Shortest => f.write_str("shortest"),
            Self::Factor(factor) => factor.fmt(f),
            Self::Legal => f.write_str("legal"),
        }
    }
}

super::serde_as_text!(Promise);
