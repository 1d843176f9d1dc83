//! Contestants' programs, each with one fault.

use std::fs::File;
use std::io::Write;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use tilebench::{Answer, Board, Instance, Move, Path, Registry};

use crate::mistakes::Variant;
use crate::solvers::bidirectional;

/// Reads by words, as contestants do.
fn cases(format: &str) -> Vec<Instance> {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<_> =
        input.split_whitespace().skip(["hdu3567", "uva10181", "uva652"].contains(&format).into()).collect();
    let (each, goal) = match format {
        "hdu3567" => (2, ""),
        "p1379" => (1, "123804765"),
        "uva10181" | "alds1-13-c" => (16, "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0"),
        _ => (9, "123456780"),
    };
    let case = |words: &[&str]| {
        let (start, goal) =
            if goal.is_empty() { (words[0].to_owned(), words[1]) } else { (words.join(" "), goal) };
        Instance::new(start.parse().unwrap(), goal.parse::<Board>().unwrap()).unwrap()
    };
    words.chunks(each).map(case).collect()
}

pub fn sleep() -> ! {
    // The tests look for this process by the number that it leaves.
    std::fs::write(format!("asleep-{}", std::process::id()), "").unwrap();
    loop {
        std::thread::sleep(Duration::from_secs(1));
    }
}

pub fn with_detour(case: Instance, path: &Path) -> Path {
    let (first, _) = case.start().successors().next().unwrap();
    [first, first.opposite()].into_iter().chain(path.moves()).collect()
}

pub fn main(format: &str, fault: &str) -> ExitCode {
    let mut out = std::io::BufWriter::new(std::io::stdout());
    match fault {
        "never-reads" => sleep(),
        "flood" => loop {
            out.write_all(b"ddddddd\n").unwrap();
        },
        "noisy" => std::io::stderr().write_all(&vec![b'.'; 1 << 20]).unwrap(),
        "child" => {
            let mut command = Command::new(std::env::current_exe().unwrap());
            drop(command.args(["program", format, "never-reads"]).stdin(Stdio::null()).spawn().unwrap());
        }
        "setsid" => {
            let program = std::env::current_exe().unwrap();
            let mut command = Command::new("setsid");
            drop(
                command
                    .arg(program)
                    .args(["program", format, "never-reads"])
                    .stdin(Stdio::null())
                    .spawn()
                    .unwrap(),
            );
        }
        // After a process to warm up with and one for the first pass.
        "tires" if ["first", "second"].iter().all(|name| File::create_new(name).is_err()) => sleep(),
        "naps" => std::thread::sleep(Duration::from_millis(1300)),
        "hog" => {
            let _memory = std::hint::black_box(vec![1_u8; 200 << 20]);
            sleep();
        }
        _ => {}
    }
    let cases = cases(format);
    let mut session = Registry::builtin().get("idastar").unwrap().session(&cases).unwrap();
    let mut dirty = false;
    for (number, &case) in (1..).zip(&cases).take(if fault == "first-only" { 1 } else { usize::MAX }) {
        let Answer::Path(right) = session.solve(case).unwrap() else {
            writeln!(
                out,
                "{}",
                match format {
                    "uva10181" => "This puzzle is not solvable.",
                    "acwing845" | "boj1525" => "-1",
                    _ => "unsolvable",
                }
            )
            .unwrap();
            continue;
        };
        let path = match fault {
            "hang" if right.len() >= 3 => sleep(),
            "slow" => {
                out.flush().unwrap();
                let cpu = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap();
                while cpu() < Duration::from_millis(10) * number {}
                right.clone()
            }
            "wrong-then-stuck" if cases.len() == 1 => sleep(),
            "wrong-then-stuck" => with_detour(case, &right),
            "solved-and-five" if right.is_empty() => std::process::abort(),
            "solved-and-five" if right.len() == 5 => with_detour(case, &right),
            "conflicts" if Variant::PAIRWISE.length(case) > right.len() => with_detour(case, &right),
            "crash" if right.len() >= 4 => {
                std::io::stderr().write_all(b"last words\n").unwrap();
                std::process::abort()
            }
            "rare" if right.len() > 12 && case.start().rank() % 5000 == 7 => with_detour(case, &right),
            "longer" if right.len() >= 5 => with_detour(case, &right),
            "state" if dirty && !right.is_empty() => with_detour(case, &right),
            "first-meeting" | "backward-ties" => match bidirectional(case, fault == "first-meeting") {
                Answer::Path(path) => path,
                Answer::Unsolvable => unreachable!(),
            },
            _ => right.clone(),
        };
        dirty |= right.moves().filter(|&direction| direction == Move::Up).count() >= 2;
        match format {
            "hdu3567" => writeln!(out, "Case {number}: {}\n{path}", path.len()),
            "p1379" | "acwing845" | "boj1525" | "alds1-13-b" | "alds1-13-c" => write!(out, "{}", path.len()),
            "uva10181" => writeln!(out, "{}", path.to_string().to_uppercase()),
            _ => writeln!(out, "{path}"),
        }
        .unwrap();
    }
    if fault == "extra" {
        writeln!(out, "done").unwrap();
    }
    ExitCode::SUCCESS
}
