//! Finding the boards in plain text: on one line or in grids, among titles, numbers and comments.

use anyhow::{Result, anyhow, bail, ensure};

use super::line::{self, BoardLine, Form};
use super::lines::Lines;
use super::looks::{has_tiles, names_goal, resembles_board, without_comment};
use crate::dataset::Label;
use crate::puzzle::notation::{self, Written};
use crate::puzzle::{Board, MAX_CELLS, Size, SizeError};

/// A board, or a pair from one line.
pub struct Item {
    pub line: u64,
    pub id: Option<Label>,
    pub board: Board,
    pub goal: Option<Board>,
    /// Whether its id or its title calls it a goal.
    pub is_goal: bool,
}

/// A number on a line of its own: a count, a board's side or an id.
#[derive(Clone, Copy)]
pub struct Number {
    pub line: u64,
    pub value: u64,
}

/// A line without its comment. Its text is empty at the end of the file.
#[derive(Default)]
struct TextLine {
    number: u64,
    text: String,
}

/// What the lines above a board have said of it.
#[derive(Default)]
struct Heading {
    size: Option<Size>,
    number: Option<Number>,
    is_goal: bool,
}

#[derive(Default)]
pub struct Scanner {
    size: Option<Size>,
    /// Whether the file must begin with a count.
    counted: bool,
    pub count: Option<Number>,
    /// Whether every board so far was one word.
    pub only_words: bool,
    current: TextLine,
    next: TextLine,
    form: Option<Form>,
    grid_size: Option<Size>,
    items: u64,
    /// Whether the boards have numbers above them, which are their ids.
    numbered: bool,
    /// The first board's id, which is known for one only once the second board is read.
    pub first_id: Option<Label>,
}

impl Scanner {
    pub fn new(size: Option<Size>, counted: bool) -> Self {
        Self { size, counted, only_words: true, ..Self::default() }
    }

    /// Moves on to the next line that is not empty, a comment or a ruler.
    #[inline]
    fn advance(&mut self, lines: &mut Lines) -> Result<bool> {
        for _ in 0..if lines.number == 0 { 2 } else { 1 } {
            std::mem::swap(&mut self.current, &mut self.next);
            self.next.text.clear();
            while let Some(line) = lines.next()? {
                let line = without_comment(line).trim();
                if line.contains(char::is_alphanumeric)
                    && !(line.starts_with("//") && line.contains(char::is_alphabetic))
                {
                    self.next.text.push_str(line);
                    break;
                }
            }
            self.next.number = lines.number;
        }
        lines.blamed = self.current.number;
        Ok(!self.current.text.is_empty())
    }

    pub fn item(&mut self, lines: &mut Lines) -> Result<Option<Item>> {
        let mut heading = Heading::default();
        while self.advance(lines)? {
            let line = self.current.number;
            let Some(entry) = self.read_line(&mut heading, lines)? else { continue };
            self.form = entry.form.or(self.form);
            let number = self.id_above(heading.number, entry.start.size(), lines)?;
            let is_goal = heading.is_goal || entry.id.as_ref().is_some_and(|id| names_goal(id.as_str()));
            self.items += 1;
            return Ok(Some(Item {
                line,
                id: entry.id.or(number),
                board: entry.start,
                goal: entry.goal,
                is_goal,
            }));
        }
        if let Some(Number { line, value: value @ 1.. }) = heading.number {
            lines.blamed = line;
            bail!("no board follows the number {value}");
        }
        Ok(None)
    }

