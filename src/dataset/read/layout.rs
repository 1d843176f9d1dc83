//! The layouts of plain text, and choosing the one that the head of a file fits.

use std::cmp::Reverse;
use std::fmt;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use smallvec::SmallVec;

use super::lines::Lines;
use super::title::{TITLE_HINT, is_letter, is_no_id, is_passed_over, without_comment};
use super::{Account, Entry, Hints, Take, label, text};
use crate::puzzle::notation::{self, Written};
use crate::puzzle::{BoardError, MAX_CELLS, SMALL_CELLS, Size, TOO_LARGE};

#[derive(Clone, Copy, Default)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "they are independent, and all their combinations are tried"
)]
pub struct Layout {
    /// Whether short lines are the rows of grids.
    pub has_grids: bool,
    /// The words of an id before a line's boards. An id before `:` or `=` may stand on any line.
    id_words: usize,
    has_pairs: bool,
    /// Whether the file's first number is its count.
    pub is_counted: bool,
    /// Whether a number above a board is its id, and not its side.
    pub is_numbered: bool,
    pub size: Option<Size>,
}

/// How many instances a layout must read to fit a long file.
const ENOUGH: usize = 100;

pub fn read(
    lines: &mut Lines,
    head: &str,
    hints: &Hints,
    account: &mut Account,
    take: &mut Take,
) -> Result<String> {
    let mut columns = hints.start_column.iter().chain(&hints.goal_column).chain(&hints.length_column);
    if let Some(column) = columns.next() {
        bail!("it is no table with a column `{column}`");
    }
    let layout = choose(head, hints)?;
    account.passed_over += text::read(lines, layout, hints, take)?;
    Ok(hints.format.map_or_else(|| layout.to_string(), |format| format!("{format}'s input")))
}

/// Tries every layout on the head. If none fits, the one that came closest will give the error.
fn choose(head: &str, hints: &Hints) -> Result<Layout> {
    let try_on_head = |layout| {
        let (mut lines, mut boards) = (Lines::new(head.as_bytes()), Vec::new());
        let read = text::read(&mut lines, layout, hints, &mut |entry| {
            boards.push((entry.start, entry.goal));
            (boards.len() < ENOUGH).then_some(()).context("it fits")
        });
        (read.err().filter(|_| boards.len() < ENOUGH), lines.blamed, boards)
    };
    let (mut fitting, mut failing) = (None, Vec::new());
    for layout in Layout::all(hints) {
        let (error, line, boards) = try_on_head(layout);
        if layout.is_numbered && boards.len() < 2 {
            // One number above one board is no id.
        } else if error.is_none() && !boards.is_empty() {
            let (first, theirs) = fitting.get_or_insert((layout, boards.clone()));
            let remedy = "give --size, or a header with `start` above the boards";
            ensure!(*theirs == boards, "it can be read as {first} or as {layout}, which differ: {remedy}");
        } else if let Some(&BoardError::AmbiguousSize(_, size)) = error.as_ref().and_then(Error::downcast_ref)
            && fitting.is_none()
            && try_on_head(Layout { size: Some(size), ..layout }).0.is_none()
        {
            // Tiles that make a board of an unknown shape must not be taken for an id and a smaller board.
            return Ok(layout);
        } else {
            failing.push((layout, Reverse((boards.len(), layout.likeness(head), line))));
        }
    }
    let closest = failing.into_iter().min_by_key(|&(_, score)| score).map(|(layout, _)| layout);
    Ok(fitting.map(|(layout, _)| layout).or(closest).unwrap_or_default())
}

impl Layout {
    fn all(hints: &Hints) -> impl Iterator<Item = Self> {
        let (plain, both) = (Self { size: hints.size(), ..Self::default() }, [false, true]);
        // A number of four digits is a 2x2 board only in a file of those.
        let tiny = Size::new(2, 2).ok().filter(|_| plain.size.is_none());
        (0..3)
            .flat_map(move |id_words| both.map(|has_pairs| Self { id_words, has_pairs, ..plain }))
            .chain([Self { has_grids: true, ..plain }])
            .flat_map(move |layout| both.map(|is_numbered| Self { is_numbered, ..layout }))
            .flat_map(move |layout| both.map(|is_counted| Self { is_counted, ..layout }))
            .flat_map(move |layout| [Some(layout), tiny.map(|size| Self { size: Some(size), ..layout })])
            .flatten()
            .filter(|layout| hints.format.is_none_or(|format| layout.is_counted >= format.counted))
    }

