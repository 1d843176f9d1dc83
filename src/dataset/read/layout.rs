//! The layouts of plain text, and choosing the one that the head of a file fits.

use std::fmt;

use anyhow::{Result, anyhow, bail, ensure};
use smallvec::SmallVec;

use super::lines::Lines;
use super::title::{TITLE_HINT, is_letter, is_no_id, is_passed_over, without_comment};
use super::{Entry, Hints, label, text};
use crate::puzzle::notation::{self, Written};
use crate::puzzle::{BoardError, MAX_CELLS, Size};

#[derive(Clone, Copy)]
pub struct Layout {
    /// Whether short lines are the rows of grids.
    pub has_grids: bool,
    /// The words of an id before a line's boards. An id before `:` or `=` may stand on any line.
    id_words: usize,
    has_pairs: bool,
    /// Whether each board has its id as a number above it.
    pub is_numbered: bool,
    pub size: Option<Size>,
}

/// Tries every layout on the head. If none fits, the one that came closest will give the error.
pub fn choose(lines: &mut Lines, hints: &Hints) -> Result<Layout> {
    let try_on_head = |layout| {
        let (mut head, mut boards) = (lines.head(), Vec::new());
        let read = text::read(&mut head, layout, hints, &mut |entry| {
            boards.push((entry.start, entry.goal));
            Ok(())
        });
        // The end of the head may cut a grid or a pair in two, and is not where a count holds.
        (read.err().filter(|_| !(head.is_cut && head.is_at_end())), head.blamed, boards)
    };
    let (is_cut, head) = (lines.head().is_cut, lines.head().text());
    let (mut fitting, mut closest) = (None::<(Layout, Vec<_>)>, None);
    for layout in Layout::all(hints.size()) {
        match try_on_head(layout) {
            (None, _, boards) if boards.is_empty() => {}
            (Some(_), _, boards) if layout.is_numbered && boards.len() < 2 => {}
            (None, _, boards) => {
                let (first, theirs) = fitting.get_or_insert((layout, boards.clone()));
                let agree =
                    if is_cut { theirs.iter().zip(&boards).all(|(a, b)| a == b) } else { *theirs == boards };
                ensure!(
                    agree,
                    "it can be read as {first} or as {layout}, which differ: give --size, or a header with `start` above the boards"
                );
            }
            (Some(error), line, boards) => {
                // Tiles that make a board of an unknown shape must not be taken for an id and a smaller board.
                if let Some(&BoardError::AmbiguousSize(_, size)) = error.downcast_ref()
                    && fitting.is_none()
                    && try_on_head(Layout { size: Some(size), ..layout }).0.is_none()
                {
                    return Ok(layout);
                }
                let score = (boards.len(), layout.likeness(&head), line);
                closest = closest.filter(|&(_, best)| best >= score).or(Some((layout, score)));
            }
        }
    }
    Ok(fitting.map(|(layout, _)| layout).or(closest.map(|(layout, _)| layout)).unwrap_or(Layout::PLAIN))
}

impl Layout {
    const PLAIN: Self =
        Self { has_grids: false, id_words: 0, has_pairs: false, is_numbered: false, size: None };

    /// A number of four digits is a 2x2 board only in a file of those.
    fn all(given: Option<Size>) -> impl Iterator<Item = Self> {
        let lines = (0..3)
            .flat_map(|id_words| [false, true].map(|has_pairs| Self { id_words, has_pairs, ..Self::PLAIN }));
        let shapes = lines.chain([Self { has_grids: true, ..Self::PLAIN }]);
        let sized = [given].into_iter().chain(given.is_none().then(|| Size::new(2, 2).ok()));
        sized.flat_map(move |size| {
            shapes
                .clone()
                .flat_map(move |shape| [false, true].map(|is_numbered| Self { is_numbered, size, ..shape }))
        })
    }

