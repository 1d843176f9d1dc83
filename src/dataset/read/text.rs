//! Plain text in a known layout: its boards, and which of them are starts and which their goals.

use anyhow::{Context, Result, bail, ensure};

use super::layout::{Layout, too_large, width};
use super::lines::Lines;
use super::title::{is_letter, is_passed_over, names_goal, without_comment};
use super::{Entry, Hints, Take};
use crate::dataset::Label;
use crate::puzzle::notation::{self, Written};
use crate::puzzle::{Board, MAX_CELLS, Size};

/// Something, and the line that it stands on.
#[derive(Clone, Copy, Default)]
struct At<T> {
    line: u64,
    value: T,
}

/// What the lines above a board have said of it.
#[derive(Default)]
struct Heading {
    size: Option<Size>,
    number: Option<At<u64>>,
    is_goal: bool,
}

struct Text<'a> {
    lines: &'a mut Lines,
    layout: Layout,
    /// Without their comments. They are empty at the end of the file.
    current: At<String>,
    next: At<String>,
    passed_over: u64,
    count: Option<At<u64>>,
    /// The size of the latest board, and whether its blank was the highest number.
    latest: Option<(Size, bool)>,
}

/// Returns how many lines were passed over.
pub fn read(lines: &mut Lines, layout: Layout, hints: &Hints, take: &mut Take) -> Result<u64> {
    let mut text = Text {
        lines,
        layout,
        current: At::default(),
        next: At::default(),
        passed_over: 0,
        count: None,
        latest: None,
    };
    text.advance()?;
    if hints.format.is_some_and(|format| format.counted) && text.advance()? {
        let At { line, value } = &text.current;
        let count = value
            .parse()
            .ok()
            .with_context(|| format!("`{value:.80}` stands where the number of cases should"))?;
        text.count = Some(At { line: *line, value: count });
    }
    let (mut waiting, mut common_goal, mut instances) = (None::<At<Entry>>, None::<Board>, 0);
    let mut alternates = hints.pairs || hints.format.is_some_and(|format| format.goal.is_none());
    loop {
        let mut found = text.entry()?;
        let is_first = instances == 0 && waiting.is_none() && common_goal.is_none();
        // With no goal given, a count above one-word boards is hdu3567's input.
        alternates |= is_first && hints.goal().is_none() && text.count.is_some() && text.is_like_hdu3567();
        let is_goal = |(next, is_named): &mut (At<Entry>, bool)| {
            next.value.goal.is_none() && (*is_named || (alternates && waiting.is_some()))
        };
        if let Some((At { value: goal, .. }, _)) = found.take_if(is_goal) {
            match waiting.as_mut().filter(|start| start.value.goal.is_none() && common_goal.is_none()) {
                Some(start) => start.value.goal = Some(goal.start),
                None if is_first => (common_goal, alternates) = (Some(goal.start), false),
                None => bail!("this goal follows no start"),
            }
        } else if found.is_none() && waiting.is_none() {
            break;
        }
        if let Some(At { line, value: start }) =
            std::mem::replace(&mut waiting, found.map(|(entry, _)| entry))
        {
            text.lines.blamed = line;
            ensure!(
                start.goal.is_some() || !alternates,
                "this start has no goal after it; for a file of starts alone, give --goal"
            );
            take(Entry { goal: start.goal.or(common_goal), ..start })?;
            instances += 1;
        }
    }
    if let Some(At { line, value: count }) = text.count.filter(|count| count.value != instances) {
        text.lines.blamed = line;
        let hint = match (alternates, hints.format) {
            (false, None) if 2 * count == instances => "; if starts and goals take turns, give --pairs",
            (true, None) if count == 2 * instances => "; if these are all starts, give --goal",
            _ => "",
        };
        bail!("the count is {count}, but the number of cases is {instances}{hint}");
    }
    ensure!(!layout.is_numbered || instances > 1, "one number above one board is no id");
    Ok(text.passed_over)
}