    /// How well the number of tiles in the first board suits it, whatever those tiles are.
    fn likeness(self, head: &str) -> usize {
        let mut lines = head.split(['\r', '\n']).map(without_comment).filter(|line| !is_passed_over(line, 9));
        let (top, first) = (lines.clone().next(), lines.find(|line| width(line) > 2).unwrap_or(""));
        let is_usual = |cells: usize| {
            cells > 4
                && (cells.isqrt().pow(2) == cells || self.size.is_some_and(|size| cells == size.cells()))
        };
        let (_, start, goal) = self.split(first).unwrap_or_default();
        let (cells, is_even) = (width(start), goal.is_none_or(|goal| width(goal).abs_diff(width(start)) < 2));
        if self.has_grids {
            1 + 3 * usize::from(top == Some(&cells.to_string()))
        } else {
            usize::from(is_even) * (3 * usize::from(is_usual(cells)) + 2 * usize::from(is_usual(cells + 1)))
        }
    }

    /// Reads a line that holds a whole board or two.
    #[inline]
    pub(super) fn entry(self, line: &str, size: Option<Size>) -> Result<(Entry, bool)> {
        let (id, start, goal) = self.split(line).with_context(|| format!("the file has {self}"))?;
        let written = Written::board_tiles(start).map_err(|error| explain(&error, start))?;
        let start = written.board(size)?;
        let goal = goal.map(|goal| notation::parse(goal, Some(start.size()))).transpose()?;
        ensure!(
            !id.is_some_and(|id| is_no_id(id, start.size().cells())),
            "there is a board in its id: write a pair as the start and the goal alone"
        );
        Ok((Entry { id: id.map(label).transpose()?, start, goal, expected: None }, written.has_high_blank))
    }

    /// The id, the start and the goal.
    #[inline]
    fn split(self, line: &str) -> Option<(Option<&str>, &str, Option<&str>)> {
        let (id, boards) = match line.rsplit_once([':', '=']) {
            Some((id, boards)) => (Some(id), boards),
            None if self.id_words == 0 => (None, line),
            // Two words are a name and a number, as in `Test 1`.
            None if self.id_words == 2 && !line.starts_with(is_letter) => return None,
            None => {
                let (id, boards) = line.split_at(notation::words(line).nth(self.id_words - 1)?.span.end);
                (Some(id[notation::words(id).next()?.span.start..].trim_end_matches('.')), boards)
            }
        };
        if boards.starts_with('/') {
            // That was the first row of a board, and no id.
            return None;
        } else if !self.has_pairs {
            return Some((id, boards, None));
        }
        let (start, goal) = boards.split_once("->").or_else(|| {
            let starts: SmallVec<[_; 64]> = notation::words(boards).map(|word| word.span.start).collect();
            Some(boards.split_at(*starts.get(starts.len() / 2).filter(|_| starts.len().is_multiple_of(2))?))
        })?;
        Some((id, start, Some(goal)))
    }
}

/// How many tiles a text has room for, whatever they are.
pub fn width(text: &str) -> usize {
    let tiles = |word: notation::Token| {
        if word.text.len() > 2 && word.text.contains(char::is_numeric) { word.text.len() } else { 1 }
    };
    match notation::words(text).nth(1) {
        None => notation::words(text).map(|word| word.text.len()).sum(),
        Some(_) => notation::words(text).map(tiles).sum(),
    }
}

/// Tiles are not to blame where there are too many or too few for any board.
fn explain(error: &BoardError, text: &str) -> Error {
    let (words, is_board) = (notation::words(text).count(), |word: &str| Written::board_tiles(word).is_ok());
    let holds_board = notation::words(text).any(|word| word.text.len() > 5 && is_board(word.text));
    if words > MAX_CELLS && words.isqrt().pow(2) == words {
        too_large(words.isqrt(), words.isqrt())
    } else if (words > SMALL_CELLS && Size::all().all(|size| size.cells() != words))
        || (words > 1 && (holds_board || (words < 4 && width(text) != 9)))
    {
        anyhow!("these {words} words are no board: more columns need a header, with `start` above the boards")
    } else {
        anyhow!("{error}{}", if text.chars().take(2).all(is_letter) { TITLE_HINT } else { "" })
    }
}

pub fn too_large(rows: usize, columns: usize) -> Error {
    anyhow!("a {rows}x{columns} board is {TOO_LARGE}")
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = if self.id_words > 0 { "an id and " } else { "" };
        let boards = if self.has_pairs { "two boards" } else { "a board" };
        if self.has_grids { f.write_str("grids") } else { write!(f, "{id}{boards} on each line") }
    }
}
