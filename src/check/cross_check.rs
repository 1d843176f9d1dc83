//! Verdicts on all the answers to one instance.
//!
//! There is no vote. A legal path refutes every longer or larger answer, whoever found it. Only the table
//! refutes a claim to be shorter, and only a source that promises a shortest path can confirm one.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::replay::{Misstep, replay};
use super::{Failure, Outcome, Verdict, Witness};
use crate::dataset::Record;
use crate::puzzle::{Claim, Path, Promise};
use crate::search::Limit;

/// Anyone who makes claims about instances.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: Cow<'static, str>,
    pub promise: Promise,
    /// The longest path that its judge accepts.
    pub most_moves: Option<u64>,
    /// What it counts as when it confirms another's answer.
    pub witness: Witness,
}

impl Source {
    pub const TABLE: &Self = &Self::exact("the table", Witness::Table);
    pub const REFERENCE: &Self = &Self::exact("the reference", Witness::Table);
    pub const DATASET: &Self = &Self::exact("the dataset", Witness::Dataset);

    const fn exact(name: &'static str, witness: Witness) -> Self {
        Self { name: Cow::Borrowed(name), promise: Promise::Smallest, most_moves: None, witness }
    }

    pub fn solver(name: &str, promise: Promise) -> Self {
        Self { name: name.to_owned().into(), promise, most_moves: None, witness: Witness::Algorithm }
    }

    /// Nobody confirms their own answer, and the algorithm `table` is the table.
    fn is_independent_of(&self, other: &Self) -> bool {
        self.witness != other.witness || (self.witness == Witness::Algorithm && self.name != other.name)
    }
}

#[derive(Clone, Copy)]
pub struct Statement<'a> {
    pub source: &'a Source,
    pub claim: &'a Claim,
}

/// All that is said of an instance.
pub struct Evidence<'a> {
    pub record: &'a Record,
    solvable: bool,
    /// The statements that are not wrong on their face, the strongest source first.
    sound: SmallVec<[Statement<'a>; 16]>,
    /// The best legal path.
    path: Option<&'a Path>,
}

impl<'a> Evidence<'a> {
    /// The exact answer, if there is one, must be the first of `statements`. The dataset's is added.
    #[inline]
    pub fn new(record: &'a Record, statements: impl Iterator<Item = Statement<'a>>) -> Self {
        let solvable = record.instance.is_solvable();
        let mut evidence = Self { record, solvable, sound: SmallVec::new(), path: None };
        statements.chain(evidence.expected()).for_each(|statement| {
            if evidence.flaw(statement.claim).is_none() {
                evidence.sound.push(statement);
                evidence.path = evidence.path.into_iter().chain(statement.claim.path()).min();
            }
        });
        evidence
    }

