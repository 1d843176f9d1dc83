//! Plain text in a known layout: its boards, and which of them are starts and which their goals.

use anyhow::{Context, Result, bail, ensure};

use super::layout::{Layout, too_large, width};
use super::lines::Lines;
use super::title::{is_letter, is_passed_over, names_goal, without_comment};
use super::{Entry, Hints, Take};
use crate::dataset::Label;
use crate::puzzle::notation::{self, Written};
use crate::puzzle::{Size, SizeError};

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
    id: Option<Label>,
    is_goal: bool,
}

/// A board or a pair.
struct Found {
    line: u64,
    entry: Entry,
    is_goal: bool,
}

struct Text<'a, 'b> {
    lines: &'a mut Lines<'b>,
    layout: Layout,
    /// Without their comments. They are empty at the end of the file.
    current: At<String>,
    next: At<String>,
    passed_over: u64,
    count: Option<At<u64>>,
    /// Above one-word boards a 3 is their side only if each has one. Otherwise it is a judge's count.
    has_sides: bool,
    /// The size of the latest board, and whether its blank was the highest number.
    latest: Option<(Size, bool)>,
}

/// Returns how many lines were passed over.
pub fn read(lines: &mut Lines, layout: Layout, hints: &Hints, take: &mut Take) -> Result<u64> {
    let (current, next, passed_over, count, has_sides, latest) = Default::default();
    let mut text = Text { lines, layout, current, next, passed_over, count, has_sides, latest };
    text.advance()?;
    let (mut next, mut instances) = (text.entry()?, 0);
    // With no goal given, a count above one-word boards is hdu3567's input.
    let mut alternates = hints.pairs
        || hints.format.is_some_and(|format| format.goal.is_none())
        || (hints.goal().is_none() && layout.is_counted && is_one_word(&text.current.value));
    let common_goal = next.take_if(|first| first.is_goal).map(|goal| goal.entry.start);
    if common_goal.is_some() {
        (next, alternates) = (text.entry()?, false);
    }
    while let Some(Found { line, mut entry, is_goal }) = next {
        ensure!(!is_goal, "this goal follows no start");
        (entry.goal, next) = (entry.goal.or(common_goal), text.entry()?);
        let is_its_goal =
            |next: &mut Found| (next.is_goal || alternates) && entry.goal.or(next.entry.goal).is_none();
        if let Some(goal) = next.take_if(is_its_goal) {
            (entry.goal, next) = (Some(goal.entry.start), text.entry()?);
        }
        text.lines.blamed = line;
        ensure!(
            entry.goal.is_some() || !alternates,
            "this start has no goal after it; for starts alone, give --goal"
        );
        take(entry)?;
        (instances, text.lines.blamed) = (instances + 1, text.current.line);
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
    Ok(text.passed_over)
}

impl Text<'_, '_> {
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

    fn entry(&mut self) -> Result<Option<Found>> {
        let mut heading = Heading::default();
        while self.advance()? {
            let (line, size) = (self.current.line, heading.size.or(self.layout.size));
            let (mut entry, has_high_blank) = if self.layout.has_grids && self.starts_grid() {
                self.grid(size)?
            } else {
                let is_number = size.is_none() && lone_number(&self.current.value).is_some();
                match self.layout.entry(&self.current.value, size) {
                    Ok(read) if !is_number => read,
                    _ if self.add_to(&mut heading)? => continue,
                    read => read.with_context(|| format!("`{:.80}`", self.current.value))?,
                }
            };
            let Layout { is_counted, is_numbered, .. } = self.layout;
            let has_number = heading.id.is_some() || heading.size.is_some();
            ensure!(!is_counted || self.count.is_some(), "a board stands where the number of cases should");
            ensure!(has_number || !(is_numbered || self.has_sides), "the number above this board is missing");
            let before = self.latest.replace((entry.start.size(), has_high_blank));
            let is_alike = before.is_none_or(|(_, had_high_blank)| had_high_blank == has_high_blank);
            ensure!(is_alike, "the highest number is the blank in this board or the last, but not in both");
            let is_named = heading.is_goal || entry.id.as_ref().is_some_and(|id| names_goal(id.as_str()));
            entry.id = entry.id.or(heading.id);
            return Ok(Some(Found { line, is_goal: is_named && entry.goal.is_none(), entry }));
        }
        self.lines.blamed = self.lines.number;
        ensure!(heading.id.is_none() && heading.size.is_none(), "no board follows the last number");
        Ok(None)
    }

    /// Takes the current line as a count, an id, a size or a title, if it is one.
    fn add_to(&mut self, heading: &mut Heading) -> Result<bool> {
        let (At { line, value: text }, next) = (&self.current, &self.next.value);
        let cells = self.layout.size.or(self.latest.map(|(size, _)| size)).map_or(9, Size::cells);
        match (lone_number(text), stated_size(text, next)) {
            (Some(value), _) if self.layout.is_counted && self.count.is_none() => {
                self.count = Some(At { line: *line, value });
            }
            // Judges end their input so.
            (Some(0), _) if next.is_empty() => {}
            (Some(id), _) if self.layout.is_numbered && heading.id.is_none() => {
                heading.id = Some(Label::number(id));
            }
            (_, Some((rows, columns))) if heading.size.is_none() => {
                let stated = Size::new(rows, columns).map_err(|_| too_large(rows, columns))?;
                let given = self.layout.size.unwrap_or(stated);
                ensure!(given == stated, "the size here is {stated}, but {given} was given");
                heading.size = Some(stated);
                self.has_sides |= text == "3" && is_one_word(next);
            }
            (Some(number), _) => bail!("the number {number} stands where a board should"),
            _ if is_passed_over(text, cells) => {
                (heading.is_goal, self.passed_over) = (names_goal(text), self.passed_over + 1);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether this line and the next are short rows that are written alike.
    fn starts_grid(&self) -> bool {
        let [this, next] = [&self.current.value, &self.next.value];
        let shape = |line: &str| (width(line), notation::words(line).nth(1).is_none());
        let is_size = this.len() > 2 && stated_size(this, next).is_some_and(|(a, b)| a == b);
        let is_apart = || notation::words(this).all(|a| notation::words(next).all(|b| a.text != b.text));
        shape(this) == shape(next)
            && width(this) > 1
            && [1, width(this)].contains(&notation::words(this).count())
            && !is_size
            && this.contains(char::is_numeric)
            && !this.contains([':', '='])
            && (width(this) < 9 || (is_apart() && notation::parse(this, self.layout.size).is_err()))
            && (Written::scan(this).is_ok() || !(is_passed_over(this, 9) || this.starts_with(is_letter)))
    }

    /// Reads the declared number of rows or else all that belong to one board.
    fn grid(&mut self, size: Option<Size>) -> Result<(Entry, bool)> {
        let At { line: first, value: mut text } = self.current.clone();
        let columns = width(&text);
        let like_latest = self.latest.map(|(size, _)| size).filter(|size| size.columns() == columns);
        let declared = size.or(like_latest).map(Size::rows);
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
        if let Some(due) = declared.filter(|&due| due != rows) {
            bail!("this grid has {rows} rows, where {due} were declared or are in the grid before it");
        }
        ensure!(Size::new(rows, columns) != Err(SizeError::TooLarge), too_large(rows, columns));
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
}

/// Whether a line begins with a 3x3 board in one word.
fn is_one_word(line: &str) -> bool {
    notation::words(line).next().is_some_and(|word| word.text.len() == Size::EIGHT.cells())
}

/// The rows and columns of `3x4`, or of `3 4` or `4` above a row of four or a whole board.
fn stated_size(text: &str, next: &str) -> Option<(usize, usize)> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (2..100).contains(side));
    let parted = text.split_once(['x', 'X', '×']).or(text.split_once(char::is_whitespace));
    let (rows, columns) = parted.unwrap_or((text, text));
    let (rows, columns) = side(rows).zip(side(columns))?;
    let fits = [columns, rows * columns].contains(&width(next)) || Written::board_tiles(next).is_ok();
    (fits || (parted.is_some() && !text.contains(' '))).then_some((rows, columns))
}

/// Numbers of eight digits or more are taken for boards.
#[inline]
fn lone_number(text: &str) -> Option<u64> {
    let digits = text.trim_matches(|c: char| !c.is_alphanumeric());
    (digits.len() < 8).then(|| digits.parse().ok())?
}