    /// Reads the board that begins on the current line, or else adds the line to the heading.
    #[inline]
    fn read_line(&mut self, heading: &mut Heading, lines: &mut Lines) -> Result<Option<BoardLine>> {
        let (text, size) = (self.current.text.as_str(), heading.size.or(self.size));
        if self.counted && self.count.is_none() && resembles_board(text) {
            let value =
                text.parse().map_err(|_| anyhow!("`{text:.80}` stands where the number of cases should"))?;
            self.count = Some(Number { line: self.current.number, value });
            return Ok(None);
        }
        // In a file of grids, trying each form of line first would take most of the time.
        let is_next_grid =
            self.grid_size.is_some_and(|grid| width(text) == Some(grid.columns()) && self.starts_grid());
        if is_next_grid && stated_size(text, None).is_none() {
            return self.grid(size, lines).map(Some);
        }
        if self.grid_size >= Some(Size::EIGHT)
            && self.form.is_none()
            && !has_tiles(text)
            && self.add_to(heading)?
        {
            return Ok(None);
        }
        let text = self.current.text.as_str();
        match line::entry(text, self.form, size) {
            // A line that makes a 2x2 board may as well be a count, or the first row of a wider board.
            Ok(entry) if entry.start.size().cells() > 4 || size.is_some() || self.stands_alone() => {
                self.only_words &= text.len() == Size::EIGHT.cells();
                Ok(Some(entry))
            }
            _ if self.add_to(heading)? => Ok(None),
            Ok(_) => self.grid(size, lines).map(Some),
            Err(error) => {
                let text = self.current.text.clone();
                let as_one_line = || anyhow!("`{text:.80}`: {error}");
                match width(&text) {
                    Some(2..=5) => self.grid(size, lines).map(Some),
                    // So long a line is likelier a faulty board than the row of a faulty grid.
                    Some(6..=8) if self.starts_grid() => {
                        self.grid(size, lines).map(Some).map_err(|_| as_one_line())
                    }
                    _ => Err(as_one_line()),
                }
            }
        }
    }

    /// Takes the current line as a size, a number or a title, if it is one.
    fn add_to(&mut self, heading: &mut Heading) -> Result<bool> {
        let (text, starts_grid) = (self.current.text.as_str(), self.starts_grid());
        let can_be_row = starts_grid && Written::scan(text).is_ok_and(|row| !row.repeats_a_tile());
        if !can_be_row && let Some(stated) = stated_size(text, width(&self.next.text)) {
            let stated = stated?;
            let agrees = self.size.is_none_or(|given| given == stated);
            ensure!(agrees, "the size here is {stated}, not the one that was given");
            heading.size = Some(stated);
        } else if !starts_grid && let Some(value) = lone_number(text) {
            if let Some(count) = heading.number.replace(Number { line: self.current.number, value }) {
                let is_top = self.items == 0 && self.count.is_none();
                ensure!(is_top, "the number {value} stands where a board should");
                self.count = Some(count);
            }
        } else if resembles_board(text) || self.form.is_some_and(|form| form.cells(text) > Some(4)) {
            return Ok(false);
        } else {
            heading.is_goal = names_goal(text);
        }
        Ok(true)
    }

    /// Whether this line and the next are rows of tiles that are written alike.
    fn starts_grid(&self) -> bool {
        let [this, next] =
            [&self.current, &self.next].map(|line| (width(&line.text), is_one_word(&line.text)));
        this.0 > Some(1) && this == next
    }

    /// Whether the 2x2 board on the current line is followed by nothing that would make it something else.
    fn stands_alone(&self) -> bool {
        let next = &self.next.text;
        let is_2x2 = |entry: BoardLine| entry.start.size().cells() == 4;
        self.form.is_some() || !resembles_board(next) || line::entry(next, None, None).is_ok_and(is_2x2)
    }

