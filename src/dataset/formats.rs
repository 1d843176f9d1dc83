//! The formats that programs speak, each described once.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytesize::ByteSize;

use crate::puzzle::notation::{Spacing, Style};
use crate::puzzle::{Answer, Board, Instance, NamedGoal, Notation, Promise, Size};
use crate::search::Goals;

#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub name: &'static str,
    pub size: Size,
    /// Without one, every case has its goal after its start.
    pub goal: Option<NamedGoal>,
    style: Style,
    /// Whether the input begins with the number of cases.
    pub has_count: bool,
    /// Whether an empty line comes before each case, and between two replies.
    has_empty_lines: bool,
    /// How many cases one process is given.
    pub batch: usize,
    /// The most moves that a case may need.
    pub deepest: Option<usize>,
    pub reply: Reply,
    /// The reply to an unsolvable case. Without one, the judge gives no such case.
    pub unsolvable: Option<&'static str>,
    pub promise: Promise,
    /// The longest path that the judge accepts.
    pub most_moves: Option<u64>,
    /// The judge's own limits, where they are known. They are only shown, since its machines are not ours.
    pub limits: Option<JudgeLimits>,
}

#[derive(Clone, Copy, Debug)]
pub struct JudgeLimits {
    pub time: Duration,
    pub memory: ByteSize,
}

/// What a program prints for a solvable case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// `Case 1: 2`, and the path on the next line.
    NumberedLengthAndPath,
    Path {
        upper_case: bool,
    },
    Length,
    /// A path or `-`, and perhaps counters, as soon as the case has been read.
    Line(Notation),
}

const HDU_1043: Format = Format {
    name: "hdu1043",
    size: Size::EIGHT,
    goal: Some(NamedGoal::BlankLast),
    style: Style { blank: b'x', spacing: Spacing::Spaced },
    has_count: false,
    has_empty_lines: false,
    batch: 200,
    deepest: None,
    reply: Reply::Path { upper_case: false },
    unsolvable: Some("unsolvable"),
    promise: Promise::Legal,
    most_moves: None,
    limits: None,
};

const ACWING_845: Format = Format {
    name: "acwing845",
    batch: 1,
    reply: Reply::Length,
    unsolvable: Some("-1"),
    promise: Promise::Shortest,
    ..HDU_1043
};
const GRID: Style = Style { blank: b'0', spacing: Spacing::Grid };

/// tilebench's own, in which a program answers each line before it gets the next. It is for any size and goal.
pub const LINES: Format = Format {
    name: "lines",
    goal: None,
    style: Style { blank: b'0', spacing: Spacing::Spaced },
    reply: Reply::Line(Notation::Blank),
    promise: Promise::Shortest,
    ..HDU_1043
};

