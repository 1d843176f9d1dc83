//! From a file's entries to records: the goal, the size and the expected answer of each.

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use super::entry::{Entry, Place};
use super::{Account, Hint, Hints, add_once};
use crate::dataset::{Label, Record};
use crate::puzzle::{Board, Claim, Goal, Instance, Notation, Size, TRIAL_PATHS};
use crate::units::whole_number;

/// A file with few paths has its notation chosen after this many rows, which keeps memory flat.
const MOST_HELD: usize = 100_000;

/// An error about another place than the latest line.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {error}")]
pub struct Located {
    pub place: Place,
    pub error: Error,
}

pub struct Instances<'a> {
    take: &'a mut dyn FnMut(Record) -> Result<()>,
    given_goal: Option<Goal>,
    given_size: Option<Size>,
    is_judges_input: bool,
    /// Once it is known. Until then the entries from the first path on are held back.
    notation: Option<Notation>,
    held: Vec<(Entry, Record)>,
    held_paths: usize,
    pub count: u64,
}

impl<'a> Instances<'a> {
    pub fn new(hints: &Hints, take: &'a mut dyn FnMut(Record) -> Result<()>) -> Self {
        Self {
            take,
            given_goal: hints.goal(),
            given_size: hints.size,
            is_judges_input: hints.format.is_some(),
            notation: hints.notation,
            held: Vec::new(),
            held_paths: 0,
            count: 0,
        }
    }

    #[inline]
    pub fn add(&mut self, mut entry: Entry, account: &mut Account) -> Result<()> {
        self.count += 1;
        account.instances += 1;
        account.own_goals += u64::from(entry.goal.is_some());
        let (start, size) = (entry.start, entry.start.size());
        if let Some(given) = self.given_size.filter(|&given| given != size) {
            bail!("the size here is {size}, but {given} was given");
        }
        let instance = Instance::new(start, goal_of(start, entry.goal, self.given_goal.as_ref())?)?;
        if entry.is_listed && entry.goal.is_none() && !self.is_judges_input {
            account.add_listed(start == instance.goal());
        }
        let id = entry.id.take().unwrap_or_else(|| Label::number(self.count));
        let record = Record { id, instance, expected: None };
        if self.notation.is_some() || (self.held.is_empty() && entry.path.is_none()) {
            return self.pass_on(&entry, record, account);
        }
        self.held_paths += usize::from(entry.path.is_some());
        self.held.push((entry, record));
        if self.held_paths >= TRIAL_PATHS || self.held.len() >= MOST_HELD {
            self.finish(account)
        } else {
            Ok(())
        }
    }

    /// Chooses the notation by the paths that are held back, and passes them on.
    pub fn finish(&mut self, account: &mut Account) -> Result<()> {
        let held = std::mem::take(&mut self.held);
        if !held.is_empty() {
            let paths =
                held.iter().filter_map(|(entry, record)| Some((entry.path.as_deref()?, record.instance)));
            self.notation = Some(Notation::choose(paths));
        }
        for (entry, record) in held {
            self.pass_on(&entry, record, account).map_err(|error| Located { place: entry.place, error })?;
        }
        Ok(())
    }

    #[inline]
    fn pass_on(&mut self, entry: &Entry, record: Record, account: &mut Account) -> Result<()> {
        let notation = self.notation.unwrap_or(Notation::Blank);
        if entry.path.is_some() {
            add_once(&mut account.notations, notation);
            account.hints.note(Hint::Notation);
        }
        let expected = claim(entry.length.as_deref(), entry.path.as_deref(), notation, record.instance)?;
        (self.take)(Record { expected, ..record })
    }
}

/// The goal that the file has for a start, or else the one that was given.
#[inline]
fn goal_of(start: Board, own: Option<Board>, given: Option<&Goal>) -> Result<Board> {
    let given = given.map(|goal| goal.board(start.size())).transpose();
    match (own, given.map_err(|error| anyhow!("the goal does not fit {start}: {error}"))?) {
        (Some(own), Some(given)) if own != given => {
            bail!("the goal here is {own}, but {given} was given; --goal is for files without goals")
        }
        (Some(goal), _) | (None, Some(goal)) => Ok(goal),
        (None, None) => bail!(
            "there is no goal for {start}: give --goal blank-last, --goal blank-first, --goal snail or --goal BOARD; \
             --pairs, if boards take turns as start and goal; a judge's --format; or a table's --goal-column"
        ),
    }
}

/// What a row's cells for the length and the path claim together.
#[inline]
pub fn claim(
    length: Option<&str>,
    path: Option<&str>,
    notation: Notation,
    instance: Instance,
) -> Result<Option<Claim>> {
    let says_unsolvable = |text: &str| {
        [Claim::UNSOLVABLE, "not solvable", "no solution"]
            .iter()
            .any(|words| text.trim_end_matches(['.', '!']).eq_ignore_ascii_case(words))
    };
    let by_length = length.map(|text| {
        if says_unsolvable(text) {
            return Ok(Claim::Unsolvable);
        }
        // Data frames and spreadsheets may write a whole number as `22.0` or `2.2E+01`.
        let length = whole_number(text).map(Claim::of_length);
        length.with_context(|| format!("the length `{text:.80}` is neither a whole number nor `unsolvable`"))
    });
    let by_path = path.map(|text| {
        if says_unsolvable(text) {
            return Ok(Claim::Unsolvable);
        }
        let read = notation.read(text, instance);
        read.map_err(|error| {
            anyhow!("the path `{text:.80}`, read as {} (--notation): {error}", notation.description())
        })
    });
    Ok(match (by_length.transpose()?, by_path.transpose()?) {
        (only, None) | (None, only) => only,
        // An empty list is how many files leave the path out.
        (Some(by_length), Some(Claim::Path(path))) if path.is_empty() => Some(by_length),
        (Some(Claim::Unsolvable), Some(by_path)) => {
            ensure!(by_path == Claim::Unsolvable, "an unsolvable pair cannot have a path");
            Some(by_path)
        }
        (Some(by_length), Some(Claim::Path(path))) => {
            by_length.length().map(|length| Claim::counted(length, path))
        }
        (Some(_), Some(broken @ Claim::Broken(_))) => Some(broken),
        (Some(by_length), Some(by_path)) => {
            ensure!(by_length == by_path, "its length is {by_length}, but its path says {by_path}");
            Some(by_path)
        }
    })
}
