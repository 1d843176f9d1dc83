//! The online judges' formats, each described once.

use std::fmt;

use crate::puzzle::notation::{Layout, Style};
use crate::puzzle::{Answer, Board, Instance, NamedGoal, Promise, Size};
use crate::search::Goals;

#[derive(Debug)]
pub struct Format {
    pub name: &'static str,
    pub size: Size,
    /// Without one, every case has its goal after its start.
    pub goal: Option<NamedGoal>,
    style: Style,
    /// Whether the input begins with the number of cases.
    pub counted: bool,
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
}

const HDU_1043: Format = Format {
    name: "hdu1043",
    size: Size::EIGHT,
    goal: Some(NamedGoal::BlankLast),
    style: Style { blank: b'x', layout: Layout::Spaced },
    counted: false,
    batch: 200,
    deepest: None,
    reply: Reply::Path { upper_case: false },
    unsolvable: Some("unsolvable"),
    promise: Promise::Legal,
    most_moves: None,
};

pub static FORMATS: [Format; 5] = [
    Format {
        name: "hdu3567",
        size: Size::EIGHT,
        goal: None,
        style: Style { blank: b'X', layout: Layout::RunTogether },
        counted: true,
        batch: 200,
        deepest: None,
        reply: Reply::NumberedLengthAndPath,
        unsolvable: None,
        promise: Promise::Smallest,
        most_moves: None,
    },
    HDU_1043,
    Format { name: "poj1077", batch: 1, ..HDU_1043 },
    Format {
        name: "p1379",
        size: Size::EIGHT,
        goal: Some(NamedGoal::Snail),
        style: Style { blank: b'0', layout: Layout::RunTogether },
        counted: false,
        batch: 1,
        deepest: None,
        reply: Reply::Length,
        unsolvable: None,
        promise: Promise::Shortest,
        most_moves: None,
    },
    Format {
        name: "uva10181",
        size: Size::FIFTEEN,
        goal: Some(NamedGoal::BlankLast),
        style: Style { blank: b'0', layout: Layout::Grid },
        counted: true,
        batch: 10,
        deepest: Some(45),
        reply: Reply::Path { upper_case: true },
        unsolvable: Some("This puzzle is not solvable."),
        promise: Promise::Legal,
        most_moves: Some(50),
    },
];

impl Format {
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.name.eq_ignore_ascii_case(name))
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
        if self.counted { format!("{cases}\n") } else { String::new() }
    }

    /// The input for some cases, without its header.
    pub fn cases(&self, instances: impl IntoIterator<Item = Instance>) -> Vec<u8> {
        let mut text = Vec::new();
        for instance in instances {
            for board in
                [Some(instance.start()), self.goal.is_none().then(|| instance.goal())].into_iter().flatten()
            {
                text.extend_from_slice(&self.style.spell(board));
                text.push(b'\n');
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
            (Answer::Path(path), Reply::Path { upper_case: false }) => text.extend(path.letters()),
            (Answer::Path(path), Reply::Path { upper_case: true }) => {
                text.extend(path.letters().map(|letter| letter.to_ascii_uppercase()));
            }
            (Answer::Path(path), Reply::Length) => number(text, path.len() as u64),
        }
        text.push(b'\n');
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
