//! Verdicts on all the answers to one instance.
//!
//! There is no vote. A legal path refutes every longer or larger answer, whoever found it, and only the
//! table refutes a claim to be shorter.

use strum::{Display, EnumString, IntoStaticStr};

use super::replay::{Misstep, replay};
use super::{Outcome, Verdict};
use crate::puzzle::{Claim, Instance, Path, Promise};

/// One solver's outcome, and the promise that it is held to.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub outcome: &'a Outcome,
    pub promise: Promise,
}

/// What confirms an answer. The strongest is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Witness {
    Table,
    Algorithm,
    Dataset,
    /// Under a promise that takes any legal path, the replay is all that it takes.
    Replay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub verdict: Verdict,
    pub witness: Option<Witness>,
}

/// Who made a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Table,
    Entry(usize),
    Dataset,
}

#[derive(Clone, Copy)]
pub struct Best<'a> {
    pub source: Source,
    pub claim: &'a Claim,
}

/// The claims about an instance that are not wrong on their face.
pub struct Evidence<'a> {
    instance: Instance,
    solvable: bool,
    entries: &'a [Entry<'a>],
    expected: Option<&'a Claim>,
    sound: smallvec::SmallVec<[Best<'a>; 16]>,
    /// The best legal path.
    path: Option<&'a Path>,
}

impl<'a> Evidence<'a> {
    #[inline]
    pub fn new(
        instance: Instance,
        table: Option<&'a Claim>,
        expected: Option<&'a Claim>,
        entries: &'a [Entry<'a>],
    ) -> Self {
        let solvable = instance.is_solvable();
        let mut evidence =
            Self { instance, solvable, entries, expected, sound: smallvec::SmallVec::new(), path: None };
        evidence.hear(Source::Table, table);
        for (index, entry) in entries.iter().enumerate() {
            evidence.hear(Source::Entry(index), entry.outcome.claim());
        }
        evidence.hear(Source::Dataset, expected);
        evidence
    }

    #[inline]
    fn hear(&mut self, source: Source, claim: Option<&'a Claim>) {
        if let Some(claim) = claim.filter(|claim| self.flaw(claim).is_none()) {
            self.sound.push(Best { source, claim });
            self.path = self.path.into_iter().chain(claim.path()).min();
        }
    }

    /// What is wrong with a claim on its face.
    #[inline]
    fn flaw(&self, claim: &Claim) -> Option<Verdict> {
        if self.solvable != claim.length().is_some() {
            return Some(Verdict::WrongSolvability);
        }
        // Nearly always, everyone gives the path that has just been replayed.
        let unplayed = claim.path().filter(|&path| Some(path) != self.path);
        match unplayed.map_or(Ok(()), |path| replay(self.instance, path)) {
            Err(Misstep::OffTheBoard(_)) => Some(Verdict::IllegalMove),
            Err(Misstep::WrongEnd) => Some(Verdict::WrongEnd),
            Ok(()) => matches!(claim, Claim::Miscounted(_)).then_some(Verdict::WrongLength),
        }
    }

    /// Why a claim is known to be wrong under a promise.
    #[inline]
    fn refutation(&self, claim: &Claim, promise: Promise) -> Option<Verdict> {
        if let Some(flaw) = self.flaw(claim) {
            return Some(flaw);
        }
        let (length, best) = (claim.length()?, self.path?);
        match promise {
            Promise::Legal { most_moves } => most_moves
                .is_some_and(|most| (best.len() as u64..length).contains(&most))
                .then_some(Verdict::WrongLength),
            _ if length > best.len() as u64 => Some(Verdict::NotShortest),
            _ if length < best.len() as u64 => self.has_table().then_some(Verdict::WrongLength),
            Promise::Smallest => {
                claim.path().is_some_and(|path| path != best).then_some(Verdict::NotSmallest)
            }
            Promise::Shortest => None,
        }
    }

    fn has_table(&self) -> bool {
        self.sound.first().is_some_and(|first| first.source == Source::Table)
    }

    #[inline]
    pub fn ruling(&self, index: usize) -> Ruling {
        let bare = |verdict| Ruling { verdict, witness: None };
        let Entry { outcome, promise } = self.entries[index];
        let claim = match outcome {
            Outcome::Answer(claim) => claim,
            Outcome::Fault(fault) => return bare(fault.verdict),
            Outcome::Limit(_) | Outcome::Unsupported => return bare(Verdict::Unchecked),
        };
        if let Some(verdict) = self.refutation(claim, promise) {
            return bare(verdict);
        }
        if self.expected.is_some_and(|expected| self.refutation(expected, Promise::Smallest).is_some()) {
            return bare(Verdict::DatasetWrong);
        }
        let any_legal_path = matches!(promise, Promise::Legal { .. }) && self.solvable;
        if !any_legal_path
            && !self.has_table()
            && self.sound.iter().any(|other| other.claim.length() < claim.length())
        {
            return bare(Verdict::Disputed);
        }
        // An answer that got this far has the best path, if its promise asks for that, so lengths decide.
        let agrees = |other: &&Best| {
            let same_path =
                promise != Promise::Smallest || other.claim.path().is_none_or(|path| Some(path) == self.path);
            other.source != Source::Entry(index) && other.claim.length() == claim.length() && same_path
        };
        let witness = self.sound.iter().find(agrees).map(|other| match other.source {
            Source::Table => Witness::Table,
            Source::Entry(_) => Witness::Algorithm,
            Source::Dataset => Witness::Dataset,
        });
        let witness = witness.or(any_legal_path.then_some(Witness::Replay));
        Ruling { verdict: if witness.is_some() { Verdict::Ok } else { Verdict::Unchecked }, witness }
    }

    /// The best answer that is proved: by its path, or by parity.
    pub fn best(&self) -> Option<Best<'a>> {
        self.sound
            .iter()
            .copied()
            .find(|other| !self.solvable || (self.path.is_some() && other.claim.path() == self.path))
    }

    /// The shortest of the claims.
    pub fn shortest(&self) -> Option<Best<'a>> {
        self.sound.iter().copied().min_by_key(|other| other.claim.length())
    }
}

/// Of two outcomes that one solver gave for one instance, the one to judge it by.
pub fn worse(instance: Instance, promise: Promise, first: Outcome, second: Outcome) -> Outcome {
    let entries = [&first, &second].map(|outcome| Entry { outcome, promise });
    let evidence = Evidence::new(instance, None, None, &entries);
    let second_is_wrong =
        evidence.ruling(1).verdict.blames_solver() && !evidence.ruling(0).verdict.blames_solver();
    drop(evidence);
    if second_is_wrong { second } else { first }
}
