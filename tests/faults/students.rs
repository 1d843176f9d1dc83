//! Students' programs in the `lines` format, each with one habit.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use tilebench::{Answer, Board, Instance, Move, Path, Registry, Size};

use crate::mistakes::Variant;
use crate::programs::{sleep, with_detour};

/// The length on which most habits show.
pub const UNLUCKY: usize = 25;

fn instance(line: &str) -> Instance {
    let numbers: Vec<u8> = line.split(' ').map(|word| word.parse().unwrap()).collect();
    let size = Size::new(numbers[0].into(), numbers[1].into()).unwrap();
    let board =
        |number: usize| Board::new(size, &numbers[2 + number * size.cells()..][..size.cells()]).unwrap();
    Instance::new(board(0), board(1)).unwrap()
}

pub fn main(habit: &str) -> ExitCode {
    let (mut out, mut seen, mut last_len) = (BufWriter::new(std::io::stdout()), HashSet::new(), 0);
    match habit {
        "asleep" => sleep(),
        "slow-start" => {
            std::thread::sleep(Duration::from_millis(1200));
            // A moment's wait on a pipe, after a long sleep, is no stall.
            Command::new("sleep").arg("0.1").stderr(Stdio::inherit()).output().unwrap();
        }
        "greets" => writeln!(out, "-").and_then(|()| out.flush()).unwrap(),
        "welcomes" => writeln!(out, "Welcome!\nOne board a line.").and_then(|()| out.flush()).unwrap(),
        "leaves-a-child" => drop(again("asleep").stdin(Stdio::null()).spawn().unwrap()),
        _ => {}
    }
    for line in input(habit) {
        let case = instance(&line);
        if habit == "has-an-afterthought" && last_len == 3 {
            writeln!(out, "afterthought").and_then(|()| out.flush()).unwrap();
            last_len = 0;
        }
        if habit == "ponders" {
            let mut file = File::options().append(true).create(true).open("pondered.txt").unwrap();
            writeln!(file, "{case}").unwrap();
            std::thread::sleep(Duration::from_millis(160));
        }
        let mut session = Registry::builtin().get("idastar").unwrap().session(&[case]).unwrap();
        let Answer::Path(right) = session.solve(case).unwrap() else {
            writeln!(out, "unsolvable").and_then(|()| out.flush()).unwrap();
            continue;
        };
        let (is_unlucky, mut path) = (right.len() == UNLUCKY, right.clone());
        match habit {
            "hangs" if is_unlucky => loop {
                std::hint::spin_loop();
            },
            "crashes" if is_unlucky => std::process::abort(),
            "hogs" if is_unlucky => drop(std::hint::black_box(vec![1_u8; 200 << 20])),
            "chatters" if is_unlucky => writeln!(out, "searching...").unwrap(),
            "wanders" if is_unlucky => path = with_detour(case, &right),
            "keeps-state" if last_len == 3 => path = with_detour(case, &right),
            "moves-tiles" => path = right.moves().map(Move::opposite).collect::<Path>(),
            "counts-pairs" if Variant::PAIRWISE.length(case) > right.len() => {
                path = with_detour(case, &right);
            }
            "reads-ahead" if right.len() == 3 => std::thread::sleep(Duration::from_millis(1200)),
            "gives-up-when-deep" if right.len() > 4 => {
                writeln!(out, "gave-up").and_then(|()| out.flush()).unwrap();
                continue;
            }
            "remembers" if seen.insert(case) => std::thread::sleep(Duration::from_millis(3)),
            _ => {}
        }
        last_len = right.len();
        let (letters, counters) = (path.to_string().to_uppercase(), session.counters());
        let letters = if letters.is_empty() { "-" } else { &letters };
        writeln!(
            out,
            "# a comment\n{letters} expanded={} generated={}",
            counters.expanded, counters.generated
        )
        .unwrap();
        match habit {
            "forgets-to-flush" => {}
            "stops" => break,
            "crashes-afterwards" if right.len() == 3 => {
                out.flush().unwrap();
                std::process::abort()
            }
            _ => out.flush().unwrap(),
        }
    }
    match habit {
        "never-exits" => sleep(),
        "exits-badly" => ExitCode::from(3),
        _ => ExitCode::SUCCESS,
    }
}

fn again(habit: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["program", "lines", habit]);
    command
}

fn input(habit: &str) -> Box<dyn Iterator<Item = String>> {
    let lines = || std::io::stdin().lines().map(Result::unwrap);
    if habit != "reads-ahead" {
        return Box::new(lines());
    }
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || lines().try_for_each(|line| sender.send(line)));
    Box::new(receiver.into_iter())
}
