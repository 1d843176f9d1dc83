//! Reading instances from files as people write them. One layout is chosen from the head of a file, and the
//! file is then held to it. docs/datasets.md states the rules.

mod columns;
mod json;
mod layout;
mod lines;
mod positions;
mod table;
mod text;
mod title;

use std::io::Read;

use anyhow::{Result, anyhow, bail, ensure};
use lines::Lines;
pub use lines::decoded;

use super::{Format, Label, Record};
use crate::puzzle::{Board, Claim, Goal, Instance, Size};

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
}

impl Hints {
    fn size(&self) -> Option<Size> {
        self.size.or(self.format.map(|format| format.size)).or_else(|| self.goal.as_ref()?.size().ok()?)
    }

    pub fn goal(&self) -> Option<Goal> {
        self.goal.clone().or(self.format.and_then(|format| format.goal).map(Goal::Named))
    }
}

/// How some files were read.
#[derive(Debug, Default)]
pub struct Account {
    pub layouts: Vec<String>,
    pub instances: u64,
    pub own_goals: u64,
    /// Not counting empty lines.
    pub passed_over: u64,
    /// Columns that were ignored though they might matter, each with the option that would use it.
    pub ignored: Vec<String>,
}

/// An instance as a file has it.
struct Entry {
    id: Option<Label>,
    start: Board,
    goal: Option<Board>,
    expected: Option<Claim>,
}

/// Takes a file's entries in order.
type Take<'a> = dyn FnMut(Entry) -> Result<()> + 'a;

/// Hands a file's records to `take`, and adds to `account`. Errors name the file and the line.
pub fn records(
    input: Box<dyn Read>,
    name: &str,
    hints: &Hints,
    account: &mut Account,
    take: &mut dyn FnMut(Record) -> Result<()>,
) -> Result<()> {
    let (mut input, mut bytes) = (decoded(input), Vec::new());
    let first_block = input.by_ref().take(lines::BLOCK).read_to_end(&mut bytes);
    first_block.map_err(|error| anyhow!("cannot read {name}: {error}"))?;
    let (head, mut lines) = (String::from_utf8_lossy(&bytes), Lines::new(bytes.chain(input)));
    let (given, mut instances, mut own_goals) = (hints.goal(), 0, 0);
    let mut take = |Entry { id, start, goal, expected }| {
        (instances, own_goals) = (instances + 1, own_goals + u64::from(goal.is_some()));
        let instance = Instance::new(start, goal_of(start, goal, given.as_ref())?)?;
        take(Record { id: id.unwrap_or_else(|| Label::number(instances)), instance, expected })
    };
    // Each reader returns its layout in words.
    let layout = match hints.format {
        None if json::fits(name, &head) => json::read(&mut lines.input, &head, hints, account, &mut take),
        None if positions::fits(&head) => positions::read(&mut lines, &mut take),
        _ => match table::Header::find(&head, hints).filter(|_| hints.format.is_none() && !hints.pairs) {
            Some(header) => header.read(&mut lines, hints, account, &mut take),
            None => layout::read(&mut lines, &head, hints, account, &mut take),
        },
    };
    let layout = layout.map_err(|error| match lines.blamed {
        0 => anyhow!("{name}: {error:#}"),
        line => anyhow!("{name}, line {line}: {error:#}"),
    });
    if instances == 0
        && let Some(what) = foreign(&head)
    {
        bail!("{name} {what}");
    }
    add_once(&mut account.layouts, layout?);
    ensure!(instances > 0, "{name}: there are no instances in it");
    (account.instances, account.own_goals) = (account.instances + instances, account.own_goals + own_goals);
    Ok(())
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

/// What a file without instances is instead, if that is known, and what to do about it.
fn foreign(head: &str) -> Option<&'static str> {
    let has_letter_tiles = |text: &str| {
        let is_once = |letter: char| text.matches([letter, letter.to_ascii_lowercase()]).count() == 1;
        ('A'..='H').all(is_once) && !text.contains(char::is_numeric)
    };
    if head.starts_with("PK\x03\x04") || head.starts_with("\u{fffd}\u{fffd}\x11\u{fffd}") {
        Some("is a workbook or an archive: save the sheet as CSV, or unpack it")
    } else if head.to_lowercase().contains("(define") {
        Some("is PDDL, which is not read: write the problem's start and goal as boards, as in 120453786")
    } else if head.lines().chain([head]).any(has_letter_tiles) {
        Some("has letters for tiles: write 1 for A, 2 for B and so on, and 0 for the blank")
    } else {
        None
    }
}

fn add_once(list: &mut Vec<String>, item: String) {
    if !list.contains(&item) {
        list.push(item);
    }
}

#[inline]
fn label(text: &str) -> Result<Label> {
    ensure!(text.is_ascii() || !text.contains('\u{fffd}'), "the id is not UTF-8: save the file as UTF-8");
    Ok(Label::new(text))
}

#[cfg(test)]
mod tests;
