//! Reading files as people write them. One layout is chosen from the head of a file, and the file is then held to it.
//! docs/datasets.md states the rules.
//!
//! Tables and JSON give named cells, which `columns.rs` makes sense of. Plain text goes through `choose.rs`.

mod account;
mod choose;
mod columns;
mod entry;
mod instances;
mod json;
mod layout;
mod lines;
mod positions;
mod rows;
mod scan;
mod table;
mod text;
mod title;

use std::io::Read;

use account::add_once;
pub use account::{Account, Hint, HintUse};
use anyhow::{Error, Result, anyhow, bail, ensure};
use columns::Content;
pub use columns::Fields;
use entry::Entry;
pub use entry::Place;
pub use instances::claim;
use instances::{Instances, Located};
use lines::Lines;
pub use lines::decoded;
pub use title::is_missing;

use super::{Format, Record};
use crate::puzzle::{Goal, Notation, Size};

/// What a file does not say itself.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub size: Option<Size>,
    pub goal: Option<Goal>,
    pub format: Option<Format>,
    /// Whether boards take turns as start and goal.
    pub pairs: bool,
    pub start_column: Option<String>,
    pub goal_column: Option<String>,
    pub length_column: Option<String>,
    pub path_column: Option<String>,
    pub notation: Option<Notation>,
    /// Whether the file's lengths and paths are an entrant's answers, and so no evidence.
    pub is_entered: bool,
}

impl Hints {
    fn size(&self) -> Option<Size> {
        self.size.or(self.format.map(|format| format.size)).or_else(|| self.goal.as_ref()?.size().ok()?)
    }

    pub fn goal(&self) -> Option<Goal> {
        self.goal.clone().or(self.format.and_then(|format| format.goal).map(Goal::Named))
    }
}

/// Hands a file's records to `take`, and adds to `account`. Errors name the file and the line.
pub fn records(
    input: Box<dyn Read>,
    name: &str,
    hints: &Hints,
    account: &mut Account,
    take: &mut dyn FnMut(Record) -> Result<()>,
) -> Result<()> {
    let (head, mut lines) = open(input, name)?;
    let mut instances = Instances::new(hints, take);
    let layout =
        entries(name, &head, &mut lines, hints, account, &mut |entry, account| instances.add(entry, account));
    let layout = layout.and_then(|layout| instances.finish(account).map(|()| layout));
    if instances.count == 0
        && let Some(what) = foreign(&head)
    {
        bail!("{name} {what}");
    }
    add_once(&mut account.layouts, layout.map_err(|error| locate(&error, name, &lines))?);
    ensure!(instances.count > 0, "{name}: there are no instances in it");
    Ok(())
}

/// Returns the layout in words.
fn entries(
    name: &str,
    head: &str,
    lines: &mut Lines,
    hints: &Hints,
    account: &mut Account,
    take: &mut entry::Take,
) -> Result<String> {
    if hints.format.is_none() {
        let named = &mut |fields: Fields, account: &mut Account| take(Entry::of(&fields, hints)?, account);
        if json::fits(name, head) {
            return json::read(lines, head, Content::Instances, hints, account, named);
        } else if positions::fits(head) {
            return positions::read(lines, account, take);
        } else if let Some(header) =
            table::Header::find(head, Content::Instances, hints).filter(|_| !hints.pairs)
        {
            return header.read(lines, hints, account, named);
        }
        table::check_header_is_no_comment(head)?;
        table::check_goal_is_not_first(head)?;
    }
    let layout = choose::layout(head, hints)?;
    text::read(lines, layout, hints, account, take)?;
    Ok(hints.format.map_or_else(|| layout.to_string(), |format| format!("{format}'s input")))
}

/// Hands the rows of a file of answers to `take`. A row that cannot be read has a flaw, and is no error.
pub fn answers(
    input: Box<dyn Read>,
    name: &str,
    hints: &Hints,
    account: &mut Account,
    take: &mut dyn FnMut(Fields) -> Result<()>,
) -> Result<()> {
    let (head, mut lines) = open(input, name)?;
    lines.longest = lines::LONGEST_ANSWER;
    let take = &mut |fields: Fields, _: &mut Account| take(fields);
    let layout = if json::fits(name, &head) {
        json::read(&mut lines, &head, Content::Answers, hints, account, take)
    } else if let Some(header) = table::Header::find(&head, Content::Answers, hints) {
        header.read(&mut lines, hints, account, take)
    } else {
        let due = "answers are JSON, or a table whose header has `id` or `start`, and `path` or `length`";
        table::check_header_is_no_comment(&head).and(Err(anyhow!(due)))
    };
    account.layouts.push(layout.map_err(|error| locate(&error, name, &lines))?);
    Ok(())
}

/// The head of a file, and all its lines.
fn open(input: Box<dyn Read>, name: &str) -> Result<(String, Lines<'static>)> {
    let (mut input, mut head) = (decoded(input), Vec::new());
    let read = input.by_ref().take(lines::BLOCK).read_to_end(&mut head);
    read.map_err(|error| anyhow!("cannot read {name}: {error}"))?;
    Ok((String::from_utf8_lossy(&head).into_owned(), Lines::new(std::io::Cursor::new(head).chain(input))))
}

fn locate(error: &Error, name: &str, lines: &Lines) -> Error {
    match (error.downcast_ref(), lines.blamed) {
        (Some(Located { place, error }), _) => anyhow!("{name}, {place}: {error:#}"),
        (None, 0) => anyhow!("{name}: {error:#}"),
        (None, line) => anyhow!("{name}, line {line}: {error:#}"),
    }
}

/// What a file without instances is instead, if that is known, and what to do about it.
fn foreign(head: &str) -> Option<&'static str> {
    let has_letter_tiles = |text: &str| {
        let is_once = |letter: char| text.matches([letter, letter.to_ascii_lowercase()]).count() == 1;
        ('A'..='H').all(is_once) && !text.contains(char::is_numeric)
    };
    if head.starts_with("PK\x03\x04") || head.starts_with("\u{fffd}\u{fffd}\x11\u{fffd}") {
        Some("is a workbook or an archive: save the sheet as CSV, or unpack it")
    } else if head.starts_with("{\"columns\":[") || head.contains("\":{\"0\":") {
        Some("is a data frame by columns, which is not read: save it with orient=\"records\"")
    } else if head.to_lowercase().contains("(define") {
        Some("is PDDL, which is not read: write the problem's start and goal as boards, as in 120453786")
    } else if head.lines().chain(head.split([',', ';', '\t', '\n'])).chain([head]).any(has_letter_tiles) {
        Some("has letters for tiles: write 1 for A, 2 for B and so on, and 0 for the blank")
    } else {
        None
    }
}

#[cfg(test)]
mod mixed_tests;
#[cfg(test)]
mod tests;