    /// How well the number of tiles in the first lines suits it, whatever those tiles are.
    fn likeness(self, head: &str) -> usize {
        let lines = || head.split(['\r', '\n']).map(without_comment).filter(|line| !is_passed_over(line, 9));
        let mut rows = lines().filter(|line| width(line) > 2);
        let (first, second) = (rows.next().unwrap_or(""), rows.next().unwrap_or(""));
        let Some((_, start, goal)) = self.split(first) else { return 0 };
        let is_square = |cells: usize| cells > 8 && cells.isqrt().pow(2) == cells;
        let is_usual =
            |cells| is_square(cells) || self.size.is_some_and(|size| cells == size.cells() && cells > 4);
        let cells = width(start);
        match () {
            () if self.has_grids && lines().next() == Some(&cells.to_string()) => 3,
            () if self.has_grids => {
                2 * usize::from(
                    cells == width(second)
                        && [1, cells].contains(&notation::words(first).count())
                        && !is_usual(cells)
                        && !is_usual(cells.max(1) - 1),
                )
            }
            () if goal.is_some_and(|goal| width(goal).abs_diff(cells) > 1)
                || (self.id_words > 0 && self.has_pairs) =>
            {
                0
            }
            () => 2 * usize::from(is_usual(cells)) + usize::from(is_usual(cells + 1)),
        }
    }

    /// Reads a line that holds a whole board or two.
    #[inline]
    pub(super) fn entry(self, line: &str, size: Option<Size>) -> Result<(Entry, bool)> {
        let Some((id, start, goal)) = self.split(line) else {
            bail!("the other lines each hold {}", self.line())
        };
        let written = Written::board_tiles(start).map_err(|error| explain(error, start))?;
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
            None if self.id_words == 2 && !line.starts_with(is_letter) => {
                return None;
            }
            None => {
                let (first, last) =
                    (notation::words(line).next()?, notation::words(line).nth(self.id_words - 1)?);
                (Some(line[first.span.start..last.span.end].trim_end_matches('.')), &line[last.span.end..])
            }
        };
        if boards.starts_with('/') {
            // That was the first row of a board, and no id.
            return None;
        } else if !self.has_pairs {
            return Some((id, boards, None));
        }
        let (start, goal) = boards.split_once("->").or_else(|| {
            let starts: SmallVec<[_; 2 * MAX_CELLS]> =
                notation::words(boards).map(|word| word.span.start).collect();
            Some(boards.split_at(*starts.get(starts.len() / 2).filter(|_| starts.len().is_multiple_of(2))?))
        })?;
        Some((id, start, Some(goal)))
    }

    fn line(self) -> String {
        format!(
            "{}{}",
            if self.id_words > 0 { "an id and " } else { "" },
            if self.has_pairs { "two boards" } else { "a board" }
        )
    }
}

/// How many tiles a text has room for, whatever they are.
pub fn width(text: &str) -> usize {
    let tiles = |word: notation::Word| {
        if word.text.len() > 2 && word.text.contains(char::is_numeric) { word.text.len() } else { 1 }
    };
    match notation::words(text).nth(1) {
        None => notation::words(text).map(|word| word.text.len()).sum(),
        Some(_) => notation::words(text).map(tiles).sum(),
    }
}

/// Tiles are not to blame where there are too many or too few for any board.
fn explain(error: BoardError, text: &str) -> anyhow::Error {
    let (numbers, side) = (notation::words(text).count(), notation::words(text).count().isqrt());
    let holds_board =
        notation::words(text).any(|word| word.text.len() > 5 && Written::board_tiles(word.text).is_ok());
    match error {
        BoardError::NotATile(ref word)
            if !holds_board && text.starts_with(word) && word.chars().all(is_letter) =>
        {
            anyhow!("{error}{TITLE_HINT}")
        }
        BoardError::NotATile(_) if !holds_board && numbers <= MAX_CELLS => error.into(),
        _ if numbers > MAX_CELLS && side * side == numbers => too_large(side, side),
        _ if (holds_board && numbers > 1)
            || numbers > MAX_CELLS
            || (numbers > 1 && numbers < 4 && width(text) != 9) =>
        {
            anyhow!(
                "these {numbers} words are no board: more columns need a header, with `start` above the boards"
            )
        }
        _ => error.into(),
    }
}

pub fn too_large(rows: usize, columns: usize) -> anyhow::Error {
    anyhow!("a {rows}x{columns} board is larger than the limit of {MAX_CELLS} cells")
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_grids { f.write_str("grids") } else { write!(f, "{} on each line", self.line()) }
    }
}
