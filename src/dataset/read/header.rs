//! Finding a table's header among the first lines of a file.

use anyhow::{Result, bail, ensure};

use super::Hints;
use super::cells::Splitter;
use super::looks::{has_tiles, names_goal};
use crate::puzzle::BoardError;
use crate::puzzle::notation::Written;

pub struct Header {
    /// The header's line; the rows come after it.
    pub line: u64,
    pub delimiter: u8,
    pub names: Vec<String>,
    pub start: usize,
    pub goal: Option<usize>,
    pub id: Option<usize>,
    pub size: Option<usize>,
    pub length: Option<usize>,
    pub path: Option<usize>,
}

/// A column's name without what does not matter in it.
pub fn plain(name: &str) -> String {
    name.trim_matches(|c: char| c.is_whitespace() || c == '#').to_lowercase()
}

fn holds_board(cell: &str) -> bool {
    match Written::board_tiles(cell) {
        Err(BoardError::LeadingZeroDropped) => cell.len() >= 8,
        result => result.is_ok_and(|written| written.tiles().len() >= 4),
    }
}

/// A header names the start's column or, failing that, is the last row of names above a row with a board in a cell.
pub fn find(head: &[String], options: &Hints) -> Result<Option<Header>> {
    let start_name = plain(options.start_column.as_deref().unwrap_or("start"));
    let tables = [b',', b'\t', b';', b'|'].map(|delimiter| (delimiter, rows(head, delimiter)));
    for by_name in [true, false] {
        for (delimiter, rows) in &tables {
            // No board may stand above the header, where it would be lost.
            let above = rows.iter().take_while(|row| !row.has_board()).count();
            let first_row = rows.get(above);
            if first_row.is_some_and(|row| row.cells.len() < 2) {
                continue;
            }
            let mut candidates = (0..above).filter(|&at| rows[at].cells.len() > 1);
            let found = if by_name {
                candidates.find(|&at| rows[at].cells.iter().any(|name| plain(name) == start_name))
            } else if first_row
                .is_some_and(|row| row.cells.iter().any(|cell| holds_board(cell) || has_tiles(cell)))
            {
                candidates.rfind(|&at| rows[at].is_names())
            } else {
                None
            };
            if let Some(at) = found {
                return header(*delimiter, &rows[at], &rows[at + 1..], options).map(Some);
            }
        }
    }
    Ok(None)
}

struct HeadRow {
    line: u64,
    cells: Vec<String>,
}

impl HeadRow {
    fn has_board(&self) -> bool {
        self.cells.iter().any(|cell| holds_board(cell)) || has_tiles(&self.cells.join(" "))
    }

    fn is_names(&self) -> bool {
        let mut filled = self.cells.iter().filter(|cell| !cell.is_empty());
        filled.clone().any(|cell| cell.contains(char::is_alphabetic))
            && filled.all(|cell| cell.parse::<f64>().is_err())
    }
}

fn rows(head: &[String], delimiter: u8) -> Vec<HeadRow> {
    let (mut cells, mut rows) = (Splitter::new(delimiter), Vec::new());
    for (line, text) in (1..).zip(head) {
        if cells.add_line(text).unwrap_or(false)
            && cells.iter().any(|cell| cell.contains(char::is_alphanumeric))
        {
            rows.push(HeadRow { line, cells: cells.iter().map(str::to_owned).collect() });
        }
    }
    rows
}

fn header(delimiter: u8, row: &HeadRow, below: &[HeadRow], options: &Hints) -> Result<Header> {
    let names: Vec<_> = row.cells.iter().map(|name| plain(name)).collect();
    let column = |usual: &str, given: Option<&String>| -> Result<Option<usize>> {
        let name = given.map_or_else(|| usual.to_owned(), |name| plain(name));
        let mut found = (0..names.len()).filter(|&column| names[column] == name);
        let column = found.next();
        ensure!(found.next().is_none(), "two columns are called `{name}`");
        ensure!(
            column.is_some() || given.is_none(),
            "there is no column `{name}`; the columns are {}",
            row.cells.join(", ")
        );
        Ok(column)
    };
    let boards = |column: usize| {
        below.iter().filter_map(|row| row.cells.get(column)).filter(|cell| holds_board(cell)).count()
    };
    let most = (0..names.len()).map(boards).max().unwrap_or(0);
    let of_boards = || (0..names.len()).filter(|&column| 2 * boards(column) > most);
    let start = column("start", options.start_column.as_ref())?;
    let goal = column("goal", options.goal_column.as_ref())?;
    let goal =
        goal.or_else(|| of_boards().find(|&column| Some(column) != start && names_goal(&names[column])));
    let start = if let Some(start) = start {
        start
    } else {
        let found: Vec<_> = of_boards().filter(|&column| Some(column) != goal).collect();
        match found[..] {
            [only] => only,
            [] => bail!("no column of starts was found: name it with --start-column"),
            _ => {
                let found: Vec<_> = found.iter().map(|&column| row.cells[column].as_str()).collect();
                bail!(
                    "several columns hold boards ({}): name them with --start-column and --goal-column",
                    found.join(", ")
                )
            }
        }
    };
    let (id, size) = (column("id", None)?, column("size", None)?);
    let (length, path) = (column("length", options.length_column.as_ref())?, column("path", None)?);
    Ok(Header { line: row.line, delimiter, names, start, goal, id, size, length, path })
}
