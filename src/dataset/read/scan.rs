//! Finding the boards in plain text of a known layout, with what the lines above each say of it.

use anyhow::{Context, Result, bail, ensure};

use super::Account;
use super::entry::Entry;
use super::layout::{Layout, Read, side_if_too_large, too_large, width};
use super::lines::Lines;
use super::title::{
    is_letter, is_passed_over, labelled, may_name_goal, mentions_goal, names_goal, without_comment,
};
use crate::dataset::Label;
use crate::puzzle::notation::{self, Written};
use crate::puzzle::{NamedGoal, Size, SizeError};

/// Something, and the line that it stands on.
#[derive(Clone, Copy, Default)]
pub struct At<T> {
    pub line: u64,
    pub value: T,
}

/// What the lines above a board have said of it.
#[derive(Default)]
struct Heading {
    size: Option<Size>,
    id: Option<Label>,
    is_goal: bool,
    /// The latest title, if it ends in a colon.
    label: Option<Label>,
}

/// A board or a pair.
pub struct Found {
    pub line: u64,
    pub entry: Entry,
    pub is_goal: bool,
    /// A label that speaks of a goal, without saying that this is one.
    pub unclear_label: Option<Label>,
}

/// The size of the latest board, and whether its blank was the highest number.
#[derive(Clone, Copy)]
pub struct Latest {
    pub size: Size,
    has_high_blank: bool,
}

pub struct Scanner<'a, 'b> {
    pub lines: &'a mut Lines<'b>,
    pub account: &'a mut Account,
    pub layout: Layout,
    /// Without their comments. They are empty at the end of the file.
    pub current: At<String>,
    next: At<String>,
    pub count: Option<At<u64>>,
    /// How many boards it has found.
    pub found: usize,
    /// Whether the text in hand has the shape of a board in this layout, so that an error in it is a tile's.
    pub has_shape: bool,
    /// Above one-word boards a 3 is their side only if each has one. Otherwise it is a judge's count.
    has_sides: bool,
    pub latest: Option<Latest>,
    /// What the file has stated last. A size holds for every later board with as many cells.
    stated_size: Option<Size>,
    stated_goal: Option<NamedGoal>,
}

impl<'a, 'b> Scanner<'a, 'b> {
    pub fn new(lines: &'a mut Lines<'b>, layout: Layout, account: &'a mut Account) -> Self {
        Self {
            lines,
            account,
            layout,
            current: At::default(),
            next: At::default(),
            count: None,
            found: 0,
            has_shape: false,
            has_sides: false,
            latest: None,
            stated_size: None,
            stated_goal: None,
        }
    }

