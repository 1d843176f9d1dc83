//! The rows of a table.

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv_core::ReadRecordResult;

use super::header::{Header, plain};
use super::line::id;
use super::lines::{LONGEST_LINE, Lines};
use super::looks::{has_tiles, resembles_board};
use super::{Given, Parser};
use crate::dataset::{Label, Record};
use crate::puzzle::{Claim, Goal, Path, Size, notation};

/// Splits lines into cells. It is fed a line at a time, so that line numbers and limits are those of [`Lines`].
pub struct Cells {
    reader: csv_core::Reader,
    delimiter: char,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// How much of those two the row fills so far.
    filled: (usize, usize),
    text: String,
    count: usize,
}

impl Cells {
    pub fn new(delimiter: u8) -> Self {
        Self {
            reader: csv_core::ReaderBuilder::new().delimiter(delimiter).build(),
            delimiter: delimiter.into(),
            bytes: vec![0; LONGEST_LINE + 1],
            ends: vec![0; LONGEST_LINE + 2],
            filled: (0, 0),
            text: String::new(),
            count: 0,
        }
    }

    /// Returns whether the row is whole, which it is not while a quotation is open.
    #[inline]
    pub fn add_line(&mut self, line: &str) -> Result<bool> {
        if line.is_empty() && self.filled == (0, 0) {
            self.count = 0;
            return Ok(true);
        }
        // A quotation mark counts only right after the delimiter, where people type a space.
        let closed_up = (memchr::memchr(b'"', line.as_bytes()).is_some()).then(|| {
            let pieces: Vec<_> = line
                .split(self.delimiter)
                .map(|piece| if piece.trim_start().starts_with('"') { piece.trim_start() } else { piece })
                .collect();
            pieces.join(&self.delimiter.to_string())
        });
        for input in
            [closed_up.as_deref().unwrap_or(line), "\n"].into_iter().filter(|input| !input.is_empty())
        {
            let (bytes, ends) = (&mut self.bytes[self.filled.0..], &mut self.ends[self.filled.1..]);
            let (result, _, bytes, ends) = self.reader.read_record(input.as_bytes(), bytes, ends);
            self.filled = (self.filled.0 + bytes, self.filled.1 + ends);
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::Record => {
                    let (bytes, count) = std::mem::take(&mut self.filled);
                    str::from_utf8(&self.bytes[..bytes])?.clone_into(&mut self.text);
                    self.count = count;
                    return Ok(true);
                }
                _ => bail!("a quotation mark is not closed within {LONGEST_LINE} bytes"),
            }
        }
        Ok(false)
    }

    /// A cell without the spaces around it; empty beyond the row's end.
    #[inline]
    fn get(&self, column: usize) -> &str {
        if column >= self.count {
            return "";
        }
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.text[start..self.ends[column]].trim()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.count).map(|column| self.get(column))
    }
}

pub struct Table {
    header: Header,
    given: Given,
    cells: Cells,
    records: u64,
}

impl Parser for Table {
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

impl Table {
    pub fn new(header: Header, given: Given) -> Self {
        Self { cells: Cells::new(header.delimiter), header, given, records: 0 }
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
