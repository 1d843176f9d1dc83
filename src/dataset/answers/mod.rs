//! A file of answers that were made elsewhere, read and copied before any work starts.

mod matching;
mod row;

use std::path::Path;

use anyhow::{Result, ensure};
use matching::Matching;
use row::{AnswerRow, unread_figure};
pub use row::{Reported, Said};
use xxhash_rust::xxh3::Xxh3;

use super::read::{self, Account, Hint, Hints};
use super::spool::Spool;
use super::{Dataset, Label, source};
use crate::puzzle::{Notation, TRIAL_PATHS};
use crate::units::counted;

pub struct Answers {
    file: Label,
    /// Of all that it says, so that a run is not resumed with other answers.
    pub digest: String,
    pub notation: Notation,
    pub account: Account,
    rows: u64,
    matching: Matching,
    /// A warning of times and counts that could not be read.
    unread: Option<String>,
}

impl Answers {
    /// `-` is standard input.
    pub fn open(path: &Path, hints: &Hints, datasets: &[Dataset]) -> Result<Self> {
        let (name, mut account) = (path.display().to_string(), Account::default());
        let (mut spool, mut digest, mut bytes) = (Spool::default(), Xxh3::new(), Vec::new());
        let (mut rows, mut has_answers, mut has_starts) = (0, false, false);
        let mut unread = None;
        read::answers(source::open(path)?, &name, hints, &mut account, &mut |fields| {
            if let Some(text) = unread_figure(&fields).filter(|_| unread.is_none()) {
                unread = Some(format!(
                    "ignored each time or count that is no plain number; the first is `{text:.40}` at {}",
                    fields.place
                ));
            }
            let row = AnswerRow::of(fields);
            rows += 1;
            has_answers |= row.has_answer();
            has_starts |= row.start.is_some();
            bytes.clear();
            digest.update(postcard::to_io(&row, &mut bytes)?);
            spool.push(row)
        })?;
        ensure!(
            has_answers,
            "{name} has no path and no length in it: --path-column and --length-column name their columns"
        );
        ensure!(
            has_starts || datasets.len() == 1,
            "{name} has no starts, and an id does not say which dataset it is of"
        );

        let records = || datasets.iter().flat_map(Dataset::records);
        let matching = Matching::new(spool, records)?;
        ensure!(
            (matching.left_over().len() as u64) < rows,
            "no row of {name} has the id or the boards of an instance: it needs a column `id` or `start`, as in the dataset"
        );
        let mut paths = Vec::new();
        for pair in matching.pairs(records()) {
            if let (record, Some(AnswerRow { path: Some(path), .. })) = pair? {
                paths.push((path, record.instance));
            }
            if paths.len() == TRIAL_PATHS {
                break;
            }
        }
        let chosen = || Notation::choose(paths.iter().map(|(path, instance)| (path.as_str(), *instance)));
        let notation = hints.notation.unwrap_or_else(chosen);
        if !paths.is_empty() {
            account.notations.push(notation);
            account.hints.note(Hint::Notation);
        }
        digest.update(notation.to_string().as_bytes());
        let file = Label::new(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
        Ok(Self {
            file,
            digest: format!("{:032x}", digest.digest128()),
            notation,
            account,
            rows,
            matching,
            unread,
        })
    }

    /// What it has for each instance of the datasets that it was opened with.
    pub fn for_each<'a>(
        &'a self,
        datasets: &'a [Dataset],
    ) -> impl Iterator<Item = Result<Reported>> + Send + 'a {
        self.matching.pairs(datasets.iter().flat_map(Dataset::records)).map(|pair| {
            let (record, row) = pair?;
            Ok(row.map_or_else(Reported::missing, |row| row.read(record.instance, self.notation)))
        })
    }

    /// What was read, in one line.
    pub fn description(&self) -> Label {
        let (file, layout) = (&self.file, &self.account.layouts[0]);
        Label::new(&format!(
            "read {file} as {layout}: {}{}",
            counted(self.rows, "answer"),
            self.account.remarks()
        ))
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let unread = self.unread.iter().map(|warning| format!("{}: {warning}", self.file));
        self.left_over_warning().into_iter().chain(unread)
    }

    fn left_over_warning(&self) -> Option<String> {
        let left_over = self.matching.left_over();
        let first = left_over.first()?;
        let id = first.id.as_ref().map(|id| format!(", with the id {id}")).unwrap_or_default();
        let flaw = first.flaw.as_ref().map(|flaw| format!(": {flaw}")).unwrap_or_default();
        Some(format!(
            "ignored {} of {}, for no instance or for one that has an answer already; the first is {}{id}{flaw}",
            counted(left_over.len() as u64, "row"),
            self.file,
            first.place
        ))
    }
}