    /// Moves on to the next line that is not empty, a comment or a ruler.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        std::mem::swap(&mut self.current, &mut self.next);
        self.next.value.clear();
        while let Some(line) = self.lines.next()? {
            let text = without_comment(line);
            if text.contains(char::is_alphanumeric) {
                self.next.value.push_str(text);
                break;
            }
            self.account.pass_over_comments(u64::from(!line.trim().is_empty()));
        }
        self.next.line = self.lines.number;
        self.lines.blamed = self.current.line;
        Ok(!self.current.value.is_empty())
    }

    pub fn next_board(&mut self) -> Result<Option<Found>> {
        let mut heading = Heading::default();
        while self.advance()? {
            let (line, size) = (self.current.line, heading.size.or(self.layout.size));
            let read = if self.layout.has_grids && (self.is_row_of(heading.size) || self.starts_grid()) {
                self.grid(size)?
            } else {
                let is_number = size.is_none() && lone_number(&self.current.value).is_some();
                let size_for = |cells| size.or(self.stated_size.filter(|stated| stated.cells() == cells));
                match self.layout.read(&self.current.value, line, size_for) {
                    Ok(read) if !is_number => read,
                    _ if self.add_to(&mut heading)? => continue,
                    read => {
                        let text = &self.current.value;
                        self.has_shape =
                            self.layout.has_shape_of(text, size) || side_if_too_large(text).is_some();
                        read.with_context(|| format!("`{text:.80}`"))?
                    }
                }
            };
            return self.accept(line, read, heading).map(Some);
        }
        self.lines.blamed = self.lines.number;
        ensure!(heading.id.is_none() && heading.size.is_none(), "no board follows the last number");
        ensure!(!heading.is_goal, "no board follows the goal's label");
        Ok(None)
    }

    fn accept(
        &mut self,
        line: u64,
        Read { mut entry, has_high_blank }: Read,
        heading: Heading,
    ) -> Result<Found> {
        let Layout { is_counted, is_numbered, .. } = self.layout;
        let has_number = heading.id.is_some() || heading.size.is_some();
        if is_counted && self.count.is_none() {
            self.has_shape = true;
            bail!("a board stands where the number of cases should");
        }
        ensure!(has_number || !(is_numbered || self.has_sides), "the number above this board is missing");
        self.found += 1;
        let before = self.latest.replace(Latest { size: entry.start.size(), has_high_blank });
        let is_alike = before.is_none_or(|before| before.has_high_blank == has_high_blank);
        ensure!(is_alike, "the highest number is the blank in this board or the last, but not in both");
        let is_goal_label = |id: &Label| names_goal(id.as_str()) || id.as_str().eq_ignore_ascii_case("end");
        let is_goal =
            entry.goal.is_none() && (heading.is_goal || entry.id.as_ref().is_some_and(is_goal_label));
        let mut labels = heading.label.iter().chain(&entry.id);
        let unclear_label = labels.find(|label| mentions_goal(label.as_str())).cloned();
        entry.id = entry.id.or(heading.id);
        entry.goal =
            entry.goal.or(self.stated_goal.filter(|_| !is_goal).map(|goal| goal.board(entry.start.size())));
        Ok(Found { line, entry, is_goal, unclear_label })
    }

    /// Takes the current line as a count, an id, a size or a title, if it is one.
    fn add_to(&mut self, heading: &mut Heading) -> Result<bool> {
        let (line, text) = (self.current.line, self.current.value.clone());
        let (label, value) = labelled(&text).unwrap_or(("", &text));
        let number = lone_number(&text);
        let size = match (number, lone_number(&self.next.value)) {
            // A square's rows and columns on a line each.
            (Some(side @ 2..=5), next)
                if next == Some(side) && self.layout.has_sizes && heading.size.is_none() =>
            {
                self.advance()?;
                return self.state_size(heading, side as usize, side as usize).map(|()| true);
            }
            _ if label.is_empty() || label.eq_ignore_ascii_case("size") => {
                stated_size(value, &self.next.value)
            }
            _ => None,
        };
        match (number, size) {
            (Some(value), _) if self.layout.is_counted && self.count.is_none() => {
                self.count = Some(At { line, value });
            }
            // Judges end their input so.
            (Some(0), _) if self.next.value.is_empty() => {}
            (Some(id), _) if self.layout.is_numbered && heading.id.is_none() => {
                heading.id = Some(Label::number(id));
            }
            (_, Some((rows, columns))) if heading.size.is_none() => {
                self.state_size(heading, rows, columns)?;
                self.has_sides |= text == "3" && is_one_word(&self.next.value);
            }
            (Some(number), _) => bail!("the number {number} stands where a board should"),
            _ if let Some(goal) = value.parse().ok().filter(|_| names_goal(label)) => {
                self.stated_goal = Some(goal);
            }
            _ => return self.add_title(heading, &text),
        }
        Ok(true)
    }

    fn add_title(&mut self, heading: &mut Heading, text: &str) -> Result<bool> {
        let cells = self.layout.size.or(self.latest.map(|latest| latest.size)).map_or(9, Size::cells);
        if !is_passed_over(text, cells) {
            return Ok(false);
        }
        self.has_shape = true;
        ensure!(!heading.is_goal, "a title stands between a goal's label and its board: put # before it");
        self.has_shape = false;
        heading.is_goal = names_goal(text) || (text.ends_with(':') && may_name_goal(text));
        heading.label = text.strip_suffix(':').map(Label::new);
        self.account.pass_over(text).map(|()| true)
    }

    fn state_size(&mut self, heading: &mut Heading, rows: usize, columns: usize) -> Result<()> {
        // The next line has as many tiles as the size says, so this is no chance.
        self.has_shape = width(&self.next.value) >= columns;
        let stated = Size::new(rows, columns).map_err(|_| too_large(rows, columns))?;
        let given = self.layout.size.unwrap_or(stated);
        ensure!(given == stated, "the size here is {stated}, but {given} was given");
        (heading.size, self.stated_size, self.has_shape) = (Some(stated), Some(stated), false);
        Ok(())
    }

    /// Whether this line is as wide as a row of a size that has just been stated.
    fn is_row_of(&self, size: Option<Size>) -> bool {
        let line = &self.current.value;
        size.is_some_and(|size| width(line) == size.columns()) && Written::scan(line).is_ok()
    }

    /// Whether this line and the next are short rows that are written alike.
    fn starts_grid(&self) -> bool {
        let [this, next] = [&self.current.value, &self.next.value];
        let shape = |line: &str| (width(line), notation::words(line).nth(1).is_none());
        let is_size =
            this.len() > 2 && stated_size(this, next).is_some_and(|(a, b)| a == b || self.layout.has_sizes);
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
    fn grid(&mut self, size: Option<Size>) -> Result<Read> {
        let At { line: first, value: mut text } = self.current.clone();
        let columns = width(&text);
        let like_latest = self.latest.map(|latest| latest.size).filter(|size| size.columns() == columns);
        let declared = size.or(like_latest).map(Size::rows);
        let mut rows = 1;
        let is_row = |line: &str| !line.is_empty() && (width(line) == columns || !is_passed_over(line, 4));
        while is_row(&self.next.value)
            && declared.map_or_else(|| self.goes_on(&text, rows, columns), |due| rows < due)
        {
            self.advance()?;
            self.has_shape = true;
            ensure!(
                width(&self.current.value) + 1 != columns || !has_gap(&self.current.value, &text),
                "`{:.80}` has a gap where a tile should be: write 0 for the blank",
                self.current.value
            );
            text.extend(["/", &self.current.value]);
            rows += 1;
        }
        self.lines.blamed = first;
        self.has_shape = declared.is_some_and(|due| due * columns > 4) || (rows >= columns && columns > 2);
        if let Some(due) = declared.filter(|&due| due != rows) {
            bail!("this grid has {rows} rows, where {due} were declared or are in the grid before it");
        }
        ensure!(Size::new(rows, columns) != Err(SizeError::TooLarge), too_large(rows, columns));
        let read = Written::board_tiles(&text)
            .and_then(|written| Ok((written.board(size)?, written.has_high_blank)));
        let (start, has_high_blank) = read.with_context(|| format!("`{text:.80}`"))?;
        self.has_shape = false;
        Ok(Read { entry: Entry::listed(first, start), has_high_blank })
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

/// Whether a row has a run of spaces that is longer than any in the rows above it.
fn has_gap(row: &str, above: &str) -> bool {
    let longest = |text: &str| text.split(|c| c != ' ').map(str::len).max();
    longest(row) > longest(above)
}

/// Whether a line begins with a 3x3 board in one word.
pub fn is_one_word(line: &str) -> bool {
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
