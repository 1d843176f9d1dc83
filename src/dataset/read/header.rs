//! Finding a table's header among the first lines of a file.

use anyhow::{Result, bail, ensure};

use super::Options;
use super::line::resembles_board;
use super::table::Cells;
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
        result => result.is_ok(),
    }
}

/// A header names the start's column or, failing that, is the last line above a row with a board in a cell.
pub fn find(head: &[String], options: &Options) -> Result<Option<Header>> {
    let start_name = plain(options.start_column.as_deref().unwrap_or("start"));
    let tables = [b',', b'\t', b';'].map(|delimiter| (delimiter, rows(head, delimiter)));
    let names_start = |rows: &[Row]| {
        let next_is_a_row = rows.get(1).is_none_or(|row| row.cells.len() > 1);
        next_is_a_row && rows[0].cells.iter().any(|name| plain(name) == start_name)
    };
    let tops_boards = |rows: &[Row]| {
        rows.get(1).is_some_and(|row| row.cells.len() > 1 && row.cells.iter().any(|cell| holds_board(cell)))
    };
    for is_header in [&names_start as &dyn Fn(&[Row]) -> bool, &tops_boards] {
        for (delimiter, rows) in &tables {
            let above_boards =
                rows.iter().take_while(|row| !row.cells.iter().any(|cell| holds_board(cell))).count();
            let could_be = |row: &Row| row.cells.len() > 1 && !resembles_board(&row.cells.join(" "));
            if let Some(at) = (0..above_boards).find(|&at| could_be(&rows[at]) && is_header(&rows[at..])) {
                // A board above the header would be lost, so such a file is left to the rules for text.
                if !rows[..at].iter().any(|row| resembles_board(&row.cells.join(" "))) {
                    return header(*delimiter, &rows[at], &rows[at + 1..], options).map(Some);
                }
            }
        }
    }
    Ok(None)
}

struct Row {
    line: u64,
    cells: Vec<String>,
}

fn rows(head: &[String], delimiter: u8) -> Vec<Row> {
    let (mut cells, mut rows) = (Cells::new(delimiter), Vec::new());
    for (line, text) in (1..).zip(head) {
        if cells.add_line(text).unwrap_or(false) && cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row { line, cells: cells.iter().map(str::to_owned).collect() });
        }
    }
    rows
}

fn header(delimiter: u8, row: &Row, below: &[Row], options: &Options) -> Result<Header> {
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
    let goal = column("goal", options.goal_column.as_ref())?;
    let start = if let Some(start) = column("start", options.start_column.as_ref())? {
        start
    } else {
        let boards = |column: usize| {
            below.iter().filter(|row| row.cells.get(column).is_some_and(|cell| holds_board(cell))).count()
        };
        let most = (0..names.len()).map(boards).max().unwrap_or(0);
        let found: Vec<_> =
            (0..names.len()).filter(|&column| Some(column) != goal && 2 * boards(column) > most).collect();
        match found[..] {
            [only] => only,
            [] => bail!("no column but the goal's holds boards: name the start's with --start-column"),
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
