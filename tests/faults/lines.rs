//! What `run` and `judge` make of programs in the `lines` format.

use libtest_mimic::Trial;

use crate::common::{Output, Row, Sandbox, finish};
use crate::judging::{assert_none_left, judge, program};
use crate::students::UNLUCKY;
use crate::test;

pub fn tests() -> Vec<Trial> {
    let mistakes = [
        ("forgets-to-flush", "end and flush each answer"),
        ("chatters", "other text goes to stderr"),
        ("moves-tiles", "letters name the move of the blank"),
        ("stops", "it must read line after line"),
        ("keeps-state", "Case 2 passes alone"),
    ];
    let mistakes = mistakes.map(|(habit, remedy)| {
        test(&format!("lines::{habit}"), move || _ = judge(1, "lines", habit, "--count 60").1.has(remedy))
    });
    let others = [
        test("lines::a_program_gets_all_that_an_algorithm_does", like_an_algorithm),
        test("lines::a_mishap_costs_one_row", a_mishap_costs_one_row),
        test("lines::neither_start_up_nor_memory_of_answers_is_timed", start_up_and_memory),
        test("lines::start_up_is_not_timed_where_every_instance_is_in_the_dataset", every_instance),
        test("lines::the_recipe_for_a_class_takes_any_file_name", recipe),
        test("lines::a_class_gets_a_row_each", a_class),
        test("lines::a_resumed_run_explains_no_failure_twice", explained_once),
        test("lines::judge_takes_a_size_a_goal_and_depths", size_goal_and_depths),
    ];
    mistakes.into_iter().chain(others).collect()
}

/// Runs programs beside `idastar`, on a pair of each depth from 20 to 29.
fn run(status: i32, habits: &[&str], options: &str) -> (Sandbox, Output) {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --goal snail --depth 20..29 --per-depth 1 -o d.csv");
    let entered: Vec<_> =
        habits.iter().map(|habit| format!("--program \"{habit}={}\"", program("lines", habit))).collect();
    let output =
        sandbox.run(status, &format!("run d.csv -a idastar {} --out o {options}", entered.join(" ")));
    assert_none_left(&sandbox);
    (sandbox, output)
}

fn rows_of(sandbox: &Sandbox, file: &str, name: &str) -> Vec<Row> {
    sandbox.rows(file).into_iter().filter(|row| row["algorithm"] == name).collect()
}

fn like_an_algorithm() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.csv",
        sandbox.run(0, "generate --seed 1 --size 2x3 --depth 0..21 --count 30 --unsolvable 0.2").stdout,
    );
    sandbox.write("b.csv", sandbox.run(0, "generate --seed 1 --size 3x5 --walk 20 --count 5").stdout);
    let solve = format!("{} solve --format lines -a astar", env!("CARGO_BIN_EXE_tilebench"));
    let run = format!("run a.csv b.csv -a astar,idastar --program 'it={solve}' --promise smallest");
    sandbox.run(0, &format!("{run} --out o")).has("All checks passed.");
    let cells = |name| {
        let rows = rows_of(&sandbox, "o/results.csv", name).into_iter();
        rows.map(|row| {
            ["status", "path", "expanded", "generated", "stored"].map(|column| row[column].clone())
        })
        .collect::<Vec<_>>()
    };
    assert_eq!(cells("it"), cells("astar"));
    assert_eq!(sandbox.column("o/summary.csv", "timed_by"), ["solve"; 6]);
    assert!(sandbox.read("o/charts/1-nodes-by-depth.svg").contains(">it<"));

    sandbox.run(0, &format!("{} --out worse", run.replace("lines -a astar", "lines -a astar-misplaced")));
    sandbox.run(1, "compare o worse").has("it needs").has("more nodes");
    sandbox.write("bad", "3 3 1 2 3\n");
    sandbox.refuses("solve --format lines < bad", "line 1: a 3x3 start and goal have 18 tiles, not 3");
}

fn a_mishap_costs_one_row() {
    let habits = ["hangs", "hogs", "crashes", "chatters"];
    let (sandbox, _) = run(1, &habits, "--time-limit 500ms --memory-limit 100MiB");
    for (habit, status) in habits.into_iter().zip(["limit", "limit", "crashed", "crashed"]) {
        let statuses: Vec<_> =
            rows_of(&sandbox, "o/results.csv", habit).iter().map(|row| row["status"].clone()).collect();
        assert_eq!(
            statuses,
            (20..30).map(|depth| if depth == UNLUCKY { status } else { "solved" }).collect::<Vec<_>>(),
            "{habit}"
        );
    }
    assert!(
        sandbox.read("o/failures/hangs.txt").contains("time limit")
            && sandbox.read("o/failures/hogs.txt").contains("memory limit")
    );
    if cfg!(target_os = "linux") {
        assert!(
            rows_of(&sandbox, "o/summary.csv", "hogs")[0]["peak_bytes"].parse::<u64>().unwrap() > 100 << 20
        );
    }
}