/// The online judges'.
pub static FORMATS: &[Format] = &[
    Format {
        name: "hdu3567",
        goal: None,
        style: Style { blank: b'X', spacing: Spacing::RunTogether },
        has_count: true,
        reply: Reply::NumberedLengthAndPath,
        unsolvable: None,
        promise: Promise::Smallest,
        ..HDU_1043
    },
    Format {
        limits: Some(JudgeLimits { time: Duration::from_secs(5), memory: ByteSize::mib(32) }),
        ..HDU_1043
    },
    Format { name: "poj1077", batch: 1, ..HDU_1043 },
    Format { name: "uva652", has_count: true, has_empty_lines: true, ..HDU_1043 },
    Format {
        name: "p1379",
        goal: Some(NamedGoal::Snail),
        style: Style { blank: b'0', spacing: Spacing::RunTogether },
        unsolvable: None,
        ..ACWING_845
    },
    ACWING_845,
    Format {
        name: "boj1525",
        style: GRID,
        limits: Some(JudgeLimits { time: Duration::from_secs(1), memory: ByteSize::mb(32) }),
        ..ACWING_845
    },
    Format { name: "alds1-13-b", style: GRID, unsolvable: None, ..ACWING_845 },
    Format {
        name: "alds1-13-c",
        size: Size::FIFTEEN,
        style: GRID,
        deepest: Some(45),
        unsolvable: None,
        ..ACWING_845
    },
    Format {
        name: "uva10181",
        size: Size::FIFTEEN,
        style: GRID,
        has_count: true,
        batch: 10,
        deepest: Some(45),
        reply: Reply::Path { upper_case: true },
        unsolvable: Some("This puzzle is not solvable."),
        most_moves: Some(50),
        ..HDU_1043
    },
];

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        FORMATS.iter().find(|format| format.name.eq_ignore_ascii_case(name)).copied()
    }

    /// Whether it is [`LINES`], in which each case has a size, an answer and limits of its own.
    pub fn is_lines(&self) -> bool {
        matches!(self.reply, Reply::Line(_))
    }

    pub fn goal_board(&self) -> Option<Board> {
        self.goal.map(|goal| goal.board(self.size))
    }

    pub fn goals(&self) -> Goals {
        self.goal_board().map_or(Goals::all(self.size), Goals::of)
    }

    /// Whether the judge could give this instance, depth aside.
    pub fn allows(&self, instance: Instance) -> bool {
        instance.size() == self.size
            && self.goal_board().is_none_or(|goal| goal == instance.goal())
            && (self.unsolvable.is_some() || instance.is_solvable())
    }

    pub fn header(&self, cases: u64) -> String {
        if self.has_count { format!("{cases}\n") } else { String::new() }
    }

    /// The input for some cases, without its header.
    pub fn cases(&self, instances: impl IntoIterator<Item = Instance>) -> Vec<u8> {
        let mut text = Vec::new();
        for instance in instances {
            text.extend(self.has_empty_lines.then_some(b'\n'));
            let [start, goal] = [instance.start(), instance.goal()].map(|board| self.style.spell(board));
            if self.is_lines() {
                let [rows, _, columns] = instance.size().spelling();
                text.extend([&[rows, b' ', columns, b' '], &start[..], b" ", &goal, b"\n"].concat());
            } else {
                for board in std::iter::once(start).chain(self.goal.is_none().then_some(goal)) {
                    text.extend_from_slice(&board);
                    text.push(b'\n');
                }
            }
        }
        text
    }

    /// The whole input of one process.
    pub fn input(&self, instances: &[Instance]) -> Vec<u8> {
        [self.header(instances.len() as u64).into_bytes(), self.cases(instances.iter().copied())].concat()
    }

    /// Appends the reply to a case. Cases count from 1.
    pub fn write_reply(&self, case: u64, answer: &Answer, text: &mut Vec<u8>) {
        let number = |text: &mut Vec<u8>, number: u64| {
            text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        };
        text.extend((self.has_empty_lines && case > 1).then_some(b'\n'));
        let numbered = self.reply == Reply::NumberedLengthAndPath;
        if numbered {
            text.extend_from_slice(b"Case ");
            number(text, case);
            text.extend_from_slice(b": ");
        }
        match (answer, self.reply) {
            (Answer::Unsolvable, _) => {
                text.extend_from_slice(self.unsolvable.unwrap_or("unsolvable").as_bytes());
                text.extend(numbered.then_some(b'\n'));
            }
            (Answer::Path(path), Reply::NumberedLengthAndPath) => {
                number(text, path.len() as u64);
                text.push(b'\n');
                text.extend(path.letters());
            }
            (Answer::Path(path), Reply::Line(_)) if path.is_empty() => text.push(b'-'),
            (Answer::Path(path), Reply::Path { upper_case: false } | Reply::Line(_)) => {
                text.extend(path.letters());
            }
            (Answer::Path(path), Reply::Path { upper_case: true }) => {
                text.extend(path.letters().map(|letter| letter.to_ascii_uppercase()));
            }
            (Answer::Path(path), Reply::Length) => number(text, path.len() as u64),
        }
        text.push(b'\n');
    }
}

/// Reads a case of [`LINES`].
pub fn parse_line(line: &str) -> Result<Instance> {
    let number = |word: &str| word.parse::<u8>().map_err(|_| anyhow!("`{word:.40}` is not a tile"));
    let numbers = line.split_whitespace().map(number).collect::<Result<Vec<_>>>()?;
    let [rows, columns, tiles @ ..] = &numbers[..] else {
        bail!("a line has the rows, the columns, the start and the goal")
    };
    let size = Size::new((*rows).into(), (*columns).into())?;
    ensure!(
        tiles.len() == 2 * size.cells(),
        "a {size} start and goal have {} tiles, not {}",
        2 * size.cells(),
        tiles.len()
    );
    let (start, goal) = tiles.split_at(size.cells());
    Ok(Instance::new(
        Board::new(size, start).context("the start")?,
        Board::new(size, goal).context("the goal")?,
    )?)
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
