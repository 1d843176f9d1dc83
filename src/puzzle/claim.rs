use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Answer, Path};

/// What a solver, a program or a dataset says of an instance. It may be wrong.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Claim {
    Unsolvable,
    Path(Path),
    Length(u64),
    /// A length, with a path of another length.
    Miscounted(Box<(u64, Path)>),
    /// A path of tiles or boards with a step that is no move: its length, and the moves before that step.
    Broken(Box<(u64, Path)>),
}

impl Claim {
    /// How files write the length of an unsolvable pair.
    pub const UNSOLVABLE: &str = "unsolvable";
    /// How programs and files of answers say that they have no claim to make.
    pub const GAVE_UP: &str = "gave-up";

    /// Only the empty path has the length 0.
    pub fn of_length(length: u64) -> Self {
        if length == 0 { Self::Path(Path::new()) } else { Self::Length(length) }
    }

    pub fn counted(length: u64, path: Path) -> Self {
        if length == path.len() as u64 {
            Self::Path(path)
        } else {
            Self::Miscounted(Box::new((length, path)))
        }
    }

    #[inline]
    pub fn length(&self) -> Option<u64> {
        match self {
            Self::Unsolvable => None,
            Self::Path(path) => Some(path.len() as u64),
            Self::Length(length) => Some(*length),
            Self::Miscounted(both) | Self::Broken(both) => Some(both.0),
        }
    }

    #[inline]
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Unsolvable | Self::Length(_) => None,
            Self::Path(path) => Some(path),
            Self::Miscounted(both) | Self::Broken(both) => Some(&both.1),
        }
    }
}

impl From<Answer> for Claim {
    #[inline]
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Path(path) => Self::Path(path),
            Answer::Unsolvable => Self::Unsolvable,
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Longer than any shortest path, and short enough for a screen.
        const MOST_SHOWN: usize = 200;
        match (self.length(), self.path()) {
            (None, _) => f.write_str(Self::UNSOLVABLE),
            (Some(length), Some(path)) if path.len() > MOST_SHOWN => {
                write!(f, "{length} {path:.MOST_SHOWN$}...")
            }
            (Some(length), Some(path)) if !path.is_empty() => write!(f, "{length} {path}"),
            (Some(length), _) => write!(f, "{length}"),
        }
    }
}