impl Text<'_> {
    /// Moves on to the next line that is not empty, a comment or a ruler.
    #[inline]
    fn advance(&mut self) -> Result<bool> {
        std::mem::swap(&mut self.current, &mut self.next);
        self.next.value.clear();
        while let Some(line) = self.lines.next()? {
            // `# goal` is a title.
            let is_title = line.starts_with('#')
                && line.split_whitespace().count() <= 3
                && !line.contains(char::is_numeric)
                && names_goal(line);
            let text = if is_title { line.trim_start_matches('#') } else { without_comment(line) };
            if text.contains(char::is_alphanumeric) {
                self.next.value.push_str(text);
                break;
            }
            self.passed_over += u64::from(!line.trim().is_empty());
        }
        self.next.line = self.lines.number;
        self.lines.blamed = self.current.line;
        Ok(!self.current.value.is_empty())
    }

    /// The next board or pair, and whether it is called a goal.
    fn entry(&mut self) -> Result<Option<(At<Entry>, bool)>> {
        let mut heading = Heading::default();
        while self.advance()? {
            let (line, size) = (self.current.line, heading.size.or(self.layout.size));
            let (mut entry, has_high_blank) = if self.layout.has_grids && self.starts_grid() {
                self.grid(size, heading.number)?
            } else {
                let is_number = size.is_none() && lone_number(&self.current.value).is_some();
                match self.layout.entry(&self.current.value, size) {
                    Ok(read) if !is_number => read,
                    _ if self.add_to(&mut heading)? => continue,
                    read => read.with_context(|| format!("`{:.80}`", self.current.value))?,
                }
            };
            let is_alike = self.latest.is_none_or(|(_, before)| before == has_high_blank);
            ensure!(
                is_alike,
                "this board and the one before it differ in whether the highest number is the blank"
            );
            let number = self.id_above(heading.number, entry.start.size())?;
            self.latest = Some((entry.start.size(), has_high_blank));
            let is_goal = heading.is_goal || entry.id.as_ref().is_some_and(|id| names_goal(id.as_str()));
            entry.id = entry.id.or(number);
            return Ok(Some((At { line, value: entry }, is_goal)));
        }
        if let Some(At { line, value: value @ 1.. }) = heading.number {
            self.lines.blamed = line;
            bail!("no board follows the number {value}");
        }
        Ok(None)
    }

    /// Takes the current line as a size, a number or a title, if it is one.
    fn add_to(&mut self, heading: &mut Heading) -> Result<bool> {
        let At { line, value: text } = &self.current;
        let cells = self.layout.size.or(self.latest.map(|(size, _)| size)).map_or(9, Size::cells);
        if let Some((rows, columns)) = stated_size(text, width(&self.next.value)) {
            let stated = Size::new(rows, columns).map_err(|_| too_large(rows, columns))?;
            ensure!(
                self.layout.size.is_none_or(|given| given == stated),
                "the size here is {stated}, not the one that was given"
            );
            heading.size = Some(stated);
        } else if let Some(value) = lone_number(text) {
            if let Some(count) = heading.number.replace(At { line: *line, value }) {
                ensure!(
                    self.latest.is_none() && self.count.is_none(),
                    "the number {value} stands where a board should"
                );
                self.count = Some(count);
            }
        } else if is_passed_over(text, cells) {
            heading.is_goal = names_goal(text);
            self.passed_over += 1;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether this line and the next are short rows that are written alike.
    fn starts_grid(&self) -> bool {
        let [this, next] = [&self.current.value, &self.next.value];
        let shape = |line: &str| (width(line), notation::words(line).nth(1).is_none());
        let is_size = stated_size(this, width(next)).is_some_and(|(rows, columns)| rows == columns);
        shape(this) == shape(next)
            && width(this) > 1
            && !is_size
            && this.contains(char::is_numeric)
            && !this.contains([':', '='])
            && (width(this) < 9 || notation::parse(this, self.layout.size).is_err())
            && (Written::scan(this).is_ok() || !is_passed_over(this, 9))
    }

    /// Reads as many rows as were declared or, if none were, until they make a board that the next does not go on with.
    fn grid(&mut self, size: Option<Size>, number: Option<At<u64>>) -> Result<(Entry, bool)> {
        let (first, columns, mut text) =
            (self.current.line, width(&self.current.value), self.current.value.clone());
        let square = number
            .filter(|number| number.value == columns as u64 && !self.layout.is_numbered)
            .map(|_| columns);
        let like_latest = self.latest.map(|(size, _)| size).filter(|size| size.columns() == columns);
        // Above the first grid, the number may as well be the file's count.
        let declared =
            size.map(Size::rows).or(square.filter(|_| self.latest.is_some())).or(like_latest.map(Size::rows));
        let mut rows = 1;
        let is_row = |line: &str| !line.is_empty() && (width(line) == columns || !is_passed_over(line, 4));
        while is_row(&self.next.value)
            && declared.map_or_else(|| self.goes_on(&text, rows, columns), |due| rows < due)
        {
            self.advance()?;
            text.extend(["/", &self.current.value]);
            rows += 1;
        }
        self.lines.blamed = first;
        let declared = declared.or(square.filter(|&due| rows < due && Written::board_tiles(&text).is_err()));
        if let Some(due) = declared.filter(|&due| due != rows) {
            bail!("this grid has {rows} rows, where {due} were declared or are in the grid before it");
        }
        ensure!(rows * columns <= MAX_CELLS, too_large(rows, columns));
        let read = Written::board_tiles(&text)
            .and_then(|written| Ok((written.board(size)?, written.has_high_blank)));
        let (start, has_high_blank) = read.with_context(|| format!("`{text:.80}`"))?;
        Ok((Entry { id: None, start, goal: None, expected: None }, has_high_blank))
    }

    fn goes_on(&self, so_far: &str, rows: usize, columns: usize) -> bool {
        if Written::board_tiles(so_far).is_err() || rows == 1 {
            // A square with a wrong tile in it must not run on into the next board.
            return rows < columns || Written::scan(so_far).is_ok_and(|tiles| !tiles.repeats_a_tile());
        }
        // Only a higher tile shows that the board is larger. A slip beside it must not hide that.
        let is_spaced = notation::words(&self.current.value).nth(1).is_some();
        let next = &self.next.value;
        let highest = if is_spaced {
            notation::words(next).take(columns).filter_map(|word| notation::tile(word.text)).max()
        } else {
            next.bytes().take(columns).filter_map(notation::digit).max()
        };
        width(next) >= columns
            && highest.is_some_and(|tile| (rows * columns + 1..100).contains(&tile.into()))
            && !(next.starts_with(is_letter) && is_passed_over(next, 9))
    }

    /// Whether the current line is a 3x3 board in one word.
    fn is_like_hdu3567(&self) -> bool {
        notation::words(&self.current.value).next().is_some_and(|word| word.text.len() == Size::EIGHT.cells())
    }

    /// Settles what the number above a board is: its id, its side, or the file's count.
    #[inline]
    fn id_above(&mut self, number: Option<At<u64>>, size: Size) -> Result<Option<Label>> {
        // Above one-word boards it is a judge's count, even if that happens to be 3.
        let is_side = |number: u64| {
            [size.rows(), size.columns()] == [number as usize; 2]
                && (self.latest.is_some() || !self.is_like_hdu3567())
        };
        match number {
            Some(number) if self.layout.is_numbered => return Ok(Some(Label::number(number.value))),
            None => {
                ensure!(
                    !self.layout.is_numbered,
                    "this board has no number above it, unlike those before it"
                );
            }
            Some(number) if is_side(number.value) => {}
            Some(number) if self.latest.is_none() && self.count.is_none() => self.count = Some(number),
            Some(At { line, value }) => {
                self.lines.blamed = line;
                bail!("the number {value} stands where a board should")
            }
        }
        Ok(None)
    }
}

/// The rows and columns of `3x4`, or of `3 4`, above a row of four or a whole board.
fn stated_size(text: &str, next_width: usize) -> Option<(usize, usize)> {
    let (rows, columns) =
        text.split_once(['x', 'X', '×']).or_else(|| text.split_once(char::is_whitespace))?;
    let [rows, columns] =
        [rows, columns].map(|side| side.trim().parse().ok().filter(|side| (2..100).contains(side)));
    rows.zip(columns)
        .filter(|&(rows, columns)| [columns, rows * columns].contains(&next_width) || !text.contains(' '))
}

/// Numbers of eight digits or more are taken for boards.
#[inline]
fn lone_number(text: &str) -> Option<u64> {
    let digits = text.trim_matches(|c: char| !c.is_alphanumeric());
    (digits.len() < 8).then(|| digits.parse().ok())?
}
