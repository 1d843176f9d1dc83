//! Choosing the layout of plain text: the one that reads the head of the file, if all that do so agree.

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use super::entry::Place;
use super::instances::Located;
use super::layout::{Layout, too_large};
use super::lines::{self, Lines};
use super::scan::Scanner;
use super::title::TITLE_HINT;
use super::{Account, Hints, text};
use crate::puzzle::{Board, BoardError, Size, SizeError, notation};

/// How many instances a layout must read to fit a long file.
const ENOUGH: usize = 100;

/// What a layout makes of the head.
struct Reading {
    layout: Layout,
    instances: Vec<(Board, Option<Board>)>,
    stop: Option<Stop>,
}

/// Where a layout stopped, and why.
struct Stop {
    error: Error,
    line: u64,
    boards_before: usize,
    has_shape: bool,
    /// How many lines it had looked at.
    reach: u64,
}

impl Reading {
    fn of(layout: Layout, head: &str, hints: &Hints) -> Self {
        let (mut lines, mut account, mut instances) =
            (Lines::new(head.as_bytes()), Account::default(), Vec::new());
        let mut scanner = Scanner::new(&mut lines, layout, &mut account);
        let read = text::pair_up(&mut scanner, hints, &mut |entry, _| {
            instances.push((entry.start, entry.goal));
            (instances.len() < ENOUGH).then_some(()).context("it fits")
        });
        // Four small numbers are too often a 2x2 board by chance.
        let is_tiny = scanner.latest.is_some_and(|latest| latest.size.cells() == 4);
        let stop = read.err().filter(|_| instances.len() < ENOUGH).map(|error| Stop {
            error,
            line: scanner.lines.blamed,
            boards_before: if scanner.found == 1 && is_tiny { 0 } else { scanner.found },
            reach: scanner.lines.number,
            has_shape: scanner.has_shape,
        });
        Self { layout, instances, stop }
    }

    /// Whether it stopped only because its boards could have several shapes.
    fn lacks_only_size(&self, head: &str, hints: &Hints) -> bool {
        let error = self.stop.as_ref().and_then(|stop| stop.error.downcast_ref());
        let Some(&BoardError::AmbiguousSize(_, size)) = error else { return false };
        Self::of(Layout { size: Some(size), ..self.layout }, head, hints).stop.is_none()
    }
}

/// If no layout fits but one is certain, that one is returned, and will give its own error.
pub fn layout(head: &str, hints: &Hints) -> Result<Layout> {
    let (mut fitting, mut stopped) = (None::<Reading>, Vec::new());
    for layout in Layout::all(hints) {
        let reading = Reading::of(layout, head, hints);
        let boards = reading.stop.as_ref().map_or(reading.instances.len(), |stop| stop.boards_before);
        if layout.is_numbered && boards < 2 {
            // One number above one board is no id.
        } else if fitting.is_none() && reading.lacks_only_size(head, hints) {
            // Tiles that make a board of an unknown shape must not be taken for an id and a smaller board.
            return Ok(layout);
        } else if let Some(stop) = reading.stop {
            let is_size_a_guess = layout.size != hints.size();
            if stop.boards_before > 0 || !is_size_a_guess {
                stopped.push((layout, stop));
            }
        } else if let Some(first) = &fitting {
            ensure!(
                reading.instances.is_empty() || first.instances == reading.instances,
                "it can be read as {} or as {layout}, which differ: give --size, or a header with `start` above the boards",
                first.layout
            );
        } else if !reading.instances.is_empty() {
            fitting = Some(reading);
        }
    }
    fitting.map_or_else(|| furthest(stopped, head, hints), |reading| Ok(reading.layout))
}

/// A layout is certain if it has read a board, or has stopped at what has the shape of one.
fn furthest(stopped: Vec<(Layout, Stop)>, head: &str, hints: &Hints) -> Result<Layout> {
    let progress = |(_, stop): &(Layout, Stop)| {
        (stop.boards_before, stop.has_shape, if stop.has_shape { stop.reach } else { stop.line })
    };
    // Of equals, the plainest.
    let Some((layout, stop)) = stopped.into_iter().rev().max_by_key(progress) else {
        return Ok(Layout::default());
    };
    let is_cut_off = head.len() as u64 >= lines::BLOCK && stop.line >= head.lines().count() as u64;
    if stop.boards_before > 0
        || stop.has_shape
        || is_cut_off
        || hints.format.is_some()
        || stop.error.is::<lines::NoText>()
    {
        return Ok(layout);
    }
    let (rest, place) = (lines_from(head, stop.line), Place::Line(stop.line));
    if let Some(error) = too_large_grid(&rest) {
        bail!(Located { place, error });
    }
    let line = rest.first().map_or("", |line| line.trim());
    let verdict = match notation::words(line).count() {
        ..2 => " is no board".to_owned(),
        words => format!(": these {words} words are no board"),
    };
    let error = anyhow!(
        "`{line:.80}`{verdict}. A line holds a board, a start and its goal, or a row of a grid, perhaps after an id. \
         More columns need a header, with `start` above the boards{TITLE_HINT}"
    );
    bail!(Located { place, error })
}

fn lines_from(head: &str, first: u64) -> Vec<String> {
    let mut lines = Lines::new(head.as_bytes());
    let all = std::iter::from_fn(|| lines.next().ok().flatten().map(str::to_owned));
    all.skip(first.saturating_sub(1) as usize).collect()
}

/// The error for rows that hold each number from 0 up once, in a size that there is not.
fn too_large_grid(lines: &[String]) -> Option<Error> {
    let (columns, mut tiles) = (notation::words(lines.first()?).count(), Vec::new());
    for (rows, line) in (1..).zip(lines).take(100) {
        tiles.extend(notation::words(line).map(|word| word.text.parse().unwrap_or(0_usize)));
        tiles.sort_unstable();
        if tiles.iter().copied().eq(0..rows * columns) && Size::new(rows, columns) == Err(SizeError::TooLarge)
        {
            return Some(too_large(rows, columns));
        }
    }
    None
}