    /// Reads rows until they make a board that the next line does not go on with.
    fn grid(&mut self, size: Option<Size>, lines: &mut Lines) -> Result<BoardLine> {
        let (first, columns) = (self.current.number, width(&self.current.text).unwrap_or(0));
        let mut rows = self.current.text.clone();
        while Written::scan(&rows).is_ok_and(|so_far| self.grid_goes_on(&so_far, columns, size)) {
            self.advance(lines)?;
            rows.extend(["/", &self.current.text]);
        }
        lines.blamed = first;
        let board = notation::parse(&rows, size).map_err(|error| anyhow!("`{rows:.80}`: {error}"))?;
        // A grid that has lost its last row may still be a board.
        let before = self
            .grid_size
            .replace(board.size())
            .filter(|before| size.is_none() && before.columns() == board.size().columns());
        ensure!(
            before.is_none_or(|before| before == board.size()),
            "this grid has {} rows, unlike the one before it",
            board.size().rows()
        );
        self.only_words = false;
        Ok(BoardLine { form: None, id: None, start: board, goal: None })
    }

    fn grid_goes_on(&self, so_far: &Written, columns: usize, size: Option<Size>) -> bool {
        let cells = so_far.tiles().len();
        if cells == MAX_CELLS || size.is_some_and(|size| cells >= size.cells()) {
            false
        } else if size.is_none() && so_far.is_board() {
            // A last row with a word after it must not leave a smaller board.
            let before_words =
                self.next.text.split(|c: char| c.is_alphabetic() && !matches!(c, 'x' | 'X')).next();
            let goes_on =
                |row: &[u8]| row.len() == columns && row.iter().any(|&tile| usize::from(tile) >= cells);
            Written::scan(before_words.unwrap_or_default()).is_ok_and(|row| goes_on(row.tiles()))
        } else {
            // A square with a wrong tile in it must not run on into the next board.
            let is_spoilt_square = cells >= columns * columns && so_far.repeats_a_tile();
            !is_spoilt_square && (width(&self.next.text) == Some(columns) || resembles_board(&self.next.text))
        }
    }

    /// Settles what the number above a board is: the board's side, the file's count, or an id.
    #[inline]
    fn id_above(&mut self, number: Option<Number>, size: Size, lines: &mut Lines) -> Result<Option<Label>> {
        let is_side = |number: &Number| [size.rows(), size.columns()] == [number.value as usize; 2];
        match number {
            // Above one-word boards it is a judge's count, even if that happens to be 3.
            Some(number) if is_side(&number) && !self.numbered && (self.items > 0 || !self.only_words) => {
                Ok(None)
            }
            Some(number) if self.items == 0 && self.count.is_none() => {
                self.count = Some(number);
                Ok(None)
            }
            // What seemed a count was the first board's id, if the second has a number too.
            Some(number) if self.numbered || (self.items == 1 && self.count.is_some()) => {
                self.first_id = self.count.take().map(|first| Label::number(first.value));
                self.numbered = true;
                Ok(Some(Label::number(number.value)))
            }
            Some(number) => {
                lines.blamed = number.line;
                bail!("the number {} stands where a board should", number.value)
            }
            None if self.numbered => bail!("this board has no number above it, unlike those before it"),
            None => Ok(None),
        }
    }
}

/// The number of tiles in a line, if it is nothing but tiles.
fn width(text: &str) -> Option<usize> {
    Written::scan(text).ok().map(|row| row.tiles().len())
}

fn is_one_word(text: &str) -> bool {
    notation::words(text).nth(1).is_none()
}

/// A size line: `3x4`, or `3 4` above a row of four.
fn stated_size(text: &str, next_width: Option<usize>) -> Option<Result<Size, SizeError>> {
    let (rows, columns) =
        text.split_once(['x', 'X', '×']).or_else(|| text.split_once(char::is_whitespace))?;
    let (rows, columns) = (rows.trim().parse().ok()?, columns.trim().parse().ok()?);
    let is_plausible = (2..100).contains(&rows) && (2..100).contains(&columns);
    (is_plausible && next_width.is_none_or(|width| width == columns || width == rows * columns))
        .then(|| Size::new(rows, columns))
}

/// Numbers of eight digits or more are taken for boards.
fn lone_number(text: &str) -> Option<u64> {
    let digits = text.trim_matches(|c: char| !c.is_alphanumeric());
    digits.parse().ok().filter(|_| digits.len() < 8)
}
