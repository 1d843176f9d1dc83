//! A failed check, explained.

use std::fmt;

use super::replay::{Misstep, replay};
use super::{Outcome, Printed, Source, Status, Verdict};
use crate::dataset::Record;
use crate::puzzle::{Claim, Move, Path};
use crate::search::Limit;

#[derive(Clone, Debug)]
pub struct Failure {
    pub record: Record,
    pub source: Source,
    pub outcome: Outcome,
    pub verdict: Verdict,
    pub against: Option<Counterclaim>,
    /// If the dataset is wrong, it is the source, and this is what its answer would get as an entrant's.
    pub dataset_flaw: Option<Verdict>,
    pub printed: Option<Box<Printed>>,
}

/// The answer that a failure is held against, and whose that is.
#[derive(Clone, Debug)]
pub struct Counterclaim {
    pub name: String,
    pub claim: Claim,
}

impl Failure {
    /// What happened, in a word or two.
    pub fn headline(&self) -> String {
        match self.outcome {
            Outcome::Limit(limit) if !self.verdict.fails() => limit.to_string(),
            _ => self.verdict.to_string(),
        }
    }

    pub fn is_timeout(&self) -> bool {
        self.outcome == Outcome::Limit(Limit::Time)
    }

    fn flaw(&self) -> Verdict {
        self.dataset_flaw.unwrap_or(self.verdict)
    }

    /// For a path that would be right if it were read in another way.
    fn remedy(&self) -> Option<&'static str> {
        let path = self
            .outcome
            .claim()?
            .path()
            .filter(|_| matches!(self.flaw(), Verdict::IllegalMove | Verdict::WrongEnd))?;
        let opposite: Path = path.moves().map(Move::opposite).collect();
        let readings = [
            (opposite.reversed(), "\n  It leads from the goal to the start: it must go the other way."),
            (path.reversed(), "\n  Read backwards it reaches the goal: print the first move first."),
            (
                opposite,
                "\n  With each letter reversed it reaches the goal: letters name the move of the blank, not of the tile.",
            ),
        ];
        readings
            .into_iter()
            .rev()
            .find(|(path, _)| replay(self.record.instance, path).is_ok())
            .map(|(_, remedy)| remedy)
    }

    fn blame(&self) -> String {
        let (solver, other) = (&self.source.name, self.against.as_ref().map_or("", |other| &other.name));
        let wrong_path = self.outcome.claim().and_then(Claim::path);
        let reason = match self.flaw() {
            Verdict::DatasetWrong => "another answer refutes it".to_owned(),
            Verdict::Disputed => {
                return format!(
                    "nobody is proved wrong: {other} claims a shorter length without a path, and this size has no table"
                );
            }
            Verdict::IllegalMove => match wrong_path.map(|path| replay(self.record.instance, path)) {
                Some(Err(Misstep::OffTheBoard(number))) => {
                    format!("move {number} takes the blank off the board")
                }
                Some(_) => format!(
                    "step {} is no move of a tile into the blank",
                    wrong_path.map_or(0, Path::len) + 1
                ),
                None => "its path has a letter that is no move".to_owned(),
            },
            Verdict::WrongEnd => "its path does not end at the goal".to_owned(),
            Verdict::WrongLength => match self.outcome.claim() {
                Some(Claim::Miscounted(both)) => {
                    format!("its path has {} moves, not {}", both.1.len(), both.0)
                }
                Some(Claim::Path(_)) => "its path is longer than the judge allows".to_owned(),
                _ => "no path is that short".to_owned(),
            },
            Verdict::WrongSolvability if self.record.instance.is_solvable() => {
                "the pair is solvable".to_owned()
            }
            Verdict::WrongSolvability => "the boards differ in parity, so no path exists".to_owned(),
            Verdict::NotShortest => format!("{other} has a legal path that is shorter"),
            Verdict::NotSmallest => {
                format!("{other} has a legal path that is as short and comes first (d < l < r < u)")
            }
            Verdict::OverBound => {
                format!("its path is more than {} times as long as that of {other}", self.source.promise)
            }
            Verdict::NoAnswer if self.outcome.status() == Status::GaveUp => {
                "it gave up, which only the promise `legal` allows".to_owned()
            }
            Verdict::ExtraOutput => "it printed more than its answers".to_owned(),
            Verdict::StrayProcess => "it did not end with all its processes".to_owned(),
            Verdict::NoAnswer => "it gave no answer".to_owned(),
            Verdict::Ok(_) | Verdict::Unchecked => return format!("{solver} was stopped before it answered"),
        };
        format!("{solver} is wrong: {reason}{}", self.remedy().unwrap_or_default())
    }
}

/// Where two paths part.
fn difference(names: [&str; 2], paths: [&Path; 2]) -> Option<String> {
    let shared = paths[0].shared_prefix(paths[1]);
    let next = |side: usize| match paths[side].moves().nth(shared) {
        Some(direction) => format!("{} plays {}", names[side], direction.letter()),
        None => format!("{} has stopped", names[side]),
    };
    (paths[0] != paths[1])
        .then(|| format!("first difference at move {}: {}, {}", shared + 1, next(0), next(1)))
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let instance = self.record.instance;
        writeln!(f, "  {instance} ({})", instance.size())?;
        let (starts, goals) = (instance.start().grid(), instance.goal().grid());
        for (row, (start, goal)) in starts.iter().zip(&goals).enumerate() {
            writeln!(
                f,
                "      {start}  {}  {goal}",
                if row == (starts.len() - 1) / 2 { "->" } else { "  " }
            )?;
        }
        let width = self.against.as_ref().map_or(0, |other| other.name.len()).max(self.source.name.len()) + 1;
        writeln!(f, "  {:width$} {}", format!("{}:", self.source.name), self.outcome)?;
        if let Some(Counterclaim { name, claim }) = &self.against {
            let gloss = if claim.length() == Some(0) { " moves: the start is the goal" } else { "" };
            writeln!(f, "  {:width$} {claim}{gloss}", format!("{name}:"))?;
            let paths = self.outcome.claim().and_then(Claim::path).zip(claim.path());
            if let Some(line) = paths.and_then(|paths| difference([&self.source.name, name], paths.into())) {
                writeln!(f, "  {line}")?;
            }
        }
        write!(f, "  {}", self.blame())?;
        self.printed.iter().try_for_each(|printed| printed.fmt(f))
    }
}
