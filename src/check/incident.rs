//! What an entrant does that belongs to no row, such as leaving a process running.

use serde::{Deserialize, Serialize};

use super::{Outcome, Printed, Verdict};
use crate::dataset::Label;
use crate::puzzle::Instance;

/// An entrant is told of each kind once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IncidentKind {
    /// A crash on an instance that was made up for its set-up or warm-up.
    FailedInPractice,
    /// A limit on such an instance.
    StoppedInPractice,
    /// An exit between two instances, or a limit there.
    EndedEarly,
    StoppedAfterAnswer,
    StrayLine,
    LeftChild,
    NeverExits,
    /// A bad status after the last answer, which is how `while True: input()` ends.
    BadExit,
    IgnoredCounter,
    NotAsked,
}

impl IncidentKind {
    /// Nothing for those that are only mentioned.
    pub fn verdict(self) -> Option<Verdict> {
        match self {
            Self::FailedInPractice | Self::EndedEarly => Some(Verdict::NoAnswer),
            Self::StrayLine => Some(Verdict::ExtraOutput),
            Self::LeftChild | Self::NeverExits => Some(Verdict::StrayProcess),
            Self::StoppedInPractice
            | Self::StoppedAfterAnswer
            | Self::BadExit
            | Self::IgnoredCounter
            | Self::NotAsked => None,
        }
    }

    pub fn is_limit(self) -> bool {
        matches!(self, Self::StoppedInPractice | Self::StoppedAfterAnswer)
    }

    pub fn fails(self) -> bool {
        self.verdict().is_some()
    }
}

/// What a run's folder keeps of an incident.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IncidentNote {
    pub kind: IncidentKind,
    /// It reads on from the entrant's name.
    pub detail: Label,
}

#[derive(Clone, Debug)]
pub struct Incident {
    pub note: IncidentNote,
    /// The latest that the entrant had been given.
    pub instance: Instance,
    pub printed: Option<Printed>,
}

impl Incident {
    pub const LEFT_CHILD: &str = "left a child process running, which was killed";

    pub fn new(kind: IncidentKind, instance: Instance, detail: &str) -> Self {
        Self { note: IncidentNote { kind, detail: Label::new(detail) }, instance, printed: None }
    }

    /// For a made-up instance that got no answer.
    pub fn in_practice(instance: Instance, outcome: &Outcome) -> Self {
        let (kind, verb) = match outcome {
            Outcome::Fault(_) => (IncidentKind::FailedInPractice, "failed"),
            _ => (IncidentKind::StoppedInPractice, "was stopped"),
        };
        Self::new(kind, instance, &format!("{verb} in its warm-up, on {instance}: {outcome}"))
    }

    pub fn showing(self, printed: Printed) -> Self {
        Self { printed: Some(printed), ..self }
    }
}