    fn expected(&self) -> Option<Statement<'a>> {
        self.record.expected.as_ref().map(|claim| Statement { source: Source::DATASET, claim })
    }

    /// What is wrong with a claim on its face.
    #[inline]
    fn flaw(&self, claim: &Claim) -> Option<Verdict> {
        if self.solvable != claim.length().is_some() {
            return Some(Verdict::WrongSolvability);
        }
        // Nearly always, everyone gives the path that has just been replayed.
        let unplayed = claim.path().filter(|&path| Some(path) != self.path);
        match unplayed.map_or(Ok(()), |path| replay(self.record.instance, path)) {
            Err(Misstep::OffTheBoard(_)) => Some(Verdict::IllegalMove),
            Err(Misstep::WrongEnd) => Some(Verdict::WrongEnd),
            Ok(()) => matches!(claim, Claim::Miscounted(_)).then_some(Verdict::WrongLength),
        }
    }

    /// How the best path shows that a sound statement breaks its source's promise.
    #[inline]
    fn breach(&self, Statement { source, claim }: Statement) -> Option<Verdict> {
        let (length, best) = (claim.length()?, self.path?);
        let is_exact = self.sound[0].source.witness == Witness::Table;
        if source.most_moves.is_some_and(|most| length > most) || (is_exact && length < best.len() as u64) {
            Some(Verdict::WrongLength)
        } else if !source.promise.allows(length, best.len() as u64) {
            Some(if source.promise.is_optimal() { Verdict::NotShortest } else { Verdict::OverBound })
        } else {
            let is_larger =
                source.promise == Promise::Smallest && claim.path().is_some_and(|path| path != best);
            is_larger.then_some(Verdict::NotSmallest)
        }
    }

    #[inline]
    fn refutation(&self, statement: Statement) -> Option<Verdict> {
        self.flaw(statement.claim).or_else(|| self.breach(statement))
    }

    /// The statements that vouch for the optimal length, or that there is none.
    #[inline]
    fn vouching(&self) -> impl Iterator<Item = Statement<'a>> {
        let vouches = |statement: &Statement| statement.source.promise.is_optimal() || !self.solvable;
        self.sound
            .iter()
            .copied()
            .filter(move |statement| vouches(statement) && self.breach(*statement).is_none())
    }

    /// The optimal length, if someone vouches for it and nobody disputes it.
    #[inline]
    pub fn optimal(&self) -> Option<u64> {
        let mut lengths = self.vouching().map(|statement| statement.claim.length());
        let first = lengths.next()?;
        first.filter(|_| lengths.all(|length| length == first))
    }

    /// Someone who vouches for a length so short that the statement would break its promise.
    #[inline]
    fn objection(&self, Statement { source, claim }: Statement) -> Option<Statement<'a>> {
        let length = claim.length()?;
        self.vouching()
            .find(|other| other.claim.length().is_some_and(|best| !source.promise.allows(length, best)))
    }

    #[inline]
    pub fn verdict(&self, source: &Source, outcome: &Outcome) -> Verdict {
        let statement = match outcome {
            Outcome::Answer(claim) => Statement { source, claim },
            Outcome::Fault(fault) => return fault.verdict,
            Outcome::Limit(Limit::GaveUp) if source.promise != Promise::Legal => return Verdict::NoAnswer,
            Outcome::Limit(_) | Outcome::Unsupported => return Verdict::Unchecked,
        };
        if let Some(verdict) = self.refutation(statement) {
            return verdict;
        }
        if self.expected().is_some_and(|expected| self.refutation(expected).is_some()) {
            return Verdict::DatasetWrong;
        }
        if self.objection(statement).is_some() {
            return Verdict::Disputed;
        }
        // Nobody objects, so any optimal length shows that a factor is kept.
        let is_factor = matches!(source.promise, Promise::Factor(_));
        let confirms = |other: &Statement| {
            other.source.is_independent_of(source)
                && (is_factor || other.claim.length() == statement.claim.length())
        };
        let is_replayed = source.promise == Promise::Legal && statement.claim.path().is_some();
        let witness = self.vouching().find(confirms).map(|other| other.source.witness);
        witness.or(is_replayed.then_some(Witness::Replay)).map_or(Verdict::Unchecked, Verdict::Ok)
    }

    /// The failure of a solver that has to answer, for which a limit is no excuse.
    #[inline]
    pub fn strict_failure(&self, source: &Source, outcome: &Outcome) -> Option<Failure> {
        (self.verdict(source, outcome).fails() || outcome.is_cut_off()).then(|| self.failure(source, outcome))
    }

    pub fn failure(&self, source: &Source, outcome: &Outcome) -> Failure {
        let verdict = self.verdict(source, outcome);
        // The best answer that is proved: by its path, or by parity.
        let is_best =
            |other: &&Statement| !self.solvable || (self.path.is_some() && other.claim.path() == self.path);
        let against = match verdict {
            Verdict::DatasetWrong => self.expected(),
            Verdict::Disputed => {
                outcome.claim().and_then(|claim| self.objection(Statement { source, claim }))
            }
            _ => self.sound.iter().find(is_best).copied(),
        };
        Failure {
            record: self.record.clone(),
            source: source.clone(),
            outcome: outcome.clone(),
            verdict,
            against: against.map(|other| (other.source.name.to_string(), other.claim.clone())),
        }
    }
}
