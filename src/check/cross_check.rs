//! Verdicts on all the answers to one instance.
//!
//! There is no vote. A legal path refutes every longer or larger answer, whoever found it. That no path is shorter
//! cannot be replayed, so it takes a witness: the table, a built-in search for shortest paths, or the dataset.
//! What is under test is no witness.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::failure::Counterclaim;
use super::{Attempt, Failure, Outcome, Verdict, Witness, flaw};
use crate::dataset::{Format, Record};
use crate::puzzle::{Claim, Path, Promise};
use crate::search::Limit;

/// Anyone who makes claims about instances.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: Cow<'static, str>,
    pub promise: Promise,
    /// The longest path that its judge accepts.
    pub most_moves: Option<u64>,
    /// What it counts as when it confirms another's answer. Nothing if it is under test.
    pub witness: Option<Witness>,
}

impl Source {
    pub const TABLE: &Self = &Self::fixed("the table", Promise::Smallest, Witness::Table);
    /// The built-in search that is asked where nothing else can check an answer.
    pub const REFERENCE: &Self = &Self::fixed("the reference", Promise::Smallest, Witness::Algorithm);
    pub const DATASET: &Self = &Self::fixed("the dataset", Promise::Shortest, Witness::Dataset);

    const fn fixed(name: &'static str, promise: Promise, witness: Witness) -> Self {
        Self { name: Cow::Borrowed(name), promise, most_moves: None, witness: Some(witness) }
    }

    pub fn under_test(name: &str, promise: Promise) -> Self {
        Self { name: name.to_owned().into(), promise, most_moves: None, witness: None }
    }

    /// A program, held to its format's rules.
    pub fn speaking(name: &str, format: &Format) -> Self {
        Self { most_moves: format.most_moves, ..Self::under_test(name, format.promise) }
    }

    /// Whether it is a built-in search for shortest paths, or their table.
    fn is_optimal_search(&self) -> bool {
        self.promise.is_optimal() && matches!(self.witness, Some(Witness::Table | Witness::Algorithm))
    }

    /// Nobody confirms their own answer, and the algorithm `table` is the table.
    fn is_independent_of(&self, other: &Self) -> bool {
        self.witness != other.witness || (self.witness == Some(Witness::Algorithm) && self.name != other.name)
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

    #[inline]
    fn flaw(&self, claim: &Claim) -> Option<Verdict> {
        match claim {
            // Nearly always, everyone gives the path that has just been replayed.
            Claim::Path(path) if Some(path) == self.path => None,
            _ => flaw(self.record.instance, claim),
        }
    }

    /// Whether a source is wrong to claim less than the best path. Between witnesses, only the table settles that.
    fn is_outranked(&self, source: &Source) -> bool {
        let mut searches =
            self.sound.iter().map(|other| other.source).filter(|other| other.is_optimal_search());
        searches.any(|search| source.witness.is_none() || search.witness == Some(Witness::Table))
    }

    /// How the best path shows that a sound statement breaks its source's promise.
    #[inline]
    fn breach(&self, Statement { source, claim }: Statement) -> Option<Verdict> {
        let (length, best) = (claim.length()?, self.path?);
        let is_too_short = length < best.len() as u64 && self.is_outranked(source);
        if is_too_short || source.most_moves.is_some_and(|most| length > most) {
            Some(Verdict::WrongLength)
        } else if !source.promise.allows(length, best.len() as u64) {
            Some(if source.promise.is_optimal() { Verdict::NotShortest } else { Verdict::OverBound })
        } else if !source.promise.is_optimal() && !self.has_right_parity(length) {
            Some(Verdict::WrongLength)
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

    /// The witnesses' statements that vouch for the optimal length, or that there is none.
    #[inline]
    fn vouching(&self) -> impl Iterator<Item = Statement<'a>> {
        let vouches = |statement: &Statement| {
            let Source { witness, promise, .. } = statement.source;
            witness.is_some() && (promise.is_optimal() || !self.solvable) && self.breach(*statement).is_none()
        };
        self.sound.iter().copied().filter(vouches)
    }

    /// The optimal length, if someone vouches for it and nobody disputes it.
    #[inline]
    pub fn optimal(&self) -> Option<u64> {
        let mut lengths = self.vouching().map(|statement| statement.claim.length());
        let first = lengths.next()?;
        first.filter(|&first| self.has_right_parity(first) && lengths.all(|length| length == Some(first)))
    }

    /// All the paths between two boards are even, or all are odd.
    #[inline]
    fn has_right_parity(&self, length: u64) -> bool {
        self.path.is_none_or(|path| path.len() as u64 % 2 == length % 2)
    }

    /// Someone who vouches for a length that no path has, or one so short that the statement would break its promise.
    #[inline]
    fn objection(&self, Statement { source, claim }: Statement) -> Option<Statement<'a>> {
        let length = claim.length()?;
        let objects = |best| !source.promise.allows(length, best) || !self.has_right_parity(best);
        self.vouching().find(|other| other.claim.length().is_some_and(objects))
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
        let witness = self.vouching().find(confirms).and_then(|other| other.source.witness);
        witness.or(is_replayed.then_some(Witness::Replay)).map_or(Verdict::Unchecked, Verdict::Ok)
    }

    /// Whether the reference solver might settle an answer that is neither confirmed nor refuted.
    pub fn is_open(&self, source: &Source, outcome: &Outcome) -> bool {
        !self.sound.iter().any(|other| other.source.is_optimal_search())
            && outcome.claim().is_some()
            && matches!(
                self.verdict(source, outcome),
                Verdict::Unchecked | Verdict::Disputed | Verdict::DatasetWrong
            )
    }

    /// The failure of a solver that has to answer, for which a limit is no excuse.
    #[inline]
    pub fn strict_failure(&self, source: &Source, attempt: &Attempt) -> Option<Failure> {
        let fails = self.verdict(source, &attempt.outcome).fails() || attempt.outcome.is_cut_off();
        fails.then(|| self.failure(source, attempt))
    }

    pub fn failure(&self, source: &Source, attempt: &Attempt) -> Failure {
        let verdict = self.verdict(source, &attempt.outcome);
        if let Some(expected) = self.expected().filter(|_| verdict == Verdict::DatasetWrong) {
            let claim = Outcome::Answer(expected.claim.clone());
            return Failure {
                dataset_flaw: self.refutation(expected),
                ..self.explained(Source::DATASET, claim, verdict)
            };
        }
        Failure {
            printed: attempt.printed.clone(),
            ..self.explained(source, attempt.outcome.clone(), verdict)
        }
    }

    fn explained(&self, source: &Source, outcome: Outcome, verdict: Verdict) -> Failure {
        // The best answer that is proved: by its path, or by parity.
        let is_best =
            |other: &&Statement| !self.solvable || (self.path.is_some() && other.claim.path() == self.path);
        let against = match outcome.claim() {
            Some(claim) if verdict == Verdict::Disputed => self.objection(Statement { source, claim }),
            _ => self.sound.iter().find(is_best).copied(),
        };
        Failure {
            record: self.record.clone(),
            source: source.clone(),
            against: against.map(|other| Counterclaim {
                name: other.source.name.to_string(),
                claim: other.claim.clone(),
            }),
            outcome,
            verdict,
            dataset_flaw: None,
            printed: None,
        }
    }
}
