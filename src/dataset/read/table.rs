//! Tables: a header, and a row for each instance.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, Read, Write};

use anyhow::{Result, bail, ensure};
use csv::StringRecord;

use super::columns::{Roles, holds_board, plain};
use super::lines::Lines;
use super::title::{TITLE_HINT, is_letter, is_passed_over, without_comment};
use super::{Account, Hints, Take};

const DELIMITERS: [(u8, &str); 5] =
    [(b',', "commas"), (b'\t', "tabs"), (b';', "semicolons"), (b'|', "bars"), (b' ', "spaces")];
const TOTALS: [&str; 4] = ["total", "sum", "average", "mean"];

/// How many rows the header is looked for in, and the columns of boards.
const HEAD_ROWS: usize = 200;

pub struct Header {
    delimiter: (u8, &'static str),
    /// Its place among the rows, and the rows of the head.
    place: usize,
    rows: Vec<Vec<String>>,
}

impl Header {
    /// The row that names the start's column or, failing that, the last row of names above the first board.
    pub fn find(head: &str, hints: &Hints) -> Option<Self> {
        let start = plain(hints.start_column.as_deref().unwrap_or("start"));
        let names_start = |row: &[String]| row.iter().any(|name| plain(name) == start);
        let present = DELIMITERS.into_iter().filter(|(byte, _)| head.as_bytes().contains(byte));
        let headers = present.filter_map(|delimiter| {
            let cells = |row: StringRecord| row.iter().map(|cell| cell.trim().to_owned()).collect();
            let mut lines = Lines::new(head.as_bytes());
            let records = reader(&mut lines, delimiter.0).into_records().map_while(Result::ok);
            let rows: Vec<Vec<String>> = records.take(HEAD_ROWS).map(cells).collect();
            let cells = rows.iter().find(|row| row.iter().any(|cell| holds_board(cell))).map_or(0, Vec::len);
            let above = rows.iter().enumerate().take_while(|(_, row)| may_be_above_header(row));
            let titles = above.filter(|(_, row)| row.len() > 1 && is_passed_over(&row.join(" "), 9));
            // Spaces part the words of titles and the tiles of boards too, so they need both signs.
            let is_spaced = delimiter.0 == b' ';
            let named =
                titles.clone().find(|(_, row)| names_start(row) && (!is_spaced || row.len() == cells));
            let unnamed = titles.filter(|(_, row)| is_names(row) && (2..=row.len()).contains(&cells));
            let (place, _) = named.or(unnamed.last().filter(|_| !is_spaced))?;
            Some(Self { delimiter, place, rows })
        });
        headers.min_by_key(|header| !names_start(&header.rows[header.place]))
    }

    pub fn read(
        &self,
        lines: &mut Lines,
        hints: &Hints,
        account: &mut Account,
        take: &mut Take,
    ) -> Result<String> {
        let names = &self.rows[self.place];
        let roles = Roles::new(names, &self.rows[self.place + 1..], hints, account)?;
        let (mut csv, mut row, mut place) = (reader(lines, self.delimiter.0), StringRecord::new(), 0);
        while csv.read_record(&mut row)? {
            let cell = |column| row.get(column).unwrap_or("").trim();
            let is_header = || plain(cell(roles.start)) == plain(&names[roles.start]);
            match check_shape(&row, names.len(), self.delimiter.0).and_then(|()| roles.entry(cell)) {
                _ if place == self.place => {}
                Ok(entry) => take(entry)?,
                Err(_) if place < self.place || is_header() || is_note(&row) => {
                    account.passed_over += u64::from(!row.as_slice().trim().is_empty());
                }
                Err(error) => {
                    csv.get_mut().lines.blamed -= row.as_slice().trim_end().matches('\n').count() as u64;
                    bail!(
                        "{error:#}{}",
                        if row.as_slice().contains(char::is_numeric) { "" } else { TITLE_HINT }
                    );
                }
            }
            place += 1;
        }
        Ok(format!("a table parted by {}", self.delimiter.1))
    }
}

/// Nothing like a board may stand above the header, where it would be lost.
fn may_be_above_header(row: &[String]) -> bool {
    let line = row.join(" ");
    (line.starts_with(is_letter) || is_passed_over(&line, 9))
        && !row.iter().chain([&line]).any(|text| holds_board(text))
}

fn is_names(row: &[String]) -> bool {
    row.concat().contains(char::is_alphabetic) && row.iter().all(|cell| cell.parse::<f64>().is_err())
}

#[inline]
fn check_shape(row: &StringRecord, columns: usize, delimiter: u8) -> Result<()> {
    ensure!(
        row.iter().skip(columns).all(|cell| cell.trim().is_empty()),
        "the row has {} cells and the header {columns}; a cell that holds the delimiter needs quotation marks",
        row.len()
    );
    // A stray quotation mark would otherwise swallow the rows after it.
    let mut inner_lines = row.iter().flat_map(|cell| cell.lines().skip(1));
    let is_row = |line: &str| line.split(char::from(delimiter)).any(holds_long_board);
    let swallows = row.as_slice().contains('\n') && inner_lines.any(is_row);
    ensure!(!swallows, "a quotation mark is not closed before the next row");
    Ok(())
}

/// A row that has other cells may have lost its board, so it is no note unless it is a sentence or a total.
fn is_note(row: &StringRecord) -> bool {
    let text = row.iter().collect::<Vec<_>>().join(" ");
    let is_sentence = |cell: &str| {
        cell.trim() == text.trim() && cell.split_whitespace().count() > 2 && !cell.contains(char::is_numeric)
    };
    let is_alone = row.len() == 1 || row.iter().any(is_sentence);
    let is_total = row.iter().any(|cell| TOTALS.contains(&plain(cell.trim_end_matches([':', 's'])).as_str()));
    !without_comment(&text).contains(char::is_alphanumeric)
        || (is_alone && is_passed_over(&text, 9))
        || (is_total && !row.iter().any(holds_long_board))
}

/// A number of four digits is too often a 2x2 board by chance.
fn holds_long_board(cell: &str) -> bool {
    cell.len() > 4 && holds_board(cell)
}

fn reader<'a, 'b>(lines: &'a mut Lines<'b>, delimiter: u8) -> csv::Reader<Tidied<'a, 'b>> {
    let tidied = Tidied { lines, delimiter: char::from(delimiter).into(), line: VecDeque::new() };
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(tidied)
}

/// Lines as CSV has them: no spaces before a quotation mark, nor several for one delimiter. They come one at a
/// time, so the latest line is the last of the latest row.
struct Tidied<'a, 'b> {
    lines: &'a mut Lines<'b>,
    delimiter: String,
    line: VecDeque<u8>,
}

impl Read for Tidied<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.is_empty()
            && let Some(text) = self.lines.next().map_err(io::Error::other)?
        {
            let text = if self.delimiter == " " {
                without_comment(text).split_whitespace().collect::<Vec<_>>().join(" ").into()
            } else if text.contains(" \"") {
                let cells = text.split(&self.delimiter);
                let cells =
                    cells.map(|cell| if cell.trim().starts_with('"') { cell.trim_start() } else { cell });
                cells.collect::<Vec<_>>().join(&self.delimiter).into()
            } else {
                Cow::from(text)
            };
            writeln!(self.line, "{text}")?;
        }
        self.line.read(buffer)
    }
}
