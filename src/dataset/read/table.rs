//! Tables: a header, and a row for each instance.

use std::io::{self, Read};

use anyhow::{Result, ensure};
use csv::StringRecord;

use super::columns::{Roles, holds_board, plain};
use super::lines::Lines;
use super::title::{TITLE_HINT, is_letter, is_passed_over, without_comment};
use super::{Account, Hints, Take};

const DELIMITERS: [(u8, &str); 5] =
    [(b',', "commas"), (b'\t', "tabs"), (b';', "semicolons"), (b'|', "bars"), (b' ', "spaces")];
const TOTALS: [&str; 4] = ["total", "sum", "average", "mean"];

pub struct Header {
    delimiter: (u8, &'static str),
    /// Its place among the rows, and the rows of the head.
    place: usize,
    rows: Vec<Vec<String>>,
}

impl Header {
    /// The row that names the start's column or, failing that, the last row of names above the first board.
    pub fn find(lines: &Lines, hints: &Hints) -> Option<Self> {
        let start = plain(hints.start_column.as_deref().unwrap_or("start"));
        let tables = DELIMITERS.map(|delimiter| {
            let cells = |row: StringRecord| row.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>();
            (
                delimiter,
                reader(&mut lines.head(), delimiter.0)
                    .records()
                    .map_while(Result::ok)
                    .map(cells)
                    .collect::<Vec<_>>(),
            )
        });
        let mut choices =
            [true, false].into_iter().flat_map(|by_name| tables.iter().map(move |table| (by_name, table)));
        choices.find_map(|(by_name, (delimiter, rows))| {
            // Nothing like a board may stand above the header, where it would be lost.
            let is_title = |row: &[String]| is_passed_over(&row.join(" "), 9);
            let is_like_board =
                |row: &[String]| row.iter().chain([&row.join(" ")]).any(|text| holds_board(text));
            let titles = rows
                .iter()
                .take_while(|row| {
                    !is_like_board(row) && (is_title(row) || (by_name && row[0].starts_with(is_letter)))
                })
                .count();
            let first = rows[titles..].iter().find(|row| row.iter().any(|cell| holds_board(cell)));
            let is_under = |names: &[String]| first.is_some_and(|row| (2..=names.len()).contains(&row.len()));
            let is_names = |row: &[String]| {
                row.iter().any(|cell| cell.contains(char::is_alphabetic))
                    && row.iter().all(|cell| cell.parse::<f64>().is_err())
            };
            let mut places = (0..titles).filter(|&place| rows[place].len() > 1 && is_title(&rows[place]));
            // Spaces part the words of titles and the tiles of boards too, so they need both signs.
            let place = match (by_name, delimiter.0 == b' ') {
                (true, is_spaced) => places.find(|&place| {
                    rows[place].iter().any(|name| plain(name) == start)
                        && (!is_spaced || first.is_some_and(|row| row.len() == rows[place].len()))
                }),
                (false, false) => places.rfind(|&place| is_names(&rows[place]) && is_under(&rows[place])),
                (false, true) => None,
            }?;
            Some(Self { delimiter: *delimiter, place, rows: rows.clone() })
        })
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
        let (mut csv, mut row) = (reader(lines, self.delimiter.0), StringRecord::new());
        let mut read = || -> Result<()> {
            for place in 0.. {
                if !csv.read_record(&mut row)? {
                    break;
                }
                let cell = |column| row.get(column).unwrap_or("").trim();
                match check_shape(&row, names.len(), self.delimiter.0).and_then(|()| roles.entry(cell)) {
                    _ if place == self.place => {}
                    Ok(entry) => take(entry)?,
                    Err(error) => {
                        let is_header = plain(cell(roles.start)) == plain(&names[roles.start]);
                        let hint = if row.iter().any(|cell| cell.contains(char::is_numeric)) {
                            ""
                        } else {
                            TITLE_HINT
                        };
                        ensure!(place < self.place || is_header || is_note(&row), "{error:#}{hint}");
                        account.passed_over += u64::from(row.iter().any(|cell| !cell.trim().is_empty()));
                    }
                }
            }
            Ok(())
        };
        if let Err(error) = read() {
            // The reader runs ahead, so only an error of its own is at the latest line.
            let line = row.position().filter(|_| !error.is::<csv::Error>()).map(csv::Position::line);
            lines.blamed = line.unwrap_or(lines.blamed);
            return Err(error);
        }
        Ok(format!("a table parted by {}", self.delimiter.1))
    }
}

#[inline]
fn check_shape(row: &StringRecord, columns: usize, delimiter: u8) -> Result<()> {
    ensure!(
        row.iter().skip(columns).all(|cell| cell.trim().is_empty()),
        "the row has {} cells and the header {columns}; a cell that holds the delimiter needs quotation marks",
        row.len()
    );
    // A stray quotation mark would otherwise swallow the rows after it.
    let swallows = |cell: &str| {
        cell.lines()
            .skip(1)
            .any(|line| line.split(char::from(delimiter)).any(|cell| cell.len() > 4 && holds_board(cell)))
    };
    ensure!(
        !row.as_slice().contains('\n') || !row.iter().any(swallows),
        "a quotation mark is not closed before the next row"
    );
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
        || (is_total && !row.iter().any(|cell| cell.len() > 4 && holds_board(cell)))
}

fn reader(lines: &mut Lines, delimiter: u8) -> csv::Reader<Tidied<'_>> {
    let tidied = Tidied { lines, delimiter: delimiter.into(), line: io::Cursor::default() };
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(tidied)
}

/// Lines as CSV has them: no spaces before a quotation mark, nor several for one delimiter.
struct Tidied<'a> {
    lines: &'a mut Lines,
    delimiter: char,
    line: io::Cursor<String>,
}

impl Read for Tidied<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64 {
            let Some(text) = self.lines.next().map_err(io::Error::other)? else { return Ok(0) };
            self.line.set_position(0);
            let (line, delimiter) = (self.line.get_mut(), self.delimiter);
            line.clear();
            if delimiter == ' ' {
                *line = without_comment(text).split_whitespace().collect::<Vec<_>>().join(" ");
            } else if text.contains(" \"") {
                let cells = text
                    .split(delimiter)
                    .map(|cell| if cell.trim_start().starts_with('"') { cell.trim_start() } else { cell });
                *line = cells.collect::<Vec<_>>().join(&delimiter.to_string());
            } else {
                line.push_str(text);
            }
            // An empty line would be skipped, and be taken for the line of the row after it.
            line.push_str(if line.is_empty() { " \n" } else { "\n" });
        }
        self.line.read(buffer)
    }
}
