use std::fmt;

use strum::{Display, EnumString, IntoStaticStr};

use crate::puzzle::Claim;
use crate::search::Limit;

/// What came of asking one solver about one instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Answer(Claim),
    Limit(Limit),
    Unsupported,
    Fault(Box<Fault>),
}

/// Something that is wrong whatever the instance, such as a crash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub verdict: Verdict,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    Solved,
    Unsolvable,
    Limit,
    Unsupported,
    Crashed,
}

/// docs/runs.md defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    Ok,
    Unchecked,
    IllegalMove,
    WrongEnd,
    WrongLength,
    WrongSolvability,
    NoAnswer,
    ExtraOutput,
    StrayProcess,
    NotShortest,
    NotSmallest,
    DatasetWrong,
    Disputed,
}

impl Verdict {
    pub fn fails(self) -> bool {
        !matches!(self, Self::Ok | Self::Unchecked)
    }

    /// Whether the answer itself is known to be wrong.
    pub fn blames_solver(self) -> bool {
        self.fails() && !matches!(self, Self::DatasetWrong | Self::Disputed)
    }
}

impl Status {
    pub fn is_answer(self) -> bool {
        matches!(self, Self::Solved | Self::Unsolvable)
    }
}

impl Outcome {
    pub fn fault(verdict: Verdict, detail: impl Into<String>) -> Self {
        Self::Fault(Box::new(Fault { verdict, detail: detail.into() }))
    }

    #[inline]
    pub fn claim(&self) -> Option<&Claim> {
        if let Self::Answer(claim) = self { Some(claim) } else { None }
    }

    /// Whether this fails a solver that has to answer, for which a limit is no excuse.
    #[inline]
    pub fn fails_strictly(&self, verdict: Verdict) -> bool {
        verdict.fails() || self.claim().is_none()
    }

    #[inline]
    pub fn status(&self) -> Status {
        match self {
            Self::Answer(Claim::Unsolvable) => Status::Unsolvable,
            Self::Answer(_) => Status::Solved,
            Self::Limit(_) => Status::Limit,
            Self::Unsupported => Status::Unsupported,
            Self::Fault(_) => Status::Crashed,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Answer(claim) => claim.fmt(f),
            Self::Limit(limit) => write!(f, "no answer within the {limit}"),
            Self::Unsupported => f.write_str("unsupported"),
            Self::Fault(fault) => f.write_str(&fault.detail),
        }
    }
}
