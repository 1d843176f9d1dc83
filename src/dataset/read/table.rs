//! Tables: a header, and a row for each instance or answer.

use anyhow::{Result, anyhow, bail, ensure};
use csv::StringRecord;

use super::columns::{Column, Content, Roles, TakeFields, holds_board, plain};
use super::instances::Located;
use super::lines::Lines;
use super::rows::Table;
use super::title::{TITLE_HINT, is_letter, is_passed_over, labelled, names_goal, without_comment};
use super::{Account, Hints, Place};
use crate::puzzle::{NamedGoal, Size};

#[derive(Clone, Copy)]
struct Delimiter {
    byte: u8,
    /// What a table with it is called.
    layout: &'static str,
}

const DELIMITERS: [Delimiter; 5] = [
    Delimiter { byte: b',', layout: "CSV" },
    Delimiter { byte: b'\t', layout: "a table with tabs" },
    Delimiter { byte: b';', layout: "CSV with semicolons" },
    Delimiter { byte: b'|', layout: "a table with bars" },
    Delimiter { byte: b' ', layout: "a table with spaces" },
];
const TOTALS: [&str; 4] = ["total", "sum", "average", "mean"];

/// How many rows the header is looked for in, and the columns of boards.
const HEAD_ROWS: usize = 200;

pub struct Header {
    content: Content,
    delimiter: Delimiter,
    /// The rows of the head, and its place among them.
    rows: Vec<Vec<String>>,
    place: usize,
    /// Whether it names a column that makes it a header for certain.
    is_certain: bool,
}

impl Header {
    /// The row that names the starts' column or, failing that, the last row of names above the first board.
    pub fn find(head: &str, content: Content, hints: &Hints) -> Option<Self> {
        let present = DELIMITERS.into_iter().filter(|delimiter| head.as_bytes().contains(&delimiter.byte));
        let headers = present.filter_map(|delimiter| Self::with(delimiter, head, content, hints));
        headers.min_by_key(|header| !header.is_certain)
    }

    fn with(delimiter: Delimiter, head: &str, content: Content, hints: &Hints) -> Option<Self> {
        let mut lines = Lines::new(head.as_bytes());
        let (mut table, mut row, mut rows) =
            (Table::new(&mut lines, delimiter.byte), StringRecord::new(), Vec::new());
        while rows.len() < HEAD_ROWS && table.read(&mut row).unwrap_or(false) {
            rows.push(row.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>());
        }
        let is_key = |name: &String| {
            let id = (content == Content::Answers).then_some("id");
            [Some("start"), hints.start_column.as_deref(), id]
                .into_iter()
                .flatten()
                .any(|key| plain(key) == plain(name))
        };
        // Spaces part the words of titles and the tiles of boards too, so they need both signs.
        let is_spaced = delimiter.byte == b' ';
        let mut found = None;
        for (place, names) in rows.iter().enumerate().take_while(|(_, row)| may_be_above_header(row)) {
            let has_key = names.iter().any(is_key);
            let is_like_title = is_passed_over(&names.join(" ").replace('#', ""), 9);
            if names.len() < 2 || !(is_like_title || (has_key && !is_spaced)) {
                continue;
            }
            let below = &rows[place + 1..];
            let columns = Column::all(names, below);
            let has_board = |row: &&Vec<String>| {
                row.iter().any(|cell| holds_board(cell))
                    || columns.iter().any(|column| holds_board(&column.text_in(row)))
            };
            let first_row =
                below.iter().find(has_board).or(below.first().filter(|_| content == Content::Answers));
            let cells = first_row.map_or(0, Vec::len);
            if has_key && (!is_spaced || names.len() == cells) {
                found = Some((place, true));
                break;
            } else if !is_spaced && is_names(names) && (2..=names.len()).contains(&cells) {
                found = Some((place, false));
            }
        }
        found.map(|(place, is_certain)| Self { content, delimiter, rows, place, is_certain })
    }

