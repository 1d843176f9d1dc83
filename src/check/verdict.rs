//! What a solver did with an instance, and what the checker made of it.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

use super::Printed;
use crate::dataset::{Reported, Said, printable};
use crate::puzzle::Claim;
use crate::search::{Counters, Limit};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub outcome: Outcome,
    pub counters: Counters,
    /// Nothing if it was not asked, or if its start-up could not be kept out of the time.
    pub time_ns: Option<u64>,
    /// By an outside program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub printed: Option<Box<Printed>>,
}

impl Attempt {
    /// An outcome that comes with no work.
    pub fn unasked(outcome: Outcome) -> Self {
        Self { outcome, counters: Counters::ZERO, time_ns: None, printed: None }
    }
}

impl From<Reported> for Attempt {
    #[inline]
    fn from(Reported { answer, time_ns, counters }: Reported) -> Self {
        let outcome = match answer {
            Said::Claim(claim) => Outcome::Answer(claim),
            Said::GaveUp => Outcome::Limit(Limit::GaveUp),
            Said::Nothing(reason) => Outcome::fault(Verdict::NoAnswer, printable(&reason)),
        };
        Self { outcome, counters, time_ns, printed: None }
    }
}

/// What came of asking one solver about one instance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Answer(Claim),
    Limit(Limit),
    Unsupported,
    Fault(Box<Fault>),
}

/// Something that is wrong whatever the instance, such as a crash.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    GaveUp,
    Unsupported,
    Crashed,
}

/// docs/runs.md defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    Ok(Witness),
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
    OverBound,
    DatasetWrong,
    Disputed,
}

/// What confirms an answer. The strongest comes first, and is the one that is named.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Witness {
    Table,
    Algorithm,
    Dataset,
    /// Under a promise of any legal path, the replay is all that it takes.
    #[default]
    Replay,
}

impl Verdict {
    pub fn witness(self) -> Option<Witness> {
        if let Self::Ok(witness) = self { Some(witness) } else { None }
    }

    pub fn fails(self) -> bool {
        !matches!(self, Self::Ok(_) | Self::Unchecked)
    }

    /// What two verdicts on one answer come to, each reached on a part of the evidence.
    pub fn and(self, other: Self) -> Self {
        let weight = |verdict: &Self| {
            (verdict.blames_solver(), verdict.fails(), verdict.witness().map(std::cmp::Reverse))
        };
        std::cmp::max_by_key(other, self, weight)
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

    /// Whether the solver was cut off or broke down: it neither answered nor declined to.
    #[inline]
    pub fn is_cut_off(&self) -> bool {
        matches!(self.status(), Status::Limit | Status::Crashed)
    }

    #[inline]
    pub fn status(&self) -> Status {
        match self {
            Self::Answer(Claim::Unsolvable) => Status::Unsolvable,
            Self::Answer(_) => Status::Solved,
            Self::Limit(Limit::GaveUp) => Status::GaveUp,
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
            Self::Limit(Limit::GaveUp) => f.write_str("gave up"),
            Self::Limit(limit) => write!(f, "no answer within the {limit}"),
            Self::Unsupported => f.write_str("unsupported"),
            Self::Fault(fault) => f.write_str(&fault.detail),
        }
    }
}
