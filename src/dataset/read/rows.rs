//! A table's rows, read as CSV once its comments are out and its spaces tidied.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, Read, Write};

use anyhow::{Result, ensure};
use csv::StringRecord;

use super::lines::Lines;
use super::title::{is_spreadsheet_error, without_comment};

pub struct Table<'a, 'b> {
    csv: csv::Reader<Tidied<'a, 'b>>,
}

impl<'a, 'b> Table<'a, 'b> {
    pub fn new(lines: &'a mut Lines<'b>, delimiter: u8) -> Self {
        let tidied = Tidied {
            lines,
            delimiter: char::from(delimiter).into(),
            line: VecDeque::new(),
            row_start: None,
            comments: 0,
            has_numbered_row: false,
            has_plain_row: false,
        };
        Self {
            csv: csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .delimiter(delimiter)
                .from_reader(tidied),
        }
    }

    #[inline]
    pub fn read(&mut self, row: &mut StringRecord) -> Result<bool> {
        self.csv.get_mut().row_start = None;
        Ok(self.csv.read_record(row)?)
    }

    /// That of the latest row.
    pub fn first_line(&self) -> u64 {
        self.csv.get_ref().row_start.unwrap_or(0)
    }

    pub fn comments(&self) -> u64 {
        self.csv.get_ref().comments
    }
}

/// Lines as CSV has them: no comments, no spaces before a quotation mark, and not several for one delimiter.
/// They are handed over one at a time, so that it is known where a row begins.
struct Tidied<'a, 'b> {
    lines: &'a mut Lines<'b>,
    delimiter: String,
    line: VecDeque<u8>,
    /// The first line of the row in hand, once it has one.
    row_start: Option<u64>,
    comments: u64,
    /// Whether some row has begun as `#1` does, and some other as `2` does.
    has_numbered_row: bool,
    has_plain_row: bool,
}

impl Tidied<'_, '_> {
    fn fill(&mut self) -> Result<()> {
        while self.line.is_empty() {
            let number = self.lines.number + 1;
            let Some(text) = self.lines.next()? else { break };
            if self.row_start.is_none() {
                let start = text.trim_start();
                if start.is_empty() || is_comment(start, &self.delimiter) {
                    self.comments += u64::from(!start.is_empty());
                    continue;
                }
                self.row_start = Some(number);
                match start.strip_prefix('#') {
                    Some(rest) => self.has_numbered_row |= begins_with_number(rest, &self.delimiter),
                    None if self.has_plain_row => {}
                    None => self.has_plain_row = begins_with_number(start, &self.delimiter),
                }
                ensure!(
                    !(self.has_numbered_row && self.has_plain_row),
                    "some rows begin as `#1` does, and some without the #: put a space after the # of a comment, \
                     and quotation marks around an id"
                );
            }
            writeln!(self.line, "{}", tidy(text, &self.delimiter))?;
        }
        Ok(())
    }
}

impl Read for Tidied<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill().map_err(io::Error::other)?;
        self.line.read(buffer)
    }
}

/// Whether a row's first cell is such as `1` or `A1`.
#[inline]
fn begins_with_number(row: &str, delimiter: &str) -> bool {
    let is_numbered = |cell: &str| cell.contains(char::is_numeric) && cell.chars().all(char::is_alphanumeric);
    row.starts_with(|c: char| c.is_ascii_digit())
        || row.split_once(delimiter).is_some_and(|(cell, _)| is_numbered(cell))
}

/// `#1` and `#A1` are ids, a `#` with the delimiter after it is a cell, and `#N/A` is where a board was lost.
#[inline]
fn is_comment(line: &str, delimiter: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return line.starts_with("//") };
    delimiter == " "
        || !(begins_with_number(rest, delimiter) || rest.starts_with(delimiter) || is_spreadsheet_error(line))
}

#[inline]
fn tidy<'t>(text: &'t str, delimiter: &str) -> Cow<'t, str> {
    if delimiter == " " {
        without_comment(text).split_whitespace().collect::<Vec<_>>().join(" ").into()
    } else if text.contains(" \"") {
        let cells = text
            .split(delimiter)
            .map(|cell| if cell.trim().starts_with('"') { cell.trim_start() } else { cell });
        cells.collect::<Vec<_>>().join(delimiter).into()
    } else {
        text.into()
    }
}