    /// The value of a line above the header, such as `Size: 3x2`.
    fn stated(&self, is_it: impl Fn(&str, &str) -> bool) -> Option<String> {
        self.rows[..self.place].iter().rev().find_map(|row| {
            let line = row.join(" ");
            labelled(&line).filter(|(label, value)| is_it(label, value)).map(|(_, value)| value.to_owned())
        })
    }

    pub fn read(
        &self,
        lines: &mut Lines,
        hints: &Hints,
        account: &mut Account,
        take: &mut TakeFields,
    ) -> Result<String> {
        let names = &self.rows[self.place];
        let mut roles =
            Roles::new(names, &self.rows[self.place + 1..], "start", self.content, hints, account)?;
        ensure!(
            self.content == Content::Instances || roles.has_answers(),
            "answers need a column `id` or `start`, and a column `path` or `length`, but the columns are {}: \
             --path-column and --length-column give other names",
            names.join(", ")
        );
        let size = self.stated(|label, value| {
            plain(label) == "size" && value.contains('x') && value.parse::<Size>().is_ok()
        });
        let goal = self.stated(|label, value| names_goal(label) && value.parse::<NamedGoal>().is_ok());
        let (mut table, mut row) = (Table::new(lines, self.delimiter.byte), StringRecord::new());
        let text = |row: &StringRecord| row.iter().collect::<Vec<_>>().join(" ");
        for _ in 0..self.place {
            table.read(&mut row)?;
            account.pass_over(&text(&row))?;
        }
        table.read(&mut row)?;
        while table.read(&mut row)? {
            let cell = |column| row.get(column).unwrap_or("").trim();
            let is_header_again =
                names.iter().enumerate().all(|(column, name)| cell(column).eq_ignore_ascii_case(name));
            if is_header_again || is_empty(&row) {
                account.pass_over(&text(&row))?;
                continue;
            }
            let place = Place::Line(table.first_line());
            let mut fields = roles.fields(place, cell, account);
            fields.size = fields.size.or(size.as_deref());
            fields.goal = fields.goal.or(goal.as_deref().map(Into::into));
            if row.iter().skip(names.len()).any(|cell| !cell.trim().is_empty()) {
                fields.flaw = Some(format!(
                    "the row has {} cells and the header {}; a cell that holds the delimiter needs quotation marks",
                    row.len(),
                    names.len()
                ));
            }
            // A model's answer may hold any text, and an answer that is swallowed shows as missing.
            if self.content == Content::Instances {
                check_quotes_close(&row, names.len(), self.delimiter.byte)
                    .map_err(|error| Located { place, error })?;
            }
            match take(fields, account) {
                Ok(()) => {}
                Err(error) if error.is::<Located>() => return Err(error),
                Err(_) if is_note(&row) => account.pass_over(&text(&row))?,
                Err(error) => {
                    let hint = if row.as_slice().contains(char::is_numeric) { "" } else { TITLE_HINT };
                    bail!(Located { place, error: anyhow!("{error:#}{hint}") });
                }
            }
        }
        account.pass_over_comments(table.comments());
        Ok(self.delimiter.layout.to_owned())
    }
}

/// Refuses a first line such as `# goal,start`. A comment means nothing, so its columns would be taken in another order.
pub fn check_header_is_no_comment(head: &str) -> Result<()> {
    let mut lines = head.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    let Some(comment) = lines.next().and_then(|line| line.strip_prefix('#').or(line.strip_prefix("//")))
    else {
        return Ok(());
    };
    let Some(row) = lines.map(without_comment).find(|line| !line.is_empty()) else { return Ok(()) };
    for Delimiter { byte, .. } in DELIMITERS {
        let cells = |line: &str| {
            let mut lines = Lines::new(line.trim().as_bytes());
            let mut row = StringRecord::new();
            let _ = Table::new(&mut lines, byte).read(&mut row);
            row
        };
        let (names, cells) = (cells(comment), cells(row));
        let has = |is_it: fn(&str) -> bool| names.iter().any(|name| is_it(&plain(name)));
        let (has_start, has_goal) = (has(|name| name == "start"), has(names_goal));
        let is_pair = has_start && has_goal && super::layout::holds_pair(row);
        let is_as_wide = names.len() > 1 && names.len() == cells.len() && cells.iter().any(holds_board);
        if is_pair || (is_as_wide && (has_start || has_goal)) {
            let error = anyhow!("this comment names the columns, but a comment means nothing: remove the #");
            bail!(Located { place: Place::Line(1), error });
        }
    }
    Ok(())
}

