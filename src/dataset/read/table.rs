//! The rows of a table.

use anyhow::{Context, Result, anyhow, ensure};

use super::cells::Splitter;
use super::header::{Header, plain};
use super::line::id;
use super::lines::Lines;
use super::looks::{has_tiles, resembles_board};
use super::{Given, Parser};
use crate::dataset::{Label, Record};
use crate::puzzle::{Claim, Goal, Path, Size, notation};

pub struct TableParser {
    header: Header,
    given: Given,
    cells: Splitter,
    records: u64,
}

impl Parser for TableParser {
    fn next(&mut self, lines: &mut Lines) -> Result<Option<Record>> {
        while lines.number < self.header.line {
            lines.next()?;
        }
        while self.read_row(lines)? {
            match self.record() {
                Ok(record) => {
                    self.records += 1;
                    return Ok(Some(record));
                }
                Err(_) if self.is_no_instance() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }
}

impl TableParser {
    pub fn new(header: Header, given: Given) -> Self {
        Self { cells: Splitter::new(header.delimiter), header, given, records: 0 }
    }

    fn read_row(&mut self, lines: &mut Lines) -> Result<bool> {
        let first = lines.number + 1;
        while let Some(line) = lines.next()? {
            // Stray quotation marks would otherwise swallow the rows between them.
            let swallowed = self.cells.filled != (0, 0) && self.is_a_row(line);
            let whole = self.cells.add_line(line);
            lines.blamed = first;
            ensure!(!swallowed, "a quotation mark is not closed before the next row");
            if whole? {
                return Ok(true);
            }
        }
        lines.blamed = first;
        ensure!(self.cells.filled == (0, 0), "a quotation mark is never closed");
        Ok(false)
    }

    fn is_a_row(&self, line: &str) -> bool {
        let quoted = line.split('"').next().unwrap_or(line);
        let start = quoted.split(self.cells.delimiter).nth(self.header.start);
        start.is_some_and(|cell| {
            notation::Written::board_tiles(cell).is_ok_and(|board| board.tiles().len() > 4)
        })
    }

    /// Whether the row is empty, repeats the header, or is a note or a total with no board in it.
    fn is_no_instance(&self) -> bool {
        let (cells, start) = (&self.cells, self.header.start);
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        let text = cells.iter().collect::<Vec<_>>().join(" ");
        let names_total =
            |cell| ["total", "sum", "average", "mean"].iter().any(|word| plain(cell).starts_with(word));
        let is_total = cells.get(start).is_empty() && cells.iter().any(names_total);
        let is_note = text.starts_with('#') || (filled == 1 && text.contains(char::is_alphabetic));
        let is_ruler = !text.contains(char::is_alphanumeric);
        is_ruler
            || plain(cells.get(start)) == self.header.names[start]
            || (is_note && !resembles_board(&text))
            || (is_total && !cells.iter().any(has_tiles))
    }

    #[inline]
    fn record(&self) -> Result<Record> {
        let (header, cells) = (&self.header, &self.cells);
        let cell =
            |column: Option<usize>| column.map(|column| cells.get(column)).filter(|cell| !cell.is_empty());
        ensure!(
            (header.names.len()..cells.count).all(|column| cells.get(column).is_empty()),
            "the row has {} cells and the header {}; a cell that holds the delimiter needs quotation marks",
            cells.count,
            header.names.len()
        );
        let size = cell(header.size).map_or(Ok(None), size)?.or(self.given.size);
        let start = cells.get(header.start);
        let start =
            notation::parse(start, size).map_err(|error| anyhow!("the start `{start:.80}`: {error}"))?;
        let goal = cell(header.goal).map(|text| {
            let board = || Ok::<_, anyhow::Error>(text.parse::<Goal>()?.board(start.size())?);
            board().map_err(|error| anyhow!("the goal `{text:.80}`: {error}"))
        });
        Ok(Record {
            id: cell(header.id).map_or_else(|| Ok(Label::number(self.records + 1)), id)?,
            instance: self.given.instance(start, goal.transpose()?)?,
            expected: expected(cell(header.length), cell(header.path))?,
        })
    }
}

/// A size, or the side of a square board. A number of tiles or cells adds nothing to the board.
#[inline]
fn size(text: &str) -> Result<Option<Size>> {
    Ok(match text.parse() {
        Ok(8 | 9 | 15 | 16) => None,
        Ok(side) => Some(Size::new(side, side)?),
        Err(_) => Some(text.parse()?),
    })
}

#[inline]
fn expected(length: Option<&str>, path: Option<&str>) -> Result<Option<Claim>> {
    let path = path.map(|text| {
        let moves = text.parse::<Path>().or_else(|_| text.to_lowercase().parse());
        moves.map_err(|error| anyhow!("the path `{text:.80}`: {error}"))
    });
    let path = path.transpose()?;
    let Some(length) = length else { return Ok(path.map(Claim::Path)) };
    if length.eq_ignore_ascii_case(Claim::UNSOLVABLE) {
        ensure!(path.is_none(), "an unsolvable pair cannot have a path");
        return Ok(Some(Claim::Unsolvable));
    }
    // Data frames and spreadsheets may write a whole number as `22.0` or `2.2E+01`.
    let whole = |number: f64| (number >= 0.0 && number.fract() == 0.0).then_some(number as u64);
    let number = length.parse().ok().and_then(whole);
    let number = number
        .with_context(|| format!("the length `{length:.80}` is neither a whole number nor `unsolvable`"))?;
    Ok(Some(match path {
        Some(path) => Claim::counted(number, path),
        None if number == 0 => Claim::Path(Path::new()),
        None => Claim::Length(number),
    }))
}
