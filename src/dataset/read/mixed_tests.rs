//! Whatever the layout, and whatever comments and titles are mixed in, a file gives its instances or an error.
//!
//! The files are written here, by code that shares nothing with the reader or with tilebench's own writers.

use super::tests::read_with;
use super::*;
use crate::dataset::Random;
use crate::puzzle::{Board, Instance, NamedGoal};

const COMMENTS: [&str; 12] = [
    "# start, goal",
    "# goal",
    "#goal:",
    "# goal: blank-last",
    "# Goal: 123456780",
    "# goal,start",
    "# 2,123456708,123456780",
    "// 3,413025786,123456780",
    "# size: 2x8",
    "# 1 2 3",
    "# it's \"5 inches",
    "//",
];
const TITLES: [&str; 14] = [
    "Target depth 20",
    "Goal-directed search, week 3",
    "Start and goal",
    "The goal is to be quick",
    "END",
    "final",
    "Final exam",
    "Target 20",
    "Puzzles for goal 2",
    "Saved 2027-03-16 14:35:26",
    "Hard ones:",
    "-----",
    "Compare with 123456708",
    "7 2 123456",
];

struct Writer {
    random: Random,
    blank: &'static str,
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())]
    }

    fn rows(&self, board: Board, gap: &str) -> Vec<String> {
        let spell = |tile: u8| if tile == 0 { self.blank.to_owned() } else { tile.to_string() };
        let tiles: Vec<_> = board.tiles().map(spell).collect();
        tiles.chunks(board.size().columns()).map(|row| row.join(gap)).collect()
    }

    /// A file's parts, between which other lines may stand, and whether it needs `--pairs` or `--goal`.
    fn file(&mut self, instances: &[Instance]) -> (Vec<String>, Hints) {
        let delimiter = self.pick(&[",", ";", "\t"]);
        let (layout, cells) = (self.random.below(12), instances[0].size().cells());
        let flat = |board| self.rows(board, " ").join(" ");
        let grid = |board| self.rows(board, " ").join("\n");
        let list = |board: Board| format!("{:?}", board.tiles().collect::<Vec<_>>());
        let head = match layout {
            6 => format!("Goal:\n{}", grid(instances[0].goal())),
            7 => ["goal", "id", "start"].join(delimiter),
            8 => ["board", "note"].join(delimiter),
            9 => (0..cells).map(|cell| format!("c{cell}")).collect::<Vec<_>>().join(delimiter),
            11 => instances.len().to_string(),
            _ => String::new(),
        };
        let part = |(number, instance): (usize, &Instance)| {
            let (start, goal) = (instance.start(), instance.goal());
            match layout {
                0 | 6 | 11 => flat(start),
                1 => format!("{number} {}", flat(start)),
                2 => grid(start),
                3 => format!("{} -> {}", flat(start), flat(goal)),
                4 => format!("{}\n\n{}", grid(start), grid(goal)),
                5 => format!("Start:\n{}\nTarget state:\n{}", grid(start), grid(goal)),
                7 => [flat(goal), number.to_string(), flat(start)].join(delimiter),
                8 => [flat(start), "a note".to_owned()].join(delimiter),
                9 => self.rows(start, delimiter).join(delimiter),
                _ => format!("{{\"Goal\": {}, \"start\": {}}}", list(goal), list(start)),
            }
        };
        let parts = std::iter::once(head).chain((1..).zip(instances).map(part)).collect();
        let goal = [0, 1, 2, 8, 9, 11].contains(&layout).then_some(Goal::Named(NamedGoal::BlankFirst));
        (parts, Hints { goal, pairs: layout == 4, ..Hints::default() })
    }

    fn mix(&mut self, parts: &[String], extras: &[&str]) -> String {
        let mut text = String::new();
        for part in parts {
            if self.random.below(3) == 0 {
                text.extend([self.pick(extras), "\n"]);
            }
            text.extend([part, "\n"]);
        }
        text.replace('\n', self.pick(&["\n", "\r\n"]))
    }
}

#[test]
fn comments_and_titles_never_change_the_instances() {
    let (mut read_with_comments, mut read_with_titles) = (0, 0);
    for seed in 0..1500 {
        let mut writer = Writer { random: Random::new(seed, 0), blank: "" };
        writer.blank = writer.pick(&["0", "x", "_", "E", "-1", "--"]);
        let side = writer.pick(&[3, 3, 4, 5]);
        let goal = NamedGoal::BlankFirst.board(Size::new(side, side).unwrap());
        let instances: Vec<_> = (0..=writer.random.below(4)).map(|_| writer.random.instance(goal)).collect();
        let (parts, hints) = writer.file(&instances);
        let is_read = |text: &str| match read_with(text.as_bytes(), &hints) {
            Ok(records) => {
                assert_eq!(
                    records.iter().map(|record| record.instance).collect::<Vec<_>>(),
                    instances,
                    "{text}"
                );
                Ok(())
            }
            Err(error) => Err(format!("{text}\n{error}")),
        };
        is_read(&parts.join("\n")).unwrap_or_else(|refusal| panic!("a clean file was refused:\n{refusal}"));
        read_with_comments += u32::from(is_read(&writer.mix(&parts, &COMMENTS)).is_ok());
        read_with_titles +=
            u32::from(is_read(&writer.mix(&parts, &[&COMMENTS[..], &TITLES].concat())).is_ok());
    }
    assert!(read_with_comments > 1350 && read_with_titles > 1100, "{read_with_comments} {read_with_titles}");
}
