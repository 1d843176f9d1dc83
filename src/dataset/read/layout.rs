//! The layouts of plain text, and what each makes of a line.

use std::fmt;

use anyhow::{Context, Error, Result, anyhow, ensure};
use smallvec::SmallVec;

use super::Hints;
use super::entry::{Entry, label};
use super::title::{TITLE_HINT, is_letter, is_no_id};
use crate::puzzle::notation::{self, Written};
use crate::puzzle::{BoardError, MAX_CELLS, Size, TOO_LARGE};

#[derive(Clone, Copy, Default)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "they are independent, and all their combinations are tried"
)]
pub struct Layout {
    /// Whether short lines are the rows of grids.
    pub has_grids: bool,
    /// The words of an id before a line's boards. An id before `:` or `=` may stand on any line.
    pub id_words: usize,
    pub has_pairs: bool,
    /// Whether the file's first number is its count.
    pub is_counted: bool,
    /// Whether a number above a board is its id, and not its side.
    pub is_numbered: bool,
    /// Whether two numbers above a grid are its rows and columns, and not its first row or a count and a side.
    pub has_sizes: bool,
    pub size: Option<Size>,
}

/// A board that was read from plain text, or a pair.
pub struct Read {
    pub entry: Entry,
    /// Whether its blank was the highest number.
    pub has_high_blank: bool,
}

impl Layout {
    /// The plainest first.
    pub fn all(hints: &Hints) -> impl Iterator<Item = Self> {
        let (plain, both) = (Self { size: hints.size(), ..Self::default() }, [false, true]);
        // A number of four digits is a 2x2 board only in a file of those.
        let tiny = Size::new(2, 2).ok().filter(|_| plain.size.is_none());
        (0..3)
            .flat_map(move |id_words| both.map(|has_pairs| Self { id_words, has_pairs, ..plain }))
            .chain(both.map(|has_sizes| Self { has_grids: true, has_sizes, ..plain }))
            .flat_map(move |layout| both.map(|is_numbered| Self { is_numbered, ..layout }))
            .flat_map(move |layout| both.map(|is_counted| Self { is_counted, ..layout }))
            .flat_map(move |layout| [Some(layout), tiny.map(|size| Self { size: Some(size), ..layout })])
            .flatten()
            .filter(|layout| hints.format.is_none_or(|format| layout.is_counted >= format.has_count))
    }

    /// Whether a line has the shape of this layout's boards, whatever their tiles are.
    pub fn has_shape_of(self, line: &str, size: Option<Size>) -> bool {
        let Some((_, start, goal)) = self.split(line) else { return false };
        // One tile may be lost from a board that stands alone.
        let lost = usize::from(self.id_words == 0 && !self.has_pairs);
        let is_board_long = |tiles: usize| match size {
            Some(size) => size.cells() > 4 && (tiles..=tiles + lost).contains(&size.cells()),
            None => [9, 16, 25].iter().any(|cells| (tiles..=tiles + lost).contains(cells)),
        };
        std::iter::once(start).chain(goal).all(|board| tile_count(board).is_some_and(is_board_long))
    }

    /// Reads a line that holds a whole board or two.
    #[inline]
    pub fn read(self, line: &str, number: u64, size: impl Fn(usize) -> Option<Size>) -> Result<Read> {
        let (id, start, goal) =
            self.split(line).with_context(|| format!("the file has {self}{TITLE_HINT}"))?;
        let written = Written::board_tiles(start).map_err(|error| explain(&error, start))?;
        let start = written.board(size(written.tiles().len()))?;
        let goal = goal.map(|goal| notation::parse(goal, Some(start.size()))).transpose()?;
        ensure!(
            !id.is_some_and(|id| is_no_id(id, start.size().cells())),
            "there is a board in its id: write a pair as the start and the goal alone"
        );
        let entry = Entry { id: id.map(label).transpose()?, goal, ..Entry::listed(number, start) };
        Ok(Read { entry, has_high_blank: written.has_high_blank })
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

/// The number of tiles in a text that is spelt evenly: a word for each tile, a word for each row, or one word.
fn tile_count(text: &str) -> Option<usize> {
    let lengths: Vec<_> = notation::words(text).map(|word| word.text.len()).collect();
    let long_words: Vec<_> = notation::words(text).filter(|word| word.text.len() > 2).collect();
    if !text.contains(char::is_numeric) {
        None
    } else if lengths.iter().all(|&length| length == lengths[0]) && lengths[0] > 2 {
        Some(lengths.iter().sum())
    } else {
        // One long word among many is a tile with a slip in it, but a long number is another column.
        match &long_words[..] {
            [] => Some(lengths.len()),
            [word] if word.text.parse::<f64>().is_err() => Some(lengths.len()),
            _ => None,
        }
    }
}

pub fn holds_pair(line: &str) -> bool {
    (0..2).any(|id_words| {
        Layout { id_words, has_pairs: true, ..Layout::default() }.read(line, 0, |_| None).is_ok()
    })
}

/// The side of the square that a line has a word for each cell of, if that is too large.
pub fn side_if_too_large(line: &str) -> Option<usize> {
    let words = notation::words(line).count();
    (words > MAX_CELLS && words.isqrt().pow(2) == words).then_some(words.isqrt())
}

fn explain(error: &BoardError, text: &str) -> Error {
    if let Some(side) = side_if_too_large(text) {
        too_large(side, side)
    } else {
        let may_be_note =
            text.chars().take(2).all(is_letter) || tile_count(text).is_none_or(|tiles| tiles < 6);
        anyhow!("{error}{}", if may_be_note { TITLE_HINT } else { "" })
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