fn start_up_and_memory() {
    let (sandbox, output) = run(0, &["slow-start", "remembers"], "--time-limit 500ms");
    output.has("All checks passed.");
    let nanoseconds = |row: &Row, column: &str| row[column].parse::<u64>().unwrap();
    assert!(nanoseconds(&rows_of(&sandbox, "o/summary.csv", "slow-start")[0], "setup_ns") >= 1_200_000_000);
    assert!(
        rows_of(&sandbox, "o/results.csv", "remembers")
            .iter()
            .all(|row| nanoseconds(row, "time_ns") >= 3_000_000)
    );
}

fn every_instance() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --size 2x2 --goal blank-last --all -o d.csv");
    sandbox.run(
        0,
        &format!("run d.csv -a none --program \"it={}\" --repeats 1 --out o", program("lines", "slow-start")),
    );
    let times = sandbox.column("o/results.csv", "time_ns");
    assert_eq!(times.len(), 12);
    assert!(times.iter().all(|time| time.parse::<u64>().unwrap() < 1_200_000_000), "{times:?}");
}

/// The block under "A class of thirty", in the C locale, with `sh` in the place of `python3`.
fn recipe() {
    let (sandbox, names) = (Sandbox::new(), ["张三.py", "李四.py", "o'neil \"2\" $x.py", "#1.py"]);
    for name in names {
        sandbox.write(&format!("submissions/{name}"), format!("exec {}", program("lines", "right")));
    }
    let section = include_str!("../../docs/programs.md").split_once("## A class of thirty").unwrap().1;
    let block = section.split_once("```bash").unwrap().1.split_once("```").unwrap().0;
    sandbox.write("recipe", block.replace("tilebench ", "$1 ").replace("python3", "sh"));
    finish(sandbox.script("LC_ALL=C bash recipe $0")).has("All checks passed.");
    let summary = sandbox.rows("marks/summary.csv");
    assert_eq!(summary.iter().map(|row| &row["solved"]).collect::<Vec<_>>(), ["100"; 5]);
    assert!(summary.iter().any(|row| row["algorithm"] == "s.张三.py"));
}

fn a_class() {
    let options = "--program absent=./absent --time-limit 300ms --repeats 1";
    let (sandbox, output) = run(1, &["right", "wanders", "asleep", "crashes"], options);
    output.has("asleep, absent answered nothing.").has("add --promise wanders=legal");
    assert_eq!(sandbox.column("o/summary.csv", "compared"), ["10", "10", "9", "0", "9", "0"]);
    assert_eq!(sandbox.column("o/summary.csv", "baseline")[0], "right");
    for (name, explanation) in [
        ("wanders", "not-shortest"),
        ("wanders", "its input: 3 3 "),
        ("asleep", "STOPPED by the time limit"),
        ("crashes", "SIGABRT"),
        ("absent", "cannot start `./absent`"),
    ] {
        assert!(sandbox.read(&format!("o/failures/{name}.txt")).contains(explanation), "{name}");
    }
    assert!(!sandbox.path("o/failures/right.txt").exists());
    assert!(
        crate::judging::sleepers(&sandbox).len() <= 6,
        "a program that never answers is not started for every row"
    );
}

fn explained_once() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --depth 25 --count 4 -o d.csv");
    let run = format!("run d.csv -a none --program \"it={}\" --out o --resume", program("lines", "wanders"));
    sandbox.run(1, &run);
    let rows = sandbox.read("o/results.csv");
    sandbox.write("o/results.csv", rows.split_inclusive('\n').take(3).collect::<String>());
    sandbox.run(1, &run);
    assert_eq!(sandbox.column("o/results.csv", "algorithm"), ["it"; 4]);
    assert_eq!(sandbox.read("o/failures/it.txt").matches("FAILED").count(), 1);
    sandbox.refuses("run -a none", "add a --program");
    sandbox.refuses("run --program \"it=python3 o'neil.py\"", "a quote is not closed");
}

fn size_goal_and_depths() {
    judge(0, "lines", "right", "--size 2x6 --goal snail --depth 5..20 --count 40")
        .1
        .has("Accepted: 40 cases");
    let (sandbox, output) = judge(1, "lines", "wanders", "--size 3x4 --goal blank-first --depth 22..30");
    assert_eq!(sandbox.read("o/expected.txt").trim().len(), UNLUCKY);
    assert!(sandbox.read("o/input.txt").ends_with(" 0 1 2 3 4 5 6 7 8 9 10 11\n"));
    sandbox.run(1, &output.command_after("to judge again:")).has("FAILED not-shortest");
    let (sandbox, _) = judge(1, "lines", "hangs", "--time-limit 300ms --count 40");
    assert_eq!(sandbox.read("o/expected.txt").trim().len(), UNLUCKY);
}