/// Refuses a title such as `Target Initial` above pairs, which are read with the start first.
pub fn check_goal_is_not_first(head: &str) -> Result<()> {
    let lines: Vec<_> =
        head.lines().map(without_comment).filter(|line| !line.is_empty()).take(HEAD_ROWS).collect();
    let Some(first_pair) = lines.iter().position(|line| super::layout::holds_pair(line)) else {
        return Ok(());
    };
    let Some(title) = lines[..first_pair].last() else { return Ok(()) };
    let names: Vec<_> = title.split_whitespace().collect();
    ensure!(
        !matches!(names[..], [goal, last] | [_, goal, last] if names_goal(goal) && last.chars().all(is_letter)),
        "`{title:.80}` may say that the goals come first: call the columns `goal` and `start`{TITLE_HINT}"
    );
    Ok(())
}

/// A row that is a board is no title, so the header is not below it.
fn may_be_above_header(row: &[String]) -> bool {
    let line = row.join(" ");
    (line.starts_with(is_letter) || is_passed_over(&line, 9))
        && !row.iter().chain([&line]).any(|text| holds_board(text))
}

fn is_names(row: &[String]) -> bool {
    row.concat().contains(char::is_alphabetic) && row.iter().all(|cell| cell.parse::<f64>().is_err())
}

/// A stray quotation mark would swallow the rows after it.
#[inline]
fn check_quotes_close(row: &StringRecord, columns: usize, delimiter: u8) -> Result<()> {
    if !row.as_slice().contains('\n') {
        return Ok(());
    }
    let is_row = |line: &str| {
        let cells: Vec<_> = line.split(char::from(delimiter)).collect();
        // The lines of a path or of a note have no id before a delimiter, and no board beside other cells.
        let has_id = cells.len() == columns
            && cells[0].parse::<u64>().is_ok()
            && cells.iter().any(|cell| cell.len() > 2);
        cells.len() > 1 && (has_id || cells.iter().any(|cell| holds_long_board(cell)))
    };
    let mut inner_lines = row.iter().flat_map(|cell| cell.lines().skip(1));
    ensure!(!inner_lines.any(is_row), "a quotation mark is not closed before the next row");
    Ok(())
}

/// A ruler, or a row of empty cells.
#[inline]
fn is_empty(row: &StringRecord) -> bool {
    !row.as_slice().contains(char::is_alphanumeric)
}

/// A row that has other cells may have lost its board, so it is no note unless it is a sentence or a total.
fn is_note(row: &StringRecord) -> bool {
    let text = row.iter().collect::<Vec<_>>().join(" ");
    let is_sentence = |cell: &str| {
        cell.trim() == text.trim() && cell.split_whitespace().count() > 2 && !cell.contains(char::is_numeric)
    };
    let is_alone = row.len() == 1 || row.iter().any(is_sentence);
    let is_total = row.iter().any(|cell| TOTALS.contains(&plain(cell.trim_end_matches([':', 's'])).as_str()));
    (is_alone && is_passed_over(&text, 9)) || (is_total && !row.iter().any(holds_long_board))
}

/// A number of four digits is too often a 2x2 board by chance.
fn holds_long_board(cell: &str) -> bool {
    cell.len() > 4 && holds_board(cell)
}
