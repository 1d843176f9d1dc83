//! The format of Ethan Burns's `search`: the width and the height, then the cell of each tile in the start
//! and in the goal, the blank first.

use anyhow::{Context, Result, anyhow, ensure};

use super::Account;
use super::entry::{Entry, Take};
use super::lines::Lines;
use super::title::without_comment;
use crate::puzzle::{Board, Size};

const CAPTIONS: [&str; 2] = ["starting positions for each tile:", "goal positions:"];

pub fn fits(head: &str) -> bool {
    head.split(['\r', '\n']).any(|line| says(line, CAPTIONS[0]))
}

fn says(line: &str, caption: &str) -> bool {
    line.split_whitespace().eq(caption.split(' '))
}

pub fn read(lines: &mut Lines, account: &mut Account, take: &mut Take) -> Result<String> {
    let mut numbers = Vec::new();
    while let Some(line) = lines.next()?.map(without_comment) {
        for word in line.split_whitespace().filter(|_| !CAPTIONS.iter().any(|caption| says(line, caption))) {
            numbers.push(word.parse::<usize>().map_err(|_| anyhow!("`{word:.40}` is no position"))?);
        }
        let [columns, rows, cells @ ..] = &numbers[..] else { continue };
        let size = Size::new(*rows, *columns).with_context(|| format!("a {rows}x{columns} board"))?;
        if cells.len() == 2 * size.cells() {
            let (start, goal) = cells.split_at(size.cells());
            let entry = Entry::listed(lines.number, board(size, start)?);
            take(Entry { goal: Some(board(size, goal)?), ..entry }, account)?;
            numbers.clear();
        }
    }
    ensure!(numbers.is_empty(), "the positions do not make a whole start and goal");
    Ok("the cell of each tile".to_owned())
}

fn board(size: Size, cells: &[usize]) -> Result<Board> {
    let tile = |cell| (0..).zip(cells).find(|(_, other)| **other == cell).map(|(tile, _)| tile);
    let tiles =
        (0..size.cells()).map(|cell| tile(cell).with_context(|| format!("no tile is in cell {cell}")));
    Ok(Board::new(size, &tiles.collect::<Result<Vec<_>>>()?)?)
}
